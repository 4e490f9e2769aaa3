#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_PIXEL_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_PIXEL_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// Pixels that no texture unit decodes: those of `read_write` images, and those of buffer images, whose `surface` is
/// the address of the first. A pixel is 1, 2, 4, 8 or 16 bytes, which lie at the start of a `uint4`.
inline constexpr std::string_view pixels = R"cuda(
for image in image1d_array_t image2d_t:
  uint4 _load_pixel(image source, int2 at) {
    const int bytes = source.channels * source.channel_bytes;
    uint4 r = {};
    ushort narrow = 0;
#define __CL_AT "l"(source.surface), "r"(at.s0 * bytes), "r"(at.s1) : "memory"
    if (bytes == 1) asm volatile("suld.b.2d.b8.zero {%0}, [%1, {%2, %3}];" : "=h"(narrow) : __CL_AT);
    if (bytes == 2) asm volatile("suld.b.2d.b16.zero {%0}, [%1, {%2, %3}];" : "=h"(narrow) : __CL_AT);
    r.s0 = narrow;
    if (bytes == 4) asm volatile("suld.b.2d.b32.zero {%0}, [%1, {%2, %3}];" : "=r"(r.s0) : __CL_AT);
    if (bytes == 8) asm volatile("suld.b.2d.v2.b32.zero {%0, %1}, [%2, {%3, %4}];" : "=r"(r.s0), "=r"(r.s1) : __CL_AT);
    if (bytes == 16)
      asm volatile("suld.b.2d.v4.b32.zero {%0, %1, %2, %3}, [%4, {%5, %6}];"
                   : "=r"(r.s0), "=r"(r.s1), "=r"(r.s2), "=r"(r.s3) : __CL_AT);
#undef __CL_AT
    return r;
  }
for image in image2d_array_t image3d_t:
  uint4 _load_pixel(image source, int4 at) {
    const int bytes = source.channels * source.channel_bytes;
    uint4 r = {};
    ushort narrow = 0;
#define __CL_AT "l"(source.surface), "r"(at.s0 * bytes), "r"(at.s1), "r"(at.s2) : "memory"
    if (bytes == 1) asm volatile("suld.b.3d.b8.zero {%0}, [%1, {%2, %3, %4, %4}];" : "=h"(narrow) : __CL_AT);
    if (bytes == 2) asm volatile("suld.b.3d.b16.zero {%0}, [%1, {%2, %3, %4, %4}];" : "=h"(narrow) : __CL_AT);
    r.s0 = narrow;
    if (bytes == 4) asm volatile("suld.b.3d.b32.zero {%0}, [%1, {%2, %3, %4, %4}];" : "=r"(r.s0) : __CL_AT);
    if (bytes == 8)
      asm volatile("suld.b.3d.v2.b32.zero {%0, %1}, [%2, {%3, %4, %5, %5}];" : "=r"(r.s0), "=r"(r.s1) : __CL_AT);
    if (bytes == 16)
      asm volatile("suld.b.3d.v4.b32.zero {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
                   : "=r"(r.s0), "=r"(r.s1), "=r"(r.s2), "=r"(r.s3) : __CL_AT);
#undef __CL_AT
    return r;
  }
for image in image1d_t:
  uint4 _load_pixel(image source, int at) { return cl::_load_pixel<image2d_t>(source, {at, 0}); }
for image in image1d_buffer_t:
  uint4 _load_pixel(image source, int at) {
    const int bytes = source.channels * source.channel_bytes;
    if (bytes == 16) return ((const uint4*)source.surface)[at];
    if (bytes == 4) return {((const uint*)source.surface)[at]};
    if (bytes == 2) return {((const ushort*)source.surface)[at]};
    if (bytes == 1) return {((const uchar*)source.surface)[at]};
    const uint2 pair = ((const uint2*)source.surface)[at];
    return {pair.s0, pair.s1};
  }

