// The language, through the public API. Each source runs on every device, so OpenCL confirms the expected values.

#include <gputools/gputools.hpp>

#include "support/catch.hpp"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace {

using namespace gputools;

std::filesystem::path path_of(const char* file) {
  return std::filesystem::path(GPUTOOLS_SOURCE_DIR) / "tests/compiler/rewrite" / file;
}

bool has_nvrtc() {
  try {
    static_cast<void>(Cuda::compile("", "sm_90"));
    return true;
  } catch (const BuildError&) {
    throw;
  } catch (const Error& error) {
    support::note_skip(error.what());
    return false;
  }
}

/// What a source needs beyond OpenCL C 1.2.
struct Needs {
  const char* feature = nullptr;  ///< An extension or an optional feature. CUDA has them all.
  const char* version = "-cl-std=CL1.2";
  bool ptx = false;
};

/// `file` on every device and back end that can run it. Where there is no CUDA device, it is still compiled for one.
std::vector<Program> build_everywhere(const char* file, const Needs& needs = {}) {
  const BuildOptions for_cuda{.defines = {{"EXTENSIONS"}}, .flags = {needs.version}};
  std::vector<Program> programs;
  bool has_cuda = false;
  for (const Device& device : Device::all()) {
    if (device.backend_name() == "cuda") {
      has_cuda = true;
      programs.push_back(Program::from_file(device, path_of(file), for_cuda));
    } else if (!needs.ptx && (needs.feature == nullptr || device.supports(needs.feature))) {
      programs.push_back(Program::from_file(device, path_of(file), {.flags = {needs.version}}));
    }
  }
  if (!has_cuda) {
    support::note_missing_gpu("no CUDA device");
    if (has_nvrtc()) CHECK(!Cuda::compile_file(path_of(file), "sm_90", for_cuda).empty());
  }
  return programs;
}

/// Runs the kernel of check.h.
void run_checks(const char* file, int at_least, const Needs& needs = {}) {
  for (const Program& program : build_everywhere(file, needs)) {
    INFO(file << " on " << program.device_name());
    const std::vector<int> report = program.run([](Scope& gpu) {
      const auto out = gpu.create_buffer<int>(66, 0);
      gpu.create_kernel("check", 1, 1).run(out, 1, gpu.create_buffer<std::uint8_t>(1024, 0));
      return gpu.read_buffer(out);
    });
    std::vector<int> failed_lines(report.begin() + 2, report.end());
    std::erase(failed_lines, 0);
    CHECK(report[0] >= at_least);
    CAPTURE(failed_lines);
    CHECK(failed_lines.empty());
  }
}

}  // namespace

TEST_CASE("vector literals, swizzles, operators and shifts mean what OpenCL says") { run_checks("vectors.cl", 36); }

TEST_CASE("structs have OpenCL's layout, and packed and volatile ones can be used") { run_checks("layout.cl", 16); }

TEST_CASE("the C that is not C++ means what C says") { run_checks("c_language.cl", 22); }

TEST_CASE("constant data keeps its values, also past 64 KiB") { run_checks("constants.cl", 8); }

TEST_CASE("half scalars and vectors compute, convert and round as OpenCL says") {
  run_checks("half.cl", 15, {"cl_khr_fp16"});
}

TEST_CASE("a generic pointer leads into private, local and global memory") {
  run_checks("generic.cl", 8, {"__opencl_c_generic_address_space", "-cl-std=CL3.0"});
}

TEST_CASE("inline PTX takes immediates, local pointers, and named, tied and reinterpreted operands") {
  run_checks("assembly.cl", 4, {.ptx = true});
}

TEST_CASE("variables at program scope last from launch to launch, and each program has its own") {
  for (int build = 0; build < 2; ++build) {
    for (const Program& program :
         build_everywhere("globals.cl", {"__opencl_c_program_scope_global_variables", "-cl-std=CL3.0"})) {
      INFO(program.device_name());
      for (const int index : {0, 1, 1}) program.run([&](Scope& gpu) { gpu.create_kernel("add", 1, 1).run(index); });
      program.run([](Scope& gpu) {
        const auto out = gpu.create_buffer<int>(5);
        gpu.create_kernel("show", 1, 1).run(out);
        CHECK(gpu.read_buffer(out) == std::vector{121, 1, 5, 0, 10});
      });
    }
  }
}

TEST_CASE("kernels take local memory and values, and call functions and one another") {
  struct Settings {
    std::int8_t tag;
    Vector<float, 3> offset;
  };
  for (const Program& program : build_everywhere("kernels.cl")) {
    INFO(program.device_name());
    program.run([](Scope& gpu) {
      const auto words = gpu.create_buffer<std::uint32_t>(16, 0);
      gpu.create_kernel("reverse", 2, 8).run(words, LocalBuffer<std::uint8_t>(9), LocalBuffer<Vector<float, 4>>(8));
      const std::vector<std::uint32_t> reversed = gpu.read_buffer(words);
      for (std::uint32_t i = 0; i < 16; ++i) CHECK(reversed[i] == i / 8 * 1000 + 111 * (7 - i % 8));

      gpu.create_kernel("number_twice", 1, 3).global_offset(10).run(words);
      CHECK(gpu.read_buffer(words.slice(0, 3)) == std::vector<std::uint32_t>{20, 22, 24});

      const auto out = gpu.create_buffer<float>(1);
      const auto table = gpu.create_buffer_from_slice(std::vector{0.0F, 4000.0F});
      gpu.create_kernel("by_value", 1, 1).run(out, -1, Settings{2, {0, 0, 30}}, Vector<float, 3>{0, 0, 500}, table);
      gpu.create_kernel("norm", 1, 1).run(out);
      CHECK(gpu.read_buffer(out)[0] == 4532);
    });
  }
}

TEST_CASE("NVRTC's own messages name the user's file and line") {
  if (!has_nvrtc()) return;
  const BuildOptions options{
      .headers = {{"cases.h", "void f(int x) {\n  switch (x) {\n  case 1:\n  case 1:;\n  }\n}\n"}}};
  CHECK_THROWS_WITH(Cuda::compile("#include \"cases.h\"\nkernel void k(int x) { f(x); }", "sm_90", options),
                    ContainsSubstring("cases.h(4)") || ContainsSubstring("cases.h:4"));
}

TEST_CASE("inline PTX reaches NVRTC") {
  if (!has_nvrtc()) return;
  const auto build = [](const std::string& instruction) {
    return Cuda::compile("kernel void k(global uint* p) { uint r; asm volatile(\"" + instruction +
                             " %0, %1, %2;\" : \"=r\"(r) : \"r\"(p[0] < 9), \"n\"(3) : \"memory\"); p[0] = r; }",
                         "sm_90");
  };
  CHECK(!build("add.cc.u32").empty());
  CHECK_THROWS_AS(build("nonsense.u32"), BuildError);
}
