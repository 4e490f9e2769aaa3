#ifndef GPUTOOLS_DETAIL_TUNING_SPACE_HPP
#define GPUTOOLS_DETAIL_TUNING_SPACE_HPP

#include <gputools/detail/support/hash.hpp>
#include <gputools/detail/tuning/search.hpp>
#include <gputools/tuned.hpp>

#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail::tuning {

/// The choices that the user allows.
class Space {
 public:
  /// Throws `invalid_argument` if the parameters make no sense, or allow nothing.
  Space(const std::vector<TuneParameter>& parameters, const TuneOptions& options) : parameters_(parameters) {
    std::set<std::string_view> names;
    for (const Define& define : options.build.defines) names.insert(define.name);
    std::size_t size = 1;
    for (const auto& [name, values] : parameters) {
      if (!names.insert(name).second) refuse({'"', name, "\" is defined twice"});
      if (values.empty()) refuse({'"', name, "\" has no values"});
      if (values.size() > most_choices / size) refuse({"there are more than ", most_choices, " choices"});
      if (std::set(values.begin(), values.end()).size() != values.size()) refuse({'"', name, "\" has a value twice"});
      size *= values.size();
      axes.push_back(values);
    }
    for (Point point = 0; point < size; ++point) {
      if (!options.constraint || options.constraint(choice_at(point))) allowed.push_back(point);
    }
    if (allowed.empty()) refuse({"the constraint allows none of the ", size, " choices"});
  }

  [[nodiscard]] Choice choice_at(Point point) const {
    Choice::Values values;
    for (const std::int64_t value : values_at(point, axes)) values.emplace_back(parameters_[values.size()].name, value);
    return Choice(std::move(values));
  }

  void add_to(Hash& key) const {
    for (const auto& [name, values] : parameters_) {
      key.add(name).add(values.size());
      for (const std::int64_t value : values) key.add(static_cast<std::uint64_t>(value));
    }
    for (const Point point : allowed) key.add(point);
  }

  Axes axes;
  std::vector<Point> allowed;  ///< In the order given.

 private:
  static constexpr std::size_t most_choices = std::size_t{1} << 20;

  [[noreturn]] static void refuse(Pieces reason) { fail(ErrorCode::invalid_argument, {"tune: ", concat(reason)}); }

  const std::vector<TuneParameter>& parameters_;
};

}  // namespace gputools::detail::tuning

#endif
