#ifndef GPUTOOLS_DETAIL_ALGORITHMS_TUNING_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_TUNING_HPP

// Every number that was found by measuring.

#include <cstddef>

namespace gputools::detail::algorithms {

/// How a kernel is laid out on a GPU.
struct Shape {
  std::size_t group;                ///< Items in a group.
  std::size_t bytes;                ///< What an item holds at a time. An element counts as at least 4.
  std::size_t registers = 0;        ///< A limit for each item, where one more would cost a group its room; else 0.
  std::size_t groups_per_unit = 0;  ///< The most groups for each compute unit, where a group takes many tiles.
};

/// How long an item's run is, where the kernels go by runs.
struct RunShape {
  std::size_t group;     ///< Items in a group.
  std::size_t shortest;  ///< Elements in a run.
  std::size_t most;      ///< Runs in a launch.
};

/// The numbers for NVIDIA were measured on an H100 and an H200, and those for CPUs on PoCL.
struct Tuning {
  // clang-format off
  //                    group  bytes  registers  groups per unit
  Shape assign         {  256,    32};
  Shape reduce         {  512,    64,         0,  16};
  Shape scan           {  512,   128,        64};
  Shape select         {  512,   128,        64};
  Shape reduce_by_key  {  512,   128,        64};
  Shape segments       {  256,    64,         0,   8};
  Shape histogram      { 1024,   128,         0,   2};
  Shape narrow_radix   {  384,    96,        80,   2};  // Where a key and its value have up to 4 bytes.
  Shape wide_radix     {  256,   288,       128,   4};
  Shape merge          {  256,    68};

  //                    group  shortest   most
  RunShape cpu_runs    {    1,    32768,   256};
  RunShape gpu_runs    {   64,      256, 16384};
  // clang-format on

  std::size_t plain_group = 256;               ///< Items in a GPU's group where no shape applies.
  std::size_t largest_tiled_element = 64;      ///< Larger ones do not fit in a group's memory, and go by runs.
  std::size_t watched_batches = 4;             ///< The batches that a scan looks back over at a time.
  std::size_t watched_tiles = 4;               ///< The tiles that a radix sort looks back over at a time.
  std::size_t portion = std::size_t{1} << 28;  ///< The most keys that it sweeps in one launch.
  std::size_t lone_group_keys = 12;            ///< The most keys for each item where one group sorts them all.
  std::size_t insertion_sort = 8;              ///< The keys that a merge sort by runs starts from.
  std::size_t short_segment = 64;              ///< The longest segment that one lane totals alone.
  std::size_t histogram_slots = 8192;          ///< Counters in a group's memory.
};

}  // namespace gputools::detail::algorithms

#endif
