#ifndef GPUTOOLS_BENCHMARKS_TELETEXT_CPU_DECODER_HPP
#define GPUTOOLS_BENCHMARKS_TELETEXT_CPU_DECODER_HPP

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "teletext/table.hpp"

namespace rivals {

/// The plain schedule in C++, with vector instructions and on every core.
class CpuDecoder {
 public:
  explicit CpuDecoder(const teletext::Tables& tables) : hamming_(tables.hamming), parity_(tables.parity) {}

  [[nodiscard]] teletext::Bytes decode(std::span<const std::uint8_t> lines) const;

 private:
  class Matcher {
   public:
    explicit Matcher(const teletext::Table& table);

    /// Decodes `count` bytes of each packet, from byte `first` on.
    void match(std::span<const std::uint8_t> lines, std::size_t first, std::size_t count, std::uint8_t* packets) const;

   private:
    teletext::Table table_;
    std::vector<float> rows_;  // p.p and then -2p, for each pattern p
  };

  Matcher hamming_;
  Matcher parity_;
};

}  // namespace rivals

#endif
