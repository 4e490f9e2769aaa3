#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_LITERALS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_LITERALS_HPP

// Numbers, characters and strings, with the types that OpenCL C gives them.

#include <gputools/detail/compiler/syntax/typing/constants.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

namespace gputools::detail::syntax {

/// Removes the digits at the front of `text`, and gives them.
inline std::string_view take_digits(std::string_view& text, unsigned base) {
  std::size_t count = 0;
  while (count < text.size() && hex_digit_value(text[count]) < base) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

/// Removes the first character of `text` if it is one of `letters`.
inline bool take_one_of(std::string_view& text, std::string_view letters) {
  if (text.empty() || letters.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

inline Expr integer_literal(Context& c, std::string_view text, std::string_view rest, unsigned base) {
  const std::string_view digits = take_digits(rest, base);
  std::uint64_t value = 0;
  for (const char digit : digits) {
    if (value > (UINT64_MAX - hex_digit_value(digit)) / base)
      c.fail({"the integer ", text, " is too large for any type"});
    value = value * base + hex_digit_value(digit);
  }
  bool is_unsigned = take_one_of(rest, "uU");
  const bool is_long = take_one_of(rest, "lL");
  if (is_long) take_one_of(rest, "lL");
  is_unsigned = is_unsigned || take_one_of(rest, "uU");
  if (digits.empty() || !rest.empty()) c.fail({'\'', text, "' is not a valid number"});
  const bool is_short = !is_long && value <= (is_unsigned || base != 10 ? UINT32_MAX : INT32_MAX);
  const bool is_signed = !is_unsigned && value <= (is_short ? std::uint64_t{INT32_MAX} : std::uint64_t{INT64_MAX});
  return integer_constant(c, number_type(integer_of(is_short ? 4 : 8, is_signed)), value);
}

inline Expr real_literal(Context& c, std::string_view text, std::string_view rest, unsigned base) {
  const std::string_view whole = take_digits(rest, base);
  const std::string_view fraction = take_one_of(rest, ".") ? take_digits(rest, base) : "";
  bool is_valid = !whole.empty() || !fraction.empty();
  long long exponent = 0;
  if (take_one_of(rest, base == 16 ? "pP" : "eE")) {
    const bool is_minus = rest.starts_with('-');
    take_one_of(rest, "+-");
    const std::string_view digits = take_digits(rest, 10);
    is_valid &= !digits.empty();
    for (const char digit : digits) exponent = exponent > 99999999 ? exponent : exponent * 10 + (digit - '0');
    if (is_minus) exponent = -exponent;
  } else {
    is_valid &= base == 10;
  }
  const bool is_half = take_one_of(rest, "hH");
  const bool is_float = !is_half && (take_one_of(rest, "fF") || c.dialect.single_precision_constants);
  if (!is_valid || !rest.empty()) c.fail({'\'', text, "' is not a valid number"});

  // With no radix character left, the locale has no say.
  exponent -= static_cast<long long>(fraction.size()) * (base == 16 ? 4 : 1);
  const std::string plain = concat({base == 16 ? "0x" : "", whole, fraction, base == 16 ? 'p' : 'e', exponent});
  const Type type = number_type(is_half ? Scalar::f16 : is_float ? Scalar::f32 : Scalar::f64);
  const double value =
      is_float ? static_cast<double>(std::strtof(plain.c_str(), nullptr)) : std::strtod(plain.c_str(), nullptr);
  Expr e = real_constant(c, type, value);
  e.kind = Expr::Kind::literal;
  return e;
}

inline Expr number_literal(Context& c, std::string_view text) {
  constexpr std::size_t none = std::string_view::npos;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    return (text.find_first_of(".pP") == none ? integer_literal : real_literal)(c, text, text.substr(2), 16);
  }
  if (text.starts_with("0b") || text.starts_with("0B")) return integer_literal(c, text, text.substr(2), 2);
  if (text.find_first_of(".eE") != none) return real_literal(c, text, text, 10);
  return integer_literal(c, text, text, text.starts_with('0') ? 8 : 10);
}

inline void append_utf8(std::string& out, unsigned point) {
  unsigned trail = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  out += static_cast<char>((trail == 0 ? 0 : 0xFF80U >> trail) | point >> (6 * trail));
  while (trail-- != 0) out += static_cast<char>(0x80U | (point >> (6 * trail) & 0x3FU));
}

/// Appends the bytes that a character or string literal stands for.
inline void decode_literal(Context& c, std::string_view text, std::string& out) {
  if (text[0] != '"' && text[0] != '\'') c.fail({"the wide literal ", text, " is not supported"});
  std::string_view rest = text.substr(1, text.size() - 2);
  while (!rest.empty()) {
    const bool is_escape = rest.size() > 1 && take_one_of(rest, "\\");
    const char letter = rest[0];
    const bool is_universal = letter == 'u' || letter == 'U';
    if (is_escape && (is_universal || letter == 'x' || hex_digit_value(letter) < 8)) {
      const unsigned base = take_one_of(rest, "xuU") ? 16 : 8;
      std::string_view field = rest.substr(0, base == 8 ? 3 : letter == 'u' ? 4 : letter == 'U' ? 8 : rest.size());
      const std::string_view digits = take_digits(field, base);
      rest.remove_prefix(digits.size());
      unsigned value = 0;
      for (const char digit : digits) value = value > 0x10FFFF ? value : value * base + hex_digit_value(digit);
      if (digits.empty() || value > (is_universal ? 0x10FFFF : 0xFF))
        c.fail({"an escape in ", text, " is out of range"});
      if (is_universal) append_utf8(out, value);
      if (!is_universal) out += static_cast<char>(value);
    } else {
      const std::size_t known = is_escape ? std::string_view("abefnrtv").find(letter) : std::string_view::npos;
      out += known == std::string_view::npos ? letter : "\a\b\033\f\n\r\t\v"[known];
      rest.remove_prefix(1);
    }
  }
}

inline Expr character_literal(Context& c, std::string_view text) {
  std::string bytes;
  decode_literal(c, text, bytes);
  if (bytes.empty()) c.fail({"the character literal is empty"});
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8U | static_cast<unsigned char>(byte);
  if (bytes.size() == 1 && value >= 128) value -= 256;
  return integer_constant(c, int_type, value);
}

inline Expr string_object(Context& c, std::string_view bytes) {
  Type letter = number_type(Scalar::i8);
  letter.space = Space::constant;
  return {.kind = Expr::Kind::string,
          .is_lvalue = true,
          .is_static = true,
          .type = array_of(c, letter, bytes.size() + 1),
          .where = &c.in.last(),
          .text = c.keep(bytes)};
}

}  // namespace gputools::detail::syntax

#endif
