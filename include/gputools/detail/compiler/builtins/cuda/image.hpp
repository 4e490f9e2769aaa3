#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_IMAGE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_IMAGE_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// The image functions. The numbers are those of abi.hpp. In a sampler, 1 is normalised coordinates, 0x20 linear
/// filtering, and the bits of 14 are 4 for clamp, 6 for repeat and 8 for mirrored repeat. A constant sampler leaves one
/// `tex` instruction.
inline constexpr std::string_view image = R"cuda(
for image in images:
  int get_image_{width, height, depth}(image of) { return of.${operation}; }
  int get_image_channel_data_type(image of) { return of.channel_type; }
  // CLK_R, CLK_RG or CLK_RGBA.
  int get_image_channel_order(image of) { return of.channels == 1 ? 0x10B0 : of.channels == 2 ? 0x10B2 : 0x10B5; }
for image in image2d_t image2d_array_t:
  int2 get_image_dim(image of) { return {of.width, of.height}; }
for image in image3d_t:
  int4 get_image_dim(image of) { return {of.width, of.height, of.depth, 0}; }

// The layers of an array are stored as the rows of a 2-D image, or as the planes of a 3-D one. A 1-D image is stored as
// an array of one layer.
for image in image1d_array_t:
  size_t get_image_array_size(image of) { return of.height; }
  int2 _clamp_layer(image of, int2 at) { return {at.s0, cl::clamp<int>(at.s1, 0, of.height - 1)}; }
for image in image2d_array_t:
  size_t get_image_array_size(image of) { return of.depth; }
  int4 _clamp_layer(image of, int4 at) { return {at.s0, at.s1, cl::clamp<int>(at.s2, 0, of.depth - 1)}; }
// The middle of the nearest layer, where a filter takes nothing from the next.
float _layer(float position, int layers) { return cl::clamp<int>(__float2int_rn(position), 0, layers - 1) + 0.5f; }

// Reading

for scalar in float int uint, image in image1d_array_t image2d_t:
  gentype4 _tex(ulong texture, float2 at) {
    gentype4 r;
    asm("tex.2d.v4.${ptx_type}.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
        : "=${register}"(r.s0), "=${register}"(r.s1), "=${register}"(r.s2), "=${register}"(r.s3)
        : "l"(texture), "f"(at.s0), "f"(at.s1));
    return r;
  }
for scalar in float int uint, image in image2d_array_t image3d_t:
  gentype4 _tex(ulong texture, float4 at) {
    gentype4 r;
    asm("tex.3d.v4.${ptx_type}.f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
        : "=${register}"(r.s0), "=${register}"(r.s1), "=${register}"(r.s2), "=${register}"(r.s3)
        : "l"(texture), "f"(at.s0), "f"(at.s1), "f"(at.s2));
    return r;
  }
for scalar in float int uint, image in image1d_array_t image2d_t image2d_array_t image3d_t:
  // An image without alpha reads 1 there, also on the border.
  gentype4 _fetch(image source, sampler_t sampler, floatn at) {
    const ulong nearest = cl::select<ulong>(source.nearest_edge, source.nearest_border, (sampler & 14) == 4);
    const ulong linear = cl::select<ulong>(source.linear_edge, source.linear_border, (sampler & 14) == 4);
    gentype4 r = cl::_tex(sampler & 0x20 ? linear : nearest, at);
    if (source.channels != 4) r.s3 = 1;
    return r;
  }

// With no branch, a loop pays little for a sampler that is known only at run time.
float _unnormalize(sampler_t sampler, float x, int size) {
  const bool mirrors = (sampler & 15) == 9, repeats = (sampler & 15) == 7;
  const float shift = mirrors ? 0.5f : 0, tiles = floorf(__fmaf_rd(x, 1 - shift, shift));
  const float wrapped = fabsf(fmaf(mirrors ? -2.0f : -1.0f, tiles, x));
  const float scaled = (mirrors | repeats ? wrapped : x) * (sampler & 1 ? size : 1.0f);
  return repeats & (scaled == size) ? 0 : scaled;
}
for image in image2d_t:
  float2 _position(image source, sampler_t sampler, float2 at) {
    return {cl::_unnormalize(sampler, at.s0, source.width), cl::_unnormalize(sampler, at.s1, source.height)};
  }
