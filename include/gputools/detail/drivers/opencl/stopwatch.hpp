#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_STOPWATCH_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_STOPWATCH_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/drivers/opencl/queue.hpp>

#include <chrono>
#include <optional>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// Says when a queue did its work, on the host's clock. Each command's own event tells when it was queued, started and
/// ended on the device's clock, and the host knows the first of those on its own.
class Stopwatch {
 public:
  using Lap = ocl::Lap;

  explicit Stopwatch(Queue& queue) : queue_(queue) {}

  static Lap new_lap() { return {}; }

  void start(Lap& lap) {
    lap = {};
    queue_.lap_ = &lap;
  }

  void stop(Lap& /*lap*/) { queue_.lap_ = nullptr; }

  static std::optional<backend::Interval> read(const Lap& lap, bool wait) {
    if (lap.last() == nullptr) return backend::Interval{};
    if (wait) check(lap.last.wait(), "reading a timer");
    if (query<cl_int>(lap.last, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE) return std::nullopt;
    const clhpp::Event& first = lap.first() != nullptr ? lap.first : lap.last;
    const auto queued = device_time(first, CL_PROFILING_COMMAND_QUEUED);
    return backend::Interval{lap.queued + (device_time(first, CL_PROFILING_COMMAND_START) - queued),
                             lap.queued + (device_time(lap.last, CL_PROFILING_COMMAND_END) - queued)};
  }

 private:
  Queue& queue_;
};

}  // namespace gputools::detail::ocl

#endif

#endif
