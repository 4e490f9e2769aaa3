// The smallest runs that reach the kernels of the larger examples, for a simulator. tests/sanitize uses it.

#include <embedded/histogram_cl.hpp>
#include <embedded/main_cpp.hpp>
#include <embedded/multiply_cl.hpp>
#include <embedded/sha256_cl.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string_view>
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

bool multiplies(const gputools::Device& device) {
  constexpr std::size_t n = 16;
  const gputools::BuildOptions options{
      .defines = {{"GROUP_X", 4}, {"GROUP_Y", 2}, {"COLUMNS", 2}, {"ROWS", 4}, {"DEPTH", 8}}};
  return gputools::Program::from_source(device, embedded::multiply_cl.text, options).run([&](gputools::Scope& gpu) {
    const auto c = gpu.create_buffer<float>(n * n);
    gpu.create_kernel("multiply", gputools::exactly({n / 2, n / 4}))
        .run(n, gpu.create_buffer<float>(n * n, 2), gpu.create_buffer<float>(n * n, 3), c);
    return gpu.read_buffer(c) == std::vector<float>(n * n, 2 * 3 * n);
  });
}

/// The heat example keeps its kernel in the first raw string of its main.cpp.
bool spreads_heat(const gputools::Device& device) {
  std::string_view source = embedded::main_cpp.text;
  source.remove_prefix(source.find("R\"(") + 3);
  return gputools::Program::from_source(device, source.substr(0, source.find(")\";"))).run([](gputools::Scope& gpu) {
    const auto after = gpu.create_buffer<float>(15);
    gpu.create_kernel("spread", gputools::cover({5, 3}))
        .run(5, 3, gpu.create_buffer<float>(15, 0), gpu.create_buffer<float>(15, 1), after);
    const std::vector<float> cells = gpu.read_buffer(after);
    return std::all_of(cells.begin(), cells.end(), [](float cell) { return std::abs(cell - 1) < 0.05F; });
  });
}

bool counts(const gputools::Device& device) {
  return gputools::Program::from_source(device, embedded::histogram_cl.text).run([](gputools::Scope& gpu) {
    const auto bins = gpu.create_buffer<std::uint32_t>(16, 0);
    gpu.create_kernel("histogram", 2, 16).run(gpu.create_buffer<std::uint32_t>(70, 0xF0000000), 70, bins);
    return gpu.read_buffer(bins).back() == 70;
  });
}

bool hashes(const gputools::Device& device) {
  // Oclgrind lacks the instruction that its optimiser makes of a rotation.
  const gputools::BuildOptions options{.flags = {"-cl-opt-disable"}};
  return gputools::Program::from_source(device, embedded::sha256_cl.text, options).run([](gputools::Scope& gpu) {
    const auto digests = gpu.create_buffer<std::uint32_t>(16);
    gpu.create_kernel("sha256", gputools::cover(2))
        .run(gpu.create_buffer_from_slice(std::string_view("abcabc")), 3, 2, digests);
    const std::vector<std::uint8_t> bytes = gpu.read_buffer(digests.as<std::uint8_t>());
    return bytes[0] == 0xBA && bytes[1] == 0x78 && bytes[32] == 0xBA && bytes[63] == 0xAD;
  });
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
  report("tune", multiplies(device));
  report("heat", spreads_heat(device));
  report("node, histogram", counts(device));
  report("node, sha256", hashes(device));
  return failures;
}
