#ifndef GPUTOOLS_DETAIL_ALGORITHMS_FAULTS_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_FAULTS_HPP

// The messages for what kernels/faults.cl notes.

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/support/message.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::algorithms {

/// A kernel knows its call by its place in this list.
inline constexpr std::array<std::string_view, 10> calls_that_fault{
    "copy_if", "partition", "unique",      "reduce_by_key", "segmented_reduce",
    "gather",  "scatter",   "lower_bound", "upper_bound",   "histogram"};

inline std::size_t number_of_call(std::string_view call) noexcept {
  return static_cast<std::size_t>(std::find(calls_that_fault.begin(), calls_that_fault.end(), call) -
                                  calls_that_fault.begin());
}

inline std::string describe_fault(const FaultRecord::Words& words) {
  const std::string_view call = words[1] < calls_that_fault.size() ? calls_that_fault[words[1]] : "an algorithm";
  const auto value = static_cast<std::int64_t>(words[2]);
  const std::uint64_t limit = words[3];
  switch (words[0]) {
    case 1: return concat({call, ": the index ", value, " is outside the ", limit, " elements that there are"});
    case 2: return concat({call, ": the offset ", value, " is outside the ", limit, " elements of the input"});
    case 3: return concat({call, ": the offsets fall from ", limit, " to ", value});
    case 4: return concat({call, ": ", value, " elements do not fit in an output of ", limit});
    default: return concat({call, ": ", value, " does not fit in the output's type, which holds up to ", limit});
  }
}

/// The largest value of an integer type.
constexpr std::uint64_t largest_of(backend::Scalar scalar) noexcept {
  return ~std::uint64_t{0} >> (64 - 8 * backend::size_of(scalar) + (backend::is_signed(scalar) ? 1 : 0));
}

}  // namespace gputools::detail::algorithms

#endif
