// Evaluates a NIfTI volume between its samples: at the points in a file, or on an oblique slice for a picture.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <gputools/gputools.hpp>
#include <iostream>

#include "../common/arguments.hpp"
#include "../common/output_file.hpp"
#include "interpolator.hpp"
#include "nifti.hpp"
#include "picture.hpp"
#include "points.hpp"

namespace {

using namespace interpolate;

constexpr std::size_t picture_side = 448;

examples::Usage usage() {
  return {"interpolate",
          "Interpolates a volume of 1 to 3 dimensions, in single precision. Sample i lies at coordinate i.",
          {{"VOLUME", "", "a .nii or .nii.gz file (default: the MRI in the package mricron-data)"},
           {"--method", "0|1|2|3|lanczos3|lanczos4", "a B-spline's order, or a Lanczos window (default: 3)"},
           {"--boundary", "mirror|reflect|periodic", "how the samples continue outside (default: mirror)"},
           {"--points", "FILE", "print the value at each line's \"z y x\"; - is standard input"},
           {"--image", "OUT.png", "write an oblique slice (default without --points: slice.png)"},
           {"--texture", "", "order 1 by the texture unit: up to 1/256 of a step off on each axis"}}};
}

Method chosen_method(const examples::Arguments& arguments) {
  constexpr std::array methods{Method::nearest, Method::linear,   Method::quadratic,
                               Method::cubic,   Method::lanczos3, Method::lanczos4};
  const bool texture = arguments.has("--texture");
  const auto choice = arguments.choice("--method", {"0", "1", "2", "3", "lanczos3", "lanczos4"});
  const Method method = methods.at(choice.value_or(texture ? 1 : 3));
  if (texture && method != Method::linear) throw examples::UsageError("--texture works only with --method 1");
  return method;
}

Volume read_volume(const examples::Arguments& arguments) {
  if (!arguments.has("VOLUME") && !std::filesystem::exists(packaged_mri)) {
    throw std::runtime_error("no default volume: install the package mricron-data, or name a .nii file");
  }
  return read_nifti(arguments.text("VOLUME").value_or(packaged_mri));
}

void print(const std::vector<float>& values) {
  std::array<char, 32> digits{};
  for (const float value : values) {
    const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    std::cout.write(digits.data(), end - digits.data()).put('\n');
  }
}

void run(const examples::Arguments& arguments) {
  const Method method = chosen_method(arguments);
  const auto boundary = Boundary(arguments.choice("--boundary", {"mirror", "reflect", "periodic"}).value_or(0));
  const auto points_path = arguments.text("--points");
  const auto image_path = points_path ? arguments.text("--image") : arguments.text("--image").value_or("slice.png");

  const Volume volume = read_volume(arguments);
  const bool prefiltered = method == Method::quadratic || method == Method::cubic;
  if (prefiltered && !std::ranges::all_of(volume.samples, [](float sample) { return std::isfinite(sample); })) {
    std::cerr << "interpolate: some samples are not finite, and the prefilter spreads them; --method 1 does not\n";
  }
  std::vector<float> points;
  if (points_path) points = narrow_points(read_points(*points_path, volume.shape.size()), {volume.shape, boundary});
  if (points_path && points.empty()) std::cerr << "interpolate: " << *points_path << " holds no points\n";
  const std::vector<float> slice = image_path ? oblique_slice(volume, picture_side) : std::vector<float>();

  const gputools::Device device = gputools::Device::best();
  const auto report = [&](const auto& interpolator) {
    print(interpolator.evaluate(points));
    if (!image_path) return;
    examples::OutputFile file(*image_path);
    file.write(encode_png(interpolator.evaluate(slice), picture_side));
    file.commit();
    std::cerr << "Wrote " << *image_path << " on " << device.name() << " (" << device.backend_name() << ")\n";
  };
  if (arguments.has("--texture")) {
    report(TextureInterpolator(device, volume.samples, volume.shape, boundary));
  } else {
    report(Interpolator(device, volume.samples, volume.shape, method, boundary));
  }
}

}  // namespace

int main(int argc, char** argv) { return examples::run_main(argc, argv, usage(), run); }
