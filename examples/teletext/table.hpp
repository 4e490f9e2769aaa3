#ifndef GPUTOOLS_EXAMPLES_TELETEXT_TABLE_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_TABLE_HPP

#include <array>
#include <cstddef>
#include <filesystem>

#include "teletext/format.hpp"

namespace teletext {

/// Smeared patterns, and the byte that each stands for.
struct Table {
  static constexpr std::size_t max_size = std::size_t{1} << 22;

  std::size_t start = 0;  ///< The first sample of a pattern that is compared.
  std::size_t end = 0;    ///< One past the last.
  Bytes patterns;         ///< `pattern_samples` for each entry.
  Bytes outputs;          ///< One for each entry.

  [[nodiscard]] std::size_t size() const { return outputs.size(); }
  [[nodiscard]] std::size_t width() const { return end - start; }
};

/// One table for each way that teletext protects a byte.
struct Tables {
  Table hamming;
  Table parity;
  Table full;
};

/// Reads a table in the format of vhs-teletext. Throws `std::runtime_error` with the file's name and what is wrong.
Table load_table(const std::filesystem::path& path);

/// The paths of `hamming.dat`, `parity.dat` and `full.dat` in `folder`.
std::array<std::filesystem::path, 3> table_files(const std::filesystem::path& folder);

/// Reads the three tables in `folder`.
Tables load_tables(const std::filesystem::path& folder);

}  // namespace teletext

#endif
