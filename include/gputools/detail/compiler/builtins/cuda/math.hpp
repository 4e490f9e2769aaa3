#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_MATH_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_MATH_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// The math functions.
inline constexpr std::string_view math = R"cuda(
// CUDA's bounds and edge cases for these are within OpenCL's.
for scalar in float double:
  scalar {acos, acosh, asin, asinh, atan, atanh, cbrt, ceil, cosh, erf, erfc, exp2, expm1, fabs, floor, lgamma, log1p,
          logb, rint, round, rsqrt, sinh, sqrt, tanh, tgamma, trunc}(scalar x) { return cuda::${name}(x); }
  scalar {atan2, copysign, fdim, fmax, fmin, fmod, hypot, nextafter, remainder}(scalar x, scalar y) {
    return cuda::${name}(x, y);
  }
  scalar {fma, mad}(scalar x, scalar y, scalar z) { return cuda::fma(x, y, z); }
  scalar ldexp(scalar x, int exponent) { return cuda::ldexp(x, exponent); }

for scalar in float:
  float {cos, exp, exp10, log, log10, log2, sin, tan}(float x) { return FAST_MATH ? __${name}f(x) : ${name}f(x); }
  float pow(float x, float y) {
    if (FAST_MATH && x > 0) return __powf(x, y);
    return powf(x, y);
  }
  // Rounded correctly, whatever the compiler's flags.
  float _divide(float x, float y) { return __fdiv_rn(x, y); }
  float _nan() { return __int_as_float(0x7fc00000); }
  float nan(uint code) { return __uint_as_float(code | 0x7fc00000u); }

for scalar in double:
  double {cos, exp, exp10, log, log10, log2, sin, tan}(double x) { return ${name}(x); }
  double pow(double x, double y) { return pow(x, y); }
  double _divide(double x, double y) { return x / y; }
  double _nan() { return __longlong_as_double(0x7ff8000000000000ll); }
  double nan(ulong code) { return __longlong_as_double(code | 0x7ff8000000000000ull); }

