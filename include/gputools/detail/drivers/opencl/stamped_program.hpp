#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_STAMPED_PROGRAM_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_STAMPED_PROGRAM_HPP

#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/drivers/opencl/program.hpp>
#include <gputools/detail/drivers/opencl/stamp_code.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/settings.hpp>

#include <mutex>
#include <string>
#include <utility>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// The copy of a program on NVIDIA's driver whose kernels time themselves. If tracing is on it is built at once, and
/// otherwise for the first traced launch. Any thread may use it.
class StampedProgram : Immovable {
 public:
  StampedProgram(const Adapter& adapter, clhpp::Program plain, std::string flags)
      : adapter_(adapter), plain_(std::move(plain)), flags_(std::move(flags)) {
    if (!current_settings().trace.value_or("").empty()) get();
  }

  /// Null if it cannot be made.
  [[gnu::cold, gnu::noinline]] const clhpp::Program& get() {
    const std::lock_guard lock(mutex_);
    if (std::exchange(is_tried_, true)) return stamped_;
    const std::string code = with_stamps(code_of(adapter_, plain_));
    Built built = code.empty() ? Built{{}, CL_INVALID_BINARY}
                               : load_code(adapter_, query<cl_context>(plain_, CL_PROGRAM_CONTEXT), code, flags_);
    if (built.status == CL_SUCCESS) return stamped_ = std::move(built.program);
    log({"trace: a program's kernels cannot time themselves, so each launch gets an event\n", built.log});
    return stamped_;
  }

 private:
  const Adapter& adapter_;
  const clhpp::Program plain_;
  const std::string flags_;
  std::mutex mutex_;
  bool is_tried_ = false;
  clhpp::Program stamped_;
};

}  // namespace gputools::detail::ocl

#endif

#endif
