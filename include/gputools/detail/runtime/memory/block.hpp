#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_BLOCK_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_BLOCK_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/front/interface.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

namespace gputools::detail {

/// How far one queue has come. Its work is counted in epochs, which end at each wait, so that knowing whether a block
/// is in use costs no event and no driver call.
class Timeline : Immovable {
 public:
  /// Epochs are even, and no two queues of a device share one.
  explicit Timeline(std::size_t index) noexcept : epoch_((std::uint64_t{index} << 44) + 2) {}

  /// The epoch of work queued now. For the queue's holder alone.
  [[nodiscard]] std::uint64_t epoch() const noexcept { return epoch_; }

  [[nodiscard]] bool finished(std::uint64_t epoch) const noexcept {
    return epoch <= finished_.load(std::memory_order_acquire);
  }

  /// Makes this queue's later work wait for `epoch` of `other`, if an asynchronous run has left that running.
  virtual void order_after(Timeline& other, std::uint64_t epoch) = 0;

  /// Waits for all that has been queued so far. Any thread may call it.
  virtual void drain() noexcept = 0;

 protected:
  ~Timeline() = default;

  void end_epoch() noexcept {
    finished_.store(epoch_, std::memory_order_release);
    epoch_ += 2;
  }

 private:
  std::uint64_t epoch_;
  std::atomic<std::uint64_t> finished_{0};
};

/// Device memory or an image, with the queues that may still be using it.
class Block : public BlockCore {
 public:
  struct Links {
    Block* newer = nullptr;
    Block* older = nullptr;
  };

  Block() { uses_.reserve(4); }
  virtual ~Block() = default;

  /// Notes that `queue` is about to use the block, and orders that after the asynchronous runs it conflicts with.
  void use(Timeline& queue, bool writes) {
    const std::uint64_t last = last_use_.load(std::memory_order_relaxed);
    if (last != queue.epoch() + 1 && (writes || last != queue.epoch())) note_use(queue, writes);
  }

  // The next two are for a block without references, which no other thread can reach.

  /// Whether no queue but `queue` can still be using it.
  [[nodiscard]] bool idle_but_for(const Timeline* queue) const noexcept {
    return std::all_of(uses_.begin(), uses_.end(),
                       [queue](const Use& use) { return use.queue == queue || use.over(); });
  }

  void wait_until_idle() const noexcept {
    for (const Use& use : uses_) {
      if (!use.over()) use.queue->drain();
    }
  }

  const void* handle = nullptr;  ///< The back end's `Memory` or `Image`; null for the block of empty buffers.
  backend::Location location{reinterpret_cast<std::uintptr_t>(this), 0};
  std::size_t capacity = 0;  ///< The device memory that it holds; 0 if that is borrowed.
  bool reusable = false;     ///< Whether `capacity` is a size class of the pool.
  backend::ImageShape image{};
  Links by_size;
  Links by_age;

 private:
  struct Use {
    Timeline* queue;
    std::uint64_t epoch;
    bool wrote;
    [[nodiscard]] bool over() const noexcept { return queue->finished(epoch); }
  };

  [[gnu::noinline]] void note_use(Timeline& queue, bool writes) {
    const std::lock_guard lock(mutex_);
    std::erase_if(uses_, [](const Use& use) { return use.over(); });
    Use* own = nullptr;
    for (Use& use : uses_) {
      if (use.queue == &queue) {
        own = &use;
      } else if (writes || use.wrote) {
        queue.order_after(*use.queue, use.epoch);
      }
    }
    if (own == nullptr) own = &uses_.emplace_back(Use{&queue, queue.epoch(), false});
    own->wrote = own->wrote || writes;
    last_use_.store(queue.epoch() + (own->wrote ? 1 : 0), std::memory_order_relaxed);
  }

  std::atomic<std::uint64_t> last_use_{0};  ///< An epoch, plus one if it wrote.
  std::mutex mutex_;
  std::vector<Use> uses_;
};

/// A block that owns a back end's `Memory` or `Image`.
template <class Resource>
class BlockOf final : public Block {
 public:
  BlockOf(DeviceCore& owner, Resource resource, std::size_t bytes) : resource_(std::move(resource)) {
    device = &owner;
    handle = &resource_;
    capacity = bytes;
    if constexpr (requires { resource_.location(); }) location = resource_.location();
  }

 private:
  Resource resource_;
};

inline Block& block_of(BlockCore* core) noexcept { return static_cast<Block&>(*core); }

template <class Resource>
const Resource& resource_of(BlockCore* core) noexcept {
  return *static_cast<const Resource*>(block_of(core).handle);
}

inline std::uint64_t address_of(const Range& range) noexcept {
  return block_of(range.block).location.address + range.offset;
}

inline bool overlap(const Range& a, const Range& b) noexcept {
  return block_of(a.block).location.space == block_of(b.block).location.space &&
         address_of(a) < address_of(b) + b.size && address_of(b) < address_of(a) + a.size;
}

inline bool same_bytes(const Range& a, const Range& b) noexcept {
  return overlap(a, b) && address_of(a) == address_of(b) && a.size == b.size;
}

}  // namespace gputools::detail

#endif
