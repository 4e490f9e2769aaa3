#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_MATH_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_MATH_HPP

#include <string_view>

// The notation is explained in catalog.hpp.
namespace gputools::detail::builtins {

inline constexpr std::string_view math = R"cl(
// CUDA's bounds and edge cases for these are within OpenCL's.
@acos acosh asin asinh atan atanh cbrt ceil cosh erf erfc expm1 fabs floor | fd | each | T(T) = $@$f(a)
@lgamma log1p logb rint round rsqrt sinh sqrt tanh tgamma trunc | fd | each | T(T) = $@$f(a)
@atan2 copysign fdim fmax fmin fmod hypot nextafter remainder | fd | each | T(T, T) = $@$f(a, b)
@fmax fmin | fd | vector | T(T, S)
@fma mad | fd | each | T(T, T, T) = fma$f(a, b, c)
@cos exp exp10 log log10 log2 sin tan | f | each | T(T) = $F ? __$@f(a) : $@f(a)
@cos exp exp10 log log10 log2 sin tan | d | each | T(T) = $@(a)
@exp2 | fd | each | T(T) = exp2$f(a)
@ldexp | fd | each | T(T, intn) = ldexp$f(a, b)
@ldexp | fd | vector | T(T, int)

// Rounded correctly, whatever the compiler's flags.
@_divide | f | 1 | S(S, S) = __fdiv_rn(a, b)
@_divide | d | 1 | S(S, S) = a / b
@_nan | f | 1 | S() = __int_as_float(0x7fc00000)
@_nan | d | 1 | S() = __longlong_as_double(0x7ff8000000000000ll)
@nan | I | each | floatn(T) = __uint_as_float(a | 0x7fc00000u)
@nan | L | each | doublen(T) = __longlong_as_double(a | 0x7ff8000000000000ull)

@_over_pi | fd | 1 | S(S) = #_divide(a, 3.14159265358979323846$f)
@acospi | fd | each | T(T) = #_over_pi(acos$f(a))
@asinpi | fd | each | T(T) = #_over_pi(asin$f(a))
@atanpi | fd | each | T(T) = #_over_pi(atan$f(a))
@atan2pi | fd | each | T(T, T) = #_over_pi(atan2$f(a, b))
// OpenCL fixes the signs of the zeros, and with them those of tanpi's poles.
@sinpi | fd | each | T(T)
  const $S r = sinpi$f(a);
  return r == 0 ? copysign$f(r, a) : r;
@cospi | fd | each | T(T)
  const $S r = cospi$f(a);
  return r == 0 ? fabs$f(r) : r;
@tanpi | fd | each | T(T) = #_divide(#sinpi(a), #cospi(a))
@sincos | fd | each | T(T, *T)
  $S sine, cosine;
  sincos$f(a, &sine, &cosine);
  *b = cosine;
  return sine;

@pow | f | each | T(T, T)
  if ($F && a > 0) return __powf(a, b);
  return powf(a, b);
@pow | d | each | T(T, T) = pow(a, b)
@powr | fd | each | T(T, T)
  if ($F && $B == 32) return __powf(a, b);
  const bool undefined = !(a >= 0) || b != b || (b == 0 && (a == 0 || isinf(a))) || (a == 1 && isinf(b));
  return undefined ? #_nan() : pow$f(fabs$f(a), b);
// A float holds no more than 24 bits of the exponent.
@pown | fd | each | T(T, intn)
  if (b == 2) return a * a;
  if (b == 3) return a * a * a;
  if (b == 4) return (a * a) * (a * a);
  if ($B == 32 && (b > 0x1000000 || b < -0x1000000)) return pow((double)a, (double)b);
  return pow$f(a, ($S)b);
// The last step makes up for the rounding of 1 / b, which a large logarithm would magnify.
@rootn | fd | each | T(T, intn)
  if (b == 0 || (a < 0 && !(b & 1))) return #_nan();
  const double n = b, x = fabs((double)a), inverse = 1 / n;
  double r = pow(x, inverse);
  if ($B == 64 && r != 0 && isfinite(r)) r = fma(r, fma(-inverse, n, 1.0) * inverse * log(x), r);
  return b & 1 ? copysign(r, (double)a) : r;

@maxmag | fd | each | T(T, T) = fabs$f(a) > fabs$f(b) ? a : fabs$f(b) > fabs$f(a) ? b : fmax$f(a, b)
@minmag | fd | each | T(T, T) = fabs$f(a) < fabs$f(b) ? a : fabs$f(b) < fabs$f(a) ? b : fmin$f(a, b)
@ilogb | fd | each | intn(T) = a != a ? 0x7fffffff : ilogb$f(a)
@fract | fd | each | T(T, *T)
  const $S whole = floor$f(a), below_one = $B == 32 ? 0x1.fffffep-1 : 0x1.fffffffffffffp-1;
  const $S part = fmin$f(a - whole, below_one), zero = copysign$f(0.0$f, a), edge = a != a ? a : zero;
  *b = whole;
  return (a == 0) | !isfinite(a) ? edge : part;
@modf | fd | each | T(T, *T)
  const $S whole = trunc$f(a);
  *b = whole;
  return copysign$f(isinf(a) ? 0.0$f : a - whole, a);
@frexp | fd | each | T(T, *intn)
  int exponent;
  const $S r = frexp$f(a, &exponent);
  *b = isfinite(a) ? exponent : 0;
  return r;
@lgamma_r | fd | each | T(T, *intn)
  const $S whole = floor$f(a);
  *b = a <= 0 && a == whole ? 0 : a < 0 && floor$f(whole * 0.5$f) * 2 != whole ? -1 : 1;
  return lgamma$f(a);
// CUDA's remquo gives three bits of the quotient, and OpenCL asks for seven.
@remquo | fd | each | T(T, T, *intn)
  const $S r = remainder$f(a, b), y = fabs$f(b);
  const $S quotient = #_divide(fmod$f(fabs$f(a), 128 * y), y) - #_divide(a < 0 ? -r : r, y);
  const int bits = r != r ? 0 : (int)rint$f(quotient) & 127;
  *c = (a < 0) != (b < 0) ? -bits : bits;
  return r;

@native_cos | f | each | T(T) = __cosf(a)
@native_sin | f | each | T(T) = __sinf(a)
@native_tan | f | each | T(T) = __tanf(a)
@native_exp half_exp | f | each | T(T) = __expf(a)
@native_exp2 half_exp2 | f | each | T(T) = exp2f(a)
@native_exp10 half_exp10 | f | each | T(T) = __exp10f(a)
@native_log | f | each | T(T) = __logf(a)
@native_log2 | f | each | T(T) = __log2f(a)
@native_log10 | f | each | T(T) = __log10f(a)
@native_powr | f | each | T(T, T) = __powf(a, b)
@native_divide | f | each | T(T, T) = __fdividef(a, b)
@native_recip | f | each | T(T) = __fdividef(1.0f, a)
@native_rsqrt half_rsqrt | f | each | T(T) = rsqrtf(a)
@native_sqrt half_sqrt | f | each | T(T)
  float r;
  asm("sqrt.approx.f32 %0, %1;" : "=f"(r) : "f"(a));
  return r;

// The hardware's approximations have an absolute error, which near a zero is more than the 8192 ulp allowed here.
@half_cos | f | each | T(T) = #cos(a)
@half_sin | f | each | T(T) = #sin(a)
@half_tan | f | each | T(T) = #tan(a)
@half_log | f | each | T(T) = #log(a)
@half_log2 | f | each | T(T) = #log2(a)
@half_log10 | f | each | T(T) = #log10(a)
@half_powr | f | each | T(T, T) = #powr(a, b)
@half_divide | f | each | T(T, T) = a / b
@half_recip | f | each | T(T) = 1.0f / a
)cl";

}  // namespace gputools::detail::builtins

#endif
