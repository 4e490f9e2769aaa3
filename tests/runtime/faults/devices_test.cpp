// Loading drivers, and finding and choosing devices.

#include <gputools/detail/drivers/cuda/api.hpp>
#include <gputools/detail/drivers/cuda/find_nvrtc.hpp>

#include "support/fakes/child.hpp"
#include "support/shell.hpp"

using namespace fakes;
using namespace gputools;

namespace {

/// Each device as "name/backend", best first.
std::string listing() {
  std::string text;
  for (const Device& device : Device::all())
    text += (text.empty() ? "" : ", ") + device.name() + '/' + device.backend_name();
  return text;
}

std::string reason_of(const std::string& name) {
  for (const BackendStatus& backend : Device::backends()) {
    if (backend.name == name) return backend.reason;
  }
  return "there is no such back end";
}

/// A folder that comes first on the loader's path. Its drivers are empty files, which hide those that are installed.
class Libraries {
 public:
  Libraries() {
    for (const char* name : {"libcuda.so.1", "libOpenCL.so.1", "libOpenCL.so"}) shell_.write(name, std::string());
  }

  void put(const std::string& name, const std::filesystem::path& file) const {
    std::filesystem::copy_file(std::filesystem::path(GPUTOOLS_FAKES_DIR) / file, shell_.folder() / name,
                               std::filesystem::copy_options::overwrite_existing);
  }

  [[nodiscard]] support::Shell::Result first_job(const std::string& nvrtc = fake_nvrtc) const {
    auto result = shell_.run(
        "GPUTOOLS_BACKEND= GPUTOOLS_DEVICE= GPUTOOLS_CACHE_SIZE=0 LD_LIBRARY_PATH=$PWD "
        "GPUTOOLS_NVRTC=" +
        support::shell_word(nvrtc) + " first_job");
    INFO(result.err);
    REQUIRE(result.status == 0);
    return result;
  }

 private:
  support::Shell shell_;
};

const Hardware second_gpu{.name = "Fake RTX 4090", .uuid = 2, .bus = 0x5E, .architecture = 86};
const Hardware integrated{.name = "Fake Iris", .uuid = 3, .bus = 2, .nvidia = false, .shares_host_memory = true};

}  // namespace

TEST_CASE("with no driver at all a program starts, and says what to install") {
  const std::string out = Libraries().first_job().out;
  REQUIRE(out.starts_with("no_device: "));
  REQUIRE_THAT(out, ContainsSubstring("install NVIDIA's driver") && ContainsSubstring("pocl-opencl-icd"));
}

TEST_CASE("the driver is libcuda.so.1, whatever libcuda.so is") {
  const Libraries libraries;
  libraries.put("libcuda.so", "current/libcuda.so.1");
  REQUIRE(libraries.first_job().out.starts_with("no_device: "));
  libraries.put("libcuda.so", "ancient/libcuda.so.1");
  libraries.put("libcuda.so.1", "current/libcuda.so.1");
  REQUIRE(libraries.first_job().out == "built on cuda");
}

TEST_CASE("a driver that lacks a needed call is named, and OpenCL serves instead") {
  const Libraries libraries;
  libraries.put("libcuda.so.1", "ancient/libcuda.so.1");
  libraries.put("libOpenCL.so.1", "current/libOpenCL.so.1");
  const auto result = libraries.first_job();
  REQUIRE(result.out == "built on opencl");
  REQUIRE_THAT(result.err, ContainsSubstring("too old: it lacks cuModuleLoadData"));
}

TEST_CASE("NVRTC finds its builtins outside the loader's path") {
  const std::string nvrtc = detail::cu::find_nvrtc().path;
  if (nvrtc.empty()) SKIP_TEST("there is no NVRTC");
  const Libraries libraries;
  libraries.put("libcuda.so.1", "current/libcuda.so.1");
  REQUIRE(libraries.first_job(nvrtc).out == "built on cuda");
}

TEST_CASE("the toolkit's stub in the driver's place is named, and OpenCL serves instead") {
  with_fakes([] {
    machine().cuda_start_result = detail::cu::stub_library;
    REQUIRE(Device::best().backend_name() == "opencl");
    REQUIRE_THAT(reason_of("cuda"), ContainsSubstring("stub"));
  });
}

TEST_CASE("best() takes CUDA without touching OpenCL or NVRTC, and no listing creates a context") {
  with_fakes([] {
    REQUIRE(Device::best().backend_name() == "cuda");
    REQUIRE(calls_to("cl") == 0);
    REQUIRE(listing() == "Fake H100/cuda");
    REQUIRE_FALSE(is_loaded(fake_nvrtc));
    REQUIRE(live_objects().empty());
    const std::size_t calls = machine().call_count;
    REQUIRE(Device::all() == std::vector{Device::best()});
    REQUIRE(machine().call_count == calls);
  });
}

