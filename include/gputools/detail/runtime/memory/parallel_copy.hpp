#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_PARALLEL_COPY_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_PARALLEL_COPY_HPP

#include <gputools/detail/runtime/memory/copy_past_cache.hpp>
#include <gputools/detail/runtime/memory/crew.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <span>

namespace gputools::detail {

/// `memcpy`, with a thread for each 256 KiB. One core is slow to fetch what a kernel has left in the caches of many.
inline void parallel_copy(std::byte* to, const std::byte* from, std::size_t size) {
  constexpr std::size_t piece = std::size_t{64} << 10;
  const auto threads = static_cast<unsigned>(std::min<std::size_t>(size / (4 * piece), Crew::most_threads));
  if (threads < 2) return static_cast<void>(std::memcpy(to, from, size));
  std::atomic<std::size_t> next{0};
  auto work = [&](unsigned /*place*/ = 0) noexcept {
    for (std::size_t at = next.fetch_add(piece); at < size; at = next.fetch_add(piece)) {
      std::memcpy(to + at, from + at, std::min(piece, size - at));
    }
  };
  Crew::instance().share(threads - 1, work, work);
}

/// A copy of a few microseconds, in one share for each of `threads`. Each copies the share of its own place, which may
/// still be in its cache, and the caller also takes any whose thread has not come.
inline void copy_in_shares(std::byte* to, std::span<const std::byte> from, unsigned threads, bool past_cache) {
  struct alignas(64) Share {
    std::atomic<bool> claimed{false};
  };
  std::array<Share, Crew::most_threads> shares{};
  const std::size_t length = (from.size() / threads + 64) / 64 * 64;
  auto copy = [&](unsigned share) noexcept {
    const std::size_t start = std::min(share * length, from.size());
    if (shares[share].claimed.load(std::memory_order_relaxed) ||
        shares[share].claimed.exchange(true, std::memory_order_relaxed))
      return;
    const std::span part = from.subspan(start, std::min(length, from.size() - start));
    past_cache ? copy_past_cache(part, to + start) : void(std::memcpy(to + start, part.data(), part.size()));
  };
  const auto lead = [&] {
    for (unsigned share = 0; share < threads; ++share) copy(share);
  };
  Crew::instance().share(threads - 1, lead, copy);
}

}  // namespace gputools::detail

#endif
