#ifndef GPUTOOLS_EXAMPLES_COMMON_SPLITMIX64_HPP
#define GPUTOOLS_EXAMPLES_COMMON_SPLITMIX64_HPP

#include <cstdint>

namespace examples {

/// The splitmix64 generator. Unlike the standard distributions, it gives the same data on every platform.
class SplitMix64 {
 public:
  constexpr explicit SplitMix64(std::uint64_t seed) : state_(seed) {}

  /// The next 64 random bits.
  constexpr std::uint64_t operator()() {
    state_ += 0x9E3779B97F4A7C15;
    std::uint64_t z = state_;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  /// The next draw as a number in [0, 1).
  constexpr double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

}  // namespace examples

#endif
