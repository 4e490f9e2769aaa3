typedef uint word;
typedef struct {
  char tag;
  float3 offset;
} settings;

size_t position(void) { return get_global_id(0); }
size_t indirect(void) { return position(); }

// Reverses each group's share of `out` through three kinds of local memory.
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void reverse(global word* out, local uchar* bytes,
                                                                   local float4* vectors) {
  local word words[8];
  local word base;
  const size_t i = get_local_id(0);
  if (i == 0) base = 1000 * get_group_id(0);
  bytes[i] = i;
  vectors[i] = (float4)(10 * i);
  words[i] = 100 * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = base + bytes[7 - i] + (word)vectors[7 - i].w + words[7 - i];
}

kernel void number(global word* out) { out[indirect() - get_global_offset(0)] = indirect(); }

kernel void number_twice(global word* out) {
  number(out);
  out[get_global_id(0) - get_global_offset(0)] *= 2;
}

kernel void by_value(global float* out, char c, settings s, float3 v, constant float* table) {
  s.offset += v;
  *out = c + s.tag + s.offset.z + table[1];
}

// CUDA has functions of these names.
float norm3df(float x) { return x + 1; }
kernel void norm(global float* out) { *out = norm3df(*out); }
