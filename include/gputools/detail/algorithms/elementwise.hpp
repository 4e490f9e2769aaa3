#ifndef GPUTOOLS_DETAIL_ALGORITHMS_ELEMENTWISE_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_ELEMENTWISE_HPP

// The calls that treat each element by itself.

#include <gputools/detail/algorithms/checks.hpp>
#include <gputools/detail/algorithms/job.hpp>
#include <gputools/detail/algorithms/kernels.hpp>
#include <gputools/detail/algorithms/layout.hpp>
#include <gputools/detail/algorithms/operators.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace gputools::detail::algorithms {

inline void assign(const Call& call, const Operand& out, const Operand& in) {
  check_size(call.name, "the output", out, in.size);
  check_apart(call.name, out, in, true);
  if (in.size == 0) return;
  Job job(call);
  job.sequence("in", in, *out.type);
  job.output("out", out, Slot::Kind::wide_output);
  job.include({kernels::assign});
  if (!uses_tiles(call, {in, out})) return launch_for_each(call, job, "gputools_assign", in.size);
  const std::size_t widest = std::max(widest_read(in), out.type->size);
  const std::size_t tile = set_tiles(job, call.tuning().assign, widest, widest);
  job.number("n", in.size);
  job.launch("gputools_assign", divide_up(in.size, tile));
}

/// Gathers, or else scatters.
inline void permute(const Call& call, const Operand& in, const Operand& indices, const Operand& out, bool gathers) {
  check_size(call.name, gathers ? "the output" : "the input", gathers ? out : in, indices.size);
  check_apart(call.name, {out}, {in, indices});
  if (indices.size == 0) return;
  Job job(call);
  job.sequence("in", in, *out.type);
  job.sequence("indices", indices, element_type<std::uint64_t>);
  job.output("out", out);
  job.number("room", gathers ? in.size : out.size);
  job.define("GATHER", gathers ? 1 : 0);
  job.faults(true);
  job.include({kernels::permute});
  launch_for_each(call, job, "gputools_permute", indices.size);
}

/// Finds upper bounds, or else lower ones.
inline void search(const Call& call, const Operand& sorted, const Operand& needles, const Operand& out,
                   const Order& order, bool upper) {
  check_size(call.name, "the output", out, needles.size);
  check_apart(call.name, {out}, {sorted, needles, order.less});
  if (needles.size == 0) return;
  Job job(call);
  job.sequence("sorted", sorted, *order.less.type);
  job.sequence("needles", needles, *order.less.type);
  job.function("precedes", order.less, element_type<bool>);
  job.output("out", out);
  job.number("length", sorted.size);
  job.number("largest_index", largest_of(out.type->scalar));
  job.define("UPPER", upper ? 1 : 0);
  job.faults(sorted.size > largest_of(out.type->scalar));
  job.include({kernels::search});
  launch_for_each(call, job, "gputools_search", needles.size);
}

}  // namespace gputools::detail::algorithms

#endif
