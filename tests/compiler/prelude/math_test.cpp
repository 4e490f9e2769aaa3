// The math, common and geometric functions against long double references, within the specification's bounds.

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <random>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

using Real = long double;
using Answer = std::optional<Real>;  // Empty where the specification allows anything.

constexpr Real pi = std::numbers::pi_v<Real>;
constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

struct Operands {
  Real a, b, c;
  int n;
};

struct Function {
  const char* expression;  // Of T a, b, c and int n. It may write to T t and int k.
  double ulps;
  Answer (*reference)(const Operands&);
  bool cuda_only = false;
};

Real sin_pi(Real x) {
  const Real turn = std::remainder(x, 2.0L);
  const Real r = std::sin(pi * (std::abs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn));
  return r == 0 ? std::copysign(0.0L, x) : r;
}

Real cos_pi(Real x) { return std::sin(pi * (0.5L - std::abs(std::remainder(x, 2.0L)))); }

Real power_of_positive(Real x, Real y) {
  if (x < 0 || std::isnan(x) || std::isnan(y)) return not_a_number;
  if ((y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y))) return not_a_number;
  return std::pow(std::abs(x), y);
}

Real root(Real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return not_a_number;
  const Real r = std::pow(std::abs(x), 1.0L / n);
  return n % 2 == 0 ? r : std::copysign(r, x);
}

// By long division, one bit at a time.
Answer quotient_bits(const Operands& v) {
  if (std::isnan(std::remainder(v.a, v.b))) return 0;
  const Real divisor = std::abs(v.b);
  Real rest = std::fmod(std::abs(v.a), 128 * divisor);
  int bits = 0;
  for (int bit = 64; bit != 0; bit /= 2) {
    if (rest < bit * divisor) continue;
    rest -= bit * divisor;
    bits += bit;
  }
  if (2 * rest > divisor || (2 * rest == divisor && bits % 2 == 1)) bits = (bits + 1) % 128;
  return (v.a < 0) != (v.b < 0) ? -bits : bits;
}

Answer normalized_first(const Operands& v) {
  if (std::isnan(v.a) || std::isnan(v.b)) return not_a_number;
  if (std::isinf(v.a)) return std::copysign(std::isinf(v.b) ? std::sqrt(0.5L) : 1.0L, v.a);
  return v.a == 0 ? v.a : v.a / std::hypot(v.a, v.b);
}

Answer only_if(bool specified, Real value) { return specified ? Answer(value) : std::nullopt; }

Answer unless_zero(Real value) { return only_if(value != 0, value); }

