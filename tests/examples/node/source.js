'use strict';

const source = `
kernel void add(uint n, global const uint* a, global const uint* b, global uint* sum) {
  size_t i = get_global_id(0);
  if (i < n) sum[i] = a[i] + b[i];
}
kernel void numbers(global long* out, int i, float f, long l, ulong u, uchar flag, global int* nothing) {
  out[0] = i, out[1] = (long)(f * 4), out[2] = l, out[3] = (long)u, out[4] = flag, out[5] = nothing == 0;
}
kernel void shape(global uint* out) {
  if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;
  for (uint axis = 0; axis < 3; ++axis) out[axis] = get_global_size(axis), out[3 + axis] = get_local_size(axis);
}
kernel void reverse(global float* data, local float* copy) {
  size_t i = get_local_id(0), n = get_local_size(0);
  copy[i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = copy[n - 1 - i];
}
kernel void spin(global uint* out, uint rounds) {
  uint x = out[0];
  for (uint i = 0; i < rounds; ++i) x = (x ^ (x >> 15)) * 2654435761u + i;
  out[0] = x;
}`;

module.exports = {source};
