#ifndef GPUTOOLS_TESTS_CORPUS_JOB_HPP
#define GPUTOOLS_TESTS_CORPUS_JOB_HPP

// One kernel of the corpus on one back end: its inputs, its results and its device time.

#include <gputools/core.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace corpus {

using Float4 = gputools::Vector<float, 4>;

/// One picture in each of the forms that the kernels take, and room for their results.
struct Pictures {
  int width = 0;
  int height = 0;
  gputools::Image<Float4> rgb, lab, other_lab, colour_out, second_out;
  gputools::Image<float> grey, grey_out;
  gputools::Buffer<float> lab_values, grey_values, values_out;
};

struct Outcome {
  std::vector<float> values;
  double seconds = 0;  ///< The median for one launch.
};

class Job {
 public:
  Job(gputools::Scope& scope, const Pictures& pictures, const char* kernel, Outcome& outcome)
      : gpu(scope), in(pictures), width(in.width), height(in.height), kernel_(kernel), outcome_(outcome) {}

  /// Every pixel, in groups of `group`.
  [[nodiscard]] gputools::Grid pixels(gputools::Extent group = {16, 16}) const {
    return gputools::exactly({width, height}).in_groups_of(group);
  }

  [[nodiscard]] gputools::Buffer<float> table(const std::vector<float>& values) const {
    return gpu.create_buffer_from_slice(values);
  }

  /// Runs and times the kernel. Its results are those of `in`'s outputs that are among the `arguments`.
  template <class... Arguments>
  void run(const gputools::Grid& grid, const Arguments&... arguments) {
    const auto is_given = [&](const void* output) { return ((output == &arguments) || ...); };
    clear();
    gputools::Kernel kernel = gpu.create_kernel(kernel_, grid);
    kernel.run(arguments...);
    if (is_given(&in.values_out)) keep(in.values_out);
    if (is_given(&in.grey_out)) keep(in.grey_out, in.grey_values.size());
    if (is_given(&in.colour_out)) keep(in.colour_out, in.values_out.size());
    if (is_given(&in.second_out)) keep(in.second_out, in.values_out.size());

    // Enough launches for 2 ms, so that the gap before the first does not count.
    const double once = gpu.time([&] { kernel.run(arguments...); }).count();
    const int launches = static_cast<int>(std::clamp(2e-3 / once, 1.0, 50.0));
    std::array<double, 7> samples{};
    for (double& sample : samples) {
      const auto repeat = [&] {
        for (int i = 0; i < launches; ++i) kernel.run(arguments...);
      };
      sample = gpu.time(repeat).count() / launches;
    }
    std::sort(samples.begin(), samples.end());
    outcome_.seconds = samples[samples.size() / 2];
  }

  gputools::Scope& gpu;
  const Pictures& in;
  const int width;
  const int height;

 private:
  /// Some kernels leave a border unwritten.
  void clear() const {
    gpu.fill(in.values_out, 0.0F);
    gpu.copy(in.values_out, in.colour_out);
    gpu.copy(in.values_out, in.second_out);
    gpu.copy(in.values_out.slice(0, in.grey_values.size()), in.grey_out);
  }

  void keep(const gputools::Slice<float>& values) {
    const std::size_t start = outcome_.values.size();
    outcome_.values.resize(start + values.size());
    gpu.read_into_buffer(values, std::span(outcome_.values).subspan(start));
  }

  template <class Pixel>
  void keep(const gputools::Image<Pixel>& image, std::size_t count) {
    gpu.copy(image, in.values_out.slice(0, count));
    keep(in.values_out.slice(0, count));
  }

  const char* kernel_;
  Outcome& outcome_;
};

struct Case {
  const char* file;  ///< The end of its path.
  const char* kernel;
  double tolerance;  ///< As a share of the largest result.
  void (*launch)(Job&);
  bool is_green_only = false;  ///< Whether the kernel leaves the other channels undefined.
};

/// Kernels of darktable, ufo-filters and silx, with the arguments that those programs would give them.
std::vector<Case> cases();

}  // namespace corpus

#endif
