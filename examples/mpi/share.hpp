#ifndef GPUTOOLS_EXAMPLES_MPI_SHARE_HPP
#define GPUTOOLS_EXAMPLES_MPI_SHARE_HPP

#include <cstddef>
#include <cstdint>
#include <span>

#include "teletext/lines.hpp"

namespace cluster {

/// One rank's lines. Batches are dealt to the ranks in turn, so that a round of them is one stretch of the output.
class Share final : public teletext::LineSource {
 public:
  /// `whole` has a known size, and outlives the share.
  Share(teletext::Recording& whole, std::size_t batch_lines, std::size_t rank, std::size_t ranks)
      : whole_(whole), batch_lines_(batch_lines), rank_(rank), ranks_(ranks) {}

  /// Reads the next batch, for which `room` must be large enough.
  std::size_t read(std::span<std::uint8_t> room) override {
    whole_.seek((round_++ * ranks_ + rank_) * batch_lines_);
    return whole_.read(room.first(batch_lines_ * teletext::line_samples));
  }

 private:
  teletext::Recording& whole_;
  std::size_t batch_lines_;
  std::size_t rank_;
  std::size_t ranks_;
  std::uint64_t round_ = 0;
};

}  // namespace cluster

#endif
