#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_HISTORY_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_HISTORY_HPP

// The rule of order: two uses of a block, of which one writes, take effect in the order in which they were called,
// whichever queues they are on. Every use passes through History::add, and a block keeps its History in the pool.

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/support/list.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace gputools::detail {

/// How far one queue has come. Its work is counted in epochs, which end when the host waits for the queue or marks a
/// place in it. So knowing whether a block is in use costs no event and no driver call.
class Timeline : Immovable {
 public:
  /// Epochs are even, and no two queues of a device share one.
  explicit Timeline(std::size_t index) noexcept : epoch_((std::uint64_t{index} << index_shift) + 2), index_(index) {}

  /// Its number among its device's queues.
  [[nodiscard]] std::size_t index() const noexcept { return index_; }

  /// The epoch of work queued now. For the queue's holder alone.
  [[nodiscard]] std::uint64_t epoch() const noexcept { return epoch_; }

  [[nodiscard]] bool finished(std::uint64_t epoch) const noexcept {
    return epoch <= finished_.load(std::memory_order_acquire);
  }

  /// Makes this queue's later work wait for what `other` has been given in `epoch`. Returns false if another thread
  /// holds `other`, and so may have noted a use that it has yet to queue.
  virtual bool order_after(Timeline& other, std::uint64_t epoch) = 0;

  /// Waits for all that has been queued so far. Any thread may call it.
  virtual void drain() noexcept = 0;

 protected:
  ~Timeline() = default;

  /// Returns the epoch that has ended. No use may lie between its History::add and its command.
  std::uint64_t end_epoch() noexcept { return (epoch_ += 2) - 2; }

  void finish_through(std::uint64_t epoch) noexcept { finished_.store(epoch, std::memory_order_release); }

 private:
  static constexpr int index_shift = 44;

  std::uint64_t epoch_;
  std::atomic<std::uint64_t> finished_{0};
  std::size_t index_;
};

/// The uses of one block that later ones may have to wait for: its last write, and the reads since.
class History {
 public:
  History() { uses_.reserve(4); }

  /// Notes that `queue` is about to use the block, and makes it wait for the uses that this one conflicts with.
  void add(Timeline& queue, bool writes) {
    const std::uint64_t last = last_use_.load(std::memory_order_relaxed);
    if (last != queue.epoch() + 1 && (writes || last != queue.epoch())) add_new(queue, writes);
  }

  // The rest is for a block without references, which no other thread can reach.

  /// A queue, other than `except`, that may still be using the block; null if there is none.
  [[nodiscard]] Timeline* blocker(const Timeline* except = nullptr) noexcept {
    while (!uses_.empty() && uses_.back().over()) uses_.pop_back();
    writes_ = std::min(writes_, uses_.size());
    for (std::size_t i = uses_.size(); i > 0; --i) {
      const Use& use = uses_[i - 1];
      if (use.queue != except && !use.over()) return use.queue;
    }
    return nullptr;
  }

  void wait() const noexcept {
    for (const Use& use : uses_) {
      if (!use.over()) use.queue->drain();
    }
  }

 private:
  struct Use {
    Timeline* queue;
    std::uint64_t epoch;
    [[nodiscard]] bool over() const noexcept { return queue->finished(epoch); }
  };

  [[gnu::noinline]] void add_new(Timeline& queue, bool writes) {
    const std::lock_guard lock(mutex_);
    last_use_.store(0, std::memory_order_relaxed);
    // A use that `queue` is sure to follow goes to the back, so that none is lost if the driver throws.
    std::size_t unsure = 0;
    const std::size_t conflicts = writes ? uses_.size() : writes_;
    for (std::size_t i = 0; i < conflicts; ++i) {
      const Use use = uses_[i];
      if (use.queue == &queue || use.over() || queue.order_after(*use.queue, use.epoch)) continue;
      writes_ = std::max(writes_, conflicts);
      std::swap(uses_[unsure++], uses_[i]);
    }
    if (writes) {
      uses_.resize(unsure);  // Whoever waits for this write has waited for the others.
      uses_.push_back({&queue, queue.epoch()});
      writes_ = uses_.size();
    } else {
      add_read(queue);
    }
    if (unsure == 0) last_use_.store(queue.epoch() + (writes ? 1 : 0), std::memory_order_relaxed);
  }

  /// Takes constant time on average, however many futures read the block.
  void add_read(Timeline& queue) {
    constexpr std::size_t recent = 16;
    for (std::size_t i = uses_.size(); i > writes_ && i + recent > uses_.size(); --i) {
      if (uses_[i - 1].queue == &queue) return void(uses_[i - 1].epoch = queue.epoch());
    }
    if (uses_.size() == uses_.capacity()) {
      const auto reads = uses_.begin() + static_cast<std::ptrdiff_t>(writes_);
      uses_.erase(std::remove_if(reads, uses_.end(), [](const Use& use) { return use.over(); }), uses_.end());
      uses_.reserve(2 * uses_.size());
    }
    uses_.push_back({&queue, queue.epoch()});
  }

  /// The epoch of a queue that is ordered after every write so far; one more if it is after every read too.
  std::atomic<std::uint64_t> last_use_{0};
  std::mutex mutex_;
  List<Use> uses_;
  std::size_t writes_ = 0;  ///< How many of `uses_`, from the front, a read must wait for.
};

}  // namespace gputools::detail

#endif
