#ifndef GPUTOOLS_DETAIL_TUNING_MODEL_HPP
#define GPUTOOLS_DETAIL_TUNING_MODEL_HPP

// Guesses how fast an untried choice is from those that were tried. It is a Gaussian process, computed as in
// algorithm 2.1 of Rasmussen and Williams, "Gaussian Processes for Machine Learning" (2006).

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace gputools::detail::tuning {

/// For each parameter, the rank of a choice's value: from 0 for the smallest to 1 for the largest.
using Position = std::vector<double>;

struct Observation {
  Position position;
  double speed;  ///< In any unit. 0 for a choice that was dropped.
};

class SpeedModel {
 public:
  /// Takes time cubic in the number of observations, of which there must be at least one.
  explicit SpeedModel(std::vector<Observation> observations) : seen_(std::move(observations)) {
    std::vector<double> speeds;
    for (const Observation& observation : seen_) {
      std::vector<double> row = solve(similarities(observation.position));
      row.push_back(std::sqrt(1 + noise - dot(row, row)));
      cholesky_.push_back(std::move(row));
      speeds.push_back(observation.speed);
    }
    weights_ = solve(standardised(std::move(speeds)));
  }

  /// The expected speed at `position` plus a bonus for doubt, so that unlike choices are tried too. Only its order
  /// counts.
  [[nodiscard]] double promise(const Position& position) const {
    const std::vector<double> known = solve(similarities(position));
    return dot(known, weights_) + curiosity * std::sqrt(std::max(1 - dot(known, known), 0.0));
  }

 private:
  // benchmarks/tune shows their effect on recorded times.
  static constexpr double noise = 0.01;
  static constexpr double curiosity = 1;
  static constexpr double falloff = 4;

  static double dot(const std::vector<double>& shorter, const std::vector<double>& other) {
    return std::inner_product(shorter.begin(), shorter.end(), other.begin(), 0.0);
  }

  /// With mean 0 and variance 1, unless all are equal.
  static std::vector<double> standardised(std::vector<double> values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    for (double& value : values) value -= mean;
    const double deviation = std::sqrt(dot(values, values) / count);
    for (double& value : values) value /= deviation > 0 ? deviation : 1;
    return values;
  }

  /// How like `position` each observation is that has a row so far: 1 at the same place, and falling with distance.
  [[nodiscard]] std::vector<double> similarities(const Position& position) const {
    std::vector<double> result(cholesky_.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
      double distance = 0;
      for (std::size_t axis = 0; axis < position.size(); ++axis) {
        distance += std::abs(position[axis] - seen_[i].position[axis]);
      }
      result[i] = std::exp(-falloff * distance / static_cast<double>(position.size()));
    }
    return result;
  }

  /// Forward substitution with the rows so far.
  [[nodiscard]] std::vector<double> solve(const std::vector<double>& right) const {
    std::vector<double> result;
    result.reserve(cholesky_.size());
    for (const std::vector<double>& row : cholesky_) {
      result.push_back((right[result.size()] - dot(result, row)) / row.back());
    }
    return result;
  }

  std::vector<Observation> seen_;
  std::vector<std::vector<double>> cholesky_;  // The lower triangle, by rows.
  std::vector<double> weights_;
};

}  // namespace gputools::detail::tuning

#endif
