#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_CONVERSION_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_CONVERSION_HPP

#include <string_view>

// The notation is explained in catalog.hpp.
namespace gputools::detail::builtins {

inline constexpr std::string_view conversions = R"cl(
@_as | any | all | Dm(T)
  union { $T from; ${Dm} to; } bits;
  bits.from = a;
  return bits.to;

@_convert_integer | cCsSiIlL | each | Dn(T) = ($D)a
@_convert_integer | fd | each | Dn(T) = ($D)__$s2$d_$r(a)
@_convert_saturated | cCsSiIlL | each | Dn(T) = ($D)#clamp(a, $L, $H)
// The hardware saturates at 32 and 64 bits, but only a float's NaN becomes 0, and only at 32.
@_convert_saturated | fd | each | Dn(T)
  auto r = __$s2$d_$r(a);
  if (($B == 64 || sizeof r == 8) && a != a) r = 0;
  return ($D)(sizeof($D) < 4 ? min(max((int)r, (int)$L), (int)$H) : r);
@_convert_float | cCsSf | each | Dn(T) = a
@_convert_float | iIlLd | each | Dn(T) = __$s2float_$r(a)
@_convert_double | cCsSiIfd | each | Dn(T) = a
@_convert_double | lL | each | Dn(T) = __$s2double_$r(a)

// These are promised only a scalar's alignment, so they look at the address. A warp decides as one, or it would take
// both ways in turn. Private arrays go lane by lane, which keeps them in registers.
@_is_aligned | any | vector | int(&S)
  int all;
  asm("{.reg .pred p; .reg .b32 m; setp.eq.u32 p, %1, 0; activemask.b32 m; vote.sync.all.pred p, p, m;"
      "selp.s32 %0, 1, 0, p;}" : "=r"(all) : "r"((unsigned)((unsigned long long)a % sizeof($T))));
  return all;
@_load_lanes | any | vector | T(ulong, &S) = {$[,b[a * $N + $i]$]}
@_vload | any | 248x | T(ulong, gcl&S)
  if (#_is_aligned(b)) return ((const $T*)b)[a];
  return #_load_lanes(a, b);
@_vload | any | 248x | T(ulong, p&S) = #_load_lanes(a, b)
@_vload | any | 3 | T(ulong, &S) = #_load_lanes(a, b)
@_store_lanes | any | vector | void(T, ulong, *S)
  $[;c[b * $N + $i] = a$l$];
@_vstore | any | 248x | void(T, ulong, gl*S)
  if (#_is_aligned(c)) (($T*)c)[b] = a;
  else #_store_lanes(a, b, c);
@_vstore | any | 248x | void(T, ulong, p*S) = #_store_lanes(a, b, c)
@_vstore | any | 3 | void(T, ulong, *S) = #_store_lanes(a, b, c)

@_from_half | f | 1 | float(ushort)
  float r;
  asm("cvt.f32.f16 %0, %1;" : "=f"(r) : "h"(a));
  return r;
@_to_half | f | 1 | ushort(S)
  unsigned short r;
  asm("cvt.$p.f16.f32 %0, %1;" : "=h"(r) : "f"(a));
  return r;
@_to_half | d | 1 | ushort(S)
  unsigned short r;
  asm("cvt.$p.f16.f64 %0, %1;" : "=h"(r) : "d"(a));
  return r;
@_vload_half | f | all | T(ulong, &half) = {$[,#_from_half<S>(b[a * $N + $i].bits)$]}
@_vstore_half | fd | all | void(T, ulong, *half)
  $[;c[b * $N + $i].bits = #_to_half<S>(a$l)$];

// Halves in private and local memory are cast from arrays of other types, whose alignment a source seldom states,
// and three halves must leave the fourth alone. The rest move at full width.
@_vloada_half | f | 1248x | T(ulong, gc&half)
  const ${ushortn} bits = ((const ${ushortn}*)b)[a];
  return {$[,#_from_half<S>(bits$l)$]};
@_vloada_half | f | 1248x | T(ulong, lp&half) = #_vload_half(a, b)
@_vloada_half | f | 3 | T(ulong, &half) = #_vload_half(0, b + a * 4)
@_vstorea_half | fd | 1248x | void(T, ulong, g*half)
  ((${ushortn}*)c)[b] = {$[,#_to_half<S>(a$l)$]};
@_vstorea_half | fd | 1248x | void(T, ulong, lp*half) = #_vstore_half(a, b, c)
@_vstorea_half | fd | 3 | void(T, ulong, *half) = #_vstore_half(a, 0, c + b * 4)
)cl";

}  // namespace gputools::detail::builtins

#endif
