#ifndef GPUTOOLS_DETAIL_RUNTIME_TRACE_EVENT_HPP
#define GPUTOOLS_DETAIL_RUNTIME_TRACE_EVENT_HPP

// One stretch of time on one track, and its text in Chrome's trace event format.

#include <gputools/detail/compiler/text/text.hpp>
#include <gputools/detail/support/message.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::tracing {

using Clock = std::chrono::steady_clock;

struct Event {
  const char* category = "";
  std::string name{};
  std::size_t bytes = 0;                ///< Of a transfer, a copy or a fill.
  std::array<std::size_t, 3> groups{};  ///< Of a kernel, as is the next.
  std::array<std::size_t, 3> group_size{};
  Clock::time_point start{};
  Clock::time_point end{};
};

/// Appends `text` as the inside of a JSON string. A byte that is not part of UTF-8 becomes U+FFFD.
inline void append_escaped(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const std::size_t length = first < 0x80 ? 1 : utf8_length(text);
    if (length == 0) {
      out += "\\ufffd";
    } else if (first < 0x20 || first == 0x7F) {
      append(out, {"\\u00", "01234567"[first / 16], "0123456789abcdef"[first % 16]});
    } else {
      if (first == '"' || first == '\\') out += '\\';
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

/// In microseconds, with three decimals.
inline std::string microseconds(Clock::duration time) {
  const std::int64_t count = std::chrono::nanoseconds(time).count();
  std::string text = std::to_string(count / 1000 * 10000 + 1000 + count % 1000);
  text[text.size() - 4] = '.';
  return count < 1000 ? '0' + text : text;
}

/// Times count from the steady clock's own start, so that the traces of one machine's processes line up.
inline void append_json(std::string& out, const Event& event, int process, int track) {
  out += R"({"ph":"X","name":")";
  append_escaped(out, event.name);
  append(out, {R"(","cat":")", event.category, R"(","pid":)", process, R"(,"tid":)", track, R"(,"ts":)",
               microseconds(event.start.time_since_epoch()), R"(,"dur":)", microseconds(event.end - event.start)});
  if (const auto [x, y, z] = event.groups; x != 0) {
    const auto [width, height, depth] = event.group_size;
    append(out,
           {R"(,"args":{"groups":[)", x, ',', y, ',', z, R"(],"group_size":[)", width, ',', height, ',', depth, "]}"});
  } else if (event.bytes != 0) {
    append(out, {R"(,"args":{"bytes":)", event.bytes, '}'});
  }
  out += '}';
}

inline void append_track_name(std::string& out, std::string_view name, int process, int track) {
  append(out, {R"({"ph":"M","name":"thread_name","pid":)", process, R"(,"tid":)", track, R"(,"args":{"name":")"});
  append_escaped(out, name);
  out += R"("}})";
}

}  // namespace gputools::detail::tracing

#endif
