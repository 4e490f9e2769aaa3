#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CURSOR_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CURSOR_HPP

#include <gputools/detail/compiler/syntax/dialect.hpp>
#include <gputools/detail/compiler/syntax/limits.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail::syntax {

/// The parser's place in the tokens. It acts on pragmas as it passes them, and reports errors and warnings.
class Cursor {
 public:
  Cursor(const TokenStream& stream, const Dialect& dialect, Unit& unit)
      : stream_(stream), dialect_(dialect), unit_(unit), last_(&stream.tokens.front()) {
    pass_pragmas();
  }

  [[nodiscard]] const Token& peek() const { return stream_.tokens[position_]; }
  [[nodiscard]] const Token& last() const { return *last_; }

  [[nodiscard]] const Token& peek_second() const {
    std::size_t at = position_ + (at_end() ? 0 : 1);
    while (stream_.tokens[at].kind == TokenKind::pragma) ++at;
    return stream_.tokens[at];
  }

  /// The token after the attributes that come next.
  [[nodiscard]] const Token& after_attributes() const {
    const Token* token = &peek();
    for (std::size_t open = 0; token->kind != TokenKind::end; ++token) {
      if (token->text == "(") {
        ++open;
      } else if (open != 0) {
        if (token->text == ")") --open;
      } else if (token->text != "__attribute__") {
        break;
      }
    }
    return *token;
  }

  [[nodiscard]] bool at_end() const { return peek().kind == TokenKind::end; }
  [[nodiscard]] bool is(std::string_view text) const { return peek().text == text; }

  const Token& next() {
    if (at_end()) fail_here({"the source ends too soon"});
    last_ = &stream_.tokens[position_++];
    unroll_ = {};
    pass_pragmas();
    return *last_;
  }

  bool accept(std::string_view text) {
    if (!is(text)) return false;
    next();
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) expected(concat({'\'', text, '\''}));
  }

  [[noreturn, gnu::cold]] void expected(std::string_view what) const {
    if (at_end()) fail({"expected ", what, " at the end of the source"});
    fail_here({"expected ", what, " before '", peek().text, '\''});
  }

  /// Blames the token that was read last.
  [[noreturn, gnu::cold]] void fail(Pieces message) const { fail_at(stream_.files, *last_, message); }
  [[noreturn, gnu::cold]] void fail_here(Pieces message) const { fail_at(stream_.files, peek(), message); }
  [[noreturn, gnu::cold]] void fail(const Token& where, Pieces message) const {
    fail_at(stream_.files, where, message);
  }

  /// Refuses a source that is past a limit.
  [[noreturn, gnu::cold]] void exceed(Pieces message) const { exceed(*last_, message); }
  [[noreturn, gnu::cold]] void exceed(const Token& where, Pieces message) const {
    fail_limit(stream_.files[where.file], where.line, message);
  }

  void warn(Pieces message) { warn(*last_, message); }

  /// The `#pragma unroll` just before the next token, if any.
  [[nodiscard]] std::string_view unroll() const { return unroll_; }

  /// The alignment that `#pragma pack` allows a member; 0 for any.
  [[nodiscard]] std::size_t packing() const { return packing_; }

  /// Counts one level of recursion for as long as it lives.
  class Nested {
   public:
    explicit Nested(Cursor& cursor) : depth_(cursor.depth_) {
      if (depth_ >= nesting_limit) cursor.exceed({"the code is nested more than ", nesting_limit, " deep"});
      ++depth_;
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --depth_; }

   private:
    std::size_t& depth_;
  };

 private:
  [[gnu::cold]] void warn(const Token& where, Pieces message) {
    if (dialect_.silent) return;
    if (dialect_.warnings_are_errors) fail(where, {concat(message), " [-Werror]"});
    if (unit_.warnings.size() > 65536) return;
    append(unit_.warnings, {diagnostic(stream_.files[where.file], where.line, "warning", message), '\n'});
  }

  void pass_pragmas() {
    for (; peek().kind == TokenKind::pragma; ++position_) {
      unit_.pragmas.push_back(&peek());
      std::string text;
      for (const char letter : peek().text) {
        if (letter != ' ' && letter != '\t') text += letter;
      }
      const std::string_view pragma = text;
      if (pragma.starts_with("unroll") || pragma == "nounroll") unroll_ = peek().text;
      if (pragma.ends_with("FP_CONTRACTOFF") || pragma == "clangfpcontract(off)") unit_.allows_contraction = false;
      if (pragma.starts_with("pack(")) pack(pragma.substr(4));
    }
  }

  void pack(std::string_view arguments) {
    if (arguments == "(pop)") {
      if (packings_.empty()) return warn(peek(), {"#pragma pack(pop) has no push"});
      packing_ = packings_.back();
      packings_.pop_back();
      return;
    }
    if (arguments.starts_with("(push")) packings_.push_back(packing_);
    if (arguments == "(push)") return;
    arguments.remove_prefix(arguments.starts_with("(push,") ? 6 : 1);
    if (!is_listed(arguments, ") 1) 2) 4) 8) 16)")) fail_here({"this form of #pragma pack is not supported"});
    packing_ = arguments == ")" ? 0 : arguments == "16)" ? 16 : static_cast<std::size_t>(arguments[0] - '0');
  }

  const TokenStream& stream_;
  const Dialect& dialect_;
  Unit& unit_;
  const Token* last_;
  std::size_t position_ = 0;
  std::size_t depth_ = 0;
  std::size_t packing_ = 0;
  List<std::size_t> packings_;
  std::string_view unroll_;
};

}  // namespace gputools::detail::syntax

#endif
