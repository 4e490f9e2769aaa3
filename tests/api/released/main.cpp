// Finding devices, settings, and the two back ends by name. released.hpp says what this program is for.

#include <gputools/gputools.hpp>

#include "released.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <vector>

namespace released {
namespace {

using namespace gputools;
namespace fs = std::filesystem;

constexpr auto increment = "kernel void increment(global int* x) { x[get_global_id(0)] += 1; }";

void use_device(const Device& device) {
  EXPECT(!device.name().empty() && device.memory() > 0 && device.compute_units() > 0);
  EXPECT(device.limits().max_group_size > 0 && device.with_backend(device.backend_name()) == device);
  EXPECT(device.backend_name() != "cuda" || (device.is_gpu() && device.compute_capability()));
  const std::vector<Device> same_vendor = Device::by_vendor(device.vendor());
  EXPECT(std::count(same_vendor.begin(), same_vendor.end(), device) == 1);
  if (const auto id = device.uuid()) EXPECT(Device::by_uuid(*id) == device);
  if (const auto id = device.pci_id()) EXPECT(Device::by_pci_id(*id).has_value());
  if (const auto id = device.unique_id()) EXPECT(Device::by_unique_id(*id) == device);
  EXPECT_ERROR(unsupported, device.with_backend("absent"));
  device.trim();
}

/// The typed classes of the back end `B`, and its handles.
template <class B>
void use_backend(const Device& any) {
  const BasicDevice<B> device = any.as<B>();
  EXPECT(device.backend_name() == B::name && Device(device) == any && !BasicDevice<B>::all().empty());
  EXPECT(B::native_handle(device) == B::native_handle(any) && BasicDevice<B>::best().backend_name() == B::name);
  const auto program = BasicProgram<B>::from_source(device, increment);
  Future<std::vector<int>, B> result = program.run_async([](BasicScope<B>& gpu) {
    const Buffer<int, B> buffer = gpu.template create_buffer<int>(2, 4);
    gpu.wait();
    const Slice<int, B> borrowed = B::template borrow<int>(gpu, B::native_handle(buffer), 2);
    EXPECT(B::native_handle(gpu) != nullptr);
    BasicKernel<B> kernel = gpu.create_kernel("increment", exactly(2));
    kernel.run(borrowed);
    return gpu.read_buffer(buffer);
  });
  EXPECT(result.get() == std::vector{5, 5});
}

void use_cuda_cpp(const Device& device) {
  constexpr auto source = "__global__ void set(int* x) { extern __shared__ int s[]; s[0] = 3; *x = s[0]; }";
  Program::from_source(device, source, {.language = Language::cuda_cpp}).run([](Scope& gpu) {
    const auto buffer = gpu.create_buffer<int>(1);
    const auto* pointer = reinterpret_cast<const void*>(Cuda::native_handle(buffer));
    gpu.create_kernel("set", 1, 1).shared_memory(sizeof(int)).run(Cuda::borrow<int>(gpu, pointer, 1));
    EXPECT(gpu.read_buffer(buffer).at(0) == 3);
  });
}

void use_cuda_without_a_gpu(const fs::path& folder) {
  const BuildOptions options{
      .defines = {{"GIVEN", 1}}, .include_dirs = {folder / "include"}, .headers = {{"held.h", "#define HELD 2"}}};
  EXPECT(Cuda::translate(increment).find("increment") != std::string::npos);
  EXPECT(Cuda::translate_file(folder / "answer.cl", options).find("answer") != std::string::npos);
  const auto compiles = [&] {
    EXPECT(!Cuda::compile(increment, "sm_80").empty());
    EXPECT(!Cuda::compile_file(folder / "answer.cl", "compute_80", options).empty());
  };
  if (fails_with(ErrorCode::unsupported, compiles)) std::puts("There is no NVRTC to compile with");
}

void use_settings(const fs::path& folder) {
  configure({.cache_dir = folder / "cache", .cache_size = std::size_t{1} << 28, .pool_size = 0, .log = false});
  const Program first = Program::from_source(Device::best(), increment);
  EXPECT(!first.from_cache() && !first.binary().empty());
  configure({.device = "no device has this name"});
  EXPECT_ERROR(no_device, Device::best());
  EXPECT_ERROR(invalid_argument, configure({.backend = "absent"}));
  configure({});
}

/// Each variable is still read, since a senseless value is still refused.
void use_variables() {
  const auto with = [](const char* name, const char* value, ErrorCode code) {
    const char* set = std::getenv(name);
    const std::string before = set != nullptr ? set : "";
    setenv(name, value, 1);
    configure({});
    const bool refused = fails_with(code, [] { Program::from_source(Device::best(), increment).run([](Scope&) {}); });
    setenv(name, before.c_str(), 1);
    configure({});
    return refused;
  };
  EXPECT(with("GPUTOOLS_BACKEND", "absent", ErrorCode::invalid_argument));
  EXPECT(with("GPUTOOLS_DEVICE", "no device has this name", ErrorCode::no_device));
  EXPECT(with("GPUTOOLS_CACHE_SIZE", "large", ErrorCode::invalid_argument));
  EXPECT(with("GPUTOOLS_POOL_SIZE", "large", ErrorCode::invalid_argument));
}

void use_everything(const fs::path& folder) {
  use_values();
  use_own_backend();
  const std::vector<BackendStatus> backends = Device::backends();
  EXPECT(backends.size() == 2 && backends[0].name == "cuda" && backends[1].name == "opencl");
  EXPECT(!Device::all().empty());
  for (const Device& device : Device::all()) {
    use_device(device);
    use_programs(device, folder);
    use_runs(device);
    if (device.backend_name() == Cuda::name) {
      use_backend<Cuda>(device);
      use_cuda_cpp(device);
    }
#if GPUTOOLS_HAS_OPENCL
    if (device.backend_name() == OpenCL::name) use_backend<OpenCL>(device);
#endif
  }
  use_cuda_without_a_gpu(folder);
  use_settings(folder);
  use_variables();
}

}  // namespace
}  // namespace released

int main() {
  std::string folder = (std::filesystem::temp_directory_path() / "gputools-released-XXXXXX").string();
  if (mkdtemp(folder.data()) == nullptr) return EXIT_FAILURE;
  int status = EXIT_SUCCESS;
  try {
    released::use_everything(folder);
    std::puts("The released API holds");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = EXIT_FAILURE;
  }
  std::filesystem::remove_all(folder);
  return status;
}
