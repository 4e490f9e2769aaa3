#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_IMAGE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_IMAGE_HPP

#include <string_view>

// The notation is explained in catalog.hpp.
namespace gputools::detail::builtins {

/// The numbers are those of abi.hpp. In a sampler, 1 is normalised coordinates, 0x20 linear filtering, and the bits
/// of 14 are 4 for clamp, 6 for repeat and 8 for mirrored repeat. A constant sampler leaves one `tex` instruction.
inline constexpr std::string_view images = R"cl(
@get_image_width | i | 1 | int(image2d) = a.width
@get_image_width | i | 1 | int(image3d) = a.width
@get_image_height | i | 1 | int(image2d) = a.height
@get_image_height | i | 1 | int(image3d) = a.height
@get_image_depth | i | 1 | int(image3d) = a.depth
@get_image_dim | i | 1 | int2(image2d) = {a.width, a.height}
@get_image_dim | i | 1 | int4(image3d) = {a.width, a.height, a.depth, 0}
@get_image_channel_data_type | i | 1 | int(image2d) = a.channel_type
@get_image_channel_data_type | i | 1 | int(image3d) = a.channel_type
@get_image_channel_order | i | 1 | int(image2d) = a.channels == 1 ? 0x10B0 : a.channels == 2 ? 0x10B2 : 0x10B5
@get_image_channel_order | i | 1 | int(image3d) = #get_image_channel_order(a)

// Below, n counts the coordinates: 2 for a 2-D image and 4 for a 3-D one.
@_tex | fiI | 2 | S4(ulong, floatn)
  ${S4} r;
  asm("tex.2d.v4.$t.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
      : "=$c"(r.s0), "=$c"(r.s1), "=$c"(r.s2), "=$c"(r.s3) : "l"(a), "f"(b.s0), "f"(b.s1));
  return r;
@_tex | fiI | 4 | S4(ulong, floatn)
  ${S4} r;
  asm("tex.3d.v4.$t.f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
      : "=$c"(r.s0), "=$c"(r.s1), "=$c"(r.s2), "=$c"(r.s3) : "l"(a), "f"(b.s0), "f"(b.s1), "f"(b.s2));
  return r;
// An image without alpha reads 1 there, also on the border.
@_fetch | fiI | 24 | S4(image2d, sampler, floatn)
  const unsigned long long nearest = #select<ulong>(a.nearest_edge, a.nearest_border, (b & 14) == 4);
  const unsigned long long linear = #select<ulong>(a.linear_edge, a.linear_border, (b & 14) == 4);
  ${S4} r = #_tex(b & 0x20 ? linear : nearest, c);
  if (a.channels != 4) r.s3 = 1;
  return r;

// With no branch, a loop pays little for a sampler that is known only at run time.
@_unnormalize | f | 1 | float(sampler, float, int)
  const bool mirrors = (a & 15) == 9, repeats = (a & 15) == 7;
  const float shift = mirrors ? 0.5f : 0, tiles = floorf(__fmaf_rd(b, 1 - shift, shift));
  const float wrapped = fabsf(fmaf(mirrors ? -2.0f : -1.0f, tiles, b));
  const float scaled = (mirrors | repeats ? wrapped : b) * (a & 1 ? c : 1.0f);
  return repeats & (scaled == c) ? 0 : scaled;
@_position | f | 2 | T(image2d, sampler, T)
  return {#_unnormalize<S>(b, c.s0, a.width), #_unnormalize<S>(b, c.s1, a.height)};
@_position | f | 4 | T(image2d, sampler, T)
  return {#_unnormalize<S>(b, c.s0, a.width), #_unnormalize<S>(b, c.s1, a.height), #_unnormalize<S>(b, c.s2, a.depth)};

// No texture wraps round, so a repeating image is filtered here. Along one axis: two texels, and the second's weight.
@_neighbours | f | 1 | float3(float, int)
  const float low = floorf(a - 0.5f);
  return {low < 0 ? b - 1.0f : low, low + 1 < b ? low + 1 : 0.0f, a - 0.5f - low};
@_blend | f | 4 | T(T, T, S) = {$[,(1 - c) * a$l + c * b$l$]}
@_repeat_row | f | 24 | float4(image2d, T)
  const ${float3} x = #_neighbours<S>(b.s0, a.width);
  $T next = b;
  b.s0 = x.s0, next.s0 = x.s1;
  return #_blend<S4>(#_fetch(a, 0, b), #_fetch(a, 0, next), x.s2);
@_repeat_plane | f | 24 | float4(image2d, T)
  const ${float3} y = #_neighbours<S>(b.s1, a.height);
  $T next = b;
  b.s1 = y.s0, next.s1 = y.s1;
  return #_blend<S4>(#_repeat_row(a, b), #_repeat_row(a, next), y.s2);
@_repeat | f | 2 | float4(image2d, T) = #_repeat_plane(a, b)
@_repeat | f | 4 | float4(image2d, T)
  const ${float3} z = #_neighbours<S>(b.s2, a.depth);
  return #_blend(#_repeat_plane(a, {b.s0, b.s1, z.s0}), #_repeat_plane(a, {b.s0, b.s1, z.s1}), z.s2);

@_sample | f | 24 | S4(image2d, sampler, floatn)
  c = #_position(a, b, c);
  if ((b & 0x2f) == 0x27) return #_repeat(a, c);
  return #_fetch(a, b, c);
@_sample | iI | 24 | S4(image2d, sampler, floatn) = #_fetch(a, b & 14, #_position<floatn>(a, b, c))
@_texel | fiI | 24 | S4(image2d, sampler, intn) = #_fetch(a, b & 14, {$[,(float)c$l$]})

@read_imagef | f | 24 | S4(readable, sampler, floatn) = #_sample(a, b, c)
@read_imagei | i | 24 | S4(readable, sampler, floatn) = #_sample(a, b, c)
@read_imageui | I | 24 | S4(readable, sampler, floatn) = #_sample(a, b, c)
@read_imagef | f | 24 | S4(readable, sampler, intn) = #_texel(a, b, c)
@read_imagei | i | 24 | S4(readable, sampler, intn) = #_texel(a, b, c)
@read_imageui | I | 24 | S4(readable, sampler, intn) = #_texel(a, b, c)
@read_imagef | f | 24 | S4(readable, intn) = #_texel(a, 0, b)
@read_imagei | i | 24 | S4(readable, intn) = #_texel(a, 0, b)
@read_imageui | I | 24 | S4(readable, intn) = #_texel(a, 0, b)

// A formatted store narrows each channel to the array's type and drops those that the array lacks.
@_store | fiI | 2 | void(image2d, intn, S4)
  asm volatile("sust.p.2d.v4.b32.zero [%0, {%1, %2}], {%3, %4, %5, %6};"
      :: "l"(a.surface), "r"(b.s0), "r"(b.s1), "$c"(c.s0), "$c"(c.s1), "$c"(c.s2), "$c"(c.s3));
@_store | fiI | 4 | void(image2d, intn, S4)
  asm volatile("sust.p.3d.v4.b32.zero [%0, {%1, %2, %3, %3}], {%4, %5, %6, %7};"
      :: "l"(a.surface), "r"(b.s0), "r"(b.s1), "r"(b.s2), "$c"(c.s0), "$c"(c.s1), "$c"(c.s2), "$c"(c.s3));
// The array of a normalised image holds plain integers. 0x10D0 to 0x10D3 are signed 8 and 16 bits, then unsigned.
@_encode | f | each | T(T, int)
  const int high = (b & 1 ? 0xffff : 0xff) >> (b & 2 ? 0 : 1);
  return __int_as_float(#clamp<int>(__float2int_rn(a * high), b & 2 ? 0 : -high - 1, high));
// The store itself does not promise to round to the nearest half.
@_round_to_half | f | each | T(T) = #_from_half(#_to_half(a))
@write_imagef | f | 24 | void(writable, intn, S4)
  if (a.channel_type != 0x10DE) c = a.channel_type == 0x10DD ? #_round_to_half<S4>(c) : #_encode<S4>(c, a.channel_type);
  #_store(a, b, c);
@write_imagei | i | 24 | void(writable, intn, S4)
  const int high = 0x7fffffff >> (32 - 8 * a.channel_bytes), low = -high - 1;
  #_store(a, b, #clamp<S4>(c, {low, low, low, low}, {high, high, high, high}));
@write_imageui | I | 24 | void(writable, intn, S4)
  const unsigned high = 0xffffffffu >> (32 - 8 * a.channel_bytes);
  #_store(a, b, #min<S4>(c, {high, high, high, high}));
)cl";

}  // namespace gputools::detail::builtins

#endif