TEST_CASE("without NVRTC best() takes the same GPU through OpenCL, and CUDA still loads binaries") {
  with_fakes([] {
    const auto binary = Program::from_source(Device::best(), add_source).binary();
    set("GPUTOOLS_NVRTC", "/no/such/libnvrtc.so");
    REQUIRE(listing() == "Fake H100/opencl");
    REQUIRE_THAT(reason_of("cuda"), ContainsSubstring("/no/such/libnvrtc.so"));
    const Device cuda = Device::best().with_backend("cuda");
    REQUIRE_THAT(error_of(ErrorCode::unsupported, [&] { (void)Program::from_source(cuda, add_source); }),
                 ContainsSubstring("NVRTC"));
    REQUIRE(adds(Program::from_binary(cuda, binary)));
  });
}

TEST_CASE("devices come by merit, though the CPU's platform is listed first") {
  const bool has_cuda = GENERATE(true, false);
  with_fakes([&] {
    if (!has_cuda) machine().cuda_gpus.clear();
    machine().platforms = {{"PoCL", {cpu}}, {"Intel", {integrated}}, {"NVIDIA", {second_gpu}}};
    const std::string rest = "Fake RTX 4090/opencl, Fake Iris/opencl, Fake CPU/opencl";
    REQUIRE(listing() == (has_cuda ? "Fake H100/cuda, " + rest : rest));
    REQUIRE(Device::best() == Device::all().front());
    REQUIRE(Device::by_vendor(Vendor::intel).size() == 2);
  });
}

TEST_CASE("with no GPU best() takes the CPU, and with no CPU either it gives each reason") {
  with_fakes([] {
    machine().cuda_gpus.clear();
    machine().platforms.clear();
    REQUIRE(Device::all().empty());
    REQUIRE_THAT(error_of(ErrorCode::no_device, [] { Device::best(); }), ContainsSubstring("CUDA_ERROR_NO_DEVICE") &&
                                                                             ContainsSubstring("no OpenCL platform") &&
                                                                             ContainsSubstring("pocl-opencl-icd"));
  });
  with_fakes([] {
    machine().cuda_gpus.clear();
    machine().platforms = {{"PoCL", {cpu}}};
    REQUIRE(Device::best().name() == cpu.name);
    REQUIRE(adds(Program::from_source(Device::best(), add_source)));
  });
}

TEST_CASE("two GPUs that differ only in PCI domain stay apart, on both back ends") {
  const bool opencl_has_uuids = GENERATE(true, false);
  with_fakes([&] {
    machine().cuda_gpus = {{.name = "A", .uuid = 1, .domain = 1}, {.name = "B", .uuid = 2, .domain = 2}};
    machine().platforms = {{.devices = {machine().cuda_gpus[1], machine().cuda_gpus[0]}}};
    for (Hardware& gpu : machine().platforms[0].devices) gpu.uuid = opencl_has_uuids ? gpu.uuid : 0;
    REQUIRE(listing() == "A/cuda, B/cuda");
    REQUIRE(Device::by_pci_id(PciId::parse("0002:3b:00.0"))->name() == "B");
    REQUIRE_FALSE(Device::by_pci_id(PciId::parse("0000:3b:00.0")));
    for (const Device& device : Device::all()) {
      REQUIRE(device.with_backend("opencl").name() == device.name());
      REQUIRE(device.with_backend("opencl").with_backend("cuda") == device);
    }
  });
}

TEST_CASE("two GPUs whose driver tells no PCI domain are both listed, and an error tells them apart") {
  with_fakes([] {
    const Hardware radeon{.name = "Radeon", .uuid = 0, .nvidia = false, .amd_topology = true};
    machine().cuda_gpus.clear();
    machine().platforms = {{.devices = {radeon, radeon, radeon}}};
    machine().platforms[0].devices[2].bus = 5;
    const std::vector<Device> all = Device::all();
    REQUIRE(all.size() == 3);
    REQUIRE_FALSE(all[1].pci_id());
    const auto mistake = [&](const Device& owner) {
      const auto buffer = owner.run([](Scope& gpu) { return gpu.create_buffer<int>(1); });
      return error_of(ErrorCode::invalid_argument, [&] { all[0].run([&](Scope& gpu) { gpu.fill(buffer, 1); }); });
    };
    REQUIRE_THAT(mistake(all[1]), ContainsSubstring(R"("Radeon" (opencl) number 1, not "Radeon" (opencl) number 0)"));
    REQUIRE_THAT(mistake(all[2]), ContainsSubstring(R"("Radeon" (opencl) 0000:05:00.0, not)"));
  });
}

TEST_CASE("MIG slices that share an address are told apart by UUID") {
  with_fakes([] {
    machine().cuda_gpus = {{.name = "A", .uuid = 0x11}, {.name = "B", .uuid = 0x22}};
    machine().platforms = {{.devices = {machine().cuda_gpus[1]}}};
    REQUIRE(listing() == "A/cuda, B/cuda");
    REQUIRE(Device::by_uuid(Uuid::parse("MIG-22222222-2222-2222-2222-222222222222"))->name() == "B");
    REQUIRE(Device::all()[1].with_backend("opencl").name() == "B");
    error_of(ErrorCode::unsupported, [] { (void)Device::all()[0].with_backend("opencl"); });
  });
}

