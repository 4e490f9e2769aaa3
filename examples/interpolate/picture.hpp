#ifndef GPUTOOLS_EXAMPLES_INTERPOLATE_PICTURE_HPP
#define GPUTOOLS_EXAMPLES_INTERPOLATE_PICTURE_HPP

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "nifti.hpp"

namespace interpolate {

/// The points of a square picture of `side` by `side` pixels, top row first. They lie on a tilted plane through the
/// volume's centre, or on the plane itself of a 2-D array. Points outside the array are NaN.
/// Throws `std::invalid_argument` for a 1-D array.
std::vector<float> oblique_slice(const Volume& volume, std::size_t side);

/// A grey PNG file of `values` in rows of `width`. The greatest value is white. The lowest twentieth are black, as
/// are values that are not finite.
std::vector<std::uint8_t> encode_png(std::span<const float> values, std::size_t width);

}  // namespace interpolate

#endif
