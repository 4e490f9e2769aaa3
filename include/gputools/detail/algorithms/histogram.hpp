#ifndef GPUTOOLS_DETAIL_ALGORITHMS_HISTOGRAM_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_HISTOGRAM_HPP

#include <gputools/detail/algorithms/checks.hpp>
#include <gputools/detail/algorithms/job.hpp>
#include <gputools/detail/algorithms/kernels.hpp>
#include <gputools/detail/algorithms/layout.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace gputools::detail::algorithms {

/// `counts` has 32 or 64 bits, and cannot overflow.
inline void count_bins(const Call& call, const Operand& bins, const Operand& counts) {
  const Tuning& tuning = call.tuning();
  const backend::DeviceInfo& device = call.device();
  const std::size_t slots = std::min(tuning.histogram_slots, std::bit_floor(device.limits.local_memory / 4 - 64));
  const bool few = counts.size <= slots;
  const bool tiled = uses_tiles(call, {bins});
  Job job(call);
  job.sequence("in", bins);
  job.output("out", counts);
  job.include({kernels::histogram});
  job.define("SLOTS", slots);
  job.define("FEW", few ? 1 : 0);
  job.define("CLEARS", few && tiled ? 1 : 0);
  std::size_t step = tuning.cpu_runs.shortest;
  if (tiled) {
    step = set_tiles(job, tuning.histogram, widest_read(bins), widest_read(bins));
  } else {
    job.set_group(portable_group(call, tuning.plain_group), 1);
  }
  // A group's own counts have 32 bits.
  const std::size_t most = std::max(tuning.histogram.groups_per_unit * device.compute_units, (bins.size >> 31) + 1);
  const Runs runs = runs_of(bins.size, step, most);
  const std::size_t copies = std::clamp<std::size_t>(slots / counts.size, 1, device.is_gpu ? lanes : 4);
  job.number("n", bins.size);
  job.number("run", runs.length);
  job.number("bins", counts.size);
  job.number("copies", std::bit_floor(copies));
  few&& tiled ? job.zeros("cleared", 4) : call.workspace().clear(counts.memory);
  job.launch("gputools_histogram", runs.count);
}

inline void histogram(const Call& call, const Operand& bins, const Operand& counts) {
  check_apart(call.name, {counts}, {bins});
  if (counts.size == 0) return;
  const std::uint64_t largest = largest_of(counts.type->scalar);
  if (counts.type->size >= 4 && bins.size <= largest) return count_bins(call, bins, counts);
  const Scratch wide = call.workspace().scratch(call.name, counts.size * 8);
  count_bins(call, bins, wide.as<std::uint64_t>());
  Job job(call);
  job.sequence("in", wide.as<std::uint64_t>());
  job.output("out", counts);
  job.number("largest_count", largest);
  job.faults(bins.size > largest);
  job.include({kernels::narrow});
  launch_for_each(call, job, "gputools_narrow", counts.size);
}

}  // namespace gputools::detail::algorithms

#endif
