#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_WRITER_SPELLING_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_WRITER_SPELLING_HPP

// How CUDA C++ and PTX write a component, a limit, a type and a rounding mode.

#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/support/message.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::builtins {

/// The languages that built-ins are defined in.
enum class Dialect : std::uint8_t { cuda, opencl };

/// What follows a value to name one of its components: `.s0`, or nothing for a scalar.
inline std::string component_member(unsigned components, unsigned index) {
  return components == 1 ? std::string() : concat({".s", "0123456789abcdef"[index]});
}

/// The lowest or highest integer that both types can hold. Floating-point types and `none` set no bound.
inline std::string common_limit(Scalar one, Scalar other, bool highest, Dialect dialect) {
  std::size_t bits = 64;
  bool is_signed = true;
  for (const Scalar scalar : {one, other}) {
    if (scalar == Scalar::none || backend::is_floating(scalar)) continue;
    const std::size_t value_bits = 8 * backend::size_of(scalar) - (backend::is_signed(scalar) ? 1 : 0);
    bits = value_bits < bits ? value_bits : bits;
    is_signed = is_signed && backend::is_signed(scalar);
  }
  const unsigned long long high = ~0ULL >> (64 - bits);
  const std::string suffix = concat({bits == 64 ? "u" : "", bits < 32 ? "" : dialect == Dialect::cuda ? "ll" : "l"});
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

/// The value of one of OpenCL C's constants that definitions use; empty for any other word.
inline std::string_view constant_named(std::string_view word) {
  constexpr std::array<std::array<std::string_view, 2>, 13> constants{{
      {"CLK_LOCAL_MEM_FENCE", "1"},
      {"CLK_GLOBAL_MEM_FENCE", "2"},
      {"CLK_IMAGE_MEM_FENCE", "4"},
      {"CLK_HALF_FLOAT", "0x10DD"},
      {"CLK_FLOAT", "0x10DE"},
      {"memory_order_relaxed", "0"},
      {"memory_order_acquire", "2"},
      {"memory_order_release", "3"},
      {"memory_order_seq_cst", "5"},
      {"memory_scope_work_item", "0"},
      {"memory_scope_work_group", "1"},
      {"memory_scope_device", "2"},
      {"memory_scope_all_devices", "3"},
  }};
  for (const auto& [name, value] : constants) {
    if (word == name) return value;
  }
  return {};
}

}  // namespace gputools::detail::builtins

#endif
