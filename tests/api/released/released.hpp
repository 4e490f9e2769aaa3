#ifndef GPUTOOLS_TESTS_API_RELEASED_RELEASED_HPP
#define GPUTOOLS_TESTS_API_RELEASED_RELEASED_HPP

// A program that uses all of the public API of release 0.1.0, and compiles and passes against that release.
//
// It is frozen. If a change to the library needs a change here, it would break users' programs too. It uses no test
// framework, so that any compiler can build it: c++ -std=c++20 -I include tests/api/released/*.cpp

#include <gputools/core.hpp>

#include <filesystem>
#include <stdexcept>
#include <string>

#define EXPECT(...) released::expect(static_cast<bool>(__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)
#define EXPECT_ERROR(code, ...) \
  EXPECT(released::fails_with(gputools::ErrorCode::code, [&] { static_cast<void>(__VA_ARGS__); }))

namespace released {

inline void expect(bool holds, const char* file, int line, const char* text) {
  if (!holds) throw std::logic_error(std::string(file) + ':' + std::to_string(line) + ": expected " + text);
}

template <class Action>
bool fails_with(gputools::ErrorCode code, Action action) {
  try {
    action();
  } catch (const gputools::Error& error) {
    return error.code() == code;
  }
  return false;
}

void use_values();
void use_programs(const gputools::Device& device, const std::filesystem::path& folder);
void use_runs(const gputools::Device& device);
void use_own_backend();

}  // namespace released

#endif
