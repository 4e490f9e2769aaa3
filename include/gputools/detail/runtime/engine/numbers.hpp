#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_NUMBERS_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_NUMBERS_HPP

// Converts a number to a parameter's type. A number is its own bytes in the low end of a word.

#include <gputools/backend/signature.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/half.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <optional>
#include <string>

namespace gputools::detail {

using backend::Scalar;

inline std::int64_t signed_value(Scalar type, std::uint64_t word) noexcept {
  const std::size_t spare = 64 - 8 * backend::size_of(type);
  return static_cast<std::int64_t>(word << spare) >> spare;
}

template <class Real>
Real real_value(Scalar type, std::uint64_t word) noexcept {
  if (type == Scalar::f64) return static_cast<Real>(std::bit_cast<double>(word));
  if (type == Scalar::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  if (type == Scalar::f16) return static_cast<float>(Half::from_bits(static_cast<std::uint16_t>(word)));
  return backend::is_signed(type) ? static_cast<Real>(signed_value(type, word)) : static_cast<Real>(word);
}

/// Empty if the value does not fit, or is floating point and `to` is not.
inline std::optional<std::uint64_t> convert_number(Scalar from, std::uint64_t word, Scalar to) noexcept {
  if (from == to) return word;
  if (backend::is_floating(to)) {
    const auto value = real_value<double>(from, word);
    if (to == Scalar::f64) return std::bit_cast<std::uint64_t>(value);
    const double overflow = to == Scalar::f32 ? 0x1.ffffffp127 : 65520.0;  // The least that rounds to infinity.
    const double size = value < 0 ? -value : value;
    if (size >= overflow && size <= std::numeric_limits<double>::max()) return std::nullopt;
    const auto narrow = real_value<float>(from, word);
    return to == Scalar::f32 ? std::bit_cast<std::uint32_t>(narrow) : Half(narrow).bits();
  }
  if (backend::is_floating(from)) return std::nullopt;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - 8 * backend::size_of(to));
  const std::uint64_t largest = backend::is_signed(to) ? mask / 2 : mask;
  if (backend::is_signed(from) && signed_value(from, word) < 0) {
    const auto bits = static_cast<std::uint64_t>(signed_value(from, word));
    return backend::is_signed(to) && ~bits <= largest ? std::optional(bits & mask) : std::nullopt;
  }
  return word <= largest ? std::optional(word) : std::nullopt;
}

inline std::string number_text(Scalar type, std::uint64_t word) {
  if (!backend::is_floating(type))
    return backend::is_signed(type) ? concat({signed_value(type, word)}) : concat({word});
  std::array<char, 32> text{};
  static_cast<void>(std::snprintf(text.data(), text.size(), "%g", real_value<double>(type, word)));
  return text.data();
}

}  // namespace gputools::detail

#endif
