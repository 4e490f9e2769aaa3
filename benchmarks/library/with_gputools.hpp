#ifndef GPUTOOLS_BENCHMARKS_LIBRARY_WITH_GPUTOOLS_HPP
#define GPUTOOLS_BENCHMARKS_LIBRARY_WITH_GPUTOOLS_HPP

#include <gputools/core.hpp>

#include "harness.hpp"

namespace bench {

void add_gputools_cases(const Target& target, const gputools::Device& device);

}  // namespace bench

#endif
