// The cache and damaged binaries on the drivers that are installed. Each runs in a child, which a driver may crash.

#include <gputools/detail/drivers/cuda/find_nvrtc.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>

#include <unistd.h>

#include <csignal>

#include "cache.hpp"

using namespace fakes;
using namespace gputools;
namespace fs = std::filesystem;

namespace {

/// Every device of a back end, with a note if it has none.
std::vector<Device> devices_on(const std::string& backend) {
  set("GPUTOOLS_BACKEND", backend);
  std::vector<Device> devices = Device::all();
  if (devices.empty()) support::note_missing_gpu("there is no device on " + backend);
  return devices;
}

std::string text_of(const std::vector<std::byte>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void require_invalid(const Device& device, const std::string& bytes) {
  const std::vector<char> exact(bytes.begin(), bytes.end());
  error_of(ErrorCode::invalid_binary, [&] { (void)Program::from_binary(device, exact); });
}

void require_invalid_if_cut(const Device& device, const std::string& code) {
  for_each_damage(code, code.size() / 100 + 1, [&](const std::string& damaged) {
    if (damaged.size() < code.size()) require_invalid(device, damaged);
  });
}

std::string fixture(int version) {
  return support::Shell().read(GPUTOOLS_SOURCE_DIR "/tests/runtime/fixtures/format-" + std::to_string(version) +
                               ".bin");
}

}  // namespace

TEST_CASE("on real drivers a second process hits, a damaged entry is rebuilt, and damaged binaries are invalid") {
  const std::string backend = GENERATE("cuda", "opencl");
  const Cache cache(backend);
  const auto build = [](const Device& device, bool hit) {
    Program program = Program::from_source(device, answer_source, answering(7));
    REQUIRE(program.from_cache() == hit);
    REQUIRE(answer_of(program) == first_answer + 7);
    return program;
  };
  // Two devices of one model share an entry.
  const auto models = [&] {
    cache.use();
    std::map<std::string, Device> by_name;
    for (const Device& device : devices_on(backend)) by_name.emplace(device.name(), device);
    return by_name;
  };
  in_child([&] {
    for (const auto& model : models()) build(model.second, false);
  });
  in_child([&] {
    const auto devices = models();
    for (const auto& model : devices) build(model.second, true);
    if (backend == "cuda" && !devices.empty()) REQUIRE_FALSE(is_loaded(detail::cu::find_nvrtc().path));
    for (const fs::path& entry : cache.files()) fs::resize_file(entry, fs::file_size(entry) / 2);
    for (const auto& [name, device] : devices) {
      INFO(name);
      const std::string binary = text_of(build(device, false).binary());
      REQUIRE(answer_of(Program::from_binary(device, binary)) == first_answer + 7);
      for_each_damage(binary, binary.size() / 100 + 1,
                      [on = device](const auto& bytes) { require_invalid(on, bytes); });
      const std::string raw(detail::unpack(binary).code);
      REQUIRE(Program::from_binary(device, raw).kernel_names().size() == 1);
      const detail::BinaryFormat format = detail::format_of(raw);
      if (format == detail::BinaryFormat::cubin || format == detail::BinaryFormat::pocl)
        require_invalid_if_cut(device, raw);
    }
  });
}

TEST_CASE("a flag holds in a program from the cache or from its binary") {
  const Cache cache(GENERATE("cuda", "opencl"));
  in_child([&] {
    cache.use();
    const auto tiny_product = [](const Program& program) {
      return program.run([](Scope& gpu) {
        auto out = gpu.create_buffer<float>(1);
        gpu.create_kernel("times", 1, 1).run(out, 0x1p-70F, 0x1p-70F);
        return gpu.read_buffer(out)[0];
      });
    };
    for (const Device& device : Device::all()) {
      const auto build = [&] {
        return Program::from_source(device, "kernel void times(global float* c, float a, float b) { *c = a * b; }",
                                    {.flags = {"-cl-denorms-are-zero"}});
      };
      const float built = tiny_product(build());
      const Program cached = build();
      REQUIRE(cached.from_cache());
      REQUIRE(tiny_product(cached) == built);
      REQUIRE(tiny_product(Program::from_binary(device, cached.binary())) == built);
    }
  });
}

TEST_CASE("a process that ignores SIGCHLD gets the right result, or an error that names it") {
  in_child([] {
    for (const Device& device : devices_on("opencl")) {
      // A driver's own cache could hide its linker.
      const unsigned number = static_cast<unsigned>(getpid()) % 50'000;
      REQUIRE(std::signal(SIGCHLD, SIG_IGN) != SIG_ERR);
      const Program program = Program::from_source(device, answer_source, answering(number));
      try {
        const std::uint32_t answer = answer_of(program);
        REQUIRE(answer == first_answer + number);
      } catch (const Error& error) {
        REQUIRE_THAT(error.what(), ContainsSubstring("SIGCHLD"));
        REQUIRE_THAT(error_of(ErrorCode::unsupported, [&] { (void)program.binary(); }), ContainsSubstring("SIGCHLD"));
      }
      try {
        (void)Program::from_source(device, "typedef struct { int a[ANSWER % 999 + 1]; } S; kernel void k(S s) {}",
                                   answering(number));
      } catch (const Error& error) {
        REQUIRE_THAT(error.what(), ContainsSubstring("SIGCHLD"));  // A struct's size is asked of a kernel.
      }
      REQUIRE(std::signal(SIGCHLD, SIG_DFL) != SIG_ERR);
      REQUIRE(answer_of(program) == first_answer + number);
    }
  });
}

TEST_CASE("binary()'s bytes cut short or with a bit flipped anywhere are invalid, and reach no driver") {
  const Cache cache(GENERATE("cuda", "opencl"));
  cache.process([] {
    const std::string binary = text_of(Program::from_source(Device::best(), add_source).binary());
    const std::size_t calls = machine().call_count;
    for_each_damage(binary, 1, [](const std::string& damaged) { require_invalid(Device::best(), damaged); });
    require_invalid(Device::best(), binary + '\0');
    REQUIRE(machine().call_count == calls);
  });
}

TEST_CASE("a real cubin, fatbin or other ELF file passes whole, and reaches no driver when cut short") {
  const std::string nvrtc = detail::cu::find_nvrtc().path;
  if (nvrtc.empty()) SKIP_TEST("there is no NVRTC");
  const Cache cache("cuda");
  cache.process([&] {
    set("GPUTOOLS_NVRTC", nvrtc);
    const Program program = Program::from_source(Device::best(), R"(
        __device__ unsigned table[100000];
        extern "C" __global__ void answer(unsigned* out) {
          __shared__ unsigned tile[10000];
          tile[threadIdx.x] = table[*out];
          __syncthreads();
          *out = tile[*out];
        })",
                                                 {.language = Language::cuda_cpp});
    const std::string binary = text_of(program.binary());
    std::vector<std::string> files{std::string(detail::unpack(binary).code), cache.read(fake_nvrtc)};
    cache.write("a.cubin", files[0]);
    const auto made =
        cache.run("PATH=$PATH:" + support::shell_word((fs::path(nvrtc).parent_path() / "../bin").string()) +
                  ":/usr/local/cuda/bin fatbinary --create a.fatbin --image3=kind=elf,sm=90,file=a.cubin");
    made.status == 0 ? files.push_back(cache.read("a.fatbin")) : support::note_skip("there is no fatbinary");
    for (const std::string& file : files) {
      REQUIRE(detail::format_of(file) != detail::BinaryFormat::unknown);
      detail::check_lengths(detail::format_of(file), file);
      const std::size_t loads = calls_to("cuModuleLoad");
      require_invalid_if_cut(Device::best(), file);
      REQUIRE(calls_to("cuModuleLoad") == loads);
    }
  });
}

