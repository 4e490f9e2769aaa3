#ifndef GPUTOOLS_TESTS_CONFORMANCE_PIGLIT_VALUES_HPP
#define GPUTOOLS_TESTS_CONFORMANCE_PIGLIT_VALUES_HPP

// The numbers in a piglit file, laid out as OpenCL does, and a strict comparison with them.

#include <gputools/half.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace piglit {

struct Tolerance {
  double amount = 0;
  bool in_ulps = false;
};

/// An array of scalars or vectors.
class Values {
 public:
  Values() = default;

  /// `count` elements of a type such as `uint` or `float3`. Until they are assigned, every byte is a pattern that no
  /// test expects, so that a kernel cannot pass by writing nothing.
  Values(const std::string& type, std::size_t count) : count_(count) {
    const std::size_t digits = type.find_first_of("123468");
    scalar_ = type.substr(0, digits);
    if (digits != std::string::npos) components_ = std::stoul(type.substr(digits));
    const std::string base = scalar_.starts_with('u') ? scalar_.substr(1) : scalar_;
    if (base == "char") width_ = 1;
    if (base == "short" || scalar_ == "half") width_ = 2;
    if (base == "int" || scalar_ == "float") width_ = 4;
    if (base == "long" || scalar_ == "double") width_ = 8;
    if (width_ == 0) throw std::runtime_error("unknown type " + type);
    floating_ = scalar_ == "half" || scalar_ == "float" || scalar_ == "double";
    bytes_.assign(count * std::bit_ceil(components_) * width_, std::byte{0xCD});
  }

  /// Takes a number for each component, `repeat` and some numbers, or `random`.
  void assign(const std::vector<std::string>& words) {
    const bool repeats = words[0] == "repeat" && words.size() > 1;
    const bool random = words[0] == "random";
    if (!repeats && !random && words.size() != size()) {
      throw std::runtime_error("expected " + std::to_string(size()) + " values, got " + std::to_string(words.size()));
    }
    std::minstd_rand generator;
    for (std::size_t i = 0; i < size(); ++i) {
      const std::size_t word = repeats ? 1 + i % (words.size() - 1) : i;
      const std::uint64_t bits = parse(random ? std::to_string(generator() % 100) : words[word]);
      std::memcpy(bytes_.data() + offset(i), &bits, width_);
    }
  }

  [[nodiscard]] const std::vector<std::byte>& bytes() const { return bytes_; }
  [[nodiscard]] const std::string& scalar() const { return scalar_; }
  [[nodiscard]] std::size_t components() const { return components_; }

  /// The same shape, with the pattern in place of the numbers.
  [[nodiscard]] Values unassigned() const { return {scalar_ + std::to_string(components_), count_}; }

  /// Says how `actual` differs, or nothing if it matches. Only a NaN matches a NaN, and only an infinity itself.
  [[nodiscard]] std::string mismatch(const std::vector<std::byte>& actual, const Tolerance& tolerance) const {
    if (actual.size() < bytes_.size()) return "the output is shorter than what is expected of it";
    for (std::size_t i = 0; i < size(); ++i) {
      const std::uint64_t expected = load(bytes_, i);
      const std::uint64_t got = load(actual, i);
      if (!matches(expected, got, tolerance)) {
        return "value " + std::to_string(i) + ": expected " + show(expected) + ", got " + show(got);
      }
    }
    return {};
  }

 private:
  [[nodiscard]] std::size_t size() const { return count_ * components_; }
  [[nodiscard]] std::uint64_t sign_bit() const { return std::uint64_t{1} << (8 * width_ - 1); }

  [[nodiscard]] std::size_t offset(std::size_t i) const {
    return (i / components_ * std::bit_ceil(components_) + i % components_) * width_;
  }

  [[nodiscard]] std::uint64_t load(const std::vector<std::byte>& from, std::size_t i) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, from.data() + offset(i), width_);
    return bits;
  }

  [[nodiscard]] std::uint64_t parse(const std::string& word) const {
    char* end = nullptr;
    const double real = floating_ ? std::strtod(word.c_str(), &end) : 0;
    const std::uint64_t integer = floating_ ? 0 : std::strtoull(word.c_str(), &end, 0);
    if (*end != '\0') throw std::runtime_error(word + " is not a " + scalar_);
    if (!floating_) return integer;
    if (width_ == 2) return gputools::Half(static_cast<float>(real)).bits();
    return width_ == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(real)) : std::bit_cast<std::uint64_t>(real);
  }

  [[nodiscard]] double real(std::uint64_t bits) const {
    if (width_ == 2) return gputools::Half::from_bits(static_cast<std::uint16_t>(bits));
    return width_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  }

  /// Its place among the values of its type, in order. The two zeros share one.
  [[nodiscard]] std::uint64_t rank(std::uint64_t bits) const {
    if (!floating_) return scalar_.starts_with('u') ? bits : bits ^ sign_bit();
    return (bits & sign_bit()) != 0 ? sign_bit() - (bits ^ sign_bit()) : sign_bit() + bits;
  }

  [[nodiscard]] bool matches(std::uint64_t expected, std::uint64_t got, const Tolerance& tolerance) const {
    if (floating_) {
      const double a = real(expected);
      const double b = real(got);
      if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
      if (!tolerance.in_ulps) return std::abs(a - b) <= tolerance.amount;
    }
    const std::uint64_t steps = std::max(rank(expected), rank(got)) - std::min(rank(expected), rank(got));
    return static_cast<double>(steps) <= tolerance.amount;
  }

  [[nodiscard]] std::string show(std::uint64_t bits) const {
    std::ostringstream out;
    out.precision(width_ == 8 ? 17 : 9);
    if (floating_) {
      out << real(bits);
    } else if (scalar_.starts_with('u')) {
      out << bits;
    } else {
      out << static_cast<std::int64_t>(rank(bits) - sign_bit());
    }
    return out.str();
  }

  std::string scalar_;
  std::size_t count_ = 0;
  std::size_t components_ = 1;
  std::size_t width_ = 0;
  bool floating_ = false;
  std::vector<std::byte> bytes_;
};

}  // namespace piglit

#endif
