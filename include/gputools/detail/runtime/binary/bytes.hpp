#ifndef GPUTOOLS_DETAIL_RUNTIME_BINARY_BYTES_HPP
#define GPUTOOLS_DETAIL_RUNTIME_BINARY_BYTES_HPP

#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace gputools::detail {

[[noreturn]] inline void fail_binary(Pieces reason) {
  fail(ErrorCode::invalid_binary, {"from_binary: ", concat(reason)});
}

/// Appends little-endian 64-bit numbers, and texts after their lengths.
class ByteWriter {
 public:
  explicit ByteWriter(std::string_view magic) : bytes_(magic) {}

  [[gnu::noinline]] void number(std::uint64_t value) { bytes_.append(reinterpret_cast<const char*>(&value), 8); }

  [[gnu::noinline]] void text(std::string_view value) {
    number(value.size());
    bytes_ += value;
  }

  [[nodiscard]] std::string& bytes() noexcept { return bytes_; }

 private:
  std::string bytes_;
};

/// Reads fields in order, and throws `invalid_binary` rather than read past the end.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, const char* what) : bytes_(bytes), what_(what) {}

  [[gnu::noinline]] std::string_view take(std::uint64_t size) {
    if (size > left()) {
      fail_binary({"the ", what_, " is cut short or damaged: it has ", bytes_.size(), " bytes, but refers to ", size,
                   " at offset ", position_});
    }
    position_ += static_cast<std::size_t>(size);
    return bytes_.substr(position_ - static_cast<std::size_t>(size), static_cast<std::size_t>(size));
  }

  /// A little-endian number of `size` bytes.
  [[gnu::noinline]] std::uint64_t number(std::size_t size = 8) {
    std::uint64_t value = 0;
    std::memcpy(&value, take(size).data(), size);
    return value;
  }

  std::string_view text() { return take(number()); }

  ByteReader& seek(std::uint64_t position) {
    position_ = 0;
    take(position);
    return *this;
  }

  [[nodiscard]] std::size_t position() const noexcept { return position_; }
  [[nodiscard]] std::size_t left() const noexcept { return bytes_.size() - position_; }

 private:
  std::string_view bytes_;
  const char* what_;
  std::size_t position_ = 0;
};

}  // namespace gputools::detail

#endif
