#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_TEXT_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_TEXT_HPP

#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/support/read_file.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail {

inline void append_utf8(std::string& out, std::uint32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  int trailing = 3;
  if (code < 0x10000) trailing = code < 0x800 ? 1 : 2;
  out += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  while (trailing-- > 0) out += static_cast<char>(0x80U | ((code >> (6 * trailing)) & 0x3FU));
}

/// The number of the line that `text` ends on.
inline std::size_t last_line_of(std::string_view text) {
  std::size_t line = 1;
  for (const char c : text) line += c == '\n' ? 1 : 0;
  return line;
}

/// `high` is the index of the high byte within each unit.
inline std::string utf16_to_utf8(std::string_view bytes, std::size_t high, std::string_view name) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    if (at + 1 >= bytes.size()) return 0;
    return static_cast<unsigned char>(bytes[at + high]) * 256U + static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string out;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10 == 0x36 && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10) + (unit(at) & 0x3FFU);
    } else if (code >> 11 == 0x1B) {
      code = 0xFFFD;
    }
    append_utf8(out, code);
  }
  if (bytes.size() % 2 != 0 && bytes.back() != '\0') {
    fail_in_source(name, last_line_of(out), {"the text is UTF-16, and ends in the middle of a character"});
  }
  return out;
}

/// The length of the UTF-8 sequence that starts `text`, or 0 if there is none.
inline std::size_t utf8_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0xC2 || lead > 0xF4) return 0;
  std::size_t length = 4;
  if (lead < 0xF0) length = lead < 0xE0 ? 2 : 3;
  for (std::size_t i = 1; i < length; ++i) {
    if (i >= text.size() || (static_cast<unsigned char>(text[i]) & 0xC0U) != 0x80) return 0;
  }
  // These start a form that is too long, a surrogate, or a code past U+10FFFF.
  const unsigned start = lead * 256U + static_cast<unsigned char>(text[1]);
  const bool is_banned = (start >= 0xE080 && start < 0xE0A0) || (start >= 0xEDA0 && start < 0xEDC0) ||
                         (start >= 0xF080 && start < 0xF090) || start >= 0xF490;
  return is_banned ? 0 : length;
}

/// Gives `bytes` as UTF-8 with `\n` after every line, whatever an editor saved: a byte order mark, UTF-16, Latin-1,
/// CRLF or CR. Trailing NULs are dropped. Throws a BuildError that names `name` for any other NUL, or too much text.
inline std::string clean_source(std::string_view bytes, std::string_view name) {
  if (bytes.size() > max_source_bytes) {
    fail_limit(name, 1, {"the source has ", bytes.size(), " bytes; the limit is ", max_source_bytes});
  }
  const auto zero = [&](std::size_t at) { return bytes[at] == '\0'; };
  const bool alternates = bytes.size() >= 4 && zero(0) == zero(2) && zero(1) == zero(3) && zero(0) != zero(1);
  std::string converted;
  if (alternates || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    const bool big_endian = alternates ? zero(0) : bytes[0] == '\xFE';
    converted = utf16_to_utf8(bytes, big_endian ? 0 : 1, name);
    bytes = converted;
  }
  // A DOS editor ends its files with Ctrl-Z.
  while (bytes.ends_with('\0') || bytes.ends_with('\x1A')) bytes.remove_suffix(1);

  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string out;
  out.reserve(bytes.size() + 1);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const char c = bytes[at];
    if (c == '\0') {
      fail_in_source(name, last_line_of(out), {"the text holds a NUL byte; is this a binary file, or UTF-32?"});
    } else if (c == '\r') {
      if (at + 1 == bytes.size() || bytes[at + 1] != '\n') out += '\n';
    } else if (static_cast<unsigned char>(c) < 0x80) {
      out += c;
    } else if (const std::size_t length = utf8_length(bytes.substr(at)); length == 0) {
      append_utf8(out, static_cast<unsigned char>(c));
    } else {
      // Joining files leaves their marks at the start of later lines.
      const std::string_view letter = bytes.substr(at, length);
      if (letter != byte_order_mark || (!out.empty() && out.back() != '\n')) out += letter;
      at += length - 1;
    }
  }
  if (out.empty() || out.back() != '\n') out += '\n';
  return out;
}

}  // namespace gputools::detail

#endif
