// How hot do two chips make a cooled plate? docs/tutorial.md builds this program step by step.

#include <gputools/algorithm.hpp>
#include <gputools/gputools.hpp>
#include <gputools/trace.hpp>

#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <string_view>
#include <vector>

using namespace gputools;

constexpr std::size_t width = 256, height = 128;

constexpr auto source = R"(
kernel void spread(int width, int height, global const float* power, global const float* before, global float* after) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  float around = before[y * width + max(x - 1, 0)] + before[y * width + min(x + 1, width - 1)] +
                 before[max(y - 1, 0) * width + x] + before[min(y + 1, height - 1) * width + x];
  after[y * width + x] = 0.998f * (0.25f * around + power[y * width + x]);
})";

static void add_chip(Scope& gpu, const Buffer<float>& power, Vector<float, 2> centre, float radius, float heat) {
  assign(gpu, power,
         expression<float>("distance((float2)(i % width, i / width), centre) < radius ? old + heat : old",
                           arg("old", power), arg("width", width), arg("centre", centre), arg("radius", radius),
                           arg("heat", heat)));
}

static Buffer<float> settle(Scope& gpu, const Buffer<float>& power) {
  const TraceRange range("settle");
  auto even = gpu.create_buffer<float>(width * height, 0);
  auto odd = gpu.create_buffer<float>(width * height);
  auto spread = gpu.create_kernel("spread", cover({width, height}));
  const Graph hundred_steps = gpu.record([&] {
    for (int pair = 0; pair < 50; ++pair) {
      spread.run(width, height, power, even, odd);
      spread.run(width, height, power, odd, even);
    }
  });

  const auto change = expression<float>("fabs(a - b)", arg("a", even), arg("b", odd));
  int steps = 0;
  do {
    gpu.replay(hundred_steps);
    steps += 100;
  } while (reduce(gpu, change, Maximum{}) > 1e-4F);
  std::cout << "Settled after " << steps << " steps\n";
  return even;
}

static void report(Scope& gpu, const Buffer<float>& plate) {
  const std::size_t hottest = max_element(gpu, plate);
  const std::size_t too_hot = reduce(gpu, expression<bool>("t > 40", arg("t", plate)));
  const std::vector<float> degrees = gpu.read_buffer(plate);

  std::cout << std::fixed << std::setprecision(1) << "Hottest: " << degrees[hottest] << " degrees above the air, at ("
            << hottest % width << ", " << hottest / width << ")\n"
            << too_hot << " cells are more than 40 degrees above it\n";
  for (std::size_t y = 4; y < height; y += 8) {
    std::cout << '|';
    for (std::size_t x = 0; x < width; x += 4) {
      std::cout << " .:-=+*#%@"[static_cast<std::size_t>(9.9F * degrees[y * width + x] / degrees[hottest])];
    }
    std::cout << "|\n";
  }
}

int main(int argc, char** argv) try {
  if (argc > 1) {
    std::cout << "Usage: heat\n\nFinds how hot two chips make a cooled plate.\n";
    return argv[1] == std::string_view("--help") ? 0 : 2;
  }
  Program::from_source(Device::best(), source).run([](Scope& gpu) {
    const auto power = gpu.create_buffer<float>(width * height, 0);
    add_chip(gpu, power, {80, 60}, 36.5F, 0.125F);
    add_chip(gpu, power, {180, 76}, 18.5F, 0.25F);
    report(gpu, settle(gpu, power));
  });
} catch (const std::exception& error) {
  std::cerr << "heat: " << error.what() << '\n';
  return 1;
}
