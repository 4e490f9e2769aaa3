#ifndef GPUTOOLS_TESTS_FUZZ_FUZZ_TRANSLATE_HPP
#define GPUTOOLS_TESTS_FUZZ_FUZZ_TRANSLATE_HPP

#include <string_view>

namespace fuzz {

/// Takes `bytes` through both back ends' source handling. Returns whether they become CUDA C++.
bool translates(std::string_view bytes);

}  // namespace fuzz

#endif
