// Every kernel moves texels as four floats, whatever the channel type: the tests' integers all fit one.
#define READ(arguments)                                \
  (kind == 0   ? read_imagef arguments                 \
   : kind == 1 ? convert_float4(read_imagei arguments) \
               : convert_float4(read_imageui arguments))

#define WRITE(position, texel)                                       \
  if (kind == 0) write_imagef(image, position, texel);               \
  if (kind == 1) write_imagei(image, position, convert_int4(texel)); \
  if (kind == 2) write_imageui(image, position, convert_uint4_sat(texel));

// KERNEL(type, its coordinates, its size on each axis) for each type of image that takes a sampler.
#define EACH_SAMPLED(KERNEL)                                                          \
  KERNEL(1d, x, (get_image_width(image), 1, 1, 1))                                    \
  KERNEL(1d_array, xy, (get_image_width(image), get_image_array_size(image), 1, 1))   \
  KERNEL(2d, xy, (get_image_dim(image), 1, 1))                                        \
  KERNEL(2d_array, xyzw, (get_image_dim(image), get_image_array_size(image), 1))
#define VOLUME(KERNEL) KERNEL(3d, xyzw, (get_image_dim(image).x, get_image_height(image), get_image_depth(image), 1))
#define BUFFER(KERNEL) KERNEL(1d_buffer, x, (get_image_width(image), 1, 1, 1))

#define SAMPLE(d, POSITION, SIZE)                                                                           \
  kernel void sample##d(int kind, read_only image##d##_t image, sampler_t sampler, global const float4* at, \
                        global float4* out) {                                                               \
    const size_t i = get_global_id(0);                                                                      \
    out[i] = READ((image, sampler, at[i].POSITION));                                                        \
  }

#define FETCH_OR(d, POSITION, SIZE, OUTSIDE)                                                                \
  kernel void fetch##d(int kind, read_only image##d##_t image, global const float4* at, global float4* out, \
                       global int* about) {                                                                 \
    const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;          \
    const size_t i = get_global_id(0);                                                                      \
    const int4 p = convert_int4(at[i]), size = (int4)SIZE;                                                  \
    out[i] = all(p >= 0 && p < size) ? READ((image, p.POSITION)) : OUTSIDE;                                 \
    if (i != 0) return;                                                                                     \
    vstore4((int4)(size.x, size.y * size.z, get_image_channel_order(image),                                 \
                   get_image_channel_data_type(image)), 0, about);                                          \
  }
#define FETCH(d, POSITION, SIZE) FETCH_OR(d, POSITION, SIZE, READ((image, border, p.POSITION)))
#define FETCH_INSIDE(d, POSITION, SIZE) FETCH_OR(d, POSITION, SIZE, (float4)0)

#define STORE(d, POSITION, SIZE)                                                                            \
  kernel void store##d(int kind, write_only image##d##_t image, global const float4* in) {                  \
    const int4 p = (int4)((int)get_group_id(0), (int)get_group_id(1), (int)get_group_id(2), 0);             \
    WRITE(p.POSITION, in[(p.z * get_num_groups(1) + p.y) * get_num_groups(0) + p.x])                        \
  }

#define REWRITE(d, POSITION, SIZE)                                                                          \
  kernel void rewrite##d(int kind, read_write image##d##_t image, global const float4* at,                  \
                         global float4* before, global float4* after) {                                     \
    const size_t i = get_global_id(0);                                                                      \
    const int4 p = convert_int4(at[i]);                                                                     \
    before[i] = READ((image, p.POSITION));                                                                  \
    WRITE(p.POSITION, (float4)1)                                                                            \
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);              \
    after[i] = READ((image, p.POSITION));                                                                   \
  }

#ifdef READ_WRITE
EACH_SAMPLED(REWRITE) VOLUME(REWRITE) BUFFER(REWRITE)
#else
EACH_SAMPLED(SAMPLE) VOLUME(SAMPLE)
EACH_SAMPLED(FETCH) VOLUME(FETCH) BUFFER(FETCH_INSIDE)
EACH_SAMPLED(STORE) BUFFER(STORE)
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
VOLUME(STORE)
#endif
#endif
