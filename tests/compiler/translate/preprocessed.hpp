#ifndef GPUTOOLS_TESTS_TRANSLATE_PREPROCESSED_HPP
#define GPUTOOLS_TESTS_TRANSLATE_PREPROCESSED_HPP

#include <gputools/detail/compiler/preprocess/preprocessor.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/compiler/text/text.hpp>

#include <cstddef>
#include <string>

namespace text_tests {

inline gputools::backend::Source source_of(const std::string& text, const gputools::BuildOptions& options = {}) {
  return {gputools::detail::clean_source(text, "a.cl"), "a.cl", "", gputools::detail::normalize(options)};
}

inline gputools::detail::TokenStream stream_of(const gputools::backend::Source& source) {
  gputools::detail::Includes includes(source);
  return gputools::detail::preprocess(source, includes);
}

/// The tokens with a space between each two, and a pragma in angle brackets; or the log of a BuildError.
inline std::string preprocessed(const gputools::backend::Source& source) try {
  std::string out;
  for (const gputools::detail::Token& token : stream_of(source).tokens) {
    const bool pragma = token.kind == gputools::detail::TokenKind::pragma;
    if (!out.empty() && !token.text.empty()) out += ' ';
    gputools::detail::append(out, {pragma ? "<" : "", token.text, pragma ? ">" : ""});
  }
  return out;
} catch (const gputools::BuildError& error) {
  return error.log();
}

inline std::string preprocessed(const std::string& text, const gputools::BuildOptions& options = {}) {
  return preprocessed(source_of(text, options));
}

inline std::string repeated(const std::string& text, std::size_t count) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

}  // namespace text_tests

#endif
