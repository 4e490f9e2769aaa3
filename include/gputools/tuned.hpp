#ifndef GPUTOOLS_TUNED_HPP
#define GPUTOOLS_TUNED_HPP

// What `tune` takes and returns. Include <gputools/tune.hpp>.

#include <gputools/error.hpp>
#include <gputools/options.hpp>
#include <gputools/program.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools {

/// A macro of the source, and the values that `tune` may give it.
struct TuneParameter {
  std::string name;                  ///< The macro's name.
  std::vector<std::int64_t> values;  ///< Put a safe one first: the first choice is the reference for all others.
};

/// One value for each parameter.
class Choice {
 public:
  /// Each parameter's name and value, in the order in which they were given.
  using Values = std::vector<std::pair<std::string, std::int64_t>>;

  /// No parameters.
  Choice() = default;
  /// These parameters.
  explicit Choice(Values values) : values_(std::move(values)) {}

  /// The value of the parameter `name`. Throws `invalid_argument` if there is none.
  [[nodiscard]] std::int64_t operator[](std::string_view name) const {
    for (const auto& [own, value] : values_) {
      if (own == name) return value;
    }
    detail::fail(ErrorCode::invalid_argument, {"there is no parameter \"", name, "\" in the choice ", to_string()});
  }

  /// All of it.
  [[nodiscard]] const Values& values() const noexcept { return values_; }

  /// As in `TILE=16 UNROLL=2`.
  [[nodiscard]] std::string to_string() const {
    std::string text;
    for (const auto& [name, value] : values_) detail::append(text, {text.empty() ? "" : " ", name, '=', value});
    return text;
  }

  /// Compares the names and values.
  friend bool operator==(const Choice&, const Choice&) = default;

 private:
  Values values_;
};

/// What became of one choice.
struct Trial {
  Choice choice;                                        ///< What was tried.
  std::optional<std::chrono::duration<double>> time{};  ///< The device's time for the closure, unless it was dropped.
  std::string reason{};                                 ///< Why it was dropped; otherwise empty.
};

/// How far `tune` has come. It is valid during the callback.
struct TuneProgress {
  std::size_t done;     ///< Trials so far.
  std::size_t planned;  ///< Trials in all, unless the time runs out first.
  const Trial& last;    ///< The one that has just ended.
  const Trial& best;    ///< The fastest so far.
};

/// How to tune. Every field may be left out.
struct TuneOptions {
  /// For every candidate. The parameters are added to its `defines`.
  BuildOptions build{};
  /// Whether a choice is allowed. Without it, all are.
  std::function<bool(const Choice&)> constraint{};
  /// The most choices to try. By default that is a fifth of those allowed, but at least 64 and at most 256.
  std::optional<std::size_t> max_trials{};
  /// No trial but the reference's starts after this long.
  std::optional<std::chrono::duration<double>> max_time{};
  /// How far a floating-point result may be from the reference's, as a share of the buffer's largest value.
  double tolerance = 1e-4;
  /// Called after each trial, on the calling thread.
  std::function<void(const TuneProgress&)> progress{};
  /// Whatever else the best choice depends on, such as the problem's size. It is part of the cache's key.
  std::string key{};
};

/// The outcome of `tune`.
struct Tuned {
  Program program;                       ///< Built with the best choice.
  Choice choice;                         ///< The best choice.
  std::chrono::duration<double> time{};  ///< The device's time for the closure with it.
  std::vector<Trial> trials{};           ///< In the order tried, the reference first. Empty if `from_cache`.
  bool from_cache = false;               ///< Whether an earlier call's result was used, and no trial was run.
};

}  // namespace gputools

#endif
