#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_TRANSFERS_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_TRANSFERS_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/runtime/memory/host_blocks.hpp>
#include <gputools/detail/runtime/memory/parallel_copy.hpp>
#include <gputools/detail/runtime/memory/stager.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace gputools::detail {

/// Where the host can reach `memory`; null if it cannot.
template <class B>
std::byte* host_address_of([[maybe_unused]] const typename B::Memory& memory) noexcept {
  if constexpr (backend::HasSharedMemory<B>) return memory.host_address();
  return nullptr;
}

/// Copies on the host if `memory` is shared with it, and returns whether it has. The queue is then empty. A small
/// upload is left to a queue that may be `busy`, so that the host can run ahead.
template <class B, class Byte>
bool move_in_place([[maybe_unused]] typename B::Queue& queue, [[maybe_unused]] bool busy,
                   [[maybe_unused]] const typename B::Memory& memory, [[maybe_unused]] std::size_t offset,
                   [[maybe_unused]] std::span<Byte> host) {
  if constexpr (backend::HasSharedMemory<B>) {
    std::byte* const shared = memory.host_address();
    if (shared == nullptr || (busy && std::is_const_v<Byte> && host.size() <= largest_ring_transfer)) return false;
    queue.wait();
    if constexpr (std::is_const_v<Byte>) {
      parallel_copy(shared + offset, host.data(), host.size());
    } else {
      parallel_copy(host.data(), shared + offset, host.size());
    }
    return true;
  } else {
    return false;
  }
}

/// The transfers of one queue on a back end without pinned memory: the driver does them all.
template <class B>
class Transfers {
 public:
  struct Shared {
    Shared(typename B::Context& /*context*/, const backend::DeviceInfo& /*info*/) {}
    HostBlocks host_blocks;
    std::atomic<std::size_t> active_queues{0};
  };

  Transfers(Shared& /*shared*/, typename B::Queue& queue, bool /*spare*/) : queue_(queue) {}

  /// Uploads const bytes, returning once they may be reused; or downloads others, after all earlier work.
  template <class Byte>
  void move(const typename B::Memory& memory, std::size_t offset, std::span<Byte> host) {
    transfer_directly(queue_, memory, offset, host);
  }

  /// The same for a HostBuffer's bytes, without waiting if the back end can.
  template <class Byte>
  void queue(const typename B::Memory& memory, std::size_t offset, std::span<Byte> host) {
    move(memory, offset, host);
  }

  /// Says that the queue has finished all its work.
  void restart() noexcept {}

  /// Says that the queue is about to be idle.
  void rest() noexcept {}

 private:
  typename B::Queue& queue_;
};

/// The same with pinned memory, choosing the quickest way by size.
template <backend::HasHostMemory B>
class Transfers<B> {
 public:
  struct Shared {
    Shared(typename B::Context& context, const backend::DeviceInfo& info)
        : stager(context), staged(!info.shares_host_memory), inline_upload(info.inline_upload) {}
    HostBlocks host_blocks;
    Stager<B> stager;
    bool staged;
    std::size_t inline_upload;
    std::atomic<std::size_t> active_queues{0};  ///< How many are not idle.
  };

  /// A `spare` queue gets no pinned ring, and keeps no other while it is idle.
  Transfers(Shared& shared, typename B::Queue& queue, bool spare)
      : shared_(shared), queue_(queue), spare_(spare), asked_for_ring_(spare) {}

  template <class Byte>
  void move(const typename B::Memory& memory, std::size_t offset, std::span<Byte> host) {
    const bool small = host.size() <= largest_ring_transfer;
    constexpr bool upload = std::is_const_v<Byte>;
    // A driver's own upload waits, which costs more than a small copy even where the device shares the host's memory.
    if (small && upload && (host.size() <= shared_.inline_upload || !has_ring())) {
      through_ring(plain_ring(), memory, offset, host);
    } else if (small && (shared_.staged || upload) && has_ring()) {
      through_ring(ring_, memory, offset, host);
    } else if (shared_.staged && !small && !shared_.host_blocks.holds(host)) {
      stage(memory, offset, host);
    } else {
      transfer_directly(queue_, memory, offset, host);
    }
  }

