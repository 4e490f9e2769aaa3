#ifndef GPUTOOLS_TESTS_INTERPOLATE_REFERENCE_HPP
#define GPUTOOLS_TESTS_INTERPOLATE_REFERENCE_HPP

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include "common/parallel.hpp"
#include "common/splitmix64.hpp"
#include "interpolate/interpolator.hpp"

namespace interpolate {

/// `count` seeded numbers from `least` up to `most`.
inline std::vector<float> random_floats(std::uint64_t seed, std::size_t count, double least, double most) {
  examples::SplitMix64 random(seed);
  std::vector<float> numbers(count);
  for (float& number : numbers) number = static_cast<float>(least + (most - least) * random.uniform());
  return numbers;
}

/// The largest difference between two lists. A NaN on one side alone counts as infinite.
inline double largest_difference(std::span<const float> a, std::span<const float> b) {
  double largest = a.size() == b.size() ? 0 : INFINITY;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (std::isnan(a[i]) != std::isnan(b[i])) return INFINITY;
    if (!std::isnan(a[i])) largest = std::max<double>(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

/// Interpolation on all the host's processors. Unlike the kernels, it filters whole lines from exact starting values.
/// Tests use it in double precision, and the benchmarks time it in single.
template <typename Real>
class CpuInterpolator {
 public:
  CpuInterpolator(std::span<const float> samples, const Shape& shape, Method method, Boundary boundary)
      : shape_(shape.begin(), shape.end()), method_(method), boundary_(boundary), coefficients_(samples.size()) {
    load(samples);
  }

  void load(std::span<const float> samples) {
    examples::parallel_for(samples.size(), [&](std::size_t i) { coefficients_[i] = samples[i]; });
    if (method_ != Method::quadratic && method_ != Method::cubic) return;
    auto stride = static_cast<Index>(samples.size());
    for (const Index n : shape_) {
      stride /= n;
      if (n > 1) filter_axis(n, stride);
    }
  }

  void evaluate(std::span<const float> points, std::span<float> values) const {
    switch (method_) {
      case Method::nearest: return evaluate_with<1>(points, values);
      case Method::linear: return evaluate_with<2>(points, values);
      case Method::quadratic: return evaluate_with<3>(points, values);
      case Method::cubic: return evaluate_with<4>(points, values);
      case Method::lanczos3: return evaluate_with<6>(points, values);
      case Method::lanczos4: return evaluate_with<8>(points, values);
    }
  }

  [[nodiscard]] std::vector<float> evaluate(std::span<const float> points) const {
    std::vector<float> values(points.size() / shape_.size());
    evaluate(points, values);
    return values;
  }

 private:
  using Index = std::ptrdiff_t;

  template <std::size_t Count>
  struct Taps {
    std::array<Index, Count> offsets{};
    std::array<Real, Count> weights{1};
    std::size_t used = 1;
  };

  [[nodiscard]] Index period(Index n) const {
    if (boundary_ == Boundary::periodic || n == 1) return n;
    return boundary_ == Boundary::mirror ? 2 * n - 2 : 2 * n;
  }

  [[nodiscard]] Index fold(Index i, Index n) const {
    if (i >= 0 && i < n) return i;
    const Index m = (i % period(n) + period(n)) % period(n);
    return m < n ? m : period(n) - m - (boundary_ == Boundary::reflect ? 1 : 0);
  }

  void filter_axis(Index n, Index stride) {
    const auto length = static_cast<std::size_t>(n);
    examples::parallel_ranges(coefficients_.size() / length, [&](std::size_t begin, std::size_t end) {
      std::vector<Real> storage(length);
      Real* const line = storage.data();
      for (auto l = static_cast<Index>(begin); l < static_cast<Index>(end); ++l) {
        Real* const start = coefficients_.data() + l / stride * stride * n + l % stride;
        for (Index i = 0; i < n; ++i) line[i] = start[i * stride];
        filter_line(line, n);
        for (Index i = 0; i < n; ++i) start[i * stride] = line[i];
      }
    });
  }

  void filter_line(Real* c, Index n) const {
    const bool cubic = method_ == Method::cubic;
    const auto z = static_cast<Real>(cubic ? std::sqrt(3.0) - 2 : std::sqrt(8.0) - 3);
    // The sum over all k of z^k times an element. Later terms are below double precision.
    const auto series = [&](Index first, Index step) {
      Real sum = 0;
      for (Index k = 28; k >= 0; --k) sum = z * sum + c[fold(first + k * step, n)];
      return sum;
    };
    for (Index i = 0; i < n; ++i) c[i] *= static_cast<Real>(cubic ? 6 : 8);
    c[0] = series(0, -1);
    for (Index i = 1; i < n; ++i) c[i] += z * c[i - 1];
    switch (boundary_) {
      case Boundary::mirror: c[n - 1] = z / (z * z - 1) * (c[n - 1] + z * c[n - 2]); break;
      case Boundary::reflect: c[n - 1] *= z / (z - 1); break;
      case Boundary::periodic: c[n - 1] = -z * series(n - 1, 1); break;
    }
    for (Index i = n - 2; i >= 0; --i) c[i] = z * (c[i + 1] - c[i]);
  }

  template <std::size_t Count>
  static Real weight(Real t) {
    const auto sinc = [](Real x) {
      const Real angle = std::numbers::pi_v<Real> * x;
      return x == 0 ? 1 : std::sin(angle) / angle;
    };
    switch (Count) {
      case 1: return 1;
      case 2: return 1 - t;
      case 3: return 2 * t < 1 ? (3 - 4 * t * t) / 4 : (3 - 2 * t) * (3 - 2 * t) / 8;
      case 4: return t < 1 ? Real{2} / 3 - t * t + t * t * t / 2 : (2 - t) * (2 - t) * (2 - t) / 6;
      default: return sinc(t) * sinc(2 * t / Count);
    }
  }

  template <std::size_t Count>
  [[nodiscard]] Taps<Count> taps_at(double x, Index n, Index stride) const {
    if (std::abs(x) > 1e9) x = std::fmod(x, static_cast<double>(period(n)));
    const Index first = static_cast<Index>(std::floor(Count % 2 == 1 ? x + 0.5 : x)) - Index{(Count - 1) / 2};
    Taps<Count> taps{.used = Count};
    Real total = 0;
    for (std::size_t k = 0; k < Count; ++k) {
      const Index i = first + static_cast<Index>(k);
      taps.offsets[k] = fold(i, n) * stride;
      taps.weights[k] = weight<Count>(static_cast<Real>(std::abs(x - static_cast<double>(i))));
      total += taps.weights[k];
    }
    if constexpr (Count > 4) {
      for (Real& w : taps.weights) w /= total;
    }
    return taps;
  }

  template <std::size_t Count>
  void evaluate_with(std::span<const float> points, std::span<float> values) const {
    const std::size_t dimensions = shape_.size();
    examples::parallel_for(values.size(), [&](std::size_t p) {
      values[p] = NAN;
      std::array<Taps<Count>, 3> axes{};
      auto stride = static_cast<Index>(coefficients_.size());
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        const float coordinate = points[p * dimensions + axis];
        if (!std::isfinite(coordinate)) return;
        stride /= shape_[axis];
        axes[3 - dimensions + axis] = taps_at<Count>(coordinate, shape_[axis], stride);
      }
      const auto& [z, y, x] = axes;
      Real sum = 0;
      for (std::size_t k = 0; k < z.used; ++k) {
        for (std::size_t j = 0; j < y.used; ++j) {
          const Real* const row = coefficients_.data() + z.offsets[k] + y.offsets[j];
          Real along = 0;
          for (std::size_t i = 0; i < Count; ++i) along += x.weights[i] * row[x.offsets[i]];
          sum += z.weights[k] * y.weights[j] * along;
        }
      }
      values[p] = static_cast<float>(sum);
    });
  }

  std::vector<Index> shape_;
  Method method_;
  Boundary boundary_;
  std::vector<Real> coefficients_;
};

}  // namespace interpolate

#endif
