#include "teletext/decoder.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <gputools/gputools.hpp>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/sha256.hpp"
#include "reference.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "teletext/page.hpp"
#include "teletext/stream.hpp"

using namespace teletext;
using examples::sha256_hex;
using reference::generated_tables;
using reference::random_bytes;

namespace {

// Calls `check` with each pair of kernels, for many lines and for few, on each back end of each device.
template <typename Check>
void with_every_decoder(const Tables& tables, const Check& check) {
  for (const gputools::Device& device : support::every_device()) {
    for (const std::size_t few_lines : {std::size_t{0}, std::size_t{10000}}) {
      // A CPU never takes that path by itself, and would need seconds for it with a table of full size.
      if (few_lines > 0 && !device.is_gpu() && tables.hamming.size() > 1000) continue;
      Tuning tuning = Tuning::of(device);
      tuning.few_lines = few_lines;
      const Decoder decoder(device, tables, tuning);
      INFO(decoder.describe() << (few_lines == 0 ? ", search_many" : ", search_few"));
      check(decoder);
    }
  }
}

void check_against_reference(const Tables& tables, const Bytes& lines) {
  const Bytes plain = reference::decode(lines, tables, Schedule::plain);
  const Bytes by_row = reference::decode(lines, tables, Schedule::row);
  with_every_decoder(tables, [&](const Decoder& decoder) {
    CHECK(sha256_hex(decoder.decode(lines, Schedule::plain)) == sha256_hex(plain));
    CHECK(sha256_hex(decoder.decode(lines, Schedule::row)) == sha256_hex(by_row));
  });
}

std::size_t differences(const Bytes& a, const Bytes& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), std::size_t{0}, std::plus(), std::not_equal_to());
}

// The generated tables, but each pattern stands for eight bits of its own index.
Tables index_tables(int shift) {
  Tables tables = generated_tables();
  for (Table* table : {&tables.hamming, &tables.parity}) {
    for (std::size_t i = 0; i < table->size(); ++i) table->outputs[i] = static_cast<std::uint8_t>(i >> shift);
  }
  return tables;
}

struct KnownAnswer {
  int noise;
  std::size_t wrong_bytes;
  std::size_t index_sum;
  int distance_sum;
  const char* hash;
};

constexpr std::array<KnownAnswer, 3> known_answers{{
    {0, 0, 24055189, 6106434, "8fabb430075eb2957fca99805d3e9ee1020b849d4305765955705df9671dce90"},
    {16, 22, 24028260, 11408360, "d3439e271f4e5a0c2fbc9f77d0ed9b724422c2759a426dce46e5e68cc0b2e09b"},
    {32, 838, 23838278, 24596328, "4e1aa49c6cce13ee8c2b1b652c0fe754c2dfe75b6620266f51fefcdd6112b825"},
}};

}  // namespace

TEST_CASE("The generator makes the known tables and lines") {
  const Tables& tables = generated_tables();
  CHECK(sha256_hex(reference::table_file(tables.hamming)) ==
        "888600fc551f26a7741a1ac166083b0e85d98639e8a194d893d90dab2da37f3d");
  CHECK(sha256_hex(reference::table_file(tables.parity)) ==
        "f170cf8eb29deee0ca2475b85af1d9ac42b9d41d66d1c019abe1a879d5a6e42b");
  CHECK(sha256_hex(reference::table_file(tables.full)) ==
        "b32f2e2b0408508aed3c0d36b26560a1637aa2c42b31505b7c13ae49ab439e40");
  CHECK(sha256_hex(record(generate_packets(100), 16)) ==
        "ec04baed9cb5fdd071443268745545fec092aa3871d8e79235296bda5ab146ea");
}

TEST_CASE("The plain schedule gives the known bytes at each level of noise") {
  const Bytes sent = generate_packets(100);
  with_every_decoder(generated_tables(), [&](const Decoder& decoder) {
    for (const KnownAnswer& known : known_answers) {
      const Bytes received = decoder.decode(record(sent, known.noise), Schedule::plain);
      CHECK(sha256_hex(received) == known.hash);
      CHECK(differences(sent, received) == known.wrong_bytes);
    }
  });
}

