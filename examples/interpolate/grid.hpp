#ifndef GPUTOOLS_EXAMPLES_INTERPOLATE_GRID_HPP
#define GPUTOOLS_EXAMPLES_INTERPOLATE_GRID_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace interpolate {

/// The lengths of one to three axes, slowest first.
using Shape = std::vector<std::size_t>;

/// How the samples `a b c d` continue past their ends.
enum class Boundary {
  mirror,    ///< `c b [a b c d] c b`
  reflect,   ///< `b a [a b c d] d c`
  periodic,  ///< `c d [a b c d] a b`
};

/// Beyond this length a float cannot point between two samples.
inline constexpr std::size_t max_length = std::size_t{1} << 23;

/// The most samples, and the most points in one call: kernels index with 32 bits.
inline constexpr std::size_t max_count = std::size_t{1} << 30;

/// The number of samples. Throws `std::invalid_argument` for a shape that is empty or past the limits.
inline std::size_t sample_count(const Shape& shape) {
  if (shape.empty() || shape.size() > 3) {
    throw std::invalid_argument("expected 1 to 3 dimensions, got " + std::to_string(shape.size()));
  }
  std::size_t count = 1;
  for (const std::size_t length : shape) {
    if (length == 0 || length > max_length) {
      throw std::invalid_argument("expected an axis of 1 to 2^23 samples, got " + std::to_string(length));
    }
    count *= length;
    if (count > max_count) throw std::invalid_argument("more than the limit of 2^30 samples");
  }
  return count;
}

/// An axis with its boundary rule, laid out as in axis.cl.
struct Axis {
  std::int32_t length = 1;
  std::int32_t period = 1;
  std::int32_t turn = 0;
  std::int32_t stride = 0;

  /// Where in the array the sample at `index` lies, for any index from 0 up.
  [[nodiscard]] std::size_t offset_of(std::int32_t index) const {
    const std::int32_t position = index % period;
    return static_cast<std::size_t>(position < length ? position : turn - position) * static_cast<std::size_t>(stride);
  }
};

/// A shape with its boundary rule, laid out as in axis.cl. Throws as `sample_count` does.
struct Grid {
  Grid(const Shape& shape, Boundary boundary) : dimensions(static_cast<std::int32_t>(shape.size())) {
    auto stride = static_cast<std::int32_t>(sample_count(shape));
    for (std::size_t i = 0; i < shape.size(); ++i) {
      const auto n = static_cast<std::int32_t>(shape[i]);
      stride /= n;
      Axis& axis = axes[axes.size() - shape.size() + i];
      switch (boundary) {
        case Boundary::mirror: axis = {n, std::max(2 * n - 2, 1), 2 * n - 2, stride}; break;
        case Boundary::reflect: axis = {n, 2 * n, 2 * n - 1, stride}; break;
        case Boundary::periodic: axis = {n, n, 0, stride}; break;
      }
    }
  }

  /// The number of samples.
  [[nodiscard]] std::size_t size() const {
    std::size_t count = 1;
    for (const Axis& axis : axes) count *= static_cast<std::size_t>(axis.length);
    return count;
  }

  /// Throws `std::invalid_argument` unless the grid has `count` samples.
  void check_samples(std::size_t count) const {
    if (count == size()) return;
    throw std::invalid_argument("expected " + std::to_string(size()) + " samples, got " + std::to_string(count));
  }

  /// Throws `std::invalid_argument` unless `coordinates` numbers make exactly `count` points.
  void check_points(std::size_t coordinates, std::size_t count) const {
    if (count > max_count) throw std::invalid_argument("more than the limit of 2^30 points");
    const std::size_t expected = count * static_cast<std::size_t>(dimensions);
    if (coordinates == expected) return;
    throw std::invalid_argument("expected " + std::to_string(expected) + " coordinates for " + std::to_string(count) +
                                " values, got " + std::to_string(coordinates));
  }

  std::array<Axis, 3> axes{};  ///< z, y and x. Those that the shape lacks come first, and have length 1.
  std::int32_t dimensions;
};

}  // namespace interpolate

#endif
