#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_OBJECTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_OBJECTS_HPP

// Reaching objects through pointers, indices and members, and changing them.

#include <gputools/detail/compiler/syntax/expression.hpp>
#include <gputools/detail/compiler/syntax/layout.hpp>
#include <gputools/detail/compiler/syntax/operators.hpp>
#include <gputools/detail/compiler/syntax/values.hpp>
#include <gputools/detail/compiler/syntax/vectors.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

inline std::size_t known_alignment(const Expr& e) { return e.alignment != 0 ? e.alignment : natural_alignment(e.type); }

/// Makes `e` the object that `pointer` leads to.
inline Expr pointed_to(Expr e, const Expr& pointer) {
  e.type = *pointer.type.target;
  e.is_lvalue = true;
  e.alignment = alignment_of(e.type);
  if (pointer.alignment != 0 && pointer.alignment < e.alignment) e.alignment = pointer.alignment;
  return e;
}

inline Expr dereference(Context& c, const Expr& source) {
  const Expr pointer = value(c, source);
  if (!pointer.type.is_pointer()) c.fail({"a ", describe(pointer.type), " is not a pointer"});
  const Expr typed = pointer.type.target->is_void() ? steppable(c, pointer) : pointer;
  Expr e =
      pointed_to(computed(c, {}, Precedence::prefix, {"*", operand(c, typed, Precedence::prefix)}, typed), pointer);
  e.integer = pointer.integer;
  e.has_known_address = pointer.is_known;
  return e;
}

inline Expr address_of(Context& c, const Expr& source) {
  const Expr e = stored(c, source);
  if (!e.is_lvalue) c.fail({"the operand of & is not an object"});
  if (e.is_lane) c.fail({"the address of a vector's component cannot be taken"});
  if (e.has_known_address) return integer_constant(c, pointer_to(c, e.type), e.integer);
  Expr result = raw_address(c, e);
  result.type = pointer_to(c, e.type);
  return e.type.is_void() ? plain_cast(c, result, result.type) : result;
}

inline Expr vector_element(Context& c, const Expr& vector, const Expr& index) {
  if (index.is_known && index.integer < vector.type.lanes) return select_lanes(c, vector, index.integer, 1);
  const Type lane = part_of(vector.type, number_type(vector.type.scalar));
  const std::string cast = concat({"((", spell(c, lane), " *)&"});
  if (!vector.is_lvalue || vector.source_lanes != 0) {
    const Expr whole = value(c, vector);
    const std::string body = concat({"return ", cast, "a)[b];"});
    Expr e = called(c, lane, helper(c, "lane", lane, parameters_for(c, whole.type, &index.type), body, false), whole,
                    &index);
    e.is_static = false;
    return e;
  }
  Expr e = computed(c, lane, Precedence::postfix,
                    {cast, operand(c, vector, Precedence::postfix), ")[", operand(c, index), "]"}, vector, &index);
  e.type = lane;
  e.is_lvalue = e.is_lane = true;
  e.alignment = vector.alignment;
  return e;
}

inline Expr subscript(Context& c, const Expr& left, const Expr& right) {
  const bool is_reversed = left.type.is_integer();
  const Expr& base = is_reversed ? right : left;
  const Expr index = value(c, is_reversed ? left : right);
  if (!index.type.is_integer()) c.fail({"an index must be an integer, not ", describe(index.type)});
  if (base.type.is_vector()) return vector_element(c, base, index);
  const Expr pointer = value(c, base);
  if (!pointer.type.is_pointer()) c.fail({"a ", describe(pointer.type), " cannot be indexed"});
  const Expr typed = steppable(c, pointer);
  const Code code = c.join({operand(c, typed, Precedence::postfix), "[", operand(c, index), "]"});
  Expr e = pointed_to(computed(c, {}, Precedence::postfix, {code}, typed, &index), pointer);
  e.integer = pointer.integer + index.integer * size_of(e.type);
  e.has_known_address = pointer.is_known && index.is_known;
  return e;
}

inline std::size_t find_member(Context& c, const Type& type, std::string_view name) {
  if (type.is_record() && type.record->is_complete) {
    const std::size_t number = type.record->names.find(name);
    if (number < type.record->owners.size()) return type.record->owners[number];
  }
  c.fail({describe(unqualified(type)), " has no member '", name, '\''});
}

inline Expr member(Context& c, const Expr& whole, std::string_view name) {
  if (whole.type.is_vector()) return swizzle(c, whole, name);
  const std::size_t index = find_member(c, whole.type, name);
  const Member& part = whole.type.record->members[index];
  Expr e = computed(c, {}, Precedence::postfix,
                    {operand(c, whole, Precedence::postfix), ".", member_name(*whole.type.record, index)}, whole);
  e.type = whole.is_lvalue ? part_of(whole.type, part.type) : unqualified(part.type);
  e.is_lvalue = whole.is_lvalue;
  e.alignment = part.alignment < known_alignment(whole) ? part.alignment : known_alignment(whole);
  if (!e.is_lvalue && !e.type.is_aggregate()) e.alignment = 0;
  e.integer = whole.has_known_address ? whole.integer + part.offset : 0;
  e.has_known_address = whole.has_known_address;
  return part.name.empty() ? member(c, e, name) : e;
}

