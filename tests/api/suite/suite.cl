// The kernels that every back end runs. host_backend.hpp has each in C++ too.

kernel void add(uint n, global const uint* a, global const uint* b, global uint* sum) {
  size_t i = get_global_id(0);
  if (i < n) sum[i] = a[i] + b[i];
}

kernel void scale(uint n, global uint* data, uint factor) {
  size_t i = get_global_id(0);
  if (i < n) data[i] = data[i] * factor + 1;
}

// Takes a while, so that work which is not ordered after it gets ahead.
kernel void slow_set(global uint* data, uint rounds, uint value) {
  uint x = value;
  for (uint i = 0; i < rounds; ++i) x = x * 1664525u + 1013904223u;
  data[1] = x;
  data[0] = value;
}
