#include "teletext/page.hpp"

#include "teletext/format.hpp"

namespace teletext {
namespace {

constexpr std::size_t columns = 40;

// A recording usually starts within a page, so the next header is worth waiting for, but not for ever.
constexpr std::size_t packets_to_search = 10000;

std::string row_text(std::span<const std::uint8_t> bytes) {
  std::string text(columns - bytes.size(), ' ');
  bool graphics = false;
  for (const std::uint8_t byte : bytes) {
    const char code = static_cast<char>(byte & 0x7f);
    if (code < 0x20 && (code & 0x08) == 0) graphics = (code & 0x10) != 0;
    if (code <= 0x20) {
      text += ' ';
    } else {
      text += code == 0x7f || (graphics && (code & 0x20) != 0) ? '#' : code;
    }
  }
  return text;
}

}  // namespace

void Page::add(std::span<const std::uint8_t> packets) {
  for (; !packets.empty() && !complete_; packets = packets.subspan(packet_bytes)) {
    complete_ = ++packets_seen_ == packets_to_search;
    const std::size_t low = nibble(packets[0]);
    const std::size_t row = (low + 16 * nibble(packets[1])) / 8;
    if (low == 16 || row >= rows_.size()) continue;

    if (!magazine_) magazine_ = low % 8;
    if (low % 8 != magazine_) continue;
    if (row == 0) {
      complete_ = !rows_[0].empty();
      if (complete_) break;
      rows_ = {};
    }
    // A header starts with its page number and control bits.
    if (rows_[row].empty()) rows_[row] = row_text(packets.first(packet_bytes).subspan(row == 0 ? 10 : 2));
  }
}

std::string Page::text() const {
  const std::string edge = '+' + std::string(columns, '-') + "+\n";
  std::string text = edge;
  for (const std::string& row : std::span(rows_).subspan(rows_[0].empty() ? 1 : 0)) {
    text += '|' + row + std::string(columns - row.size(), ' ') + "|\n";
  }
  return text + edge;
}

}  // namespace teletext
