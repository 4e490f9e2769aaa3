#ifndef GPUTOOLS_DETAIL_TUNING_TUNER_HPP
#define GPUTOOLS_DETAIL_TUNING_TUNER_HPP

#include <gputools/core.hpp>
#include <gputools/detail/runtime/cache/key.hpp>
#include <gputools/detail/runtime/memory/cpu_count.hpp>
#include <gputools/detail/tuning/note.hpp>
#include <gputools/detail/tuning/outputs.hpp>
#include <gputools/detail/tuning/search.hpp>
#include <gputools/detail/tuning/space.hpp>
#include <gputools/settings.hpp>
#include <gputools/tuned.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail::tuning {

/// One call of `tune`: it builds, checks and times what a Search asks for.
class Tuner {
 public:
  using Closure = std::function<void(Scope&, const Choice&)>;

  Tuner(const Device& device, std::string_view source, const std::vector<TuneParameter>& parameters,
        const Closure& closure, const TuneOptions& options)
      : device_(device), source_(source), closure_(closure), options_(options), space_(parameters, options) {
    if (!closure) fail(ErrorCode::invalid_argument, {"tune: the closure is empty"});
    if (budget() == 0) fail(ErrorCode::invalid_argument, {"tune: max_trials must be at least 1"});
    if (!(options.tolerance >= 0)) {
      fail(ErrorCode::invalid_argument, {"tune: the tolerance must be at least 0, got ", real_text(options.tolerance)});
    }
  }

  Tuned run() {
    const Program reference = build(space_.allowed.front());
    const std::optional<std::string> key = cache_key(reference);
    if (const std::optional<Note> note = key ? recall(*key) : std::nullopt) {
      const Program program = build(note->point);
      if (fingerprint(program) == note->fingerprint) {
        return {program, space_.choice_at(note->point), Seconds(note->seconds), {}, true};
      }
    }
    try {
      search(reference);
    } catch (...) {
      if (!lost_) outputs_.restore();
      throw;
    }
    outputs_.restore();
    if (key) remember(*key, {best_point_, best_.time.count(), fingerprint(best_.program)});
    return std::move(best_);
  }

 private:
  using Seconds = std::chrono::duration<double>;
  using Clock = std::chrono::steady_clock;

  // A time is the median of several, but of fewer for a choice that is slow or clearly beaten.
  static constexpr std::size_t most_timings = 9;
  static constexpr Seconds enough_time{0.1};
  static constexpr double clearly_beaten = 1.5;

  [[nodiscard]] std::size_t budget() const {
    return options_.max_trials.value_or(std::clamp<std::size_t>(space_.allowed.size() / 5, 64, 256));
  }

  [[nodiscard]] Program build(Point point) const {
    BuildOptions options = options_.build;
    const Choice choice = space_.choice_at(point);
    for (const auto& [name, value] : choice.values()) options.defines.emplace_back(name, value);
    return Program::from_source(device_, source_, options);
  }

  static const std::string& fingerprint(const Program& program) { return Access::state(program)->fingerprint; }

  /// The reference's fingerprint stands for the source, its files, the build options, the device and the compiler.
  [[nodiscard]] std::optional<std::string> cache_key(const Program& reference) const {
    if (fingerprint(reference).empty()) return std::nullopt;
    Hash key = start_key("tune", fingerprint(reference));
    key.add(device_.name()).add(options_.key).add(budget()).add(std::bit_cast<std::uint64_t>(options_.tolerance));
    key.add(std::bit_cast<std::uint64_t>(options_.max_time.value_or(Seconds(-1)).count()));
    space_.add_to(key);
    return key.hex();
  }

  void search(const Program& reference) {
    const auto in_time = [&] { return !options_.max_time || Clock::now() - start_ < *options_.max_time; };
    Search search(space_.axes, space_.allowed, budget(), 0);
    try_one(search, search.next(1).front(), [&] { return reference; });
    if (outputs_.empty()) log({"tune: the closure writes no buffer that existed before, so no result is compared"});
    while (in_time()) {
      const std::vector<Point> points = search.next(usable_cpus());
      if (points.empty()) break;
      std::vector<std::future<Program>> programs;
      programs.reserve(points.size());
      for (const Point point : points) programs.push_back(std::async([this, point] { return build(point); }));
      for (const auto& program : programs) program.wait();  // A compiler at work would disturb the timings.
      for (std::size_t i = 0; i < points.size() && in_time(); ++i) {
        try_one(search, points[i], [&] { return programs[i].get(); });
      }
    }
  }

  void try_one(Search& search, Point point, const std::function<Program()>& built) {
    Trial trial{space_.choice_at(point)};
    Program program;
    try {
      program = built();
      measure(program, trial);
    } catch (const Error& error) {
      lost_ = error.code() == ErrorCode::device_lost;
      if (lost_)
        fail(error.code(), {"tune: the choice ", trial.choice.to_string(), " lost the device: ", error.what()});
      if (best_.trials.empty()) throw;
      trial.reason = error.what();
    }
    if (trial.time && is_best(*trial.time)) {
      best_ = {program, trial.choice, *trial.time, std::move(best_.trials)};
      best_point_ = point;
    }
    search.report(point, trial.time ? 1 / std::max(trial.time->count(), 1e-9) : 0);
    best_.trials.push_back(std::move(trial));
    if (options_.progress) {
      options_.progress({best_.trials.size(), search.budget(), best_.trials.back(), {best_.choice, best_.time}});
    }
  }

  [[nodiscard]] bool is_best(Seconds time) const { return !best_.program || time < best_.time; }

  /// Gives `trial` its time, or else its reason.
  void measure(const Program& program, Trial& trial) {
    const bool is_reference = best_.trials.empty();
    const auto agrees = [&] {
      return is_reference || (trial.reason = outputs_.difference(options_.tolerance)).empty();
    };
    call(program, trial.choice);  // Not timed, since a driver may finish compiling at the first launch.
    if (is_reference) outputs_.keep_as_expected();
    if (!agrees()) return;

    std::vector<Seconds> times;
    for (Seconds total{}; times.size() < most_timings && total < enough_time; total += times.back()) {
      times.push_back(call(program, trial.choice));
      if (times.size() > 1 && !is_best(*std::min_element(times.begin(), times.end()) / clearly_beaten)) break;
    }
    std::sort(times.begin(), times.end());
    const Seconds median = times[(times.size() - 1) / 2];
    if (!is_best(median) || agrees()) trial.time = median;  // A second look, since a race may not show each time.
  }

  Seconds call(const Program& program, const Choice& choice) {
    outputs_.restore();
    const WriteWatcher::Watching watching(&outputs_);
    return program.run([&](Scope& gpu) { return gpu.time([&] { closure_(gpu, choice); }); });
  }

  Clock::time_point start_ = Clock::now();
  Device device_;
  std::string_view source_;
  const Closure& closure_;
  const TuneOptions& options_;
  Space space_;
  Outputs outputs_;
  Tuned best_;
  Point best_point_ = 0;
  bool lost_ = false;
};

}  // namespace gputools::detail::tuning

#endif
