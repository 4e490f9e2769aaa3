R"cl(// "
// What comes before the caller's text.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Not every device can compute with a half, so the kernels hold its bits.
static inline float gputools_from_half(ushort bits) { return vload_half(0, (const half*)&bits); }

static inline ushort gputools_to_half(float value) {
  ushort bits;
  vstore_half(value, 0, (half*)&bits);
  return bits;
}
// )cl"
