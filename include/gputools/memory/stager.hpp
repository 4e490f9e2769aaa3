#ifndef GPUTOOLS_MEMORY_STAGER_HPP
#define GPUTOOLS_MEMORY_STAGER_HPP

// Drivers copy ordinary host memory at a sixth of the speed of pinned memory, because one thread moves it through a
// buffer of theirs. Staging does the same on many threads, while the device copies the chunks that are ready.

#include <gputools/backend/optional.hpp>
#include <gputools/detail/interface.hpp>
#include <gputools/detail/on_exit.hpp>
#include <gputools/memory/crew.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <type_traits>
#include <vector>

namespace gputools::detail {

inline constexpr std::size_t kibibyte = std::size_t{1} << 10;
inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

// A device pins at most 24 slots and 15 rings: 63 MiB.
inline constexpr std::size_t slot_bytes = 2 * mebibyte;
inline constexpr std::size_t most_slots = 24;
inline constexpr std::size_t ring_bytes = mebibyte;
inline constexpr std::size_t most_rings = 15;

/// Transfers up to this size go through their queue's ring, on the calling thread.
inline constexpr std::size_t largest_ring_transfer = 256 * kibibyte;

/// Pinning a slot takes as long as the driver needs for this much, so a program that moves less pins none.
inline constexpr std::size_t bytes_before_staging = 8 * mebibyte;

struct StagingPlan {
  unsigned threads;
  std::size_t chunk;
  std::size_t chunks;
};

/// Each chunk costs driver calls that threads make in turn, so chunks shrink only to keep the threads busy.
inline StagingPlan plan_staging(std::size_t bytes, unsigned cpus) noexcept {
  constexpr std::size_t least = 256 * kibibyte;
  const std::size_t threads = std::clamp<std::size_t>(bytes / least, 1, cpus);
  const std::size_t rounds = std::max<std::size_t>(std::min<std::size_t>(bytes / (threads * 2 * least), 4),
                                                   (bytes - 1) / (threads * slot_bytes) + 1);
  const std::size_t chunk = ((bytes - 1) / (threads * rounds) / 4096 + 1) * 4096;
  return {static_cast<unsigned>(threads), chunk, (bytes - 1) / chunk + 1};
}

/// Lets the driver upload const bytes, or download others.
template <class Queue, class Memory, class Byte>
void transfer_directly(Queue& queue, const Memory& memory, std::size_t offset, std::span<Byte> host) {
  if constexpr (std::is_const_v<Byte>) {
    queue.write(memory, offset, host);
  } else {
    queue.read(memory, offset, host);
  }
}

/// For paths that already have an error to report, or nobody to report one to.
template <class Queue>
void wait_quietly(Queue& queue) noexcept {
  try {
    queue.wait();
  } catch (...) {  // A fault of the device shows again at its next use.
  }
}

/// A device's pinned memory for transfers, shared by its queues.
template <backend::HasHostMemory B>
class Stager : Immovable {
 public:
  using Queue = typename B::Queue;
  using Memory = typename B::Memory;

  explicit Stager(typename B::Context& context) : context_(context) {
    slots_.reserve(most_slots);
    free_.reserve(most_slots);
    rings_.reserve(most_rings);
  }

  /// A ring for one queue to keep; null if there are none left.
  std::byte* take_ring() {
    const std::lock_guard lock(growth_mutex_);
    if (rings_.size() < most_rings && pin([&] { rings_.push_back(context_.allocate_host(ring_bytes)); })) {
      return rings_.back().data();
    }
    return nullptr;
  }

