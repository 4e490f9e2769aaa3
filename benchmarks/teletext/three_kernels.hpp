#ifndef GPUTOOLS_BENCHMARKS_TELETEXT_THREE_KERNELS_HPP
#define GPUTOOLS_BENCHMARKS_TELETEXT_THREE_KERNELS_HPP

#include <cstddef>
#include <cstdint>
#include <embedded/three_kernels_cl.hpp>
#include <gputools/core.hpp>
#include <span>
#include <vector>

#include "teletext/table.hpp"

namespace rivals {

/// The plain schedule a line at a time, with an upload, three kernels and a download for each of its two tables. This
/// is the scheme of vhs-teletext, without the cost of its Python. The tables' sizes are multiples of 512.
class ThreeKernels {
 public:
  ThreeKernels(const gputools::Device& device, const teletext::Tables& tables)
      : program_(gputools::Program::from_source(device, embedded::three_kernels_cl.text)), tables_(tables) {
    program_.run([&](gputools::Scope& gpu) {
      const auto upload = [&](const teletext::Bytes& patterns) {
        return gpu.create_buffer_from_slice(std::vector<float>(patterns.begin(), patterns.end()));
      };
      hamming_ = upload(tables.hamming.patterns);
      parity_ = upload(tables.parity.patterns);
    });
  }

  [[nodiscard]] teletext::Bytes decode(std::span<const std::uint8_t> lines) const {
    teletext::Bytes packets(lines.size() / teletext::line_samples * teletext::packet_bytes);
    program_.run([&](gputools::Scope& gpu) {
      for (std::size_t i = 0; i < lines.size() / teletext::line_samples; ++i) {
        const auto line = lines.subspan(i * teletext::line_samples, teletext::line_samples);
        const auto packet = std::span(packets).subspan(i * teletext::packet_bytes);
        match(gpu, line, tables_.hamming, hamming_, 0, packet.subspan(0, 3));
        match(gpu, line, tables_.parity, parity_, 2, packet.subspan(2, 40));
      }
    });
    return packets;
  }

 private:
  static void match(gputools::Scope& gpu, std::span<const std::uint8_t> line, const teletext::Table& table,
                    const gputools::Buffer<float>& patterns, std::size_t first_byte, std::span<std::uint8_t> bytes) {
    constexpr std::size_t slices = 512;
    const auto samples = gpu.create_buffer_from_slice(line);
    const auto distances = gpu.create_buffer<float>(bytes.size() * table.size());
    const auto minima = gpu.create_buffer<float>(bytes.size() * slices);
    const auto places = gpu.create_buffer<std::uint32_t>(minima.size());
    const auto winners = gpu.create_buffer<std::uint32_t>(bytes.size());
    gpu.create_kernel("all_distances", gputools::exactly({bytes.size(), table.size()}))
        .run(samples, first_byte, patterns, table.start, table.end, distances);
    gpu.create_kernel("slice_minima", gputools::exactly({bytes.size(), slices}))
        .run(distances, table.size() / slices, minima, places);
    gpu.create_kernel("final_minimum", gputools::exactly(bytes.size())).run(minima, places, slices, winners);
    const std::vector<std::uint32_t> found = gpu.read_buffer(winners);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = table.outputs[found[i] % table.size()];
  }

  gputools::Program program_;
  teletext::Tables tables_;
  gputools::Buffer<float> hamming_;
  gputools::Buffer<float> parity_;
};

}  // namespace rivals

#endif