TEST_CASE("The full table in place of parity gives the known bytes") {
  const Bytes sent = generate_packets(100);
  const Tables& tables = generated_tables();
  with_every_decoder({tables.hamming, tables.full, tables.full}, [&](const Decoder& decoder) {
    const Bytes received = decoder.decode(record(sent, 16), Schedule::plain);
    CHECK(sha256_hex(received) == "f0ef2e3ac22d0976e947f787a2a5724231461215a5efcf64d8c059949279b8c8");
    CHECK(differences(sent, received) == 30);
  });
}

TEST_CASE("The searches find the known patterns at the known distances") {
  const Tables& tables = generated_tables();
  const Tables high_tables = index_tables(8);
  with_every_decoder(index_tables(0), [&](const Decoder& low) {
    const Decoder high(low.program().device(), high_tables, low.tuning());
    const auto winners = [&](const Bytes& lines) {
      const Bytes low_bits = low.decode(lines, Schedule::plain);
      const Bytes high_bits = high.decode(lines, Schedule::plain);
      std::vector<std::size_t> indices;
      for (std::size_t i = 0; i < low_bits.size(); ++i) indices.push_back(high_bits[i] * 256U + low_bits[i]);
      return indices;
    };
    for (const KnownAnswer& known : known_answers) {
      const Bytes lines = record(generate_packets(100), known.noise);
      // The answers count the hamming search of byte 2, which the decoder makes only if that is moved to byte 1.
      Bytes moved = lines;
      std::rotate(moved.begin(), moved.begin() + 8, moved.end());
      const std::vector<std::size_t> kept = winners(lines);
      const std::vector<std::size_t> overwritten = winners(moved);

      std::vector<std::size_t> indices;
      std::vector<int> distances;
      for (std::size_t line = 0; line < 100; ++line) {
        const auto add = [&](std::size_t byte, const Table& table, std::size_t index) {
          indices.push_back(index);
          distances.push_back(reference::distance(&lines[line * line_samples], byte, table, index));
        };
        for (std::size_t byte = 0; byte < packet_bytes; ++byte) {
          if (byte == 2) add(byte, tables.hamming, overwritten[line * packet_bytes + 1]);
          add(byte, byte < 2 ? tables.hamming : tables.parity, kept[line * packet_bytes + byte]);
        }
      }
      CHECK(std::accumulate(indices.begin(), indices.end(), std::size_t{0}) == known.index_sum);
      CHECK(std::accumulate(distances.begin(), distances.end(), 0) == known.distance_sum);
      if (known.noise != 16) continue;
      indices.resize(6);
      distances.resize(3);
      CHECK(indices == std::vector<std::size_t>{18741, 1591, 18576, 4548, 5169, 5492});
      CHECK(distances == std::vector{1862, 2342, 2344});
    }
  });
}

TEST_CASE("Both schedules equal the reference for every kind of row, and for addresses that are not code words") {
  // The hamming table's first entries are copied into the lines, so that each line has the address meant for it.
  Tables tables = reference::small_tables();
  std::copy(code_words.begin(), code_words.end(), tables.hamming.outputs.begin());
  constexpr std::size_t not_a_code_word = 16;
  tables.hamming.outputs[not_a_code_word] = 0x00;
  const Bytes marks = random_bytes(17 * 8, 1);
  const auto mark = [&](std::size_t value, std::uint8_t* byte_samples) {
    std::copy_n(&marks[value * 8], 8, byte_samples);
  };
  tables.hamming.patterns = random_bytes(tables.hamming.patterns.size(), 2);
  for (std::size_t i = 0; i < tables.hamming.size(); ++i) {
    std::uint8_t* pattern = &tables.hamming.patterns[i * pattern_samples];
    std::fill_n(pattern, 8, 128);
    std::fill_n(pattern + 16, 8, 128);
    if (i <= not_a_code_word) mark(i, pattern + 8);
  }

  Bytes lines;
  Bytes headers;
  const auto add_line = [&](std::size_t v0, std::size_t v1, std::size_t v2) {
    Bytes line = random_bytes(line_samples, lines.size());
    std::uint8_t* byte_samples = &line[24];
    for (const std::size_t value : {v0, v1, v2}) {
      mark(value, byte_samples);
      byte_samples += 8;
      headers.push_back(tables.hamming.outputs[value]);
    }
    for (const std::uint8_t sample : line) lines.push_back(sample);
  };
  for (std::size_t row = 0; row < 32; ++row) {
    for (const std::size_t magazine : {0U, 1U, 7U}) add_line(magazine + row % 2 * 8, row / 2, 2);
  }
  for (std::size_t value = 0; value <= not_a_code_word; ++value) {
    add_line(8, 13, value);  // row 27
    add_line(0, 15, value);  // row 30 of magazine 8
    add_line(not_a_code_word, value, 0);
    add_line(value, not_a_code_word, 0);
  }
  Bytes found;
  for (std::size_t i = 0; i < headers.size(); ++i) {
    found.push_back(reference::nearest(&lines[i / 3 * line_samples], i % 3, tables.hamming));
  }
  REQUIRE(found == headers);
  check_against_reference(tables, lines);
}

