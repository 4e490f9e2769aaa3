// OpenCL C 2.0's atomics, address spaces and work-item functions.

// Every item brings its number, from 1.
kernel void integers(global atomic_int* cells, global atomic_ulong* wide) {
  const int n = get_global_id(0) + 1;
  local atomic_int shared_sum;
  if (get_local_id(0) == 0) atomic_init(&shared_sum, 0);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add_explicit(&shared_sum, n, memory_order_relaxed, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  if (get_local_id(0) == 0) atomic_fetch_add(&cells[0], atomic_load(&shared_sum));
  atomic_fetch_sub_explicit(&cells[1], n, memory_order_release);
  atomic_fetch_min_explicit(&cells[2], -n, memory_order_acq_rel, memory_scope_device);
  atomic_fetch_max(&cells[3], n);
  atomic_fetch_or(&cells[4], n);
  atomic_fetch_xor(&cells[5], n);
  atomic_fetch_add(&cells[6], atomic_exchange(&cells[7], n));
  int seen = 0;
  while (!atomic_compare_exchange_weak(&cells[8], &seen, seen + n)) {}
  if (!atomic_flag_test_and_set((global atomic_flag*)&cells[9])) atomic_fetch_add(&cells[10], 1);
  atomic_fetch_add(wide, (ulong)n << 32);
}

// The last group to finish sees the plain stores of all the others.
kernel void last_one_sums(global int* parts, global atomic_uint* finished, global int* total) {
  parts[get_group_id(0)] = get_group_id(0) + 1;
  const uint before = atomic_fetch_add_explicit(finished, 1u, memory_order_acq_rel, memory_scope_device);
  if (before != get_num_groups(0) - 1) return;
  for (int i = 0; i < get_num_groups(0); ++i) *total += parts[i];
}

kernel void floats(global atomic_float* cells, global atomic_double* wide) {
  const int n = get_global_id(0) + 1;
  local atomic_float shared_sum;
  if (get_local_id(0) == 0) atomic_init(&shared_sum, 0.0f);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add_explicit(&shared_sum, n * 0.5f, memory_order_relaxed, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_fetch_add(&cells[0], atomic_load(&shared_sum));
  atomic_fetch_sub_explicit(&cells[1], n * 0.25f, memory_order_relaxed);
  atomic_fetch_add(wide, n * 0x1p30 + 1);
}

#ifdef __opencl_c_ext_fp16_global_atomic_add
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void extremes(half step, global atomic_half* halves, global atomic_float* cells) {
  const int n = get_global_id(0) + 1;
  atomic_fetch_add(&halves[0], step);
  atomic_fetch_sub(&halves[1], step);
  atomic_fetch_max(&halves[2], (half)n);
  atomic_exchange(&halves[3], step);
  atomic_fetch_min(&cells[0], n * -0.5f);
  atomic_fetch_max(&cells[1], n * 0.5f);
}
#endif

kernel void linear_ids(global int* out) {
  out[get_global_linear_id()] =
      100 * get_local_linear_id() + 10 * get_enqueued_local_size(1) + ctz((int)get_global_id(0));
}

#ifdef __opencl_c_generic_address_space
int space_of(int* p) { return (to_global(p) == p) + 2 * (to_local(p) == p) + 4 * (to_private(p) == p); }

kernel void spaces(global int* out) {
  local int shared_cell;
  int own = 0;
  int* pointers[] = {out, &shared_cell, &own};
  for (int i = 0; i < 3; ++i) out[i] = space_of(pointers[(i + get_global_id(0)) % 3]);
}
#endif
