#ifndef GPUTOOLS_EXAMPLES_COMMON_SHA256_HPP
#define GPUTOOLS_EXAMPLES_COMMON_SHA256_HPP

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>

namespace examples {

/// SHA-256 (FIPS 180-4) of a message that arrives in pieces.
class Sha256 {
 public:
  using Digest = std::array<std::uint8_t, 32>;

  /// Appends the bytes of any contiguous range, as they lie in memory.
  template <typename Range>
  Sha256& update(const Range& data) {
    auto bytes = std::as_bytes(std::span(std::data(data), std::size(data)));
    while (!bytes.empty()) {
      const std::size_t used = length_ % block_.size();
      const std::size_t count = std::min(bytes.size(), block_.size() - used);
      std::copy_n(bytes.data(), count, block_.data() + used);
      length_ += count;
      bytes = bytes.subspan(count);
      if (used + count == block_.size()) compress();
    }
    return *this;
  }

  /// The digest of the message so far. More may be appended afterwards.
  [[nodiscard]] Digest digest() const {
    Sha256 padded = *this;
    padded.append(0x80);
    while (padded.length_ % block_.size() != 56) padded.append(0);
    for (int shift = 56; shift >= 0; shift -= 8) padded.append((length_ * 8) >> shift);
    Digest result{};
    for (std::size_t i = 0; i < result.size(); ++i) {
      result[i] = static_cast<std::uint8_t>(padded.state_[i / 4] >> (24 - 8 * (i % 4)));
    }
    return result;
  }

  /// The digest as `sha256sum` prints it.
  [[nodiscard]] std::string hex() const {
    constexpr const char* digits = "0123456789abcdef";
    std::string text;
    for (const std::uint8_t byte : digest()) text += {digits[byte >> 4], digits[byte & 15]};
    return text;
  }

 private:
  static constexpr std::array<std::uint32_t, 64> round_constants{
      0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
      0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
      0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
      0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
      0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
      0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
      0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
      0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

  void append(std::uint64_t low_byte) { update(std::array{static_cast<std::uint8_t>(low_byte)}); }

  void compress() {
    using std::rotr;
    std::array<std::uint32_t, 64> w{};
    for (std::size_t i = 0; i < block_.size(); ++i)
      w[i / 4] = w[i / 4] << 8 | std::to_integer<std::uint32_t>(block_[i]);
    for (std::size_t i = 16; i < w.size(); ++i) {
      const std::uint32_t x = w[i - 15];
      const std::uint32_t y = w[i - 2];
      w[i] = w[i - 16] + (rotr(x, 7) ^ rotr(x, 18) ^ (x >> 3)) + w[i - 7] + (rotr(y, 17) ^ rotr(y, 19) ^ (y >> 10));
    }
    auto v = state_;
    for (std::size_t i = 0; i < w.size(); ++i) {
      const auto [a, b, c, d, e, f, g, h] = v;
      const std::uint32_t t1 =
          h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + round_constants[i] + w[i];
      const std::uint32_t t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      v = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
    for (std::size_t i = 0; i < v.size(); ++i) state_[i] += v[i];
  }

  std::array<std::uint32_t, 8> state_{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                      0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
  std::array<std::byte, 64> block_{};
  std::uint64_t length_ = 0;
};

/// The SHA-256 of a contiguous range's bytes, in hexadecimal.
template <typename Range>
std::string sha256_hex(const Range& data) {
  return Sha256().update(data).hex();
}

}  // namespace examples

#endif
