#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_ASSIGNMENTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_ASSIGNMENTS_HPP

// The operators that change an object. Where C++'s own do not mean the same, a helper function does the work.

#include <gputools/detail/compiler/emit/cuda/emitter.hpp>
#include <gputools/detail/compiler/emit/cuda/memory.hpp>
#include <gputools/detail/compiler/emit/cuda/vectors.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail::emitter::cuda {

inline void Emitter::assignment(Agenda& agenda, const Expr& e) {
  const Expr& place = e.operands[0];
  const Operands right = operand(e.operands[1]);
  if (place.kind == Expr::Kind::swizzle) return update_by_function(agenda, e);
  if (is_empty(e.type))
    return agenda.write(Precedence::comma, {"(void)&", operand(place, Precedence::postfix), ", ", right});
  if (!needs_care(place))
    return agenda.write(Precedence::assignment, {operand(place, Precedence::prefix), " = ", right});
  agenda.write(Precedence::postfix, {careful_access(support_, place, Transfer::store), "(&",
                                     operand(place, Precedence::postfix), ", ", right, ")"});
}

/// Whether C++'s own `++`, `--` or `op=` does what `e` does.
inline bool updates_natively(const Expr& e) {
  const Type& type = e.type;
  const bool is_plain = type.is_pointer() ? size_of(*type.target) != 0 : type.is_arithmetic() && !type.is_bool();
  const Type& right = e.operands[1].type;
  return is_plain && !type.is_half() && right.is_arithmetic() && !right.is_half() && !needs_care(e.operands[0]) &&
         !e.is_approximate;
}

inline void Emitter::update(Agenda& agenda, const Expr& e) {
  if (!updates_natively(e)) return update_by_function(agenda, e);
  const Expr& place = e.operands[0];
  if (e.kind != Expr::Kind::update) {
    const char* step = e.op == Op::add ? "++" : "--";
    const Operands object = operand(place, Precedence::postfix);
    if (e.kind == Expr::Kind::prefix_step) return agenda.write(Precedence::prefix, {step, object});
    return agenda.write(Precedence::postfix, {object, step});
  }
  if (is_shift(e.op)) return shift(agenda, e);
  agenda.write(Precedence::assignment,
               {operand(place, Precedence::prefix), " ", spelling_of(e.op), "= ", operand(e.operands[1])});
}

/// The statement that stores `value` in `name`, which stands for an object like `place`.
inline std::string store_statement(Support& support, const Expr& place, std::string_view name, std::string_view value) {
  if (!needs_care(place)) return concat({name, " = ", value, "; "});
  return concat({careful_access(support, place, Transfer::store), "(&", name, ", ", value, "); "});
}

/// The function takes the object as `a` and the right side as `b`, so that each is evaluated once. For a swizzle, `a`
/// is the whole vector.
inline void Emitter::update_by_function(Agenda& agenda, const Expr& e) {
  const Expr& place = e.operands[0];
  const bool is_swizzle = place.kind == Expr::Kind::swizzle;
  const Expr& whole = is_swizzle ? place.operands[0] : place;
  const bool by_address = needs_care(whole);
  const std::string object = by_address ? concat({"(*(", support_.spell(whole.type, "*"), ")a)"}) : concat({'a'});
  const std::string_view stored = e.formula == nullptr ? "b" : "after";

  Writer body(context_.files);
  if (e.formula != nullptr) {
    std::string before = object;
    if (by_address) before = concat({careful_access(support_, whole, Transfer::load), "(&", before, ')'});
    if (is_swizzle) before = concat({vector_gather(support_, place), '(', before, ')'});
    body.write({support_.spell(e.type, "before"), " = ", before, "; ", support_.spell(e.type, "after"), " = "});
    Emitter(context_, body).expression(*e.formula);
    body.write({"; "});
  }
  if (!is_swizzle) body.write({store_statement(support_, place, object, stored)});
  Expr component = place;
  component.type.components = 1;
  for (std::size_t i = 0; is_swizzle && i < place.type.components; ++i) {
    const std::string name = concat({object, component_name(syntax::selected(place.selection, i))});
    body.write({store_statement(support_, component, name, concat({stored, component_name(i)}))});
  }
  body.write({"return ", e.kind == Expr::Kind::postfix_step ? "before" : stored, ';'});

  const std::string parameters = concat(
      {by_address ? "void *a" : support_.spell(whole.type, "&a"), ", ", support_.spell(e.operands[1].type, "b")});
  agenda.write(
      Precedence::postfix,
      {support_.helper("update", e.type, parameters, body.text(), false), by_address ? "(&" : "(",
       operand(whole, by_address ? Precedence::postfix : Precedence::assignment), ", ", operand(e.operands[1]), ")"});
}

}  // namespace gputools::detail::emitter::cuda

#endif
