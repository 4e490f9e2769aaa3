#ifndef GPUTOOLS_PROGRAM_HPP
#define GPUTOOLS_PROGRAM_HPP

#include <gputools/detail/front/element.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/front/run.hpp>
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
#include <utility>
#include <vector>

namespace gputools {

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
    return detail::run<B>(*core("run").device, state_, std::forward<F>(closure));
  }

  /// As run(), but always on a queue of its own and without the last wait. A later run is ordered after this one
  /// where one of them writes a buffer that the other uses.
  template <std::invocable<BasicScope<B>&> F>
  Future<detail::ResultOf<F, B>, B> run_async(F&& closure) const {
    return detail::run_async<B>(*core("run_async").device, state_, std::forward<F>(closure));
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

  /// What the kernel `name` needs and allows on this device. Throws `kernel_not_found`.
  [[nodiscard]] KernelInfo kernel_info(std::string_view name) const { return core("kernel_info").kernel_info(name); }

  /// The compiler's warnings, after a cache hit too.
  [[nodiscard]] std::string build_log() const { return core("build_log").info().log; }

  /// Whether it came from the disk cache, with no compiler called.
  [[nodiscard]] bool from_cache() const { return core("from_cache").from_cache; }

  /// False if it is unset or has been moved from.
  explicit operator bool() const noexcept { return state_ != nullptr; }

 private:
  friend struct detail::Access;
  explicit BasicProgram(std::shared_ptr<detail::ProgramCore> state) noexcept : state_(std::move(state)) {}

  [[nodiscard]] detail::ProgramCore& core(const char* call) const {
    if (state_ == nullptr) detail::fail_unset(call, "program");
    return *state_;
  }

  std::shared_ptr<detail::ProgramCore> state_;
};

/// A program of whichever back end the machine has.
using Program = BasicProgram<AnyBackend>;

}  // namespace gputools

#endif
