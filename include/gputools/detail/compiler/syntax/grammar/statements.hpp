#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_STATEMENTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_STATEMENTS_HPP

// Statements.

#include <gputools/detail/compiler/syntax/grammar/parser.hpp>
#include <gputools/detail/compiler/syntax/typing/conversions.hpp>
#include <gputools/detail/compiler/syntax/typing/objects.hpp>
#include <gputools/detail/compiler/text/characters.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace gputools::detail::syntax {

/// block_items = (labels (declaration | statement)?)* "}"
///
/// `gives_result` is for a statement expression, whose last statement is its value.
inline Statement Parser::block_items(bool gives_result) {
  const Token& start = in_.last();
  Statements items;
  while (!in_.accept("}")) {
    if (in_.at_end()) in_.expected("'}'");
    labels(items);
    if (in_.is("}")) continue;
    if (starts_declaration()) {
      declaration(items);
    } else {
      statement(items, gives_result);
    }
  }
  return {.where = &start, .end = &in_.last(), .items = c_.keep(items)};
}

/// block = "{" block_items
inline Statement Parser::block(bool gives_result) {
  in_.expect("{");
  open_scope();
  const Statement s = block_items(gives_result);
  close_scope();
  return s;
}

/// body = block | labels statement
inline const Statement* Parser::body() {
  const Cursor::Nested nested(in_);
  if (in_.is("{")) return c_.keep(block());
  const Token& start = in_.peek();
  Statements items;
  labels(items);
  statement(items);
  return c_.keep(Statement{.where = &start, .items = c_.keep(items)});
}

/// labels = ((name | case_label | "default") ":")*
inline void Parser::labels(Statements& out) {
  while (in_.is("case") || in_.is("default") || (in_.peek_second().text == ":" && is_name(in_.peek()))) {
    const Token& word = in_.next();
    if (is_name(word)) {
      out.push_back({.kind = Statement::Kind::label, .where = &word, .name = word.text});
    } else {
      if (flow_.switched.is_void()) c_.fail({word.text, " is outside a switch"});
      out.push_back(word.text == "case" ? case_label() : Statement{Statement::Kind::default_label, &word});
    }
    in_.expect(":");
  }
}

/// case_label = "case" constant_integer ("..." constant_integer)?
inline Statement Parser::case_label() {
  const Type type = flow_.switched;
  Statement s{Statement::Kind::case_label, &in_.last()};
  s.value = c_.keep(convert_scalar(c_, constant_integer("a case"), type));
  if (!in_.accept("...")) return s;
  s.more = convert_scalar(c_, constant_integer("a case"), type).integer - s.value->integer;
  if (s.more > case_limit - ranged_cases_) {
    in_.exceed({"the case ranges are empty, or cover more than ", case_limit, " values"});
  }
  ranged_cases_ += s.more;
  return s;
}

/// statement = unroll_hint (";" | block | ladder | switch_statement | loop | jump | assembly | expression_statement)
inline void Parser::statement(Statements& out, bool gives_result) {
  const std::string_view unroll = unroll_hint();
  if (in_.accept(";")) return;
  Statement s{.where = &in_.peek()};
  const std::string_view word = in_.peek().text;
  if (word == "{") {
    s = *body();
  } else if (word == "if") {
    ladder(s);
  } else if (word == "switch") {
    switch_statement(s);
  } else if (is_listed(word, "for while do")) {
    s.unroll = unroll;
    loop(s);
  } else if (is_listed(word, "break continue return goto")) {
    jump(s);
  } else if (is_listed(word, "asm __asm __asm__") && symbols_.find(word) == nullptr) {
    assembly(s);
  } else {
    expression_statement(s, gives_result);
  }
  out.push_back(s);
}

/// unroll_hint = ("#pragma unroll" count? | "#pragma nounroll")? attributes
inline std::string_view Parser::unroll_hint() {
  const std::string_view pragma = in_.unroll();
  Attributes found;
  attributes(found);
  if (pragma.empty()) return found.unroll;
  if (pragma == "nounroll") return "unroll 1";
  // A count that names something is dropped, since the emitted code knows it by another name.
  return pragma.find_first_not_of("0123456789uU+-*/%<>() ", 6) == std::string_view::npos ? pragma : "unroll";
}

/// test = "(" expression ")"
inline const Expr* Parser::test() {
  in_.expect("(");
  const Expr* const e = c_.keep(condition(c_, expression()));
  in_.expect(")");
  return e;
}

/// ladder = "if" test body ("else" "if" test body)* ("else" body)?
inline void Parser::ladder(Statement& s) {
  const std::size_t outside = c_.open_branches;
  Statements branches;
  const Token* start = s.where;
  while (start != nullptr) {
    Statement branch{Statement::Kind::branch, start};
    if (in_.accept("if")) {
      if (c_.open_branches >= c_.tallest) c_.tallest = static_cast<std::uint32_t>(c_.open_branches + 1);
      if (++c_.open_branches > chain_limit) in_.exceed({"more than ", chain_limit, " else-if branches are chained"});
      branch.value = test();
    }
    branch.body = body();
    branches.push_back(branch);
    start = branch.value != nullptr && in_.accept("else") ? &in_.last() : nullptr;
  }
  c_.open_branches = outside;
  s.kind = Statement::Kind::ladder;
  s.items = c_.keep(branches);
}

