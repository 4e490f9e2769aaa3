#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_ROSTER_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_ROSTER_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/memory/block.hpp>

#include <atomic>
#include <cstddef>
#include <list>
#include <mutex>
#include <thread>

namespace gputools::detail {

template <class B>
class OpenDevice;

/// What the Roster keeps in each queue.
template <class B>
struct Seat {
  typename std::list<RunQueue<B>>::iterator place{};
  std::atomic<std::thread::id> holder{};  ///< The thread of its open runs, if it has any.
  std::atomic<std::size_t> runs{0};       ///< How many are open.

  [[nodiscard]] bool is_mine() const noexcept {
    return holder.load(std::memory_order_relaxed) == std::this_thread::get_id();
  }
};

/// A device's queues. Each is idle, held by the open runs of one thread, or left running by `run_async`. A queue lasts
/// as long as the device, since blocks, futures and stale scopes point to it.
template <class B>
class Roster : Immovable {
 public:
  explicit Roster(OpenDevice<B>& open) : open_(open) {}

  /// Seats one more run: in a queue of its own, or else in the last that this thread took, if it holds any.
  RunQueue<B>& take(bool own_queue) {
    std::unique_lock lock(mutex_);
    if (!own_queue) {
      for (RunQueue<B>& queue : held_) {
        if (!queue.seat.is_mine()) continue;
        count_runs(queue.seat, queue.seat.runs + 1);
        return queue;
      }
    } else if (running_.size() >= many_running) {
      lock.unlock();
      reclaim();
      lock.lock();
    }
    if (idle_.empty()) {
      open_.pool.add_queue(count_);
      idle_.emplace_front(open_, count_);
      idle_.front().seat.place = idle_.begin();
      ++count_;
    }
    held_.splice(held_.begin(), idle_, idle_.begin());
    count_active();
    RunQueue<B>& queue = held_.front();
    count_runs(queue.seat, 1);
    queue.seat.holder.store(std::this_thread::get_id(), std::memory_order_relaxed);
    return queue;
  }

  /// Takes one run out of `queue`. After the last, the queue is idle or `left_running`.
  void leave(RunQueue<B>& queue, bool left_running = false) noexcept {
    const std::lock_guard lock(mutex_);
    count_runs(queue.seat, queue.seat.runs - 1);
    if (queue.seat.runs != 0) return;
    queue.seat.holder.store({}, std::memory_order_relaxed);
    left_running ? running_.splice(running_.end(), held_, queue.seat.place) : make_idle(queue, held_);
  }

  /// Makes idle a queue that was left running.
  void put_back(RunQueue<B>& queue) noexcept {
    const std::lock_guard lock(mutex_);
    make_idle(queue, running_);
  }

  /// Moves `queue` to this thread if one run alone holds it, and returns whether it has.
  bool take_over(RunQueue<B>& queue) noexcept {
    const std::lock_guard lock(mutex_);
    if (queue.seat.runs != 1) return false;
    queue.seat.holder.store(std::this_thread::get_id(), std::memory_order_relaxed);
    return true;
  }

  /// Takes back queues that were left running and have finished, with the memory that they hold. It looks at them in
  /// rotation, and gives up after `patience` that it cannot take, so that it costs little however many there are.
  [[gnu::noinline]] void reclaim(std::size_t patience = 2) noexcept {
    for (std::size_t missed = 0; missed < patience;) {
      std::unique_lock lock(mutex_);
      if (missed >= running_.size()) return;
      running_.splice(running_.end(), running_, running_.begin());
      RunQueue<B>& queue = running_.back();
      lock.unlock();
      if (!queue.reclaim()) ++missed;
    }
  }

  /// Calls `visit(queue)` for the queues that this thread holds, innermost first, until it returns true.
  template <class F>
  void visit_mine(F visit) {
    const std::lock_guard lock(mutex_);
    for (RunQueue<B>& queue : held_) {
      if (queue.seat.is_mine() && visit(queue)) return;
    }
  }

  /// For the end of the device, when no other thread uses it.
  void close() noexcept {
    for (auto* list : {&idle_, &held_, &running_}) {
      for (RunQueue<B>& queue : *list) queue.close();
    }
  }

 private:
  /// Fewer futures than this hold too little to be worth a driver call at each `run_async`.
  static constexpr std::size_t many_running = 8;

  static void count_runs(Seat<B>& seat, std::size_t runs) noexcept { seat.runs.store(runs, std::memory_order_release); }

  /// A spare queue has no pinned ring, so it is the last to be taken.
  void make_idle(RunQueue<B>& queue, std::list<RunQueue<B>>& from) noexcept {
    idle_.splice(queue.is_spare() ? idle_.end() : idle_.begin(), from, queue.seat.place);
    count_active();
  }

  void count_active() noexcept {
    open_.transfers.active_queues.store(count_ - idle_.size(), std::memory_order_relaxed);
  }

  OpenDevice<B>& open_;
  std::mutex mutex_;
  std::list<RunQueue<B>> idle_;
  std::list<RunQueue<B>> held_;  ///< The last that was taken comes first.
  std::list<RunQueue<B>> running_;
  std::size_t count_ = 0;
};

}  // namespace gputools::detail

#endif