  /// Uploads const bytes, returning once they may be reused; or downloads others, returning once they have arrived.
  template <class Byte>
  void transfer(Queue& queue, const Memory& memory, std::size_t offset, std::span<Byte> host) {
    const StagingPlan plan = plan_staging(host.size(), Crew::instance().size());
    std::atomic<std::size_t> next{0};
    if (grow(host.size(), std::min(most_slots, 2 * plan.chunks))) {
      // Or the helpers would spin for as long as earlier kernels run.
      if constexpr (!std::is_const_v<Byte>) queue.wait();
      auto work = [&] {
        while (next.load(std::memory_order_relaxed) < plan.chunks) {
          Slot* slot = take_slot(queue);
          if (slot == nullptr) return;
          const OnExit give_back([&] { put_slot(slot); });
          const std::size_t start = next.fetch_add(1, std::memory_order_relaxed) * plan.chunk;
          if (start >= host.size()) return;
          slot->move(queue, memory, offset + start, host.subspan(start, std::min(plan.chunk, host.size() - start)));
        }
      };
      Crew::instance().share(plan.threads, work);
    }
    // What found no slot, because other queues hold them all or none is pinned yet.
    const std::size_t done = next.load(std::memory_order_relaxed) * plan.chunk;
    if (done < host.size()) transfer_directly(queue, memory, offset + done, host.subspan(done));
  }

 private:
  struct Slot {
    explicit Slot(typename B::Context& context) : pinned(context.allocate_host(slot_bytes)), copied(context) {}

    template <class Byte>
    void move(Queue& queue, const Memory& memory, std::size_t offset, std::span<Byte> host) {
      const std::span<std::byte> room(pinned.data(), host.size());
      settle();
      // After a failure the event says nothing of the copy, which may be running.
      OnExit make_safe([&queue] { wait_quietly(queue); });
      if constexpr (std::is_const_v<Byte>) {
        std::memcpy(room.data(), host.data(), host.size());
        queue.write_async(memory, offset, room, &copied);
        busy_on = &queue;
      } else {
        queue.read_async(memory, offset, room, &copied);
        copied.wait();
        std::memcpy(host.data(), room.data(), host.size());
      }
      make_safe.dismiss();
    }

    void settle() {
      if (busy_on != nullptr) copied.wait();
      busy_on = nullptr;
    }

    typename B::HostMemory pinned;
    typename B::Event copied;
    const Queue* busy_on = nullptr;  ///< The queue that may still be copying from it.
  };

  /// Returns whether `allocate` worked. Transfers work without pinned memory, only more slowly.
  template <class F>
  bool pin(F allocate) {
    if (cannot_pin_) return false;
    try {
      allocate();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::device_lost) throw;
      cannot_pin_ = true;
      log({"transfers get no more pinned memory: ", error.what()});
    }
    return !cannot_pin_;
  }

  /// Returns whether there is any slot.
  bool grow(std::size_t bytes, std::size_t wanted) {
    if (slot_count_.load(std::memory_order_relaxed) >= wanted) return true;
    const std::lock_guard lock(growth_mutex_);
    bytes_seen_ += bytes;
    while (bytes_seen_ >= bytes_before_staging && slots_.size() < wanted &&
           pin([&] { slots_.push_back(std::make_unique<Slot>(context_)); })) {
      put_slot(slots_.back().get());
    }
    slot_count_.store(slots_.size(), std::memory_order_relaxed);
    return !slots_.empty();
  }

  /// The slot that has rested longest, of those that do not make `queue` wait for another queue.
  Slot* take_slot(const Queue& queue) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(free_.begin(), free_.end(), [&queue](Slot* slot) {
      return slot->busy_on == nullptr || slot->busy_on == &queue || slot->copied.done();
    });
    if (found == free_.end()) return nullptr;
    Slot* slot = *found;
    free_.erase(found);
    return slot;
  }

  void put_slot(Slot* slot) noexcept {
    const std::lock_guard lock(mutex_);
    free_.push_back(slot);
  }

  typename B::Context& context_;
  std::mutex growth_mutex_;
  std::vector<std::unique_ptr<Slot>> slots_;
  std::vector<typename B::HostMemory> rings_;
  std::size_t bytes_seen_ = 0;
  bool cannot_pin_ = false;
  std::atomic<std::size_t> slot_count_{0};
  std::mutex mutex_;
  std::vector<Slot*> free_;
};

}  // namespace gputools::detail

#endif