/// switch_statement = "switch" "(" expression ")" body
inline void Parser::switch_statement(Statement& s) {
  in_.next();
  in_.expect("(");
  const Expr e = value(c_, expression());
  in_.expect(")");
  if (!e.type.is_integer()) c_.fail({"a switch needs an integer, not ", describe(e.type)});
  const Type outside = std::exchange(flow_.switched, promoted(e.type));
  s.kind = Statement::Kind::switch_;
  s.value = c_.keep(convert_scalar(c_, e, flow_.switched));
  s.body = body();
  flow_.switched = outside;
}

/// loop = "while" test body | "do" body "while" test ";" | "for" for_clauses body
inline void Parser::loop(Statement& s) {
  using Kind = Statement::Kind;
  const std::string_view word = in_.next().text;
  s.kind = word == "while" ? Kind::while_loop : word == "do" ? Kind::do_loop : Kind::for_loop;
  open_scope();
  if (s.kind == Kind::while_loop) s.value = test();
  if (s.kind == Kind::for_loop) for_clauses(s);
  const bool was_in_loop = std::exchange(flow_.in_loop, true);
  s.body = body();
  flow_.in_loop = was_in_loop;
  if (s.kind == Kind::do_loop) {
    in_.expect("while");
    s.end = &in_.last();
    s.value = test();
    in_.expect(";");
  }
  close_scope();
}

/// for_clauses = "(" (declaration | expression? ";") expression? ";" expression? ")"
inline void Parser::for_clauses(Statement& s) {
  in_.expect("(");
  Statements start;
  if (starts_declaration()) {
    declaration(start);
  } else if (!in_.accept(";")) {
    start.push_back(
        {.kind = Statement::Kind::expression, .where = s.where, .value = c_.keep(discarded(c_, expression()))});
    in_.expect(";");
  }
  s.items = c_.keep(start);
  if (!in_.is(";")) s.value = c_.keep(condition(c_, expression()));
  in_.expect(";");
  if (!in_.is(")")) s.step = c_.keep(value(c_, expression()));
  in_.expect(")");
}

/// jump = ("goto" name | "break" | "continue" | "return" expression?) ";"
inline void Parser::jump(Statement& s) {
  using Kind = Statement::Kind;
  const std::string_view word = in_.next().text;
  const bool has_target = flow_.in_loop || (word == "break" && !flow_.switched.is_void());
  if (word == "goto") {
    s.kind = Kind::goto_;
    s.name = name().text;
  } else if (flow_.in_expression && (word == "return" || !has_target)) {
    c_.fail({word, " out of a statement expression is not supported"});
  } else if (word != "return") {
    if (!has_target) c_.fail({word, " is outside a loop"});
    s.kind = word == "break" ? Kind::break_ : Kind::continue_;
  } else {
    s.kind = Kind::return_;
    const Type& type = function_->type;
    if (!in_.is(";")) {
      const Expr e = expression();
      if (type.is_void() && !e.type.is_void()) c_.fail({'\'', function_->name, "' cannot return a value"});
      s.value = c_.keep(type.is_void() ? discarded(c_, e) : convert(c_, e, type, "return"));
    } else if (!type.is_void()) {
      c_.fail({'\'', function_->name, "' must return a value"});
    }
  }
  in_.expect(";");
}

/// expression_statement = expression ";"
inline void Parser::expression_statement(Statement& s, bool gives_result) {
  const Expr e = expression();
  s.value = c_.keep(e.type.is_void() ? discarded(c_, e) : value(c_, e));
  in_.expect(";");
  s.kind = gives_result && in_.is("}") && !e.type.is_void() ? Statement::Kind::result : Statement::Kind::expression;
}

/// statement_expression = block
inline Expr Parser::statement_expression() {
  if (function_ == nullptr) c_.fail({"a statement expression must be inside a function"});
  const Flow outside = std::exchange(flow_, {.in_expression = true});
  const std::uint32_t tallest = std::exchange(c_.tallest, 0);
  Expr e{.kind = Expr::Kind::statements};
  e.block = c_.keep(block(true));
  e.where = &in_.last();
  const std::span<const Statement> items = e.block->items;
  if (!items.empty() && items.back().kind == Statement::Kind::result) e.type = unqualified(items.back().value->type);
  stack_on(c_, e, {.height = c_.tallest});
  if (tallest > c_.tallest) c_.tallest = tallest;
  flow_ = outside;
  return e;
}

}  // namespace gputools::detail::syntax

#endif
