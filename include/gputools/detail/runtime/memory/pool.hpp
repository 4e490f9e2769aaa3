#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_POOL_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_POOL_HPP

#include <gputools/detail/runtime/memory/block.hpp>
#include <gputools/detail/support/list.hpp>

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

/// The blocks of a device that no handle refers to. It keeps the newest for reuse, up to its bound. Any other is
/// freed, or set aside until the queue that uses it has come further. It never waits, except in clear().
class Pool : Immovable {
 public:
  static constexpr std::size_t smallest = 256;

  /// What is set aside for one queue.
  struct Backlog {
    std::size_t blocks = 0;
    std::size_t bytes = 0;

    /// Whether the host is so far ahead of the device that it should wait. A few large blocks are no sign of that.
    [[nodiscard]] bool is_long() const noexcept { return blocks >= 8 && bytes >= (std::size_t{32} << 20); }
  };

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

  /// Makes room for what will wait for the queue `index`.
  void add_queue(std::size_t index) {
    const std::lock_guard lock(mutex_);
    aside_.resize(index + 1);
  }

  /// A block of the size class `capacity` for which `queue` need wait for no other queue, or null.
  Block* take(std::size_t capacity, const Timeline& queue) noexcept {
    const std::lock_guard lock(mutex_);
    auto& bin = bins_[bin_of(capacity)];
    Block* block = bin.newest();
    // Past a few blocks that other queues still use, the oldest is the best bet.
    for (int tries = 1; block != nullptr && block->history.blocker(&queue) != nullptr; ++tries) {
      if (tries > 16) return nullptr;
      block = tries == 16 ? bin.oldest() : block->by_size.older;
    }
    if (block == nullptr) return nullptr;
    bin.remove(block);
    unlink(block);
    return block;
  }

  void put(Block* block) noexcept {
    Doomed doomed(*this);
    const std::lock_guard lock(mutex_);
    if (!block->reusable) return dismiss(block, doomed);
    bins_[bin_of(block->capacity)].push(block);
    keep(block);
    if (kept_bytes_ > bound()) evict(bound(), doomed);
  }

  [[nodiscard]] Backlog backlog(const Timeline& queue) noexcept {
    const std::lock_guard lock(mutex_);
    return aside_[queue.index()].backlog;
  }

  /// Looks again at what was set aside for `queue`. Call when that has finished some work.
  void collect(const Timeline& queue) noexcept {
    if (blocks_aside_.load(std::memory_order_relaxed) == 0) return;
    Doomed doomed(*this);
    const std::lock_guard lock(mutex_);
    review(aside_[queue.index()], bound(), doomed);
  }

  /// Frees blocks, oldest first, until at most `limit` bytes are left or all the rest are still in use.
  void shrink_to(std::size_t limit) noexcept {
    Doomed doomed(*this);
    const std::lock_guard lock(mutex_);
    for (Aside& aside : aside_) review(aside, 0, doomed);
    evict(limit, doomed);
  }

  /// Waits for every block's work, and frees them all.
  void clear() noexcept {
    Doomed doomed(*this);
    const std::lock_guard lock(mutex_);
    evict(0, doomed);
    for (Aside& aside : aside_) {
      while (Block* block = aside.blocks.oldest()) {
        unlink(block);
        doom(block, doomed);
      }
    }
  }

 private:
  using AgeList = BlockList<&Block::by_age>;

  struct Aside {
    AgeList blocks;
    Backlog backlog;
  };

  /// Frees its blocks at the end of its scope, after the lock has gone: a driver may wait for the whole device first.
  struct Doomed : Immovable {
    explicit Doomed(Pool& owner) noexcept : pool(owner) {}
    [[gnu::noinline]] ~Doomed() {
      while (Block* block = blocks.oldest()) {
        blocks.remove(block);
        block->history.wait();
        pool.held_.fetch_sub(block->capacity, std::memory_order_relaxed);
        delete block;
      }
    }

    Pool& pool;
    AgeList blocks;
  };

  static constexpr std::size_t bin_of(std::size_t capacity) noexcept {
    const auto top = static_cast<std::size_t>(std::bit_width(capacity)) - 1;
    return 8 * (top - 8) + ((capacity >> (top - 3)) & 7);
  }

  void keep(Block* block) noexcept {
    kept_.push(block);
    kept_bytes_ += block->capacity;
  }

  /// Takes it out of `kept_` or `aside_`.
  void unlink(Block* block) noexcept {
    if (const Timeline* queue = std::exchange(block->set_aside_for, nullptr)) {
      Aside& aside = aside_[queue->index()];
      aside.blocks.remove(block);
      --aside.backlog.blocks;
      aside.backlog.bytes -= block->capacity;
      blocks_aside_.fetch_sub(1, std::memory_order_relaxed);
    } else {
      kept_.remove(block);
      kept_bytes_ -= block->capacity;
    }
  }

  void doom(Block* block, Doomed& doomed) noexcept {
    if (block->reusable) bins_[bin_of(block->capacity)].remove(block);
    doomed.blocks.push(block);
  }

  /// A block that is set aside stays in its bin, since its own queue can still reuse it.
  [[gnu::noinline]] void dismiss(Block* block, Doomed& doomed) noexcept {
    block->set_aside_for = block->history.blocker();
    if (block->set_aside_for == nullptr) return doom(block, doomed);
    Aside& aside = aside_[block->set_aside_for->index()];
    aside.blocks.push(block);
    ++aside.backlog.blocks;
    aside.backlog.bytes += block->capacity;
    blocks_aside_.fetch_add(1, std::memory_order_relaxed);
  }

  [[gnu::noinline]] void evict(std::size_t limit, Doomed& doomed) noexcept {
    while (kept_bytes_ > limit) {
      Block* block = kept_.oldest();
      unlink(block);
      dismiss(block, doomed);
    }
  }

  [[gnu::noinline]] void review(Aside& aside, std::size_t limit, Doomed& doomed) noexcept {
    for (std::size_t left = aside.backlog.blocks; left > 0; --left) {
      Block* block = aside.blocks.oldest();
      unlink(block);
      block->reusable&& kept_bytes_ + block->capacity <= limit ? keep(block) : dismiss(block, doomed);
    }
  }

  std::mutex mutex_;
  std::array<BlockList<&Block::by_size>, std::size_t{8} * 56> bins_{};
  AgeList kept_;
  std::size_t kept_bytes_ = 0;
  List<Aside> aside_;  ///< For each queue.
  std::atomic<std::size_t> blocks_aside_{0};
  std::atomic<std::size_t> bound_{0};
  std::atomic<std::size_t> held_{0};
};

}  // namespace gputools::detail

#endif
