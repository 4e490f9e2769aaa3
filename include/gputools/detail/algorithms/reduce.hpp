#ifndef GPUTOOLS_DETAIL_ALGORITHMS_REDUCE_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_REDUCE_HPP

// Reductions and scans.

#include <gputools/detail/algorithms/checks.hpp>
#include <gputools/detail/algorithms/job.hpp>
#include <gputools/detail/algorithms/kernels.hpp>
#include <gputools/detail/algorithms/layout.hpp>
#include <gputools/detail/algorithms/operators.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace gputools::detail::algorithms {

inline void set_operation(Job& job, const Operation& op) {
  job.function("op", op.function, *op.function.type);
  job.value("identity", *op.function.type, op.identity);
  job.define("COMMUTES", op.commutes ? 1 : 0);
}

/// Gives the kernels `in` and the monoid of `op`.
inline void set_fold(Job& job, const Operand& in, const Operation& op) {
  job.sequence("in", in, *op.function.type);
  set_operation(job, op);
  job.include({kernels::fold, kernels::sub_group});
}

/// Reduces `in` by the monoid that `job` has been given.
inline void launch_reduction(const Call& call, Job& job, const Operand& in, bool tiled, Range result,
                             const ElementType* result_type = nullptr) {
  job.number("n", in.size);
  job.memory("result", result, result_type);
  if (!tiled) {
    job.include({kernels::runs, kernels::range, kernels::reduce});
    launch_totals(call, job, in.size, result.size);
    return;
  }
  const Shape& shape = call.tuning().reduce;
  const std::size_t sub_groups = shape.group / lanes;
  const std::size_t tile = set_tiles(job, shape, widest_read(in), std::max(widest_read(in), in.type->size));
  const Runs runs = runs_of(in.size, tile, shape.groups_per_unit * call.device().compute_units);
  job.include({kernels::range, kernels::reduce});
  job.number("run", runs.length / sub_groups);
  job.scratch("totals", runs.count * result.size);
  job.zeros("arrived", 4);
  job.launch("gputools_reduce", runs.count);
}

inline void reduce_into(const Call& call, const Operand& in, const Operand& out, const Operation& op) {
  check_size(call.name, "the output", out, 1);
  check_apart(call.name, {out}, {in, op.function});
  Job job(call);
  set_fold(job, in, op);
  launch_reduction(call, job, in, uses_tiles(call, {in, out}), out.memory, out.type);
}

/// Waits, and stores the total at `total`.
inline void reduce(const Call& call, const Operand& in, const Operation& op, void* total) {
  const Scratch result = call.workspace().result(call.name, op.function.type->size);
  reduce_into(call, in, {op.function.type, 1, result.range}, op);
  call.queue().read(call.name, result.range, total);
}

/// Waits, and returns the index of the first smallest or `largest` number.
inline std::size_t find_extreme(const Call& call, const Operand& in, bool largest) {
  const Scratch result = call.workspace().result(call.name, size_with_index(8, *in.type));
  Job job(call);
  job.sequence("in", in);
  job.function("precedes", order_of_numbers(*in.type, largest).less, element_type<bool>);
  job.equality(*in.type);
  job.define("COMMUTES", 1);
  job.include({kernels::extremum, kernels::sub_group});
  launch_reduction(call, job, in, uses_tiles(call, {in}), result.range);
  std::uint64_t index = 0;
  call.queue().read(call.name, {result.range.block, result.range.offset, sizeof index}, &index);
  return std::min<std::size_t>(index, in.size);
}

inline void scan(const Call& call, const Operand& in, const Operand& out, const Operation& op, bool inclusive) {
  check_size(call.name, "the output", out, in.size);
  check_apart(call.name, out, in, true);
  check_apart(call.name, out, op.function);
  if (in.size == 0) return;
  Job job(call);
  set_fold(job, in, op);
  job.output("out", out, Slot::Kind::wide_output);
  job.number("n", in.size);
  job.define("INCLUSIVE", inclusive ? 1 : 0);
  const bool packs = op.packed != nullptr && !call.device().is_gpu;
  job.define("PACKED", packs ? 1 : 0);
  if (packs) {
    job.type("packed", *op.packed);
    job.function("packed_op", {op.packed, 0, {}, op.function.formula}, *op.packed);
  }
  const std::size_t size = out.type->size;
  if (uses_tiles(call, {in, out})) {
    const std::size_t tile = set_tiles(job, call.tuning().scan, std::max(widest_read(in), size), size);
    job.include({kernels::status, kernels::look_back, kernels::scan_tiles});
    launch_look_back(call, job, "gputools_scan_tiles", divide_up(in.size, tile), size);
  } else if (!call.device().is_gpu && !reads_from(in, out.memory.block)) {
    const std::size_t run = call.tuning().cpu_runs.shortest;
    job.set_group(1, 1);
    job.number("run", run);
    job.define("CHAINED", 1);
    job.include({kernels::status, kernels::range, kernels::scan_runs});
    job.zeros("started", 4);
    set_status(job, 2 * divide_up(in.size, run), size);
    job.launch("gputools_scan_chain", divide_up(in.size, run));
  } else {
    job.define("CHAINED", 0);
    job.include({kernels::runs, kernels::range, kernels::scan_runs});
    job.launch("gputools_scan_runs", groups_for(job, launch_totals(call, job, in.size, size)));
  }
}

inline void segmented_reduce(const Call& call, const Operand& in, const Operand& offsets, const Operand& out,
                             const Operation& op) {
  check_size(call.name, "the offsets", offsets, out.size + 1);
  check_apart(call.name, {out}, {in, offsets, op.function});
  if (out.size == 0) return;
  Job job(call);
  set_fold(job, in, op);
  job.sequence("offsets", offsets, element_type<std::uint64_t>);
  job.output("out", out);
  job.number("n", in.size);
  job.number("segments", out.size);
  job.faults(true);
  const std::size_t steps = in.size + out.size;
  if (uses_tiles(call, {in, out})) {
    const Shape& shape = call.tuning().segments;
    const std::size_t tile = set_tiles(job, shape, widest_read(in), std::max(widest_read(in), out.type->size));
    // A short path is cut finer, so that it still keeps the device busy.
    const std::size_t units = call.device().compute_units;
    const std::size_t step = std::min(tile, runs_of(steps, 2 * shape.group, units).length);
    const Runs groups = runs_of(steps, step, shape.groups_per_unit * units);
    job.include({kernels::status, kernels::range, kernels::segments});
    job.number("run", groups.length / (shape.group / lanes));
    job.define("SHORT_SEGMENT", call.tuning().short_segment);
    set_status(job, groups.count * (shape.group / lanes), out.type->size);
    job.launch("gputools_reduce_shares", groups.count);
  } else {
    const Runs shares = set_runs(call, job, steps);
    job.include({kernels::range, kernels::segments});
    job.scratch("continued", shares.count * 8);
    job.scratch("carries", shares.count * out.type->size);
    job.launch("gputools_reduce_shares", groups_for(job, shares));
    if (shares.count > 1) job.launch("gputools_add_carries", groups_for(job, shares));
  }
}

}  // namespace gputools::detail::algorithms

#endif
