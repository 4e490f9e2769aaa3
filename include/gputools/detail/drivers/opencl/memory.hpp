#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_MEMORY_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_MEMORY_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// Drivers have several ways to say that an allocation is too large.
constexpr cl_int as_shortage(cl_int status) noexcept {
  const bool shortage = status == CL_OUT_OF_RESOURCES || status == CL_INVALID_BUFFER_SIZE || status == CL_MAP_FAILURE;
  return shortage ? CL_MEM_OBJECT_ALLOCATION_FAILURE : status;
}

inline std::uint64_t next_serial() noexcept {
  static std::atomic<std::uint64_t> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

class HostMemory;
class SharedStorage;

struct Memory {
  Memory(clhpp::Buffer whole, std::size_t size) : buffer(whole), root(std::move(whole)), bytes(size) {}

  [[nodiscard]] backend::Location location() const noexcept {
    return {reinterpret_cast<std::uintptr_t>(root()), origin};
  }

  [[nodiscard]] std::byte* host_address() const noexcept { return shared; }

  /// A sub-buffer. It must be cut from the root, as a borrowed buffer may be a sub-buffer itself.
  [[nodiscard]] clhpp::Buffer part(std::size_t offset, std::size_t size) const {
    const cl_buffer_region region{origin + offset, size};
    cl_int status = CL_SUCCESS;
    clhpp::Buffer result = clhpp::Buffer(root).createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, "making a slice");
    return result;
  }

  std::shared_ptr<SharedStorage> storage;  ///< What `shared` points into. It must outlive the buffers.
  std::shared_ptr<HostMemory> mapping;     ///< Or else this is.
  clhpp::Buffer buffer;
  clhpp::Buffer root;
  std::size_t bytes;
  std::size_t origin = 0;
  std::byte* shared = nullptr;
  std::uint64_t serial = next_serial();  ///< Never used again, as a handle may be.
};

/// Checks that `handle` is a buffer of `context` with at least `bytes`, and retains it.
inline Memory borrow_memory(const clhpp::Context& context, cl_mem handle, std::size_t bytes) {
  if (handle == nullptr) fail(ErrorCode::invalid_argument, {"borrow: expected a cl_mem, got a null one"});
  Memory memory(clhpp::Buffer(handle, true), 0);
  if (query<cl_mem_object_type>(memory.buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER ||
      query<cl_context>(memory.buffer, CL_MEM_CONTEXT) != context()) {
    fail(ErrorCode::invalid_argument, {"borrow: expected a buffer in the context of this run's queue"});
  }
  memory.bytes = query<std::size_t>(memory.buffer, CL_MEM_SIZE);
  if (bytes > memory.bytes) {
    fail(ErrorCode::out_of_range, {"borrow: ", bytes, " bytes do not fit in a cl_mem of ", memory.bytes});
  }
  if (auto* parent = query<cl_mem>(memory.buffer, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    memory.root = clhpp::Buffer(parent, true);
    memory.origin = query<std::size_t>(memory.buffer, CL_MEM_OFFSET);
  }
  return memory;
}

/// A buffer in host memory that stays mapped: OpenCL's only way to pinned memory.
class HostMemory {
 public:
  HostMemory(clhpp::Buffer buffer, const clhpp::CommandQueue& queue, std::size_t bytes)
      : queue_(&queue), buffer_(std::move(buffer)) {
    cl_int status = CL_SUCCESS;
    data_ = queue.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status);
    check(as_shortage(status), "pinning host memory");
  }

  HostMemory(HostMemory&& other) noexcept
      : queue_(other.queue_), buffer_(std::move(other.buffer_)), data_(std::exchange(other.data_, nullptr)) {}
  HostMemory& operator=(HostMemory&&) = delete;
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;

  [[gnu::noinline]] ~HostMemory() {
    if (data_ != nullptr && queue_->enqueueUnmapMemObject(buffer_, data_) == CL_SUCCESS) queue_->finish();
  }

  [[nodiscard]] std::byte* data() const noexcept { return static_cast<std::byte*>(data_); }

 private:
  const clhpp::CommandQueue* queue_;
  clhpp::Buffer buffer_;
  void* data_ = nullptr;
};

using Image = clhpp::Memory;

constexpr cl_mem_object_type image_type_of(backend::ParameterKind kind) noexcept {
  switch (kind) {
    case backend::ParameterKind::image1d: return CL_MEM_OBJECT_IMAGE1D;
    case backend::ParameterKind::image1d_buffer: return CL_MEM_OBJECT_IMAGE1D_BUFFER;
    case backend::ParameterKind::image1d_array: return CL_MEM_OBJECT_IMAGE1D_ARRAY;
    case backend::ParameterKind::image2d: return CL_MEM_OBJECT_IMAGE2D;
    case backend::ParameterKind::image2d_array: return CL_MEM_OBJECT_IMAGE2D_ARRAY;
    default: return CL_MEM_OBJECT_IMAGE3D;
  }
}

}  // namespace gputools::detail::ocl

#endif

#endif
