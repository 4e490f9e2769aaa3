#ifndef GPUTOOLS_BENCHMARKS_ALGORITHMS_TASKS_HPP
#define GPUTOOLS_BENCHMARKS_ALGORITHMS_TASKS_HPP

// What is timed, in terms that every contender understands.

#include <cstddef>
#include <functional>

enum class Task {
  sum,
  scan,
  copy_if,
  histogram,
  sort_32,
  sort_64,
  sort_pairs_32,
  sort_pairs_64,
  sort_small_keys,
  merge_sort,
  reduce_by_key,
  segmented_reduce,
  float_scan,
  dot,
};

/// A task's buffers: device pointers for CUB and Thrust, and `cl_mem`s for Boost.Compute. `extra` has values, offsets
/// or the second factor. A sort finds a fresh copy of its input in `out`, and may sort there or from `in`.
struct Memory {
  std::size_t n;
  std::size_t segments;
  void* in;
  void* extra;
  void* out;
  void* extra_out;
};

/// Does a task once and waits. It returns the sum or the count if the task has one. It is empty if a library lacks
/// the task.
using Contender = std::function<double()>;

Contender with_cub(Task task, const Memory& memory);
Contender with_thrust(Task task, const Memory& memory);
Contender with_boost(Task task, const Memory& memory, void* queue);

#endif
