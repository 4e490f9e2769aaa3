#ifndef GPUTOOLS_TESTS_DIFFERENTIAL_NUMBERS_HPP
#define GPUTOOLS_TESTS_DIFFERENTIAL_NUMBERS_HPP

// What OpenCL C specifies for one component, worked out on the host. No result means that it is undefined or inexact.

#include <gputools/half.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>

namespace differential {

using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64, "a Number must hold every long and ulong");

/// The distance between the halves around `value`.
inline Number half_step(Number value) { return std::ldexp(1.0L, std::max(std::ilogb(value), -14) - 10); }

struct Type {
  const char* name;
  int bits;
  bool is_signed;
  bool is_floating;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(bits / 8); }
  [[nodiscard]] Number lowest() const { return is_signed ? -std::ldexp(1.0L, bits - 1) : 0; }
  [[nodiscard]] Number highest() const { return lowest() + (std::ldexp(1.0L, bits) - 1); }

  /// The integer with the low bits of `pattern`.
  [[nodiscard]] Number wrap(std::uint64_t pattern) const {
    const auto low = static_cast<Number>(pattern << (64 - bits) >> (64 - bits));
    return low > highest() ? low - std::ldexp(1.0L, bits) : low;
  }

  [[nodiscard]] Number nearest(Number value) const {
    if (bits != 16) return bits == 32 ? static_cast<float>(value) : static_cast<double>(value);
    return std::abs(value) >= 65520 ? value * HUGE_VALL : std::nearbyint(value / half_step(value)) * half_step(value);
  }

  /// `value`, if this type has it.
  [[nodiscard]] std::optional<Number> exactly(Number value) const {
    const bool fits = is_floating ? nearest(value) == value : value >= lowest() && value <= highest();
    return fits ? std::optional(value) : std::nullopt;
  }
};

inline constexpr std::array<Type, 11> types{{{"char", 8, true, false},
                                             {"uchar", 8, false, false},
                                             {"short", 16, true, false},
                                             {"ushort", 16, false, false},
                                             {"int", 32, true, false},
                                             {"uint", 32, false, false},
                                             {"long", 64, true, false},
                                             {"ulong", 64, false, false},
                                             {"float", 32, true, true},
                                             {"double", 64, true, true},
                                             {"half", 16, true, true}}};
inline constexpr const Type& int_type = types[4];

/// An integer's two's complement.
inline std::uint64_t pattern_of(Number value) {
  return value < 0 ? 0 - static_cast<std::uint64_t>(-value) : static_cast<std::uint64_t>(value);
}

inline void store(const Type& type, Number value, std::byte* to) {
  std::uint64_t pattern =
      type.is_floating ? std::bit_cast<std::uint64_t>(static_cast<double>(value)) : pattern_of(value);
  if (type.is_floating && type.bits == 32) pattern = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type.is_floating && type.bits == 16) pattern = gputools::Half(static_cast<float>(value)).bits();
  std::memcpy(to, &pattern, type.size());
}

inline Number load(const Type& type, const std::byte* from) {
  std::uint64_t pattern = 0;
  std::memcpy(&pattern, from, type.size());
  if (!type.is_floating) return type.wrap(pattern);
  if (type.bits == 16) return gputools::Half::from_bits(static_cast<std::uint16_t>(pattern));
  return type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(pattern)) : std::bit_cast<double>(pattern);
}

/// Floating-point results must be exact, so that fusing or reordering operations cannot change them.
inline std::optional<Number> floating_arithmetic(const Type& type, char symbol, Number a, Number b) {
  if (symbol == '*')
    return std::fma(a, b, -(a * b)) == 0 && std::abs(a * b) < 1e30L && (a * b == 0 || std::abs(a * b) > 1e-30L)
               ? type.exactly(a * b)
               : std::nullopt;
  if (symbol == '-') b = -b;
  const Number sum = a + b;
  return sum - a == b && sum - b == a ? type.exactly(sum) : std::nullopt;
}

/// `symbol` is a binary operator's first character: `<` and `>` are the shifts.
inline std::optional<Number> arithmetic(const Type& type, char symbol, Number a, Number b) {
  if (type.is_floating) return floating_arithmetic(type, symbol, a, b);
  const std::uint64_t x = pattern_of(a);
  const std::uint64_t y = pattern_of(b);
  const int count = static_cast<int>(y & static_cast<std::uint64_t>(type.bits - 1));
  switch (symbol) {
    case '+': return type.is_signed ? type.exactly(a + b) : type.wrap(x + y);
    case '-': return type.is_signed ? type.exactly(a - b) : type.wrap(x - y);
    case '*': return type.is_signed ? type.exactly(a * b) : type.wrap(x * y);
    case '&': return type.wrap(x & y);
    case '|': return type.wrap(x | y);
    case '^': return type.wrap(x ^ y);
    case '<': return type.wrap(x << count);
    case '>': return std::floor(std::ldexp(a, -count));
    default:
      if (b == 0 || (b == -1 && a == type.lowest())) return std::nullopt;
      return symbol == '%' ? std::fmod(a, b) : (a - std::fmod(a, b)) / b;
  }
}

inline bool relation(std::string_view symbol, Number a, Number b) {
  if (symbol == "&&") return a != 0 && b != 0;
  if (symbol == "||") return a != 0 || b != 0;
  if (symbol == "!=") return a != b;
  return (symbol[0] == '<' && a < b) || (symbol[0] == '>' && a > b) || (symbol.back() == '=' && a == b);
}

/// `mode` is the last letter of `_rte`, `_rtz`, `_rtp` or `_rtn`.
inline std::optional<Number> convert(const Type& from, const Type& to, bool saturate, char mode, Number value) {
  if (mode == 'z') mode = value < 0 ? 'p' : 'n';
  if (to.is_floating && to.bits == 16 && std::abs(value) > 65504) return std::nullopt;
  if (to.is_floating) {
    const Number near = to.nearest(value);
    if (mode == 'e' || near == value || (near > value) == (mode == 'p')) return near;
    if (to.bits == 16) return near + (mode == 'p' ? 1 : -1) * half_step(value);
    const double towards = mode == 'p' ? HUGE_VAL : -HUGE_VAL;
    if (to.bits == 32) return std::nextafter(static_cast<float>(near), static_cast<float>(towards));
    return std::nextafter(static_cast<double>(near), towards);
  }
  Number whole = mode == 'p' ? std::ceil(value) : std::floor(value);
  if (mode == 'e') whole = std::nearbyint(value);
  if (saturate) return std::fmin(std::fmax(whole, to.lowest()), to.highest());
  return from.is_floating ? to.exactly(whole) : to.wrap(pattern_of(whole));
}

}  // namespace differential

#endif
