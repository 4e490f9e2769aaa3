// Counts the values by their top four bits.
kernel void histogram(global const uint* values, uint n, global uint* counts) {
  local uint seen[16];
  const uint id = get_local_id(0);
  if (id < 16) seen[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&seen[values[i] >> 28]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 16) atomic_add(&counts[id], seen[id]);
}
