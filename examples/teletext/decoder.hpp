#ifndef GPUTOOLS_EXAMPLES_TELETEXT_DECODER_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_DECODER_HPP

#include <cstddef>
#include <cstdint>
#include <gputools/core.hpp>
#include <span>
#include <string>

#include "teletext/format.hpp"
#include "teletext/table.hpp"

namespace teletext {

/// How the work is laid out on a device. Every choice gives the same bytes.
struct Tuning {
  std::size_t group_size;   ///< Work items in a group.
  std::size_t lanes;        ///< Searches that a work item makes at once: 2, 4, 8 or 16.
  std::size_t stage;        ///< Patterns in local memory at a time: a multiple of 8.
  std::size_t slices;       ///< Groups that share one search, when the lines are few.
  std::size_t few_lines;    ///< The most lines that count as few.
  std::size_t batch_lines;  ///< Lines that are worth sending at once.

  /// What suits `device`.
  static Tuning of(const gputools::Device& device);
};

/// Turns lines into packets on one device, where it keeps the tables. Threads may share it.
class Decoder {
 public:
  /// The most lines in one call, which keeps the kernels' indices within 32 bits.
  static constexpr std::size_t max_lines = std::size_t{1} << 23;

  Decoder(const gputools::Device& device, const Tables& tables) : Decoder(device, tables, Tuning::of(device)) {}
  Decoder(const gputools::Device& device, const Tables& tables, const Tuning& tuning);

  /// Decodes whole lines, and waits for their packets.
  [[nodiscard]] Bytes decode(std::span<const std::uint8_t> lines, Schedule schedule) const;

  /// Queues the decoding of whole lines that are on the device, in a run of `program()`. Returns their packets.
  [[nodiscard]] gputools::Buffer<std::uint8_t> enqueue(gputools::Scope& gpu, const gputools::Slice<std::uint8_t>& lines,
                                                       Schedule schedule) const;

  /// The device, its back end, and whether the kernels came from the cache.
  [[nodiscard]] std::string describe() const;

  [[nodiscard]] const gputools::Program& program() const { return program_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }

 private:
  // These two mirror the kernels' own.
  enum class Pass : std::uint32_t { plain, address, row };
  struct TableLayout {
    std::uint32_t start, width, size, first_quad, first_output;
  };

  using ByteSlice = gputools::Slice<std::uint8_t>;
  void search_many(gputools::Scope& gpu, Pass pass, const ByteSlice& lines, const ByteSlice& packets) const;
  void search_few(gputools::Scope& gpu, Pass pass, const ByteSlice& lines, const ByteSlice& packets) const;

  Tuning tuning_;
  gputools::Program program_;
  gputools::Buffer<TableLayout> layouts_;
  gputools::Buffer<float> rows_;
  gputools::Buffer<std::uint8_t> outputs_;
};

}  // namespace teletext

#endif
