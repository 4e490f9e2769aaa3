#ifndef GPUTOOLS_SOURCE_DIAGNOSTIC_HPP
#define GPUTOOLS_SOURCE_DIAGNOSTIC_HPP

#include <gputools/detail/message.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail {

/// Throws a BuildError whose log is `file:line: error: message`, as a compiler's would be.
[[noreturn, gnu::cold, gnu::noinline]] inline void fail_in_source(std::string_view file, std::size_t line,
                                                                  Pieces message) {
  std::string log = concat({file, ':', line, ": error: "});
  append(log, message);
  throw BuildError("the program does not build", log);
}

}  // namespace gputools::detail

#endif
