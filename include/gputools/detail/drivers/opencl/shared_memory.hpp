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

class SharedAllocator {
 public:
  explicit SharedAllocator(const Adapter& adapter) {
    cl_bitfield kinds = 0;
    usable_ =
        !adapter.info.is_gpu && adapter.info.shares_host_memory && api.svm_allocate != nullptr &&
        api.svm_free != nullptr && api.on_release != nullptr &&
        api.clGetDeviceInfo(adapter.device(), device_svm_capabilities, sizeof kinds, &kinds, nullptr) == CL_SUCCESS &&
        (kinds & device_fine_grained) != 0;
    if (usable_) keep_loaded(reinterpret_cast<const void*>(&release));
  }

  /// Nothing if it cannot be had, whatever the reason: an ordinary buffer serves then.
  [[nodiscard]] std::optional<Memory> allocate(const clhpp::Context& context, std::size_t bytes) const {
    if (!usable_ || live_.load(std::memory_order_relaxed) >= most_live) return std::nullopt;
    auto storage = std::make_unique<Storage>(context(), bytes);
    if (storage->data == nullptr) return std::nullopt;
    cl_int status = CL_SUCCESS;
    Memory memory(clhpp::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, storage->data, &status));
    // The user may retain the buffer, so only the driver knows when its storage can go.
    if (status != CL_SUCCESS || api.on_release(memory.buffer(), release, storage.get()) != CL_SUCCESS) {
      return std::nullopt;
    }
    memory.shared = static_cast<std::byte*>(storage.release()->data);
    return memory;
  }

 private:
  // The user's OpenCL headers may be set to a version that lacks these.
  static constexpr cl_uint device_svm_capabilities = 0x1053;
  static constexpr cl_bitfield device_fine_grained = 1 << 1;
  static constexpr cl_bitfield memory_fine_grained = 1 << 10;

  /// PoCL searches a list of them all whenever one is made or freed.
  static constexpr unsigned most_live = 1024;
  static inline std::atomic<unsigned> live_{0};

  struct Storage : Immovable {
    Storage(cl_context owner, std::size_t bytes)
        : context(owner), data(api.svm_allocate(owner, CL_MEM_READ_WRITE | memory_fine_grained, bytes, 0)) {
      ++live_;
    }

    ~Storage() {
      if (data != nullptr) api.svm_free(context, data);
      --live_;
    }

    cl_context context;
    void* data;
  };

  static void CL_CALLBACK release(cl_mem /*buffer*/, void* storage) { delete static_cast<Storage*>(storage); }

  bool usable_ = false;
};

}  // namespace gputools::detail::ocl

#endif

#endif
