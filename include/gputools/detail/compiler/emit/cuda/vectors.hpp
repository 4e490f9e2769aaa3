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
  return support.helper(purpose, e.type, support.parameters_for(e.operands), body, !e.is_approximate);
}

/// An operand of `e` in a formula. A scalar serves every component.
inline std::string term(const Expr& e, std::size_t index) {
  return concat({"abc"[index], e.operands[index].type.is_vector() ? "#" : ""});
}

/// Components wrap, so they are computed in a type whose overflow C++ defines.
inline const char* wrapping_cast(const Type& vector) {
  return vector.is_floating() ? "" : vector.component_bytes() == 8 ? "(unsigned long long)" : "(unsigned)";
}

inline std::string vector_unary(Support& support, const Expr& e) {
  if (e.op == Op::logical_not) return each_component(support, "operator", e, "a# == 0 ? -1 : 0");
  return each_component(support, "operator", e, concat({spelling_of(e.op), wrapping_cast(e.type), "a#"}));
}

inline std::string vector_binary(Support& support, const Expr& e) {
  const bool wraps = e.op == Op::add || e.op == Op::subtract || e.op == Op::multiply || e.op == Op::shift_left;
  const std::string a = concat({wraps ? wrapping_cast(e.type) : "", term(e, 0)});
  const std::string b = is_shift(e.op) ? concat({'(', term(e, 1), " & ", shift_mask(e.type), ')'}) : term(e, 1);
  const char* to_mask = is_comparison(e.op) || is_logical(e.op) ? " ? -1 : 0" : "";
  return each_component(support, "operator", e,
                        e.is_approximate ? concat({"__fdividef(", a, ", ", b, ')'})
                                         : concat({a, ' ', spelling_of(e.op), ' ', b, to_mask}));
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
