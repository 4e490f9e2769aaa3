#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_STOPWATCH_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_STOPWATCH_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/drivers/cuda/queue.hpp>

#include <chrono>
#include <memory>
#include <optional>

namespace gputools::detail::cu {

/// Says when a stream did its work, on the host's clock. CUDA gives only the time between two events, so each is
/// measured from an *anchor*: an event that the host has watched the idle stream reach.
class Stopwatch {
  using Clock = std::chrono::steady_clock;

  struct Anchor {
    Event event;
    Clock::time_point time{};
  };

 public:
  struct Lap {
    Event start;
    Event stop;
    bool has_start = false;  ///< If not, it started where the lap before it stopped.
    std::shared_ptr<const Anchor> anchor{};
  };

  explicit Stopwatch(Queue& queue) : queue_(queue) { drop_anchor(); }

  [[nodiscard]] Lap new_lap() const { return {timed_event(), timed_event()}; }

  void start(Lap& lap) {
    const Clock::time_point now = Clock::now();
    lap.has_start = now - last_stop_ > back_to_back || queue_.last_ != Queue::Last::end_of_lap;
    if (now - last_try_ > anchor_life) {
      last_try_ = now;
      const Bound bound(queue_.stream_.context());
      if (api.stream_query(queue_.handle()) == success) drop_anchor();
      lap.has_start = true;
    }
    lap.anchor = anchor_;
    if (lap.has_start) queue_.record(lap.start);
  }

  void stop(Lap& lap) {
    queue_.record(lap.stop);
    last_stop_ = Clock::now();
    if (!queue_.exposed_) queue_.last_.store(Queue::Last::end_of_lap, std::memory_order_relaxed);
  }

  static std::optional<backend::Interval> read(const Lap& lap, bool wait) {
    if (wait) lap.stop.wait();
    const auto end = time_of(lap.stop, *lap.anchor);
    if (!end) return std::nullopt;
    return backend::Interval{lap.has_start ? time_of(lap.start, *lap.anchor).value_or(*end) : Clock::time_point(),
                             *end};
  }

 private:
  static constexpr std::chrono::microseconds back_to_back{10};  // An event costs about as much as a launch.
  static constexpr std::chrono::milliseconds anchor_life{100};  // The clocks drift, and the driver's times are floats.

  static std::optional<Clock::time_point> time_of(const Event& event, const Anchor& anchor) {
    const std::optional<float> milliseconds = event.milliseconds_since(anchor.event);
    if (!milliseconds) return std::nullopt;
    return anchor.time + std::chrono::round<Clock::duration>(std::chrono::duration<double, std::milli>(*milliseconds));
  }

  [[nodiscard]] Event timed_event() const { return {queue_.stream_.context(), 0}; }

  /// Takes the quickest of a few tries, since the thread may be held up in any one.
  void drop_anchor() {
    Clock::duration quickest = Clock::duration::max();
    for (int i = 0; i < 3; ++i) {
      const auto anchor = std::make_shared<Anchor>(Anchor{timed_event()});
      const Clock::time_point before = Clock::now();
      queue_.record(anchor->event);
      anchor->event.wait();
      last_try_ = Clock::now();
      anchor->time = before + (last_try_ - before) / 2;
      if (last_try_ - before > quickest) continue;
      quickest = last_try_ - before;
      anchor_ = anchor;
    }
  }

  Queue& queue_;
  std::shared_ptr<const Anchor> anchor_;
  Clock::time_point last_try_{};
  Clock::time_point last_stop_{};
};

}  // namespace gputools::detail::cu

#endif
