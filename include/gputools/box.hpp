#ifndef GPUTOOLS_BOX_HPP
#define GPUTOOLS_BOX_HPP

#include <gputools/backend/command.hpp>
#include <gputools/error.hpp>
#include <gputools/grid.hpp>

#include <cstddef>

namespace gputools {

/// Where a box lies in an array that is stored row after row, and plane after plane.
struct BoxPlace {
  Extent shape{};   ///< The whole array: `{width, height}` or `{width, height, depth}`.
  Extent corner{};  ///< The box's first element; 0 on an axis that is not given.
};

namespace detail {

/// Checks that a box of `size` lies at `place` in `count` elements, and says where it does in bytes.
inline backend::BoxEnd locate_box(const char* call, const char* end, const BoxPlace& place, const Extent& size,
                                  std::size_t count, std::size_t element_size) {
  const Extent& shape = place.shape;
  const bool empty = shape[0] == 0 || shape[1] == 0 || shape[2] == 0;
  if (!empty && shape[0] > count / shape[1] / shape[2]) {
    fail(ErrorCode::out_of_range, {call, ": the ", end, " has ", count, " elements, too few for a shape of ", shape[0],
                                   'x', shape[1], 'x', shape[2]});
  }
  backend::BoxEnd located{0, shape[0] * element_size, shape[0] * shape[1] * element_size};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::size_t start = axis < place.corner.dimensions() ? place.corner[axis] : 0;
    if (start > shape[axis] || size[axis] > shape[axis] - start) {
      fail(ErrorCode::out_of_range, {call, ": ", size[axis], " elements from ", "xyz"[axis], " = ", start,
                                     " do not fit in the ", end, "'s ", shape[axis]});
    }
    located.offset += start * (axis == 0 ? element_size : axis == 1 ? located.row_pitch : located.plane_pitch);
  }
  return located;
}

/// Its offsets count from the first element of each end.
template <class T>
backend::BoxCopy box_copy(const char* call, std::size_t from_count, const BoxPlace& from, std::size_t to_count,
                          const BoxPlace& to, const Extent& size) {
  return {locate_box(call, "source", from, size, from_count, sizeof(T)),
          locate_box(call, "destination", to, size, to_count, sizeof(T)),
          {size[0] * sizeof(T), size[1], size[2]}};
}

}  // namespace detail
}  // namespace gputools

#endif
