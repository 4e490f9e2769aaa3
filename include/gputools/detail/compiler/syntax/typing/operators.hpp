#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_OPERATORS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_OPERATORS_HPP

// The unary, binary and conditional operators, on scalars, pointers and vectors.

#include <gputools/detail/compiler/syntax/typing/constants.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/compiler/syntax/typing/conversions.hpp>

#include <string_view>

namespace gputools::detail::syntax {

[[noreturn]] inline void fail_operands(Context& c, std::string_view op, const Expr& a, const Expr& b) {
  c.fail({"the operator ", op, " cannot take ", describe(a.type), " and ", describe(b.type)});
}

inline void check_numbers(Context& c, Op op, const Expr& a, const Expr& b) {
  const bool has_real = a.type.is_floating() || b.type.is_floating();
  if (!a.type.is_numeric() || !b.type.is_numeric() || (has_real && facts_of(op).needs_integers)) {
    fail_operands(c, spelling_of(op), a, b);
  }
}

inline bool divides_roughly(const Context& c, Op op, const Type& type) {
  return c.dialect.approximate_division && op == Op::divide && type.scalar == Scalar::f32 && !c.in_static_initializer;
}

inline Expr scalar_arithmetic(Context& c, Op op, const Expr& left, const Expr& right) {
  const Type type = is_shift(op) ? promoted(left.type) : common_type(left.type, right.type);
  Expr a = convert_scalar(c, left, type);
  Expr b = is_shift(op) ? right : convert_scalar(c, right, type);
  if (is_comparison(op)) {
    a = comparable(c, a);
    b = comparable(c, b);
  }
  const bool by_zero = (op == Op::divide || op == Op::remainder) && is_zero(b) && !type.is_floating();
  if (a.is_known && b.is_known && !by_zero) return fold_binary(c, op, a, b);
  Expr e = node(c, Expr::Kind::binary, is_comparison(op) ? int_type : type, {a, b}, op);
  e.is_approximate = divides_roughly(c, op, type);
  e.is_static &= !by_zero && !e.is_approximate && !type.is_half();
  return e;
}

/// Converts one operand for an operation on `vector`. A scalar stays one, and may not outrank the components.
inline Expr vector_operand(Context& c, std::string_view op, const Expr& e, const Type& vector) {
  if (e.type.is_vector() && same(e.type, vector)) return e;
  if (!e.type.is_arithmetic()) {
    c.fail({"the operator ", op, " cannot mix ", describe(e.type), " with ", describe(vector)});
  }
  if (!e.type.is_bool() && e.type.scalar > vector.scalar) {
    c.fail({"the scalar operand of ", op, " is a ", describe(e.type), ", which outranks the components of ",
            describe(vector)});
  }
  return convert_scalar(c, e, number_type(vector.scalar));
}

inline Expr vector_arithmetic(Context& c, Op op, Expr a, Expr b) {
  const Type type = a.type.is_vector() ? a.type : b.type;
  if (!is_shift(op)) {
    a = vector_operand(c, spelling_of(op), a, type);
    b = vector_operand(c, spelling_of(op), b, type);
  } else if (!a.type.is_vector() || (b.type.is_vector() && b.type.components != type.components)) {
    fail_operands(c, spelling_of(op), a, b);
  }
  Expr e = node(c, Expr::Kind::binary, is_comparison(op) || is_logical(op) ? mask_type(type) : type, {a, b}, op);
  e.is_approximate = divides_roughly(c, op, type);
  e.is_static &= c.in_static_initializer && !type.is_half();
  return e;
}

/// `pointer` as one whose target has a size. As in GNU C, a `void*` steps by bytes.
inline Expr steppable(Context& c, const Expr& pointer) {
  const Type& target = *pointer.type.target;
  if (target.is_void()) return conversion(c, pointer, byte_pointer(c, target));
  if (size_of(target) == 0)
    c.fail({"arithmetic on a pointer to the ", is_empty(target) ? "empty" : "incomplete", " type ", describe(target)});
  return pointer;
}

/// Brings two pointers, or a pointer and an integer, to one type.
inline void unify_pointers(Context& c, std::string_view op, Expr& a, Expr& b) {
  if (a.type.is_floating() || b.type.is_floating() || !a.type.is_scalar() || !b.type.is_scalar()) {
    fail_operands(c, op, a, b);
  }
  const bool take_b = !a.type.is_pointer() || (b.type.is_pointer() && is_null_constant(a));
  const Expr& other = take_b ? a : b;
  Type target = *(take_b ? b : a).type.target;
  if (other.type.is_pointer() && !is_null_constant(other)) {
    if (other.type.target->space == Space::generic) target.space = Space::generic;
    if (!same(target, *other.type.target)) target = part_of(target, void_type);
    target.is_const |= other.type.target->is_const;
    target.is_volatile |= other.type.target->is_volatile;
  }
  const Type type = pointer_to(c, target);
  a = convert_pointer(c, a, type);
  b = convert_pointer(c, b, type);
}

inline Expr pointer_arithmetic(Context& c, Op op, Expr a, Expr b) {
  if (is_comparison(op)) {
    unify_pointers(c, spelling_of(op), a, b);
    return node(c, Expr::Kind::binary, int_type, {a, b}, op);
  }
  if (op == Op::subtract && a.type.is_pointer() && b.type.is_pointer() && same(*a.type.target, *b.type.target)) {
    if (!same(a.type, b.type)) unify_pointers(c, "-", a, b);
    return node(c, Expr::Kind::binary, long_type, {steppable(c, a), steppable(c, b)}, op);
  }
  const bool is_first = a.type.is_pointer();
  if ((op != Op::add && (op != Op::subtract || !is_first)) || !(is_first ? b : a).type.is_integer()) {
    fail_operands(c, spelling_of(op), a, b);
  }
  Expr& pointer = is_first ? a : b;
  const Type type = pointer.type;
  pointer = steppable(c, pointer);
  Expr e = node(c, Expr::Kind::binary, pointer.type, {a, b}, op);
  e.alignment = pointer.alignment;
  return type.target->is_void() ? conversion(c, e, type) : e;
}

inline Expr binary(Context& c, Op op, const Expr& left, const Expr& right) {
  const Expr a = value(c, left);
  const Expr b = value(c, right);
  if (is_logical(op) && a.type.is_scalar() && b.type.is_scalar()) {
    if (a.is_known && is_true(a) == (op == Op::logical_or)) return truth(c, is_true(a));
    return a.is_known && b.is_known ? truth(c, is_true(b))
                                    : node(c, Expr::Kind::binary, int_type, {comparable(c, a), comparable(c, b)}, op);
  }
  if (a.type.is_pointer() || b.type.is_pointer()) return pointer_arithmetic(c, op, a, b);
  check_numbers(c, op, a, b);
  return a.type.is_vector() || b.type.is_vector() ? vector_arithmetic(c, op, a, b) : scalar_arithmetic(c, op, a, b);
}

inline Expr unary(Context& c, Op op, const Expr& source) {
  Expr e = value(c, source);
  const bool is_test = op == Op::logical_not;
  const bool is_allowed = e.type.is_numeric() || (is_test && e.type.is_pointer());
  if (!is_allowed || (facts_of(op).needs_integers && e.type.is_floating())) {
    c.fail({"the operator ", spelling_of(op), " cannot take ", describe(e.type)});
  }
  if (!e.type.is_vector()) e = is_test ? comparable(c, e) : convert_scalar(c, e, promoted(e.type));
  if (op == Op::plus) return e;
  if (e.is_known) return fold_unary(c, op, e);
  const Type type = !is_test ? e.type : e.type.is_vector() ? mask_type(e.type) : int_type;
  Expr result = node(c, Expr::Kind::unary, type, {e}, op);
  result.is_static &= (!type.is_vector() || c.in_static_initializer) && !e.type.is_half();
  return result;
}

/// `?:` with a vector condition, which evaluates both sides and chooses by each component's top bit.
inline Expr vector_choice(Context& c, const Expr& test, const Expr& a, const Expr& b) {
  if (!a.type.is_numeric() || !b.type.is_numeric()) fail_operands(c, "?:", a, b);
  // Scalars are not promoted here, or there could be no choice between two `char`.
  const Type widened = number_type(a.type.scalar > b.type.scalar ? a.type.scalar : b.type.scalar, test.type.components);
  const Type type = a.type.is_vector() ? a.type : b.type.is_vector() ? b.type : widened;
  if (test.type.is_floating() || !same(mask_type(test.type), mask_type(type))) {
    c.fail({"a condition of type ", describe(test.type), " cannot choose a ", describe(type)});
  }
  return node(c, Expr::Kind::conditional, type,
              {test, vector_operand(c, "?:", a, type), vector_operand(c, "?:", b, type)});
}

inline Expr conditional(Context& c, const Expr& chooser, const Expr& left, const Expr& right) {
  Expr test = value(c, chooser);
  Expr a = value(c, left);
  Expr b = value(c, right);
  if (test.type.is_vector()) return vector_choice(c, test, a, b);
  test = condition(c, test);
  if (a.type.is_void() || b.type.is_void()) {
    a = discarded(c, a);
    b = discarded(c, b);
  } else if (a.type.is_pointer() || b.type.is_pointer()) {
    unify_pointers(c, "?:", a, b);
  } else if (a.type.is_numeric() && b.type.is_numeric()) {
    const Type type = a.type.is_vector() ? a.type : b.type.is_vector() ? b.type : common_type(a.type, b.type);
    a = convert(c, type.is_vector() ? vector_operand(c, "?:", a, type) : a, type, "?:");
    b = convert(c, type.is_vector() ? vector_operand(c, "?:", b, type) : b, type, "?:");
  } else if (!same(a.type, b.type)) {
    fail_operands(c, "?:", a, b);
  }
  if (test.is_known) return is_true(test) ? a : b;
  return node(c, Expr::Kind::conditional, a.type, {test, a, b});
}

inline Expr comma(Context& c, const Expr& left, const Expr& right) {
  const Expr a = value(c, left);
  const Expr b = value(c, right);
  Expr e = node(c, Expr::Kind::comma, b.type, {a, b});
  e.is_static = false;
  return e;
}

}  // namespace gputools::detail::syntax

#endif
