#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_CHARACTERS_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_CHARACTERS_HPP

#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail {

constexpr bool is_decimal_digit(char c) noexcept { return c >= '0' && c <= '9'; }

/// Bytes past ASCII count as letters, as C99 allows.
constexpr bool is_name_character(char c) noexcept {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_decimal_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// White space other than a newline.
constexpr bool is_blank(char c) noexcept { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\r'; }

/// The value of a hexadecimal digit, or 16 for any other character.
constexpr unsigned hex_digit_value(char c) noexcept {
  if (is_decimal_digit(c)) return static_cast<unsigned>(c - '0');
  const int lower = c | 0x20;
  return lower >= 'a' && lower <= 'f' ? static_cast<unsigned>(lower - 'a' + 10) : 16;
}

/// Whether `word` is one of the words in `list`, which single spaces separate.
inline bool is_listed(std::string_view word, std::string_view list) noexcept {
  if (word.empty()) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

/// `text` as a C string literal.
inline std::string string_literal(std::string_view text) {
  std::string out(1, '"');
  for (const char c : text) {
    const bool trigraph = c == '?' && out.back() == '?';
    if (c == '"' || c == '\\' || c == '\n' || c == '\r' || trigraph) out += '\\';
    if (c == '\n' || c == '\r') {
      out += c == '\n' ? 'n' : 'r';
    } else {
      out += c;
    }
  }
  out += '"';
  return out;
}

/// What is between a string literal's quotes, with `\"`, `\\` and `\?` undone.
inline std::string literal_contents(std::string_view literal) {
  std::string out;
  for (std::size_t at = literal.find('"') + 1; at + 1 < literal.size(); ++at) {
    const char next = literal[at + 1];
    if (literal[at] == '\\' && (next == '"' || next == '\\' || next == '?')) ++at;
    out += literal[at];
  }
  return out;
}

}  // namespace gputools::detail

#endif
