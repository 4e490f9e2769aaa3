#ifndef GPUTOOLS_EXAMPLES_COMMON_TABLE_HPP
#define GPUTOOLS_EXAMPLES_COMMON_TABLE_HPP

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace examples {

/// Rows of cells.
using Table = std::vector<std::vector<std::string>>;

/// The table as lines of text, with its columns lined up.
inline std::string aligned(const Table& table) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += row[i];
      if (i + 1 < row.size()) text.append(widths[i] + 2 - row[i].size(), ' ');
    }
    text += '\n';
  }
  return text;
}

}  // namespace examples

#endif
