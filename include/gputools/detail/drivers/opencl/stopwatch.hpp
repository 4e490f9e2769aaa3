#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_STOPWATCH_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_STOPWATCH_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/drivers/opencl/lap.hpp>
#include <gputools/detail/drivers/opencl/launch_timer.hpp>
#include <gputools/detail/drivers/opencl/queue.hpp>

#include <optional>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// Says when a queue did its work, on the host's clock: by each command's own event, or by a LaunchTimer.
class Stopwatch : Immovable {
 public:
  using Lap = ocl::Lap;

  explicit Stopwatch(Queue& queue) : queue_(queue) {
    try {
      if (has_nvidia_compiler(queue.context_.adapter())) timer_.emplace(queue);
    } catch (const Error& error) {
      log({"trace: each launch gets an event: ", error.what()});
    }
  }

  static Lap new_lap() { return {}; }

  void start(Lap& lap) {
    lap = {};
    queue_.lap_ = &lap;
    if (!timer_) return;
    queue_.launcher_ = &*timer_;
    timer_->count_command();
  }

  void stop(Lap& /*lap*/) {
    queue_.lap_ = nullptr;
    queue_.launcher_ = nullptr;
  }

  std::optional<backend::Interval> read(Lap& lap, bool wait) {
    const auto times = timer_ ? timer_->read(lap, epoch_, wait) : lap.times(epoch_, wait);
    if (times) lap = {};  // Or the next launch would have to release its events.
    return times;
  }

 private:
  Queue& queue_;
  Epoch epoch_;
  std::optional<LaunchTimer> timer_;
};

}  // namespace gputools::detail::ocl

#endif

#endif
