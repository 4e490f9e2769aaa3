#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_INTEGER_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_INTEGER_HPP

#include <string_view>

// The notation is explained in catalog.hpp.
namespace gputools::detail::builtins {

inline constexpr std::string_view integers = R"cl(
@min max | cCsS | each | T(T, T) = $@((int)a, (int)b)
@min max | iIlL | each | T(T, T) = $@(a, b)
@min max | cCsSiIlL | vector | T(T, S)
@clamp | cCsSiIlL | each | T(T, T, T) = #min(#max(a, b), c)
@clamp | cCsSiIlL | vector | T(T, S, S)
@abs | csil | each | Un(T) = a < 0 ? 0 - ($U)a : ($U)a
@abs | CSIL | each | T(T) = a
@abs_diff | cCsSiIlL | each | Un(T, T) = a > b ? ($U)a - ($U)b : ($U)b - ($U)a
@hadd | cCsSiIlL | each | T(T, T) = (a & b) + ((a ^ b) >> 1)
@rhadd | cCsSiIlL | each | T(T, T) = (a | b) - ((a ^ b) >> 1)

@add_sat | cCsS | each | T(T, T) = #clamp<int>(a + b, $L, $H)
@sub_sat | cCsS | each | T(T, T) = #clamp<int>(a - b, $L, $H)
@add_sat | IL | each | T(T, T) = a + #min(b, ~a)
@sub_sat | IL | each | T(T, T) = a - #min(a, b)
@add_sat | il | each | T(T, T)
  const $S r = ($U)a + ($U)b;
  return ((a ^ r) & (b ^ r)) >= 0 ? r : a < 0 ? $L : $H;
@sub_sat | il | each | T(T, T)
  const $S r = ($U)a - ($U)b;
  return ((a ^ b) & (a ^ r)) >= 0 ? r : a < 0 ? $L : $H;

@mul_hi | cCs | each | T(T, T) = a * b >> $B
@mul_hi | S | each | T(T, T) = (unsigned)a * b >> 16
@mul_hi | i | each | T(T, T) = __mulhi(a, b)
@mul_hi | I | each | T(T, T) = __umulhi(a, b)
@mul_hi | l | each | T(T, T) = __mul64hi(a, b)
@mul_hi | L | each | T(T, T) = __umul64hi(a, b)
@mad_hi | cCsSiIlL | each | T(T, T, T) = ($U)#mul_hi(a, b) + ($U)c
@mad_sat | cCsSiI | each | T(T, T, T) = #clamp<W>(($W)a * b + c, $L, $H)
@mad_sat | L | each | T(T, T, T) = __umul64hi(a, b) != 0 ? $H : #add_sat(a * b, c)
// The 128-bit sum fits if its upper half only repeats the sign of the lower.
@mad_sat | l | each | T(T, T, T)
  const $U low = ($U)a * ($U)b + ($U)c;
  const $S high = __mul64hi(a, b) + (c >> 63) + (low < ($U)c);
  return high == ($S)low >> 63 ? ($S)low : high < 0 ? $L : $H;
// Past 24 bits the result is the implementation's to choose, and a GPU multiplies all 32 sooner than it masks them.
@mul24 | iI | each | T(T, T) = ($U)a * ($U)b
@mad24 | iI | each | T(T, T, T) = ($U)#mul24(a, b) + ($U)c

@clz | cCsSiI | each | T(T) = __clz(($U)a) - (32 - $B)
@clz | lL | each | T(T) = __clzll(a)
@popcount | cCsSiI | each | T(T) = __popc(($U)a)
@popcount | lL | each | T(T) = __popcll(a)
@rotate | iI | each | T(T, T) = __funnelshift_l(a, a, b)
@rotate | cCsSlL | each | T(T, T) = ($U)a << (b & ($B - 1)) | ($U)a >> ((0 - ($U)b) & ($B - 1))
@upsample | cCsSiI | each | Wn(T, Un) = (unsigned long long)a << $B | b
)cl";

}  // namespace gputools::detail::builtins

#endif