for image in image1d_array_t:
  float2 _position(image source, sampler_t sampler, float2 at) {
    return {cl::_unnormalize(sampler, at.s0, source.width), cl::_layer(at.s1, source.height)};
  }
for image in image2d_array_t:
  float4 _position(image source, sampler_t sampler, float4 at) {
    return {cl::_unnormalize(sampler, at.s0, source.width), cl::_unnormalize(sampler, at.s1, source.height),
            cl::_layer(at.s2, source.depth)};
  }
for image in image3d_t:
  float4 _position(image source, sampler_t sampler, float4 at) {
    return {cl::_unnormalize(sampler, at.s0, source.width), cl::_unnormalize(sampler, at.s1, source.height),
            cl::_unnormalize(sampler, at.s2, source.depth)};
  }

// No texture wraps round, so a repeating image is filtered here. Along one axis: two texels, and the second's weight.
float3 _neighbours(float x, int size) {
  const float low = floorf(x - 0.5f);
  return {low < 0 ? size - 1.0f : low, low + 1 < size ? low + 1 : 0.0f, x - 0.5f - low};
}
for scalar in float, n in 4:
  float4 _blend(float4 x, float4 y, float weight) { return {each_component((1 - weight) * x[i] + weight * y[i])}; }
for scalar in float, image in image1d_array_t image2d_t image2d_array_t image3d_t:
  float4 _repeat_row(image source, floatn at) {
    const float3 x = cl::_neighbours(at.s0, source.width);
    floatn next = at;
    at.s0 = x.s0, next.s0 = x.s1;
    return cl::_blend<float4>(cl::_fetch(source, 0, at), cl::_fetch(source, 0, next), x.s2);
  }
  float4 _repeat_plane(image source, floatn at) {
    const float3 y = cl::_neighbours(at.s1, source.height);
    floatn next = at;
    at.s1 = y.s0, next.s1 = y.s1;
    return cl::_blend<float4>(cl::_repeat_row(source, at), cl::_repeat_row(source, next), y.s2);
  }
for scalar in float, image in image1d_array_t:
  float4 _repeat(image source, float2 at) { return cl::_repeat_row(source, at); }
for scalar in float, image in image2d_t image2d_array_t:
  float4 _repeat(image source, floatn at) { return cl::_repeat_plane(source, at); }
for scalar in float, image in image3d_t:
  float4 _repeat(image source, float4 at) {
    const float3 z = cl::_neighbours(at.s2, source.depth);
    return cl::_blend(cl::_repeat_plane(source, {at.s0, at.s1, z.s0}), cl::_repeat_plane(source, {at.s0, at.s1, z.s1}),
                      z.s2);
  }

for scalar in float, image in image1d_array_t image2d_t image2d_array_t image3d_t:
  float4 _sample(image source, sampler_t sampler, floatn at) {
    at = cl::_position(source, sampler, at);
    if ((sampler & 0x2f) == 0x27) return cl::_repeat(source, at);
    return cl::_fetch(source, sampler, at);
  }
for scalar in int uint, image in image1d_array_t image2d_t image2d_array_t image3d_t:
  gentype4 _sample(image source, sampler_t sampler, floatn at) {
    return cl::_fetch(source, sampler & 14, cl::_position(source, sampler, at));
  }
for scalar in float int uint, image in image1d_array_t image2d_t image2d_array_t image3d_t:
  gentype4 _texel(image source, sampler_t sampler, intn at) {
    return cl::_fetch(source, sampler & 14, {each_component((float)at[i])});
  }
for scalar in float int uint, image in image1d_t:
  gentype4 _sample(image source, sampler_t sampler, float at) {
    return cl::_sample<image1d_array_t>(source, sampler, {at, 0});
  }
  gentype4 _texel(image source, sampler_t sampler, int at) {
    return cl::_texel<image1d_array_t>(source, sampler, {at, 0});
  }

