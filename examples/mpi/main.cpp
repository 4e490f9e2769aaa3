// The teletext example on many GPUs and machines. Every rank reads its share of the lines from the same path, and rank
// 0 writes the packets. The ranks may share a kernel cache: one of them compiles, and the others wait for its result.

#include <algorithm>
#include <cstdlib>
#include <gputools/gputools.hpp>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "common/arguments.hpp"
#include "mpi/share.hpp"
#include "mpi/world.hpp"
#include "teletext/decoder.hpp"
#include "teletext/job.hpp"
#include "teletext/output.hpp"
#include "teletext/stream.hpp"

namespace {

// The ranks on a machine take its GPUs in turn.
gputools::Device device_for(std::size_t local_rank) {
  std::vector<gputools::Device> gpus = gputools::Device::all();
  std::erase_if(gpus, [](const gputools::Device& device) { return !device.is_gpu(); });
  const bool chosen_by_user = std::getenv("GPUTOOLS_DEVICE") != nullptr;
  return gpus.empty() || chosen_by_user ? gputools::Device::best() : gpus[local_rank % gpus.size()];
}

void decode(const cluster::World& world, const examples::Arguments& arguments) {
  std::optional<teletext::Job> job;
  std::optional<teletext::Output> output;
  std::optional<teletext::Decoder> decoder;
  world.together([&] {
    if (arguments.text("--lines") == "-") throw examples::UsageError("--lines -: the ranks cannot share a pipe");
    job.emplace(arguments, 5'000);
    if (!job->lines->size()) throw examples::UsageError("--lines: the ranks cannot share a pipe");
    if (world.is_root()) output.emplace(job->output);
  });
  const std::uint64_t total = *job->lines->size();
  const std::uint64_t shortest = cluster::World::least(total);
  world.together([&] {
    if (total != shortest) {
      throw std::runtime_error("the input has " + std::to_string(total) + " lines here, but " +
                               std::to_string(shortest) + " on another rank");
    }
    decoder.emplace(device_for(world.local_rank()), job->tables);
  });

  const std::uint64_t even_share = (total + world.size() - 1) / world.size();
  const std::size_t batch_lines =
      cluster::World::least(std::min<std::uint64_t>(even_share, decoder->tuning().batch_lines));
  cluster::Share share(*job->lines, batch_lines, world.rank(), world.size());
  teletext::PacketStream stream(*decoder, job->schedule, share, batch_lines);
  if (output) output->start(total);
  for (std::uint64_t done = 0; done < total; done += batch_lines * world.size()) {
    std::span<const std::uint8_t> mine;
    world.together([&] { mine = stream.next(); });
    const teletext::Bytes packets = world.gather(mine);
    world.together([&] {
      if (output) output->add(packets);
    });
  }

  const std::string report = "rank " + std::to_string(world.rank()) + ": " + decoder->describe() + '\n';
  const std::vector<char> reports = world.gather<char>(report);
  world.together([&] {
    if (output) output->finish({reports.data(), reports.size()});
  });
}

}  // namespace

int main(int argc, char** argv) {
  const cluster::World world(argc, argv);
  const examples::Usage usage{"mpi", "Decodes teletext on many GPUs. Start it with mpiexec, one rank for each GPU.",
                              teletext::Job::options()};
  if (!world.is_root()) {
    // The root reports what went wrong on any rank, so that it is said once.
    try {
      const examples::Arguments arguments(usage, argc, argv);
      if (!arguments.help()) decode(world, arguments);
      return 0;
    } catch (const std::exception&) {
      return 1;
    }
  }
  return examples::run_main(argc, argv, usage, [&](const examples::Arguments& arguments) { decode(world, arguments); });
}
