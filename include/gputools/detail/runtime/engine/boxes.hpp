#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_BOXES_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_BOXES_HPP

#include <gputools/backend/command.hpp>
#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/memory/block.hpp>

#include <cstddef>
#include <cstdint>

namespace gputools::detail {

/// Calls `visit(from, to)` with the offsets of each row.
template <class F>
void for_each_row(const backend::BoxCopy& box, F visit) {
  for (std::size_t z = 0; z < box.extent[2]; ++z) {
    for (std::size_t y = 0; y < box.extent[1]; ++y) visit(box.from.at(y, z), box.to.at(y, z));
  }
}

/// Whether the two boxes share a byte. Their offsets count from the starts of the blocks.
inline bool overlap(BlockCore* from, BlockCore* to, const backend::BoxCopy& box) noexcept {
  const auto [width, height, depth] = box.extent;
  const auto bounds = [&](BlockCore* block, const backend::BoxEnd& end) {
    return Range{block, end.offset, end.at(box.extent[1] - 1, box.extent[2] - 1) + box.extent[0] - end.offset};
  };
  if (!overlap(bounds(from, box.from), bounds(to, box.to))) return false;
  // The rows of each rise through memory, so one pass over both will do.
  for (std::size_t source = 0, target = 0; source < height * depth && target < height * depth;) {
    const Range read{from, box.from.at(source % height, source / height), width};
    const Range written{to, box.to.at(target % height, target / height), width};
    if (overlap(read, written)) return true;
    ++(address_of(read) < address_of(written) ? source : target);
  }
  return false;
}

/// Whether the driver takes `box` as one call. CUDA's pitches have 31 bits, and OpenCL wants the two ends of a copy
/// within one buffer to have the same.
template <class B>
bool is_one_call(const backend::BoxCopy& box, bool within_one_space) noexcept {
  const bool alike = box.from.row_pitch == box.to.row_pitch && box.from.plane_pitch == box.to.plane_pitch;
  return backend::HasBoxCopies<B> && (box.from.row_pitch | box.to.row_pitch) <= INT32_MAX &&
         (alike || !within_one_space);
}

}  // namespace gputools::detail

#endif
