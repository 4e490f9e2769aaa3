#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_STATE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_STATE_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/fault_watch.hpp>
#include <gputools/detail/runtime/engine/open_device.hpp>
#include <gputools/detail/runtime/engine/queue_trace.hpp>
#include <gputools/detail/runtime/engine/recording.hpp>
#include <gputools/detail/runtime/engine/roster.hpp>
#include <gputools/detail/runtime/memory/block.hpp>
#include <gputools/detail/runtime/memory/transfers.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/on_exit.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>

namespace gputools::detail {

/// What is known of a queue's progress: which epochs have finished, what can be let go of then, and how another queue
/// waits for this one.
template <class B>
class QueueState : public QueueCore, public Timeline {
 public:
  bool order_after(Timeline& other, std::uint64_t epoch) final {
    if (epoch == followed_) return true;
    auto& earlier = static_cast<QueueState&>(other);
    {
      const std::lock_guard lock(earlier.mark_mutex_);
      if (earlier.finished(epoch)) return true;
      pending_ = true;
      if (earlier.stage_ != Stage::in_hand) {
        queue_.wait_for(earlier.mark_);
        followed_ = epoch;
        return true;
      }
    }
    const bool mine = earlier.seat.is_mine();
    if (mine || backend::HasSharedSignals<B>) {
      if (!bridge_) bridge_.emplace(open_.context);
      earlier.queue_.signal(*bridge_);
      queue_.wait_for(*bridge_);
    } else {
      earlier.queue_.wait();
    }
    return mine;
  }

  void drain() noexcept final { wait_quietly(queue_); }

  /// If it was left running and has finished without a fault, makes it idle. Any thread may call it.
  bool reclaim() noexcept { return poll() == Progress::reclaimed; }

  [[nodiscard]] bool is_spare() const noexcept { return index() >= most_rings; }

  /// Waits, and lets go of all that it holds.
  void close() noexcept {
    drain();
    all_finished();
    faults_.clear();
    trace_.reset();
    check_record_.reset();
    algorithms.reset();
  }

  Seat<B> seat;

 protected:
  enum class Progress { running, failed, reclaimed };

  QueueState(OpenDevice<B>& open, std::size_t index)
      : Timeline(index),
        open_(open),
        queue_(open.context),
        transfers_(open.transfers, queue_, is_spare()),
        mark_(open.context) {
    device = &open.core;
  }
  ~QueueState() = default;

  RunQueue<B>& self() noexcept { return static_cast<RunQueue<B>&>(*this); }

  /// Starts or stops this queue's track, as the settings say.
  void follow_trace() {
    const std::shared_ptr<tracing::Trace> trace = tracing::Current::get();
    if (trace == nullptr) return trace_.reset();
    if (trace_ != nullptr && trace_->trace == trace) return;
    trace_ = std::make_shared<QueueTrace<B>>(trace, queue_,
                                             concat({device->info.name, " (", B::name, "), queue ", index()}));
    trace->await(trace_);
  }

  [[nodiscard]] tracing::HostSpan on_host(const char* category, const char* name, std::size_t bytes = 0) const {
    return {trace_ != nullptr ? trace_->trace : nullptr, category, name, bytes};
  }

  /// Reading a trace's times is slow, but costs nothing while the host would only wait for the device.
  void before_waiting() noexcept {
    if (trace_ != nullptr) trace_->collect_finished();
  }

  /// Waits if anything may be running, and throws any device error or fault that a kernel has noted.
  void synchronize() {
    wait_for_work();
    report_faults();
  }

  void report_faults() {
    if (!faults_.empty()) faults_.template report<B>(queue_);
  }

  /// Call when the queue is known to be empty.
  void all_finished() noexcept {
    std::unique_lock lock(mark_mutex_, std::defer_lock);
    if (stage_ != Stage::in_hand) {
      lock.lock();
      stage_ = Stage::in_hand;
    }
    finish_through(end_epoch());
    if (lock) lock.unlock();
    tidy();
  }

  /// Keeps `owner` until the work queued next is done. Call it before that work's uses are noted.
  template <class T>
  void keep_alive(const std::shared_ptr<T>& owner) {
    const auto kept = script_ != nullptr ? std::span(script_->owners) : std::span(owners_).subspan(marked_owners_);
    if (!is_recent(kept, owner.get())) add_owner(owner);
  }

  /// Before the driver is asked for memory, frees what finished work has left. Call it before any use is noted.
  void make_way() {
    open_.roster.reclaim();
    if (open_.pool.backlog(*this).blocks == 0 || exposed_) return;
    catch_up();
    if (open_.pool.backlog(*this).is_long()) wait_for_work();
  }

