#ifndef GPUTOOLS_CUDA_BACKEND_HPP
#define GPUTOOLS_CUDA_BACKEND_HPP

#include <gputools/buffer.hpp>
#include <gputools/detail/drivers/cuda/adapter.hpp>
#include <gputools/detail/drivers/cuda/compiler.hpp>
#include <gputools/detail/drivers/cuda/context.hpp>
#include <gputools/detail/drivers/cuda/queue.hpp>
#include <gputools/detail/runtime/engine/native.hpp>
#include <gputools/detail/runtime/engine/prepare.hpp>
#include <gputools/device.hpp>
#include <gputools/scope.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gputools {

/// The back end for NVIDIA GPUs: the CUDA Driver API and NVRTC, loaded at run time. It uses each device's primary
/// context, so pointers and streams are shared with the CUDA runtime.
///
/// Calls that take a handle throw `unsupported` if it belongs to another back end.
struct Cuda {
  static constexpr std::string_view name = "cuda";  ///< What `Device::backend_name()` returns.

  /// What `Program::binary()` would return on a GPU of `architecture`, such as `"sm_90"`; `"compute_90"` gives PTX,
  /// which later GPUs take too. Needs NVRTC alone. Throws BuildError, or `unsupported` without NVRTC.
  [[nodiscard]] static std::vector<std::byte> compile(std::string_view text, std::string_view architecture,
                                                      const BuildOptions& options = {}) {
    return detail::cu::compile_offline(detail::source_from_text(text, options), architecture);
  }

  /// As compile(), for a file. Throws `io` if it cannot be read.
  [[nodiscard]] static std::vector<std::byte> compile_file(const std::filesystem::path& path,
                                                           std::string_view architecture,
                                                           const BuildOptions& options = {}) {
    return detail::cu::compile_offline(detail::source_from_file(path, options), architecture);
  }

  /// The CUDA C++ that NVRTC would be given for `text`, for people to read: its form may change in any release.
  /// Needs no NVRTC. Throws BuildError.
  [[nodiscard]] static std::string translate(std::string_view text, const BuildOptions& options = {}) {
    return detail::cu::make_unit(detail::source_from_text(text, options)).text;
  }

  /// As translate(), for a file. Throws `io` if it cannot be read.
  [[nodiscard]] static std::string translate_file(const std::filesystem::path& path, const BuildOptions& options = {}) {
    return detail::cu::make_unit(detail::source_from_file(path, options)).text;
  }

  /// The device's `CUdevice`.
  template <Backend B>
  [[nodiscard]] static int native_handle(const BasicDevice<B>& device) {
    return detail::native_adapter<Cuda>(device).device;
  }

  /// The run's `CUstream`, which is also a `cudaStream_t`, until the closure returns. The run waits for what is put on
  /// it. Inside `record` it is `invalid_argument`.
  template <Backend B>
  [[nodiscard]] static CUstream_st* native_handle(const BasicScope<B>& scope) {
    return detail::lane_as<Cuda>(scope, "native_handle").expose().handle();
  }

  /// The `CUdeviceptr` of the first element; 0 if there is none.
  template <class T, Backend B>
  [[nodiscard]] static unsigned long long native_handle(const Slice<T, B>& buffer) {
    const detail::cu::Memory* memory = detail::native_memory<Cuda>(buffer);
    return memory == nullptr ? 0 : memory->pointer + detail::Access::state(buffer).offset;
  }

  /// `count` elements at a `CUdeviceptr` that another library owns, and must keep until the work on them is done.
  /// Throws `invalid_argument` unless it is CUDA memory, and `out_of_range` if its allocation is too short.
  template <class T, Backend B>
  [[nodiscard]] static Slice<T, B> borrow(const BasicScope<B>& scope, unsigned long long pointer, std::size_t count) {
    return detail::borrow<Cuda, T>(scope, count, [pointer](const detail::cu::Context& context, std::size_t bytes) {
      return detail::cu::borrow_memory(context.handle(), pointer, bytes);
    });
  }

  /// The same for a pointer from the CUDA runtime.
  template <class T, Backend B>
  [[nodiscard]] static Slice<T, B> borrow(const BasicScope<B>& scope, const void* pointer, std::size_t count) {
    return borrow<T>(scope, static_cast<unsigned long long>(reinterpret_cast<std::uintptr_t>(pointer)), count);
  }

  /// \cond
  // For the Backend concept, not for users.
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
  using Graph = detail::cu::Graph;

  static std::vector<Adapter> adapters(std::string& problems) { return detail::cu::list_adapters(problems); }
  /// \endcond
};

}  // namespace gputools

#endif
