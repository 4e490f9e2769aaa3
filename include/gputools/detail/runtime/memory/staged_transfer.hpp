#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_STAGED_TRANSFER_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_STAGED_TRANSFER_HPP

// Drivers copy ordinary host memory at a sixth of the speed of pinned memory, because one thread moves it through a
// buffer of theirs. Staging does the same on many threads, while the device copies the chunks that are ready.
//
// Only the caller speaks to the driver. Threads that queued their own chunks would sleep on the driver's lock, which
// doubles the time of a few mebibytes.

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/memory/backoff.hpp>
#include <gputools/detail/runtime/memory/copy_past_cache.hpp>
#include <gputools/detail/runtime/memory/crew.hpp>
#include <gputools/detail/support/on_exit.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>

namespace gputools::detail {

inline constexpr std::size_t kibibyte = std::size_t{1} << 10;
inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
inline constexpr std::size_t slot_bytes = 2 * mebibyte;

/// The device copies chunks, one to a slot. A thread copies a piece of a chunk at a time.
struct StagingPlan {
  std::size_t chunk;
  std::size_t chunks;
  std::size_t piece;
  unsigned helpers;
  bool past_cache;  ///< Whether to fill the slots with copy_past_cache().
};

/// The host and the device work at once except on the first and last chunks, but each chunk costs driver calls.
inline StagingPlan plan_staging(std::size_t bytes, unsigned cpus, bool uploads, bool by_kernel) noexcept {
  const std::size_t chunk = std::clamp(std::bit_floor(bytes / 4), 128 * kibibyte, slot_bytes);
  const std::size_t piece = std::clamp(chunk / 16, 32 * kibibyte, (by_kernel ? 64 : 128) * kibibyte);
  const std::size_t threads = std::clamp<std::size_t>(bytes / (64 * kibibyte), 1, cpus);
  // Many threads that all bypass the cache for long take the memory's bandwidth from the device. A kernel reads the
  // cores' caches well enough.
  const bool past_cache = uploads && ((bytes < 32 * mebibyte && !by_kernel) || threads <= 4);
  return {chunk, (bytes - 1) / chunk + 1, piece, static_cast<unsigned>(threads - 1), past_cache};
}

/// For paths that already have an error to report, or nobody to report one to.
template <class Queue>
void wait_quietly(Queue& queue) noexcept {
  try {
    queue.wait();
  } catch (...) {  // A fault of the device shows again at its next use.
  }
}

template <class B>
struct StagingSlot {
  explicit StagingSlot(typename B::Context& context) : pinned(context.allocate_host(slot_bytes)), copied(context) {}

  bool idle() {
    if (busy_on != nullptr && copied.done()) busy_on = nullptr;
    return busy_on == nullptr;
  }

  void wait() {
    if (busy_on != nullptr) copied.wait();
    busy_on = nullptr;
  }

  typename B::HostMemory pinned;
  typename B::Event copied;
  const typename B::Queue* busy_on = nullptr;  ///< The queue that may still be copying from it or to it.
};

/// The host's half of a transfer: threads copy the pieces of the chunks that have been opened.
class PieceCopier : Immovable {
 public:
  static constexpr std::size_t widest_window = 12;

  PieceCopier(const StagingPlan& plan, std::size_t bytes, std::size_t window) noexcept
      : plan_(plan), bytes_(bytes), window_(window), pieces_((bytes - 1) / plan.piece + 1) {}

  [[nodiscard]] std::size_t size_of(std::size_t chunk) const noexcept {
    return std::min(plan_.chunk, bytes_ - chunk * plan_.chunk);
  }

  /// Chunks are opened in order, each after the one `window` before it is done.
  void open(std::size_t chunk, const std::byte* from, std::byte* to) noexcept {
    Chunk& entry = chunks_[chunk % window_];
    const std::size_t pieces = (size_of(chunk) - 1) / plan_.piece + 1;
    entry.from = from;
    entry.to = to;
    entry.left.store(pieces, std::memory_order_relaxed);
    open_.fetch_add(pieces, std::memory_order_release);
  }

  [[nodiscard]] bool done(std::size_t chunk) const noexcept {
    return chunks_[chunk % window_].left.load(std::memory_order_acquire) == 0;
  }

