#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_DIAGNOSTIC_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_DIAGNOSTIC_HPP

#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail {

/// A source is past one of the stated limits. Unlike other faults, this is never left for a driver to judge.
class LimitError : public BuildError {
 public:
  using BuildError::BuildError;
};

inline constexpr const char* build_summary = "the program does not build";

/// `file:line: severity: message`, as a compiler would write it.
[[gnu::cold, gnu::noinline]] inline std::string diagnostic(std::string_view file, std::size_t line,
                                                           std::string_view severity, Pieces message) {
  std::string text = concat({file, ':', line, ": ", severity, ": "});
  append(text, message);
  return text;
}

[[noreturn, gnu::cold, gnu::noinline]] inline void fail_in_source(std::string_view file, std::size_t line,
                                                                  Pieces message) {
  throw BuildError(build_summary, diagnostic(file, line, "error", message));
}

[[noreturn, gnu::cold, gnu::noinline]] inline void fail_limit(std::string_view file, std::size_t line, Pieces message) {
  throw LimitError(build_summary, diagnostic(file, line, "error", message));
}

}  // namespace gputools::detail

#endif
