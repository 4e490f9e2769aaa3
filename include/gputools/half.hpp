#ifndef GPUTOOLS_HALF_HPP
#define GPUTOOLS_HALF_HPP

#include <bit>
#include <cstdint>

namespace gputools {

/// An IEEE 754 binary16 number, for storage: OpenCL's `half`.
class Half {
 public:
  /// Uninitialised, as a `float` would be; `Half{}` is zero.
  Half() = default;

  /// The nearest half, ties to even.
  constexpr Half(float value) noexcept : bits_(narrow(value)) {}

  /// The half with these bits.
  static constexpr Half from_bits(std::uint16_t bits) noexcept { return std::bit_cast<Half>(bits); }

  /// Its bits.
  [[nodiscard]] constexpr std::uint16_t bits() const noexcept { return bits_; }

  /// Its exact value.
  constexpr operator float() const noexcept {
    const std::uint32_t sign = (bits_ & 0x8000U) << 16;
    const std::uint32_t rest = bits_ & 0x7FFFU;
    std::uint32_t wide = (rest << 13) + (rest >= 0x7C00 ? 2 * rebias : rebias);
    if (rest < 0x400) wide = std::bit_cast<std::uint32_t>(static_cast<float>(rest) * 0x1p-24F);
    return std::bit_cast<float>(sign | wide);
  }

 private:
  static constexpr std::uint32_t rebias = (127U - 15U) << 23;

  static constexpr std::uint32_t shift_to_even(std::uint32_t value, std::uint32_t shift) noexcept {
    return (value + (1U << (shift - 1)) - 1 + ((value >> shift) & 1)) >> shift;
  }

  static constexpr std::uint16_t narrow(float value) noexcept {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t rest = wide & 0x7FFFFFFF;
    const std::uint32_t exponent = rest >> 23;
    std::uint32_t result = 0;
    if (rest > 0x7F800000) {
      result = 0x7E00;
    } else if (exponent >= 127 + 16) {
      result = 0x7C00;
    } else if (exponent >= 127 - 14) {
      result = shift_to_even(rest - rebias, 13);
    } else if (exponent >= 127 - 25) {
      result = shift_to_even((rest & 0x7FFFFF) | 0x800000, 126 - exponent);
    }
    return static_cast<std::uint16_t>(((wide >> 16) & 0x8000) | result);
  }

  std::uint16_t bits_;
};

}  // namespace gputools

#endif
