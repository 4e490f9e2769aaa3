#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_POOL_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_POOL_HPP

#include <gputools/detail/runtime/memory/block.hpp>

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <mutex>
#include <utility>

namespace gputools::detail {

/// Blocks in the order of their arrival, linked through themselves so that freeing a buffer never allocates.
template <Block::Links Block::*links>
class BlockList {
 public:
  [[nodiscard]] Block* newest() const noexcept { return newest_; }
  [[nodiscard]] Block* oldest() const noexcept { return oldest_; }

  void push(Block* block) noexcept {
    block->*links = {nullptr, newest_};
    (newest_ != nullptr ? (newest_->*links).newer : oldest_) = block;
    newest_ = block;
  }

  void remove(Block* block) noexcept {
    const auto [newer, older] = block->*links;
    (newer != nullptr ? (newer->*links).older : newest_) = older;
    (older != nullptr ? (older->*links).newer : oldest_) = newer;
  }

 private:
  Block* newest_ = nullptr;
  Block* oldest_ = nullptr;
};

/// The blocks of a device that no handle refers to. It keeps some for reuse, and frees the rest once their work is
/// done. It never waits, except in clear().
class Pool : Immovable {
 public:
  static constexpr std::size_t smallest = 256;

  /// There are eight size classes to each doubling, so a block wastes at most an eighth.
  static constexpr std::size_t size_class(std::size_t bytes) noexcept {
    if (bytes <= smallest) return smallest;
    const std::size_t step = std::bit_floor(bytes) / 8;
    return (bytes + step - 1) & ~(step - 1);
  }

  [[nodiscard]] std::size_t bound() const noexcept { return bound_.load(std::memory_order_relaxed); }

  void set_bound(std::size_t bytes) noexcept {
    bound_.store(bytes, std::memory_order_relaxed);
    shrink_to(bytes);
  }

  /// The device memory of all blocks, in use or idle.
  [[nodiscard]] std::size_t held() const noexcept { return held_.load(std::memory_order_relaxed); }

  /// Counts a new block.
  Block* adopt(Block* block) noexcept {
    held_.fetch_add(block->capacity, std::memory_order_relaxed);
    return block;
  }

  /// A block of the size class `capacity` that `queue` may use at once, or null.
  Block* take(std::size_t capacity, const Timeline& queue) noexcept {
    const std::lock_guard lock(mutex_);
    const auto& bin = bins_[bin_of(capacity)];
    Block* block = bin.newest();
    // Past a few blocks that other queues still use, the oldest is the best bet.
    for (int tries = 1; block != nullptr && !block->idle_but_for(&queue); ++tries) {
      if (tries > 16) return nullptr;
      block = tries == 16 ? bin.oldest() : block->by_size.older;
    }
    if (block != nullptr) unlink(block);
    return block;
  }

  void put(Block* block) noexcept {
    if (!block->reusable && block->idle_but_for(nullptr)) return destroy(block);
    std::unique_lock lock(mutex_);
    if (!block->reusable) {
      retired_.push(block);
      return overfull_.store(true, std::memory_order_relaxed);
    }
    bins_[bin_of(block->capacity)].push(block);
    reusable_.push(block);
    idle_bytes_ += block->capacity;
    if (idle_bytes_ <= bound()) return;
    lock.unlock();
    shrink_to(bound());
  }

  /// Frees what had to stay only because work was using it. Call when a queue has finished some.
  void collect() noexcept {
    if (overfull_.load(std::memory_order_relaxed)) shrink_to(bound());
  }

  /// Frees idle blocks, oldest first, until at most `limit` bytes are left or all the rest are still in use.
  void shrink_to(std::size_t limit) noexcept { free_blocks(limit, false); }

  /// Waits for every block's work, and frees them all.
  void clear() noexcept { free_blocks(0, true); }

 private:
  using AgeList = BlockList<&Block::by_age>;

  static constexpr std::size_t bin_of(std::size_t capacity) noexcept {
    const auto top = static_cast<std::size_t>(std::bit_width(capacity)) - 1;
    return 8 * (top - 8) + ((capacity >> (top - 3)) & 7);
  }

  void unlink(Block* block) noexcept {
    if (!block->reusable) return retired_.remove(block);
    bins_[bin_of(block->capacity)].remove(block);
    reusable_.remove(block);
    idle_bytes_ -= block->capacity;
  }

  void destroy(Block* block) noexcept {
    held_.fetch_sub(block->capacity, std::memory_order_relaxed);
    delete block;
  }

  [[gnu::noinline]] void free_blocks(std::size_t limit, bool wait) noexcept {
    AgeList doomed;
    {
      const std::lock_guard lock(mutex_);
      for (const AgeList* list : {&retired_, &reusable_}) {
        for (Block* next = list->oldest(); next != nullptr && (list == &retired_ || idle_bytes_ > limit);) {
          Block* block = std::exchange(next, next->by_age.newer);
          if (!wait && !block->idle_but_for(nullptr)) continue;
          unlink(block);
          doomed.push(block);
        }
      }
      overfull_.store(idle_bytes_ > bound() || retired_.oldest() != nullptr, std::memory_order_relaxed);
    }
    // Outside the lock: a driver may wait for the whole device before it frees.
    while (Block* block = doomed.oldest()) {
      doomed.remove(block);
      block->wait_until_idle();
      destroy(block);
    }
  }

  std::mutex mutex_;
  std::array<BlockList<&Block::by_size>, std::size_t{8} * 56> bins_{};
  AgeList reusable_;
  AgeList retired_;  ///< Exact, borrowed and image blocks whose work is not yet known to be done.
  std::size_t idle_bytes_ = 0;
  std::atomic<std::size_t> bound_{0};
  std::atomic<std::size_t> held_{0};
  std::atomic<bool> overfull_{false};
};

}  // namespace gputools::detail

#endif
