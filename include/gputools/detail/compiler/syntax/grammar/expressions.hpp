#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_EXPRESSIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_EXPRESSIONS_HPP

// Expressions. A chain of operators is read by a loop, so that only brackets and prefixes use the stack.

#include <gputools/detail/compiler/builtins/names.hpp>
#include <gputools/detail/compiler/syntax/grammar/parser.hpp>
#include <gputools/detail/compiler/syntax/typing/calls.hpp>
#include <gputools/detail/compiler/syntax/typing/conversions.hpp>
#include <gputools/detail/compiler/syntax/typing/literals.hpp>
#include <gputools/detail/compiler/syntax/typing/names.hpp>
#include <gputools/detail/compiler/syntax/typing/objects.hpp>
#include <gputools/detail/compiler/syntax/typing/operators.hpp>
#include <gputools/detail/compiler/syntax/typing/vectors.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/list.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::syntax {

/// expression = assignment ("," assignment)*
inline Expr Parser::expression() {
  Expr e = assignment();
  while (in_.accept(",")) e = comma(c_, e, assignment());
  return e;
}

/// assignment = conditional_chain (("=" | "+=" | "-=" | ...) conditional_chain)*, which groups from the right
inline Expr Parser::assignment() {
  List<Expr> places;
  List<const Token*> operators;
  Expr e = conditional_chain();
  while (in_.peek().text.ends_with('=') && is_listed(in_.peek().text, "= += -= *= /= %= &= |= ^= <<= >>=")) {
    places.push_back(e);
    operators.push_back(&in_.next());
    e = conditional_chain();
  }
  for (; !places.empty(); places.pop_back(), operators.pop_back()) {
    const std::string_view text = operators.back()->text;
    const Op op = find_operator(text.substr(0, text.size() - 1));
    const Expr& place = places.back();
    e = op == Op::none ? assign(c_, place, e) : update(c_, Expr::Kind::update, op, place, e);
  }
  return e;
}

/// conditional_chain = binary_chain ("?" expression ":" binary_chain)*, which groups from the right
inline Expr Parser::conditional_chain() {
  List<Expr> pairs;  // Each condition, and then what it chooses.
  Expr e = binary_chain();
  for (; in_.accept("?"); e = binary_chain()) {
    const Cursor::Nested nested(in_);
    if (in_.is(":")) c_.fail({"?: with no middle operand is not supported"});
    pairs.push_back(e);
    pairs.push_back(expression());
    in_.expect(":");
  }
  for (std::size_t i = pairs.size(); i != 0; i -= 2) e = conditional(c_, pairs[i - 2], pairs[i - 1], e);
  return e;
}

/// binary_chain = prefixed (binary_operator prefixed)*, which groups by precedence and then from the left
inline Expr Parser::binary_chain() {
  List<Expr> left;  // The operands whose operators still wait for their right sides.
  std::array<Op, static_cast<std::size_t>(Precedence::prefix)> waiting{};  // Each binds tighter than the one before.
  for (;;) {
    Expr e = prefixed();
    const Op op = find_operator(in_.peek().text);
    for (; !left.empty() && precedence_of(waiting[left.size() - 1]) >= precedence_of(op); left.pop_back()) {
      e = binary(c_, waiting[left.size() - 1], left.back(), e);
    }
    if (op == Op::none) return e;
    in_.next();
    waiting[left.size()] = op;
    left.push_back(e);
  }
}

/// prefixed = "__extension__"? ( "(" type_name ")" after_type
///                             | measure
///                             | ("++" | "--" | "+" | "-" | "~" | "!" | "*" | "&") prefixed
///                             | primary postfixed )
inline Expr Parser::prefixed() {
  const Cursor::Nested nested(in_);
  in_.accept("__extension__");
  const std::string_view text = in_.peek().text;
  if (text == "(" && starts_type(in_.peek_second())) {
    in_.next();
    const Type type = type_name();
    in_.expect(")");
    return after_type(type);
  }
  if (is_listed(text, "sizeof vec_step _Alignof __alignof __alignof__")) return measure();
  const Op op = find_operator(text, true);
  if (op == Op::none && !is_listed(text, "++ -- * &")) return postfixed(primary());
  in_.next();
  const Expr e = prefixed();
  if (op != Op::none) return unary(c_, op, e);
  if (text == "*") return dereference(c_, e);
  return text == "&" ? address_of(c_, e) : step(c_, Expr::Kind::prefix_step, text, e);
}

/// measure = ("sizeof" | "vec_step" | "_Alignof") type_or_operand
inline Expr Parser::measure() {
  const std::string_view word = in_.next().text;
  const Type type = type_or_operand();
  if (word == "vec_step") {
    if (!type.is_numeric()) c_.fail({"vec_step cannot take ", describe(type)});
    return integer_constant(c_, int_type, stored_components(type));
  }
  if (!is_complete(type) || type.is_image()) c_.fail({word, " cannot take ", describe(type)});
  return integer_constant(c_, size_type, word == "sizeof" ? size_of(type) : alignment_of(type));
}

