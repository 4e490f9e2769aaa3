#ifndef GPUTOOLS_PROGRAM_HPP
#define GPUTOOLS_PROGRAM_HPP

#include <gputools/detail/front/element.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/device.hpp>
#include <gputools/future.hpp>
#include <gputools/options.hpp>
#include <gputools/scope.hpp>

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace gputools {

namespace detail {

/// A run that has begun. If nothing else ends it, its destructor does, so that the closure's exception wins.
template <class B>
class OpenRun : Immovable {
 public:
  explicit OpenRun(Frame& frame) noexcept
      : scope(Access::make<BasicScope<B>>(frame)), lane_(static_cast<LaneFor<B>*>(frame.lane)) {}
  ~OpenRun() {
    if (lane_ != nullptr) lane_->abandon();
  }

  void finish() { std::exchange(lane_, nullptr)->finish(); }

  LaneFor<B>* detach() {
    lane_->detach();
    return std::exchange(lane_, nullptr);
  }

  BasicScope<B> scope;

 private:
  LaneFor<B>* lane_;
};

template <class F, class B>
using ResultOf = std::remove_cvref_t<std::invoke_result_t<F, BasicScope<B>&>>;

}  // namespace detail

/// Kernels built for one device. It is copyable, and safe to share between threads.
template <Backend B = AnyBackend>
class BasicProgram {
 public:
  /// An unset handle. Using it is `invalid_argument`.
  BasicProgram() = default;

  /// Compiles `text`, or loads it from the cache. Throws BuildError.
  [[nodiscard]] static BasicProgram from_source(const BasicDevice<B>& device, std::string_view text,
                                                const BuildOptions& options = {}) {
    return BasicProgram(detail::engine_of(device, "from_source").build(text, options));
  }

  /// Compiles a file, or loads it from the cache. `#include "x"` is looked for beside the file first.
  /// Throws BuildError, or `io` if the file cannot be read.
  [[nodiscard]] static BasicProgram from_file(const BasicDevice<B>& device, const std::filesystem::path& path,
                                              const BuildOptions& options = {}) {
    return BasicProgram(detail::engine_of(device, "from_file").build_file(path, options));
  }

  /// Loads what binary() returned, PTX, a cubin, a fatbin or an OpenCL binary from a contiguous range of bytes.
  /// A Program moves to the same GPU's other back end if the bytes need it. Throws `invalid_binary`.
  template <class Range>
    requires detail::ByteRange<const Range>
  [[nodiscard]] static BasicProgram from_binary(const BasicDevice<B>& device, const Range& bytes) {
    const std::span view(bytes);
    const backend::Binary binary{{static_cast<const char*>(static_cast<const void*>(view.data())), view.size()},
                                 std::same_as<Range, std::string>};
    return BasicProgram(detail::engine_of(device, "from_binary").load(binary, std::same_as<B, AnyBackend>));
  }

  /// The driver's binary with a format version, its target, the kernels' signatures and a checksum, for from_binary().
  /// Throws `unsupported` if the driver gives none.
  [[nodiscard]] std::vector<std::byte> binary() const { return core("binary").binary(); }

  /// Calls `closure(scope)` once, on this thread, with a queue of its own; then waits for the queue and returns the
  /// closure's result. Throws the closure's exception, or else any device error. A nested run on the same device
  /// shares the outer queue.
  template <std::invocable<BasicScope<B>&> F>
  detail::ResultOf<F, B> run(F&& closure) const {
    detail::OpenRun<B> open(begin("run", false));
    if constexpr (std::is_void_v<detail::ResultOf<F, B>>) {
      std::forward<F>(closure)(open.scope);
      open.finish();
    } else {
      detail::ResultOf<F, B> result = std::forward<F>(closure)(open.scope);
      open.finish();
      return result;
    }
  }

  /// As run(), but always on a queue of its own and without the last wait. A later run is ordered after this one
  /// where one of them writes a buffer that the other uses.
  template <std::invocable<BasicScope<B>&> F>
  Future<detail::ResultOf<F, B>, B> run_async(F&& closure) const {
    using Result = detail::ResultOf<F, B>;
    detail::OpenRun<B> open(begin("run_async", true));
    if constexpr (std::is_void_v<Result>) {
      std::forward<F>(closure)(open.scope);
      return detail::Access::make<Future<Result, B>>(true, open);
    } else {
      Result result = std::forward<F>(closure)(open.scope);
      return detail::Access::make<Future<Result, B>>(std::move(result), open);
    }
  }

  /// The device that it was built for.
  [[nodiscard]] BasicDevice<B> device() const { return detail::Access::make<BasicDevice<B>>(core("device").device); }

  /// The name of that device.
  [[nodiscard]] std::string device_name() const { return core("device_name").device->info.name; }

  /// The names of its kernels, sorted.
  [[nodiscard]] std::vector<std::string> kernel_names() const { return core("kernel_names").kernel_names(); }

  /// What the kernel `name` takes; valid while the program lives. Throws `kernel_not_found`.
  [[nodiscard]] const backend::KernelSignature& signature(std::string_view name) const {
    return core("signature").signature(name);
  }

  /// The compiler's warnings, after a cache hit too.
  [[nodiscard]] std::string build_log() const { return core("build_log").info().log; }

  /// Whether it came from the disk cache, with no compiler called.
  [[nodiscard]] bool from_cache() const { return core("from_cache").from_cache; }

  /// False if it is unset or has been moved from.
  explicit operator bool() const noexcept { return state_ != nullptr; }

 private:
  explicit BasicProgram(std::shared_ptr<detail::ProgramCore> state) noexcept : state_(std::move(state)) {}

  [[nodiscard]] const detail::ProgramCore& core(const char* call) const {
    if (state_ == nullptr) detail::fail_unset(call, "program");
    return *state_;
  }

  [[nodiscard]] detail::Frame& begin(const char* call, bool own_lane) const {
    return static_cast<detail::DeviceFor<B>*>(core(call).device)->begin(state_, own_lane);
  }

  std::shared_ptr<detail::ProgramCore> state_;
};

/// A program of whichever back end the machine has.
using Program = BasicProgram<AnyBackend>;

}  // namespace gputools

#endif
