#ifndef GPUTOOLS_TESTS_SUITE_TARGETS_HPP
#define GPUTOOLS_TESTS_SUITE_TARGETS_HPP

#include <gputools/core.hpp>

#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace suite {

using namespace gputools;
using Words = std::vector<std::uint32_t>;

/// Every real device, once for each back end that reaches it.
const std::vector<Device>& devices();

/// The text of suite.cl.
std::string_view suite_source();

/// suite.cl on every device of every back end, the two host back ends among them.
const std::vector<Program>& programs();

/// suite.cl on the host back end that stages its transfers.
const Program& host_program();

inline Words iota(std::size_t count, std::uint32_t first = 0) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

/// Enough rounds of slow_set for some milliseconds.
inline constexpr std::uint32_t slow_rounds = 2'000'000;

/// The code and the message of what `action` throws, as in "io: cannot read x".
template <class F>
std::string error_of(F&& action) {
  try {
    static_cast<void>(action());
  } catch (const Error& error) {
    return std::string(to_string(error.code())) + ": " + error.what();
  }
  return "no error";
}

}  // namespace suite

/// Declares `program`, and runs the test once for each of suite::programs().
#define ON_EVERY_PROGRAM                                                     \
  const gputools::Program program = GENERATE(from_range(suite::programs())); \
  INFO(program.device_name() << " on " << program.device().backend_name())

/// Declares `device`, and runs the test once for each device with a real compiler.
#define ON_EVERY_DEVICE                                                   \
  if (suite::devices().empty()) SKIP_TEST("there is no device");          \
  const gputools::Device device = GENERATE(from_range(suite::devices())); \
  INFO(device.name() << " on " << device.backend_name())

/// Checks that `expression` throws an Error whose code and message hold `text`.
#define CHECK_ERROR(expression, text) CHECK_THAT(suite::error_of([&] { return expression; }), ContainsSubstring(text))

#endif
