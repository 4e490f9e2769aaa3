#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_VALUES_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_VALUES_HPP

// Reading objects, and converting their values.

#include <gputools/detail/compiler/syntax/expression.hpp>
#include <gputools/detail/compiler/syntax/literals.hpp>
#include <gputools/detail/compiler/syntax/vectors.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// Constant data is `const` in CUDA, so that it can be folded; no other spelling is.
inline Expr data_reference(Context& c, Entity& data) {
  note_use(c, data);
  const std::string type = spell(c, data.type, data.type.is_array() ? "(&)" : "&");
  return {
      .type = data.type, .code = c.join({"((", type, ")", data.spelling, ")"}), .is_lvalue = true, .is_static = true};
}

inline Expr anonymous_data(Context& c, const Type& type, Code initializer) {
  Entity& data = new_entity(c, "literal", type, c.in.last());
  define(c, data, initializer);
  return data_reference(c, data);
}

/// Gives a string literal its storage.
inline Expr stored(Context& c, const Expr& e) {
  return e.is_string ? anonymous_data(c, e.type, string_initializer(c, e.type, e.string)) : e;
}

/// Whether C++'s own access will not do for `e`: it is volatile, or may be misaligned, which a GPU does not forgive.
inline bool needs_care(const Expr& e) {
  return e.is_lvalue && (e.type.is_volatile || (e.alignment != 0 && e.alignment < natural_alignment(e.type)));
}

/// A function that loads from or stores to an address like that of `e`, in the widest words that are safe.
inline std::string careful_access(Context& c, const Expr& e, bool is_store) {
  const char* qualifier = e.type.is_volatile ? " volatile" : "";
  const std::string parameters = is_store ? concat({"void *p, ", spell(c, e.type, "a")}) : concat({"void *p"});
  std::size_t word = natural_alignment(e.type);
  if (e.alignment != 0 && e.alignment < word) word = e.alignment;
  std::string body;
  if (e.type.is_scalar() && word == size_of(e.type)) {
    body = concat({"*(", spell(c, e.type, "volatile *"), ")p"});
    body = is_store ? concat({body, " = a; return a;"}) : concat({"return ", body, ';'});
  } else {
    if (word > 8) word = 8;
    const std::string unit = spell(c, number_type(integer_of(word, false)));
    const std::string memory = concat({"((", unit, qualifier, " *)p)[i]"});
    const std::size_t words = size_of(e.type) / word;
    body = concat({"union { ", spell(c, e.type, "value"), "; ", unit, " words[", words, "]; } u; ",
                   is_store ? "u.value = a; " : "", words <= 128 ? "_Pragma(\"unroll\") " : "", "for (int i = 0; i < ",
                   words, "; ++i) ", is_store ? memory : "u.words[i]", " = ", is_store ? "u.words[i]" : memory,
                   "; return u.value;"});
  }
  return helper(c, is_store ? "store" : "load", e.type, parameters, body, false);
}

inline Expr raw_address(Context& c, const Expr& e) {
  return computed(c, size_type, Precedence::prefix, {"&", operand(c, e, Precedence::postfix)}, e);
}

/// The value of `e`: an object is read, and an array becomes a pointer.
inline Expr value(Context& c, Expr e) {
  if (e.source_lanes != 0) return gathered(c, value(c, swizzle_source(e)), e);
  if (e.type.is_array()) {
    e = stored(c, e);
    e.type = pointer_to(c, element_of(e.type));
    if (e.has_known_address) return integer_constant(c, e.type, e.integer);
    e.is_lvalue = false;
    return e;
  }
  if (!e.is_lvalue) return e;
  if (e.is_known) return constant_of(c, e);
  if (e.type.scalar == Scalar::f16) c.fail({"a half cannot be read without cl_khr_fp16; use vload_half"});
  if (size_of(e.type) == 0) c.fail({"an object of the incomplete type ", describe(e.type), " cannot be read"});
  if (needs_care(e) && !c.in_static_initializer) e = called(c, e.type, careful_access(c, e, false), raw_address(c, e));
  e.type = unqualified(e.type);
  e.is_static &= c.in_static_initializer;
  e.is_lvalue = false;
  e.has_known_address = false;
  e.alignment = 0;
  return e;
}

inline Expr plain_cast(Context& c, const Expr& e, const Type& to) {
  return computed(c, to, Precedence::prefix, {"(", spell(c, to), ")", operand(c, e, Precedence::prefix)}, e);
}

