#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_PARALLEL_COPY_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_PARALLEL_COPY_HPP

#include <gputools/detail/runtime/memory/crew.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>

namespace gputools::detail {

/// `memcpy`, with a thread for each 2 MiB. A shorter share would end before its thread woke.
inline void parallel_copy(std::byte* to, const std::byte* from, std::size_t size) {
  constexpr std::size_t piece = std::size_t{512} << 10;
  const auto threads = static_cast<unsigned>(std::min<std::size_t>(size / (4 * piece), Crew::most_threads));
  if (threads < 2) return static_cast<void>(std::memcpy(to, from, size));
  std::atomic<std::size_t> next{0};
  auto work = [&]() noexcept {
    for (std::size_t at = next.fetch_add(piece); at < size; at = next.fetch_add(piece)) {
      std::memcpy(to + at, from + at, std::min(piece, size - at));
    }
  };
  Crew::instance().share(threads - 1, work, work);
}

}  // namespace gputools::detail

#endif
