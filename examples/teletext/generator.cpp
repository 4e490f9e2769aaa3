#include "teletext/generator.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <string_view>

#include "common/splitmix64.hpp"

namespace teletext {
namespace {

constexpr int unknown_level = 1;

int level_of(std::size_t bits, std::size_t position) { return (bits >> position & 1) != 0 ? 2 : 0; }

std::uint8_t with_parity(unsigned code) {
  return static_cast<std::uint8_t>(std::popcount(code) % 2 == 0 ? code | 0x80 : code);
}

void append_samples(std::span<const int> levels, int noise, examples::SplitMix64& random, Bytes& samples) {
  // A position before the first wraps around, and so is past the last too.
  const auto level = [&](std::size_t j) { return j < levels.size() ? levels[j] : unknown_level; };
  for (std::size_t j = 0; j < levels.size(); ++j) {
    const int blurred = level(j - 2) + 4 * level(j - 1) + 6 * level(j) + 4 * level(j + 1) + level(j + 2);
    const int error = static_cast<int>(random() % static_cast<std::uint64_t>(2 * noise + 1)) - noise;
    samples.push_back(static_cast<std::uint8_t>(std::clamp(32 + 6 * blurred + error, 0, 255)));
  }
}

// Each of `values` between every setting of its neighbours' bits from `start` to `end`.
Table generate_table(std::span<const std::uint8_t> values, std::size_t start, std::size_t end, std::uint64_t seed) {
  examples::SplitMix64 random(seed);
  Table table{start, end, {}, {}};
  std::array<int, pattern_samples> levels{};
  levels.fill(unknown_level);
  for (const std::uint8_t value : values) {
    for (std::size_t before = 0; before < 256; before += std::size_t{1} << start) {
      for (std::size_t after = 0; after < std::size_t{1} << (end - 16); ++after) {
        for (std::size_t j = start; j < end; ++j)
          levels[j] = level_of(before | std::size_t{value} << 8 | after << 16, j);
        append_samples(levels, 2, random, table.patterns);
        table.outputs.push_back(value);
      }
    }
  }
  return table;
}

}  // namespace

Tables generate_tables() {
  std::array<std::uint8_t, 128> characters{};
  for (unsigned code = 0; code < characters.size(); ++code) characters[code] = with_parity(code);
  std::array<std::uint8_t, 256> all_bytes{};
  std::iota(all_bytes.begin(), all_bytes.end(), std::uint8_t{0});
  return {generate_table(code_words, 1, 20, 1), generate_table(characters, 4, 18, 2),
          generate_table(all_bytes, 3, 19, 3)};
}

Bytes generate_packets(std::size_t count) {
  constexpr std::string_view message = "GPUTOOLS teletext test 0123456789 (ok?) ";
  Bytes packets;
  for (std::size_t line = 0; line < count; ++line) {
    const std::size_t address = 1 + 8 * (1 + line % 25);
    packets.push_back(code_words[address % 16]);
    packets.push_back(code_words[address / 16]);
    for (std::size_t column = 0; column < message.size(); ++column) {
      packets.push_back(with_parity(static_cast<unsigned>(message[(line + column) % message.size()])));
    }
  }
  return packets;
}

Bytes record(std::span<const std::uint8_t> packets, int noise) {
  examples::SplitMix64 random(4);
  std::array<std::uint8_t, line_samples / 8> bytes{0x55, 0x55, 0x27};
  std::array<int, line_samples> levels{};
  Bytes lines;
  for (; packets.size() >= packet_bytes; packets = packets.subspan(packet_bytes)) {
    std::copy_n(packets.begin(), packet_bytes, bytes.begin() + 3);
    for (std::size_t j = 0; j < line_samples; ++j) levels[j] = level_of(bytes[j / 8], j % 8);
    append_samples(levels, noise, random, lines);
  }
  return lines;
}

}  // namespace teletext
