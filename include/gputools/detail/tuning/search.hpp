#ifndef GPUTOOLS_DETAIL_TUNING_SEARCH_HPP
#define GPUTOOLS_DETAIL_TUNING_SEARCH_HPP

// Decides which choices to try. It sees a choice as a *point*: a number whose digits are the indices of the
// parameters' values, with the last parameter's the lowest.

#include <gputools/detail/tuning/model.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <set>
#include <utility>
#include <vector>

namespace gputools::detail::tuning {

using Point = std::size_t;

/// Each parameter's values.
using Axes = std::vector<std::vector<std::int64_t>>;

/// Each parameter's value at `point`.
inline std::vector<std::int64_t> values_at(Point point, const Axes& axes) {
  std::vector<std::int64_t> values(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0; point /= axes[axis].size()) {
    values[axis] = axes[axis][point % axes[axis].size()];
  }
  return values;
}

/// With a budget for all points, it gives them in order. Otherwise it gives the first, a few at random, and then those
/// that a SpeedModel finds most promising.
class Search {
 public:
  /// `allowed` is not empty.
  Search(Axes axes, const std::vector<Point>& allowed, std::size_t budget, std::uint64_t seed)
      : axes_(std::move(axes)),
        untried_(allowed.begin(), allowed.end()),
        order_(allowed),
        budget_(std::min(budget, allowed.size())),
        random_(seed) {
    if (!is_whole()) std::shuffle(order_.begin() + 1, order_.end(), random_);
  }

  [[nodiscard]] std::size_t budget() const noexcept { return budget_; }

  /// Up to `most` points that can be tried side by side; none once the budget is spent. Report each before asking
  /// again.
  std::vector<Point> next(std::size_t most) {
    const std::size_t given = results_.size();
    const std::size_t unguided = is_whole() ? budget_ : std::min(budget_, std::max<std::size_t>(budget_ / 5, 4));
    std::vector<Point> points;
    for (std::size_t i = given; i < std::min(unguided, given + most); ++i) points.push_back(order_[i]);
    if (points.empty() && given < budget_) points = most_promising(std::min({most, guided_batch, budget_ - given}));
    for (const Point point : points) untried_.erase(point);
    return points;
  }

  /// `speed` is in any unit, and 0 for a point that was dropped.
  void report(Point point, double speed) { results_.emplace_back(speed, point); }

 private:
  static constexpr std::size_t guided_batch = 4;  // More would build faster, and learn less often.
  // These bound the time that one decision takes, however large the space and the budget are.
  static constexpr std::size_t most_observations = 200;
  static constexpr std::size_t random_candidates = 1000;
  static constexpr std::size_t leaders = 5;

  [[nodiscard]] bool is_whole() const noexcept { return budget_ == order_.size(); }

  [[nodiscard]] Position position_of(Point point) const {
    Position position;
    const std::vector<std::int64_t> values = values_at(point, axes_);
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      const std::vector<std::int64_t>& all = axes_[axis];
      const auto smaller =
          std::count_if(all.begin(), all.end(), [&](std::int64_t other) { return other < values[axis]; });
      if (all.size() > 1) position.push_back(static_cast<double>(smaller) / static_cast<double>(all.size() - 1));
    }
    return position;
  }

  /// Adds the points that differ from `point` in one parameter.
  void add_neighbours(Point point, std::set<Point>& points) const {
    std::size_t stride = 1;
    for (std::size_t axis = axes_.size(); axis-- > 0; stride *= axes_[axis].size()) {
      const Point first = point - point / stride % axes_[axis].size() * stride;
      for (std::size_t digit = 0; digit < axes_[axis].size(); ++digit) points.insert(first + digit * stride);
    }
  }

  std::vector<Point> most_promising(std::size_t count) {
    std::sort(results_.rbegin(), results_.rend());  // Fastest first.
    std::vector<Observation> observations;
    std::set<Point> candidates{*untried_.begin()};
    for (const auto& [speed, point] : results_) {
      if (observations.size() < leaders) add_neighbours(point, candidates);
      if (observations.size() < most_observations) observations.push_back({position_of(point), speed});
    }
    for (std::size_t i = 0; i < random_candidates; ++i) candidates.insert(order_[random_() % order_.size()]);

    const SpeedModel model(std::move(observations));
    std::vector<std::pair<double, Point>> ranked;
    for (const Point point : candidates) {
      if (untried_.contains(point)) ranked.emplace_back(model.promise(position_of(point)), point);
    }
    std::sort(ranked.rbegin(), ranked.rend());
    std::vector<Point> points;
    for (std::size_t i = 0; i < std::min(count, ranked.size()); ++i) points.push_back(ranked[i].second);
    return points;
  }

  Axes axes_;
  std::set<Point> untried_;
  std::vector<Point> order_;
  std::size_t budget_;
  std::mt19937_64 random_;
  std::vector<std::pair<double, Point>> results_;  // Each speed with its point.
};

}  // namespace gputools::detail::tuning

#endif
