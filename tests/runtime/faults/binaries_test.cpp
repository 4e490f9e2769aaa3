// What reaches a driver as a binary, and what comes back from it.

#include <gputools/detail/drivers/cuda/find_nvrtc.hpp>

#include "support/fakes/child.hpp"
#include "support/shell.hpp"

using namespace fakes;
using namespace gputools;

namespace {

const std::string add_ptx = R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry add(.param .u32 n, .param .u64 a, .param .u64 b, .param .u64 sum) {
  ret;
}
)";

/// The cubin that NVRTC made of a kernel in CUDA C++, as another tool would give it.
std::string raw_cubin(const Device& device) {
  const auto bytes = Program::from_source(device, R"(extern "C" __global__ void add(unsigned n, const unsigned* a,
      const unsigned* b, unsigned* sum) { sum[n] = a[n] + b[n]; })",
                                          {.language = Language::cuda_cpp})
                         .binary();
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return std::string(text.substr(text.find("\177ELF")));
}

}  // namespace

TEST_CASE("a GPU that NVRTC knows gets a cubin, and a newer one gets PTX for the last that it knows") {
  with_fakes([] {
    machine().cuda_gpus = {{.architecture = 86}, {.uuid = 2, .bus = 2, .architecture = 120}};
    REQUIRE(adds(Program::from_source(Device::all()[0], add_source)));
    REQUIRE(machine().compiled_for == "sm_86");
    REQUIRE(calls_to("cuLink") == 0);
    const Program newer = Program::from_source(Device::all()[1], add_source);
    REQUIRE(machine().compiled_for == "compute_90");
    REQUIRE(adds(newer));
    REQUIRE(adds(Program::from_binary(newer.device(), newer.binary())));
    REQUIRE(machine().calls["cuLinkComplete"] == 1);
  });
}

TEST_CASE("a GPU older than all that NVRTC knows is refused by name") {
  with_fakes([] {
    machine().cuda_gpus[0].architecture = 61;
    REQUIRE_THAT(error_of(ErrorCode::unsupported, [] { (void)Program::from_source(device_on("cuda"), add_source); }),
                 ContainsSubstring("sm_61") && ContainsSubstring("knows sm_75"));
  });
}

TEST_CASE("a binary for another GPU is invalid, and the message names both") {
  const std::string backend = GENERATE("cuda", "opencl");
  with_fakes([&] {
    machine().cuda_gpus.push_back({.name = "Fake A100", .uuid = 2, .bus = 2, .architecture = 80});
    machine().platforms[0].devices = machine().cuda_gpus;
    const auto binary = Program::from_source(device_on(backend), add_source).binary();
    const Device other = Device::all()[1].with_backend(backend);
    REQUIRE_THAT(
        error_of(ErrorCode::invalid_binary, [&] { (void)Program::from_binary(other, binary); }),
        ContainsSubstring(backend == "cuda" ? "for sm_90" : "for Fake H100") && ContainsSubstring("Fake A100"));
  });
}

TEST_CASE("a binary moves to the same GPU's other back end, and is invalid where there is none") {
  with_fakes([] {
    machine().platforms.push_back({"PoCL", {cpu}});
    const Device cuda = Device::best();
    const Device opencl = cuda.with_backend("opencl");
    REQUIRE(Program::from_binary(cuda, Program::from_source(opencl, add_source).binary()).device() == opencl);
    REQUIRE(Program::from_binary(opencl, Program::from_source(cuda, add_source).binary()).device() == cuda);
    REQUIRE(Program::from_binary(opencl, add_ptx).device() == cuda);
    REQUIRE_THAT(error_of(ErrorCode::invalid_binary, [] { (void)Program::from_binary(Device::all()[1], add_ptx); }),
                 ContainsSubstring("need the back end \"cuda\""));
  });
}

