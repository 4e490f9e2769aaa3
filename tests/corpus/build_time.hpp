#ifndef GPUTOOLS_TESTS_CORPUS_BUILD_TIME_HPP
#define GPUTOOLS_TESTS_CORPUS_BUILD_TIME_HPP

#include <filesystem>

namespace corpus {

/// Prints how long the README's kernel takes to build as OpenCL C, and as CUDA C++.
void time_cold_build();

/// Prints how long it takes to translate 1, 10 and 30 copies of `file`.
void time_translation(const std::filesystem::path& file);

}  // namespace corpus

#endif
