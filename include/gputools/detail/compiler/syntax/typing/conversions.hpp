#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CONVERSIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CONVERSIONS_HPP

// Reading objects, and converting their values.

#include <gputools/detail/compiler/syntax/typing/constants.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>

#include <string_view>

namespace gputools::detail::syntax {

/// Gives a string literal its storage.
inline Expr stored(Context& c, const Expr& e) {
  return e.kind == Expr::Kind::string ? anonymous_data(c, e.type, {c.keep(e)}) : e;
}

inline Expr decayed(Context& c, const Expr& array) {
  const Type pointer = pointer_to(c, element_of(array.type));
  if (array.has_known_address) return integer_constant(c, pointer, array.integer);
  Expr e = wrap(c, Expr::Kind::decay, pointer, array);
  e.is_lvalue = false;
  return e;
}

/// The value of `e`: an object is read, and an array becomes a pointer.
inline Expr value(Context& c, const Expr& e) {
  if (e.kind == Expr::Kind::swizzle) {
    Expr gather = node(c, Expr::Kind::gather, e.type, {value(c, e.operands[0])});
    gather.selection = e.selection;
    return gather;
  }
  if (e.type.is_array()) return decayed(c, stored(c, e));
  if (!e.is_lvalue) return e;
  if (e.is_known) return constant_of(c, e);
  if (e.type.is_atomic) c.fail({"an ", describe(e.type), " is read by atomic_load"});
  if (!is_complete(e.type)) c.fail({"an object of the incomplete type ", describe(e.type), " cannot be read"});
  Expr read = wrap(c, Expr::Kind::read, unqualified(e.type), e);
  read.is_static &= c.in_static_initializer && (e.type.is_const || e.type.space != Space::global);
  read.is_lvalue = read.has_known_address = false;
  read.alignment = 0;
  return read;
}

/// A conversion that has been checked, and cannot be folded.
inline Expr conversion(Context& c, const Expr& e, const Type& to) {
  Expr result = node(c, Expr::Kind::convert, to, {e});
  result.is_static &= !e.type.is_half() && !to.is_half();  // Only the GPU computes with a half.
  return result;
}

/// Converts the value `e` between scalar types.
inline Expr convert_scalar(Context& c, Expr e, const Type& to) {
  if (!same(e.type, to)) return e.is_known ? fold_conversion(c, e, to) : conversion(c, e, to);
  e.type = unqualified(to);
  return e;
}

/// The value `e` in a form that can be compared or tested. A `half` becomes a `float`, which is exact.
inline Expr comparable(Context& c, const Expr& e) {
  return e.type.is_half() && !e.type.is_vector() ? convert_scalar(c, e, number_type(Scalar::f32)) : e;
}

inline bool is_null_constant(const Expr& e) {
  const Type* target = e.type.target;
  if (!is_zero(e) || !e.type.is_pointer()) return is_zero(e) && e.type.is_integer();
  return target->is_void() && (target->space == Space::private_memory || target->space == Space::generic);
}

/// Converts the value `e`, a pointer or an integer, to the pointer type `to`. Only a cast narrows a generic pointer.
inline Expr convert_pointer(Context& c, const Expr& e, const Type& to, bool is_cast = false) {
  if (e.type.is_pointer() && !is_null_constant(e)) {
    const Space before = e.type.target->space;
    const Space after = to.target->space;
    if (!lies_within(before, after) && !(is_cast && lies_within(after, before))) {
      const bool is_newer = c.dialect.version < 200 && after == Space::private_memory && before != Space::constant;
      c.fail({"converting ", describe(e.type), " to ", describe(to), " changes the address space",
              is_newer ? "; a generic pointer needs -cl-std=CL2.0 or -cl-std=CL3.0" : ""});
    }
  }
  if (e.is_known) return integer_constant(c, to, e.integer);
  if (!e.type.is_pointer()) return conversion(c, convert_scalar(c, e, long_type), to);
  return same(*e.type.target, *to.target) ? wrap(c, Expr::Kind::convert, unqualified(to), e) : conversion(c, e, to);
}

inline Expr pointer_to_integer(Context& c, const Expr& e, const Type& to) {
  return convert_scalar(c, convert_scalar(c, e, size_type), to);
}

inline void warn_of_pointers(Context& c, const Type& from, const Type& to, std::string_view what) {
  const Type& a = *from.target;
  const Type& b = *to.target;
  if (!lies_within(a.space, b.space)) return;
  const bool differ_in_sign = a.is_integer() && b.is_integer() && a.component_bytes() == b.component_bytes();
  if (!a.is_void() && !b.is_void() && !same(a, b) && !differ_in_sign) {
    c.in.warn({what, " converts ", describe(from), " to the incompatible ", describe(to)});
  } else if (a.is_const && !b.is_const && a.space != Space::constant) {
    c.in.warn({what, " discards the const of ", describe(from)});
  }
}

/// Converts as an assignment does. `what` names the occasion in messages.
inline Expr convert(Context& c, const Expr& source, const Type& to, std::string_view what) {
  const Expr e = value(c, source);
  const Type& from = e.type;
  if (to.is_arithmetic() && (from.is_arithmetic() || (to.is_bool() && from.is_pointer()))) {
    return convert_scalar(c, e, to);
  }
  if (to.is_vector() && from.is_arithmetic()) {
    return node(c, Expr::Kind::widen, to, {convert_scalar(c, e, number_type(to.scalar))});
  }
  if (to.is_pointer() && from.is_pointer()) {
    warn_of_pointers(c, from, to, what);
    return convert_pointer(c, e, to);
  }
  if ((to.is_pointer() && from.is_integer()) || (to.is_integer() && from.is_pointer())) {
    if (!to.is_pointer() || !is_null_constant(e)) {
      c.in.warn({what, " converts ", describe(from), " to ", describe(to), " without a cast"});
    }
    return to.is_pointer() ? convert_pointer(c, e, to) : pointer_to_integer(c, e, to);
  }
  if (is_known_integer(e) && (to.is_sampler() || (to.is_event() && e.integer == 0))) {
    return integer_constant(c, to, e.integer);
  }
  if (to.is_sampler() && from.is_integer()) return conversion(c, e, to);
  if (!same(from, to) || to.is_void()) {
    c.fail({what, " cannot convert ", describe(from), " to ", describe(unqualified(to))});
  }
  return e;
}

/// The type that stands for `void` where a pointer is stepped or followed.
inline Type byte_pointer(Context& c, const Type& target) {
  return pointer_to(c, part_of(target, number_type(Scalar::u8)));
}

/// Evaluates `e` for its effects alone.
inline Expr discarded(Context& c, const Expr& e) {
  if (!e.type.is_void()) return conversion(c, value(c, e), void_type);
  return e.is_lvalue ? conversion(c, node(c, Expr::Kind::address, byte_pointer(c, e.type), {e}), void_type) : e;
}

inline Expr cast(Context& c, const Expr& source, const Type& to) {
  if (to.is_void()) return discarded(c, source);
  const Expr e = value(c, source);
  if (to.is_pointer() && (e.type.is_pointer() || e.type.is_integer())) return convert_pointer(c, e, to, true);
  if (to.is_integer() && !to.is_bool() && e.type.is_pointer()) return pointer_to_integer(c, e, to);
  if (to.is_vector() && e.type.is_bool()) {  // OpenCL makes true -1 in every component.
    return convert(c, node(c, Expr::Kind::unary, int_type, {conversion(c, e, int_type)}, Op::negate), to, "the cast");
  }
  if (to.is_vector() && e.type.is_vector() && !same(e.type, to)) {
    c.fail({"a cast cannot convert ", describe(e.type), " to ", describe(to), "; use convert_",
            describe(unqualified(to))});
  }
  return convert(c, e, to, "the cast");
}

/// The value of `e`, which is tested against zero.
inline Expr condition(Context& c, const Expr& e) {
  const Expr result = value(c, e);
  if (!result.type.is_scalar()) c.fail({"a condition must be a scalar, not ", describe(result.type)});
  return comparable(c, result);
}

}  // namespace gputools::detail::syntax

#endif
