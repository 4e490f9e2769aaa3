#ifndef GPUTOOLS_EXAMPLES_COMMON_PARALLEL_HPP
#define GPUTOOLS_EXAMPLES_COMMON_PARALLEL_HPP

#include <algorithm>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace examples {

/// The number of processors that this process may run on.
inline std::size_t thread_count() {
#ifdef __linux__
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<std::size_t>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Splits 0..n-1 into one share for each thread, calls `body(begin, end)` on them all at once, and waits.
/// An exception from any share is thrown here.
template <typename Body>
void parallel_ranges(std::size_t n, const Body& body, std::size_t threads = thread_count()) {
  if (n == 0) return;
  const std::size_t shares = std::clamp<std::size_t>(threads, 1, n);
  const auto run_share = [&](std::size_t share) { body(n * share / shares, n * (share + 1) / shares); };
  std::vector<std::future<void>> others;
  for (std::size_t share = 1; share < shares; ++share)
    others.push_back(std::async(std::launch::async, run_share, share));
  run_share(0);
  for (std::future<void>& other : others) other.get();
}

/// Calls `body(i)` for each `i` below `n`, on all threads, and waits.
template <typename Body>
void parallel_for(std::size_t n, const Body& body, std::size_t threads = thread_count()) {
  parallel_ranges(
      n,
      [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) body(i);
      },
      threads);
}

}  // namespace examples

#endif