TEST_CASE("terminated PTX reaches the driver at the caller's own address, and other PTX gains a NUL") {
  with_fakes([] {
    REQUIRE(adds(Program::from_binary(Device::best(), add_ptx)));
    REQUIRE(machine().ptx_address == add_ptx.data());
    std::vector<char> bytes(add_ptx.begin(), add_ptx.end());
    REQUIRE(adds(Program::from_binary(Device::best(), bytes)));
    REQUIRE(machine().ptx_address != bytes.data());
    bytes.push_back('\0');
    REQUIRE(adds(Program::from_binary(Device::best(), bytes)));
    REQUIRE(machine().ptx_address == bytes.data());
    REQUIRE_FALSE(is_loaded(fake_nvrtc));
  });
}

TEST_CASE("PTX that the driver refuses gives the driver's log") {
  with_fakes([] {
    std::string log;
    try {
      (void)Program::from_binary(Device::best(), add_ptx.substr(0, add_ptx.rfind('}')));
    } catch (const BuildError& error) {
      REQUIRE(error.code() == ErrorCode::invalid_binary);
      log = error.log();
    }
    REQUIRE(log == "ptxas fatal : Parsing error near the end");
    REQUIRE(live_objects()["link"] == 0);
  });
}

TEST_CASE("of one binary for each device, a program takes its own") {
  with_fakes([] {
    machine().binaries = Binaries::one_for_each_device;
    machine().cuda_gpus.clear();
    machine().platforms[0].devices.push_back({.name = "Other", .uuid = 2, .bus = 2});
    REQUIRE(Device::all().size() == 2);
    for (const Device& device : Device::all()) {
      REQUIRE(adds(Program::from_binary(device, Program::from_source(device, add_source).binary())));
    }
  });
}

TEST_CASE("a driver that gives no binary still builds, and nothing is cached") {
  const support::Shell shell;
  with_fakes([&] {
    configure({.cache_dir = shell.folder(), .cache_size = 1 << 20});
    machine().binaries = Binaries::none;
    const Program program = Program::from_source(device_on("opencl"), add_source);
    REQUIRE(adds(program));
    REQUIRE(std::filesystem::is_empty(shell.folder()));
    REQUIRE_THAT(error_of(ErrorCode::unsupported, [&] { (void)program.binary(); }), ContainsSubstring("no binary"));
  });
}

TEST_CASE("a real cubin's kernels are found on an old driver too, and a short argument list never reaches a new one") {
  const std::string nvrtc = detail::cu::find_nvrtc().path;
  if (nvrtc.empty()) SKIP_TEST("there is no NVRTC");
  const std::string driver = GENERATE("current", "old");
  in_child([&] {
    install(driver);
    set("GPUTOOLS_NVRTC", nvrtc);
    const Program program = Program::from_binary(Device::best(), raw_cubin(Device::best()));
    REQUIRE(program.kernel_names() == std::vector<std::string>{"add"});
    REQUIRE(adds(program));
    const auto too_few = [&] { program.run([](Scope& gpu) { gpu.create_kernel("add", 1, 1).run(0U); }); };
    if (driver == "current") {
      error_of(ErrorCode::invalid_argument, too_few);
      REQUIRE(machine().launches.size() == 1);
    } else {
      too_few();
      REQUIRE(machine().launches.back().parameters.back() == std::string(8, '\0'));
    }
  });
}

TEST_CASE("OpenCL C goes through the real NVRTC to the driver") {
  const std::string nvrtc = detail::cu::find_nvrtc().path;
  if (nvrtc.empty()) SKIP_TEST("there is no NVRTC");
  with_fakes([&] {
    set("GPUTOOLS_NVRTC", nvrtc);
    machine().cuda_gpus.push_back({.uuid = 2, .bus = 2, .architecture = 250});
    for (const Device& device : {Device::all()[0], Device::all()[1]}) {
      REQUIRE(adds(Program::from_source(device, std::string(add_source) + other_sources)));
    }
    REQUIRE(machine().calls["cuLinkComplete"] == 1);
  });
}
