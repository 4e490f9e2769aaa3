#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_EXPRESSION_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_EXPRESSION_HPP

// Expressions. A chain of operators is read by a loop, so that only brackets and prefixes use the stack.

#include <gputools/detail/compiler/syntax/calls.hpp>
#include <gputools/detail/compiler/syntax/literals.hpp>
#include <gputools/detail/compiler/syntax/objects.hpp>
#include <gputools/detail/compiler/syntax/operators.hpp>
#include <gputools/detail/compiler/syntax/parser.hpp>
#include <gputools/detail/compiler/syntax/values.hpp>
#include <gputools/detail/compiler/syntax/vectors.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

inline Expr Parser::expression() {
  Expr e = assignment();
  while (in_.accept(",")) e = comma(c_, e, assignment());
  return e;
}

inline Expr Parser::assignment() {
  const auto assigns = [&] {
    const std::string_view op = in_.peek().text;
    return op.ends_with('=') && is_listed(op, "= += -= *= /= %= &= |= ^= <<= >>=");
  };
  Expr e = conditional_chain();
  List<Expr> places;
  List<const Token*> operators;
  for (; assigns(); e = conditional_chain()) {
    places.push_back(e);
    operators.push_back(&in_.next());
  }
  for (; !places.empty(); places.pop_back(), operators.pop_back()) {
    const std::string_view op = operators.back()->text;
    e = assign(c_, op.substr(0, op.size() - 1), places.back(), e);
  }
  return e;
}

inline Expr Parser::conditional_chain() {
  Expr e = binary_chain();
  List<Expr> pending;
  for (; in_.accept("?"); e = binary_chain()) {
    const Cursor::Nested nested(in_);
    if (in_.is(":")) c_.fail({"?: with no middle operand is not supported"});
    pending.push_back(e);
    pending.push_back(expression());
    in_.expect(":");
  }
  for (; !pending.empty(); pending.pop_back(), pending.pop_back())
    e = conditional(c_, pending[pending.size() - 2], pending.back(), e);
  return e;
}

inline Expr Parser::binary_chain() {
  List<Expr> operands;
  List<const Token*> operators;
  for (;;) {
    Expr e = prefixed();
    const Precedence level = precedence_of(in_.peek().text);
    for (; !operands.empty() && precedence_of(operators.back()->text) >= level;
         operands.pop_back(), operators.pop_back()) {
      e = binary(c_, operators.back()->text, operands.back(), e);
    }
    if (level == Precedence::comma) return e;
    operands.push_back(e);
    operators.push_back(&in_.next());
  }
}

inline Expr Parser::prefixed() {
  const Cursor::Nested nested(in_);
  in_.accept("__extension__");
  const std::string_view op = in_.peek().text;
  if (op == "(" && starts_type(in_.peek_second())) {
    in_.next();
    const Type type = type_name();
    in_.expect(")");
    return after_type(type);
  }
  if (is_listed(op, "sizeof vec_step _Alignof __alignof __alignof__")) return measure(in_.next().text);
  if (!is_listed(op, "++ -- + - ~ ! * &")) return postfixed(primary());
  in_.next();
  const Expr e = prefixed();
  if (op.size() == 2) return step(c_, op, e, false);
  return op == "*" ? dereference(c_, e) : op == "&" ? address_of(c_, e) : unary(c_, op, e);
}

inline Expr Parser::measure(std::string_view op) {
  const Type type = type_or_operand();
  if (op == "vec_step") {
    if (!type.is_numeric()) c_.fail({"vec_step cannot take ", describe(type)});
    return integer_constant(c_, int_type, stored_lanes(type));
  }
  if (size_of(type) == 0 || type.is_image()) c_.fail({op, " cannot take ", describe(type)});
  return integer_constant(c_, size_type, op == "sizeof" ? size_of(type) : alignment_of(type));
}

