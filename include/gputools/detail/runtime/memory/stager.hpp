#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_STAGER_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_STAGER_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/memory/crew.hpp>
#include <gputools/detail/runtime/memory/staged_transfer.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/on_exit.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <type_traits>

namespace gputools::detail {

// A device pins at most 24 slots and 15 rings: 63 MiB.
inline constexpr std::size_t most_slots = 24;
inline constexpr std::size_t ring_bytes = mebibyte;
inline constexpr std::size_t most_rings = 15;

/// Transfers up to this size go through their queue's ring, on the calling thread.
inline constexpr std::size_t largest_ring_transfer = 128 * kibibyte;

/// Transfers up to this size go as one chunk, through slots of which their queue may keep so many.
inline constexpr std::size_t largest_single_chunk = slot_bytes;
inline constexpr std::size_t most_lent_slots = 2;

/// Up to this size, a kernel is quicker than the copy engine to move what several cores have just touched. With few
/// cores the host is the slower side of a pipeline, and a kernel gains nothing there.
inline std::size_t largest_kernel_transfer() {
  return Crew::instance().size() > 4 ? 16 * mebibyte : largest_single_chunk;
}

/// Pinning a slot takes as long as the driver needs for this much, so a program that moves less pins none.
inline constexpr std::size_t bytes_before_staging = 8 * mebibyte;

/// Lets the driver upload const bytes, or download others.
template <class Queue, class Memory, class Byte>
void transfer_directly(Queue& queue, const Memory& memory, std::size_t offset, std::span<Byte> host) {
  if constexpr (std::is_const_v<Byte>) {
    queue.write(memory, offset, host);
  } else {
    queue.read(memory, offset, host);
  }
}

/// A device's pinned memory for transfers, shared by its queues.
template <backend::HasHostMemory B>
class Stager : Immovable {
 public:
  using Queue = typename B::Queue;
  using Memory = typename B::Memory;
  using Slot = StagingSlot<B>;

  explicit Stager(typename B::Context& context) : context_(context) {
    slots_.reserve(most_slots);
    free_.reserve(most_slots);
    rings_.reserve(most_rings);
  }

  /// A ring for one of the first `most_rings` queues to keep; null if no memory can be pinned.
  std::byte* take_ring() {
    const std::lock_guard lock(growth_mutex_);
    return pin([&] { rings_.push_back(context_.allocate_host(ring_bytes)); }) ? rings_.back().data() : nullptr;
  }

  /// Uploads const bytes, returning once they may be reused; or downloads others, returning once they have arrived.
  template <class Byte>
  void transfer(Queue& queue, const Memory& memory, std::size_t offset, std::span<Byte> host, bool by_kernel) {
    const StagingPlan plan = plan_staging(host.size(), Crew::instance().size(), std::is_const_v<Byte>, by_kernel);
    grow(host.size(), std::min(most_slots, 2 * plan.chunks));
    std::array<Slot*, PieceCopier::widest_window> room{};
    const std::span slots = take_slots(queue, std::span(room).first(std::min(room.size(), plan.chunks)));
    // Other queues hold them all, or none is pinned yet.
    if (slots.empty()) return transfer_directly(queue, memory, offset, host);
    const OnExit give_back([&] { put_slots(slots); });
    StagedTransfer<B, Byte>(queue, memory, offset, host, plan, slots).run();
  }

  /// An idle slot for a queue to fill by itself and keep until its next wait; null if there is none to spare.
  Slot* lend(std::size_t bytes) {
    grow(bytes, 2 * most_lent_slots);
    const std::lock_guard lock(mutex_);
    if (2 * free_.size() <= slot_count_.load(std::memory_order_relaxed) || !free_.front()->idle()) return nullptr;
    Slot* slot = free_.front();
    free_.erase(free_.begin());
    return slot;
  }

  /// They go to the front, to be lent again while they are in the caches.
  void take_back(std::span<Slot* const> lent) noexcept {
    const std::lock_guard lock(mutex_);
    for (std::size_t i = 0; i < lent.size(); ++i) free_.insert(free_.begin() + i, lent[i]);
  }

 private:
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

  void grow(std::size_t bytes, std::size_t wanted) {
    if (slot_count_.load(std::memory_order_relaxed) >= wanted) return;
    const std::lock_guard lock(growth_mutex_);
    bytes_seen_ += bytes;
    while (bytes_seen_ >= bytes_before_staging && slots_.size() < wanted &&
           pin([&] { slots_.push_back(std::make_unique<Slot>(context_)); })) {
      Slot* added = slots_.back().get();
      put_slots({&added, 1});
    }
    slot_count_.store(slots_.size(), std::memory_order_relaxed);
  }

  /// Fills the start of `room` with the slots that have rested longest, and leaves half for other threads. It takes
  /// none that would make `queue` wait for another queue.
  std::span<Slot*> take_slots(const Queue& queue, std::span<Slot*> room) {
    const std::lock_guard lock(mutex_);
    const std::size_t wanted = std::min(room.size(), std::max<std::size_t>(free_.size() / 2, 2));
    std::size_t count = 0;
    for (Slot* slot : free_) {
      if (count < wanted && (slot->busy_on == &queue || slot->idle())) room[count++] = slot;
    }
    for (Slot* taken : room.first(count)) free_.erase(std::find(free_.begin(), free_.end(), taken));
    return room.first(count);
  }

  void put_slots(std::span<Slot*> slots) noexcept {
    const std::lock_guard lock(mutex_);
    for (Slot* slot : slots) free_.push_back(slot);
  }

  typename B::Context& context_;
  std::mutex growth_mutex_;
  List<std::unique_ptr<Slot>> slots_;
  List<typename B::HostMemory> rings_;
  std::size_t bytes_seen_ = 0;
  bool cannot_pin_ = false;
  std::atomic<std::size_t> slot_count_{0};
  std::mutex mutex_;
  List<Slot*> free_;
};

}  // namespace gputools::detail

#endif
