#ifndef GPUTOOLS_TESTS_FAKES_KERNELS_HPP
#define GPUTOOLS_TESTS_FAKES_KERNELS_HPP

// The fakes compile nothing. They know these kernels by name, and do on the host what each would do.

#include <cstddef>
#include <cstdint>

namespace fakes {

inline constexpr const char* add_source = R"(
kernel void add(uint n, global const uint* a, global const uint* b, global uint* sum) {
  size_t i = get_global_id(0);
  if (i < n) sum[i] = a[i] + b[i];
})";

/// A fake compiler takes the first number from 4200000 to 4200999 in its text for the value of `ANSWER`.
inline constexpr const char* answer_source = "kernel void answer(global uint* out) { *out = ANSWER; }\n";
inline constexpr std::uint32_t first_answer = 4200000;

/// For OpenCL alone.
inline constexpr const char* look_up_source =
    "kernel void look_up(constant uint* in, global uint* out) { *out = *in; }";

inline constexpr const char* other_sources = R"(
kernel void crash(global uint* out) { out[1L << 40] = 1; }
kernel void heavy(global uint* out) { *out = 1; }
kernel void scratch(local uchar* a, local uint* b) { b[0] = a[0]; }
kernel void first_pixel(read_only image2d_t image, sampler_t sampler, global uint* out) {
  *out = read_imageui(image, sampler, (int2)(0, 0)).x;
})";

/// The largest group of `heavy`.
inline constexpr std::size_t heavy_group_limit = 128;

}  // namespace fakes

#endif
