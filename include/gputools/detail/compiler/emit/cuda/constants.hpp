#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_CONSTANTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_CONSTANTS_HPP

// Literals with exactly a constant's value and type.

#include <gputools/detail/compiler/emit/cuda/support.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/half.hpp>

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

/// An extreme number in the initialiser of data, which can call no function. NVRTC has no names for infinity and NaN,
/// and up to 12.2 no `__builtin_bit_cast`. There it folds a division by zero.
inline constexpr std::string_view extreme_definition = R"(#if __has_builtin(__builtin_bit_cast)
#define __gt_extreme(type, bits, formula) __builtin_bit_cast(type, bits)
#else
#define __gt_extreme(type, bits, formula) ((type)(formula))
#endif
)";

inline std::string spell_extreme(Support& support, const Type& type, double value) {
  const bool is_float = type.scalar == Scalar::f32;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::string pattern =
      is_float ? concat({std::bit_cast<std::uint32_t>(static_cast<float>(value)), 'U'}) : concat({bits, "ULL"});
  if (!support.is_writing_data) return concat({is_float ? "__uint_as_float(" : "__longlong_as_double(", pattern, ')'});
  support.has_extreme_data = true;
  const bool is_negative = bits >> 63U != 0;
  std::string formula = hexadecimal(value);
  if ((bits >> 52U & 0x7FFU) == 0x7FF) {
    const bool is_nan = bits << 12U != 0;  // On x86, 0 / 0 has its sign bit set.
    formula = concat({is_negative != is_nan ? "-" : "", is_nan ? "(0.0 / 0.0)" : "(1.0 / 0.0)"});
  }
  return concat({"__gt_extreme(", is_float ? "float, " : "double, ", pattern, ", ", formula, ')'});
}

/// `value`, which fits the floating-point `type`.
inline std::string spell_real(Support& support, const Type& type, double value) {
  const char* suffix = type.scalar == Scalar::f32 ? "f" : "";
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (bits << 1U != 0 && is_extreme(type, value)) return spell_extreme(support, type, value);
  const double size = std::bit_cast<double>(bits << 1U >> 1U);
  if (size >= 1e9 || size != static_cast<int>(size)) return concat({hexadecimal(value), suffix});
  return concat({bits >> 63U != 0 ? "-" : "", static_cast<int>(size), ".0", suffix});
}

inline std::string spell_constant(Support& support, const Expr& e) {
  if (!e.type.is_floating()) return spell_integer(support, e.type, e.integer);
  if (e.type.is_half()) return concat({support.spell(e.type), '{', Half(static_cast<float>(e.real)).bits(), '}'});
  if (e.kind != Expr::Kind::literal || is_extreme(e.type, e.real)) return spell_real(support, e.type, e.real);
  // A decimal number stays as the user wrote it, which is easier to read.
  const std::string_view text = e.where->text;
  if (text.find_first_of("xX") != std::string_view::npos) return spell_real(support, e.type, e.real);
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
