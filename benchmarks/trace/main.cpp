// What tracing adds to a launch, for several kernels and ways to launch them, on the device that GPUTOOLS_BACKEND
// picks.

#include <gputools/gputools.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <vector>

namespace {

using namespace gputools;
using Microseconds = std::chrono::duration<double, std::micro>;

constexpr std::size_t launches = 512;
constexpr std::size_t most_queues = 4;
constexpr std::size_t group_size = 256;

struct Work {
  const char* name;
  std::size_t groups;
  unsigned rounds;
};

struct Pattern {
  const char* name;
  std::size_t queues;       ///< How many runs are started before any is waited for.
  std::size_t in_a_row;     ///< How many launches each run has.
  bool is_chained = false;  ///< Whether they write one buffer, so that each must follow the one before.
};

constexpr std::array patterns{Pattern{"In a row", 1, launches}, Pattern{"Each waited for", 1, 1},
                              Pattern{"In a row on 4 queues", 4, launches / 4},
                              Pattern{"One on each of 4 queues", 4, 1}, Pattern{"A chain over 4 queues", 4, 1, true}};

class Bench {
 public:
  Bench(const Device& device, std::size_t most_groups)
      : program_(Program::from_source(device, R"(
          kernel void spin(global uint* out, uint rounds) {
            uint x = get_global_id(0);
            for (uint i = 0; i < rounds; ++i) x = x * x + i;
            out[get_global_id(0)] = x;
          })")) {
    for (std::size_t i = 0; i < most_queues; ++i) {
      outputs_.push_back(
          device.run([&](Scope& gpu) { return gpu.create_buffer<unsigned>(most_groups * group_size, 0); }));
    }
  }

  /// How many rounds make one group take about `time`.
  [[nodiscard]] unsigned rounds_for(Microseconds time) const {
    constexpr unsigned tried = 100'000;
    return program_.run([&](Scope& gpu) {
      launch(gpu, {"", 1, 1}, 0);
      return static_cast<unsigned>(tried * time / gpu.time([&] { launch(gpu, {"", 1, tried}, 0); }));
    });
  }

  /// Prints the median time for each launch without a trace, and the median of what a trace adds in the next try.
  void compare(const Pattern& pattern, const Work& work) const {
    std::array<double, 7> plain{}, added{};
    for (std::size_t i = 0; i < plain.size(); ++i) {
      configure({});
      plain[i] = time(pattern, work);
      configure({.trace = "/dev/null"});
      added[i] = time(pattern, work) - plain[i];
    }
    std::ranges::sort(plain);
    std::ranges::sort(added);
    std::printf("%9.1f %+5.1f", plain[plain.size() / 2], added[added.size() / 2]);
  }

 private:
  void launch(Scope& gpu, const Work& work, std::size_t output) const {
    gpu.create_kernel("spin", work.groups, group_size).run(outputs_[output], work.rounds);
  }

  void run(const Pattern& pattern, const Work& work) const {
    for (std::size_t done = 0; done < launches; done += pattern.queues * pattern.in_a_row) {
      std::vector<Future<void>> running;
      for (std::size_t queue = 0; queue < pattern.queues; ++queue) {
        const auto closure = [&](Scope& gpu) {
          for (std::size_t i = 0; i < pattern.in_a_row; ++i) launch(gpu, work, pattern.is_chained ? 0 : queue);
        };
        pattern.queues == 1 ? program_.run(closure) : running.push_back(program_.run_async(closure));
      }
      for (Future<void>& each : running) each.get();
    }
  }

  [[nodiscard]] double time(const Pattern& pattern, const Work& work) const {
    run(pattern, work);
    const auto start = std::chrono::steady_clock::now();
    run(pattern, work);
    return Microseconds(std::chrono::steady_clock::now() - start).count() / launches;
  }

  Program program_;
  std::vector<Buffer<unsigned>> outputs_;
};

}  // namespace

int main() try {
  const Device device = Device::best();
  const std::size_t units = device.compute_units();
  const Bench bench(device, 1024 * units);
  const std::array works{Work{"no work", 1, 0},

                         Work{"40 us", 1, bench.rounds_for(Microseconds(40))},
                         Work{"200 us", 1, bench.rounds_for(Microseconds(200))}, Work{"large grid", 128 * units, 0},
                         Work{"huge grid", 1024 * units, 0}};
  std::printf("Microseconds for each launch, and what a trace adds, on %s (%s)\n%24s", device.name().c_str(),
              device.backend_name().c_str(), "");
  for (const Work& work : works) std::printf("%15s", work.name);
  for (const Pattern& pattern : patterns) {
    std::printf("\n%-24s", pattern.name);
    for (const Work& work : works) bench.compare(pattern, work);
  }
  std::puts("");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
