#include "edges.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <system_error>

#include "common/text_file.hpp"

namespace graph {

std::vector<Id> parse_edges(std::string_view text) {
  std::vector<Id> ends;
  examples::for_each_line(text, [&](const examples::Line& line) {
    constexpr std::string_view blanks = " \t";
    const std::size_t before = ends.size();
    std::string_view rest = line.text;
    for (;;) {
      rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
      if (rest.empty() || rest.starts_with('#')) break;
      const std::string_view word = rest.substr(0, rest.find_first_of(blanks));
      const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), ends.emplace_back());
      if (error != std::errc() || end != word.data() + word.size()) {
        throw line.error("expected two ids, which are whole numbers below 2^64 with spaces or tabs between them");
      }
      rest.remove_prefix(word.size());
    }
    if (const std::size_t count = ends.size() - before; count != 0 && count != 2) {
      throw line.error("expected two ids, got " + std::to_string(count));
    }
  });
  if (ends.empty()) throw std::runtime_error("holds no edges");
  return ends;
}

std::vector<Id> read_edges(const std::string& path) { return examples::parse_file(path, 8, parse_edges); }

}  // namespace graph
