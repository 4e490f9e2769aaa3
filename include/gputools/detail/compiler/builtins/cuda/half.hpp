#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_HALF_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_HALF_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// Arithmetic on `half`, and the built-ins that cannot simply be computed in `float`. The instructions need sm_53.
inline constexpr std::string_view half = R"cuda(
for scalar in half:
  floatn _widen(gentype x) { return cl::_from_half(x.bits); }
  gentype _narrow(floatn x) { return {cl::_to_half<float>(x)}; }

  // A float has more than twice the bits, so rounding first to it and then to a half is rounding once.
  half _rounded_add(half x, half y) { return cl::_narrow(cl::_widen(x) + cl::_widen(y)); }
  half _rounded_sub(half x, half y) { return cl::_narrow(cl::_widen(x) - cl::_widen(y)); }
  half _rounded_mul(half x, half y) { return cl::_narrow(cl::_widen(x) * cl::_widen(y)); }
  gentype _half_divide(gentype x, gentype y) { return cl::_narrow(__fdiv_rn(cl::_widen(x), cl::_widen(y))); }
  half sqrt(half x) { return cl::_narrow(__fsqrt_rn(cl::_widen(x))); }

  // With no rounding mode named, the assembler may fuse a product and a sum, unless FP_CONTRACT is off.
  half _half_{add, sub, mul}(half x, half y) {
    if (__CUDA_ARCH__ < 530) return cl::_rounded_${operation}(x, y);
    asm("${operation}.f16 %0, %0, %1;" : "+h"(x.bits) : "h"(y.bits));
    return x;
  }
  half {fma, mad}(half x, half y, half z) {
    if (__CUDA_ARCH__ < 530) return {cl::_to_half<double>((double)cl::_widen(x) * cl::_widen(y) + cl::_widen(z))};
    asm("fma.rn.f16 %0, %1, %2, %0;" : "+h"(z.bits) : "h"(x.bits), "h"(y.bits));
    return z;
  }
  half {min, max}(half x, half y) {
    if (__CUDA_ARCH__ < 800) return cl::_narrow(f${name}f(cl::_widen(x), cl::_widen(y)));
    asm("${name}.f16 %0, %0, %1;" : "+h"(x.bits) : "h"(y.bits));
    return x;
  }
  half fmin(half x, half y) { return cl::min(x, y); }
  half fmax(half x, half y) { return cl::max(x, y); }

// Vectors go by pairs, which take one instruction each.
for scalar in half, n in 2..16:
  gentype _half_{add, sub, mul}(gentype x, gentype y) {
    if (__CUDA_ARCH__ < 530) return {each_component(cl::${name}<half>(x[i], y[i]))};
    union { gentype whole; uint pairs[(n + 1) / 2]; } a = {x}, b = {y};
#pragma unroll
    for (int k = 0; 2 * k < n; ++k) asm("${operation}.f16x2 %0, %0, %1;" : "+r"(a.pairs[k]) : "r"(b.pairs[k]));
    return a.whole;
  }
  gentype {fma, mad}(gentype x, gentype y, gentype z) {
    if (__CUDA_ARCH__ < 530) return {each_component(cl::fma<half>(x[i], y[i], z[i]))};
    union { gentype whole; uint pairs[(n + 1) / 2]; } a = {x}, b = {y}, c = {z};
#pragma unroll
    for (int k = 0; 2 * k < n; ++k)
      asm("fma.rn.f16x2 %0, %1, %2, %0;" : "+r"(c.pairs[k]) : "r"(a.pairs[k]), "r"(b.pairs[k]));
    return c.whole;
  }

// These look at the bits: a sign, five of the exponent, and ten of the fraction.
for scalar in half:
  gentype _half_negate(gentype x) { return {(ushort)(x.bits ^ 0x8000)}; }
  half fabs(half x) { return {(ushort)(x.bits & 0x7fff)}; }
  half copysign(half x, half y) { return {(ushort)((x.bits & 0x7fff) | (y.bits & 0x8000))}; }
  int signbit(half x) { return x.bits >> 15; }
  int isnormal(half x) { return (x.bits & 0x7c00) != 0 && (x.bits & 0x7c00) != 0x7c00; }
  half nan(ushort code) { return {(ushort)(code | 0x7e00)}; }
  half bitselect(half x, half y, half mask) { return {cl::bitselect<ushort>(x.bits, y.bits, mask.bits)}; }
  half nextafter(half x, half y) {
    const float from = cl::_widen(x), to = cl::_widen(y);
    if (from != from || to != to) return {0x7e00};
    if (from == to) return y;
    if (from == 0) return cl::copysign({1}, y);
    return {(ushort)((from < to) == (from > 0) ? x.bits + 1 : x.bits - 1)};
  }
  // Rounding must not bring the fraction up to 1.
  half fract(half x, half* whole_out) {
    float whole;
    const float part = cl::fract<float>(cl::_widen(x), &whole);
    *whole_out = cl::_narrow(whole);
    return cl::_narrow(part > 0x1.ffcp-1f ? 0x1.ffcp-1f : part);
  }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