  /// Leaves the queue running after its last run. Returns the epoch that a Future waits for.
  template <class F>
  std::uint64_t leave_running(F end_run) {
    queue_.signal(mark_);
    pending_ = true;
    const std::uint64_t last = epoch();
    end_run();
    const std::lock_guard lock(mark_mutex_);
    stage_ = Stage::left_running;
    return last;
  }

  /// Waits for a queue that was left running in `epoch`, unless it has been reclaimed since.
  void wait_for_epoch(std::uint64_t epoch) {
    {
      const std::lock_guard lock(mark_mutex_);
      if (finished(epoch)) return;
      stage_ = Stage::awaited;
    }
    const OnExit give_back([this] { put_back(); });
    synchronize();
  }

  Progress poll() noexcept {
    {
      const std::lock_guard lock(mark_mutex_);
      try {
        if (stage_ != Stage::left_running || !mark_.done()) return Progress::running;
        if (faults_.template any_written<B>(queue_)) return Progress::failed;
      } catch (...) {
        return Progress::failed;  // The Future will report it.
      }
      stage_ = Stage::in_hand;
      finish_through(end_epoch());
    }
    faults_.clear();
    tidy();
    put_back();
    return Progress::reclaimed;
  }

  OpenDevice<B>& open_;
  typename B::Queue queue_;
  Transfers<B> transfers_;
  FaultWatch faults_;
  std::shared_ptr<FaultRecord> check_record_;  ///< Where checked kernels report.
  std::shared_ptr<QueueTrace<B>> trace_;       ///< Null unless the run is traced.
  std::shared_ptr<Script> script_;             ///< Where commands go instead of the queue, inside `record`.
  bool pending_ = false;                       ///< Whether anything has been queued since the last wait.
  bool exposed_ = false;                       ///< Whether the user has the native queue, and may have used it.

 private:
  enum class Stage { in_hand, left_running, awaited };

  /// So many graphs, programs and host buffers in one epoch suggest temporaries.
  static constexpr std::size_t many_owners = 8;

  [[gnu::noinline]] void add_owner(std::shared_ptr<void> owner) {
    if (script_ == nullptr && owners_.size() >= many_owners && owners_.size() % 4 == 0) catch_up();
    (script_ != nullptr ? script_->owners : owners_).push_back(std::move(owner));
  }

  void wait_for_work() {
    const OnExit done([this] { all_finished(); });
    try {
      if (!pending_ && !exposed_) return;
      const auto span = on_host("wait", "wait");
      before_waiting();
      queue_.wait();
    } catch (const Error& error) {
      faults_.clear();
      open_.note(error);
      throw;
    }
  }

  /// Learns how far a long run has come, without waiting: frees what came before the last mark if the device has
  /// passed it, and sets the next. Another library's work has no epochs, so an exposed queue is left alone.
  [[gnu::noinline]] void catch_up() {
    if (exposed_ || (marked_ != 0 && !mark_.done())) return;
    if (marked_ != 0) {
      finish_through(std::exchange(marked_, 0));
      owners_.erase(owners_.begin(), owners_.begin() + static_cast<std::ptrdiff_t>(std::exchange(marked_owners_, 0)));
      open_.pool.collect(*this);
    }
    pending_ = true;
    queue_.signal(mark_);
    marked_ = end_epoch();
    marked_owners_ = owners_.size();
  }

  void tidy() noexcept {
    pending_ = false;
    transfers_.restart();
    marked_ = 0;
    marked_owners_ = 0;
    owners_.clear();
    if (may_release()) open_.pool.collect(*this);
  }

  void put_back() noexcept {
    transfers_.rest();
    open_.roster.put_back(self());
  }

  List<std::shared_ptr<void>> owners_;       ///< What queued work needs, apart from blocks.
  std::optional<typename B::Event> bridge_;  ///< Marks the place in an open run's queue that this one waits for.
  std::uint64_t followed_ = 0;               ///< The last epoch of a future that this queue has been made to wait for.

  // Other threads read `mark_` only while the queue is not in hand.
  std::mutex mark_mutex_;
  Stage stage_ = Stage::in_hand;
  typename B::Event mark_;
  std::uint64_t marked_ = 0;       ///< The epoch that catch_up() has ended with `mark_`, or 0.
  std::size_t marked_owners_ = 0;  ///< How many of `owners_` came before that.
};

}  // namespace gputools::detail

#endif
