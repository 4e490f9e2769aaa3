#ifndef GPUTOOLS_CUDA_BACKEND_HPP
#define GPUTOOLS_CUDA_BACKEND_HPP

#include <gputools/detail/support/hide_macros.hpp>

#include <gputools/buffer.hpp>
#include <gputools/detail/front/native.hpp>
#include <gputools/detail/support/build_mode.hpp>
#include <gputools/device.hpp>
#include <gputools/scope.hpp>

#if GPUTOOLS_DETAIL_HAS_DRIVERS
#include <gputools/detail/drivers/cuda/adapter.hpp>
#include <gputools/detail/drivers/cuda/compiler.hpp>
#include <gputools/detail/drivers/cuda/context.hpp>
#include <gputools/detail/drivers/cuda/queue.hpp>
#include <gputools/detail/drivers/cuda/stopwatch.hpp>
#include <gputools/detail/runtime/engine/native.hpp>
#include <gputools/detail/runtime/engine/prepare.hpp>
#endif

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

struct CUstream_st;

namespace gputools {

/// \cond
struct Cuda;
template <>
inline constexpr bool detail::is_built_in<Cuda> = true;
/// \endcond

/// The back end for NVIDIA GPUs: the CUDA Driver API and NVRTC, loaded at run time. It uses each device's primary
/// context, so pointers and streams are shared with the CUDA runtime.
///
/// Calls that take a handle throw `unsupported` if it belongs to another back end.
struct Cuda {
  static constexpr std::string_view name = "cuda";  ///< What `Device::backend_name()` returns.

  /// What `Program::binary()` would return on a GPU of `architecture`, such as `"sm_90"`; `"compute_90"` gives PTX,
  /// which later GPUs take too. Needs NVRTC alone. Throws BuildError, or `unsupported` without NVRTC.
  [[nodiscard]] static std::vector<std::byte> compile(std::string_view text, std::string_view architecture,
                                                      const BuildOptions& options = {});

  /// As compile(), for a file. Throws `io` if it cannot be read.
  [[nodiscard]] static std::vector<std::byte> compile_file(const std::filesystem::path& path,
                                                           std::string_view architecture,
                                                           const BuildOptions& options = {});

  /// The CUDA C++ that NVRTC would be given for `text`, for people to read: its form may change in any release.
  /// Needs no NVRTC. Throws BuildError.
  [[nodiscard]] static std::string translate(std::string_view text, const BuildOptions& options = {});

  /// As translate(), for a file. Throws `io` if it cannot be read.
  [[nodiscard]] static std::string translate_file(const std::filesystem::path& path, const BuildOptions& options = {});

  /// The device's `CUdevice`.
  template <Backend B>
  [[nodiscard]] static int native_handle(const BasicDevice<B>& device) {
    return detail::Native<Cuda>::device(detail::engine_of(device, "native_handle"));
  }

  /// The run's `CUstream`, which is also a `cudaStream_t`, until the closure returns. The run waits for what is put on
  /// it. Inside `record` it is `invalid_argument`.
  template <Backend B>
  [[nodiscard]] static CUstream_st* native_handle(const BasicScope<B>& scope) {
    return detail::Native<Cuda>::queue(detail::Access::state(scope).queue("native_handle", "scope"));
  }

  /// The `CUdeviceptr` of the first element; 0 if there is none.
  template <class T, Backend B>
  [[nodiscard]] static unsigned long long native_handle(const Slice<T, B>& buffer) {
    return detail::Native<Cuda>::memory(detail::range_of("native_handle", buffer));
  }

  /// `count` elements at a `CUdeviceptr` that another library owns, and must keep until the work on them is done.
  /// Throws `invalid_argument` unless it is CUDA memory, and `out_of_range` if its allocation is too short.
  template <class T, Backend B>
  [[nodiscard]] static Slice<T, B> borrow(const BasicScope<B>& scope, unsigned long long pointer, std::size_t count) {
    return detail::borrow<Cuda, T>(scope, pointer, count);
  }

  /// The same for a pointer from the CUDA runtime.
  template <class T, Backend B>
  [[nodiscard]] static Slice<T, B> borrow(const BasicScope<B>& scope, const void* pointer, std::size_t count) {
    return borrow<T>(scope, static_cast<unsigned long long>(reinterpret_cast<std::uintptr_t>(pointer)), count);
  }

  /// \cond
  // For the engine, not for users.
  using DeviceHandle = int;
  using QueueHandle = CUstream_st*;
  using MemoryHandle = unsigned long long;

#if GPUTOOLS_DETAIL_HAS_DRIVERS
  using Adapter = detail::cu::Adapter;
  using Context = detail::cu::Context;
  using Module = detail::cu::Module;
  using Function = detail::cu::Function;
  using Memory = detail::cu::Memory;
  using HostMemory = detail::cu::HostMemory;
  using Image = detail::cu::Image;
  using Queue = detail::cu::Queue;
  using Event = detail::cu::Event;
  using Timer = detail::cu::Timer;
  using Stopwatch = detail::cu::Stopwatch;
  using Graph = detail::cu::Graph;

  static std::vector<Adapter> adapters(std::string& problems) { return detail::cu::list_adapters(problems); }
  static DeviceHandle handle_of(const Adapter& adapter) { return adapter.device; }
  static MemoryHandle handle_of(const Memory& memory, std::size_t offset) { return memory.pointer + offset; }
  static Memory borrowed(const Context& context, MemoryHandle pointer, std::size_t bytes) {
    return detail::cu::borrow_memory(context.handle(), pointer, bytes);
  }
#endif
  /// \endcond
};

/// \cond
#if GPUTOOLS_DETAIL_HAS_DRIVERS
static_assert(backend::HasDevices<Cuda> && backend::HasModules<Cuda> && backend::HasQueues<Cuda> &&
              backend::HasHostMemory<Cuda> && backend::HasImages<Cuda> && backend::HasGraphs<Cuda> &&
              backend::HasTimers<Cuda> && backend::HasBinding<Cuda> && backend::HasJit<Cuda> &&
              backend::HasVariables<Cuda> && backend::HasCooperativeLaunches<Cuda>);

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, except in the one file with GPUTOOLS_IMPLEMENTATION
GPUTOOLS_DETAIL_DEFINE std::vector<std::byte> Cuda::compile(std::string_view text, std::string_view architecture,
                                                            const BuildOptions& options) {
  return detail::cu::compile_offline(detail::source_from_text(text, options), architecture);
}

GPUTOOLS_DETAIL_DEFINE std::vector<std::byte> Cuda::compile_file(const std::filesystem::path& path,
                                                                 std::string_view architecture,
                                                                 const BuildOptions& options) {
  return detail::cu::compile_offline(detail::source_from_file(path, options), architecture);
}

GPUTOOLS_DETAIL_DEFINE std::string Cuda::translate(std::string_view text, const BuildOptions& options) {
  return detail::cu::make_unit(detail::source_from_text(text, options)).text;
}

GPUTOOLS_DETAIL_DEFINE std::string Cuda::translate_file(const std::filesystem::path& path,
                                                        const BuildOptions& options) {
  return detail::cu::make_unit(detail::source_from_file(path, options)).text;
}
// NOLINTEND(misc-definitions-in-headers)
#endif

#ifdef GPUTOOLS_IMPLEMENTATION
template struct detail::Native<Cuda>;
#endif
/// \endcond

}  // namespace gputools

#include <gputools/detail/support/restore_macros.hpp>

#endif
