#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_CONSTANTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_CONSTANTS_HPP

// Literals with exactly a constant's value and type.

#include <gputools/detail/compiler/emit/cuda/support.hpp>
#include <gputools/detail/support/message.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::emitter::cuda {

/// `value`, which is sign-extended, as an integer type, a sampler or a pointer.
inline std::string spell_integer(Support& support, const Type& type, std::uint64_t value) {
  const std::size_t spare = 64 - 8 * size_of(type);
  const char* suffix = spare == 0 ? (type.is_signed() ? "LL" : "ULL") : type.scalar == Scalar::u32 ? "U" : "";
  const bool is_negative = type.is_signed() && static_cast<std::int64_t>(value) < 0;
  // The least value has no literal, as its magnitude does not fit.
  const bool is_least = spare <= 32 && value << spare == std::uint64_t{1} << 63U;
  const std::string text = !is_negative ? concat({value, suffix})
                           : is_least   ? concat({"(-", ~value, suffix, " - 1)"})
                                        : concat({'-', 0 - value, suffix});
  return type.is_integer() && spare <= 32 ? text : concat({'(', support.spell(type), ')', text});
}

/// Whether NVRTC would refuse to compute with `value`, or to write it as a `type`: it is not a normal number.
inline bool is_extreme(const Type& type, double value) {
  const std::uint64_t exponent = std::bit_cast<std::uint64_t>(value) >> 52U & 0x7FFU;
  if (type.scalar == Scalar::f32) return exponent < 1023 - 126 || exponent > 1023 + 127;
  return exponent == 0 || exponent == 0x7FF;
}

/// `value`, which fits the floating-point `type`.
inline std::string spell_real(const Type& type, double value) {
  const bool is_float = type.scalar == Scalar::f32;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const char* sign = bits >> 63U != 0 ? "-" : "";
  const double size = std::bit_cast<double>(bits << 1U >> 1U);
  if (bits << 1U == 0 || (!is_extreme(type, value) && size < 1e9 && size == static_cast<int>(size))) {
    return concat({sign, static_cast<int>(size), is_float ? ".0f" : ".0"});
  }
  if (is_extreme(type, value) && is_float) {
    return concat({"__builtin_bit_cast(float, ", std::bit_cast<std::uint32_t>(static_cast<float>(value)), "U)"});
  }
  if (is_extreme(type, value)) return concat({"__builtin_bit_cast(double, ", bits, "ULL)"});
  std::string digits;
  for (std::uint64_t rest = bits << 12U; rest != 0; rest <<= 4U) digits += "0123456789abcdef"[rest >> 60U];
  return concat({sign, "0x1.", digits, 'p', static_cast<int>(bits >> 52U & 0x7FFU) - 1023, is_float ? "f" : ""});
}

inline std::string spell_constant(Support& support, const Expr& e) {
  if (!e.type.is_floating()) return spell_integer(support, e.type, e.integer);
  if (e.kind != Expr::Kind::literal || is_extreme(e.type, e.real)) return spell_real(e.type, e.real);
  // A decimal number stays as the user wrote it, which is easier to read.
  const std::string_view text = e.where->text;
  if (text.find_first_of("xX") != std::string_view::npos) return spell_real(e.type, e.real);
  return concat({text.substr(0, text.find_first_of("fF")), e.type.scalar == Scalar::f32 ? "f" : ""});
}

/// The initialiser of an array of `type` that holds as much of `bytes` as fits.
inline std::string spell_bytes(const Type& type, std::string_view bytes) {
  const bool is_signed = type.target->is_signed();
  std::string text = "{";
  for (const char byte : bytes.substr(0, type.count)) {
    append(text, {is_signed ? int{static_cast<signed char>(byte)} : int{static_cast<unsigned char>(byte)}, ','});
  }
  text += '}';
  return text;
}

}  // namespace gputools::detail::emitter::cuda

#endif
