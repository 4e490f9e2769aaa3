#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_STOPWATCH_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_STOPWATCH_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/drivers/opencl/queue.hpp>
#include <gputools/detail/drivers/opencl/stamps.hpp>

#include <chrono>
#include <optional>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// Says when a queue did its work, on the host's clock. Each command's own event tells when it was queued, started and
/// ended on the device's clock, and the host knows the first of those on its own.
///
/// NVIDIA's events are slow, so there a launch that follows another closely gets a stamp after it instead, and is taken
/// to start where the other ended. That is only while the device has one queue in use, since a stamp is a kernel, and
/// would wait behind those of another queue.
class Stopwatch : Immovable {
  using Clock = std::chrono::steady_clock;

 public:
  using Lap = ocl::Lap;

  explicit Stopwatch(Queue& queue) : queue_(queue), context_(queue.context_) {
    try {
      if (context_.stopwatches == 0 && has_nvidia_compiler(context_.adapter())) stamps_.emplace(context_, queue);
    } catch (const Error& error) {
      log({"every traced launch gets an event: ", error.what()});
    }
    ++context_.stopwatches;
  }

  ~Stopwatch() { --context_.stopwatches; }

  static Lap new_lap() { return {}; }

  void start(Lap& lap) {
    lap = {};
    lap.may_stamp = queue_.after_launch_.exchange(false, std::memory_order_relaxed) && stamps_ && stamps_->has_room() &&
                    context_.stopwatches == 1 && Clock::now() - last_stop_ < back_to_back;
    queue_.lap_ = &lap;
  }

  void stop(Lap& lap) {
    queue_.lap_ = nullptr;
    if (!stamps_) return;
    if (lap.needs_stamp) {
      // Now and then a stamp has an event too, which sets the GPU's clock against the host's.
      const bool is_anchor = last_stop_ - last_anchor_ > anchor_life;
      lap.stamp = stamps_->add(is_anchor ? &(*lap.next())() : nullptr);
      if (is_anchor) last_anchor_ = last_stop_;
    }
    last_stop_ = Clock::now();
  }

  std::optional<backend::Interval> read(const Lap& lap, bool wait) {
    if (!lap.needs_stamp || !stamps_) return read_events(lap, wait);
    const auto time = stamps_->read(lap.stamp, wait);
    if (!time) return std::nullopt;
    if (lap.last() != nullptr) epoch_ = read_events(lap, true).value_or(backend::Interval{}).end - *time;
    return backend::Interval{{}, epoch_ + *time};
  }

 private:
  static constexpr std::chrono::microseconds back_to_back{10};
  static constexpr std::chrono::milliseconds anchor_life{100};  // The clocks drift.

  static std::optional<backend::Interval> read_events(const Lap& lap, bool wait) {
    if (lap.last() == nullptr) return backend::Interval{};
    if (wait) check(lap.last.wait(), "reading a timer");
    if (query<cl_int>(lap.last, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE) return std::nullopt;
    const clhpp::Event& first = lap.first() != nullptr ? lap.first : lap.last;
    const auto queued = device_time(first, CL_PROFILING_COMMAND_QUEUED);
    return backend::Interval{lap.queued + (device_time(first, CL_PROFILING_COMMAND_START) - queued),
                             lap.queued + (device_time(lap.last, CL_PROFILING_COMMAND_END) - queued)};
  }

  Queue& queue_;
  Context& context_;
  std::optional<Stamps> stamps_;
  Clock::time_point last_stop_{};
  Clock::time_point last_anchor_{};
  Clock::time_point epoch_{};  ///< When the GPU's clock read 0.
};

}  // namespace gputools::detail::ocl

#endif

#endif
