#ifndef GPUTOOLS_TESTS_TELETEXT_REFERENCE_HPP
#define GPUTOOLS_TESTS_TELETEXT_REFERENCE_HPP

// The decoder as its definition reads, with no thought for speed, and data to try it on.

#include <climits>
#include <cstddef>
#include <cstdint>
#include <span>

#include "common/splitmix64.hpp"
#include "teletext/format.hpp"
#include "teletext/generator.hpp"
#include "teletext/table.hpp"

namespace teletext::reference {

inline int distance(const std::uint8_t* line, std::size_t byte, const Table& table, std::size_t entry) {
  const std::uint8_t* pattern = &table.patterns[entry * pattern_samples];
  int sum = 0;
  for (std::size_t j = table.start; j < table.end; ++j) {
    const int difference = line[8 * (byte + 2) + j] - pattern[j];
    sum += difference * difference;
  }
  return sum;
}

inline std::uint8_t nearest(const std::uint8_t* line, std::size_t byte, const Table& table) {
  int least = INT_MAX;
  std::uint8_t output = 0;
  for (std::size_t entry = 0; entry < table.size(); ++entry) {
    if (const int d = distance(line, byte, table, entry); d < least) {
      least = d;
      output = table.outputs[entry];
    }
  }
  return output;
}

inline void decode_line(const std::uint8_t* line, const Tables& tables, Schedule schedule, std::uint8_t* packet) {
  const auto search = [&](std::size_t first, std::size_t last, const Table& table) {
    for (std::size_t byte = first; byte <= last; ++byte) packet[byte] = nearest(line, byte, table);
  };
  search(0, 2, tables.hamming);
  const std::size_t v0 = nibble(packet[0]);
  const std::size_t v1 = nibble(packet[1]);
  const std::size_t v2 = nibble(packet[2]);
  const std::size_t row = v0 < 16 && v1 < 16 ? (v0 + 16 * v1) >> 3 : SIZE_MAX;
  if (schedule == Schedule::plain || (row >= 1 && row <= 25)) {
    search(2, 41, tables.parity);
  } else if (row == 0) {
    search(3, 9, tables.hamming);
    search(10, 41, tables.parity);
  } else if (row == 27 && v2 < 4) {
    search(3, 39, tables.hamming);
    search(40, 41, tables.full);
  } else if (row == 30 && v0 % 8 == 0) {
    search(3, 8, tables.hamming);
    search(9, 21, v2 == 2 || v2 == 3 ? tables.hamming : tables.full);
    search(22, 41, tables.parity);
  } else {
    search(3, 41, tables.full);
  }
}

inline Bytes decode(std::span<const std::uint8_t> lines, const Tables& tables, Schedule schedule) {
  Bytes packets(lines.size() / line_samples * packet_bytes);
  for (std::size_t i = 0; i < lines.size() / line_samples; ++i) {
    decode_line(&lines[i * line_samples], tables, schedule, &packets[i * packet_bytes]);
  }
  return packets;
}

/// The file that holds `table`. Each output is followed by `outlen - 1` bytes that mean nothing.
inline Bytes table_file(const Table& table, std::size_t outlen = 1) {
  Bytes file;
  for (const std::size_t field : {pattern_samples, outlen, table.size()}) {
    for (int shift = 24; shift >= 0; shift -= 8) file.push_back(static_cast<std::uint8_t>(field >> shift));
  }
  for (const std::size_t field : {table.start, table.end}) file.push_back(static_cast<std::uint8_t>(field));
  for (const std::uint8_t sample : table.patterns) file.push_back(sample);
  for (const std::uint8_t output : table.outputs) {
    file.push_back(output);
    file.resize(file.size() + outlen - 1, 0xee);
  }
  return file;
}

inline Bytes random_bytes(std::size_t count, std::uint64_t seed) {
  examples::SplitMix64 random(seed);
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return bytes;
}

inline const Tables& generated_tables() {
  static const Tables tables = generate_tables();
  return tables;
}

/// A random part of each generated table, which the reference can search quickly.
inline Tables small_tables() {
  const auto sample = [](const Table& whole, std::size_t size) {
    examples::SplitMix64 random(size);
    Table part{whole.start, whole.end, {}, {}};
    while (part.size() < size) {
      const std::size_t entry = random() % whole.size();
      for (std::size_t j = 0; j < pattern_samples; ++j)
        part.patterns.push_back(whole.patterns[entry * pattern_samples + j]);
      part.outputs.push_back(whole.outputs[entry]);
    }
    return part;
  };
  const Tables& whole = generated_tables();
  return {sample(whole.hamming, 301), sample(whole.parity, 67), sample(whole.full, 130)};
}

}  // namespace teletext::reference

#endif
