#ifndef GPUTOOLS_EXAMPLES_COMMON_SHA256_HPP
#define GPUTOOLS_EXAMPLES_COMMON_SHA256_HPP

#include <openssl/sha.h>

#include <array>
#include <span>
#include <string>

namespace examples {

/// The SHA-256 of a contiguous range's bytes, as `sha256sum` prints it. Link `OpenSSL::Crypto`.
template <typename Range>
std::string sha256_hex(const Range& data) {
  const auto bytes = std::as_bytes(std::span(data));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  constexpr const char* digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : digest) text += {digits[byte >> 4], digits[byte & 15]};
  return text;
}

}  // namespace examples

#endif
