#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_CONDITION_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_CONDITION_HPP

#include <gputools/detail/compiler/preprocess/expander.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail {

/// Evaluates the expanded expression of an `#if`, in 64 bits.
class Condition {
 public:
  Condition(Tokens tokens, const std::vector<std::string>& files, const Token& directive)
      : tokens_(tokens), files_(&files), directive_(directive) {}

  bool holds() {
    const Value value = expression(true);
    if (at_ < tokens_.size()) refuse({"expected an operator before ", peek()});
    return value.bits != 0;
  }

 private:
  struct Value {
    std::uint64_t bits = 0;
    bool is_unsigned = false;

    [[nodiscard]] std::int64_t as_signed() const { return static_cast<std::int64_t>(bits); }
  };

  static Value truth(bool value) { return {value ? 1U : 0U}; }

  [[noreturn]] void refuse(Pieces message) const {
    fail_at(*files_, directive_, {"in #", directive_.text, ": ", concat(message)});
  }

  [[nodiscard]] std::string_view peek() const {
    return at_ < tokens_.size() ? tokens_[at_].text : "the end of the line";
  }

  bool accept(std::string_view text) {
    if (peek() != text) return false;
    ++at_;
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) refuse({"expected ", text, " before ", peek()});
  }

  void enter() {
    if (++depth_ <= max_preprocessor_nesting) return;
    fail_limit((*files_)[directive_.file], directive_.line,
               {"the condition nests deeper than the limit of ", max_preprocessor_nesting});
  }

  ///     expression: conditional ("," conditional)*
  ///
  /// An operand that is not `live` is skipped by `&&`, `||` or `?:`, so it may divide by zero.
  Value expression(bool live) {
    Value value = conditional(live);
    while (accept(",")) value = conditional(live);
    return value;
  }

  ///     conditional: binary ("?" expression ":" conditional)?
  Value conditional(bool live) {
    const Value test = binary(1, live);
    if (!accept("?")) return test;
    enter();
    const Value yes = expression(live && test.bits != 0);
    expect(":");
    const Value no = conditional(live && test.bits == 0);
    --depth_;
    return {test.bits != 0 ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
  }

  /// From 1 for `||` to 10 for `*`; 0 for what is no binary operator.
  static int precedence(std::string_view symbol) {
    int level = 0;
    for (const char* symbols : {"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"}) {
      ++level;
      if (is_listed(symbol, symbols)) return level;
    }
    return 0;
  }

  ///     binary: unary (operator binary)*
  ///
  /// It takes only the operators whose precedence is at least `lowest`.
  Value binary(int lowest, bool live) {
    Value left = unary(live);
    for (int level = precedence(peek()); level >= lowest; level = precedence(peek())) {
      const std::string_view symbol = tokens_[at_++].text;
      const bool decided = symbol == (left.bits != 0 ? "||" : "&&");
      const Value right = binary(level + 1, live && !decided);
      if (live && right.bits == 0 && (symbol == "/" || symbol == "%")) refuse({"division by zero"});
      left = apply(symbol, left, right);
    }
    return left;
  }

  static Value shift(bool left, Value a, Value b) {
    const std::uint64_t fill = !left && !a.is_unsigned && a.as_signed() < 0 ? ~std::uint64_t{0} : 0;
    if (b.bits >= 64) return {fill, a.is_unsigned};
    return {left ? a.bits << b.bits : ((a.bits ^ fill) >> b.bits) ^ fill, a.is_unsigned};
  }

  static std::uint64_t quotient(Value a, Value b, bool is_unsigned) {
    if (b.bits == 0) return 0;
    if (is_unsigned) return a.bits / b.bits;
    return b.as_signed() == -1 ? 0 - a.bits : static_cast<std::uint64_t>(a.as_signed() / b.as_signed());
  }

  static Value apply(std::string_view symbol, Value a, Value b) {
    const bool is_unsigned = a.is_unsigned || b.is_unsigned;
    const bool less = is_unsigned ? a.bits < b.bits : a.as_signed() < b.as_signed();
    const bool equal = a.bits == b.bits;
    const bool doubled = symbol.size() == 2 && symbol[1] == symbol[0];
    const bool or_equal = symbol.back() == '=' && equal;
    switch (symbol[0]) {
      case '|': return doubled ? truth(a.bits != 0 || b.bits != 0) : Value{a.bits | b.bits, is_unsigned};
      case '&': return doubled ? truth(a.bits != 0 && b.bits != 0) : Value{a.bits & b.bits, is_unsigned};
      case '<': return doubled ? shift(true, a, b) : truth(less || or_equal);
      case '>': return doubled ? shift(false, a, b) : truth((!less && !equal) || or_equal);
      case '=': return truth(equal);
      case '!': return truth(!equal);
      case '^': return {a.bits ^ b.bits, is_unsigned};
      case '+': return {a.bits + b.bits, is_unsigned};
      case '-': return {a.bits - b.bits, is_unsigned};
      case '*': return {a.bits * b.bits, is_unsigned};
      case '/': return {quotient(a, b, is_unsigned), is_unsigned};
      default: return {a.bits - quotient(a, b, is_unsigned) * b.bits, is_unsigned};
    }
  }

  ///     unary: number | character | identifier | "(" expression ")" | ("+" | "-" | "~" | "!") unary
  Value unary(bool live) {
    if (at_ == tokens_.size()) refuse({"expected a value before ", peek()});
    const Token& token = tokens_[at_++];
    if (token.kind == TokenKind::number) return number(token.text);
    if (token.kind == TokenKind::character) return character(token.text);
    if (token.kind == TokenKind::identifier) {
      if (peek() == "(") refuse({token.text, " is not a macro that takes arguments"});
      return truth(token.text == "true");
    }
    if (!is_listed(token.text, "( + - ~ !")) refuse({"expected a value before ", token.text});
    enter();
    Value value = token.text == "(" ? expression(live) : unary(live);
    --depth_;
    if (token.text == "(") expect(")");
    if (token.text == "-") value.bits = 0 - value.bits;
    if (token.text == "~") value.bits = ~value.bits;
    return token.text == "!" ? truth(value.bits == 0) : value;
  }

  ///     number: ("0x" | "0b" | "0")? digit+ suffix?
  [[nodiscard]] Value number(std::string_view text) const {
    const int marker = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
    unsigned base = text[0] == '0' ? 8 : 10;
    const std::size_t start = marker == 'x' || marker == 'b' ? 2 : 0;
    if (start != 0) base = marker == 'x' ? 16 : 2;
    Value value;
    std::size_t at = start;
    for (; at < text.size() && hex_digit_value(text[at]) < base; ++at) {
      const unsigned digit = hex_digit_value(text[at]);
      if (value.bits > (~std::uint64_t{0} - digit) / base) refuse({text, " does not fit in 64 bits"});
      value.bits = value.bits * base + digit;
    }
    std::string suffix(text.substr(at));
    for (char& c : suffix) c = static_cast<char>(c | 0x20);
    if (at == start || !(suffix.empty() || is_listed(suffix, "u l ul lu ll ull llu"))) {
      refuse({text, " is not an integer"});
    }
    value.is_unsigned = suffix.find('u') != std::string::npos || value.as_signed() < 0;
    return value;
  }

  /// The value of the character or escape at `at`, which moves past it.
  ///
  ///     code: byte | "\\" letter | "\\" octal-digit{1,3} | "\\x" hexadecimal-digit+
  static std::uint32_t character_code(std::string_view text, std::size_t& at) {
    if (text[at++] != '\\') return static_cast<unsigned char>(text[at - 1]);
    const bool hexadecimal = text[at] == 'x';
    if (!hexadecimal && hex_digit_value(text[at]) >= 8) {
      constexpr std::string_view meanings = "\a\b\f\n\r\t\v";
      const char letter = text[at++];
      const std::size_t known = std::string_view("abfnrtv").find(letter);
      return static_cast<unsigned char>(known == std::string_view::npos ? letter : meanings[known]);
    }
    const unsigned base = hexadecimal ? 16 : 8;
    const std::size_t end = hexadecimal ? text.size() : at + 3;
    std::uint32_t code = 0;
    for (at += hexadecimal ? 1 : 0; at < end && hex_digit_value(text[at]) < base; ++at) {
      code = code * base + hex_digit_value(text[at]);
    }
    return code;
  }

  ///     character: "L"? "'" code+ "'"
  [[nodiscard]] Value character(std::string_view text) const {
    const bool wide = text[0] == 'L';
    std::uint32_t bits = 0;
    std::size_t count = 0;
    for (std::size_t at = wide ? 2 : 1; at + 1 < text.size(); ++count) {
      const std::uint32_t code = character_code(text, at);
      bits = wide ? code : bits << 8 | (code & 0xFFU);
    }
    if (count == 0) refuse({"a character constant is empty"});
    if (count == 1 && !wide && bits >= 0x80) bits -= 0x100;  // OpenCL's char is signed.
    return {static_cast<std::uint64_t>(static_cast<std::int32_t>(bits))};
  }

  Tokens tokens_;
  const std::vector<std::string>* files_;
  Token directive_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace gputools::detail

#endif
