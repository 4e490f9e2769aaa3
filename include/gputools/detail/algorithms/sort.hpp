#ifndef GPUTOOLS_DETAIL_ALGORITHMS_SORT_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_SORT_HPP

// Radix sorts for numbers, and merge sorts for any order.

#include <gputools/detail/algorithms/checks.hpp>
#include <gputools/detail/algorithms/job.hpp>
#include <gputools/detail/algorithms/kernels.hpp>
#include <gputools/detail/algorithms/layout.hpp>
#include <gputools/detail/algorithms/operators.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace gputools::detail::algorithms {

inline constexpr std::size_t radix = 256;

/// What is sorted. Without values, their `type` is null.
struct Pairs {
  Operand keys;
  Operand values;

  [[nodiscard]] bool has_values() const noexcept { return values.type != nullptr; }
  [[nodiscard]] std::size_t pair_size() const noexcept {
    return keys.type->size + (has_values() ? values.type->size : 0);
  }
};

inline void set_pairs(Job& job, const Pairs& pairs, bool needs_spare) {
  job.output("key", pairs.keys, Slot::Kind::wide_output);
  if (pairs.has_values()) job.output("value", pairs.values);
  job.define("HAS_VALUES", pairs.has_values() ? 1 : 0);
  job.number("n", pairs.keys.size);
  job.scratch("spare_keys", needs_spare ? pairs.keys.memory.size : 0);
  job.scratch("spare_values", needs_spare ? pairs.values.memory.size : 0);
  job.include({kernels::pairs});
}

/// Gives the kernels digits.cl, and returns `pairs` with the keys as unsigned integers.
inline Pairs set_digits(Job& job, Pairs pairs, const Order& order) {
  static constexpr std::array bits{&element_type<std::uint8_t>, &element_type<std::uint16_t>,
                                   &element_type<std::uint32_t>, &element_type<std::uint64_t>};
  job.define("FLOATING", backend::is_floating(pairs.keys.type->scalar) ? 1 : 0);
  job.define("SIGNED", backend::is_signed(pairs.keys.type->scalar) ? 1 : 0);
  job.define("DESCENDING", order.descending ? 1 : 0);
  job.index_type(pairs.keys.size);
  job.include({kernels::digits});
  pairs.keys.type = bits[static_cast<std::size_t>(std::countr_zero(pairs.keys.type->size))];
  return pairs;
}

inline void radix_sort_tiles(const Call& call, Job& job, const Pairs& pairs) {
  const Tuning& tuning = call.tuning();
  const std::size_t n = pairs.keys.size;
  const std::size_t digits = pairs.keys.type->size;
  const std::size_t size = pairs.pair_size();
  const Shape& best = size <= 4 ? tuning.narrow_radix : tuning.wide_radix;
  const Shape shape = staged_shape(call, best, std::max<std::size_t>(size, 4), (best.group / lanes + 3) * radix * 4);
  const std::size_t each = std::max<std::size_t>(shape.bytes / std::max<std::size_t>(size, 4), 1);
  const std::size_t lone_each = std::min(each, tuning.lone_group_keys);
  const std::size_t tile = shape.group * each;
  // Portions share their status words, which keeps those under a twelfth of the smallest pairs.
  const std::size_t portions = std::max(divide_up(n, tuning.portion), divide_up(12 * radix * 4, tile * size));
  const std::size_t tiles = divide_up(divide_up(n, portions), tile);
  const bool sweeps = n > shape.group * lone_each;
  const std::size_t counted_tile = set_tiles(job, {shape.group, 64, shape.registers}, digits, digits);
  set_pairs(job, pairs, sweeps);
  job.include({kernels::counting, kernels::sub_group, kernels::onesweep});
  job.define("KEYS", each);
  job.define("LONE_KEYS", lone_each);
  job.define("WATCHED", tuning.watched_tiles);
  job.number("tiles", tiles);
  job.number("portions", portions);
  job.zeros("plan", sweeps ? 12 : 0);
  job.zeros("starts", sweeps ? (portions + 1) * digits * radix * index_size(n) : 0);
  job.scratch("status", sweeps ? tiles * radix * 4 : 0);
  const auto stage = staging(tile * size);
  if (!sweeps) return job.launch("gputools_sort_alone", 1, stage);
  const Runs runs = runs_of(n, counted_tile, shape.groups_per_unit * call.device().compute_units);
  job.launch("gputools_count_digits", runs.count, runs.length);
  for (std::size_t pass = 0; pass < std::max<std::size_t>(digits, 2); ++pass) {
    for (std::size_t portion = 0; portion < portions; ++portion) {
      job.launch("gputools_sweep", tiles, stage, pass, portion);
    }
  }
}

