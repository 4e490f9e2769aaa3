#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_PREFAULT_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_PREFAULT_HPP

#include <gputools/detail/runtime/memory/crew.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace gputools::detail {

/// Touches each page of raw storage. A vector's reserved room is ours to write, though a sanitizer may not think so.
[[gnu::no_sanitize_address]] inline void touch_pages(volatile char* begin, std::size_t size) noexcept {
  for (std::size_t i = 0; i < size; i += 4096) begin[i] = 0;
}

/// Maps fresh memory on several threads, in huge pages where it can. One thread's page faults would cost ten times
/// the transfer that fills it.
inline void prefault(void* data, std::size_t size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (size < 4 * huge_page) return;
  const std::size_t lead = (0 - reinterpret_cast<std::uintptr_t>(data)) % huge_page;
  char* const first = static_cast<char*>(data) + lead;
  const std::size_t pages = (size - lead) / huge_page;
#ifdef __linux__
  static_cast<void>(::madvise(first, pages * huge_page, MADV_HUGEPAGE));
#endif
  std::atomic<std::size_t> next{0};
  auto work = [&](unsigned /*place*/ = 0) noexcept {
    for (std::size_t page = next++; page < pages; page = next++) touch_pages(first + page * huge_page, huge_page);
  };
  Crew::instance().share(static_cast<unsigned>(std::min<std::size_t>(pages / 2, Crew::most_threads)), work, work);
}

}  // namespace gputools::detail

#endif
