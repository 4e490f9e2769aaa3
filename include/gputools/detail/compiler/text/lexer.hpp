#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_LEXER_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_LEXER_HPP

#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail {

/// The length of the quoted literal that starts `text`, or 0 if the line ends first.
inline std::size_t quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text[0]) return at + 1;
    if (text[at] == '\\' && at + 1 < text.size() && text[at + 1] != '\n') ++at;
  }
  return 0;
}

inline std::size_t number_length(std::string_view text) {
  std::size_t at = 1;
  for (; at < text.size(); ++at) {
    const int before = text[at - 1] | 0x20;
    const bool exponent_sign = (text[at] == '+' || text[at] == '-') && (before == 'e' || before == 'p');
    if (!is_name_character(text[at]) && text[at] != '.' && !exponent_sign) break;
  }
  return at;
}

/// The length of the punctuator that starts `text`, or 0.
inline std::size_t punctuator_length(std::string_view text) {
  const char first = text[0];
  const char second = text.size() > 1 ? text[1] : '\0';
  const char third = text.size() > 2 ? text[2] : '\0';
  switch (first) {
    case '<':
    case '>':
      if (second == first) return third == '=' ? 3 : 2;
      return second == '=' || (first == '<' && (second == ':' || second == '%')) ? 2 : 1;
    case '%':
      if (text.starts_with("%:%:")) return 4;
      return second == '=' || second == '>' || second == ':' ? 2 : 1;
    case '-': return second == '-' || second == '=' || second == '>' ? 2 : 1;
    case '+':
    case '&':
    case '|': return second == first || second == '=' ? 2 : 1;
    case '*':
    case '/':
    case '^':
    case '!':
    case '=': return second == '=' ? 2 : 1;
    case '.': return second == '.' && third == '.' ? 3 : 1;
    case '#': return second == '#' ? 2 : 1;
    case ':': return second == '>' ? 2 : 1;
    default: return std::string_view("()[]{},;?~").find(first) == std::string_view::npos ? 0 : 1;
  }
}

/// The token that starts `text`, which is not empty, spelt as it is there.
inline Token first_token(std::string_view text) {
  const char first = text[0];
  const char second = text.size() > 1 ? text[1] : '\0';
  const std::size_t prefix = first == 'L' && (second == '"' || second == '\'') ? 1 : 0;
  Token token;
  std::size_t length = 1;
  if (text[prefix] == '"' || text[prefix] == '\'') {
    length = prefix + quoted_length(text.substr(prefix));
    token.kind = text[prefix] == '"' ? TokenKind::string : TokenKind::character;
    if (length == prefix) {
      token.kind = TokenKind::other;
      length = text.find('\n');
    }
  } else if (is_decimal_digit(first) || (first == '.' && is_decimal_digit(second))) {
    token.kind = TokenKind::number;
    length = number_length(text);
  } else if (is_name_character(first)) {
    token.kind = TokenKind::identifier;
    while (length < text.size() && is_name_character(text[length])) ++length;
  } else {
    length = punctuator_length(text);
    token.kind = length == 0 ? TokenKind::other : TokenKind::punctuator;
    if (length == 0) length = 1;
  }
  token.text = text.substr(0, length);
  return token;
}

/// Gives a digraph its usual spelling.
inline void respell_digraph(Token& token) {
  if (token.kind != TokenKind::punctuator || token.text.size() < 2) return;
  constexpr std::string_view digraphs = "<: :> <% %> %: %:%:";
  constexpr std::string_view usual = "[]{}###";
  const std::size_t at = digraphs.find(token.text);
  if (at != std::string_view::npos) token.text = usual.substr(at / 3, token.text.size() / 2);
}

/// What an `#include` asks for.
struct HeaderName {
  std::string_view name{};  ///< Empty if the directive has no literal name.
  bool quoted = false;      ///< `"name"` rather than `<name>`.
};

/// Splits one text into preprocessing tokens, a line at a time.
class Lexer {
 public:
  /// Copies `text` into `store`, with trigraphs replaced and continued lines joined. `name` is for messages.
  Lexer(std::string_view text, std::string_view name, TextStore& store) : name_(name) {
    if (text.find('\\') == std::string_view::npos && text.find("??") == std::string_view::npos) {
      text_ = store.keep(text);
    } else {
      text_ = store.keep(join_lines(text));
    }
  }

  /// The next token of this line, or an `end` if it has no more.
  Token next() {
    const bool space = skip_space();
    Token token;
    if (!at_line_end()) token = first_token(text_.substr(at_));
    token.space_before = space;
    token.line = line();
    token_start_ = written_offset();
    at_ += token.text.size();
    respell_digraph(token);
    return token;
  }

  /// Skips the rest of this line. Returns false if it was the last.
  bool next_line() {
    while (next().kind != TokenKind::end) {
    }
    if (at_ < text_.size()) {
      ++at_;
      ++line_;
    }
    line_start_ = written_offset(false);
    first_line_ = line_;
    return at_ < text_.size();
  }

