#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_STATEMENT_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_STATEMENT_HPP

// Statements. Each inner statement gets braces, which give C++ the scopes that C has.

#include <gputools/detail/compiler/syntax/objects.hpp>
#include <gputools/detail/compiler/syntax/parser.hpp>
#include <gputools/detail/compiler/syntax/values.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// Reads up to and including a `}`. In a statement expression, `result` takes the last statement's value.
inline Code Parser::block_items(Expr* result) {
  Code code;
  while (!in_.accept("}")) {
    if (in_.at_end()) in_.expected("'}'");
    const Code marks = labels();
    const Code item = in_.is("}") ? Code{} : starts_declaration() ? declaration() : statement(result);
    code = c_.join({code, marks, item});
  }
  return c_.join({code, c_.place(in_.last())});
}

inline Code Parser::block() {
  open_scope();
  const Code items = block_items();
  close_scope();
  return c_.join({"{", items, "}"});
}

inline Code Parser::substatement() {
  const Cursor::Nested nested(in_);
  if (in_.accept("{")) return block();
  const Code marks = labels();
  return c_.join({"{", marks, statement(), " }"});
}

inline Code Parser::labels() {
  Code code;
  while (in_.is("case") || in_.is("default") || (in_.peek_second().text == ":" && is_name(in_.peek()))) {
    const Token& word = in_.next();
    const bool is_named = is_name(word);
    if (!is_named && flow_.switched.is_void()) c_.fail({word.text, " is outside a switch"});
    const Code label = is_named              ? c_.join({user_name(word.text)})
                       : word.text == "case" ? case_label()
                                             : c_.join({"default"});
    in_.expect(":");
    code = c_.join({code, c_.place(word), label, ":;"});
  }
  return code;
}

inline Code Parser::case_label() {
  const Type type = flow_.switched;
  const Expr first = convert_scalar(c_, constant_integer("a case"), type);
  Code code = c_.join({"case ", first.code});
  if (!in_.accept("...")) return code;
  const std::uint64_t more = convert_scalar(c_, constant_integer("a case"), type).integer - first.integer;
  if (more > case_limit - ranged_cases_)
    in_.exceed({"the case ranges are empty, or cover more than ", case_limit, " values"});
  ranged_cases_ += more;
  for (std::uint64_t i = 1; i <= more; ++i)
    code = c_.join({code, ":; case ", integer_constant(c_, type, first.integer + i).code});
  return code;
}

inline Code Parser::unroll_hint() {
  const std::string_view pragma = in_.unroll();
  Attributes found;
  attributes(found);
  if (pragma.empty()) return found.unroll;
  if (pragma == "nounroll") return c_.join({"_Pragma(\"unroll 1\") "});
  // A count that names something is dropped, since NVRTC knows it by another name.
  const std::string_view count = pragma.substr(6);
  const bool is_plain = count.find_first_not_of("0123456789uU+-*/%<>() ") == std::string_view::npos;
  return c_.join({"_Pragma(\"unroll", is_plain ? count : "", "\") "});
}

inline Code Parser::statement(Expr* result) {
  const Code hint = unroll_hint();
  const Code place = c_.place(in_.peek());
  const std::string_view word = in_.peek().text;
  if (in_.is("{")) return c_.join({place, substatement()});
  if (in_.accept(";")) return {};
  if (in_.accept("if")) return c_.join({place, if_ladder()});
  if (in_.accept("switch")) return c_.join({place, switch_statement()});
  if (is_listed(word, "for while do")) {
    in_.next();
    open_scope();
    const Code start = word != "for" ? Code{} : for_start();
    const Code rest = loop(word);
    close_scope();
    return c_.join({place, start.empty() ? "" : "{", start, " ", hint, rest, start.empty() ? "" : " }"});
  }
  Code code;
  if (is_listed(word, "break continue return goto")) {
    code = jump(in_.next().text);
  } else if (is_listed(word, "asm __asm __asm__") && symbols_.find(word) == nullptr) {
    code = assembly();
  } else {
    Expr e = expression();
    e = e.type.is_void() ? discarded(c_, e) : value(c_, e);
    const bool is_result = result != nullptr && in_.peek_second().text == "}" && !e.type.is_void();
    if (is_result) *result = e;
    code = c_.join({is_result ? "return " : "", e.code});
  }
  in_.expect(";");
  return c_.join({place, code, ";"});
}

/// `(condition)`
inline Code Parser::test() {
  in_.expect("(");
  const Expr e = condition(c_, expression());
  in_.expect(")");
  return c_.join({"(", e.code, ") "});
}

inline Code Parser::if_ladder() {
  const std::size_t outside = c_.open_branches;
  Code code;
  for (;;) {
    if (c_.open_branches >= c_.tallest) c_.tallest = static_cast<std::uint32_t>(c_.open_branches + 1);
    if (++c_.open_branches > chain_limit) in_.exceed({"more than ", chain_limit, " else-if branches are chained"});
    const Code condition = test();
    code = c_.join({code, "if ", condition, substatement()});
    if (!in_.accept("else")) break;
    code = c_.join({code, c_.place(in_.last()), "else "});
    if (!in_.accept("if")) {
      code = c_.join({code, substatement()});
      break;
    }
  }
  c_.open_branches = outside;
  return code;
}

