#include "job.hpp"

#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

namespace corpus {
namespace {

using gputools::exactly;
using gputools::LocalBuffer;
using Int2 = gputools::Vector<int, 2>;

// OpenCL lets two compilers round differently, by fusing products and by a few ulp in each built-in.
constexpr double exact = 0;
constexpr double rounding = 1e-5;
constexpr double native = 1e-4;  // For kernels that call native_* or amplify an error.

constexpr unsigned bayer_pattern = 0x94949494;

std::vector<float> gaussian(int radius) {
  std::vector<float> weights;
  const float sigma = static_cast<float>(radius) / 2.5F;
  for (int i = -radius; i <= radius; ++i) {
    weights.push_back(std::exp(-0.5F * std::pow(static_cast<float>(i) / sigma, 2.0F)) / (2.5066F * sigma));
  }
  return weights;
}

std::vector<float> outer_product(const std::vector<float>& weights) {
  std::vector<float> square;
  for (const float row : weights) {
    for (const float column : weights) square.push_back(row * column);
  }
  return square;
}

/// The sines of `count` angles in a half turn from `start`.
std::vector<float> sines(int count, double start) {
  std::vector<float> values(static_cast<std::size_t>(count));
  double step = 0;
  for (float& value : values) value = static_cast<float>(std::sin(start + std::numbers::pi * step++ / count));
  return values;
}

std::vector<Case> darktable_cases() {
  return {
      {"kernels/basic.cl", "exposure", rounding,
       [](Job& j) { j.run(j.pixels(), j.in.rgb, j.in.colour_out, j.width, j.height, 0.01F, 1.7F); }},
      {"kernels/basic.cl", "flip", exact,
       [](Job& j) { j.run(j.pixels(), j.in.rgb, j.in.colour_out, j.width, j.height, 3); }},
      {"kernels/extended.cl", "vibrance", rounding,
       [](Job& j) { j.run(j.pixels(), j.in.lab, j.in.colour_out, j.width, j.height, 0.25F); }},
      {"kernels/extended.cl", "velvia", rounding,
       [](Job& j) { j.run(j.pixels(), j.in.rgb, j.in.colour_out, j.width, j.height, 0.25F, 1.0F); }},
      {"kernels/extended.cl", "splittoning", rounding,
       [](Job& j) {
         j.run(j.pixels(), j.in.rgb, j.in.colour_out, j.width, j.height, 0.15F, 0.5F, 0.6F, 0.5F, 0.2F, 0.5F);
       }},
      {"kernels/extended.cl", "colorbalance", native,
       [](Job& j) {
         j.run(j.pixels(), j.in.lab, j.in.colour_out, j.width, j.height, Float4{0.98F, 1, 1.02F, 0},
               Float4{1.1F, 1, 0.9F, 0}, Float4{0.9F, 1, 1.1F, 1}, 1.0F, 1.0F, 0.18F);
       }},
      {"kernels/extended.cl", "graduatedndp", rounding,
       [](Job& j) {
         j.run(j.pixels(), j.in.rgb, j.in.colour_out, j.width, j.height, Float4{0.1F, 0.2F, 0.4F, 0}, 2.0F, -0.5F,
               1e-4F, 4e-4F);
       }},
      {"kernels/sharpen.cl", "sharpen_hblur", rounding,
       [](Job& j) {
         j.run(j.pixels({256, 1}), j.in.lab, j.in.colour_out, j.table(gaussian(8)), 8, j.width, j.height, 256,
               LocalBuffer<float>(256 + 16));
       }},
      {"kernels/sharpen.cl", "sharpen_mix", rounding,
       [](Job& j) { j.run(j.pixels(), j.in.lab, j.in.other_lab, j.in.colour_out, j.width, j.height, 0.5F, 0.5F); }},
      {"kernels/bloom.cl", "bloom_hblur", rounding,
       [](Job& j) {
         j.run(j.pixels({256, 1}), j.in.grey, j.in.grey_out, 20, j.width, j.height, 256, LocalBuffer<float>(256 + 40));
       }},
      {"kernels/atrous.cl", "eaw_decompose", native,
       [](Job& j) {
         j.run(j.pixels(), j.in.lab, j.in.colour_out, j.in.second_out, j.width, j.height, 1, 0.0025F,
               j.table(outer_product({0.0625F, 0.25F, 0.375F, 0.25F, 0.0625F})));
       }},
      {"kernels/atrous.cl", "eaw_synthesize", rounding,
       [](Job& j) {
         j.run(j.pixels(), j.in.colour_out, j.in.lab, j.in.rgb, j.width, j.height, 0.1F, 0.2F, 0.2F, 0.0F, 1.5F, 1.2F,
               1.2F, 1.0F);
       }},
      {"kernels/gaussian.cl", "gaussian_transpose_4c", exact,
       [](Job& j) {
         j.run(j.pixels(), j.in.lab_values, j.in.values_out, j.width, j.height, 16, LocalBuffer<Float4>(16 * 17));
       }},
      {"kernels/gaussian.cl", "gaussian_column_4c", native,
       [](Job& j) {
         j.run(exactly(j.width).in_groups_of(64), j.in.lab_values, j.in.values_out, j.width, j.height, 0.1049F,
               -0.0397F, 0.0976F, -0.0449F, -1.3092F, 0.4285F, 0.5465F, 0.4417F, Float4{100, 128, 128, 1},
               Float4{0, -128, -128, 0});
       }},
      {"kernels/demosaic_ppg.cl", "ppg_demosaic_green", rounding,
       [](Job& j) {
         j.run(j.pixels(), j.in.grey, j.in.colour_out, j.width, j.height, bayer_pattern, LocalBuffer<float>(22 * 22));
       },
       true},
      {"kernels/demosaic_ppg.cl", "ppg_demosaic_redblue", rounding,
       [](Job& j) {
         j.run(j.pixels(), j.in.rgb, j.in.colour_out, j.width, j.height, bayer_pattern, LocalBuffer<Float4>(18 * 18));
       }},
      {"kernels/nlmeans.cl", "nlmeans_dist", rounding,
       [](Job& j) {
         j.run(j.pixels(), j.in.lab, j.in.values_out, j.width, j.height, Int2{3, -2}, 1e-2F, 4e-3F);
       }},
      {"kernels/nlmeans.cl", "nlmeans_horiz", rounding,
       [](Job& j) {
         j.run(j.pixels({256, 1}), j.in.grey_values, j.in.values_out, j.width, j.height, Int2{3, -2}, 4,
               LocalBuffer<float>(256 + 8));
       }},
      {"kernels/blendop.cl", "blendop_Lab", rounding,
       [](Job& j) {
         constexpr int overlay = 0x0A;
         j.run(j.pixels(), j.in.lab, j.in.other_lab, j.in.grey, j.in.colour_out, j.width, j.height, overlay, 1.0F,
               Int2{0, 0}, 0);
       }},
      {"kernels/bspline.cl", "blur_2D_Bspline_vertical", rounding,
       [](Job& j) { j.run(j.pixels(), j.in.rgb, j.in.colour_out, j.width, j.height, 4); }},
      {"kernels/denoiseprofile.cl", "denoiseprofile_reduce_first", rounding,
       [](Job& j) { j.run(j.pixels(), j.in.rgb, j.width, j.height, j.in.values_out, LocalBuffer<Float4>(256)); }},
  };
}

std::vector<Case> science_cases() {
  return {
      // The hardware's linear filter may differ by 2^-8 of the step between texels.
      {"ufo/backproject.cl", "backproject_tex", 1e-3,
       [](Job& j) {
         const int side = j.height / 2;
         j.run(exactly({side, side}).in_groups_of({16, 16}), j.in.grey, j.in.values_out, j.table(sines(side, 0)),
               j.table(sines(side, std::numbers::pi / 2)), 0, 0, 0, side, static_cast<float>(side) / 2);
       }},
      {"ufo/complex.cl", "c_mul", rounding,
       [](Job& j) {
         j.run(exactly({2 * j.width, j.height}).in_groups_of({64, 4}), j.in.lab_values, j.in.lab_values,
               j.in.values_out);
       }},
      {"ufo/gaussian.cl", "h_gaussian", rounding,
       [](Job& j) {
         j.run(j.pixels({64, 4}), j.in.grey_values, j.in.values_out, j.table(gaussian(7)), 7);
       }},
      {"ufo/nlm.cl", "nlm_noise_reduction", native,
       [](Job& j) {
         const gputools::Sampler sampler{true, gputools::Addressing::mirrored_repeat, gputools::Filter::nearest};
         j.run(j.pixels(), j.in.grey, j.in.values_out, sampler, 2, 1, 25.0F, 1e-4F,
               j.table(outer_product({0.25F, 0.5F, 0.25F})));
       }},
      {"opencl/linalg.cl", "kern_gradient2D", exact,
       [](Job& j) {
         j.run(j.pixels({32, 8}), j.in.grey_values, j.in.values_out, j.width, j.height);
       }},
      {"opencl/convolution.cl", "convol_2D_XY", rounding,
       [](Job& j) {
         j.run(j.pixels({32, 8}), j.in.grey_values, j.in.values_out, j.table(outer_product(gaussian(3))), 7, 7, j.width,
               j.height, 1);
       }},
  };
}

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all = darktable_cases();
  for (const Case& each : science_cases()) all.push_back(each);
  return all;
}

}  // namespace corpus
