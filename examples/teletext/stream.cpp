#include "teletext/stream.hpp"

#include <algorithm>

namespace teletext {

PacketStream::PacketStream(const Decoder& decoder, Schedule schedule, LineSource& source, std::size_t batch_lines)
    : decoder_(decoder),
      schedule_(schedule),
      source_(source),
      batch_lines_(std::clamp<std::uint64_t>(source.size().value_or(batch_lines), 1, batch_lines)) {}

std::span<const std::uint8_t> PacketStream::next() {
  while (!source_ended_ && started_ - finished_ < batches_.size()) {
    if (started_ > finished_ && source_.stalled()) break;
    start_batch();
  }
  if (started_ == finished_) {
    if (source_error_) std::rethrow_exception(source_error_);
    return {};
  }
  Batch& batch = batches_[finished_++ % batches_.size()];
  batch.done.get();
  return {batch.packets.data(), batch.count * packet_bytes};
}

void PacketStream::start_batch() {
  Batch& batch = batches_[started_ % batches_.size()];
  if (started_ < batches_.size()) {
    // Pinning memory takes time, so each batch gets its own once the one before it is under way.
    const gputools::Device device = decoder_.program().device();
    batch.lines = gputools::HostBuffer<std::uint8_t>(device, batch_lines_ * line_samples);
    batch.packets = gputools::HostBuffer<std::uint8_t>(device, batch_lines_ * packet_bytes);
  }

  try {
    batch.count = source_.read(batch.lines);
  } catch (...) {
    batch.count = 0;
    source_error_ = std::current_exception();
  }
  source_ended_ = batch.count == 0;
  if (source_ended_) return;

  batch.done = decoder_.program().run_async([&](gputools::Scope& gpu) {
    const auto lines = gpu.create_buffer<std::uint8_t>(batch.count * line_samples);
    gpu.write_async(lines, batch.lines.slice(0, lines.size()));
    const auto packets = decoder_.enqueue(gpu, lines, schedule_);
    gpu.read_async(packets, batch.packets.slice(0, packets.size()));
  });
  ++started_;
}

}  // namespace teletext
