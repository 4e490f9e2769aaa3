// Finds the fastest way to build a tiled matrix product for this machine's device.

#include <gputools/gputools.hpp>
#include <gputools/tune.hpp>

#include <embedded/multiply_cl.hpp>
#include "common/arguments.hpp"
#include "space.hpp"

#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

examples::Usage usage() {
  return {"tune",
          "Tunes a product of two square matrices, and prints the speed-up over the first choice.",
          {{"--size", "N", "their side, a multiple of 256; 2048 on a GPU and 256 on a CPU by default"},
           {"--trials", "N", "how many of the 576 choices to try; a fifth on a GPU and 8 on a CPU by default"}}};
}

gputools::Buffer<float> random_matrix(gputools::Scope& gpu, std::size_t n, unsigned seed) {
  std::vector<float> values(n * n);
  std::ranges::generate(
      values, [random = std::mt19937(seed)]() mutable { return std::uniform_real_distribution<float>(-1, 1)(random); });
  return gpu.create_buffer_from_slice(values);
}

void show(const gputools::TuneProgress& progress) {
  if (isatty(STDERR_FILENO) == 0) return;
  std::cerr << "\r\x1b[K";
  if (progress.done == progress.planned) return;
  std::cerr << "Trial " << progress.done << " of " << progress.planned << ", best " << progress.best.choice.to_string();
}

void report(const char* title, const gputools::Tuned& tuned, double operations) {
  std::cout << title << tuned.choice.to_string() << ": " << std::setprecision(2) << tuned.time.count() * 1e3 << " ms, "
            << std::setprecision(1) << operations / tuned.time.count() / 1e9 << " GFLOP/s\n";
}

void tune(const examples::Arguments& arguments) {
  const gputools::Device device = gputools::Device::best();
  const std::size_t n = arguments.number("--size", 256, 16384).value_or(device.is_gpu() ? 2048 : 256);
  if (n % product::largest_tile != 0) throw examples::UsageError("--size must be a multiple of 256");
  const std::size_t trials = arguments.number("--trials", 1, 576).value_or(device.is_gpu() ? 115 : 8);

  gputools::Buffer<float> a, b, c;
  device.run([&](gputools::Scope& gpu) {
    a = random_matrix(gpu, n, 1);
    b = random_matrix(gpu, n, 2);
    c = gpu.create_buffer<float>(n * n, 0);
  });

  const auto best_of = [&](std::size_t max_trials) {
    return gputools::tune(
        device, embedded::multiply_cl.text, product::parameters(),
        [&](gputools::Scope& gpu, const gputools::Choice& choice) { product::multiply(gpu, choice, n, a, b, c); },
        {.max_trials = max_trials, .progress = show, .key = std::to_string(n)});
  };
  const gputools::Tuned first = best_of(1);
  const gputools::Tuned best = best_of(trials);

  std::cout << std::fixed << n << " by " << n << " floats on " << device.name() << '\n';
  if (best.from_cache) {
    std::cout << "The result came from the cache\n";
  } else {
    const auto dropped = std::ranges::count_if(best.trials, [](const gputools::Trial& trial) { return !trial.time; });
    std::cout << best.trials.size() << " choices were tried, and " << dropped << " of them dropped\n";
  }
  const double side = static_cast<double>(n);
  report("First  ", first, 2 * side * side * side);
  report("Best   ", best, 2 * side * side * side);
  std::cout << "Speed-up: " << std::setprecision(2) << first.time / best.time << " times\n";
}

}  // namespace

int main(int argc, char** argv) { return examples::run_main(argc, argv, usage(), tune); }
