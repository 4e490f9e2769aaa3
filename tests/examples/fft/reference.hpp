#ifndef GPUTOOLS_TESTS_FFT_REFERENCE_HPP
#define GPUTOOLS_TESTS_FFT_REFERENCE_HPP

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "common/parallel.hpp"
#include "fft/field.hpp"

namespace fft {

/// The transform on all the host's processors, by the textbook's radix-2 method. The benchmarks time it too.
class CpuTransform {
 public:
  explicit CpuTransform(unsigned log_n) : roots_(std::size_t{1} << (log_n - 1)) {
    const Element w = Element::root_of_unity(log_n);
    examples::parallel_ranges(roots_.size(), [&](std::size_t begin, std::size_t end) {
      roots_[begin] = w.power(begin);
      for (std::size_t i = begin + 1; i < end; ++i) roots_[i] = roots_[i - 1] * w;
    });
  }

  void operator()(std::span<Element> x) const {
    const std::size_t n = x.size();
    examples::parallel_for(n, [&](std::size_t i) {
      std::size_t reversed = 0;
      for (std::size_t bit = 1; bit < n; bit *= 2) reversed = 2 * reversed + ((i & bit) != 0 ? 1 : 0);
      if (i < reversed) std::swap(x[i], x[reversed]);
    });
    // The early stages finish a block while it is in the cache.
    const std::size_t block = std::min<std::size_t>(n, 4096);
    examples::parallel_for(n / block, [&](std::size_t b) {
      for (std::size_t gap = 1; gap < block; gap *= 2) butterflies(x, gap, b * block / 2, (b + 1) * block / 2);
    });
    for (std::size_t gap = block; gap < n; gap *= 2) {
      examples::parallel_ranges(n / 2, [&](std::size_t begin, std::size_t end) { butterflies(x, gap, begin, end); });
    }
  }

 private:
  void butterflies(std::span<Element> x, std::size_t gap, std::size_t begin, std::size_t end) const {
    const std::size_t step = roots_.size() / gap;
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t j = i & (gap - 1);
      const std::size_t first = 2 * i - j;
      const Element product = x[first + gap] * roots_[j * step];
      x[first + gap] = x[first] - product;
      x[first] = x[first] + product;
    }
  }

  std::vector<Element> roots_;
};

}  // namespace fft

#endif
