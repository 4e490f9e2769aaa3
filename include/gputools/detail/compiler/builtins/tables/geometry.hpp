#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_GEOMETRY_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_GEOMETRY_HPP

#include <string_view>

// The notation is explained in catalog.hpp.
namespace gputools::detail::builtins {

inline constexpr std::string_view common = R"cl(
@min max | fd | each | T(T, T) = f$@$f(a, b)
@min max | fd | vector | T(T, S)
@clamp | fd | each | T(T, T, T) = fmin$f(fmax$f(a, b), c)
@clamp | fd | vector | T(T, S, S)
@degrees | fd | each | T(T) = a * 57.295779513082320877$f
@radians | fd | each | T(T) = a * 0.017453292519943295769$f
@mix | fd | each | T(T, T, T) = a + (b - a) * c
@mix | fd | vector | T(T, T, S)
@step | fd | each | T(T, T) = b < a ? 0.0$f : 1.0$f
@step | fd | vector | T(S, T)
@smoothstep | fd | each | T(T, T, T)
  const $S t = #clamp((c - a) / (b - a), 0, 1);
  return t * t * (3 - 2 * t);
@smoothstep | fd | vector | T(S, S, T)
@sign | fd | each | T(T) = a != a ? 0.0$f : a == 0 ? a : copysign$f(1.0$f, a)
)cl";

inline constexpr std::string_view geometry = R"cl(
@dot | fd | 1234 | S(T, T) = $[+a$l * b$l$]
@cross | fd | 34 | T(T, T) = {a.s1 * b.s2 - a.s2 * b.s1, a.s2 * b.s0 - a.s0 * b.s2, a.s0 * b.s1 - a.s1 * b.s0, 0}
@_scale | fd | 1234 | T(T, S) = {$[,a$l * b$]}
@_subtract | fd | 1234 | T(T, T) = {$[,a$l - b$l$]}

// Whether a sum of squares has overflowed or lost bits, and the power of two that brings its vector into range.
@_is_extreme | fd | 1 | int(S) = a < ($S)($B == 32 ? 0x1p-100 : 0x1p-900) || isinf(a)
@_rescue | fd | 1 | S(S) = a < 1 ? ($S)($B == 32 ? 0x1p100 : 0x1p600) : ($S)($B == 32 ? 0x1p-66 : 0x1p-514)
@length | fd | 1 | S(S) = fabs$f(a)
@length | fd | 234 | S(T)
  const $S squares = #dot(a, a);
  if (!#_is_extreme<S>(squares)) return sqrt$f(squares);
  a = #_scale(a, #_rescue<S>(squares));
  return sqrt$f(#dot(a, a)) * (squares < 1 ? 1 / #_rescue<S>(0) : 1 / #_rescue<S>(1));
@distance | fd | 1234 | S(T, T) = #length(#_subtract(a, b))
@normalize | fd | 1 | S(S) = a == 0 || a != a ? a : copysign$f(1.0$f, a)
@normalize | fd | 234 | T(T)
  $S squares = #dot(a, a);
  if (#_is_extreme<S>(squares)) {
    if ($[|(int)isinf(a$l)$]) a = {$[,copysign$f(isinf(a$l) ? 1.0$f : 0.0$f, a$l)$]};
    else a = #_scale(a, #_rescue<S>(squares));
    squares = #dot(a, a);
    if (squares == 0) return a;
  }
  return #_scale(a, rsqrt$f(squares));

@fast_length | f | 1234 | S(T) = #half_sqrt<S>(#dot(a, a))
@fast_distance | f | 1234 | S(T, T) = #fast_length(#_subtract(a, b))
@fast_normalize | f | 1234 | T(T)
  const float squares = #dot(a, a);
  return #_scale(a, squares == 0 ? 1.0f : rsqrtf(squares));
)cl";

}  // namespace gputools::detail::builtins

#endif
