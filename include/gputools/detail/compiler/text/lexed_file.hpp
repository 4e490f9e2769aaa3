#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_LEXED_FILE_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_LEXED_FILE_HPP

// The one reader of directives. Each file is lexed once, and every pass over it, on either back end, reads the result.

#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace gputools::detail {

inline constexpr std::size_t max_program_tokens = std::size_t{1} << 24;

/// What a part of a file is. `text` is no directive, `empty` is a `#` alone, and `unknown` is any that C99 lacks.
enum class Directive : std::uint8_t {
  text,
  empty,
  if_true,
  ifdef,
  ifndef,
  elif,
  otherwise,
  endif,
  define,
  undef,
  include,
  line,
  pragma,
  warning,
  error,
  unknown
};

inline Directive directive_named(const Token& word) {
  constexpr std::array<std::pair<std::string_view, Directive>, 14> names{{{"", Directive::empty},
                                                                          {"if", Directive::if_true},
                                                                          {"ifdef", Directive::ifdef},
                                                                          {"ifndef", Directive::ifndef},
                                                                          {"elif", Directive::elif},
                                                                          {"else", Directive::otherwise},
                                                                          {"endif", Directive::endif},
                                                                          {"define", Directive::define},
                                                                          {"undef", Directive::undef},
                                                                          {"include", Directive::include},
                                                                          {"line", Directive::line},
                                                                          {"pragma", Directive::pragma},
                                                                          {"warning", Directive::warning},
                                                                          {"error", Directive::error}}};
  for (const auto& [name, directive] : names) {
    if (word.text == name) return directive;
  }
  return word.kind == TokenKind::number ? Directive::line : Directive::unknown;
}

/// One directive, or all the text between two.
struct Part {
  Directive directive = Directive::text;
  Token word{};           ///< What follows a directive's `#`.
  HeaderName header{};    ///< What an `#include` names, unless a macro does.
  std::size_t first = 0;  ///< Its other tokens, as a range of `LexedFile::tokens`.
  std::size_t last = 0;
  std::size_t begin = 0;  ///< Its whole lines, as offsets into the file's text.
  std::size_t end = 0;
  std::uint32_t line = 0;       ///< The number of its first line.
  std::uint32_t next_line = 0;  ///< The number of the line after its last.

  [[nodiscard]] bool opens_conditional() const noexcept {
    return directive == Directive::if_true || directive == Directive::ifdef || directive == Directive::ifndef;
  }

  [[nodiscard]] bool ends_branch() const noexcept {
    return directive == Directive::elif || directive == Directive::otherwise || directive == Directive::endif;
  }
};

/// A file as tokens and directives, with nothing obeyed or expanded.
class LexedFile {
 public:
  /// Throws a BuildError that names `name` for an unclosed comment, or too many tokens.
  ///
  ///     file: (directive | token* newline)*
  LexedFile(std::string_view text, std::string_view name) {
    Lexer lexer(text, name, *store);
    for (bool more = true; more;) {
      Part part{.first = tokens.size(), .begin = lexer.line_start(), .line = lexer.first_line()};
      if (lexer.take_hash()) read_directive(lexer, part);
      read_tokens(lexer, part, name);
      more = lexer.next_line();
      part.end = more ? lexer.line_start() : text.size();
      part.next_line = lexer.first_line();
      add(part);
    }
  }

  [[nodiscard]] Tokens tokens_of(const Part& part) const {
    return Tokens(tokens).subspan(part.first, part.last - part.first);
  }

  std::shared_ptr<TextStore> store = std::make_shared<TextStore>();  ///< The tokens' text.
  List<Token> tokens;
  List<std::size_t> offsets;  ///< Where each token starts in the file's text.
  List<Part> parts;
  std::uint32_t last_line = 1;

 private:
  ///     directive: "#" "include" header-name token* newline
  ///              | "#" number token* newline
  ///              | "#" identifier? token* newline
  ///
  /// The second is a `#line` as another preprocessor writes it.
  void read_directive(Lexer& lexer, Part& part) {
    part.word = lexer.next();
    part.directive = directive_named(part.word);
    if (part.directive == Directive::include) part.header = lexer.take_header_name();
    if (part.word.kind == TokenKind::number) keep(part.word, lexer);
  }

  void read_tokens(Lexer& lexer, Part& part, std::string_view name) {
    for (;;) {
      Token token = lexer.next();
      last_line = token.line;
      if (tokens.size() + parts.size() > max_program_tokens) {
        fail_limit(name, token.line, {"the program is past the limit of ", max_program_tokens, " tokens"});
      }
      if (token.kind == TokenKind::end) break;
      if (part.directive == Directive::text && tokens.size() == part.first) token.space_before = true;
      keep(token, lexer);
    }
    part.last = tokens.size();
  }

  void keep(const Token& token, const Lexer& lexer) {
    tokens.push_back(token);
    offsets.push_back(lexer.token_start());
  }

  void add(const Part& part) {
    const bool is_text = part.directive == Directive::text;
    if (is_text && !parts.empty() && parts.back().directive == Directive::text) {
      parts.back().last = part.last;
      parts.back().end = part.end;
      parts.back().next_line = part.next_line;
    } else if (!is_text || part.first != part.last) {
      parts.push_back(part);
    }
  }
};

/// The header that `tokens` spell, as the operand of `__has_include` or of a computed `#include`; or an empty name.
///
///     header-name: string-literal | "<" token+ ">"
inline HeaderName spelled_header_name(Tokens tokens, TextStore& store) {
  const bool quoted = !tokens.empty() && tokens[0].text.starts_with('"');
  if (!quoted && (tokens.empty() || !tokens[0].text.starts_with('<'))) return {};
  const std::string_view text = store.keep(spell_tokens(tokens)).substr(1);
  const std::size_t close = text.find(quoted ? '"' : '>');
  return close == std::string_view::npos ? HeaderName() : HeaderName{text.substr(0, close), quoted};
}

/// The tokens between the parentheses if `tokens` start with `__has_include(...)`; otherwise none.
inline Tokens has_include_operand(Tokens tokens) {
  if (tokens.size() < 2 || tokens[0].text != "__has_include" || tokens[1].text != "(") return {};
  constexpr std::size_t longest = 4096;  // More than any path has, so that unclosed parentheses cost little.
  for (std::size_t close = 2; close < tokens.size() && close < longest; ++close) {
    if (tokens[close].text == ")") return tokens.subspan(2, close - 2);
  }
  return {};
}

}  // namespace gputools::detail

#endif
