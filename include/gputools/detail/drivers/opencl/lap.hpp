#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_LAP_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_LAP_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/drivers/opencl/epoch.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// When a finished command reached `stage`, on the device's clock.
inline std::chrono::nanoseconds device_time(const clhpp::Event& event, cl_profiling_info stage) {
  cl_ulong time = 0;
  check(event.getProfilingInfo(stage, &time), "reading a timer");
  return std::chrono::nanoseconds(time);
}

/// The commands that a Stopwatch times as one: a launch, or the pieces of a transfer. Each command's event tells when
/// it was queued, started and ended on the device's clock, and the host knows the first of those on its own.
struct Lap {
  /// Where the next command is to put its event.
  [[gnu::noinline]] clhpp::Event* next() {
    if (last() == nullptr) queued = std::chrono::steady_clock::now();
    if (first() == nullptr) first = last;
    last = {};
    return &last;
  }

  /// What the events say, on the host's clock. Nothing until they are done.
  [[gnu::noinline]] std::optional<backend::Interval> times(Epoch& known, bool wait) const {
    if (last() == nullptr) return backend::Interval{};
    if (wait) check(last.wait(), "reading a timer");
    if (query<cl_int>(last, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE) return std::nullopt;
    const clhpp::Event& earliest = first() != nullptr ? first : last;
    const auto epoch = known.after_reading(queued, device_time(earliest, CL_PROFILING_COMMAND_QUEUED));
    return backend::Interval{is_marker ? queued : epoch + device_time(earliest, CL_PROFILING_COMMAND_START),
                             epoch + device_time(last, CL_PROFILING_COMMAND_END)};
  }

  std::chrono::steady_clock::time_point queued{};  ///< When the first was.
  clhpp::Event first{};                            ///< Null if it is also the last.
  clhpp::Event last{};

  // The rest is for a LaunchTimer.
  std::uint64_t kind = 0;              ///< The same for launches of one kernel on grids of about one size.
  bool is_marker = false;              ///< Whether the event is not the launch's own, but that of a marker after it.
  std::optional<std::size_t> stamp{};  ///< The launch's number, if its kernel timed itself.
};

}  // namespace gputools::detail::ocl

#endif

#endif
