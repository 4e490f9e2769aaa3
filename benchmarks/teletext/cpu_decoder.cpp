#include "cpu_decoder.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "common/parallel.hpp"

namespace rivals {

using teletext::line_samples;
using teletext::packet_bytes;
using teletext::pattern_samples;

namespace {

#ifdef __AVX512F__
constexpr std::size_t lanes = 16;
#else
constexpr std::size_t lanes = 8;
#endif
using Floats = float __attribute__((vector_size(4 * lanes)));
using Ints = int __attribute__((vector_size(4 * lanes)));

// Enough independent sums to hide the latency of a multiply-add.
constexpr std::size_t vectors = 8;
constexpr std::size_t block = vectors * lanes;

}  // namespace

CpuDecoder::Matcher::Matcher(const teletext::Table& table) : table_(table) {
  for (std::size_t i = 0; i < table.size(); ++i) {
    const auto pattern = std::span(table.patterns).subspan(i * pattern_samples + table.start, table.width());
    rows_.push_back(static_cast<float>(std::inner_product(pattern.begin(), pattern.end(), pattern.begin(), 0)));
    for (const float sample : pattern) rows_.push_back(-2 * sample);
  }
}

void CpuDecoder::Matcher::match(std::span<const std::uint8_t> lines, std::size_t first, std::size_t count,
                                std::uint8_t* packets) const {
  const std::size_t searches = lines.size() / line_samples * count;
  const std::size_t width = table_.width();
  for (std::size_t base = 0; base < searches; base += block) {
    const std::size_t used = std::min(block, searches - base);
    std::array<std::array<Floats, vectors>, pattern_samples> x{};
    for (std::size_t s = 0; s < used; ++s) {
      const std::size_t window =
          (base + s) / count * line_samples + 8 * (first + (base + s) % count + 2) + table_.start;
      for (std::size_t j = 0; j < width; ++j) x[j][s / lanes][s % lanes] = lines[window + j];
    }

    std::array<Floats, vectors> best{};
    best.fill(Floats{} + std::numeric_limits<float>::max());
    std::array<Ints, vectors> winner{};
    const float* row = rows_.data();
    for (int i = 0; i < static_cast<int>(table_.size()); ++i, row += width + 1) {
      std::array<Floats, vectors> score{};
      for (Floats& sum : score) sum = row[0] - Floats{};
      for (std::size_t j = 0; j < width; ++j) {
        for (std::size_t v = 0; v < vectors; ++v) score[v] += x[j][v] * row[j + 1];
      }
      for (std::size_t v = 0; v < vectors; ++v) {
        winner[v] = score[v] < best[v] ? Ints{} + i : winner[v];
        best[v] = score[v] < best[v] ? score[v] : best[v];
      }
    }
    for (std::size_t s = 0; s < used; ++s) {
      packets[(base + s) / count * packet_bytes + first + (base + s) % count] =
          table_.outputs[static_cast<std::size_t>(winner[s / lanes][s % lanes])];
    }
  }
}

teletext::Bytes CpuDecoder::decode(std::span<const std::uint8_t> lines) const {
  teletext::Bytes packets(lines.size() / line_samples * packet_bytes);
  examples::parallel_ranges(lines.size() / line_samples, [&](std::size_t begin, std::size_t end) {
    const auto share = lines.subspan(begin * line_samples, (end - begin) * line_samples);
    hamming_.match(share, 0, 2, &packets[begin * packet_bytes]);
    parity_.match(share, 2, 40, &packets[begin * packet_bytes]);
  });
  return packets;
}

}  // namespace rivals