/// Converts the value `e` between scalar types.
inline Expr convert_scalar(Context& c, Expr e, const Type& to) {
  if (to.scalar == Scalar::f16) c.fail({"a value cannot be a half without cl_khr_fp16; use vstore_half"});
  if (same(e.type, to)) {
    e.type = unqualified(to);
    return e;
  }
  if (!e.is_known) return plain_cast(c, e, to);
  if (to.is_bool()) return integer_constant(c, to, is_true(e) ? 1 : 0);
  if (!e.type.is_floating()) {
    if (!to.is_floating()) return integer_constant(c, to, e.integer);
    const std::uint64_t size = is_negative(e) ? 0 - e.integer : e.integer;
    const double real =
        to.scalar == Scalar::f32 ? static_cast<double>(static_cast<float>(size)) : static_cast<double>(size);
    return real_constant(c, to, is_negative(e) ? -real : real);
  }
  if (to.is_floating()) return real_constant(c, to, rounded(to, e.real));
  // Out of range the result is the implementation's to choose. The GPU saturates, at 32 bits or more.
  const unsigned bits = (to.lane_bytes() == 8 ? 64U : 32U) - (to.is_signed() ? 1U : 0U);
  const std::uint64_t most = UINT64_MAX >> (64 - bits);
  const double end = 2 * static_cast<double>(std::uint64_t{1} << (bits - 1));
  if (is_nan(e)) return integer_constant(c, to, 0);
  if (e.real >= end) return integer_constant(c, to, most);
  if (e.real >= 0) return integer_constant(c, to, static_cast<std::uint64_t>(e.real));
  if (!to.is_signed()) return integer_constant(c, to, 0);
  return integer_constant(c, to, e.real <= -end ? ~most : 0 - static_cast<std::uint64_t>(-e.real));
}

inline bool is_null_constant(const Expr& e) {
  const Type* target = e.type.target;
  return is_zero(e) &&
         (e.type.is_integer() || (e.type.is_pointer() && target->is_void() && target->space == Space::private_memory));
}

inline Expr convert_pointer(Context& c, Expr e, const Type& to) {
  if (e.type.is_pointer() && !is_null_constant(e) && e.type.target->space != to.target->space) {
    c.fail({"converting ", describe(e.type), " to ", describe(to), " changes the address space"});
  }
  if (e.is_known) return integer_constant(c, to, e.integer);
  if (!e.type.is_pointer()) e = convert_scalar(c, e, long_type);
  if (!same(e.type, to)) return plain_cast(c, e, to);
  e.type = unqualified(to);
  return e;
}

/// Converts as an assignment does. `what` names the occasion in messages.
inline Expr convert(Context& c, const Expr& source, const Type& to, std::string_view what) {
  Expr e = value(c, source);
  const Type from = e.type;
  if (to.is_arithmetic() && (from.is_arithmetic() || (to.is_bool() && from.is_pointer())))
    return convert_scalar(c, e, to);
  if (to.is_vector() && from.is_arithmetic()) return widened(c, convert_scalar(c, e, number_type(to.scalar)), to);
  if (to.is_pointer() && from.is_pointer()) {
    const Type& a = *from.target;
    const Type& b = *to.target;
    const bool differ_in_sign = a.is_integer() && b.is_integer() && a.lane_bytes() == b.lane_bytes();
    if (a.space == b.space && !a.is_void() && !b.is_void() && !same(a, b) && !differ_in_sign) {
      c.in.warn({what, " converts ", describe(from), " to the incompatible ", describe(to)});
    } else if (a.space == b.space && a.is_const && !b.is_const && a.space != Space::constant) {
      c.in.warn({what, " discards the const of ", describe(from)});
    }
    return convert_pointer(c, e, to);
  }
  if ((to.is_pointer() && from.is_integer()) || (to.is_integer() && from.is_pointer())) {
    if (!to.is_pointer() || !is_null_constant(e))
      c.in.warn({what, " converts ", describe(from), " to ", describe(to), " without a cast"});
    return to.is_pointer() ? convert_pointer(c, e, to) : convert_scalar(c, convert_scalar(c, e, size_type), to);
  }
  if (is_known_integer(e) && (to.is_sampler() || (to.is_event() && e.integer == 0)))
    return integer_constant(c, to, e.integer);
  if (to.is_sampler() && from.is_integer()) return plain_cast(c, e, to);
  if (!same(from, to) || to.is_void())
    c.fail({what, " cannot convert ", describe(from), " to ", describe(unqualified(to))});
  return e;
}

/// Evaluates `e` for its effects alone.
inline Expr discarded(Context& c, const Expr& e) {
  if (e.type.is_void() && !e.is_lvalue) return e;
  return plain_cast(c, e.type.is_void() ? raw_address(c, e) : value(c, e), Type{});
}

inline Expr cast(Context& c, const Expr& source, const Type& to) {
  if (to.is_void()) return discarded(c, source);
  const Expr e = value(c, source);
  if (to.is_pointer() && (e.type.is_pointer() || e.type.is_integer())) return convert_pointer(c, e, to);
  if (to.is_integer() && !to.is_bool() && e.type.is_pointer())
    return convert_scalar(c, convert_scalar(c, e, size_type), to);
  if (to.is_vector() && e.type.is_bool()) {  // OpenCL makes true -1 in every lane.
    const Expr mask = computed(c, int_type, Precedence::prefix, {"-", operand(c, e, Precedence::postfix)}, e);
    return convert(c, mask, to, "the cast");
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
  return result;
}

/// One part of a vector literal.
inline Expr component(Context& c, const Expr& source, const Type& vector) {
  const Expr e = value(c, source);
  return convert(c, e, number_type(vector.scalar, e.type.lanes), "the vector literal");
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
