#include "teletext/table.hpp"

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>

namespace teletext {
namespace {

constexpr std::size_t header_bytes = 14;

std::uint64_t big_endian(std::span<const std::uint8_t> bytes) {
  std::uint64_t value = 0;
  for (const std::uint8_t byte : bytes) value = value << 8 | byte;
  return value;
}

}  // namespace

Table load_table(const std::filesystem::path& path) {
  using std::to_string;
  const auto bad = [&](const std::string& cause) { return std::runtime_error(path.string() + ": " + cause); };
  const auto unreadable = [&](std::error_code cause) {
    return std::system_error(cause, "cannot read " + path.string());
  };

  std::error_code error;
  const std::uint64_t file_bytes = std::filesystem::file_size(path, error);
  if (error) throw unreadable(error);
  if (file_bytes < header_bytes) throw bad("has " + to_string(file_bytes) + " bytes, but a table's header takes 14");

  std::ifstream file(path, std::ios::binary);
  const auto read = [&](std::size_t count) {
    Bytes bytes(count);
    if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(count))) {
      throw unreadable({errno, std::generic_category()});
    }
    return bytes;
  };

  const Bytes header = read(header_bytes);
  const std::uint64_t inlen = big_endian({&header[0], 4});
  const std::uint64_t outlen = big_endian({&header[4], 4});
  const std::uint64_t count = big_endian({&header[8], 4});
  const std::size_t start = header[12];
  const std::size_t end = header[13];
  if (inlen != pattern_samples) throw bad("not a table: expected inlen 24, got " + to_string(inlen));
  if (outlen == 0) throw bad("outlen is 0, so the patterns stand for nothing");
  if (count == 0) throw bad("holds no patterns (n is 0)");
  if (count > Table::max_size) {
    throw bad("has " + to_string(count) + " patterns, and the limit is " + to_string(Table::max_size));
  }
  if (start >= end || end > pattern_samples) {
    throw bad("expected start < end <= 24, got start " + to_string(start) + " and end " + to_string(end));
  }
  if (const std::uint64_t expected = header_bytes + count * (inlen + outlen); file_bytes != expected) {
    throw bad("expected a size of " + to_string(expected) + " bytes for " + to_string(count) + " patterns, got " +
              to_string(file_bytes));
  }

  Table table{start, end, read(count * pattern_samples), {}};
  for (std::size_t i = 0; i < count; ++i) {
    table.outputs.push_back(read(1).front());
    if (outlen > 1) file.ignore(static_cast<std::streamsize>(outlen - 1));
  }
  return table;
}

std::array<std::filesystem::path, 3> table_files(const std::filesystem::path& folder) {
  return {folder / "hamming.dat", folder / "parity.dat", folder / "full.dat"};
}

Tables load_tables(const std::filesystem::path& folder) {
  const auto files = table_files(folder);
  return {load_table(files[0]), load_table(files[1]), load_table(files[2])};
}

}  // namespace teletext
