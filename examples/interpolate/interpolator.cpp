#include "interpolator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <embedded/axis_cl.hpp>
#include <embedded/interpolate_cl.hpp>
#include <embedded/texture_cl.hpp>
#include <embedded/tile_cl.hpp>
#include <gputools/algorithm.hpp>
#include <iterator>
#include <string>

namespace interpolate {
namespace {

constexpr std::size_t run_length = 32;  // Coefficients that one work-item of the prefilter makes.
constexpr std::size_t prefilter_group = 128;
constexpr std::size_t point_group = 256;
constexpr std::size_t tile_side = 16;
constexpr std::size_t tile_group = 256;
constexpr std::size_t batch = 8192;  // The most points for one group.

std::size_t taps(Method method) { return static_cast<std::size_t>(method); }

std::size_t pieces(const Axis& axis, std::size_t size) {
  return (static_cast<std::size_t>(axis.length) + size - 1) / size;
}

std::size_t tile_count(const Grid& grid) {
  return pieces(grid.axes[0], tile_side) * pieces(grid.axes[1], tile_side) * pieces(grid.axes[2], tile_side);
}

std::size_t floats_in_tile(Method method) {
  const std::size_t side = tile_side + taps(method) - 1;
  return side * side * side;
}

// For each point the number of its tile, or the count of tiles if it has none.
auto tiles_of(const gputools::Slice<float>& points, const Grid& grid, Method method) {
  using gputools::arg;
  const auto axis = [&](std::size_t i) { return std::bit_cast<gputools::Vector<std::int32_t, 4>>(grid.axes.at(i)); };
  static const std::string functions = std::string(embedded::axis_cl.text).append(embedded::tile_cl.text);
  static const std::string call =
      "tile_of(read_point(points, i, 3), z, y, x, " + std::to_string(tile_side) + ", taps % 2 == 1, none)";
  return gputools::expression<std::uint32_t>(
      points.size() / 3, call, gputools::preamble(functions), gputools::whole("points", points), arg("z", axis(0)),
      arg("y", axis(1)), arg("x", axis(2)), arg("taps", taps(method)), arg("none", tile_count(grid)));
}

gputools::Program build(const gputools::Device& device, Method method) {
  return gputools::Program::from_source(device, embedded::interpolate_cl.text,
                                        {.defines = {{"TAPS", taps(method)},
                                                     {"RUN", run_length},
                                                     {"PREFILTER_GROUP", prefilter_group},
                                                     {"TILE", tile_side},
                                                     {"TILE_GROUP", tile_group},
                                                     {"BATCH", batch}},
                                         .headers = embedded::interpolate_cl.headers()});
}

// The inner run shares this one's queue, so it follows the upload.
template <typename AnyInterpolator>
std::vector<float> through_device(const AnyInterpolator& interpolator, const Grid& grid,
                                  std::span<const float> points) {
  return interpolator.program().run([&](gputools::Scope& gpu) {
    const auto values = gpu.create_buffer<float>(points.size() / static_cast<std::size_t>(grid.dimensions));
    interpolator.evaluate(gpu.create_buffer_from_slice(points), values);
    return gpu.read_buffer(values);
  });
}

// Each axis gains the sample that follows its last, so that the texture unit can reach across the end.
std::vector<float> extended(std::span<const float> samples, const Grid& grid) {
  const auto& [z, y, x] = grid.axes;
  std::vector<float> texels;
  for (std::int32_t k = 0; k <= z.length; ++k) {
    for (std::int32_t j = 0; j <= y.length; ++j) {
      const auto row = samples.subspan(z.offset_of(k) + y.offset_of(j), static_cast<std::size_t>(x.length));
      texels.insert(texels.end(), row.begin(), row.end());
      texels.push_back(row[x.offset_of(x.length)]);
    }
  }
  return texels;
}

}  // namespace

Interpolator::Interpolator(const gputools::Device& device, std::span<const float> samples, const Shape& shape,
                           Method method, Boundary boundary)
    : grid_(shape, boundary), method_(method), program_(build(device, method)) {
  program_.run([&](gputools::Scope& gpu) {
    coefficients_ = gpu.create_buffer<float>(grid_.size());
    load(gpu.create_buffer_from_slice(samples));
  });
}

void Interpolator::load(const gputools::Slice<float>& samples) {
  grid_.check_samples(samples.size());
  const bool cubic = method_ == Method::cubic;
  const double pole = cubic ? std::sqrt(3.0) - 2 : std::sqrt(8.0) - 3;
  const double gain = cubic ? 6 : 8;
  std::vector<Axis> axes;
  if (cubic || method_ == Method::quadratic) {
    std::ranges::copy_if(grid_.axes, std::back_inserter(axes), [](const Axis& axis) { return axis.length > 1; });
  }

  program_.run([&](gputools::Scope& gpu) {
    if (axes.empty()) return gpu.copy(samples, coefficients_);
    const auto spare = gpu.create_buffer<float>(axes.size() > 1 ? grid_.size() : 0);
    gputools::Slice<float> from = samples;
    for (std::size_t pass = 0; pass < axes.size(); ++pass) {
      // The two buffers take turns, such that the last pass lands in the coefficients.
      const gputools::Slice<float>& to = (axes.size() - pass) % 2 == 1 ? coefficients_ : spare;
      const std::size_t lines = grid_.size() / static_cast<std::size_t>(axes[pass].length);
      const auto items = gputools::cover(lines * pieces(axes[pass], run_length)).in_groups_of(prefilter_group);
      gpu.create_kernel("prefilter", items).run(from, to, axes[pass], lines, pole, gain);
      from = to;
    }
  });
}

bool Interpolator::sorts(std::size_t count) const {
  constexpr std::size_t other_local_bytes = 512;
  const bool fits =
      floats_in_tile(method_) * sizeof(float) + other_local_bytes <= program_.device().limits().local_memory;
  // Few taps, few points, or an array that the caches hold anyway leave nothing to gain.
  const std::size_t tiles = tile_count(grid_);
  return grid_.dimensions == 3 && taps(method_) > 2 && tiles >= 128 && count >= 64 * tiles && fits;
}

void Interpolator::evaluate(const gputools::Slice<float>& points, const gputools::Slice<float>& values) const {
  const std::size_t count = values.size();
  grid_.check_points(points.size(), count);
  program_.run([&](gputools::Scope& gpu) {
    if (sorts(count)) return evaluate_by_tile(gpu, points, values);
    gpu.create_kernel("evaluate", gputools::cover(count).in_groups_of(point_group))
        .run(coefficients_, grid_, points, count, values);
  });
}

void Interpolator::evaluate_by_tile(gputools::Scope& gpu, const gputools::Slice<float>& points,
                                    const gputools::Slice<float>& values) const {
  const std::size_t count = values.size();
  const std::size_t tiles = tile_count(grid_);
  const auto keys = gpu.create_buffer<std::uint32_t>(count);
  const auto order = gpu.create_buffer<std::uint32_t>(count);
  const auto starts = gpu.create_buffer<std::uint32_t>(tiles + 2);
  assign(gpu, keys, tiles_of(points, grid_, method_));
  assign(gpu, order, gputools::expression<std::uint32_t>(count, "i"));
  sort_by_key(gpu, keys, order);
  lower_bound(gpu, keys, gputools::expression<std::uint32_t>(starts.size(), "i"), starts);
  gpu.create_kernel("evaluate_sorted", tiles + 1 + (count + batch - 1) / batch, tile_group)
      .run(coefficients_, grid_, points, keys, order, starts, tiles, values,
           gputools::LocalBuffer<float>(floats_in_tile(method_)));
}

std::vector<float> Interpolator::evaluate(std::span<const float> points) const {
  return through_device(*this, grid_, points);
}

TextureInterpolator::TextureInterpolator(const gputools::Device& device, std::span<const float> samples,
                                         const Shape& shape, Boundary boundary)
    : grid_(shape, boundary),
      program_(gputools::Program::from_source(device, embedded::texture_cl.text,
                                              {.headers = embedded::texture_cl.headers()})) {
  grid_.check_samples(samples.size());
  program_.run([&](gputools::Scope& gpu) {
    const auto& [z, y, x] = grid_.axes;
    image_ = gpu.create_image<float>({x.length + 1, y.length + 1, z.length + 1});
    gpu.write_image(image_, extended(samples, grid_));
  });
}

void TextureInterpolator::evaluate(const gputools::Slice<float>& points, const gputools::Slice<float>& values) const {
  const std::size_t count = values.size();
  grid_.check_points(points.size(), count);
  program_.run([&](gputools::Scope& gpu) {
    gpu.create_kernel("evaluate", gputools::cover(count).in_groups_of(point_group))
        .run(image_, grid_, points, count, values);
  });
}

std::vector<float> TextureInterpolator::evaluate(std::span<const float> points) const {
  return through_device(*this, grid_, points);
}

}  // namespace interpolate