/// A cast, a compound literal or a vector literal, after its `(type)`.
inline Expr Parser::after_type(const Type& type) {
  if (in_.is("{")) return postfixed(compound_literal(type));
  if (!type.is_vector() || !in_.is("(") || starts_type(in_.peek_second()) || in_.peek_second().text == "{") {
    return cast(c_, prefixed(), type);
  }
  List<Expr> parts = arguments();
  if (parts.size() == 1) {
    const Expr& only = parts[0];
    return postfixed(only.type.is_bool() ? convert(c_, only, type, "the vector literal") : cast(c_, only, type));
  }
  for (Expr& part : parts) part = component(c_, part, type);
  return postfixed(vector_from(c_, type, parts));
}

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

inline Expr Parser::postfixed(Expr e) {
  for (;;) {
    if (in_.accept("[")) {
      const Expr index = expression();
      in_.expect("]");
      e = subscript(c_, e, index);
    } else if (in_.accept(".")) {
      e = member(c_, e, name().text);
    } else if (in_.accept("->")) {
      e = member(c_, dereference(c_, e), name().text);
    } else if (in_.is("++") || in_.is("--")) {
      e = step(c_, in_.next().text, e, true);
    } else {
      return e;
    }
  }
}

inline Expr Parser::primary() {
  const Token& token = in_.peek();
  if (token.kind == TokenKind::number) return number_literal(c_, in_.next().text);
  if (token.kind == TokenKind::character) return character_literal(c_, in_.next().text);
  if (token.kind == TokenKind::string) return strings();
  if (is_name(token)) return identifier(false);
  if (in_.is("true") || in_.is("false")) return integer_constant(c_, bool_type, in_.next().text == "true" ? 1 : 0);
  if (!in_.accept("(")) in_.expected("an expression");
  // A function's name may stand in brackets, which keep a macro of that name away.
  if (is_name(in_.peek()) && in_.peek_second().text == ")") {
    const Symbol* symbol = symbols_.find(in_.peek().text);
    if (symbol == nullptr ? Prelude::is_builtin(in_.peek().text) : symbol->kind == Symbol::Kind::function)
      return identifier(true);
  }
  const Expr e = in_.is("{") ? statement_expression() : expression();
  in_.expect(")");
  return e;
}

inline Expr Parser::strings() {
  if (in_.peek().kind != TokenKind::string) in_.expected("a string");
  std::string bytes;
  while (in_.peek().kind == TokenKind::string) decode_literal(c_, in_.next().text, bytes);
  return string_object(c_, bytes);
}

inline Expr Parser::identifier(bool is_bracketed) {
  const std::string_view word = in_.next().text;
  const Symbol* symbol = symbols_.find(word);
  if (symbol != nullptr && symbol->kind == Symbol::Kind::object) {
    if (symbol->entity == nullptr || (symbol->expr.type.is_sampler() && symbol->expr.is_known)) return symbol->expr;
    Expr e = symbol->expr;
    const Expr data = data_reference(c_, *symbol->entity);
    e.type = data.type;
    e.code = data.code;
    return e;
  }
  Type ignored;
  if (find_type(word, ignored)) c_.fail({"expected an expression, not the type '", word, '\''});
  if (word == "__builtin_offsetof") return offset_of();
  if (function_ != nullptr && is_listed(word, "__func__ __FUNCTION__")) return string_object(c_, function_->name);
  const bool is_function = symbol != nullptr || Prelude::is_builtin(word);
  if (is_bracketed) in_.next();
  if (!in_.is("("))
    c_.fail({'\'', word, is_function ? "' is a function, which can only be called" : "' is not declared"});
  Entity* const declared = symbol == nullptr ? nullptr : symbol->entity;
  List<Expr> list = arguments();
  return call(c_, word, declared, list);
}

inline Expr Parser::offset_of() {
  in_.expect("(");
  const Expr origin = integer_constant(c_, pointer_to(c_, type_name()), 0);
  in_.expect(",");
  const Expr e = postfixed(member(c_, dereference(c_, origin), name().text));
  in_.expect(")");
  if (!e.has_known_address) c_.fail({"__builtin_offsetof needs a member at a constant place"});
  return integer_constant(c_, size_type, e.integer);
}

inline Expr Parser::constant_integer(const char* what) {
  const Expr e = value(c_, conditional_chain());
  if (!is_known_integer(e)) c_.fail({what, " must be a constant integer"});
  return e;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
