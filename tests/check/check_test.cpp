// Settings::check, through the public API, on every device.

#include <gputools/gputools.hpp>

#include "support/catch.hpp"
#include "support/devices.hpp"

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

using namespace gputools;
using Ints = std::vector<int>;

const std::filesystem::path tests = std::filesystem::path(GPUTOOLS_SOURCE_DIR) / "tests";

/// Turns checks on or off for as long as it lives.
struct Checking {
  explicit Checking(bool is_on = true) { configure({.check = is_on}); }
  Checking(const Checking&) = delete;
  Checking& operator=(const Checking&) = delete;
  ~Checking() { configure({}); }
};

/// The message of the error that `work` throws, which must have `code`; empty if it throws none.
template <class Work>
std::string message_of(const Work& work, ErrorCode code = ErrorCode::out_of_range) {
  try {
    work();
    return "";
  } catch (const Error& error) {
    if (error.code() != code) throw;
    return error.what();
  }
}

constexpr const char* shift_source = R"(kernel void shift(const global int* in, global int* out, int by) {
  const int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  out[i] = in[i + by];
})";

constexpr const char* shift_fault = "<source>:3: kernel \"shift\", work item (3): read of in[4], which has 4 elements";

}  // namespace

TEST_CASE("Each kind of access is checked, and its fault is described") {
  struct Body {
    float mass;
    std::array<int, 3> cells;
  };
  const Checking checking;
  const std::filesystem::path path = tests / "check/accesses.cl";
  for (const Device& device : support::every_device()) {
    INFO(support::describe(device));
    const Program program = Program::from_file(device, path);
    std::ifstream file(path);
    std::string kernel = "access";
    int cases = 0;
    int line = 1;
    for (std::string text; std::getline(file, text); ++line) {
      if (text.starts_with("kernel void copy")) kernel = "copy";
      // PoCL 5 cannot link that kernel, with or without checks, and aborts the process.
      if (kernel == "copy" && device.name().starts_with("cpu")) break;
      const std::size_t comment = text.find(" // ");
      if (comment == std::string::npos) continue;
      const auto run = [&](int off) {
        program.run([&](Scope& gpu) {
          gpu.create_kernel(kernel, exactly(1))
              .run(line, off, gpu.create_buffer<int>(8), gpu.create_buffer<int>(8), gpu.create_buffer<int>(4),
                   gpu.create_buffer<Body>(2), LocalBuffer<int>(4), nullptr);
        });
      };
      CHECK(message_of([&] { run(1); }) == path.string() + ':' + std::to_string(line) + ": kernel \"" + kernel +
                                               "\", work item (0): " + text.substr(comment + 4));
      CHECK(message_of([&] { run(0); }).empty());
      ++cases;
    }
    CHECK(cases >= 35);
  }
}

TEST_CASE("A bad read gives 0, a bad write is not made, and a slice is held to its own elements") {
  const Checking checking;
  for (const Device& device : support::every_device()) {
    INFO(support::describe(device));
    Program::from_source(device, shift_source).run([](Scope& gpu) {
      const auto in = gpu.create_buffer_from_slice(Ints{1, 2, 3, 4, 5, 6, 7, 8});
      const auto out = gpu.create_buffer<int>(6);
      gpu.create_kernel("shift", exactly(4)).run(in.slice(1, 4), out, 1);
      CHECK(message_of([&] { gpu.wait(); }) == shift_fault);
      CHECK(gpu.read_buffer(out) == Ints{3, 4, 5, 0, -1, -1});  // What was never written has bytes of 0xFF.

      gpu.create_kernel("shift", exactly({2, 2})).run(in, out.slice(0, 3), 0);
      CHECK(message_of([&] { static_cast<void>(gpu.read_buffer(out)); }) ==
            "<source>:3: kernel \"shift\", work item (1, 1): write to out[3], which has 3 elements");
      CHECK(gpu.read_buffer(out) == Ints{1, 2, 3, 0, -1, -1});

      gpu.create_kernel("shift", exactly(4)).run(in, out, 100);
      CHECK(message_of([&] { gpu.wait(); }).ends_with("which has 8 elements (and 3 more faults)"));
    });
  }
}

TEST_CASE("A future and each replay of a graph report their own faults") {
  const Checking checking;
  for (const Device& device : support::every_device()) {
    INFO(support::describe(device));
    const Program program = Program::from_source(device, shift_source);
    const auto shift = [](Scope& gpu, int by) {
      gpu.create_kernel("shift", exactly(4)).run(gpu.create_buffer<int>(4), gpu.create_buffer<int>(4), by);
    };
    auto bad = Program::from_source(device, shift_source).run_async([&](Scope& gpu) { shift(gpu, 1); });
    auto good = program.run_async([&](Scope& gpu) { shift(gpu, 0); });
    CHECK(message_of([&] { good.get(); }).empty());
    CHECK(message_of([&] { bad.get(); }) == shift_fault);

    const Graph graph = program.run([&](Scope& gpu) { return gpu.record([&] { shift(gpu, 1); }); });
    for (int i = 0; i < 2; ++i) {
      CHECK(message_of([&] { program.run([&](Scope& gpu) { gpu.replay(graph); }); }) == shift_fault);
    }
  }
}

TEST_CASE("Checked code is cached apart, and a binary has none") {
  for (const Device& device : support::every_device()) {
    INFO(support::describe(device));
    const auto fault_of = [](const Program& program) {
      return message_of([&] {
        program.run([](Scope& gpu) {
          const auto in = gpu.create_buffer<int>(8);  // So that an unchecked kernel does no harm.
          gpu.create_kernel("shift", exactly(4)).run(in.slice(0, 4), gpu.create_buffer<int>(4), 1);
        });
      });
    };
    for (const bool is_on : {true, false, true}) {
      const Checking checking(is_on);
      const Program program = Program::from_source(device, shift_source);
      CHECK(fault_of(program) == (is_on ? shift_fault : ""));
      if (is_on) CHECK(fault_of(Program::from_binary(device, program.binary())).empty());
    }
  }
}