/// after_type = compound_literal postfixed
///            | arguments postfixed, which is a vector literal
///            | prefixed, which is a cast
inline Expr Parser::after_type(const Type& type) {
  if (in_.is("{")) return postfixed(compound_literal(type));
  if (!type.is_vector() || !in_.is("(") || starts_type(in_.peek_second()) || in_.peek_second().text == "{") {
    return cast(c_, prefixed(), type);
  }
  List<Expr> parts = arguments();
  if (parts.size() != 1) return postfixed(vector_from(c_, type, parts));
  const Expr& only = parts[0];
  return postfixed(only.type.is_bool() ? convert(c_, only, type, "the vector literal") : cast(c_, only, type));
}

/// arguments = "(" (assignment ("," assignment)*)? ")"
inline List<Expr> Parser::arguments() {
  List<Expr> list;
  in_.expect("(");
  if (in_.accept(")")) return list;
  do {
    list.push_back(assignment());
  } while (in_.accept(","));
  in_.expect(")");
  return list;
}

/// postfixed = ("[" expression "]" | "." name | "->" name | "++" | "--")*
inline Expr Parser::postfixed(Expr e) {
  for (;;) {
    if (in_.accept("[")) {
      const Expr index = expression();
      in_.expect("]");
      e = subscript(c_, e, index);
    } else if (in_.is(".") || in_.is("->")) {
      const bool is_arrow = in_.next().text == "->";
      const std::string_view word = name().text;
      e = member(c_, is_arrow ? dereference(c_, e) : e, word);
    } else if (in_.is("++") || in_.is("--")) {
      e = step(c_, Expr::Kind::postfix_step, in_.next().text, e);
    } else {
      return e;
    }
  }
}

/// primary = number | character | strings | identifier | "true" | "false" | "(" (expression | statement_expression) ")"
inline Expr Parser::primary() {
  const Token& token = in_.peek();
  if (token.kind == TokenKind::number) return number_literal(c_, in_.next().text);
  if (token.kind == TokenKind::character) return character_literal(c_, in_.next().text);
  if (token.kind == TokenKind::string) return strings();
  if (is_name(token)) return identifier(false);
  if (in_.is("true") || in_.is("false")) return integer_constant(c_, bool_type, in_.next().text == "true" ? 1 : 0);
  if (in_.is("^")) in_.fail_here({"there is no support for blocks on CUDA"});
  if (!in_.accept("(")) in_.expected("an expression");
  // A function's name may stand in brackets, which keep a macro of that name away.
  if (is_name(in_.peek()) && in_.peek_second().text == ")") {
    const Symbol* symbol = symbols_.find(in_.peek().text);
    if (symbol == nullptr ? is_builtin_function(in_.peek().text, c_.dialect.version)
                          : symbol->kind == Symbol::Kind::function) {
      return identifier(true);
    }
  }
  const Expr e = in_.is("{") ? statement_expression() : expression();
  in_.expect(")");
  return e;
}

/// strings = string string*
inline Expr Parser::strings() {
  if (in_.peek().kind != TokenKind::string) in_.expected("a string");
  std::string bytes;
  while (in_.peek().kind == TokenKind::string) decode_literal(c_, in_.next().text, bytes);
  return string_object(c_, bytes);
}

/// identifier = name | name arguments | "(" name ")" arguments | "__builtin_offsetof" offset_of
inline Expr Parser::identifier(bool is_bracketed) {
  const std::string_view word = in_.next().text;
  const Symbol* symbol = symbols_.find(word);
  if (symbol != nullptr && symbol->kind == Symbol::Kind::object) return use_of(c_, symbol->expr);
  Type ignored;
  if (find_type(word, ignored)) c_.fail({"expected an expression, not the type '", word, '\''});
  if (word == "__builtin_offsetof") return offset_of();
  if (function_ != nullptr && is_listed(word, "__func__ __FUNCTION__")) return string_object(c_, function_->name);
  if (symbol == nullptr) {
    const int enumerator = predefined_enumerator(word, c_.dialect.version);
    if (enumerator >= 0) return integer_constant(c_, int_type, static_cast<std::uint64_t>(enumerator));
    // The arguments of what is not supported would fail first, and for a lesser reason.
    if (!missing_feature(word).empty()) fail_undeclared(c_, in_.last(), "", word);
  }
  if (is_bracketed) in_.next();
  if (!in_.is("(")) {
    if (symbol == nullptr && !is_builtin_function(word, c_.dialect.version)) fail_undeclared(c_, in_.last(), "", word);
    c_.fail({'\'', word, "' is a function, which can only be called"});
  }
  Function* const declared = symbol == nullptr ? nullptr : symbol->function;
  List<Expr> list = arguments();
  return call(c_, word, declared, list);
}

/// offset_of = "(" type_name "," name postfixed ")"
inline Expr Parser::offset_of() {
  in_.expect("(");
  const Expr origin = dereference(c_, integer_constant(c_, pointer_to(c_, type_name()), 0));
  in_.expect(",");
  const Expr e = postfixed(member(c_, origin, name().text));
  in_.expect(")");
  if (!e.has_known_address) c_.fail({"__builtin_offsetof needs a member at a constant place"});
  return integer_constant(c_, size_type, e.integer);
}

/// constant_integer = conditional_chain
inline Expr Parser::constant_integer(const char* what) {
  const Expr e = value(c_, conditional_chain());
  if (!is_known_integer(e)) c_.fail({what, " must be a constant integer"});
  return e;
}

}  // namespace gputools::detail::syntax

#endif
