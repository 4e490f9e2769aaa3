#ifndef GPUTOOLS_OPENCL_BACKEND_HPP
#define GPUTOOLS_OPENCL_BACKEND_HPP

#include <gputools/detail/support/hide_macros.hpp>

#include <gputools/buffer.hpp>
#include <gputools/detail/drivers/opencl/headers.hpp>
#include <gputools/detail/front/native.hpp>
#include <gputools/detail/support/build_mode.hpp>
#include <gputools/device.hpp>
#include <gputools/scope.hpp>

#if GPUTOOLS_DETAIL_HAS_DRIVERS
#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/context.hpp>
#include <gputools/detail/drivers/opencl/queue.hpp>
#include <gputools/detail/drivers/opencl/stopwatch.hpp>
#include <gputools/detail/runtime/engine/native.hpp>
#endif

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#if GPUTOOLS_HAS_OPENCL

namespace gputools {

/// \cond
struct OpenCL;
template <>
inline constexpr bool detail::is_built_in<OpenCL> = true;
/// \endcond

/// The back end for any device with OpenCL 1.2 or later, loaded at run time. It exists if `GPUTOOLS_HAS_OPENCL` is 1.
///
/// Calls that take a handle throw `unsupported` if it belongs to another back end. What they return is not retained.
struct OpenCL {
  static constexpr std::string_view name = "opencl";  ///< What `Device::backend_name()` returns.

  /// The device's `cl_device_id`.
  template <Backend B>
  [[nodiscard]] static cl_device_id native_handle(const BasicDevice<B>& device) {
    return detail::Native<OpenCL>::device(detail::engine_of(device, "native_handle"));
  }

  /// The run's queue, until the closure returns; `CL_QUEUE_CONTEXT` gives its context. The run waits for what is put on
  /// it. Inside `record` it is `invalid_argument`.
  template <Backend B>
  [[nodiscard]] static cl_command_queue native_handle(const BasicScope<B>& scope) {
    return detail::Native<OpenCL>::queue(detail::Access::state(scope).queue("native_handle", "scope"));
  }

  /// The buffer's `cl_mem`, which may be longer than the buffer; null if it has no elements. Throws `invalid_argument`
  /// for a slice that starts past the first element, which has no handle of its own.
  template <class T, Backend B>
  [[nodiscard]] static cl_mem native_handle(const Slice<T, B>& buffer) {
    return detail::Native<OpenCL>::memory(detail::range_of("native_handle", buffer));
  }

  /// The first `count` elements of a buffer that another library made in this run's context. The slice retains it.
  /// Throws `invalid_argument` for any other memory object, and `out_of_range` if it is too short.
  template <class T, Backend B>
  [[nodiscard]] static Slice<T, B> borrow(const BasicScope<B>& scope, cl_mem memory, std::size_t count) {
    return detail::borrow<OpenCL, T>(scope, memory, count);
  }

  /// \cond
  // For the engine, not for users.
  using DeviceHandle = cl_device_id;
  using QueueHandle = cl_command_queue;
  using MemoryHandle = cl_mem;

#if GPUTOOLS_DETAIL_HAS_DRIVERS
  using Adapter = detail::ocl::Adapter;
  using Context = detail::ocl::Context;
  using Module = detail::ocl::Module;
  using Function = detail::ocl::Function;
  using Memory = detail::ocl::Memory;
  using HostMemory = detail::ocl::HostMemory;
  using Image = detail::ocl::Image;
  using Queue = detail::ocl::Queue;
  using Event = detail::ocl::Event;
  using Timer = detail::ocl::Timer;
  using Stopwatch = detail::ocl::Stopwatch;

  static std::vector<Adapter> adapters(std::string& problems) { return detail::ocl::list_adapters(problems); }
  static DeviceHandle handle_of(const Adapter& adapter) { return adapter.device(); }
  static MemoryHandle handle_of(const Memory& memory, std::size_t offset) {
    if (offset != 0) {
      detail::fail(ErrorCode::invalid_argument,
                   {"native_handle: a cl_mem has no offset, but this slice starts at byte ", offset});
    }
    detail::ocl::SharedStorage::outlive_buffer(memory);
    return memory.buffer();
  }
  static Memory borrowed(const Context& context, MemoryHandle memory, std::size_t bytes) {
    return detail::ocl::borrow_memory(context.handle(), memory, bytes);
  }
#endif
  /// \endcond
};

#ifdef GPUTOOLS_IMPLEMENTATION
template struct detail::Native<OpenCL>;
#endif

}  // namespace gputools

#endif

#include <gputools/detail/support/restore_macros.hpp>

#endif
