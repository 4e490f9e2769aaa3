// The teletext example beside its rivals, with every result checked. `items_per_second` counts lines.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <fstream>
#include <gputools/gputools.hpp>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/output_file.hpp"
#include "common/parallel.hpp"
#include "common/sha256.hpp"
#include "cpu_decoder.hpp"
#include "teletext/decoder.hpp"
#include "teletext/generator.hpp"
#include "teletext/stream.hpp"
#include "three_kernels.hpp"

namespace {

using namespace teletext;

// A prime, so that a batch in the wrong place cannot look right.
constexpr std::size_t distinct_lines = 1009;

Bytes repeat(const Bytes& lines, std::size_t count) {
  Bytes all(count * line_samples);
  RepeatedLines(lines, count).read(all);
  return all;
}

// The generated tables, lines that repeat, and what the CPU makes of them.
class Workload {
 public:
  const Tables tables = generate_tables();
  const Bytes lines = record(generate_packets(distinct_lines), 16);
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("gputools-teletext-" + std::to_string(getpid()));

  Workload() {
    if (examples::sha256_hex(std::span(packets_).first(100 * packet_bytes)) !=
        "d3439e271f4e5a0c2fbc9f77d0ed9b724422c2759a426dce46e5e68cc0b2e09b") {
      throw std::runtime_error("the CPU decoder does not give the known answer");
    }
    if (!std::filesystem::create_directory(folder)) throw std::runtime_error(folder.string() + " is in the way");
  }
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  ~Workload() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  // A file of `count` lines, written on first use. It is then in the page cache.
  [[nodiscard]] std::string file_of(std::size_t count) const {
    std::string path = (folder / (std::to_string(count) + ".u8")).string();
    if (std::filesystem::exists(path)) return path;
    examples::OutputFile file(path);
    const Bytes block = repeat(lines, 32 * distinct_lines);
    for (std::size_t left = count * line_samples; left > 0; left -= std::min(left, block.size())) {
      file.write(std::span(block).first(std::min(left, block.size())));
    }
    file.commit();
    return path;
  }

  // Throws unless `packets` are those of the first `count` lines, and counts them as each iteration's work.
  void check(benchmark::State& state, std::span<const std::uint8_t> packets, std::size_t count) const {
    bool right = packets.size() == count * packet_bytes;
    for (std::size_t at = 0; at < packets.size(); at += packets_.size()) {
      const auto part = packets.subspan(at, std::min(packets_.size(), packets.size() - at));
      right = right && std::equal(part.begin(), part.end(), packets_.begin());
    }
    if (!right) throw std::runtime_error("a decoder gave wrong packets");
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(count));
  }

 private:
  Bytes packets_ = rivals::CpuDecoder(tables).decode(lines);
};

// From opening the input to closing the output, with the driver started and the tables on the device.
void file_to_file(benchmark::State& state, const Workload& work, const gputools::Device& device) {
  const std::size_t count = device.is_gpu() ? 4'000'000 : 40'000;
  const std::string input = work.file_of(count);
  const std::string output = (work.folder / "out.t42").string();
  const Decoder decoder(device, work.tables);
  for ([[maybe_unused]] auto iteration : state) {
    LineFile lines(input);
    examples::OutputFile file(output);
    PacketStream stream(decoder, Schedule::plain, lines, decoder.tuning().batch_lines);
    for (auto packets = stream.next(); !packets.empty(); packets = stream.next()) file.write(packets);
    file.commit();
  }
  Bytes packets(std::filesystem::file_size(output));
  std::ifstream(output, std::ios::binary)
      .read(reinterpret_cast<char*>(packets.data()), static_cast<std::streamsize>(packets.size()));
  work.check(state, packets, count);
  std::filesystem::remove(output);
}

// From lines in a vector to packets in a vector.
template <typename AnyDecoder, typename... Settings>
void in_memory(benchmark::State& state, const Workload& work, std::size_t count, const AnyDecoder& decoder,
               Settings... settings) {
  const Bytes lines = repeat(work.lines, count);
  Bytes packets = decoder.decode(lines, settings...);
  for ([[maybe_unused]] auto iteration : state) packets = decoder.decode(lines, settings...);
  work.check(state, packets, count);
}

template <typename Body>
void add(const std::string& name, benchmark::TimeUnit unit, const Body& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->UseRealTime()->Unit(unit);
}

void add_rows(const Workload& work, const gputools::Device& device) {
  const std::string backend(device.backend_name());
  benchmark::AddCustomContext(backend, std::string(device.name()));
  add("file_to_file/" + backend, benchmark::kMillisecond,
      [&work, device](benchmark::State& state) { file_to_file(state, work, device); });
  add("one_line/" + backend, benchmark::kMicrosecond, [&work, device](benchmark::State& state) {
    in_memory(state, work, 1, Decoder(device, work.tables), Schedule::plain);
  });
  add("one_line_by_row/" + backend, benchmark::kMicrosecond, [&work, device](benchmark::State& state) {
    in_memory(state, work, 1, Decoder(device, work.tables), Schedule::row);
  });
  add("three_kernels/" + backend, benchmark::kMillisecond, [&work, device](benchmark::State& state) {
    in_memory(state, work, 100, rivals::ThreeKernels(device, work.tables));
  });
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const Workload work;
  const auto device = gputools::Device::best();
  add_rows(work, device);
  if (device.backend_name() == "cuda") {
    try {
      add_rows(work, device.with_backend("opencl"));
    } catch (const gputools::Error& error) {
      std::cerr << "Skipping OpenCL: " << error.what() << '\n';
    }
  }
  const std::size_t threads = examples::thread_count();
  add("cpu/threads:" + std::to_string(threads), benchmark::kMillisecond,
      [&](benchmark::State& state) { in_memory(state, work, 2048 * threads, rivals::CpuDecoder(work.tables)); });
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bench_teletext: " << error.what() << '\n';
  return 1;
}
