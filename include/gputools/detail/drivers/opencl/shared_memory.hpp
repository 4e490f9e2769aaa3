#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_SHARED_MEMORY_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_SHARED_MEMORY_HPP

// Buffers that the host may read and write in place, which spares a command for each transfer, and on a CPU a thread's
// wake-up. OpenCL 2.0 allows that for a buffer made on fine-grained shared virtual memory.

#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/drivers/opencl/memory.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/support/shared_library.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// The memory under one such buffer.
class SharedStorage : Immovable {
 public:
  SharedStorage(cl_context context, std::size_t bytes)
      : context_(context), data_(api.svm_allocate(context, CL_MEM_READ_WRITE | fine_grained, bytes, 0)) {
    ++live_;
  }

  ~SharedStorage() {
    if (data_ != nullptr) api.svm_free(context_, data_);
    --live_;
  }

  /// PoCL searches a list of them all whenever one is made or freed.
  static bool too_many() noexcept { return live_.load(std::memory_order_relaxed) >= 1024; }

  [[nodiscard]] void* data() const noexcept { return data_; }

  /// Call before the user sees the buffer, who may retain it: then only the driver knows when the storage can go. It
  /// calls back at any later time, so a plugin can no longer be unloaded.
  static void outlive_buffer(const Memory& memory) {
    if (memory.storage == nullptr || memory.storage->lent_) return;
    keep_loaded(reinterpret_cast<const void*>(&let_go));
    auto share = std::make_unique<std::shared_ptr<SharedStorage>>(memory.storage);
    check(api.on_release(memory.buffer(), let_go, share.get()), "lending a buffer");
    share.release()->get()->lent_ = true;
  }

 private:
  static constexpr cl_bitfield fine_grained = 1 << 10;  // The user's OpenCL headers may be set to a version without it.
  static inline std::atomic<unsigned> live_{0};

  static void CL_CALLBACK let_go(cl_mem /*buffer*/, void* share) {
    delete static_cast<std::shared_ptr<SharedStorage>*>(share);
  }

  cl_context context_;
  void* data_;
  std::atomic<bool> lent_{false};
};

class SharedAllocator {
 public:
  explicit SharedAllocator(const Adapter& adapter) {
    cl_bitfield kinds = 0;
    usable_ =
        !adapter.info.is_gpu && adapter.info.shares_host_memory && api.svm_allocate != nullptr &&
        api.svm_free != nullptr && api.on_release != nullptr &&
        api.clGetDeviceInfo(adapter.device(), device_svm_capabilities, sizeof kinds, &kinds, nullptr) == CL_SUCCESS &&
        (kinds & device_fine_grained) != 0;
  }

  /// Nothing if it cannot be had, whatever the reason: an ordinary buffer serves then.
  [[nodiscard]] std::optional<Memory> allocate(const clhpp::Context& context, std::size_t bytes) const {
    if (!usable_ || SharedStorage::too_many()) return std::nullopt;
    auto storage = std::make_shared<SharedStorage>(context(), bytes);
    if (storage->data() == nullptr) return std::nullopt;
    cl_int status = CL_SUCCESS;
    Memory memory(clhpp::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, storage->data(), &status),
                  bytes);
    if (status != CL_SUCCESS) return std::nullopt;
    memory.shared = static_cast<std::byte*>(storage->data());
    memory.storage = std::move(storage);
    return memory;
  }

 private:
  // The user's OpenCL headers may be set to a version that lacks these.
  static constexpr cl_uint device_svm_capabilities = 0x1053;
  static constexpr cl_bitfield device_fine_grained = 1 << 1;

  bool usable_ = false;
};

/// NVIDIA's driver has no such memory, but can keep a buffer on the host, where kernels reach it over the bus. That
/// suits a few bytes of results. Nothing if it cannot be had.
inline std::optional<Memory> allocate_on_nvidia_host(const Adapter& adapter, const clhpp::Context& context,
                                                     const clhpp::CommandQueue& queue, std::size_t bytes) {
  using Create = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
  constexpr cl_bitfield located_on_host = 1;
  if (!adapter.has("cl_nv_create_buffer") || api.find_extension == nullptr) return std::nullopt;
  const auto create = reinterpret_cast<Create>(
      api.find_extension(query<cl_platform_id>(adapter.device, CL_DEVICE_PLATFORM), "clCreateBufferNV"));
  if (create == nullptr) return std::nullopt;
  cl_int status = CL_SUCCESS;
  Memory memory(clhpp::Buffer(create(context(), CL_MEM_READ_WRITE, located_on_host, bytes, nullptr, &status)), bytes);
  if (status != CL_SUCCESS) return std::nullopt;
  try {
    memory.mapping = std::make_shared<HostMemory>(memory.buffer, queue, bytes);
  } catch (const Error&) {
    return std::nullopt;
  }
  memory.shared = memory.mapping->data();
  // Nothing promises that the mapping is the buffer itself and not a copy, so try it.
  const std::byte mark = ~*memory.shared;
  status = queue.enqueueWriteBuffer(memory.buffer, CL_TRUE, 0, 1, &mark);
  if (status != CL_SUCCESS || queue.finish() != CL_SUCCESS || *memory.shared != mark) return std::nullopt;
  return memory;
}

}  // namespace gputools::detail::ocl

#endif

#endif