  /// Takes a `#` if that comes next.
  bool take_hash() {
    skip_space();
    if (at_line_end() || (text_[at_] != '#' && text_[at_] != '%')) return false;
    const std::string_view text = first_token(text_.substr(at_)).text;
    if (text != "#" && text != "%:") return false;
    at_ += text.size();
    return true;
  }

  /// Takes a `"name"` or `<name>` if that comes next. A backslash in it is no escape.
  HeaderName take_header_name() {
    skip_space();
    if (at_line_end() || (text_[at_] != '"' && text_[at_] != '<')) return {};
    const bool quoted = text_[at_] == '"';
    const std::size_t close = text_.find_first_of(quoted ? "\"\n" : ">\n", at_ + 1);
    if (close == std::string_view::npos || text_[close] == '\n') return {};
    const std::string_view name = text_.substr(at_ + 1, close - at_ - 1);
    at_ = close + 1;
    return {name, quoted};
  }

  /// Where this line, and the latest token, start in the text as it was given.
  [[nodiscard]] std::size_t line_start() const noexcept { return line_start_; }
  [[nodiscard]] std::size_t token_start() const noexcept { return token_start_; }

  /// The number that this line has where it starts.
  [[nodiscard]] std::uint32_t first_line() const noexcept { return first_line_; }

 private:
  /// From offset `at` of the joined text on, the given text is `removed` bytes and `lines` lines further on.
  struct Edit {
    std::size_t at;
    std::size_t removed;
    std::uint32_t lines;
  };

  std::string join_lines(std::string_view text) {
    constexpr std::string_view trigraphs = "=/'()!<>-";
    constexpr std::string_view meanings = "#\\^[]|{}~";
    std::string out;
    for (std::size_t at = 0; at < text.size();) {
      char c = text[at++];
      const bool pair = c == '?' && at + 1 < text.size() && text[at] == '?';
      const std::size_t trigraph = pair ? trigraphs.find(text[at + 1]) : std::string_view::npos;
      if (trigraph != std::string_view::npos) {
        c = meanings[trigraph];
        at += 2;
      }
      std::size_t end = at;
      while (c == '\\' && end < text.size() && is_blank(text[end])) ++end;
      if (c == '\\' && end < text.size() && text[end] == '\n') {
        at = end + 1;
        edits_.push_back({out.size(), at - out.size(), 1});
        continue;
      }
      out += c;
      if (trigraph != std::string_view::npos) edits_.push_back({out.size(), at - out.size(), 0});
    }
    return out;
  }

  /// The offset here in the given text: after a join at this very place if `past_joins`, else before it.
  std::size_t written_offset(bool past_joins = true) {
    for (; next_edit_ < edits_.size() && edits_[next_edit_].at < at_ + (past_joins ? 1 : 0); ++next_edit_) {
      removed_ = edits_[next_edit_].removed;
      line_ += edits_[next_edit_].lines;
    }
    return at_ + removed_;
  }

  std::uint32_t line() {
    written_offset();
    return line_;
  }

  [[nodiscard]] bool at_line_end() const noexcept { return at_ == text_.size() || text_[at_] == '\n'; }

  bool skip_space() {
    const std::size_t start = at_;
    while (at_ < text_.size()) {
      const char second = text_[at_] == '/' && at_ + 1 < text_.size() ? text_[at_ + 1] : '\0';
      if (second == '/') {
        while (!at_line_end()) ++at_;
      } else if (second == '*') {
        const std::size_t close = text_.find("*/", at_ + 2);
        if (close == std::string_view::npos) fail_in_source(name_, line(), {"this comment is never closed"});
        for (; at_ < close + 2; ++at_) line_ += text_[at_] == '\n' ? 1U : 0U;
      } else if (is_blank(text_[at_])) {
        ++at_;
      } else {
        break;
      }
    }
    return at_ != start;
  }

  std::string_view name_;
  std::string_view text_;
  List<Edit> edits_;
  std::size_t next_edit_ = 0;
  std::size_t removed_ = 0;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  std::size_t token_start_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t first_line_ = 1;
};

inline constexpr std::uint32_t no_line_number = ~std::uint32_t{0};

/// The value of the number in a `#line`, or `no_line_number` if it is not one.
inline std::uint32_t line_number(std::string_view digits) {
  std::uint64_t value = 0;
  for (const char c : digits) {
    value = value * 10 + hex_digit_value(c);
    if (!is_decimal_digit(c) || value > 0x7FFFFFFF) return no_line_number;
  }
  return digits.empty() ? no_line_number : static_cast<std::uint32_t>(value);
}

/// The tokens of one line that is in no file, such as the operand of `_Pragma`. Their text goes into `store`.
inline List<Token> lex_line(std::string_view text, std::string_view name, TextStore& store) {
  Lexer lexer(text, name, store);
  List<Token> tokens;
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) tokens.push_back(token);
  return tokens;
}

/// The text of `tokens`, with one space wherever the source had any.
inline std::string spell_tokens(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (!text.empty() && token.space_before) text += ' ';
    text += token.text;
  }
  return text;
}

}  // namespace gputools::detail

#endif