TEST_CASE("The lowest index wins a tie, for any start and end, and at the extremes of distance") {
  // With samples of only 0 and 255, nearly every search has many winners.
  const auto extremes = [](std::size_t count, std::uint64_t seed) {
    Bytes samples = random_bytes(count, seed);
    for (std::uint8_t& sample : samples) sample = sample < 128 ? 0 : 255;
    return samples;
  };
  const auto table = [&](std::size_t start, std::size_t end, std::size_t size) {
    return Table{start, end, extremes(size * pattern_samples, size), random_bytes(size, size + 1)};
  };
  Tables tables{table(0, 24, 523), table(21, 24, 2100), table(0, 1, 1)};
  for (std::size_t i = 0; i < tables.hamming.size(); i += 4) tables.hamming.outputs[i] = code_words[i / 4 % 16];
  Bytes lines = extremes(13 * line_samples, 3);
  std::fill_n(lines.begin(), line_samples, 0);
  std::fill_n(lines.begin() + line_samples, line_samples, 255);
  check_against_reference(tables, lines);

  // The largest scores of all, which differ by one.
  std::fill(tables.hamming.patterns.begin(), tables.hamming.patterns.end(), 255);
  tables.hamming.patterns[519 * pattern_samples + 23] = 254;
  std::fill_n(lines.begin() + 2 * line_samples, line_samples, 254);
  check_against_reference(tables, lines);
}

TEST_CASE("No lines give no packets, and part of a line is refused") {
  with_every_decoder(reference::small_tables(), [](const Decoder& decoder) {
    CHECK(decoder.decode({}, Schedule::row).empty());
    CHECK_THROWS_WITH(decoder.decode(Bytes(369), Schedule::row), ContainsSubstring("got 369 samples"));
  });
}

TEST_CASE("A stream gives the same packets whatever the size of its batches") {
  const Bytes lines = random_bytes(24 * line_samples, 4);
  const Tables tables = reference::small_tables();
  const Bytes expected = reference::decode(lines, tables, Schedule::row);
  with_every_decoder(tables, [&](const Decoder& decoder) {
    for (const std::size_t batch_lines : {1U, 5U, 8U, 23U, 24U, 1000U}) {
      RepeatedLines source(lines, 24);
      PacketStream stream(decoder, Schedule::row, source, batch_lines);
      Bytes received;
      for (auto packets = stream.next(); !packets.empty(); packets = stream.next()) {
        received.insert(received.end(), packets.begin(), packets.end());
      }
      CHECK(sha256_hex(received) == sha256_hex(expected));
      CHECK(stream.next().empty());
    }
  });
}

TEST_CASE("A page runs from its header to the next in its magazine, and shows no control codes") {
  Page page;
  const auto add = [&](std::size_t magazine, std::size_t row, std::string text) {
    text.resize(40, ' ');
    Bytes packet{code_words[magazine + row % 2 * 8], code_words[row / 2]};
    for (const char c : text) packet.push_back(static_cast<std::uint8_t>(c | 0x80));
    page.add(packet);
  };
  add(1, 3, "earlier page");
  add(1, 0, "12345678Header");
  add(2, 1, "other magazine");
  add(1, 1,
      "\x1b[2J\x11"
      "abAB\x07"
      "ab");
  add(1, 0, "12345678Later");
  add(1, 2, "later page");
  const std::string text = page.text();
  CHECK_THAT(text, ContainsSubstring("|        Header ") && ContainsSubstring("| [2J ##AB ab "));
  CHECK_THAT(text, !ContainsSubstring("page") && !ContainsSubstring("other") && !ContainsSubstring("Later"));
}