for scalar in float double:
  scalar _over_pi(scalar angle) { return cl::_divide(angle, 3.14159265358979323846_scalar); }
  scalar acospi(scalar x) { return cl::_over_pi(cuda::acos(x)); }
  scalar asinpi(scalar x) { return cl::_over_pi(cuda::asin(x)); }
  scalar atanpi(scalar x) { return cl::_over_pi(cuda::atan(x)); }
  scalar atan2pi(scalar y, scalar x) { return cl::_over_pi(cuda::atan2(y, x)); }
  // OpenCL fixes the signs of the zeros, and with them those of tanpi's poles.
  scalar sinpi(scalar x) {
    const scalar r = cuda::sinpi(x);
    return r == 0 ? cuda::copysign(r, x) : r;
  }
  scalar cospi(scalar x) {
    const scalar r = cuda::cospi(x);
    return r == 0 ? cuda::fabs(r) : r;
  }
  scalar tanpi(scalar x) { return cl::_divide(cl::sinpi(x), cl::cospi(x)); }
  scalar sincos(scalar x, scalar* cosine_out) {
    scalar sine, cosine;
    cuda::sincos(x, &sine, &cosine);
    *cosine_out = cosine;
    return sine;
  }

  scalar powr(scalar x, scalar y) {
    if (FAST_MATH && SCALAR_BITS == 32) return __powf(x, y);
    const bool undefined = !(x >= 0) || y != y || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return undefined ? cl::_nan() : cuda::pow(cuda::fabs(x), y);
  }
  // A float holds no more than 24 bits of the exponent.
  scalar pown(scalar x, int k) {
    if (k == 2) return x * x;
    if (k == 3) return x * x * x;
    if (k == 4) return (x * x) * (x * x);
    if (SCALAR_BITS == 32 && (k > 0x1000000 || k < -0x1000000)) return pow((double)x, (double)k);
    return cuda::pow(x, (scalar)k);
  }
  // The last step makes up for the rounding of 1 / degree, which a large logarithm would magnify.
  scalar rootn(scalar value, int degree) {
    if (degree == 0 || (value < 0 && !(degree & 1))) return cl::_nan();
    const double x = fabs((double)value), inverse = 1.0 / degree;
    double r = pow(x, inverse);
    if (SCALAR_BITS == 64 && r != 0 && isfinite(r))
      r = fma(r, fma(-inverse, (double)degree, 1.0) * inverse * log(x), r);
    return degree & 1 ? copysign(r, (double)value) : r;
  }

  scalar maxmag(scalar x, scalar y) {
    return cuda::fabs(x) > cuda::fabs(y) ? x : cuda::fabs(y) > cuda::fabs(x) ? y : cuda::fmax(x, y);
  }
  scalar minmag(scalar x, scalar y) {
    return cuda::fabs(x) < cuda::fabs(y) ? x : cuda::fabs(y) < cuda::fabs(x) ? y : cuda::fmin(x, y);
  }
  int ilogb(scalar x) { return x != x ? 0x7fffffff : cuda::ilogb(x); }
  scalar fract(scalar x, scalar* whole_out) {
    const scalar whole = cuda::floor(x), below_one = SCALAR_BITS == 32 ? 0x1.fffffep-1 : 0x1.fffffffffffffp-1;
    const scalar part = cuda::fmin(x - whole, below_one);
    const scalar zero = cuda::copysign(0.0_scalar, x), edge = x != x ? x : zero;
    *whole_out = whole;
    return (x == 0) | !isfinite(x) ? edge : part;
  }
  scalar modf(scalar x, scalar* whole_out) {
    const scalar whole = cuda::trunc(x);
    *whole_out = whole;
    return cuda::copysign(isinf(x) ? 0.0_scalar : x - whole, x);
  }
  scalar frexp(scalar x, int* exponent_out) {
    int exponent;
    const scalar r = cuda::frexp(x, &exponent);
    *exponent_out = isfinite(x) ? exponent : 0;
    return r;
  }
  scalar lgamma_r(scalar x, int* sign_out) {
    const scalar whole = cuda::floor(x);
    *sign_out = x <= 0 && x == whole ? 0 : x < 0 && cuda::floor(whole * 0.5_scalar) * 2 != whole ? -1 : 1;
    return cuda::lgamma(x);
  }
  // CUDA's remquo gives three bits of the quotient, and OpenCL asks for seven.
  scalar remquo(scalar x, scalar divisor, int* quotient_out) {
    const scalar r = cuda::remainder(x, divisor), y = cuda::fabs(divisor);
    const scalar quotient = cl::_divide(cuda::fmod(cuda::fabs(x), 128 * y), y) - cl::_divide(x < 0 ? -r : r, y);
    const int bits = r != r ? 0 : (int)cuda::rint(quotient) & 127;
    *quotient_out = (x < 0) != (divisor < 0) ? -bits : bits;
    return r;
  }

// The hardware's approximations.
for scalar in float:
  float native_{cos, sin, tan, log, log2, log10}(float x) { return __${operation}f(x); }
  float {native, half}_{exp, exp10}(float x) { return __${operation}f(x); }
  float {native, half}_{exp2, rsqrt}(float x) { return ${operation}f(x); }
  float {native, half}_sqrt(float x) {
    float r;
    asm("sqrt.approx.f32 %0, %1;" : "=f"(r) : "f"(x));
    return r;
  }
  float native_powr(float x, float y) { return __powf(x, y); }
  float native_divide(float x, float y) { return __fdividef(x, y); }
  float native_recip(float x) { return __fdividef(1.0f, x); }

  // The approximations of these have an absolute error, which near a zero is more than the 8192 ulp allowed.
  float half_{cos, sin, tan, log, log2, log10}(float x) { return cl::${operation}(x); }
  float half_powr(float x, float y) { return cl::powr(x, y); }
  float half_divide(float x, float y) { return x / y; }
  float half_recip(float x) { return 1.0f / x; }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
