// Each item reports the work-item functions for dimensions 0 to 3, by an index that the compiler cannot see.
kernel void identify(uint dimensions, global ulong* out) {
  size_t item = 0;
  for (int d = 2; d >= 0; --d) item = item * get_global_size(d) + get_global_id(d) - get_global_offset(d);
  out += item * 8 * dimensions;
  for (uint d = 0; d < dimensions; ++d, out += 8) {
    vstore8((ulong8)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_size(d), get_local_size(d),
                     get_num_groups(d), get_global_offset(d), (ulong)get_work_dim()),
            0, out);
  }
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define CONTEND(atomic, T, cells, value)                                \
  atomic##_add(cells + 0, value);                                       \
  atomic##_sub(cells + 1, value);                                       \
  atomic##_inc(cells + 2);                                              \
  atomic##_dec(cells + 3);                                              \
  atomic##_min(cells + 4, -value);                                      \
  atomic##_max(cells + 5, value);                                       \
  atomic##_or(cells + 6, value);                                        \
  atomic##_xor(cells + 7, value);                                       \
  atomic##_and(cells + 8, ~value);                                      \
  atomic##_add(cells + 10, atomic##_xchg(cells + 9, value));            \
  for (T seen = 0, old = 1; seen != old;) {                             \
    old = seen;                                                         \
    seen = atomic##_cmpxchg(cells + 11, old, old + value);              \
  }

// Items 1 to n contend for twelve cells of each kind.
kernel void contend(global int* narrow, volatile global long* wide, global int* shared_copy) {
  local int shared[12];
  const int id = get_global_id(0) + 1;
  const long shifted = (long)id << 32;
  if (id <= 12) shared[id - 1] = shared_copy[id - 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  CONTEND(atomic, int, narrow, id)
  CONTEND(atom, long, wide, shifted)
  CONTEND(atomic, int, shared, id)
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id <= 12) shared_copy[id - 1] = shared[id - 1];
}

// Moves halves between the aligned and the packed layouts.
kernel void halves(global const half* in, global half* out) {
  vstore_half3(vloada_half3(1, in), 1, out);
  vstorea_half3(vload_half3(1, in), 2, out);
  vstorea_half4_rtz(vloada_half4(0, in), 3, out);
}

kernel void print(int one, global int* status) {
  *status = printf("%d|%5.2f|%#v4hhx|%v2hlf|%ld|%hhd|%c|%s|100%%|\"\\\n", -one, 2.5f * one, (uchar4)(1, 2, 250, 255),
                   (float2)(one, -0.5f), (long)one << 40, (char)(one - 3), 'x', "text");
}