// A pixel's channels, each in the low bits of a component.
uint4 _split(uint4 pixel, int channel_bytes) {
  if (channel_bytes == 4) return pixel;
  if (channel_bytes == 2) return {pixel.s0 & 0xffff, pixel.s0 >> 16, pixel.s1 & 0xffff, pixel.s1 >> 16};
  return {pixel.s0 & 0xff, pixel.s0 >> 8 & 0xff, pixel.s0 >> 16 & 0xff, pixel.s0 >> 24};
}
// The reverse, which drops the higher bits.
uint4 _join(uint4 c, int channel_bytes) {
  if (channel_bytes == 4) return c;
  if (channel_bytes == 2) return {__byte_perm(c.s0, c.s1, 0x5410), __byte_perm(c.s2, c.s3, 0x5410)};
  return {__byte_perm(__byte_perm(c.s0, c.s1, 0x40), __byte_perm(c.s2, c.s3, 0x40), 0x5410)};
}

for scalar in uint:
  gentype _channel_value(uintn bits, int type, int bytes) { return bits; }
for scalar in int:
  gentype _channel_value(uintn bits, int type, int bytes) {
    return (int)(bits << (32 - 8 * bytes)) >> (32 - 8 * bytes);
  }
for scalar in float:
  // The other types are normalised: 0x10D0 to 0x10D3 are signed 8 and 16 bits, then unsigned.
  gentype _channel_value(uintn bits, int type, int bytes) {
    if (type == CLK_FLOAT) return __uint_as_float(bits);
    if (type == CLK_HALF_FLOAT) return cl::_from_half(bits);
    const int high = (type & 1 ? 0xffff : 0xff) >> (type & 2 ? 0 : 1);
    return fmaxf(-1.0f, __fdiv_rn(type & 2 ? (int)bits : cl::_channel_value<int>(bits, type, bytes), high));
  }
for scalar in float int uint, image in images:
  gentype4 _decode(image source, uint4 pixel) {
    const uint4 bits = cl::_split(pixel, source.channel_bytes);
    gentype4 r = cl::_channel_value<gentype4>(bits, source.channel_type, source.channel_bytes);
    if (source.channels != 4) r.s3 = 1;
    return r;
  }

// A buffer is mostly of one or four 32-bit channels. The other formats go the long way.
for scalar in float int uint, image in image1d_buffer_t:
  gentype4 _rare_read(ulong address, int channels, int type, int bytes, int at) {
    const __cl_image source = {0, 0, 0, 0, address, 0, 0, 0, channels, type, bytes};
    return cl::_decode(source, cl::_load_pixel(source, at));
  }
  gentype4 read_image<suffix>(image source, int at) {
    const ulong address = source.surface;
    if ((uint)at >= (uint)source.width) return {};
    if (source.channels == 4 && source.channel_bytes == 4) return ((const gentype4*)address)[at];
    if (source.channels == 1 && source.channel_bytes == 4) return {((const scalar*)address)[at], 0, 0, 1};
    return cl::_rare_read(address, source.channels, source.channel_type, source.channel_bytes, at);
  }

  // As a formatted store does, this narrows each channel and drops those that the image lacks.
  void _rare_write(ulong address, int channels, int type, int channel_bytes, int at, gentype4 color) {
    color = cl::_fit(color, type, channel_bytes);
    uint4 bits = cl::_to_bits<gentype4>(color);
    if (type == CLK_HALF_FLOAT)
      bits = {cl::_to_half<float>(color.s0), cl::_to_half<float>(color.s1), cl::_to_half<float>(color.s2),
              cl::_to_half<float>(color.s3)};
    const uint4 pixel = cl::_join(bits, channel_bytes);
    const int bytes = channels * channel_bytes;
    if (bytes == 16) ((uint4*)address)[at] = pixel;
    if (bytes == 8) ((uint2*)address)[at] = {pixel.s0, pixel.s1};
    if (bytes == 4) ((uint*)address)[at] = pixel.s0;
    if (bytes == 2) ((ushort*)address)[at] = pixel.s0;
    if (bytes == 1) ((uchar*)address)[at] = pixel.s0;
  }
  void write_image<suffix>(image target, int at, gentype4 color) {
    const ulong address = target.surface;
    if ((uint)at >= (uint)target.width) return;
    if (target.channels == 4 && target.channel_bytes == 4) ((gentype4*)address)[at] = color;
    else if (target.channels == 1 && target.channel_bytes == 4) ((scalar*)address)[at] = color.s0;
    else cl::_rare_write(address, target.channels, target.channel_type, target.channel_bytes, at, color);
  }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
