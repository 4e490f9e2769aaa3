#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_SHARED_MEMORY_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_SHARED_MEMORY_HPP

// Buffers that the host may read and write in place, which spares a CPU device a command and a thread's wake-up for
// each transfer. OpenCL 2.0 allows that for a buffer made on fine-grained shared virtual memory.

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

}  // namespace gputools::detail::ocl

#endif

#endif
