// The fake libcuda: starting, devices and contexts.

#include <cstdio>

#include "cuda.hpp"

namespace fakes::cuda {
namespace {

bool started = false;

const Hardware& gpu_at(int device) {
  demand(started, "cuInit must come first");
  return machine().cuda_gpus.at(static_cast<std::size_t>(device));
}

int attribute_of(const Hardware& gpu, int attribute) {
  const std::map<int, int> values{{cu::max_threads_per_block, 1024},
                                  {cu::max_block_dim_x, 1024},
                                  {cu::max_block_dim_x + 1, 1024},
                                  {cu::max_block_dim_x + 2, 64},
                                  {cu::max_grid_dim_x, 0x7FFFFFFF},
                                  {cu::max_grid_dim_x + 1, 65535},
                                  {cu::max_grid_dim_x + 2, 65535},
                                  {cu::max_shared_memory_per_block, default_shared_bytes},
                                  {cu::max_shared_memory_per_block_optin, most_shared_bytes},
                                  {cu::warp_size, 32},
                                  {cu::multiprocessor_count, 132},
                                  {cu::integrated, gpu.shares_host_memory ? 1 : 0},
                                  {cu::pci_domain_id, static_cast<int>(gpu.domain)},
                                  {cu::pci_bus_id, static_cast<int>(gpu.bus)},
                                  {cu::pci_device_id, 0},
                                  {cu::compute_capability_major, gpu.architecture / 10},
                                  {cu::compute_capability_minor, gpu.architecture % 10}};
  constexpr int image_extent = 16384;
  return values.contains(attribute) ? values.at(attribute) : image_extent;
}

cu::Result text_of(cu::Result result, const char** text) {
  static constexpr std::array<std::pair<cu::Result, const char*>, 8> names{
      {{cu::invalid_value, "CUDA_ERROR_INVALID_VALUE"},
       {cu::out_of_memory, "CUDA_ERROR_OUT_OF_MEMORY"},
       {cu::no_device, "CUDA_ERROR_NO_DEVICE"},
       {cu::illegal_address, "CUDA_ERROR_ILLEGAL_ADDRESS"},
       {invalid_device, "CUDA_ERROR_INVALID_DEVICE"},
       {no_binary_for_gpu, "CUDA_ERROR_NO_BINARY_FOR_GPU"},
       {invalid_ptx, "CUDA_ERROR_INVALID_PTX"},
       {unknown, "CUDA_ERROR_UNKNOWN"}}};
  *text = nullptr;
  for (const auto& [code, name] : names) {
    if (code == result) *text = name;
  }
  return *text != nullptr ? cu::success : cu::invalid_value;
}

}  // namespace

GPUTOOLS_FAKE_EXPORT cu::Result cuInit(unsigned flags) {
  return query(__func__, [&]() -> cu::Result {
    demand(flags == 0, "the flags must be 0");
    if (machine().cuda_start_result != cu::success) return machine().cuda_start_result;
    started = !machine().cuda_gpus.empty();
    return started ? cu::success : cu::no_device;
  });
}

/// The real NVRTC asks for this, to use the driver's cache, and crashes if the call is missing.
GPUTOOLS_FAKE_EXPORT cu::Result cuGetExportTable(const void** table, const void* /*id*/) {
  *table = nullptr;
  return not_found;
}

GPUTOOLS_FAKE_EXPORT cu::Result cuDriverGetVersion(int* version) {
  return query(__func__, [&] { *version = machine().cuda_version; });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGetErrorName(cu::Result result, const char** text) { return text_of(result, text); }
GPUTOOLS_FAKE_EXPORT cu::Result cuGetErrorString(cu::Result result, const char** text) { return text_of(result, text); }

GPUTOOLS_FAKE_EXPORT cu::Result cuDeviceGetCount(int* count) {
  return query(__func__, [&] { *count = static_cast<int>(machine().cuda_gpus.size()); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuDeviceGet(int* device, int ordinal) {
  return query(__func__, [&]() -> cu::Result {
    *device = ordinal;
    return gpu_at(ordinal).broken ? invalid_device : cu::Result{cu::success};
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuDeviceGetName(char* name, int size, int device) {
  return query(__func__,
               [&] { std::snprintf(name, static_cast<std::size_t>(size), "%s", gpu_at(device).name.c_str()); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuDeviceGetAttribute(int* value, int attribute, int device) {
  return query(__func__, [&] { *value = attribute_of(gpu_at(device), attribute); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuDeviceTotalMem_v2(std::size_t* bytes, int device) {
  return query(__func__, [&] { *bytes = gpu_at(device).memory; });
}

/// The card's UUID, which its MIG slices share.
GPUTOOLS_FAKE_EXPORT cu::Result cuDeviceGetUuid(cu::UuidBytes* uuid, int device) {
  return query(__func__, [&] {
    int first = 0;
    while (gpu_at(first).bus != gpu_at(device).bus || gpu_at(first).domain != gpu_at(device).domain) ++first;
    uuid->fill(gpu_at(first).uuid);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuDevicePrimaryCtxRetain(CUctx_st** context, int device) {
  static auto* const primary = new std::map<int, CUctx_st*>;
  return query(__func__, [&] {
    Context created;
    created.gpu = gpu_at(device);
    if (!primary->contains(device)) (*primary)[device] = create<CUctx_st*>("context", created);
    *context = (*primary)[device];
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuCtxGetCurrent(CUctx_st** context) {
  return query(__func__, [&] { *context = context_stack.empty() ? nullptr : context_stack.back(); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuCtxPushCurrent_v2(CUctx_st* context) {
  return query(__func__, [&] {
    get<Context>(context);
    context_stack.push_back(context);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuCtxPopCurrent_v2(CUctx_st** context) {
  return release_call(__func__, [&] {
    *context = current_context();
    context_stack.pop_back();
  });
}

}  // namespace fakes::cuda