  template <class Byte>
  void queue(const typename B::Memory& memory, std::size_t offset, std::span<Byte> host) {
    if constexpr (std::is_const_v<Byte>) {
      queue_.write_async(memory, offset, host, nullptr);
    } else {
      queue_.read_async(memory, offset, host, nullptr);
    }
  }

  void restart() noexcept {
    ring_used_ = 0;
    if (lent_count_ != 0) shared_.stager.take_back(std::span(lent_).first(std::exchange(lent_count_, 0)));
  }

  void rest() noexcept {
    if (spare_) plain_ring_.reset();
  }

 private:
  using Ring = std::array<std::byte, ring_bytes>;

  bool has_ring() {
    if (!std::exchange(asked_for_ring_, true)) ring_ = shared_.stager.take_ring();
    return ring_ != nullptr;
  }

  std::byte* plain_ring() {
    if (plain_ring_ == nullptr) {
      plain_ring_.reset(new (std::nothrow) Ring);
      if (plain_ring_ == nullptr) fail_host_memory("an upload", ring_bytes);
    }
    return plain_ring_->data();
  }

  template <class Byte>
  void through_ring(std::byte* ring, const typename B::Memory& memory, std::size_t offset, std::span<Byte> host) {
    if (host.size() > ring_bytes - ring_used_) {
      queue_.wait();
      restart();
    }
    const std::span<std::byte> room(ring + ring_used_, host.size());
    ring_used_ += (host.size() + 255) / 256 * 256;
    if constexpr (std::is_const_v<Byte>) std::memcpy(room.data(), host.data(), host.size());
    queue(memory, offset, std::span<Byte>(room));
    if constexpr (!std::is_const_v<Byte>) {
      queue_.wait();
      std::memcpy(host.data(), room.data(), host.size());
    }
  }

  /// A kernel would wait for those of other queues, which the copy engine runs beside.
  bool copy_by_kernel([[maybe_unused]] bool wanted) {
    if constexpr (backend::HasCopyKernel<B>)
      return queue_.copy_by_kernel(wanted && shared_.active_queues.load(std::memory_order_relaxed) == 1);
    return false;
  }

  template <class Byte>
  [[gnu::noinline]] void stage(const typename B::Memory& memory, std::size_t offset, std::span<Byte> host) {
    constexpr bool upload = std::is_const_v<Byte>;
    const bool by_kernel = copy_by_kernel(host.size() <= largest_kernel_transfer());
    const OnExit back_to_engine([this] { copy_by_kernel(false); });
    std::byte* const room = by_kernel && host.size() <= largest_single_chunk ? room_for(host.size()) : nullptr;
    if (room == nullptr) return shared_.stager.transfer(queue_, memory, offset, host, by_kernel);
    const auto threads =
        static_cast<unsigned>(std::min<std::size_t>(host.size() / (32 * kibibyte), Crew::instance().size()));
    if constexpr (upload) copy_in_shares(room, host, threads, threads <= 4);
    queue(memory, offset, std::span<Byte>(room, host.size()));
    if constexpr (!upload) {
      queue_.wait();
      copy_in_shares(host.data(), {room, host.size()}, threads, false);
    }
  }

  /// Pinned memory that is this queue's until its next wait, and so needs no event; null if there is none.
  std::byte* room_for(std::size_t bytes) {
    if (lent_count_ == 0 || bytes > slot_bytes - lent_used_) {
      StagingSlot<B>* slot = lent_count_ < lent_.size() ? shared_.stager.lend(bytes) : nullptr;
      if (slot == nullptr) return nullptr;
      lent_[lent_count_++] = slot;
      lent_used_ = 0;
    }
    return lent_[lent_count_ - 1]->pinned.data() + std::exchange(lent_used_, lent_used_ + (bytes + 255) / 256 * 256);
  }

  Shared& shared_;
  typename B::Queue& queue_;
  std::byte* ring_ = nullptr;
  std::unique_ptr<Ring> plain_ring_;
  std::size_t ring_used_ = 0;  ///< Of both rings.
  std::array<StagingSlot<B>*, most_lent_slots> lent_{};
  std::size_t lent_count_ = 0;
  std::size_t lent_used_ = 0;  ///< Of the last of them.
  bool spare_;
  bool asked_for_ring_;
};

}  // namespace gputools::detail

#endif