  /// Returns false if no piece is to be had now.
  [[gnu::noinline]] bool copy_one() noexcept {
    std::size_t piece = next_.load(std::memory_order_relaxed);
    do {
      if (piece >= open_.load(std::memory_order_acquire)) return false;
    } while (!next_.compare_exchange_weak(piece, piece + 1, std::memory_order_relaxed));
    const std::size_t start = piece * plan_.piece;
    Chunk& entry = chunks_[start / plan_.chunk % window_];
    std::byte* const to = entry.to + start % plan_.chunk;
    const std::span from(entry.from + start % plan_.chunk, std::min(plan_.piece, bytes_ - start));
    plan_.past_cache ? copy_past_cache(from, to) : void(std::memcpy(to, from.data(), from.size()));
    entry.left.fetch_sub(1, std::memory_order_release);
    return true;
  }

  /// A helper's whole job.
  void operator()(unsigned /*place*/) noexcept {
    for (Backoff backoff; next_.load(std::memory_order_relaxed) < pieces_;) {
      copy_one() ? void(backoff = {}) : backoff.wait();
    }
  }

  /// Makes the helpers leave.
  void stop() noexcept { next_.store(pieces_, std::memory_order_relaxed); }

 private:
  struct alignas(64) Chunk {
    const std::byte* from = nullptr;
    std::byte* to = nullptr;
    std::atomic<std::size_t> left{0};
  };

  StagingPlan plan_;
  std::size_t bytes_;
  std::size_t window_;
  std::size_t pieces_;
  alignas(64) std::atomic<std::size_t> next_{0};
  std::atomic<std::size_t> open_{0};
  std::array<Chunk, widest_window> chunks_{};
};

/// One upload of const bytes, or download of others, through slots that it uses in rotation.
template <class B, class Byte>
class StagedTransfer : Immovable {
 public:
  StagedTransfer(typename B::Queue& queue, const typename B::Memory& memory, std::size_t offset, std::span<Byte> host,
                 const StagingPlan& plan, std::span<StagingSlot<B>*> slots) noexcept
      : copier_(plan, host.size(), slots.size()),
        queue_(queue),
        memory_(memory),
        offset_(offset),
        host_(host),
        plan_(plan),
        slots_(slots) {}

  void run() {
    // After a failure the events say nothing of the copies, which may be running.
    OnExit make_safe([this] {
      wait_quietly(queue_);
      for (StagingSlot<B>* used : slots_) used->busy_on = nullptr;
    });
    Crew::instance().share(
        plan_.helpers, [this] { lead(); }, copier_);
    make_safe.dismiss();
  }

 private:
  static constexpr bool uploads = std::is_const_v<Byte>;

  StagingSlot<B>& slot(std::size_t chunk) const noexcept { return *slots_[chunk % slots_.size()]; }

  void lead() {
    const OnExit stop([this] { copier_.stop(); });
    for (Backoff backoff; advance();) {
      if (copier_.copy_one()) {
        backoff = {};
      } else if (opened_ == copied_ || (!uploads && opened_ < queued_)) {
        slot(opened_).wait();
      } else {
        backoff.wait();
      }
    }
  }

  /// Does all that needs no waiting. Returns false once the host's part is over.
  bool advance() {
    while (copied_ < opened_ && copier_.done(copied_)) ++copied_;
    const std::size_t room = std::min(copied_ + slots_.size(), plan_.chunks);
    while (queued_ < (uploads ? copied_ : room)) queue_chunk(queued_++);
    for (; opened_ < room && slot(opened_).idle(); ++opened_) {
      Byte* const outside = host_.data() + opened_ * plan_.chunk;
      if constexpr (uploads) {
        copier_.open(opened_, outside, slot(opened_).pinned.data());
      } else {
        copier_.open(opened_, slot(opened_).pinned.data(), outside);
      }
    }
    return copied_ < plan_.chunks;
  }

  void queue_chunk(std::size_t chunk) {
    StagingSlot<B>& used = slot(chunk);
    const std::span<Byte> bytes(used.pinned.data(), copier_.size_of(chunk));
    if constexpr (uploads) {
      queue_.write_async(memory_, offset_ + chunk * plan_.chunk, bytes, &used.copied);
    } else {
      queue_.read_async(memory_, offset_ + chunk * plan_.chunk, bytes, &used.copied);
    }
    used.busy_on = &queue_;
  }

  PieceCopier copier_;
  typename B::Queue& queue_;
  const typename B::Memory& memory_;
  std::size_t offset_;
  std::span<Byte> host_;
  StagingPlan plan_;
  std::span<StagingSlot<B>*> slots_;
  // How many chunks have been given to the device, opened to the threads, and finished by the threads.
  std::size_t queued_ = 0;
  std::size_t opened_ = 0;
  std::size_t copied_ = 0;
};

}  // namespace gputools::detail

#endif
