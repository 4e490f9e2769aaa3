#ifndef GPUTOOLS_TESTS_CONFORMANCE_LAUNCH_HPP
#define GPUTOOLS_TESTS_CONFORMANCE_LAUNCH_HPP

// Runs one case of a piglit file, through the public API.

#include <gputools/core.hpp>

#include "piglit_file.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace conformance {

/// Fetches an argument's bytes after the launch.
using Reader = std::function<std::vector<std::byte>()>;

inline gputools::Extent extent_of(const std::array<std::size_t, 3>& sizes, std::size_t dimensions) {
  if (dimensions == 1) return sizes[0];
  if (dimensions == 2) return {sizes[0], sizes[1]};
  return {sizes[0], sizes[1], sizes[2]};
}

/// Piglit passes bits, not numbers, so a value goes as a struct of its size and is not converted.
template <std::size_t Size = 1>
void add_value(gputools::Kernel& kernel, const std::vector<std::byte>& bytes) {
  if (bytes.size() == Size) {
    struct {
      std::array<std::byte, Size> bytes;
    } value{};
    std::memcpy(&value, bytes.data(), Size);
    kernel.arg(value);
  } else if constexpr (Size < 128) {
    add_value<2 * Size>(kernel, bytes);
  }
}

template <class Channel>
Reader add_rgba_image(gputools::Scope& gpu, gputools::Kernel& kernel, const piglit::Argument& argument,
                      const std::vector<std::byte>& bytes) {
  using Pixel = gputools::Vector<Channel, 4>;
  const auto image = std::make_shared<gputools::Image<Pixel>>(gpu.create_image<Pixel>(
      {std::stoul(argument.properties.at("image_width")), std::stoul(argument.properties.at("image_height"))}));
  std::vector<Channel> channels(bytes.size() / sizeof(Channel));
  std::memcpy(channels.data(), bytes.data(), bytes.size());
  gpu.write_image(*image, channels);
  kernel.arg(*image);
  return [&gpu, image] {
    const std::vector<Pixel> pixels = gpu.read_image(*image);
    std::vector<std::byte> out(pixels.size() * sizeof(Pixel));
    std::memcpy(out.data(), pixels.data(), out.size());
    return out;
  };
}

inline Reader add_image(gputools::Scope& gpu, gputools::Kernel& kernel, const piglit::Argument& argument,
                        const std::vector<std::byte>& bytes) {
  const std::string format = argument.properties.at("image_channel_order") + ' ' +
                             argument.properties.at("image_channel_data_type") + ' ' + argument.values.scalar() +
                             std::to_string(argument.values.components());
  if (format == "RGBA FLOAT float4") return add_rgba_image<float>(gpu, kernel, argument, bytes);
  if (format == "RGBA SIGNED_INT8 char4") return add_rgba_image<std::int8_t>(gpu, kernel, argument, bytes);
  if (format == "RGBA UNSIGNED_INT8 uchar4") return add_rgba_image<std::uint8_t>(gpu, kernel, argument, bytes);
  throw std::runtime_error("the runner has no image of format " + format);
}

inline gputools::Sampler sampler_of(const piglit::Argument& argument) {
  using gputools::Addressing;
  const std::map<std::string, Addressing> modes{{"NONE", Addressing::none},
                                                {"CLAMP_TO_EDGE", Addressing::clamp_to_edge},
                                                {"CLAMP", Addressing::clamp},
                                                {"REPEAT", Addressing::repeat},
                                                {"MIRRORED_REPEAT", Addressing::mirrored_repeat}};
  return {argument.properties.at("normalized_coords") != "0", modes.at(argument.properties.at("addressing_mode")),
          argument.properties.at("filter_mode") == "LINEAR" ? gputools::Filter::linear : gputools::Filter::nearest};
}

inline Reader add_argument(gputools::Scope& gpu, gputools::Kernel& kernel, const piglit::Argument& argument,
                           const std::vector<std::byte>& bytes, bool null_is_local) {
  using Kind = piglit::Argument::Kind;
  if (argument.kind == Kind::image) return add_image(gpu, kernel, argument, bytes);
  if (argument.kind == Kind::sampler) {
    kernel.arg(sampler_of(argument));
  } else if (argument.kind == Kind::value) {
    add_value(kernel, bytes);
  } else if (argument.is_null && null_is_local) {
    kernel.arg(gputools::LocalBuffer<std::byte>(std::max<std::size_t>(bytes.size(), 8)));
  } else if (argument.is_null) {
    kernel.arg(nullptr);
  } else {
    const gputools::Buffer<std::byte> buffer = gpu.create_buffer_from_slice(bytes);
    kernel.arg(buffer);
    return [&gpu, slice = buffer.slice(0, buffer.size())] { return gpu.read_buffer(slice); };
  }
  return {};
}

inline std::string launch_and_compare(gputools::Scope& gpu, const piglit::Case& test, bool null_is_local) {
  gputools::Grid grid = gputools::exactly(extent_of(test.global_size, test.dimensions));
  if (test.local_size[0] != 0) grid = grid.in_groups_of(extent_of(test.local_size, test.dimensions));
  gputools::Kernel kernel = gpu.create_kernel(test.kernel, grid);
  kernel.global_offset(extent_of(test.global_offset, test.dimensions));

  std::vector<Reader> readers;
  for (std::size_t index = 0; test.inputs.contains(index) || test.outputs.contains(index); ++index) {
    const bool is_input = test.inputs.contains(index);
    const piglit::Argument& argument = (is_input ? test.inputs : test.outputs).at(index);
    const piglit::Values values = is_input ? argument.values : argument.values.unassigned();
    readers.push_back(add_argument(gpu, kernel, argument, values.bytes(), null_is_local));
  }
  kernel.run();
  for (const auto& [index, output] : test.outputs) {
    const std::string mismatch = output.values.mismatch(readers.at(index)(), output.tolerance);
    if (!mismatch.empty()) return "argument " + std::to_string(index) + ", " + mismatch;
  }
  return {};
}

/// Says how the outputs of `test` differ from what it expects, or nothing if they match.
inline std::string run_case(const gputools::Program& program, const piglit::Case& test) {
  // A file says NULL both for local memory and for a null pointer. The library refuses the one that does not suit.
  const bool has_null = std::ranges::any_of(test.inputs, [](const auto& input) { return input.second.is_null; });
  try {
    return program.run([&](gputools::Scope& gpu) { return launch_and_compare(gpu, test, true); });
  } catch (const gputools::Error& error) {
    if (!has_null || error.code() != gputools::ErrorCode::invalid_argument) throw;
  }
  return program.run([&](gputools::Scope& gpu) { return launch_and_compare(gpu, test, false); });
}

}  // namespace conformance

#endif