Answer next_half(const Operands& v) {
  if (std::isnan(v.a) || std::isnan(v.b) || v.a == v.b) return v.a == v.b ? v.b : not_a_number;
  if (std::isinf(v.a)) return std::copysign(65504.0L, v.a);
  const Real direction = v.b > v.a ? 1 : -1;
  const Real step = std::ldexp(1.0L, std::max(std::ilogb(v.a + direction * 0x1p-30L), -14) - 10);
  return v.a == -direction * step ? std::copysign(0.0L, v.a) : v.a + direction * step;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFERENCE(value) []([[maybe_unused]] const Operands& v) -> Answer { return value; }
#define UNARY(name, ulps) \
  Function { #name "(a)", ulps, REFERENCE(std::name(v.a)) }
#define BINARY(name, ulps) \
  Function { #name "(a, b)", ulps, REFERENCE(std::name(v.a, v.b)) }

// PoCL or NVIDIA's OpenCL gets an edge case wrong in these, mostly the sign of a zero.
constexpr bool cuda_only = true;

// clang-format off
constexpr std::array common_functions{
    UNARY(acos, 4), UNARY(acosh, 4), UNARY(asin, 4), UNARY(asinh, 4), UNARY(atan, 5), UNARY(atanh, 5), UNARY(cbrt, 2),
    UNARY(ceil, 0), UNARY(cos, 4), UNARY(cosh, 4), UNARY(erf, 16), UNARY(erfc, 16), UNARY(exp, 3), UNARY(exp2, 3),
    UNARY(expm1, 3), UNARY(fabs, 0), UNARY(floor, 0), UNARY(log, 3), UNARY(log10, 3), UNARY(log1p, 2), UNARY(log2, 3),
    UNARY(logb, 0), UNARY(rint, 0), UNARY(round, 0), UNARY(sin, 4), UNARY(sinh, 4), UNARY(sqrt, 3), UNARY(tan, 5),
    UNARY(tanh, 5), UNARY(trunc, 0), BINARY(atan2, 6), BINARY(copysign, 0), BINARY(fdim, 0.501),
    BINARY(fmod, 0), BINARY(hypot, 4), BINARY(pow, 16), BINARY(remainder, 0),
    Function{"tgamma(a)", 16, REFERENCE(std::tgamma(v.a)), cuda_only},
    Function{"acospi(a)", 5, REFERENCE(std::acos(v.a) / pi)},
    Function{"asinpi(a)", 5, REFERENCE(std::asin(v.a) / pi)},
    Function{"atanpi(a)", 5, REFERENCE(std::atan(v.a) / pi), cuda_only},
    Function{"atan2pi(a, b)", 6, REFERENCE(std::atan2(v.a, v.b) / pi)},
    Function{"sinpi(a)", 4, REFERENCE(sin_pi(v.a)), cuda_only},
    Function{"cospi(a)", 4, REFERENCE(cos_pi(v.a)), cuda_only},
    Function{"tanpi(a)", 6, REFERENCE(sin_pi(v.a) / cos_pi(v.a)), cuda_only},
    Function{"sincos(a, &t)", 4, REFERENCE(std::sin(v.a))},
    Function{"(sincos(a, &t), t)", 4, REFERENCE(std::cos(v.a))},
    Function{"exp10(a)", 3, REFERENCE(std::pow(10.0L, v.a))},
    Function{"rsqrt(a)", 2, REFERENCE(1 / std::sqrt(v.a))},
    Function{"fma(a, b, c)", 0.501, REFERENCE(std::fma(v.a, v.b, v.c))},
    Function{"fmax(a, b)", 0, REFERENCE(unless_zero(std::fmax(v.a, v.b)))},
    Function{"fmin(a, b)", 0, REFERENCE(unless_zero(std::fmin(v.a, v.b)))},
    Function{"maxmag(a, b)", 0, REFERENCE(unless_zero(std::abs(v.a) > std::abs(v.b)   ? v.a
                                                      : std::abs(v.b) > std::abs(v.a) ? v.b : std::fmax(v.a, v.b)))},
    Function{"minmag(a, b)", 0, REFERENCE(unless_zero(std::abs(v.a) < std::abs(v.b)   ? v.a
                                                      : std::abs(v.b) < std::abs(v.a) ? v.b : std::fmin(v.a, v.b)))},
    Function{"ldexp(a, n)", 0.5, REFERENCE(std::ldexp(v.a, v.n))},
    Function{"pown(a, n)", 16, REFERENCE(std::pow(v.a, static_cast<Real>(v.n)))},
    Function{"powr(a, b)", 16, REFERENCE(power_of_positive(v.a, v.b))},
    Function{"rootn(a, n)", 16, REFERENCE(root(v.a, v.n))},
    Function{"modf(a, &t)", 0, REFERENCE(std::copysign(std::isinf(v.a) ? 0 : v.a - std::trunc(v.a), v.a))},
    Function{"(modf(a, &t), t)", 0, REFERENCE(std::trunc(v.a))},
    Function{"fract(a, &t)", 1,
             REFERENCE(std::isinf(v.a) || v.a == 0 ? std::copysign(0.0L, v.a) : v.a - std::floor(v.a)), cuda_only},
    Function{"fract(a, &t) >= 1", 0, REFERENCE(0)},
    Function{"(fract(a, &t), t)", 0, REFERENCE(std::floor(v.a))},
    Function{"frexp(a, &k)", 0, REFERENCE(std::isnormal(v.a) ? std::ldexp(v.a, -1 - std::ilogb(v.a)) : v.a)},
    Function{"(frexp(a, &k), k)", 0, REFERENCE(std::isnormal(v.a) ? std::ilogb(v.a) + 1 : 0)},
    Function{"ilogb(a)", 0, REFERENCE(only_if(std::isnormal(v.a), std::logb(v.a)))},
    Function{"ilogb(a) == (isnan(a) ? FP_ILOGBNAN : FP_ILOGB0)", 0, REFERENCE(only_if(v.a == 0 || std::isnan(v.a), 1))},
    Function{"remquo(a, b, &k)", 0, REFERENCE(std::remainder(v.a, v.b))},
    Function{"(remquo(a, b, &k), k % 128)", 0, quotient_bits},
    Function{"lgamma_r(a, &k)", 16, REFERENCE(only_if(v.a > 3 && v.a < 1e30L, std::lgamma(v.a)))},
    Function{"(lgamma_r(a, &k), k)", 0,
             REFERENCE(only_if(std::isnormal(std::tgamma(v.a)), std::copysign(1.0L, std::tgamma(v.a)))), cuda_only},
    Function{"sign(a)", 0, REFERENCE(std::isnan(v.a) ? 0 : v.a == 0 ? v.a : std::copysign(1.0L, v.a)), cuda_only},
    Function{"step(a, b)", 0, REFERENCE(v.b < v.a ? 0 : 1)},
    Function{"degrees(a)", 2, REFERENCE(v.a * 180 / pi)},
    Function{"radians(a)", 2, REFERENCE(v.a * pi / 180)},
    Function{"isnormal(a) + 2 * isinf(a) + 4 * isnan(a) == 4", 0, REFERENCE(std::isnan(v.a) ? 1 : 0)},
    Function{"signbit(a)", 0, REFERENCE(std::signbit(v.a) ? 1 : 0)},
    Function{"islessgreater(a, b)", 0, REFERENCE(std::islessgreater(v.a, v.b) ? 1 : 0)},
    Function{"length((T3)(a, b, c))", 4, REFERENCE(std::sqrt(v.a * v.a + v.b * v.b + v.c * v.c)), cuda_only},
    Function{"normalize((T2)(a, b)).x", 4, normalized_first, cuda_only},
};

constexpr std::array float_functions{
    Function{"half_sin(a)", 8192, REFERENCE(only_if(std::abs(v.a) > 1e-30L && std::abs(v.a) < 65536, std::sin(v.a)))},
    Function{"half_log(a)", 8192, REFERENCE(only_if(v.a > 1e-30L, std::log(v.a)))},
    Function{"half_exp(a)", 8192, REFERENCE(only_if(std::abs(v.a) < 80, std::exp(v.a)))},
    Function{"half_sqrt(a)", 8192, REFERENCE(only_if(v.a > 1e-30L, std::sqrt(v.a)))},
    Function{"native_recip(a)", 8192, REFERENCE(only_if(v.a > 1e-30L && v.a < 1e30L, 1 / v.a))},
    Function{"native_powr(a, b)", 8192, REFERENCE(only_if(v.a > 0.1L && v.a < 9 && std::abs(v.b) < 9, std::pow(v.a, v.b)))},
};

constexpr std::array half_functions{
    Function{"a + b", 0.5, REFERENCE(v.a + v.b)},
    Function{"a - b", 0.5, REFERENCE(v.a - v.b)},
    Function{"a * b", 0.5, REFERENCE(v.a * v.b)},
    Function{"a / b", 0.5, REFERENCE(v.a / v.b)},
    Function{"sqrt(a)", 0.5, REFERENCE(std::sqrt(v.a)), cuda_only},
    Function{"((T3)(b, c, a) * (T3)(c, a, b)).z", 0.5, REFERENCE(v.a * v.b)},
    Function{"fma((T2)(c, a), (T2)(a, b), (T2)(b, c)).y", 0.5, REFERENCE(v.a * v.b + v.c)},
    Function{"isnormal(a)", 0, REFERENCE(std::isfinite(v.a) && std::abs(v.a) >= 0x1p-14L)},
    Function{"nextafter(a, b)", 0, next_half},
};
#undef REFERENCE
// clang-format on

using gputools::Half;

template <class T>
using BitsOf =
    std::conditional_t<sizeof(T) == 2, std::uint16_t, std::conditional_t<sizeof(T) == 4, std::uint32_t, Bits>>;

struct HalfLimits {
  static constexpr int digits = 11, min_exponent = -13, max_exponent = 16;
};

template <class T>
Real from_bits(Bits bits) {
  return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
}

template <class T>
bool is_within(double ulps, Real actual, Real expected) {
  using Limits = std::conditional_t<sizeof(T) == 2, HalfLimits, std::numeric_limits<T>>;
  if (std::isnan(expected) || std::isnan(actual)) return std::isnan(expected) && std::isnan(actual);
  if (expected == 0) return actual == 0 && std::signbit(actual) == std::signbit(expected);
  if (actual == expected) return true;
  const Real overflow = std::ldexp(1.0L, Limits::max_exponent);
  const Real error = std::clamp(actual, -overflow, overflow) - std::clamp(expected, -overflow, overflow);
  const int exponent = std::clamp(std::ilogb(expected), Limits::min_exponent - 1, Limits::max_exponent - 1);
  return std::abs(error) <= ulps * std::ldexp(1.0L, exponent + 1 - Limits::digits);
}

// The low half of the third operand's bits picks the integer operand.
constexpr std::array integers{0, 1, -1, 2, -2, 3, -3, 4, 7, -40, 127, -150, 1000, 16777217, INT_MAX, INT_MIN};

template <class T>
Check check_of(const Function& function) {
  const std::string type = sizeof(T) == 2 ? "half" : sizeof(T) == 4 ? "float" : "double";
  const std::string bits = sizeof(T) == 2 ? "ushort" : sizeof(T) == 4 ? "uint" : "ulong";
  std::string code = "typedef " + type + " T; typedef " + type + "2 T2; typedef " + type + "3 T3; T t; int k; ";
  code += "T a = as_" + type + "((" + bits + ")x), b = as_" + type + "((" + bits + ")y), c = (int)(z >> 32) / 8.0f; ";
  code += "int n = (int)z; r = as_" + bits + "((T)(" + function.expression + "));";
  const auto holds = [function](const Row& row, Bits result) {
    const Real c = static_cast<int>(row[2] >> 32) / 8.0L;
    const Answer expected =
        function.reference({from_bits<T>(row[0]), from_bits<T>(row[1]), c, static_cast<int>(row[2])});
    return !expected || is_within<T>(function.ulps, from_bits<T>(result), *expected);
  };
  return {code, holds, function.cuda_only};
}

// Every pair of edge cases, then random numbers of ordinary size and of any size.
template <class T>
std::vector<Row> rows_of() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> edges;
  for (const T value :
       {T{0}, T{0.5}, T{1}, T{1.5}, T{2}, T{3}, T{100.5}, 1 + Limits::epsilon(), 1 / Limits::epsilon() + 1,
        Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()}) {
    edges.insert(edges.end(), {value, -value});
  }
  edges.push_back(Limits::quiet_NaN());
  std::mt19937_64 random(3);
  std::vector<Row> rows;
  const auto add = [&](T a, T b) {
    const Bits eighths = static_cast<std::uint32_t>(static_cast<int>(random() % 5) - 2);
    const Bits n = static_cast<std::uint32_t>(integers[rows.size() % integers.size()]);
    rows.push_back({std::bit_cast<BitsOf<T>>(a), std::bit_cast<BitsOf<T>>(b), eighths << 32 | n});
  };
  for (const T a : edges) {
    for (const T b : edges) add(a, b);
  }
  const auto number = [&](int exponents) {
    const Real fraction = static_cast<Real>(static_cast<std::int64_t>(random())) * 0x1p-63L;
    return static_cast<T>(
        std::ldexp(fraction, static_cast<int>(random() % static_cast<Bits>(2 * exponents)) - exponents));
  };
  for (int i = 0; i < 1000; ++i) {
    for (const int exponents : {7, Limits::max_exponent}) {
      const T a = number(exponents);
      add(a, number(exponents));
    }
  }
  return rows;
}

}  // namespace

TEST_CASE("float functions keep to OpenCL's bounds and edge cases") {
  std::vector<Check> checks;
  checks.reserve(common_functions.size() + float_functions.size());
  for (const Function& function : common_functions) checks.push_back(check_of<float>(function));
  for (const Function& function : float_functions) checks.push_back(check_of<float>(function));
  run_checks(checks, rows_of<float>());
}

TEST_CASE("double functions keep to OpenCL's bounds and edge cases") {
  if (std::numeric_limits<Real>::digits < 64) SKIP_TEST("long double is too narrow to judge a double");
  std::vector<Check> checks;
  checks.reserve(common_functions.size());
  for (const Function& function : common_functions) checks.push_back(check_of<double>(function));
  run_checks(checks, rows_of<double>());
}

TEST_CASE("half functions keep to OpenCL's bounds for every input") {
  std::vector<Check> checks;
  for (Function function : common_functions) {
    // cl_khr_fp16 allows 4 ulp where a float may be off by 16, and 2 for the other inexact functions.
    function.ulps = std::min(function.ulps, function.ulps < 16 ? 2.0 : 4.0);
    checks.push_back(check_of<Half>(function));
  }
  for (const Function& function : half_functions) checks.push_back(check_of<Half>(function));
  constexpr std::array<Bits, 7> edges{0, 1, 0x3C00, 0x4000, 0x7BFF, 0x7C00, 0x7E00};
  std::mt19937_64 random(3);
  std::vector<Row> rows;
  for (Bits a = 0; a < 65536; ++a) {
    const Bits b = random() % 4 == 0 ? edges[random() % edges.size()] | (random() & 0x8000) : random() & 0xFFFF;
    const Bits eighths = static_cast<std::uint32_t>(static_cast<int>(random() % 5) - 2);
    rows.push_back({a, b, eighths << 32 | static_cast<std::uint32_t>(integers[random() % integers.size()])});
  }
  run_checks(checks, rows, {.macro = "cl_khr_fp16"});
}

}  // namespace prelude_test