for scalar in float int uint, image in image1d_array_t image2d_array_t:
  gentype4 read_image<suffix>(image source, sampler_t sampler, intn at) {
    return cl::_texel(source, sampler, cl::_clamp_layer(source, at));
  }
for scalar in float int uint, image in image1d_t image1d_array_t image2d_t image2d_array_t image3d_t:
  gentype4 read_image<suffix>(image source, sampler_t sampler, floatn at) { return cl::_sample(source, sampler, at); }
  gentype4 read_image<suffix>(image source, sampler_t sampler, intn at) { return cl::_texel(source, sampler, at); }
  gentype4 read_image<suffix>(read_only image source, intn at) { return cl::_texel(source, 0, at); }
// A texture would not see what the kernel itself has written.
for scalar in float int uint, image in image1d_t image1d_array_t image2d_t image2d_array_t image3d_t:
  gentype4 read_image<suffix>(image source, intn at) { return cl::_decode(source, cl::_load_pixel(source, at)); }

// Writing. A formatted store narrows each channel to the array's type and drops those that the array lacks.

for scalar in float int uint, image in image1d_array_t image2d_t:
  void _store(image target, int2 at, gentype4 color) {
    asm volatile("sust.p.2d.v4.b32.zero [%0, {%1, %2}], {%3, %4, %5, %6};"
        :: "l"(target.surface), "r"(at.s0), "r"(at.s1),
           "${register}"(color.s0), "${register}"(color.s1), "${register}"(color.s2), "${register}"(color.s3));
  }
for scalar in float int uint, image in image2d_array_t image3d_t:
  void _store(image target, int4 at, gentype4 color) {
    asm volatile("sust.p.3d.v4.b32.zero [%0, {%1, %2, %3, %3}], {%4, %5, %6, %7};"
        :: "l"(target.surface), "r"(at.s0), "r"(at.s1), "r"(at.s2),
           "${register}"(color.s0), "${register}"(color.s1), "${register}"(color.s2), "${register}"(color.s3));
  }
for scalar in float int uint, image in image1d_t:
  void _store(image target, int at, gentype4 color) { cl::_store<image2d_t>(target, {at, 0}, color); }
for scalar in float:
  // The array of a normalised image holds plain integers. 0x10D0 to 0x10D3 are signed 8 and 16 bits, then unsigned.
  gentype _encode(gentype x, int type) {
    const int high = (type & 1 ? 0xffff : 0xff) >> (type & 2 ? 0 : 1);
    return __int_as_float(cl::clamp<int>(__float2int_rn(x * high), type & 2 ? 0 : -high - 1, high));
  }
  // The store itself does not promise to round to the nearest half.
  gentype _round_to_half(gentype x) { return cl::_from_half(cl::_to_half(x)); }

// A colour as the image's channels can hold it.
for scalar in float, image in images:
  float4 _fit(float4 color, int type, int bytes) {
    if (type == CLK_FLOAT) return color;
    return type == CLK_HALF_FLOAT ? cl::_round_to_half<float4>(color) : cl::_encode<float4>(color, type);
  }
for scalar in int, image in images:
  int4 _fit(int4 color, int type, int bytes) {
    const int high = 0x7fffffff >> (32 - 8 * bytes), low = -high - 1;
    return cl::clamp<int4>(color, {low, low, low, low}, {high, high, high, high});
  }
for scalar in uint, image in images:
  uint4 _fit(uint4 color, int type, int bytes) {
    const uint high = 0xffffffffu >> (32 - 8 * bytes);
    return cl::min<uint4>(color, {high, high, high, high});
  }
for scalar in float int uint, image in image1d_t image1d_array_t image2d_t image2d_array_t image3d_t:
  void write_image<suffix>(image target, intn at, gentype4 color) {
    cl::_store(target, at, cl::_fit(color, target.channel_type, target.channel_bytes));
  }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
