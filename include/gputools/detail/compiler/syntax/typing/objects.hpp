#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_OBJECTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_OBJECTS_HPP

// Reaching objects through pointers, indices and members, and changing them.

#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/compiler/syntax/typing/conversions.hpp>
#include <gputools/detail/compiler/syntax/typing/operators.hpp>
#include <gputools/detail/compiler/syntax/typing/vectors.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace gputools::detail::syntax {

/// Makes `e` the object that `pointer` leads to.
inline Expr pointed_to(Expr e, const Expr& pointer) {
  e.type = *pointer.type.target;
  e.is_lvalue = true;
  e.alignment = static_cast<std::uint32_t>(alignment_of(e.type));
  if (pointer.alignment != 0 && pointer.alignment < e.alignment) e.alignment = pointer.alignment;
  return e;
}

inline Expr dereference(Context& c, const Expr& source) {
  const Expr pointer = value(c, source);
  if (!pointer.type.is_pointer()) c.fail({"a ", describe(pointer.type), " is not a pointer"});
  const Expr typed = pointer.type.target->is_void() ? steppable(c, pointer) : pointer;
  Expr e = pointed_to(node(c, Expr::Kind::dereference, {}, {typed}), pointer);
  e.integer = pointer.integer;
  e.has_known_address = pointer.is_known;
  return e;
}

inline Expr address_of(Context& c, const Expr& source) {
  using Kind = Expr::Kind;
  const Expr e = stored(c, source);
  if (!e.is_lvalue) c.fail({"the operand of & is not an object"});
  if (e.kind == Kind::component || e.kind == Kind::component_at || e.kind == Kind::swizzle) {
    c.fail({"the address of a vector's component cannot be taken"});
  }
  const Type type = pointer_to(c, e.type);
  if (e.has_known_address) return integer_constant(c, type, e.integer);
  if (e.type.is_void()) return conversion(c, node(c, Kind::address, byte_pointer(c, e.type), {e}), type);
  return node(c, Kind::address, type, {e});
}

inline Expr subscript(Context& c, const Expr& left, const Expr& right) {
  const bool is_reversed = left.type.is_integer();
  const Expr& base = is_reversed ? right : left;
  const Expr index = value(c, is_reversed ? left : right);
  if (!index.type.is_integer()) c.fail({"an index must be an integer, not ", describe(index.type)});
  if (base.type.is_vector()) return component_at(c, base, index);
  const Expr pointer = value(c, base);
  if (!pointer.type.is_pointer()) c.fail({"a ", describe(pointer.type), " cannot be indexed"});
  Expr e = pointed_to(node(c, Expr::Kind::subscript, {}, {steppable(c, pointer), index}), pointer);
  e.integer = pointer.integer + index.integer * size_of(e.type);
  e.has_known_address = pointer.is_known && index.is_known;
  return e;
}

/// The index of the member called `name`, or of the anonymous member that holds it.
inline std::size_t find_member(Context& c, const Type& type, std::string_view name) {
  if (type.is_record() && type.record->is_complete) {
    if (const std::size_t* owner = type.record->owners.find(name)) return *owner;
  }
  c.fail({describe(unqualified(type)), " has no member '", name, '\''});
}

/// `whole.name`
inline Expr member(Context& c, const Expr& whole, std::string_view name) {
  if (whole.type.is_vector()) return swizzle(c, whole, name);
  const std::size_t index = find_member(c, whole.type, name);
  const Member& part = whole.type.record->members[index];
  Expr e = node(c, Expr::Kind::member, part.type, {whole});
  e.selection = index;
  e.is_lvalue = whole.is_lvalue;
  if (e.is_lvalue) e.type = part_of(whole.type, part.type);
  if (e.is_lvalue || e.type.is_aggregate()) {
    const std::size_t outer = whole.alignment != 0 ? whole.alignment : natural_alignment(whole.type);
    e.alignment = static_cast<std::uint32_t>(part.alignment < outer ? part.alignment : outer);
  }
  e.integer = whole.has_known_address ? whole.integer + part.offset : 0;
  e.has_known_address = whole.has_known_address;
  return part.name.empty() ? member(c, e, name) : e;
}

inline void check_modifiable(Context& c, const Expr& e) {
  const Type& type = e.type;
  if (!e.is_lvalue) c.fail({"only an object can be assigned to"});
  if (type.is_atomic) c.fail({"an ", describe(type), " is changed only by the atomic functions"});
  if (type.is_const || type.space == Space::constant || type.is_array() || type.is_image() || type.is_sampler() ||
      !is_complete(type) || (type.is_record() && type.record->has_const_member)) {
    c.fail({"an object of type ", describe(type), " cannot be assigned to"});
  }
  unsigned seen = 0;
  for (std::size_t i = 0; e.kind == Expr::Kind::swizzle && i < type.components; ++i) {
    const unsigned bit = 1U << selected(e.selection, i);
    if ((seen & bit) != 0) c.fail({"a swizzle that repeats a component cannot be assigned to"});
    seen |= bit;
  }
}

/// `place = source`
inline Expr assign(Context& c, const Expr& place, const Expr& source) {
  check_modifiable(c, place);
  Expr e = node(c, Expr::Kind::assign, place.type, {place, convert(c, source, place.type, "the assignment")});
  e.is_static = false;
  return e;
}

/// `place op= source`, or one of the steps. As `place` is evaluated once, what is stored is typed as a formula.
inline Expr update(Context& c, Expr::Kind kind, Op op, const Expr& place, const Expr& source) {
  check_modifiable(c, place);
  const Expr right = value(c, source);
  if (right.type.is_void()) fail_operands(c, spelling_of(op), place, right);
  if (place.type.is_arithmetic() && right.type.is_arithmetic()) check_numbers(c, op, place, right);
  Expr e = node(c, kind, place.type, {place, right}, op);
  const Expr old_value{.kind = Expr::Kind::old_value, .type = e.type, .where = e.where};
  const Expr right_value{.kind = Expr::Kind::right_value, .type = right.type, .where = e.where};
  const std::size_t open_branches = std::exchange(c.open_branches, 0);  // The formula is no part of the chain.
  e.formula = c.keep(convert(c, binary(c, op, old_value, right_value), e.type, "the assignment"));
  c.open_branches = open_branches;
  e.is_approximate = divides_roughly(c, op, place.type);
  e.is_static = false;
  return e;
}

/// `++` or `--`, as `spelling` says.
inline Expr step(Context& c, Expr::Kind kind, std::string_view spelling, const Expr& place) {
  const Expr one = integer_constant(c, number_type(Scalar::i8), 1);  // It outranks no vector's components.
  return update(c, kind, spelling == "++" ? Op::add : Op::subtract, place, one);
}

}  // namespace gputools::detail::syntax

#endif
