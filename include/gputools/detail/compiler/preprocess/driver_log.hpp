#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_DRIVER_LOG_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_DRIVER_LOG_HPP

#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail {

/// A `#line` that `flatten_for_opencl` wrote.
struct LineMarker {
  std::size_t next_line = 0;  ///< The line after it, counted in the whole text.
  std::uint32_t number = 0;   ///< What it calls that line.
  std::string_view name{};    ///< A string literal.
};

inline List<LineMarker> find_line_markers(std::string_view text) {
  List<LineMarker> markers;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size() < text.size() ? line.size() + 1 : line.size());
    if (!line.starts_with("#line ")) continue;
    line.remove_prefix(6);
    const std::size_t name = line.find(" \"");
    if (name == std::string_view::npos || line_number(line.substr(0, name)) == no_line_number) continue;
    markers.push_back({number + 1, line_number(line.substr(0, name)), line.substr(name + 1)});
  }
  return markers;
}

/// NVIDIA's OpenCL ignores `#line` in its messages, which say `<kernel>:N` for line N of the `flattened` text. Gives
/// `log` with the user's files and lines in their place.
inline std::string restore_places(std::string_view log, std::string_view flattened) {
  constexpr std::string_view label = "<kernel>:";
  if (log.find(label) == std::string_view::npos) return std::string(log);
  const List<LineMarker> markers = find_line_markers(flattened);
  std::string out;
  for (std::size_t at = log.find(label); at != std::string_view::npos; at = log.find(label)) {
    std::size_t end = at + label.size();
    while (end < log.size() && is_decimal_digit(log[end])) ++end;
    const std::uint32_t line = line_number(log.substr(at + label.size(), end - at - label.size()));
    const LineMarker* last = nullptr;
    for (const LineMarker& marker : markers) {
      if (line != no_line_number && marker.next_line <= line) last = &marker;
    }
    out += log.substr(0, last == nullptr ? end : at);
    if (last != nullptr) append(out, {literal_contents(last->name), ':', last->number + (line - last->next_line)});
    log.remove_prefix(end);
  }
  out += log;
  return out;
}

}  // namespace gputools::detail

#endif
