#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_RELATIONAL_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_RELATIONAL_HPP

#include <string_view>

// The notation is explained in catalog.hpp.
namespace gputools::detail::builtins {

inline constexpr std::string_view relational = R"cl(
@isequal | fd | each | R(T, T) = a == b
@isnotequal | fd | each | R(T, T) = a != b
@isgreater | fd | each | R(T, T) = a > b
@isgreaterequal | fd | each | R(T, T) = a >= b
@isless | fd | each | R(T, T) = a < b
@islessequal | fd | each | R(T, T) = a <= b
@islessgreater | fd | each | R(T, T) = a < b || a > b
@isordered | fd | each | R(T, T) = a == a && b == b
@isunordered | fd | each | R(T, T) = a != a || b != b
@isfinite isinf isnan signbit | fd | each | R(T) = $@(a) ? 1 : 0
@isnormal | fd | each | R(T) = isfinite(a) && fabs$f(a) >= ($S)($B == 32 ? 0x1p-126 : 0x1p-1022)
@any | csil | all | int(T) = ($[|a$l$]) < 0
@all | csil | all | int(T) = ($[&a$l$]) < 0

@bitselect | cCsSiIlL | each | T(T, T, T) = (a & ~c) | (b & c)
@bitselect | f | each | T(T, T, T)
  return __int_as_float(#bitselect<G>(__float_as_int(a), __float_as_int(b), __float_as_int(c)));
@bitselect | d | each | T(T, T, T)
  return __longlong_as_double(#bitselect<G>(__double_as_longlong(a), __double_as_longlong(b), __double_as_longlong(c)));

// Choosing between values, never between members, keeps the vectors out of local memory.
@select | any | 1 | S(S, S, G) = c ? b : a
@select | any | 1 | S(S, S, U) = c ? b : a
@select | any | vector | T(T, T, Gn) = {$[,#select<S>(a$l, b$l, c$l < 0)$]}
@select | any | vector | T(T, T, Un) = {$[,#select<S>(a$l, b$l, ($G)c$l < 0)$]}
@_lane | any | 248x | S(T, uint)
  $S r = a.s0;
  $[;r = #select<S>(r, a$l, b % $N == $i)$];
  return r;
@shuffle | any | 248x | T(Sm, Un) = {$[,#_lane<Sm>(a, b$l)$]}
@shuffle2 | any | 248x | T(Sm, Sm, Un)
  return {$[,#select<S>(#_lane<Sm>(a, c$l), #_lane<Sm>(b, c$l), (c$l & $M) != 0)$]};
)cl";

}  // namespace gputools::detail::builtins

#endif
