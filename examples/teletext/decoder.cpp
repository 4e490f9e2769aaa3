#include "teletext/decoder.hpp"

#include <algorithm>
#include <embedded/decode_cl.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace teletext {
namespace {

std::size_t divide_up(std::size_t n, std::size_t divisor) { return (n + divisor - 1) / divisor; }

gputools::Program build(const gputools::Device& device, const Tables& tables, const Tuning& tuning) {
  return gputools::Program::from_source(
      device, embedded::decode_cl.text,
      {.defines = {{"HAMMING_WIDTH", tables.hamming.width()},
                   {"FULL_WIDTH", tables.full.width()},
                   {"PARITY_WIDTH", tables.parity.width()},
                   {"MAX_WIDTH", std::max({tables.hamming.width(), tables.full.width(), tables.parity.width()})},
                   {"GROUP_SIZE", tuning.group_size},
                   {"LANES", tuning.lanes},
                   {"STAGE", tuning.stage},
                   {"SLICES", tuning.slices}},
       .headers = embedded::decode_cl.headers()});
}

// Appends `size` rows in the form that decode.cl describes. Those past the table's end repeat its last pattern, and so
// lose every tie.
void append_rows(const Table& table, std::size_t size, std::vector<float>& rows, Bytes& outputs) {
  const std::size_t row_floats = 4 * (table.width() / 4 + 1);
  std::size_t row = rows.size();
  rows.resize(row + size * row_floats);
  for (std::size_t i = 0; i < size; ++i, row += row_floats) {
    const std::size_t entry = std::min(i, table.size() - 1);
    rows[row] = static_cast<float>(i % 8);
    for (std::size_t j = 0; j < table.width(); ++j) {
      const float sample = table.patterns[entry * pattern_samples + table.start + j];
      rows[row] += 8 * sample * sample;
      rows[row + 1 + j] = -16 * sample;
    }
    outputs.push_back(table.outputs[entry]);
  }
}

}  // namespace

Tuning Tuning::of(const gputools::Device& device) {
  const std::size_t units = device.compute_units();
  const std::size_t most_items = device.limits().max_group_size;
  if (!device.is_gpu()) {
    return {.group_size = std::min<std::size_t>(16, most_items),
            .lanes = 8,
            .stage = 128,
            .slices = 2,
            .few_lines = 0,
            .batch_lines = 512 * units};
  }
  // Eight lanes need nearly all of the 255 registers that NVIDIA gives a work item. Others may give fewer.
  const std::size_t lanes = device.vendor() == gputools::Vendor::nvidia ? 8 : 4;
  return {.group_size = std::min<std::size_t>(128, most_items),
          .lanes = lanes,
          .stage = 256,
          .slices = 16,
          .few_lines = 6 * units,
          .batch_lines = 256 * units};
}

Decoder::Decoder(const gputools::Device& device, const Tables& tables, const Tuning& tuning)
    : tuning_(tuning), program_(build(device, tables, tuning)) {
  const auto narrow = [](std::size_t n) { return static_cast<std::uint32_t>(n); };
  std::vector<TableLayout> layouts;
  std::vector<float> rows;
  Bytes outputs;
  for (const Table* table : {&tables.hamming, &tables.full, &tables.parity}) {
    const std::size_t size = divide_up(table->size(), tuning.stage) * tuning.stage;
    layouts.push_back(
        {narrow(table->start), narrow(table->width()), narrow(size), narrow(rows.size() / 4), narrow(outputs.size())});
    append_rows(*table, size, rows, outputs);
  }
  program_.run([&](gputools::Scope& gpu) {
    layouts_ = gpu.create_buffer_from_slice(layouts);
    rows_ = gpu.create_buffer_from_slice(rows);
    outputs_ = gpu.create_buffer_from_slice(outputs);
  });
  // PoCL finishes compiling a kernel at its first launch, which takes seconds that are no part of decoding.
  static_cast<void>(decode(Bytes(line_samples), Schedule::plain));
}

Bytes Decoder::decode(std::span<const std::uint8_t> lines, Schedule schedule) const {
  return program_.run([&](gputools::Scope& gpu) {
    const auto samples = gpu.create_buffer_from_slice(lines);
    const auto packets = enqueue(gpu, samples, schedule);
    return gpu.read_buffer(packets);
  });
}

gputools::Buffer<std::uint8_t> Decoder::enqueue(gputools::Scope& gpu, const ByteSlice& lines, Schedule schedule) const {
  const std::size_t count = lines.size() / line_samples;
  if (lines.size() % line_samples != 0 || count > max_lines) {
    throw std::invalid_argument("expected up to " + std::to_string(max_lines) + " lines of 368 samples, got " +
                                std::to_string(lines.size()) + " samples");
  }
  auto packets = gpu.create_buffer<std::uint8_t>(count * packet_bytes);
  const auto search = [&](Pass pass) {
    count <= tuning_.few_lines ? search_few(gpu, pass, lines, packets) : search_many(gpu, pass, lines, packets);
  };
  if (schedule == Schedule::plain) {
    search(Pass::plain);
  } else {
    search(Pass::address);
    search(Pass::row);
  }
  return packets;
}

std::string Decoder::describe() const {
  const gputools::Device device = program_.device();
  return std::string(device.name()) + " (" + std::string(device.backend_name()) + "), kernel cache " +
         (program_.from_cache() ? "hit" : "miss");
}

void Decoder::search_many(gputools::Scope& gpu, Pass pass, const ByteSlice& lines, const ByteSlice& packets) const {
  const std::size_t count = lines.size() / line_samples;
  const auto lengths = gpu.create_buffer<std::uint32_t>(layouts_.size(), 0);
  const auto lists = gpu.create_buffer<std::uint32_t>(layouts_.size() * packets.size());
  gpu.create_kernel("list_searches", gputools::cover(count).in_groups_of(tuning_.group_size))
      .run(pass, count, packets, lengths, lists);
  const std::size_t groups = divide_up(packets.size(), tuning_.group_size * tuning_.lanes);
  gpu.create_kernel("search_many", {groups, layouts_.size()}, tuning_.group_size)
      .run(count, lines, layouts_, rows_, outputs_, lengths, lists, packets);
}

void Decoder::search_few(gputools::Scope& gpu, Pass pass, const ByteSlice& lines, const ByteSlice& packets) const {
  const auto candidates = gpu.create_buffer<std::int64_t>(packets.size() * tuning_.slices);
  gpu.create_kernel("search_few", {tuning_.slices, packet_bytes, lines.size() / line_samples}, tuning_.group_size)
      .run(pass, lines, layouts_, rows_, packets, candidates);
  gpu.create_kernel("pick_winners", gputools::cover(packets.size()).in_groups_of(tuning_.group_size))
      .run(packets.size(), candidates, outputs_, packets);
}

}  // namespace teletext
