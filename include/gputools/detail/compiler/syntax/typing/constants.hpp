#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CONSTANTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CONSTANTS_HPP

// Scalars whose value is known, and the arithmetic that folds them.

#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/half.hpp>

#include <bit>
#include <cfenv>
#include <cstddef>
#include <cstdint>

namespace gputools::detail::syntax {

/// Constants are folded by the host, whose thread may round otherwise, flush denormals or trap.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

// These test bits, as the library may be compiled with -ffast-math.
inline std::uint64_t magnitude_bits(const Expr& e) { return std::bit_cast<std::uint64_t>(e.real) << 1U; }
inline bool is_nan(const Expr& e) { return magnitude_bits(e) > std::uint64_t{0x7FF} << 53U; }
inline bool is_true(const Expr& e) { return (e.type.is_floating() ? magnitude_bits(e) : e.integer) != 0; }

/// `value` wrapped to an integer type, a sampler or a pointer.
inline Expr integer_constant(Context& c, const Type& type, std::uint64_t value) {
  const std::size_t spare = 64 - 8 * size_of(type);
  value <<= spare;
  value = type.is_signed() ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> spare) : value >> spare;
  return {.is_static = true, .is_known = true, .type = unqualified(type), .where = &c.in.last(), .integer = value};
}

/// Rounding first to the `float` whose last bit is set, unless that is exact, keeps the second rounding right.
inline Half nearest_half(double value) {
  const auto single = static_cast<float>(value);
  auto bits = std::bit_cast<std::uint32_t>(single);
  const std::uint64_t wanted = std::bit_cast<std::uint64_t>(value) << 1U;
  const std::uint64_t got = std::bit_cast<std::uint64_t>(static_cast<double>(single)) << 1U;
  if (got != wanted && bits % 2 == 0) bits = got < wanted ? bits + 1 : bits - 1;
  return std::bit_cast<float>(bits);
}

/// `value` rounded to a floating-point type.
inline Expr real_constant(Context& c, const Type& type, double value) {
  if (type.is_half()) value = static_cast<double>(static_cast<float>(nearest_half(value)));
  if (type.scalar == Scalar::f32) value = static_cast<double>(static_cast<float>(value));
  return {.is_static = true, .is_known = true, .type = unqualified(type), .where = &c.in.last(), .real = value};
}

inline Expr truth(Context& c, bool holds) { return integer_constant(c, int_type, holds ? 1 : 0); }

/// The value of a variable that `is_known`.
inline Expr constant_of(Context& c, const Expr& known) {
  return known.type.is_floating() ? real_constant(c, known.type, known.real)
                                  : integer_constant(c, known.type, known.integer);
}

/// Out of range the result is the implementation's to choose. The GPU saturates, at 32 bits or more.
inline std::uint64_t truncated(const Expr& e, const Type& to) {
  const unsigned bits = (to.component_bytes() == 8 ? 64U : 32U) - (to.is_signed() ? 1U : 0U);
  const std::uint64_t most = UINT64_MAX >> (64 - bits);
  const double end = 2 * static_cast<double>(std::uint64_t{1} << (bits - 1));
  if (is_nan(e)) return 0;
  if (e.real >= end) return most;
  if (e.real >= 0) return static_cast<std::uint64_t>(e.real);
  if (!to.is_signed()) return 0;
  return e.real <= -end ? ~most : 0 - static_cast<std::uint64_t>(-e.real);
}

inline Expr fold_conversion(Context& c, const Expr& e, const Type& to) {
  if (to.is_bool()) return integer_constant(c, to, is_true(e) ? 1 : 0);
  if (!to.is_floating()) return integer_constant(c, to, e.type.is_floating() ? truncated(e, to) : e.integer);
  if (e.type.is_floating()) return real_constant(c, to, e.real);
  // An integer goes straight to `float`, as going through `double` could round twice.
  const std::uint64_t size = is_negative(e) ? 0 - e.integer : e.integer;
  const double real =
      to.scalar == Scalar::f32 ? static_cast<double>(static_cast<float>(size)) : static_cast<double>(size);
  return real_constant(c, to, is_negative(e) ? -real : real);
}

inline bool fold_comparison(Op op, const Expr& a, const Expr& b) {
  if (is_nan(a) || is_nan(b)) return op == Op::unequal;
  const std::uint64_t bias = a.type.is_signed() ? std::uint64_t{1} << 63U : 0;
  const bool is_less = a.type.is_floating() ? a.real < b.real : (a.integer ^ bias) < (b.integer ^ bias);
  const bool is_equal = a.type.is_floating() ? a.real == b.real : a.integer == b.integer;
  switch (op) {
    case Op::less: return is_less;
    case Op::less_or_equal: return is_less || is_equal;
    case Op::greater: return !is_less && !is_equal;
    case Op::greater_or_equal: return !is_less;
    case Op::equal: return is_equal;
    default: return !is_equal;
  }
}

inline std::uint64_t fold_integers(Op op, const Expr& a, const Expr& b) {
  const std::uint64_t x = a.integer;
  const std::uint64_t y = b.integer;
  const std::uint64_t x_size = is_negative(a) ? 0 - x : x;
  const std::uint64_t y_size = is_negative(b) ? 0 - y : y;
  const std::uint64_t count = y & shift_mask(a.type);
  switch (op) {
    case Op::add: return x + y;
    case Op::subtract: return x - y;
    case Op::multiply: return x * y;
    case Op::divide: return is_negative(a) == is_negative(b) ? x_size / y_size : 0 - x_size / y_size;
    case Op::remainder: return is_negative(a) ? 0 - x_size % y_size : x_size % y_size;
    case Op::bit_and: return x & y;
    case Op::bit_or: return x | y;
    case Op::bit_xor: return x ^ y;
    case Op::shift_left: return x << count;
    default: return is_negative(a) ? ~(~x >> count) : x >> count;
  }
}

inline double fold_reals(Op op, double x, double y) {
  return op == Op::add ? x + y : op == Op::subtract ? x - y : op == Op::multiply ? x * y : x / y;
}

/// `a op b`, where both are known and converted, and no integer is divided by zero.
inline Expr fold_binary(Context& c, Op op, const Expr& a, const Expr& b) {
  if (is_comparison(op)) return truth(c, fold_comparison(op, a, b));
  if (a.type.is_floating()) return real_constant(c, a.type, fold_reals(op, a.real, b.real));
  return integer_constant(c, a.type, fold_integers(op, a, b));
}

inline Expr fold_unary(Context& c, Op op, const Expr& e) {
  if (op == Op::logical_not) return truth(c, !is_true(e));
  if (e.type.is_floating()) return real_constant(c, e.type, -e.real);
  return integer_constant(c, e.type, op == Op::negate ? 0 - e.integer : ~e.integer);
}

}  // namespace gputools::detail::syntax

#endif
