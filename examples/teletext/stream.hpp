#ifndef GPUTOOLS_EXAMPLES_TELETEXT_STREAM_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_STREAM_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <gputools/core.hpp>
#include <span>

#include "teletext/decoder.hpp"
#include "teletext/lines.hpp"

namespace teletext {

/// Decodes any number of lines in bounded memory. The device works on later batches while the caller deals with one.
class PacketStream {
 public:
  /// `decoder` and `source` must outlive the stream.
  PacketStream(const Decoder& decoder, Schedule schedule, LineSource& source, std::size_t batch_lines);

  /// Waits for the next batch of packets, which is valid until the next call. It is empty after the last.
  /// If the source fails, its exception is thrown once all that it gave before has been returned.
  std::span<const std::uint8_t> next();

 private:
  struct Batch {
    gputools::HostBuffer<std::uint8_t> lines;
    gputools::HostBuffer<std::uint8_t> packets;
    std::size_t count = 0;
    gputools::Future<void> done;
  };

  void start_batch();

  const Decoder& decoder_;
  Schedule schedule_;
  LineSource& source_;
  std::size_t batch_lines_;
  std::array<Batch, 3> batches_;  // one with the host, and two with the device so that it never runs dry
  std::size_t started_ = 0;
  std::size_t finished_ = 0;
  bool source_ended_ = false;
  std::exception_ptr source_error_;
};

}  // namespace teletext

#endif
