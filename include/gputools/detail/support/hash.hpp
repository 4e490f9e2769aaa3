#ifndef GPUTOOLS_DETAIL_SUPPORT_HASH_HPP
#define GPUTOOLS_DETAIL_SUPPORT_HASH_HPP

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace gputools::detail {

static_assert(std::endian::native == std::endian::little, "gputools needs a little-endian host");

/// A 128-bit hash against accidents, not attackers. Format version 1 stores its values, so they must never change.
class Hash {
 public:
  /// Adds a field with its length, so that moving bytes between fields changes the result.
  Hash& add(std::string_view bytes) noexcept {
    add(bytes.size());
    std::size_t done = 0;
    for (std::uint64_t word = 0; done + 8 <= bytes.size(); done += 8) {
      std::memcpy(&word, bytes.data() + done, 8);
      add(word);
    }
    std::uint64_t rest = 0;
    if (done < bytes.size()) std::memcpy(&rest, bytes.data() + done, bytes.size() - done);
    return add(rest);
  }

  /// Each step permutes `low_`, so damage within one word always changes `checksum()`.
  Hash& add(std::uint64_t word) noexcept {
    low_ = mix((low_ ^ word) + 0x9E3779B97F4A7C15);
    high_ = mix(std::rotl(high_, 23) + word + 0xD1B54A32D192ED03);
    return *this;
  }

  [[nodiscard]] std::uint64_t checksum() const noexcept { return low_; }

  /// All 128 bits as 32 hexadecimal digits.
  [[nodiscard]] std::string hex() const {
    std::string text;
    for (const std::uint64_t half : {high_, low_}) {
      for (int shift = 60; shift >= 0; shift -= 4) text += "0123456789abcdef"[(half >> shift) & 15];
    }
    return text;
  }

 private:
  static std::uint64_t mix(std::uint64_t z) noexcept {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  std::uint64_t low_ = 0;
  std::uint64_t high_ = 1;
};

inline std::uint64_t checksum(std::string_view bytes) noexcept { return Hash().add(bytes).checksum(); }

}  // namespace gputools::detail

#endif
