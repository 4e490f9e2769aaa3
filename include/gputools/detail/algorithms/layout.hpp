#ifndef GPUTOOLS_DETAIL_ALGORITHMS_LAYOUT_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_LAYOUT_HPP

// How work is shared out. On NVIDIA each group takes *tiles*, which its items hold in registers. Elsewhere each item
// takes a *run* of consecutive elements, and waits for no other.

#include <gputools/detail/algorithms/job.hpp>
#include <gputools/detail/algorithms/tuning.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <initializer_list>

namespace gputools::detail::algorithms {

inline constexpr std::size_t lanes = 32;

/// Whether to use the kernels for NVIDIA, given the operands that a tile would hold.
inline bool uses_tiles(const Call& call, std::initializer_list<Operand> operands) {
  const backend::DeviceInfo& device = call.device();
  const std::size_t limit = call.tuning().largest_tiled_element;
  return device.is_gpu && device.compute_capability.has_value() &&
         std::all_of(operands.begin(), operands.end(), [limit](const Operand& operand) {
           return operand.type == nullptr || operand.type->size <= limit;
         });
}

/// Lays out tiles, and returns the elements in one. A wide access moves 16 bytes of the `widest` elements in memory,
/// and an item keeps `held` bytes for each element.
inline std::size_t set_tiles(Job& job, const Shape& shape, std::size_t widest, std::size_t held) {
  const std::size_t each = std::clamp<std::size_t>(shape.bytes / std::max<std::size_t>(held, 4), 1, 64);
  const std::size_t width = std::bit_floor(std::clamp<std::size_t>(widest == 0 ? 4 : 16 / widest, 1, each));
  job.set_group(shape.group, lanes, held <= 8 ? shape.registers : 0);  // Large elements need more.
  job.define("WIDTH", width);
  job.define("ROWS", each / width);
  return shape.group * width * (each / width);
}

/// Consecutive parts of the input.
struct Runs {
  std::size_t length;
  std::size_t count;  ///< At least 1.
};

/// At most `most` runs, whose length is a multiple of `step`.
constexpr Runs runs_of(std::size_t n, std::size_t step, std::size_t most) noexcept {
  const std::size_t length = std::max<std::size_t>(divide_up(divide_up(n, most), step), 1) * step;
  return {length, std::max<std::size_t>(divide_up(n, length), 1)};
}

/// The size of a group for kernels that need no sub-groups.
inline std::size_t portable_group(const Call& call, std::size_t on_gpu) noexcept {
  return call.device().is_gpu ? std::min(on_gpu, call.device().limits.max_group_size) : 1;
}

/// Lays out one run for each item, of `shortest` elements or more, and gives the kernels `c.run`.
inline Runs set_runs(const Call& call, Job& job, std::size_t n, std::size_t shortest = 0) {
  const RunShape& shape = call.device().is_gpu ? call.tuning().gpu_runs : call.tuning().cpu_runs;
  const Runs runs = runs_of(n, std::max(shortest, shape.shortest), shape.most);
  job.set_group(portable_group(call, shape.group), 1);
  job.number("run", runs.length);
  return runs;
}

inline std::size_t groups_for(const Job& job, const Runs& runs) noexcept { return divide_up(runs.count, job.group()); }

/// Launches a kernel that goes over `n` indices by `FOR_EACH`.
inline void launch_for_each(const Call& call, Job& job, std::string_view kernel, std::size_t n) {
  const Tuning& tuning = call.tuning();
  job.set_group(portable_group(call, tuning.plain_group), 1);
  job.number("n", n);
  if (!call.device().is_gpu) return job.launch(kernel, runs_of(n, 8 * tuning.plain_group, tuning.cpu_runs.most).count);
  job.launch(kernel, std::min(divide_up(n, job.group()), tuning.gpu_runs.most));
}

/// Queues the two launches of runs.cl, for totals of `total_size` bytes.
inline Runs launch_totals(const Call& call, Job& job, std::size_t n, std::size_t total_size) {
  const Runs runs = set_runs(call, job, n);
  job.scratch("totals", (runs.count + 1) * total_size);
  job.launch("gputools_total_runs", groups_for(job, runs));
  job.launch("gputools_scan_totals", 1);
  return runs;
}

/// Gives status.cl its slots, for totals of `total_size` bytes.
inline void set_status(Job& job, std::size_t count, std::size_t total_size) {
  job.zeros("status", count * divide_up(total_size, 4) * 8);
}

/// Local memory for a kernel to stage a tile in. It is an argument, since CUDA allows that more than a variable.
inline LocalBuffer<Vector<std::uint32_t, 4>> staging(std::size_t bytes) {
  return LocalBuffer<Vector<std::uint32_t, 4>>(divide_up(bytes, 16));
}

/// `shape`, with at most 32 elements for each item, and no more than can be staged beside `reserved` bytes.
inline Shape staged_shape(const Call& call, Shape shape, std::size_t held, std::size_t reserved = 4096) noexcept {
  const std::size_t room = call.device().limits.local_memory - reserved;
  while (shape.group * held > room) shape.group /= 2;
  shape.bytes = std::min({shape.bytes, 32 * std::max<std::size_t>(held, 4), room / shape.group});
  return shape;
}

/// Launches a kernel that uses look_back.cl, for totals of `total_size` bytes.
template <class... More>
void launch_look_back(const Call& call, Job& job, std::string_view kernel, std::size_t tiles, std::size_t total_size,
                      const More&... more) {
  job.define("WATCHED", call.tuning().watched_batches);
  set_status(job, tiles + 2 * divide_up(tiles, lanes), total_size);
  job.launch(kernel, tiles, more...);
}

/// The size of a struct of an integer of `index_size` bytes and a `value`.
constexpr std::size_t size_with_index(std::size_t index_size, const ElementType& value) noexcept {
  const std::size_t alignment = std::max(index_size, value.alignment);
  return alignment + divide_up(value.size, alignment) * alignment;
}

constexpr std::size_t index_size(std::size_t largest) noexcept { return largest <= UINT32_MAX ? 4 : 8; }

}  // namespace gputools::detail::algorithms

#endif
