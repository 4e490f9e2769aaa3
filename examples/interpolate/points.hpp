#ifndef GPUTOOLS_EXAMPLES_INTERPOLATE_POINTS_HPP
#define GPUTOOLS_EXAMPLES_INTERPOLATE_POINTS_HPP

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grid.hpp"

namespace interpolate {

/// The coordinates in a table with one point on each line: `z y x`, `y x` or `x`, by the number of `dimensions`.
/// docs/examples.md states the rules. Throws `std::runtime_error` with the number and text of a line that breaks one.
std::vector<double> parse_points(std::string_view text, std::size_t dimensions);

/// The same for a file, or for standard input if `path` is `-`. Errors name the file.
std::vector<double> read_points(const std::string& path, std::size_t dimensions);

/// The points in single precision. Whole periods are taken off first, so a far-away point keeps its fraction.
std::vector<float> narrow_points(std::span<const double> points, const Grid& grid);

}  // namespace interpolate

#endif
