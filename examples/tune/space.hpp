#ifndef GPUTOOLS_EXAMPLES_TUNE_SPACE_HPP
#define GPUTOOLS_EXAMPLES_TUNE_SPACE_HPP

#include <gputools/tune.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace product {

/// A matrix's side must be a multiple of the largest tile's.
inline constexpr std::size_t largest_tile = 256;

/// The 576 ways to build multiply.cl. The first is the textbook's: groups of 16 by 16, and one element for each item.
inline std::vector<gputools::TuneParameter> parameters() {
  return {{"GROUP_X", {16, 8, 32}},
          {"GROUP_Y", {16, 4, 8, 32}},
          {"COLUMNS", {1, 2, 4, 8}},
          {"ROWS", {1, 2, 4, 8}},
          {"DEPTH", {16, 8, 32}}};
}

/// Queues `c = a b`. The kernel states its own group size.
inline void multiply(gputools::Scope& gpu, const gputools::Choice& choice, std::size_t n,
                     const gputools::Slice<float>& a, const gputools::Slice<float>& b,
                     const gputools::Slice<float>& c) {
  const auto side = static_cast<std::int64_t>(n);
  gpu.create_kernel("multiply", gputools::exactly({side / choice["COLUMNS"], side / choice["ROWS"]})).run(n, a, b, c);
}

}  // namespace product

#endif
