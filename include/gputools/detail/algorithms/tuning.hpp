#ifndef GPUTOOLS_DETAIL_ALGORITHMS_TUNING_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_TUNING_HPP

// Every number that was found by measuring.

#include <cstddef>

namespace gputools::detail::algorithms {

/// How a kernel is laid out on a GPU.
struct Shape {
  std::size_t group;                ///< Items in a group.
  std::size_t bytes;                ///< What an item holds at a time. An element counts as at least 4.
  std::size_t groups_per_unit = 0;  ///< The most groups for each compute unit, where a group takes many tiles.
  std::size_t registers = 0;
};

/// The numbers for NVIDIA were measured on an H200, and those for CPUs on PoCL.
struct Tuning {
  Shape assign{256, 32};
  Shape reduce{512, 64, 16};
  Shape scan{256, 256};
  Shape select{256, 128};
  Shape reduce_by_key{256, 128};
  Shape segments{256, 64, 16};
  Shape histogram{1024, 128, 2};
  Shape sort_keys{256, 128, 4};
  Shape sort_pairs{384, 180, 2};
  Shape merge{256, 68};

  std::size_t pause = 0;
  std::size_t watched_batches = 8;
  std::size_t look = 4;                                 ///< The tiles that a radix sort looks back over at a time.
  std::size_t portion = std::size_t{1} << 28;           ///< The most keys that it sweeps in one launch.
  std::size_t short_segment = 64;                       ///< The longest segment that one lane totals alone.
  std::size_t largest_tiled_element = 64;               ///< Larger ones do not fit in a group's memory, and go by runs.
  std::size_t histogram_slots = 8192;                   ///< Counters in a group's memory.
  std::size_t insertion_sort = 8;                       ///< The keys that a merge sort by runs starts from.
  std::size_t cpu_run = 32768, cpu_runs = 256;          ///< The shortest run of a CPU's item, and the most runs.
  std::size_t gpu_run = 256, gpu_runs = 16384;          ///< The same where a GPU goes by runs.
  std::size_t gpu_group = 256, gpu_group_of_runs = 64;  ///< Items in a group where no Shape applies.
};

}  // namespace gputools::detail::algorithms

#endif