TEST_CASE("a GPU that two platforms list comes once, and two CPUs without an identity come twice") {
  with_fakes([] {
    machine().cuda_gpus.clear();
    Hardware without_uuid = integrated;
    without_uuid.uuid = 0;
    machine().platforms = {{"One", {integrated, cpu}}, {"Two", {integrated, cpu}}, {"Three", {without_uuid}}};
    REQUIRE(listing() == "Fake Iris/opencl, Fake CPU/opencl, Fake CPU/opencl");
  });
}

TEST_CASE("a broken or empty platform, or a broken or old device, hides no other and leaves its reason") {
  with_fakes([] {
    machine().cuda_gpus = {{.broken = true}, second_gpu};
    machine().platforms = {{"Broken", {}, true},
                           {"Empty"},
                           {"Mixed", {{.broken = true}, {.name = "Old", .opencl_version = "OpenCL 1.1"}, cpu}}};
    REQUIRE(listing() == "Fake RTX 4090/cuda, Fake CPU/opencl");
    REQUIRE_THAT(reason_of("cuda"), ContainsSubstring("device 0 was skipped"));
    REQUIRE_THAT(reason_of("opencl"), ContainsSubstring("Broken fails with CL_OUT_OF_HOST_MEMORY") &&
                                          ContainsSubstring("Empty has no device") &&
                                          ContainsSubstring("CL_INVALID_DEVICE") &&
                                          ContainsSubstring("\"Old\" has OpenCL 1.1"));
  });
}

TEST_CASE("a device that recovers joins the list, and handles given before stay the same") {
  with_fakes([] {
    machine().cuda_gpus.clear();
    machine().platforms = {{"Late", {second_gpu}, true}, {"PoCL", {cpu, cpu}}};
    const std::vector<Device> before = Device::all();
    REQUIRE(before.size() == 2);
    machine().platforms[0].broken = false;
    REQUIRE(Device::best().name() == second_gpu.name);
    REQUIRE(Device::all() == std::vector{Device::best(), before[0], before[1]});
    REQUIRE(reason_of("opencl").empty());
  });
}

TEST_CASE("GPUTOOLS_DEVICE takes an index, a UUID, a PCI address or part of a name") {
  with_fakes([] {
    machine().cuda_gpus.push_back(second_gpu);
    machine().platforms.push_back({"PoCL", {cpu}});
    for (const char* wanted : {"1", "GPU-02020202-0202-0202-0202-020202020202", "02020202-0202-0202-0202-020202020202",
                               "00000000:5E:00.0", "0000:5e:00.0", "5e:00.0", "rtx", "4090"}) {
      INFO(wanted);
      set("GPUTOOLS_DEVICE", wanted);
      REQUIRE(Device::best().name() == second_gpu.name);
    }
    configure({.device = "2"});
    REQUIRE(Device::best().name() == cpu.name);
    configure({});
    for (const char* wanted : {"3", "-1", "Radeon", "01:00.0"}) {
      set("GPUTOOLS_DEVICE", wanted);
      REQUIRE_THAT(error_of(ErrorCode::no_device, [] { Device::best(); }),
                   ContainsSubstring(wanted) && ContainsSubstring("2: \"Fake CPU\""));
    }
  });
}

TEST_CASE("GPUTOOLS_BACKEND keeps the other driver unloaded, and a senseless value lists the right ones") {
  const std::string backend = GENERATE("cuda", "opencl");
  with_fakes([&] {
    set("GPUTOOLS_BACKEND", backend);
    REQUIRE(listing() == "Fake H100/" + backend);
    REQUIRE_THAT(error_of(ErrorCode::unsupported,
                          [&] { (void)Device::best().with_backend(backend == "cuda" ? "opencl" : "cuda"); }),
                 ContainsSubstring("GPUTOOLS_BACKEND=" + backend));
    REQUIRE(calls_to(backend == "cuda" ? "cl" : "cu") == 0);
    set("GPUTOOLS_BACKEND", "metal");
    REQUIRE_THAT(error_of(ErrorCode::invalid_argument, [] { Device::best(); }),
                 ContainsSubstring(R"(expected "cuda" or "opencl", got "metal")"));
  });
}

TEST_CASE("of several NVRTCs the newest that suits the driver and the GPU is taken") {
  const support::Shell shell;
  for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12"}) shell.write(name, std::string());
  in_child([&] {
    set("GPUTOOLS_NVRTC", shell.folder());
    REQUIRE(detail::cu::find_nvrtc(13000, 90).path.ends_with(".13"));
    REQUIRE(detail::cu::find_nvrtc(12040, 90).path.ends_with(".12"));
    REQUIRE(detail::cu::find_nvrtc(13000, 61).path.ends_with(".12"));
  });
  with_fakes([&] {
    set("GPUTOOLS_NVRTC", shell.folder());
    machine().cuda_version = 11080;
    REQUIRE(Device::best().backend_name() == "opencl");
    REQUIRE_THAT(reason_of("cuda"), ContainsSubstring("NVRTC 13 is too new for this driver"));
  });
}
