#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_TOKEN_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_TOKEN_HPP

#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail {

/// `other` is a stray character or an unclosed quote, which is an error only if it survives preprocessing.
enum class TokenKind : std::uint8_t { identifier, number, character, string, punctuator, pragma, other, end };

/// A preprocessing token. Digraphs have their usual spelling, and a macro's tokens carry the place of its use.
struct Token {
  TokenKind kind = TokenKind::end;
  bool space_before = false;
  std::uint32_t file = 0;  ///< An index into `TokenStream::files`.
  std::uint32_t line = 0;
  std::string_view text{};  ///< For a pragma, what follows the word `pragma`.
  bool frozen = false;      ///< A macro's name, met within its own expansion: it never expands again.
};

using Tokens = std::span<const Token>;

/// A preprocessed source. It owns its tokens' text, which stays where it is when the stream is moved.
struct TokenStream {
  List<Token> tokens{};  ///< The last is an `end`.
  std::vector<std::string> files{};
  std::string warnings{};                            ///< Lines of the form `file:line: warning: message`.
  TextStore store{};                                 ///< The text of the tokens that preprocessing made.
  List<std::shared_ptr<const TextStore>> sources{};  ///< The text of those that came from files.
  List<std::string_view> missing_macros{};           ///< The names that a condition tested, and nothing ever defined.
};

/// Throws a BuildError whose log is `file:line: error: message`.
[[noreturn]] inline void fail_at(const std::vector<std::string>& files, const Token& where, Pieces message) {
  fail_in_source(where.file < files.size() ? std::string_view(files[where.file]) : "<source>", where.line, message);
}

}  // namespace gputools::detail

#endif
