#ifndef GPUTOOLS_KERNEL_HPP
#define GPUTOOLS_KERNEL_HPP

#include <gputools/detail/front/given.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/support/on_exit.hpp>
#include <gputools/grid.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

namespace gputools {

/// A kernel with its grid, ready to take arguments. `Scope::create_kernel` makes it, and it ends with that run.
///
/// An argument is a Buffer, a Slice, `nullptr`, a LocalBuffer, an Image, a Sampler, a number or any other trivially
/// copyable value. Host pointers, views, iterators and `reference_wrapper`s do not compile.
template <Backend B = AnyBackend>
class BasicKernel {
 public:
  /// An unset handle. Using it is `invalid_argument`.
  BasicKernel() = default;
  /// A second kernel with the same settings and arguments.
  BasicKernel(const BasicKernel& other) = default;
  /// Takes the settings and arguments of `other`, which becomes unset.
  BasicKernel(BasicKernel&& other) noexcept
      : run_(std::exchange(other.run_, {})), settings_(std::move(other.settings_)), kept_(std::move(other.kept_)) {}
  /// Copies or takes the settings and arguments of `other`.
  BasicKernel& operator=(BasicKernel other) noexcept {
    run_ = other.run_;
    settings_ = std::move(other.settings_);
    kept_ = std::move(other.kept_);
    return *this;
  }
  /// Lets go of the arguments that were not launched.
  ~BasicKernel() = default;

  /// Appends an argument, and keeps it alive until the launch.
  template <detail::KernelArgument<B> T>
  BasicKernel& arg(const T& argument) & {
    check("arg");
    kept_.add(detail::give<B>(argument));
    return *this;
  }

  /// Appends an argument, and keeps it alive until the launch.
  template <detail::KernelArgument<B> T>
  [[nodiscard]] BasicKernel arg(const T& argument) && {
    return std::move(arg(argument));
  }

  /// Sets what `get_global_id` starts from. The launch is `unsupported` unless the kernel is OpenCL C.
  BasicKernel& global_offset(Extent offset) & {
    check("global_offset");
    for (unsigned axis = 0; axis < 3; ++axis) {
      settings_.global_offset[axis] = axis < offset.dimensions() ? offset[axis] : 0;
    }
    return *this;
  }

  /// Sets what `get_global_id` starts from. The launch is `unsupported` unless the kernel is OpenCL C.
  [[nodiscard]] BasicKernel global_offset(Extent offset) && { return std::move(global_offset(offset)); }

  /// Sets the bytes of dynamic shared memory that untranslated CUDA gets, after those of any LocalBuffer.
  BasicKernel& shared_memory(std::size_t bytes) & {
    check("shared_memory");
    settings_.shared_bytes = bytes;
    return *this;
  }

  /// Sets the bytes of dynamic shared memory that untranslated CUDA gets, after those of any LocalBuffer.
  [[nodiscard]] BasicKernel shared_memory(std::size_t bytes) && { return std::move(shared_memory(bytes)); }

  /// Makes all groups run at the same time, so that CUDA C++ may call `grid.sync()`. The launch is `invalid_argument`
  /// if more groups are asked for than fit, and `unsupported` for OpenCL C.
  BasicKernel& cooperative() & {
    check("cooperative");
    settings_.cooperative = true;
    return *this;
  }

  /// Makes all groups run at the same time, so that CUDA C++ may call `grid.sync()`.
  [[nodiscard]] BasicKernel cooperative() && { return std::move(cooperative()); }

  /// Appends `arguments`, checks them all, and queues the launch. Does not wait. Clears the arguments, also when it
  /// throws, and keeps the settings. Throws `invalid_argument` for an argument or a grid that does not suit the kernel.
  template <detail::KernelArgument<B>... T>
  void run(const T&... arguments) {
    const std::array<detail::Given, sizeof...(T)> direct{detail::give<B>(arguments)...};
    launch(direct);
  }

 private:
  friend struct detail::Access;
  BasicKernel(detail::RunRef<B> run, detail::KernelCore* kernel, const detail::GridShape& grid,
              std::shared_ptr<detail::ProgramCore> guest = {}) noexcept
      : run_(run), settings_{kernel, grid, {}, 0, std::move(guest)} {}

  void check(const char* call) const { static_cast<void>(run_.frame(call, "kernel")); }

  void launch(std::span<const detail::Given> direct) {
    const detail::OnExit clear([this] { kept_.clear(); });
    const detail::Frame& frame = run_.frame("run", "kernel");
    static_cast<detail::QueueFor<B>*>(frame.queue)->launch(frame, settings_, kept_.followed_by(direct));
  }

  detail::RunRef<B> run_;
  detail::LaunchSettings settings_;
  detail::KeptArguments<B> kept_;
};

/// A kernel of whichever back end the machine has.
using Kernel = BasicKernel<AnyBackend>;

}  // namespace gputools

#endif
