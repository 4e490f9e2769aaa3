#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_EXPRESSION_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_EXPRESSION_HPP

// An expression that has been translated, and the constants among them.

#include <gputools/detail/compiler/syntax/context.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <bit>
#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// How tightly C++ binds. Needless brackets would turn a long sum into deep nesting.
enum class Precedence : std::uint8_t {
  comma,
  assignment,
  conditional,
  logical_or,
  logical_and,
  bit_or,
  bit_xor,
  bit_and,
  equality,
  relation,
  shift,
  sum,
  product,
  prefix,
  postfix,
};

/// `code` has CUDA's spelling of `type` as its type, except that a truth value may be a `bool` for an `int`.
struct Expr {
  Type type{};
  Code code{};
  Precedence precedence = Precedence::postfix;
  std::uint32_t height = 0;  ///< Of its tree of operators.
  bool is_lvalue = false;
  bool is_static = false;          ///< Whether NVRTC can work out its value, or for an lvalue its address.
  bool is_known = false;           ///< Whether `integer` or `real` is its value.
  bool is_string = false;          ///< A string literal, which has no code until it is used as an array.
  bool is_lane = false;            ///< A part of a vector, whose address may not be taken.
  bool has_known_address = false;  ///< Whether `integer` is the address, as in the classic `offsetof`.
  std::uint8_t source_lanes = 0;   ///< If not 0, `code` is a vector this long, from which `selection` picks.
  std::uint64_t selection = 0;     ///< Four bits for each lane.
  std::size_t alignment = 0;       ///< Of an lvalue, or of the start of an array that became a pointer; 0 if as usual.
  std::uint64_t integer = 0;       ///< Sign-extended.
  double real = 0;
  std::string_view string{};  ///< The text of a string literal, or of a constant array that one initialised.
};

[[gnu::noinline]] inline Code operand(Context& c, const Expr& e, Precedence least = Precedence::assignment) {
  return e.precedence >= least ? e.code : c.join({"(", e.code, ")"});
}

/// Notes that `e` is computed from `part`.
inline void depend(Context& c, Expr& e, const Expr& part) {
  e.is_static &= part.is_static;
  if (part.height >= e.height) e.height = part.height + 1;
  if (e.height > c.tallest) c.tallest = e.height;
  if (e.height + c.open_branches > chain_limit)
    c.in.exceed({"the expression chains more than ", chain_limit, " operators"});
}

/// A value computed from `first`, and perhaps from `second`.
[[gnu::noinline]] inline Expr computed(Context& c, const Type& type, Precedence precedence, Parts code,
                                       const Expr& first, const Expr* second = nullptr) {
  Expr e{.type = unqualified(type), .code = c.join(code), .precedence = precedence, .is_static = true};
  depend(c, e, first);
  if (second != nullptr) depend(c, e, *second);
  return e;
}

[[gnu::noinline]] inline Expr called(Context& c, const Type& type, std::string_view function, const Expr& first,
                                     const Expr* second = nullptr) {
  const Code rest = second == nullptr ? Code{} : c.join({", ", operand(c, *second)});
  return computed(c, type, Precedence::postfix, {function, "(", operand(c, first), rest, ")"}, first, second);
}

inline Expr named(Context& c, const Type& type, std::string_view name, bool is_lvalue) {
  return {.type = type, .code = c.join({name}), .is_lvalue = is_lvalue};
}

inline bool is_negative(const Expr& e) { return e.type.is_signed() && static_cast<std::int64_t>(e.integer) < 0; }

// These test bits, as the library may be compiled with -ffast-math.
inline std::uint64_t magnitude_bits(const Expr& e) { return std::bit_cast<std::uint64_t>(e.real) << 1U; }
inline bool is_nan(const Expr& e) { return magnitude_bits(e) > std::uint64_t{0x7FF} << 53U; }
inline bool is_true(const Expr& e) { return (e.type.is_floating() ? magnitude_bits(e) : e.integer) != 0; }

inline bool is_known_integer(const Expr& e) { return e.is_known && e.type.is_integer(); }
inline bool is_zero(const Expr& e) { return e.is_known && e.integer == 0 && std::bit_cast<std::uint64_t>(e.real) == 0; }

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

/// `value` wrapped to an integer type, a sampler or a pointer.
inline Expr integer_constant(Context& c, const Type& type, std::uint64_t value) {
  const std::size_t spare = 64 - 8 * size_of(type);
  value <<= spare;
  value = type.is_signed() ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> spare) : value >> spare;
  Expr e{.type = unqualified(type), .is_static = true, .is_known = true, .integer = value};
  const char* suffix = spare == 0 ? (type.is_signed() ? "LL" : "ULL") : type.scalar == Scalar::u32 ? "U" : "";
  // The least value has no literal, as its magnitude does not fit.
  const bool is_least = spare <= 32 && value << spare == std::uint64_t{1} << 63U;
  std::string text = !is_negative(e) ? concat({value, suffix})
                     : is_least      ? concat({"(-", ~value, suffix, " - 1)"})
                                     : concat({'-', 0 - value, suffix});
  if (!type.is_integer() || spare > 32) text = concat({'(', spell(c, type), ')', text});
  e.code = c.join({text});
  e.precedence = Precedence::prefix;
  return e;
}

/// Whether NVRTC would refuse to compute with `value`, or to write it as a `type`: it is not a normal number.
inline bool is_extreme(const Type& type, double value) {
  const std::uint64_t exponent = std::bit_cast<std::uint64_t>(value) >> 52U & 0x7FFU;
  if (type.scalar == Scalar::f32) return exponent < 1023 - 126 || exponent > 1023 + 127;
  return exponent == 0 || exponent == 0x7FF;
}

inline double rounded(const Type& type, double value) {
  return type.scalar == Scalar::f32 ? static_cast<double>(static_cast<float>(value)) : value;
}

/// Exactly `value`, which fits a floating-point `type`.
inline Expr real_constant(Context& c, const Type& type, double value) {
  Expr e{
      .type = unqualified(type), .precedence = Precedence::prefix, .is_static = true, .is_known = true, .real = value};
  const bool is_float = type.scalar == Scalar::f32;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const char* sign = bits >> 63U != 0 ? "-" : "";
  const double size = std::bit_cast<double>(bits << 1U >> 1U);
  if (bits << 1U == 0 || (!is_extreme(type, value) && size < 1e9 && size == static_cast<int>(size))) {
    e.code = c.join({sign, static_cast<std::size_t>(size), is_float ? ".0f" : ".0"});
  } else if (is_extreme(type, value) && is_float) {
    e.code = c.join(
        {"__builtin_bit_cast(float, ", std::size_t{std::bit_cast<std::uint32_t>(static_cast<float>(value))}, "U)"});
  } else if (is_extreme(type, value)) {
    e.code = c.join({concat({"__builtin_bit_cast(double, ", bits, "ULL)"})});
  } else {
    std::string digits;
    for (std::uint64_t rest = bits << 12U; rest != 0; rest <<= 4U) digits += "0123456789abcdef"[rest >> 60U];
    e.code = c.join(
        {concat({sign, "0x1.", digits, 'p', static_cast<int>(bits >> 52U & 0x7FFU) - 1023, is_float ? "f" : ""})});
  }
  return e;
}

/// A literal for the value of `known`.
inline Expr constant_of(Context& c, const Expr& known) {
  return known.type.is_floating() ? real_constant(c, known.type, known.real)
                                  : integer_constant(c, known.type, known.integer);
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
