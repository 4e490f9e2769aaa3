#include "picture.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <stdexcept>
#include <string>

namespace interpolate {
namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes to_grey(std::span<const float> values) {
  Bytes grey(values.size());
  std::vector<double> sorted;
  std::ranges::copy_if(values, std::back_inserter(sorted), [](float value) { return std::isfinite(value); });
  if (sorted.empty()) return grey;
  std::ranges::sort(sorted);
  // Splines undershoot at sharp edges, and that would turn a black background grey.
  const double greatest = sorted.back();
  const double dark = sorted[sorted.size() / 20];
  const double least = dark < greatest ? dark : sorted.front();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double level = 255 * (values[i] - least) / (greatest - least);
    if (std::isfinite(level) && level > 0) grey[i] = static_cast<std::uint8_t>(std::lround(level));
  }
  return grey;
}

}  // namespace

std::vector<float> oblique_slice(const Volume& volume, std::size_t side) {
  const std::size_t dimensions = volume.shape.size();
  if (dimensions < 2) throw std::invalid_argument("a picture needs 2 or 3 dimensions; use --points for a 1-D array");
  const auto length = [&](std::size_t axis) { return static_cast<double>(volume.shape[axis]); };
  const auto extent = [&](std::size_t axis) { return length(axis) * volume.spacing[axis]; };

  // The plane turns about the x axis, by less in a thin volume, so that it stays inside.
  const std::size_t y = dimensions - 2;
  const double tilt = dimensions == 3 ? std::atan(0.3 * std::min(extent(0) / extent(y), 1.0)) : 0;
  const double pixel = std::max(extent(y) / std::cos(tilt), extent(y + 1)) / static_cast<double>(side);
  const double middle = static_cast<double>(side - 1) / 2;

  std::vector<float> points;
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      const double up = (middle - static_cast<double>(row)) * pixel;
      const std::array from_centre{up * std::sin(tilt), up * std::cos(tilt),
                                   (static_cast<double>(column) - middle) * pixel};
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        const double offset = from_centre.at(3 - dimensions + axis) / volume.spacing[axis];
        const bool inside = std::abs(offset) <= length(axis) / 2;
        points.push_back(inside ? static_cast<float>((length(axis) - 1) / 2 + offset) : NAN);
      }
    }
  }
  return points;
}

Bytes encode_png(std::span<const float> values, std::size_t width) {
  const Bytes grey = to_grey(values);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(grey.size() / width);
  image.format = PNG_FORMAT_GRAY;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes file(size);
  if (png_image_write_to_memory(&image, file.data(), &size, 0, grey.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode the picture: ") + &image.message[0]);
  }
  file.resize(size);
  return file;
}

}  // namespace interpolate
