#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_OPENCL_EXPRESSIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_OPENCL_EXPRESSIONS_HPP

// Expressions and initialisers. Each conversion is written as a cast.

#include <gputools/detail/compiler/emit/opencl/emitter.hpp>
#include <gputools/detail/compiler/syntax/limits.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail::emitter::opencl {

inline std::string Emitter::expression(const Expr& e, Precedence least) {
  if (++depth_ > syntax::nesting_limit) {
    fail_limit(files_[e.where->file], e.where->line, {"the expression is more than ", syntax::nesting_limit, " deep"});
  }
  Code code = node(e);
  --depth_;
  return code.own < least ? concat({'(', code.text, ')'}) : std::move(code.text);
}

inline Code Emitter::node(const Expr& e) {
  using Kind = Expr::Kind;
  constexpr Precedence prefix = Precedence::prefix;
  constexpr Precedence postfix = Precedence::postfix;
  const std::span<const Expr> in = e.operands;
  const auto cast = [&](std::string_view rest) {
    return Code{concat({'(', spelling_.declare(e.type), ')', rest}), prefix};
  };
  switch (e.kind) {
    case Kind::constant:
    case Kind::literal: return {spelling_.constant(e), prefix};
    case Kind::string: return {string_literal(e.text.substr(0, e.text.find('\0')))};
    case Kind::old_value:
    case Kind::right_value: break;  // No formula is written: OpenCL C has the operators.

    case Kind::variable: return {name_of(*e.variable)};
    case Kind::dereference: return {concat({'*', expression(in[0], prefix)}), prefix};
    case Kind::subscript:
    case Kind::component_at: return {concat({expression(in[0], postfix), '[', expression(in[1]), ']'})};
    case Kind::member:
    case Kind::component:
    case Kind::swizzle:
    case Kind::gather: return {concat({expression(in[0], postfix), selector(e)})};
    case Kind::compound_literal: {
      const std::string value = initializer(e.variable->initializer, e.type);
      return cast(e.type.is_aggregate() ? value : concat({'{', value, '}'}));
    }

    case Kind::read:
    case Kind::decay: return {expression(in[0], prefix), in[0].kind == Kind::variable ? postfix : prefix};
    case Kind::convert: return cast(expression(in[0], prefix));
    case Kind::widen:
    case Kind::vector: return cast(concat({'(', list(in), ')'}));

    case Kind::address: return {concat({'&', expression(in[0], prefix)}), prefix};
    case Kind::unary: return {concat({spelling_of(e.op), expression(in[0], postfix)}), prefix};
    case Kind::binary: return binary(e);
    case Kind::conditional: return conditional(e);
    case Kind::comma:
      return {concat({expression(in[0], Precedence::comma), ", ", expression(in[1])}), Precedence::comma};
    case Kind::assign:
    case Kind::update:
    case Kind::prefix_step:
    case Kind::postfix_step: {
      const std::string object = expression(in[0], postfix);
      return change(e, object, expression(in[1]));
    }

    case Kind::call: return {concat({name_of(*e.function), '(', list(in), ')'})};
    case Kind::builtin: return {concat({e.text, '(', list(in), ')'})};
    case Kind::print: return {concat({"printf(", string_literal(e.text), in.empty() ? "" : ", ", list(in), ')'})};
    case Kind::statements: return statement_expression(e);
  }
  return {};
}

inline std::string Emitter::list(std::span<const Expr> items) {
  std::string text;
  for (const Expr& item : items) append(text, {text.empty() ? "" : ", ", expression(item)});
  return text;
}

inline std::string Emitter::selector(const Expr& e) {
  if (e.kind == Expr::Kind::member) return concat({'.', member_name(*e.operands[0].type.record, e.selection)});
  if (e.operands[0].type.components == 3) {  // Only these names reach its undefined fourth component.
    if (e.selection == 3 && e.type.components == 1) return concat({".hi.y"});
    if (e.selection >> 4U == 3) return concat({e.selection == 0x32 ? ".hi" : ".odd"});
  }
  std::string text = ".s";
  for (std::size_t i = 0; i < e.type.components; ++i) text += "0123456789abcdef"[syntax::selected(e.selection, i)];
  return text;
}

inline Code Emitter::change(const Expr& e, std::string_view object, std::string_view right) {
  const std::string_view op = spelling_of(e.op);
  if (e.kind == Expr::Kind::prefix_step) return {concat({op, op, object}), Precedence::prefix};
  if (e.kind == Expr::Kind::postfix_step) return {concat({object, op, op})};
  return {concat({object, ' ', e.kind == Expr::Kind::update ? op : "", "= ", right}), Precedence::assignment};
}

/// With no recursion on the left, where a chain of operators may be thousands of nodes tall.
inline Code Emitter::binary(const Expr& e) {
  List<const Expr*> chain{&e};
  for (const Expr* left = e.operands.data();
       left->kind == Expr::Kind::binary && precedence_of(left->op) >= precedence_of(chain.back()->op);
       left = left->operands.data()) {
    chain.push_back(left);
  }
  std::string text = expression(chain.back()->operands[0], precedence_of(chain.back()->op));
  for (; !chain.empty(); chain.pop_back()) {
    const Expr& link = *chain.back();
    append(text, {' ', spelling_of(link.op), ' ', expression(link.operands[1], tighter(precedence_of(link.op)))});
  }
  return {std::move(text), precedence_of(e.op)};
}

inline Code Emitter::conditional(const Expr& e) {
  std::string text = expression(e.operands[0], Precedence::logical_or);
  for (const Expr& side : e.operands.subspan(1)) {
    const bool is_widened = e.type.is_vector() && !side.type.is_vector();
    append(text, {&side == &e.operands[1] ? " ? " : " : ", is_widened ? concat({'(', describe(e.type), ")("}) : "",
                  expression(side, Precedence::conditional), is_widened ? ")" : ""});
  }
  return {std::move(text), Precedence::conditional};
}

inline Code Emitter::statement_expression(const Expr& e) {
  Writer out(files_);
  block_items(out, *e.block);
  return {concat({"({", out.text(), "})"})};
}

inline std::string Emitter::initializer(const syntax::Initializer& initial, const Type& type) {
  if (initial.value != nullptr && !type.is_array()) return expression(*initial.value);
  if (initial.value == nullptr && initial.parts.empty()) return spelling_.zero(type);
  std::string text = "{";
  if (initial.value != nullptr) {
    for (const char byte : initial.value->text.substr(0, type.count)) append(text, {int{byte}, ','});
  }
  const bool is_union = type.is_record() && type.record->is_union;
  for (std::size_t i = is_union ? initial.parts.size() - 1 : 0; i < initial.parts.size(); ++i) {
    if (is_union) append(text, {'.', member_name(*type.record, i), " = "});
    append(text, {initializer(initial.parts[i], part_type(type, i)), ','});
  }
  text += '}';
  return text;
}

}  // namespace gputools::detail::emitter::opencl

#endif
