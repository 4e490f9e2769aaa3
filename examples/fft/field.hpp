#ifndef GPUTOOLS_EXAMPLES_FFT_FIELD_HPP
#define GPUTOOLS_EXAMPLES_FFT_FIELD_HPP

#include <array>
#include <cstddef>
#include <cstdint>

namespace fft {

/// A 256-bit integer, least significant limb first.
using Integer = std::array<std::uint64_t, 4>;

/// An element of the scalar field of BLS12-381, with the bytes that the kernels use: a * 2^256 mod r.
class alignas(16) Element {
 public:
  static constexpr Integer modulus{0xffffffff00000001, 0x53bda402fffe5bfe, 0x3339d80809a1d805, 0x73eda753299d7d48};

  /// Zero.
  Element() = default;

  /// The element whose value is `value`, which must be below the modulus.
  static Element from(const Integer& value) {
    constexpr Integer radix_squared{0xc999e990f3f29c6d, 0x2b6cedcb87925c23, 0x05d314967254398f, 0x0748d9d99f59ff11};
    return Element(value) * Element(radix_squared);
  }

  /// The root of unity of order 2^log_order, up to 2^32, that is a power of 7^((r - 1) / 2^32).
  static Element root_of_unity(unsigned log_order) {
    Element root = from({0x3829971f439f0d2b, 0xb63683508c2280b9, 0xd09b681922c813b4, 0x16a2a19edfe81f20});
    for (unsigned i = log_order; i < 32; ++i) root = root * root;
    return root;
  }

  /// The value, out of Montgomery form.
  [[nodiscard]] Integer value() const { return (*this * Element({1})).limbs_; }

  /// This element to the power of `exponent`.
  [[nodiscard]] Element power(std::uint64_t exponent) const {
    Element result = from({1});
    for (Element square = *this; exponent != 0; exponent >>= 1, square = square * square) {
      if ((exponent & 1) != 0) result = result * square;
    }
    return result;
  }

  friend bool operator==(const Element&, const Element&) = default;

  friend Element operator+(Element a, const Element& b) {
    add(a.limbs_, b.limbs_);
    return reduced(a.limbs_);
  }

  friend Element operator-(Element a, const Element& b) {
    if (subtract(a.limbs_, b.limbs_)) add(a.limbs_, modulus);
    return a;
  }

  friend Element operator*(const Element& a, const Element& b) {
    constexpr std::uint64_t negated_inverse = 0xfffffffeffffffff;
    Integer sum{};
    for (const std::uint64_t limb : b.limbs_) {
      const std::uint64_t top = add_product(sum, a.limbs_, limb);
      const std::uint64_t carry = add_product(sum, modulus, sum[0] * negated_inverse);
      sum = {sum[1], sum[2], sum[3], top + carry};
    }
    return reduced(sum);
  }

 private:
  using Wide = __uint128_t;

  explicit Element(const Integer& limbs) : limbs_(limbs) {}

  static void add(Integer& a, const Integer& b) { add_product(a, b, 1); }

  // Returns whether `b` was the greater.
  static bool subtract(Integer& a, const Integer& b) {
    std::uint64_t borrow = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Wide difference = Wide{a[i]} - b[i] - borrow;
      a[i] = static_cast<std::uint64_t>(difference);
      borrow = static_cast<std::uint64_t>(difference >> 127);
    }
    return borrow != 0;
  }

  // Returns the limb that `sum` has no room for.
  static std::uint64_t add_product(Integer& sum, const Integer& a, std::uint64_t b) {
    std::uint64_t carry = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < sum.size(); ++i) {
      const Wide total = Wide{a[i]} * b + sum[i] + carry;
      sum[i] = static_cast<std::uint64_t>(total);
      carry = static_cast<std::uint64_t>(total >> 64);
    }
    return carry;
  }

  static Element reduced(const Integer& limbs) {
    Integer less = limbs;
    return Element(subtract(less, modulus) ? limbs : less);
  }

  Integer limbs_{};
};

}  // namespace fft

#endif
