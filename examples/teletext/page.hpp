#ifndef GPUTOOLS_EXAMPLES_TELETEXT_PAGE_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_PAGE_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace teletext {

/// The first page in a run of packets, as plain text.
class Page {
 public:
  /// Takes the page's rows from the next packets.
  void add(std::span<const std::uint8_t> packets);

  /// The rows in a frame. Colours are dropped, and block graphics are drawn as `#`.
  [[nodiscard]] std::string text() const;

 private:
  std::array<std::string, 26> rows_;
  std::optional<std::size_t> magazine_;
  std::size_t packets_seen_ = 0;
  bool complete_ = false;
};

}  // namespace teletext

#endif
