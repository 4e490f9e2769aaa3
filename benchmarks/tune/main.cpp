// How close tune's search comes to the best of the tune example's 576 choices, beside random search. It replays
// times.txt, so it needs no GPU. `bench_tune record > benchmarks/tune/times.txt` times every choice on this machine's
// device.

#include <gputools/gputools.hpp>
#include <gputools/tune.hpp>

#include <embedded/multiply_cl.hpp>
#include <embedded/times_txt.hpp>
#include "tune/space.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace {

using namespace gputools;
using detail::tuning::Point;

constexpr std::size_t seeds = 100;

void record() {
  const Device device = Device::best();
  constexpr std::size_t n = 2048;
  std::vector<float> values(n * n);
  std::ranges::generate(values,
                        [random = std::mt19937(1)]() mutable { return std::generate_canonical<float, 24>(random); });
  const auto a = device.run([&](Scope& gpu) { return gpu.create_buffer_from_slice(values); });
  const auto c = device.run([&](Scope& gpu) { return gpu.create_buffer<float>(n * n, 0); });
  configure({.cache_size = 0});
  const Tuned tuned =
      tune(device, embedded::multiply_cl.text, product::parameters(),
           [&](Scope& gpu, const Choice& choice) { product::multiply(gpu, choice, n, a, a, c); }, {.max_trials = 576});
  std::printf("Microseconds for each choice in order, or 0 if it was dropped: %zu by %zu on %s (%s)\n", n, n,
              device.name().c_str(), device.backend_name().c_str());
  for (std::size_t i = 0; i < tuned.trials.size(); ++i) {
    const auto& time = tuned.trials[i].time;
    std::printf("%.0f%c", time ? time->count() * 1e6 : 0, i % 12 == 11 ? '\n' : ' ');
  }
}

double guided(const detail::tuning::Space& space, const std::vector<double>& speeds, std::size_t budget,
              std::size_t seed) {
  detail::tuning::Search search(space.axes, space.allowed, budget, seed);
  double best = 0;
  for (std::vector<Point> points; !(points = search.next(16)).empty();) {
    for (const Point point : points) {
      search.report(point, speeds[point]);
      best = std::max(best, speeds[point]);
    }
  }
  return best;
}

double at_random(std::vector<double> speeds, std::size_t budget, std::size_t seed) {
  std::shuffle(speeds.begin() + 1, speeds.end(), std::mt19937_64(seed));
  speeds.resize(budget);
  return std::ranges::max(speeds);
}

void replay() {
  std::istringstream text{std::string(embedded::times_txt.text)};
  std::string title;
  std::getline(text, title);
  std::vector<double> speeds;
  for (double time = 0; text >> time;) speeds.push_back(time > 0 ? 1 / time : 0);
  const std::vector<TuneParameter> parameters = product::parameters();
  const detail::tuning::Space space(parameters, {});
  const double fastest = std::ranges::max(speeds);

  std::printf("%s\n%td of %zu choices are within 5%% of the best, and the first takes %.2f times its time\n\n",
              title.substr(title.find(": ") + 2).c_str(),
              std::ranges::count_if(speeds, [&](double speed) { return fastest <= 1.05 * speed; }), speeds.size(),
              fastest / speeds.front());
  std::printf("Trials  Search  Seeds of %zu within 5%%  Mean time over the best  Worst\n", seeds);
  for (const std::size_t budget : {speeds.size() / 20, speeds.size() / 10, speeds.size() / 5}) {
    for (const bool is_ours : {true, false}) {
      std::vector<double> ratios;
      for (std::size_t seed = 0; seed < seeds; ++seed) {
        ratios.push_back(fastest / (is_ours ? guided(space, speeds, budget, seed) : at_random(speeds, budget, seed)));
      }
      std::printf("%6zu  %-6s  %22td  %23.3f  %5.3f\n", budget, is_ours ? "tune" : "random",
                  std::ranges::count_if(ratios, [](double ratio) { return ratio <= 1.05; }),
                  std::accumulate(ratios.begin(), ratios.end(), 0.0) / seeds, std::ranges::max(ratios));
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    argc > 1 && std::string(argv[1]) == "record" ? record() : replay();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
