#ifndef GPUTOOLS_EXAMPLES_TELETEXT_FORMAT_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_FORMAT_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace teletext {

using Bytes = std::vector<std::uint8_t>;

/// A line has one sample for each bit of 46 bytes: three that lead in, the packet, and one of padding.
inline constexpr std::size_t line_samples = 368;

/// What a line decodes to: two bytes of address and forty of data.
inline constexpr std::size_t packet_bytes = 42;

/// A pattern covers a byte and its two neighbours.
inline constexpr std::size_t pattern_samples = 24;

/// The Hamming 8/4 code word for each value of four bits.
inline constexpr std::array<std::uint8_t, 16> code_words{0x15, 0x02, 0x49, 0x5e, 0x64, 0x73, 0x38, 0x2f,
                                                         0xd0, 0xc7, 0x8c, 0x9b, 0xa1, 0xb6, 0xfd, 0xea};

/// The four bits that a code word stands for, or 16 for any other byte.
inline std::size_t nibble(std::uint8_t byte) {
  return static_cast<std::size_t>(std::find(code_words.begin(), code_words.end(), byte) - code_words.begin());
}

/// How to choose each byte's table.
enum class Schedule {
  plain,  ///< As if every line were a row of text.
  row,    ///< By the row that the line's address names.
};

}  // namespace teletext

#endif