TEST_CASE("bytes that end within a magic number reach no driver") {
  const Cache cache("opencl");
  cache.process([] {
    for (const char* start : {"\177E", "\x50\xED", "poclb", "GPUT"}) require_invalid(Device::best(), start);
    REQUIRE(calls_to("clCreateProgram") == 0);
  });
}

TEST_CASE("a binary of format version 1 opens, with its signatures") {
  with_fakes([] {
    const Program program = Program::from_binary(Device::best(), fixture(1));
    REQUIRE(program.kernel_names() == std::vector<std::string>{"add", "reverse"});
    const backend::Parameter& a = program.signature("add").parameters.at(1);
    REQUIRE((a.name == "a" && a.type == "global const uint*" && a.read_only && a.scalar == backend::Scalar::u32));
    REQUIRE(program.signature("reverse").parameters.at(1).kind == backend::ParameterKind::local);
    REQUIRE(adds(program));
  });
}

TEST_CASE("a binary of format version 2 opens, with its signatures") {
  const backend::KernelSignature kernel = detail::unpack(fixture(2)).info.kernels.at(0);
  REQUIRE((kernel.name == "spread" && kernel.dynamic_local == 52'000 && kernel.parameters.at(1).name == "step"));
}

TEST_CASE("a binary of each format version runs on a CUDA GPU") {
  in_child([] {
    for (const Device& device : devices_on("cuda")) {
      if (device.compute_capability() < ComputeCapability{7, 5}) SKIP_TEST("the GPU is older than sm_75");
      Program program;
      try {
        program = Program::from_binary(device, fixture(1));
      } catch (const BuildError& error) {
        REQUIRE_THAT(error.what(), ContainsSubstring("UNSUPPORTED_PTX_VERSION"));
        SKIP_WITHOUT_GPU("the driver is older than CUDA 13");
      }
      REQUIRE(adds(program));
      REQUIRE(program.run([](Scope& gpu) {
        const auto words = gpu.create_buffer_from_slice(pattern(6));
        gpu.create_kernel("reverse", 1, 4).global_offset(2).run(words, LocalBuffer<std::uint32_t>(4));
        return gpu.read_buffer(words);
      }) == Words{1, 2, 6, 5, 4, 3});
      REQUIRE(Program::from_binary(device, fixture(2)).run([](Scope& gpu) {
        const auto out = gpu.create_buffer<std::uint32_t>(1);
        gpu.create_kernel("spread", 1, 1).run(out, 7);
        return gpu.read_buffer(out);
      }) == Words{12'014});
    }
  });
}

TEST_CASE("a binary of a later format version is refused by its number") {
  with_fakes([] {
    detail::ByteWriter later(detail::container_magic);
    later.number(3);
    REQUIRE_THAT(
        error_of(ErrorCode::invalid_binary, [&] { (void)Program::from_binary(Device::best(), detail::seal(later)); }),
        ContainsSubstring("got 3 from a later gputools"));
  });
}
