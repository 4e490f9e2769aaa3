#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_SPELLING_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_SPELLING_HPP

// How CUDA C++ and PTX write a component, a limit, a type and a rounding mode.

#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/support/message.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail::builtins::cuda {

/// What follows a value to name one of its components: `.s0`, or nothing for a scalar.
inline std::string component_member(unsigned components, unsigned index) {
  return components == 1 ? std::string() : concat({".s", "0123456789abcdef"[index]});
}

/// The lowest or highest integer that both types can hold. Floating-point types and `none` set no bound.
inline std::string common_limit(Scalar one, Scalar other, bool highest) {
  std::size_t bits = 64;
  bool is_signed = true;
  for (const Scalar scalar : {one, other}) {
    if (scalar == Scalar::none || backend::is_floating(scalar)) continue;
    const std::size_t value_bits = 8 * backend::size_of(scalar) - (backend::is_signed(scalar) ? 1 : 0);
    bits = value_bits < bits ? value_bits : bits;
    is_signed = is_signed && backend::is_signed(scalar);
  }
  const unsigned long long high = ~0ULL >> (64 - bits);
  const char* suffix = bits == 64 ? "ull" : bits > 31 ? "ll" : "";
  if (highest) return concat({high, suffix});
  return is_signed ? concat({"(-", high, suffix, " - 1)"}) : "0";
}

/// The names of one scalar type.
struct ScalarNames {
  std::string_view type;        ///< In C++.
  std::string_view intrinsic;   ///< In a conversion such as `__float2ull_rz`. Narrow integers go through `int`.
  std::string_view ptx;         ///< In a PTX instruction.
  std::string_view constraint;  ///< Its class of register, for an operand of `asm`.
};

constexpr ScalarNames names_of(Scalar scalar) {
  constexpr std::array<ScalarNames, 12> names{{
      {"void", "", "", ""},
      {"signed char", "int", "s8", "r"},
      {"unsigned char", "int", "u8", "r"},
      {"short", "int", "s16", "h"},
      {"unsigned short", "int", "u16", "h"},
      {"int", "int", "s32", "r"},
      {"unsigned int", "uint", "u32", "r"},
      {"long long", "ll", "s64", "l"},
      {"unsigned long long", "ull", "u64", "l"},
      {"__cl_half", "half", "f16", "h"},
      {"float", "float", "f32", "f"},
      {"double", "double", "f64", "d"},
  }};
  return names[static_cast<std::size_t>(scalar)];
}

/// The names of one rounding mode.
struct RoundingNames {
  std::string_view intrinsic;
  std::string_view ptx;
};

constexpr RoundingNames names_of(Rounding rounding) {
  constexpr std::array<RoundingNames, 4> names{{{"rn", "rn"}, {"rz", "rz"}, {"ru", "rp"}, {"rd", "rm"}}};
  return names[static_cast<std::size_t>(rounding)];
}

}  // namespace gputools::detail::builtins::cuda

#endif
