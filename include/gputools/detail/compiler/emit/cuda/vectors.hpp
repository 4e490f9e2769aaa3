#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_VECTORS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_VECTORS_HPP

// C++ has no vectors, so each operation on them is a helper function. Each function here gives such a helper's name.

#include <gputools/detail/compiler/emit/cuda/support.hpp>
#include <gputools/detail/compiler/syntax/tree/expression.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail::emitter::cuda {

/// Computes `e` from its operands, with `formula` in each component. In the formula `#` stands for the component.
inline std::string each_component(Support& support, std::string_view purpose, const Expr& e, std::string_view formula) {
  const bool is_constexpr = !e.is_approximate && (e.type.is_half() || !e.operands[0].type.is_half());
  const bool is_narrow = e.type.component_bytes() < 4 || e.type.is_signed();
  const std::string cast = is_narrow ? concat({'(', support.spell(number_type(e.type.scalar)), ")("}) : concat({'('});
  std::string body = "return {";
  for (std::size_t i = 0; i < e.type.components; ++i) {
    append(body, {i == 0 ? "" : ", ", cast});
    for (const char letter : formula) {
      if (letter == '#') body += component_name(i);
      if (letter != '#') body += letter;
    }
    body += ')';
  }
  body += "};";
  return support.helper(purpose, e.type, support.parameters_for(e.operands), body, is_constexpr);
}

/// An operand of `e` in a formula. A scalar serves every component.
inline std::string term(const Expr& e, std::size_t index) {
  return concat({"abc"[index], e.operands[index].type.is_vector() ? "#" : ""});
}

/// Components wrap, so they are computed in a type whose overflow C++ defines.
inline const char* wrapping_cast(const Type& vector) {
  return vector.is_floating() ? "" : vector.component_bytes() == 8 ? "(unsigned long long)" : "(unsigned)";
}

/// An operand of `e` in a formula that compares it, for which a `half` becomes a `float`.
inline std::string compared_term(Support& support, const Expr& e, std::size_t index) {
  if (!e.operands[index].type.is_half()) return term(e, index);
  return concat({support.prelude.conversion(Scalar::f16, Scalar::f32), '(', term(e, index), ')'});
}

inline std::string vector_unary(Support& support, const Expr& e) {
  if (e.op == Op::logical_not)
    return each_component(support, "operator", e, concat({compared_term(support, e, 0), " == 0 ? -1 : 0"}));
  return each_component(support, "operator", e, concat({spelling_of(e.op), wrapping_cast(e.type), "a#"}));
}

inline std::string vector_binary(Support& support, const Expr& e) {
  const bool wraps = e.op == Op::add || e.op == Op::subtract || e.op == Op::multiply || e.op == Op::shift_left;
  const std::string a = concat({wraps ? wrapping_cast(e.type) : "", compared_term(support, e, 0)});
  const std::string b =
      is_shift(e.op) ? concat({'(', term(e, 1), " & ", shift_mask(e.type), ')'}) : compared_term(support, e, 1);
  const char* to_mask = is_comparison(e.op) || is_logical(e.op) ? " ? -1 : 0" : "";
  return each_component(support, "operator", e,
                        e.is_approximate ? concat({"__fdividef(", a, ", ", b, ')'})
                                         : concat({a, ' ', spelling_of(e.op), ' ', b, to_mask}));
}

/// `+`, `-`, `*` or `/` on halves. The prelude's function for vectors takes two, and works on pairs of components.
inline std::string half_binary(Support& support, const Expr& e) {
  std::string function = support.prelude.half_operator(spelling_of(e.op), e.type.components);
  if (same(e.operands[0].type, e.operands[1].type)) return function;
  const bool is_first = e.operands[0].type.is_vector();
  std::string widened = "{";
  for (std::size_t i = 0; i < e.type.components; ++i) widened += is_first ? "b, " : "a, ";
  widened += '}';
  const std::string body =
      concat({"return ", function, '(', is_first ? "a" : widened, ", ", is_first ? widened : "b", ");"});
  return support.helper("operator", e.type, support.parameters_for(e.operands), body, false);
}

inline std::string vector_choice(Support& support, const Expr& e) {
  const std::string mask = support.spell(number_type(mask_type(e.type).scalar));
  return each_component(support, "choose", e, concat({'(', mask, ")a# < 0 ? ", term(e, 1), " : ", term(e, 2)}));
}

/// Makes a vector of scalars and shorter vectors.
inline std::string vector_join(Support& support, const Expr& e) {
  std::string parameters;
  std::string body = "return {";
  for (std::size_t i = 0; i < e.operands.size(); ++i) {
    const Type& type = e.operands[i].type;
    append(parameters, {i == 0 ? "" : ", ", support.spell(type), " a", i});
    if (!type.is_vector()) append(body, {'a', i, ", "});
    for (std::size_t k = 0; type.is_vector() && k < type.components; ++k)
      append(body, {'a', i, component_name(k), ", "});
  }
  body += "};";
  return support.helper("join", e.type, parameters, body);
}

/// Reads the components that the swizzle or gather `e` selects.
inline std::string vector_gather(Support& support, const Expr& e) {
  std::string body = "return {";
  for (std::size_t i = 0; i < e.type.components; ++i) {
    append(body, {i == 0 ? "a" : ", a", component_name(syntax::selected(e.selection, i))});
  }
  body += "};";
  return support.helper("swizzle", e.type, support.parameters_for(e.operands), body);
}

/// Reads the component of a value at an index that is not known.
inline std::string vector_component_at(Support& support, const Expr& e) {
  const std::string body = concat({"return ((", support.spell(e.type), " *)&a)[b];"});
  return support.helper("component", e.type, support.parameters_for(e.operands), body, false);
}

}  // namespace gputools::detail::emitter::cuda

#endif
