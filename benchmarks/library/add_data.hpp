#ifndef GPUTOOLS_BENCHMARKS_LIBRARY_ADD_DATA_HPP
#define GPUTOOLS_BENCHMARKS_LIBRARY_ADD_DATA_HPP

#include "common/splitmix64.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace bench {

using Word = std::uint32_t;

inline void require(bool condition, const char* complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

/// Overwrites an output, so that an earlier job's result cannot pass for a later one's.
inline void poison(std::span<Word> output) { std::fill(output.begin(), output.end(), 0xDEADBEEF); }

/// The add job's random inputs and its output, in ordinary host memory.
struct AddData {
  explicit AddData(int log_size) : n(Word{1} << log_size), bytes(n * sizeof(Word)), a(n), b(n), sum(n) {
    examples::SplitMix64 random(n);
    for (std::size_t i = 0; i < n; ++i) {
      const std::uint64_t bits = random();
      a[i] = static_cast<Word>(bits);
      b[i] = static_cast<Word>(bits >> 32);
    }
  }

  /// Throws unless `result` is `a` with `b` added to it `times` times.
  void check(std::span<const Word> result, std::int64_t times = 1) const {
    require(result.size() == n, "the result has the wrong size");
    Word difference = 0;
    for (std::size_t i = 0; i < result.size(); ++i) difference |= result[i] ^ (a[i] + static_cast<Word>(times) * b[i]);
    require(difference == 0, "the result is wrong");
  }

  Word n;
  std::size_t bytes;
  std::vector<Word> a, b, sum;
};

}  // namespace bench

#endif