inline void radix_sort_runs(const Call& call, Job& job, const Pairs& pairs) {
  const std::size_t digits = pairs.keys.type->size;
  const std::size_t counts_size = radix * index_size(pairs.keys.size);
  const Runs runs = set_runs(call, job, pairs.keys.size, 12 * counts_size / pairs.pair_size());
  set_pairs(job, pairs, true);
  job.include({kernels::radix_runs});
  job.scratch("counts", runs.count * counts_size);
  job.zeros("sides", (digits + 2) * 4);
  for (std::size_t pass = 0; pass < digits; ++pass) {
    job.launch("gputools_count_digits", groups_for(job, runs), pass);
    job.launch("gputools_place_digits", 1, pass);
    job.launch("gputools_move_digits", groups_for(job, runs), pass);
  }
  job.launch("gputools_move_digits", groups_for(job, runs), digits);
}

/// Whether the first launch of a merge sort must write the spare side for the last to write the caller's.
constexpr bool starts_on_spare(std::size_t n, std::size_t first_width) noexcept {
  return std::bit_width(divide_up(n, first_width) - 1) % 2 != 0;
}

inline void merge_sort_tiles(Job& job, const Pairs& pairs, std::size_t each) {
  const std::size_t n = pairs.keys.size;
  const std::size_t tile = job.group() * each;
  const std::size_t tiles = divide_up(n, tile);
  set_pairs(job, pairs, tiles > 1);
  job.include({kernels::merge_path, kernels::merge_tiles});
  job.define("KEYS", each);
  job.scratch("splits", tiles > 1 ? tiles * 8 : 0);
  bool to_spare = starts_on_spare(n, tile);
  job.launch("gputools_sort_tiles", tiles, to_spare);
  for (std::size_t width = tile; width < n; width *= 2) {
    to_spare = !to_spare;
    job.launch("gputools_split_tiles", divide_up(tiles, job.group()), to_spare, width);
    job.launch("gputools_merge_tiles", tiles, to_spare, width);
  }
}

inline void merge_sort_runs(const Call& call, Job& job, const Pairs& pairs) {
  const std::size_t n = pairs.keys.size;
  const std::size_t stretch = call.tuning().insertion_sort;
  const std::size_t groups = groups_for(job, set_runs(call, job, n));
  set_pairs(job, pairs, true);
  job.include({kernels::merge_path, kernels::merge_runs});
  job.define("KEYS", stretch);
  bool to_spare = starts_on_spare(n, stretch);
  job.launch("gputools_sort_stretches", groups, to_spare);
  for (std::size_t width = stretch; width < n; width *= 2) {
    to_spare = !to_spare;
    job.launch("gputools_merge_runs", groups, to_spare, width);
  }
}

inline void merge_sort(const Call& call, Job& job, const Pairs& pairs, const Order& order) {
  job.function("precedes", order.less, element_type<bool>);
  const Tuning& tuning = call.tuning();
  if (!call.device().is_gpu || pairs.pair_size() > tuning.largest_tiled_element) {
    return merge_sort_runs(call, job, pairs);
  }
  job.set_group(std::bit_floor(portable_group(call, tuning.merge.group)), 1);
  // An odd number of keys for each item spreads a group's accesses over the banks of local memory.
  const std::size_t each =
      tuning.merge.bytes / std::max({pairs.keys.type->size, pairs.pair_size() / 2, std::size_t{4}});
  merge_sort_tiles(job, pairs, (std::max<std::size_t>(each, 1) - 1) | 1);
}

inline void sort(const Call& call, const Pairs& pairs, const Order& order) {
  if (pairs.has_values()) check_size(call.name, "the values", pairs.values, pairs.keys.size);
  check_apart(call.name, {pairs.keys, pairs.values}, {order.less});
  if (pairs.keys.size < 2) return;
  Job job(call);
  if (order.by_value && uses_tiles(call, {pairs.values})) {
    radix_sort_tiles(call, job, set_digits(job, pairs, order));
  } else if (order.by_value && !call.device().is_gpu) {
    radix_sort_runs(call, job, set_digits(job, pairs, order));
  } else {
    merge_sort(call, job, pairs, order);
  }
}

}  // namespace gputools::detail::algorithms

#endif