TEST_CASE("A source that tests a macro of the driver keeps its meaning") {
  constexpr const char* source = R"(kernel void which(global int* out) {
#if defined(__clang__) || defined(__NV_CL_C_VERSION)
  *out = 1;
#else
  *out = 2;
#endif
})";
  for (const Device& device : support::every_device()) {
    INFO(support::describe(device));
    const auto answer = [&](bool is_on) {
      const Checking checking(is_on);
      return Program::from_source(device, source).run([](Scope& gpu) {
        const auto out = gpu.create_buffer<int>(1);
        gpu.create_kernel("which", exactly(1)).run(out);
        return gpu.read_buffer(out);
      });
    };
    CHECK(answer(true) == answer(false));
  }
}

TEST_CASE("Elements of another size than the kernel's struct are refused only under check") {
  using Tight = std::array<char, 16>;
  using Padded = std::array<char, 32>;
  constexpr const char* source = R"(typedef struct { float3 place; float mass; } Body;
    kernel void weigh(global Body* bodies, local Body* shared) { bodies->mass = 1; })";
  for (const Device& device : support::every_device()) {
    INFO(support::describe(device));
    for (const bool is_on : {true, false}) {
      const Checking checking(is_on);
      Program::from_source(device, source).run([&](Scope& gpu) {
        const auto is_refused = [&](const auto& bodies, const auto& shared) {
          const auto run = [&] { gpu.create_kernel("weigh", exactly(1)).run(bodies, shared); };
          return message_of(run, ErrorCode::invalid_argument).find("a struct of 32 bytes") != std::string::npos;
        };
        CHECK(is_refused(gpu.create_buffer<Tight>(2), LocalBuffer<Padded>(1)) == is_on);
        CHECK(is_refused(gpu.create_buffer<Padded>(2), LocalBuffer<Tight>(2)) == is_on);
        CHECK(!is_refused(gpu.create_buffer<Padded>(2), LocalBuffer<Padded>(1)));
        CHECK(!is_refused(gpu.create_buffer<std::byte>(32), LocalBuffer<std::byte>(32)));
      });
    }
  }
}

TEST_CASE("An empty struct can be reached through a pointer") {
  constexpr const char* source = R"(typedef struct {} Tag;
    int seven(Tag tag) { return 7; }
    int through(const Tag* tag) { return seven(*tag); }
    kernel void tagged(global int* out, int i) { Tag tag; out[i] = through(&tag); })";
  const Checking checking;
  for (const Device& device : support::every_device()) {
    INFO(support::describe(device));
    Program::from_source(device, source).run([](Scope& gpu) {
      const auto out = gpu.create_buffer<int>(1);
      for (const int i : {0, 1}) gpu.create_kernel("tagged", exactly(1)).run(out, i);
      CHECK(message_of([&] { gpu.wait(); }).ends_with("write to out[1], which has 1 element"));
      CHECK(gpu.read_buffer(out) == Ints{7});
    });
  }
}

TEST_CASE("The language's own tests pass with checks") {
  const Checking checking;
  for (const Device& device : support::every_device()) {
    std::vector<std::string> files{"c_language.cl", "layout.cl", "vectors.cl"};
    // A GPU's own OpenCL has no room for so much constant data.
    if (device.backend_name() == "cuda" || !device.is_gpu()) files.emplace_back("constants.cl");
    BuildOptions options;
    if (device.backend_name() == "cuda") {
      files.insert(files.end(), {"half.cl", "assembly.cl", "generic.cl"});
      options.defines = {{"EXTENSIONS"}};
    }
    for (const std::string& file : files) {
      INFO(support::describe(device) << ' ' << file);
      if (file == "generic.cl") options.flags = {"-cl-std=CL3.0"};
      Program::from_file(device, tests / "compiler/rewrite" / file, options).run([](Scope& gpu) {
        const auto report = gpu.create_buffer_from_slice(Ints(66));
        const auto scratch = gpu.create_buffer_from_slice(std::vector<std::uint8_t>(1024));
        gpu.create_kernel("check", exactly(1)).run(report, 1, scratch);
        const Ints counts = gpu.read_buffer(report);
        CHECK(counts[0] > 0);
        CHECK(Ints(counts.begin() + 2, counts.end()) == Ints(64));  // The lines that failed.
        gpu.create_kernel("check", exactly(1)).run(nullptr, 1, scratch);
        CHECK(message_of([&] { gpu.wait(); }).find("report[0]") != std::string::npos);
      });
    }
  }
}

TEST_CASE("With -g, CUDA's code names the user's file and line") {
  const auto code = [](const BuildOptions& options) {
    const std::vector<std::byte> bytes = Cuda::compile_file(tests / "check/accesses.cl", "compute_80", options);
    return std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  std::string plain;
  const std::string no_compiler = message_of([&] { plain = code({}); }, ErrorCode::unsupported);
  if (!no_compiler.empty()) return support::note_skip(no_compiler);
  CHECK(plain.find(".loc\t") == std::string::npos);
  const std::string with_lines = code({.flags = {"-g"}});
  const std::size_t name = with_lines.find("check/accesses.cl\"");
  REQUIRE(name != std::string::npos);
  const int file = std::stoi(with_lines.substr(with_lines.rfind(".file", name) + 5, 8));
  CHECK(with_lines.find(".loc\t" + std::to_string(file) + " 20 ") != std::string::npos);
}
