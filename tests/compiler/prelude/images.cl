// Every kernel moves texels as four floats, whatever the channel type: the tests' integers all fit one.
#define READ(arguments)                                   \
  (kind == 0   ? read_imagef arguments                    \
   : kind == 1 ? convert_float4(read_imagei arguments)    \
               : convert_float4(read_imageui arguments))

#define READ_KERNELS(d, POSITION, DEPTH)                                                                         \
  kernel void sample##d(int kind, read_only image##d##_t image, sampler_t sampler, global const float4* at,       \
                        global float4* out) {                                                                     \
    const size_t i = get_global_id(0);                                                                            \
    out[i] = READ((image, sampler, at[i].POSITION));                                                              \
  }                                                                                                               \
  kernel void fetch##d(int kind, read_only image##d##_t image, global const float4* at, global float4* out,       \
                       global int* about) {                                                                       \
    const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;                \
    const size_t i = get_global_id(0);                                                                            \
    const int4 p = convert_int4_rtn(at[i]);                                                                       \
    const int4 size = (int4)(get_image_dim(image).xy, DEPTH, 1);                                                  \
    out[i] = all(p >= 0 && p < size) ? READ((image, p.POSITION)) : READ((image, border, p.POSITION));             \
    if (i != 0) return;                                                                                           \
    vstore4((int4)(get_image_width(image), get_image_height(image), get_image_channel_order(image),               \
                   get_image_channel_data_type(image)), 0, about);                                                \
  }

#define STORE_KERNEL(d, POSITION)                                                                                 \
  kernel void store##d(int kind, write_only image##d##_t image, global const float4* in) {                        \
    const int4 p = (int4)((int)get_group_id(0), (int)get_group_id(1), (int)get_group_id(2), 0);                   \
    const float4 texel = in[(p.z * get_image_height(image) + p.y) * get_image_width(image) + p.x];                \
    if (kind == 0) write_imagef(image, p.POSITION, texel);                                                        \
    if (kind == 1) write_imagei(image, p.POSITION, convert_int4(texel));                                          \
    if (kind == 2) write_imageui(image, p.POSITION, convert_uint4_sat(texel));                                    \
  }

READ_KERNELS(2d, xy, 1)
READ_KERNELS(3d, xyzw, get_image_depth(image))
STORE_KERNEL(2d, xy)

#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
STORE_KERNEL(3d, xyzw)
#endif