inline void check_modifiable(Context& c, const Expr& e) {
  const Type& type = e.type;
  if (!e.is_lvalue) c.fail({"only an object can be assigned to"});
  if (type.scalar == Scalar::f16) c.fail({"a half cannot be written without cl_khr_fp16; use vstore_half"});
  if (type.is_const || type.space == Space::constant || type.is_array() || type.is_image() || type.is_sampler() ||
      size_of(type) == 0 || (type.is_record() && type.record->has_const_member)) {
    c.fail({"an object of type ", describe(type), " cannot be assigned to"});
  }
  unsigned seen = 0;
  for (std::size_t i = 0; e.source_lanes != 0 && i < type.lanes; ++i) {
    const unsigned lane = 1U << selected_lane(e.selection, i);
    if ((seen & lane) != 0) c.fail({"a swizzle that repeats a component cannot be assigned to"});
    seen |= lane;
  }
}

/// Stores `e` in `place`, which is not a swizzle.
inline Expr store(Context& c, const Expr& place, const Expr& e) {
  if (needs_care(place)) return called(c, place.type, careful_access(c, place, true), raw_address(c, place), &e);
  return computed(c, place.type, Precedence::assignment, {operand(c, place, Precedence::prefix), " = ", operand(c, e)},
                  place, &e);
}

/// Does `place op= right`, or `place = right` if `op` is empty, in a function, so that each is evaluated once.
inline Expr update_by_function(Context& c, std::string_view op, const Expr& place, const Expr& right, bool gives_old) {
  const Expr whole = place.source_lanes != 0 ? swizzle_source(place) : place;
  const bool by_address = needs_care(whole);
  Expr inner = place;
  inner.code = by_address ? c.join({"(*(", spell(c, whole.type, "*"), ")a)"}) : c.join({"a"});
  inner.precedence = Precedence::postfix;
  inner.height = 0;
  inner.has_known_address = false;
  const Type type = unqualified(place.type);
  Expr result = named(c, right.type, "b", false);
  Code body;
  if (!op.empty()) {
    const Expr changed = convert(c, binary(c, op, named(c, type, "before", false), result), type, "the assignment");
    body = c.join({spell(c, type, "before"), " = ", value(c, inner).code, "; ", spell(c, type, "after"), " = ",
                   changed.code, "; "});
    result = named(c, type, "after", false);
  }
  if (place.source_lanes == 0) body = c.join({body, store(c, inner, result).code, "; "});
  for (std::size_t i = 0; place.source_lanes != 0 && i < type.lanes; ++i) {
    const Expr target = select_lanes(c, inner, i, 1);
    body = c.join({body, store(c, target, select_lanes(c, result, i, 1)).code, "; "});
  }
  std::string text;
  c.code.write(text, c.join({body, "return ", gives_old ? c.join({"before"}) : result.code, ";"}));
  const std::string parameters =
      concat({by_address ? "void *a" : spell(c, whole.type, "&a"), ", ", spell(c, right.type, "b")});
  return called(c, type, helper(c, "update", type, parameters, text, false), by_address ? raw_address(c, whole) : whole,
                &right);
}

/// Whether C++'s own `++` and `op=` do for `place` what OpenCL's do.
inline bool updates_natively(const Expr& place) {
  const Type& type = place.type;
  return !needs_care(place) &&
         (type.is_pointer() ? size_of(*type.target) != 0 : type.is_arithmetic() && !type.is_bool());
}

/// `place op= source`, or `place = source` if `op` is empty.
inline Expr assign(Context& c, std::string_view op, const Expr& place, const Expr& source) {
  check_modifiable(c, place);
  Expr e = op.empty() ? convert(c, source, place.type, "the assignment") : value(c, source);
  if (e.type.is_void()) fail_operands(c, op, place, e);
  const bool is_step = place.type.is_pointer() && e.type.is_integer() && (op == "+" || op == "-");
  if (op.empty() && place.source_lanes == 0) {
    e = store(c, place, e);
  } else if (updates_natively(place) && !divides_roughly(c, op, place.type) && (is_step || e.type.is_arithmetic())) {
    if (!is_step) check_operands(c, op, place, e);
    if (precedence_of(op) == Precedence::shift) e = shift_count(c, e, place.type);
    e = computed(c, place.type, Precedence::assignment,
                 {operand(c, place, Precedence::prefix), " ", op, "= ", operand(c, e)}, place, &e);
  } else {
    e = update_by_function(c, op, place, e, false);
  }
  e.is_static = false;
  return e;
}

/// `++` or `--`.
inline Expr step(Context& c, std::string_view op, const Expr& place, bool is_postfix) {
  check_modifiable(c, place);
  Expr e;
  if (updates_natively(place)) {
    const Code code = operand(c, place, Precedence::postfix);
    e = is_postfix ? computed(c, place.type, Precedence::postfix, {code, op}, place)
                   : computed(c, place.type, Precedence::prefix, {op, code}, place);
  } else {
    e = update_by_function(c, op.substr(1), place, integer_constant(c, number_type(Scalar::i8), 1), is_postfix);
  }
  e.is_static = false;
  return e;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