/// The first clause of a `for`, which goes before the loop because it may become several declarations.
inline Code Parser::for_start() {
  in_.expect("(");
  if (starts_declaration()) return declaration();
  const Code code = in_.is(";") ? Code{} : c_.join({" ", discarded(c_, expression()).code, ";"});
  in_.expect(";");
  return code;
}

inline Code Parser::loop(std::string_view word) {
  Code head;
  if (word == "while") head = test();
  if (word == "for") {
    const Code goes_on = in_.is(";") ? Code{} : condition(c_, expression()).code;
    in_.expect(";");
    const Code next = in_.is(")") ? Code{} : value(c_, expression()).code;
    in_.expect(")");
    head = c_.join({"(; ", goes_on, "; ", next, ") "});
  }
  const Flow outside = flow_;
  flow_.in_loop = true;
  const Code code = c_.join({word, " ", head, substatement()});
  flow_ = outside;
  if (word != "do") return code;
  in_.expect("while");
  const Code place = c_.place(in_.last());
  const Code condition = test();
  in_.expect(";");
  return c_.join({code, place, "while ", condition, ";"});
}

inline Code Parser::switch_statement() {
  in_.expect("(");
  const Expr e = value(c_, expression());
  in_.expect(")");
  if (!e.type.is_integer()) c_.fail({"a switch needs an integer, not ", describe(e.type)});
  const Flow outside = flow_;
  flow_.switched = promoted(e.type);
  const Code code = c_.join({"switch (", plain_cast(c_, e, flow_.switched).code, ") ", substatement()});
  flow_ = outside;
  return code;
}

inline Code Parser::jump(std::string_view word) {
  if (word == "goto") return c_.join({"goto ", user_name(name().text)});
  const bool has_target = flow_.in_loop || (word == "break" && !flow_.switched.is_void());
  if (flow_.in_expression && (word == "return" || !has_target))
    c_.fail({word, " out of a statement expression is not supported"});
  if (word != "return") {
    if (!has_target) c_.fail({word, " is outside a loop"});
    return c_.join({word});
  }
  const Type type = function_->type;
  if (in_.is(";")) {
    if (!type.is_void()) c_.fail({'\'', function_->name, "' must return a value"});
    return c_.join({"return"});
  }
  const Expr e = expression();
  if (type.is_void() && !e.type.is_void()) c_.fail({'\'', function_->name, "' cannot return a value"});
  return c_.join({"return ", (type.is_void() ? discarded(c_, e) : convert(c_, e, type, "return")).code});
}

/// NVIDIA's OpenCL takes inline PTX, in the syntax that CUDA has.
inline Code Parser::assembly() {
  in_.next();
  Type qualifiers;
  while (keyword(in_.peek()) == Keyword::qualifier) qualifier(qualifiers);
  in_.expect("(");
  Code code = c_.join({qualifiers.is_volatile ? "asm volatile(" : "asm(", string_literal(strings().string)});
  for (int section = 0; section < 3 && in_.accept(":"); ++section)
    code = c_.join({code, " : ", assembly_operands(section == 0)});
  in_.expect(")");
  return c_.join({code, ")"});
}

inline Code Parser::assembly_operands(bool are_outputs) {
  Code code;
  while (in_.peek().kind == TokenKind::string) {
    code = c_.join({code, string_literal(strings().string)});
    if (in_.accept("(")) {
      Expr e = expression();
      in_.expect(")");
      if (are_outputs) check_modifiable(c_, e);
      if (!are_outputs) e = value(c_, e);
      // CUDA's pointers are generic, and so differ from OpenCL's but for global memory.
      if (!e.type.is_arithmetic() && !(e.type.is_pointer() && e.type.target->space == Space::global)) {
        c_.fail({"an operand of type ", describe(e.type), " is not supported in asm"});
      }
      code = c_.join({code, "(", (!are_outputs && e.type.is_integer() ? plain_cast(c_, e, e.type) : e).code, ")"});
    }
    if (!in_.accept(",")) break;
    code = c_.join({code, ", "});
  }
  return code;
}

/// `({ ... })` becomes a lambda.
inline Expr Parser::statement_expression() {
  if (function_ == nullptr) c_.fail({"a statement expression must be inside a function"});
  in_.expect("{");
  const Flow outside = flow_;
  flow_ = {.in_expression = true};
  const std::uint32_t tallest = c_.tallest;
  c_.tallest = 0;
  Expr result;
  open_scope();
  const Code items = block_items(&result);
  close_scope();
  result.height = c_.tallest;
  if (tallest > c_.tallest) c_.tallest = tallest;
  flow_ = outside;
  Expr e =
      computed(c_, result.type, Precedence::postfix, {"[&]() -> ", spell(c_, result.type), " {", items, "}()"}, result);
  e.code = c_.join({"(", e.code, ")"});  // Two square brackets in a row would start an attribute.
  e.is_static = false;
  return e;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
