#ifndef GPUTOOLS_EXAMPLES_INTERPOLATE_INTERPOLATOR_HPP
#define GPUTOOLS_EXAMPLES_INTERPOLATE_INTERPOLATOR_HPP

#include <cstddef>
#include <gputools/core.hpp>
#include <span>
#include <vector>

#include "grid.hpp"

namespace interpolate {

/// B-splines of order 0 to 3, and Lanczos windows. The value is the number of taps on each axis.
enum class Method { nearest = 1, linear = 2, quadratic = 3, cubic = 4, lanczos3 = 6, lanczos4 = 8 };

/// Evaluates an array of 1 to 3 dimensions at scattered points. Its coefficients stay on the device between calls.
///
/// Sample `i` lies at coordinate `i`. A point is one coordinate for each axis, slowest first, and gives NaN unless all
/// are finite. Sizes that do not match throw `std::invalid_argument`. Every call waits for its work.
class Interpolator {
 public:
  /// Uploads `samples`, and prefilters them if the method needs it.
  Interpolator(const gputools::Device& device, std::span<const float> samples, const Shape& shape, Method method,
               Boundary boundary);

  /// Replaces the samples with as many that are on the device already.
  void load(const gputools::Slice<float>& samples);

  /// Fills `values` with one value for each point, all on the device.
  void evaluate(const gputools::Slice<float>& points, const gputools::Slice<float>& values) const;

  /// The same, from and to the host.
  [[nodiscard]] std::vector<float> evaluate(std::span<const float> points) const;

  /// Whether `count` points are enough to repay sorting them into tiles.
  [[nodiscard]] bool sorts(std::size_t count) const;

  /// A program whose `run` can make and read the buffers.
  [[nodiscard]] const gputools::Program& program() const { return program_; }

 private:
  void evaluate_by_tile(gputools::Scope& gpu, const gputools::Slice<float>& points,
                        const gputools::Slice<float>& values) const;

  Grid grid_;
  Method method_;
  gputools::Program program_;
  gputools::Buffer<float> coefficients_;
};

/// Linear interpolation by the texture unit, used like an Interpolator. A GPU keeps 8 bits of each fraction, so a
/// value may be off by 1/256 of the step between neighbouring samples, on each axis.
class TextureInterpolator {
 public:
  /// Uploads `samples` into an image.
  TextureInterpolator(const gputools::Device& device, std::span<const float> samples, const Shape& shape,
                      Boundary boundary);

  /// Fills `values` with one value for each point, all on the device.
  void evaluate(const gputools::Slice<float>& points, const gputools::Slice<float>& values) const;

  /// The same, from and to the host.
  [[nodiscard]] std::vector<float> evaluate(std::span<const float> points) const;

  /// A program whose `run` can make and read the buffers.
  [[nodiscard]] const gputools::Program& program() const { return program_; }

 private:
  Grid grid_;
  gputools::Program program_;
  gputools::Image<float> image_;
};

}  // namespace interpolate

#endif
