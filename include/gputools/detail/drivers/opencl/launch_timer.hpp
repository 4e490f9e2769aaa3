#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_LAUNCH_TIMER_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_LAUNCH_TIMER_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/drivers/opencl/lap.hpp>
#include <gputools/detail/drivers/opencl/queue.hpp>
#include <gputools/detail/drivers/opencl/stamps.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/table.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// Times a queue's launches on NVIDIA's driver, where an event takes twice as long as the launch. So a kernel that was
/// short when it was last timed runs in a form that times itself. The driver schedules that form's code a little
/// differently, which would show in a long kernel's time. So a long one runs unchanged, and is followed by a marker,
/// which the host queues while it runs. A marker tells only the end, so a launch that may have to wait for work that
/// has no lap gets an event, as does the first of its kind.
class LaunchTimer final : public Launcher {
  using Clock = std::chrono::steady_clock;

 public:
  explicit LaunchTimer(Queue& queue) : queue_(queue), stamps_(queue.context_, queue) {}

  void count_command() noexcept { stamps_.count_command(); }

  void launch(Function& function, const backend::Launch& launch, Lap& lap) override {
    const std::size_t groups = launch.groups[0] * launch.groups[1] * launch.groups[2];
    lap.kind = function.serial << 8 | static_cast<unsigned>(std::bit_width(groups));
    const bool* is_short = was_short_.find(lap.kind);
    const bool follows_unseen_work = std::exchange(queue_.has_waited_, false) || queue_.exposed_;
    if (is_short != nullptr && *is_short && groups <= most_groups && launch_stamped(function, launch, lap)) return;
    lap.is_marker = is_short != nullptr && !*is_short && !follows_unseen_work;
    queue_.enqueue(function, launch, lap.is_marker ? nullptr : queue_.kept_handle());
    if (lap.is_marker) queue_.queue_.enqueueMarkerWithWaitList(nullptr, lap.next());  // A failure only loses the lap.
  }

  std::optional<backend::Interval> read(const Lap& lap, Epoch& events, bool wait) {
    const auto times = lap.stamp ? read_stamped(lap, *lap.stamp, events, wait) : lap.times(events, wait);
    if (!times) return std::nullopt;
    if (was_short_.size() >= most_kinds) was_short_ = {};
    was_short_[lap.kind] = times->end - std::max(times->start, last_end_) < short_time;
    last_end_ = times->end;
    return times;
  }

 private:
  static constexpr std::chrono::microseconds short_time{50};
  static constexpr std::chrono::milliseconds anchor_life{100};  // The clocks drift.
  static constexpr std::size_t most_groups = 65535;             // The driver may cut a larger grid into several.
  static constexpr std::size_t most_kinds = 4096;

  /// Returns whether that could be done.
  bool launch_stamped(Function& function, backend::Launch launch, Lap& lap) try {
    Function* const stamped = function.stamped(queue_.context_.adapter());
    if (stamped == nullptr || !stamps_.has_room()) return false;
    const cl_uint slot = stamps_.next_slot();
    arguments_.clear();
    for (const backend::Argument& argument : launch.arguments) arguments_.push_back(argument);
    arguments_.push_back({backend::ParameterKind::buffer, &stamps_.table(), stamps_.table().bytes});
    arguments_.push_back({backend::ParameterKind::value, &slot, sizeof slot});
    launch.arguments = {arguments_.data(), arguments_.size()};
    // Now and then it has an event too, which sets the GPU's clock against the host's.
    const bool is_anchor = Clock::now() - last_anchor_ > anchor_life;
    queue_.enqueue(*stamped, launch, is_anchor ? queue_.kept_handle() : nullptr);
    if (is_anchor) last_anchor_ = lap.queued;
    lap.stamp = stamps_.add();
    return true;
  } catch (const Error&) {
    return false;  // This form may need too many registers. Any other cause shows again.
  }

  std::optional<backend::Interval> read_stamped(const Lap& lap, std::size_t number, Epoch& events, bool wait) {
    const auto times = stamps_.read(number, wait);
    if (!times) return std::nullopt;
    if (lap.last() != nullptr) epoch_ = lap.times(events, true).value_or(backend::Interval{}).end - times->end;
    return backend::Interval{epoch_ + times->start, epoch_ + times->end};
  }

  Queue& queue_;
  Stamps stamps_;
  Table<std::uint64_t> was_short_;  ///< Of the latest lap that has been read, for each kind.
  List<backend::Argument> arguments_;
  Clock::time_point last_anchor_{};
  Clock::time_point last_end_{};
  Clock::time_point epoch_{};  ///< When the stamps' clock read 0.
};

}  // namespace gputools::detail::ocl

#endif

#endif
