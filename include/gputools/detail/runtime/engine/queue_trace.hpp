#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_TRACE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_TRACE_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/runtime/engine/command.hpp>
#include <gputools/detail/runtime/trace/current.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace gputools::detail {

inline tracing::Event event_for(const Command& command) {
  switch (command.kind) {
    case Command::Kind::launch:
      return {"kernel", command.kernel->signature->name, 0, command.launch.groups, command.launch.group_size};
    case Command::Kind::fill: return {"memory", "fill", command.to.size};
    case Command::Kind::copy_box: return {"memory", "copy", command.box.bytes()};
    default: return {"memory", "copy", std::max(command.from.size, command.to.size)};
  }
}

inline tracing::Event event_for(const char* category, const char* name, std::size_t bytes) {
  return {category, name, bytes};
}

/// For a back end that cannot say when the device did something: the work is timed while it is queued.
template <class B>
struct HostStopwatch {
  using Lap = backend::Interval;
  explicit HostStopwatch(typename B::Queue& /*queue*/) {}
  static Lap new_lap() { return {}; }
  static void start(Lap& lap) { lap.start = tracing::Clock::now(); }
  static void stop(Lap& lap) { lap.end = tracing::Clock::now(); }
  static std::optional<Lap> read(const Lap& lap, bool /*wait*/) { return lap; }
};

template <class B>
struct StopwatchOf : std::type_identity<HostStopwatch<B>> {};
template <backend::HasStopwatch B>
struct StopwatchOf<B> : std::type_identity<typename B::Stopwatch> {};

/// One queue's track. It keeps each event until the device has said when it happened.
template <class B>
class QueueTrace final : public tracing::Backlog {
 public:
  QueueTrace(std::shared_ptr<tracing::Trace> to, typename B::Queue& queue, std::string name)
      : trace(std::move(to)), stopwatch_(queue), name_(std::move(name)) {
    [[maybe_unused]] static const bool once = (tracing::Current::close_at_exit(), true);
  }

  /// While it lives, times on the device what is queued.
  class Timing : detail::Immovable {
   public:
    /// Does nothing if `track` is null. `work` are the arguments of event_for().
    template <class... Work>
    explicit Timing(QueueTrace* track, const Work&... work) : track_(track) {
      if (track_ != nullptr) track_->start(work...);
    }
    ~Timing() {
      if (track_ != nullptr) track_->stop();
    }

   private:
    QueueTrace* track_;
  };

  void flush() noexcept override {
    const std::lock_guard lock(mutex_);
    collect(running_.size());
  }

  [[gnu::noinline]] void collect_finished() noexcept {
    const std::lock_guard lock(mutex_);
    collect(0);
  }

  const std::shared_ptr<tracing::Trace> trace;

 private:
  using Stopwatch = typename StopwatchOf<B>::type;

  struct Entry {
    explicit Entry(Stopwatch& stopwatch) : lap(stopwatch.new_lap()) {}

    tracing::Event event;
    typename Stopwatch::Lap lap;
  };

  static constexpr std::size_t largest_batch = 256;
  static constexpr std::size_t most_running = 8192;

  /// Holds the mutex until stop().
  template <class... Work>
  [[gnu::noinline]] void start(const Work&... work) {
    std::unique_lock lock(mutex_);
    if (++started_ > batch_) {
      batch_ = std::min(2 * batch_, largest_batch);
      collect(running_.size() > most_running ? most_running / 2 : 0);
    }
    if (spare_.empty()) spare_.emplace_back(stopwatch_);
    spare_.front().event = event_for(work...);
    stopwatch_.start(spare_.front().lap);
    exceptions_ = std::uncaught_exceptions();
    lock.release();
  }

  /// Keeps the event, unless its work has thrown.
  [[gnu::noinline]] void stop() noexcept {
    const std::lock_guard lock(mutex_, std::adopt_lock);
    try {
      stopwatch_.stop(spare_.front().lap);
      if (std::uncaught_exceptions() == exceptions_) running_.splice(running_.end(), spare_, spare_.begin());
    } catch (...) {  // A fault of the device shows again at its next use.
    }
  }

  /// Adds the events that have finished to the trace, after waiting for the first `awaited` of them.
  void collect(std::size_t awaited) noexcept {
    started_ = 0;
    try {
      for (std::size_t done = 0; !running_.empty(); ++done) {
        Entry& entry = running_.front();
        const std::optional<backend::Interval> times = stopwatch_.read(entry.lap, done < awaited);
        if (!times) return;
        if (times->end != tracing::Clock::time_point()) {
          entry.event.start = std::max(times->start, last_end_);
          entry.event.end = last_end_ = std::max(times->end, entry.event.start);
          trace->add(entry.event, track_, name_);
        }
        spare_.splice(spare_.end(), running_, running_.begin());
      }
    } catch (...) {
      running_.clear();  // The device has failed, and the run's own wait reports that.
    }
  }

  std::mutex mutex_;  // Another thread may close the trace.
  Stopwatch stopwatch_;
  std::list<Entry> running_;
  std::list<Entry> spare_;
  tracing::Clock::time_point last_end_{};
  std::size_t started_ = 0;  ///< Since the last collect().
  std::size_t batch_ = 1;    ///< It starts small, since a stopwatch may learn from the first times.
  int exceptions_ = 0;       ///< How many were in flight at start().
  int track_ = tracing::new_track(true);
  std::string name_;
};

}  // namespace gputools::detail

#endif
