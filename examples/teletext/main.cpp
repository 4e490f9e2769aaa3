// Recovers teletext from video tape, which smears each bit into its neighbours, by finding the nearest of many smeared
// patterns for each byte. The method and the table format are those of Alistair Buxton's vhs-teletext.

#include <gputools/gputools.hpp>

#include "common/arguments.hpp"
#include "teletext/decoder.hpp"
#include "teletext/job.hpp"
#include "teletext/output.hpp"
#include "teletext/stream.hpp"

namespace {

void decode(const examples::Arguments& arguments) {
  const auto device = gputools::Device::best();
  const teletext::Job job(arguments, device.is_gpu() ? 1'000'000 : 5'000);
  teletext::Output output(job.output);
  const teletext::Decoder decoder(device, job.tables);

  output.start(job.lines->size());
  teletext::PacketStream stream(decoder, job.schedule, *job.lines, decoder.tuning().batch_lines);
  for (auto packets = stream.next(); !packets.empty(); packets = stream.next()) output.add(packets);
  output.finish(decoder.describe() + '\n');
}

}  // namespace

int main(int argc, char** argv) {
  return examples::run_main(
      argc, argv, {"teletext", "Decodes teletext that was recorded on video tape.", teletext::Job::options()}, decode);
}
