#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_VECTORS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_VECTORS_HPP

// Vector literals, and the ways to name a vector's components.

#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/compiler/syntax/typing/conversions.hpp>
#include <gputools/detail/compiler/syntax/typing/literals.hpp>
#include <gputools/detail/compiler/text/characters.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace gputools::detail::syntax {

/// The vector made of `parts`, which are scalars or shorter vectors.
inline Expr vector_from(Context& c, const Type& vector, std::span<Expr> parts) {
  std::size_t count = 0;
  for (Expr& part : parts) {
    part = value(c, part);
    part = convert(c, part, number_type(vector.scalar, part.type.components), "the vector literal");
    count += part.type.components;
  }
  if (count != vector.components) {
    c.fail({"a ", describe(unqualified(vector)), " needs ", unsigned{vector.components}, " components, not ", count});
  }
  return node(c, Expr::Kind::vector, vector, parts);
}

/// Picks `count` components of `vector`. Picking from a swizzle picks from what it picks from.
inline Expr select_components(Context& c, const Expr& vector, std::uint64_t selection, std::size_t count) {
  Type type = vector.type;
  type.components = static_cast<std::uint8_t>(count);
  type.alignment = 0;
  const bool is_nested = vector.kind == Expr::Kind::swizzle;
  const Expr& source = is_nested ? vector.operands[0] : vector;
  Expr e = wrap(c, count == 1 ? Expr::Kind::component : Expr::Kind::swizzle, type, source);
  e.has_known_address = false;
  e.selection = is_nested ? 0 : selection;
  for (std::size_t i = 0; is_nested && i < count; ++i) {
    // The undefined fourth component of three stands for the source's own spare one, if it has one.
    const std::uint64_t index = selected(selection, i);
    const bool is_spare = index == vector.type.components;
    e.selection |= (is_spare ? 3U % source.type.components : selected(vector.selection, index)) << (4 * i);
    e.type.is_const |= is_spare && source.type.components != 3;
  }
  return e;
}

/// `vector.lo`, `.hi`, `.even` or `.odd`.
inline Expr half_of(Context& c, const Expr& vector, std::string_view name) {
  const std::size_t count = stored_components(vector.type) / 2;
  const std::size_t first = name == "hi" ? count : name == "odd" ? 1 : 0;
  const std::size_t stride = name == "lo" || name == "hi" ? 1 : 2;
  std::uint64_t selection = 0;
  for (std::size_t i = 0; i < count; ++i) selection |= std::uint64_t{first + i * stride} << (4 * i);
  return select_components(c, vector, selection, count);
}

/// `vector.name`
inline Expr swizzle(Context& c, const Expr& vector, std::string_view name) {
  if (is_listed(name, "lo hi even odd")) return half_of(c, vector, name);
  std::string_view letters = name;
  const bool is_numbered = take_one_of(letters, "sS");
  const std::string_view names = std::string_view("rgba").find(name[0]) == std::string_view::npos ? "xyzw" : "rgba";
  if (letters.size() != 1 && !is_vector_length(letters.size())) c.fail({"the swizzle .", name, " has no valid length"});
  std::uint64_t selection = 0;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const std::size_t index = is_numbered ? hex_digit_value(letters[i]) : names.find(letters[i]);
    if (index >= vector.type.components) c.fail({describe(unqualified(vector.type)), " has no component .", name});
    selection |= std::uint64_t{index} << (4 * i);
  }
  return select_components(c, vector, selection, letters.size());
}

/// `vector[index]`
inline Expr component_at(Context& c, const Expr& vector, const Expr& index) {
  if (index.is_known && index.integer < vector.type.components) return select_components(c, vector, index.integer, 1);
  const Type type = part_of(vector.type, number_type(vector.type.scalar));
  if (!vector.is_lvalue || vector.kind == Expr::Kind::swizzle) {
    Expr e = node(c, Expr::Kind::component_at, type, {value(c, vector), index});
    e.is_static = false;
    return e;
  }
  Expr e = node(c, Expr::Kind::component_at, type, {vector, index});
  e.type = type;
  e.is_lvalue = true;
  e.alignment = vector.alignment;
  return e;
}

}  // namespace gputools::detail::syntax

#endif
