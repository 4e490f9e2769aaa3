// The smallest runs that reach the kernels of teletext and interpolate, for a simulator. tests/sanitize uses it.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "../teletext/reference.hpp"
#include "interpolate/interpolator.hpp"
#include "teletext/decoder.hpp"

namespace {

bool decodes(const gputools::Device& device, std::size_t few_lines, teletext::Schedule schedule) {
  using namespace teletext;
  const auto table = [](std::size_t start, std::size_t end, std::size_t size) {
    return Table{start, end, reference::random_bytes(size * pattern_samples, size), reference::random_bytes(size, 1)};
  };
  Tables tables{table(5, 19, 16), table(4, 20, 19), table(6, 18, 9)};
  std::copy(code_words.begin(), code_words.end(), tables.hamming.outputs.begin());
  Tuning tuning = Tuning::of(device);
  tuning.group_size = tuning.stage = 16;
  tuning.slices = 2;
  tuning.few_lines = few_lines;
  const Bytes lines = reference::random_bytes(3 * line_samples, 2);
  return Decoder(device, tables, tuning).decode(lines, schedule) == reference::decode(lines, tables, schedule);
}

/// Whether samples that are all 1 give 1 everywhere, inside and outside.
template <class Interpolator, class... Choices>
bool keeps_a_constant(const gputools::Device& device, std::size_t length, std::size_t count, Choices... choices) {
  std::vector<float> points(3 * count);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = static_cast<float>(i * 37 % 211) * 0.3F - 5;
  const std::vector<float> values =
      Interpolator(device, std::vector<float>(2 * 3 * length, 1), {2, 3, length}, choices...).evaluate(points);
  return std::all_of(values.begin(), values.end(), [](float value) { return std::abs(value - 1) < 0.05F; });
}

}  // namespace

int main() {
  using namespace interpolate;
  const auto device = gputools::Device::best();
  int failures = 0;
  const auto report = [&failures](const char* what, bool right) {
    std::printf("%s: %s\n", what, right ? "right" : "WRONG");
    failures += right ? 0 : 1;
  };
  for (const auto schedule : {teletext::Schedule::plain, teletext::Schedule::row}) {
    report("teletext, many lines", decodes(device, 0, schedule));
    report("teletext, few lines", decodes(device, 3, schedule));
  }
  for (const Boundary boundary : {Boundary::mirror, Boundary::reflect, Boundary::periodic}) {
    for (const Method method : {Method::nearest, Method::linear, Method::cubic, Method::lanczos3}) {
      report("interpolate", keeps_a_constant<Interpolator>(device, 40, 20, method, boundary));
    }
    report("interpolate, by texture", keeps_a_constant<TextureInterpolator>(device, 40, 20, boundary));
  }
  report("interpolate, by tile",
         keeps_a_constant<Interpolator>(device, 2048, 8192, Method::quadratic, Boundary::mirror));
  return failures;
}
