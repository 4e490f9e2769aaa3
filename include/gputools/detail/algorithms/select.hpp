#ifndef GPUTOOLS_DETAIL_ALGORITHMS_SELECT_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_SELECT_HPP

// The calls that keep some elements, and count them.

#include <gputools/detail/algorithms/checks.hpp>
#include <gputools/detail/algorithms/job.hpp>
#include <gputools/detail/algorithms/kernels.hpp>
#include <gputools/detail/algorithms/layout.hpp>
#include <gputools/detail/algorithms/operators.hpp>
#include <gputools/detail/algorithms/reduce.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace gputools::detail::algorithms {

/// A count that the host will wait for.
class Count {
 public:
  explicit Count(const Call& call) : call_(call), result_(call.workspace().result(call.name, sizeof(std::uint64_t))) {}

  [[nodiscard]] Operand operand() const { return result_.as<std::uint64_t>(); }

  [[nodiscard]] std::size_t get() const {
    std::uint64_t count = 0;
    call_.queue().read(call_.name, result_.range, &count);
    return count;
  }

 private:
  const Call& call_;
  Scratch result_;
};

/// Gives the kernels what they need to count up to `n` elements, of which the output has `room` for so many.
inline void set_count(Job& job, std::size_t n, std::size_t room, const Operand& count) {
  const std::uint64_t largest = largest_of(count.type->scalar);
  job.index_type(n);
  job.number("n", n);
  job.number("room", room);
  job.number("largest_count", largest);
  job.output("count", count);
  job.faults(n > std::min<std::uint64_t>(room, largest));
}

/// Gives the kernels the blocks of a scan.
inline void include_scan(Job& job, bool tiled) {
  tiled ? job.include({kernels::status, kernels::look_back}) : job.include({kernels::runs});
}

enum class Selection : std::uint8_t { copy_if, partition, unique };

/// `unique` has no `keep`.
inline void select(const Call& call, Selection kind, const Operand& in, const Operand& keep, const Operand& out,
                   const Operand& count) {
  if (kind != Selection::unique) check_size(call.name, "`keep`", keep, in.size);
  if (kind == Selection::partition) check_size(call.name, "the output", out, in.size);
  check_size(call.name, "the count", count, 1);
  check_apart(call.name, {out, count}, {in, keep});
  if (in.size == 0) return call.workspace().clear(count.memory);

  // In one pass, a partition must know beforehand where the rejected elements start.
  const bool tiled = uses_tiles(call, {in, out});
  Scratch all_kept;
  if (tiled && kind == Selection::partition) {
    all_kept = call.workspace().scratch(call.name, 8);
    Job job(call);
    job.sequence("in", keep, element_type<bool>);
    job.type("index", element_type<std::uint64_t>);
    job.define("COMMUTES", 1);
    job.include({kernels::counting, kernels::sub_group});
    launch_reduction(call, job, keep, true, all_kept.range);
  }

  Job job(call);
  job.sequence("in", in, kind == Selection::unique ? *in.type : *out.type);
  kind == Selection::unique ? job.equality(*in.type) : job.sequence("keep", keep, element_type<bool>);
  job.output("out", out);
  job.define("UNIQUE", kind == Selection::unique ? 1 : 0);
  job.define("PARTITION", kind == Selection::partition ? 1 : 0);
  set_count(job, in.size, out.size, count);
  job.include({kernels::counting, kernels::sub_group});
  include_scan(job, tiled);
  job.include({kernels::select});
  if (tiled) {
    const std::size_t held = std::max(in.type->size, out.type->size);
    const std::size_t widest = std::max(widest_read(in), kind == Selection::unique ? 0 : widest_read(keep));
    const std::size_t tile = set_tiles(job, staged_shape(call, call.tuning().select, held), widest, held);
    job.memory("all_kept", all_kept.range);
    launch_look_back(call, job, "gputools_select_tiles", divide_up(in.size, tile), index_size(in.size),
                     staging(tile * held));
  } else {
    job.launch("gputools_select_runs", groups_for(job, launch_totals(call, job, in.size, index_size(in.size))));
  }
}

/// Waits, and returns the count.
inline std::size_t select(const Call& call, Selection kind, const Operand& in, const Operand& keep,
                          const Operand& out) {
  const Count count(call);
  select(call, kind, in, keep, out, count.operand());
  return count.get();
}

inline void reduce_by_key(const Call& call, const Operand& keys, const Operand& in, const Operand& out_keys,
                          const Operand& out, const Operation& op, const Operand& count) {
  check_size(call.name, "the input", in, keys.size);
  check_size(call.name, "the output", out, out_keys.size);
  check_size(call.name, "the count", count, 1);
  check_apart(call.name, {out_keys, out, count}, {keys, in, op.function});
  if (in.size == 0) return call.workspace().clear(count.memory);
  const bool tiled = uses_tiles(call, {keys, in, out});
  Job job(call);
  job.sequence("in", keys);
  job.equality(*keys.type);
  job.sequence("values", in, *out.type);
  set_operation(job, op);
  job.output("out_keys", out_keys);
  job.output("out", out);
  set_count(job, in.size, out.size, count);
  job.include({kernels::keyed, kernels::sub_group});
  include_scan(job, tiled);
  job.include({kernels::reduce_by_key});
  const std::size_t total_size = size_with_index(index_size(in.size), *out.type);
  if (tiled) {
    const std::size_t held = std::max<std::size_t>(keys.type->size, 4) + std::max<std::size_t>(out.type->size, 4);
    const std::size_t widest = std::max(widest_read(keys), widest_read(in));
    const std::size_t tile = set_tiles(job, staged_shape(call, call.tuning().reduce_by_key, held), widest, held);
    launch_look_back(call, job, "gputools_reduce_tiles_by_key", divide_up(in.size, tile), total_size,
                     staging(tile * held));
  } else {
    job.launch("gputools_reduce_runs_by_key", groups_for(job, launch_totals(call, job, in.size, total_size)));
  }
}

}  // namespace gputools::detail::algorithms

#endif
