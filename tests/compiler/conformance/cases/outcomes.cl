/*!
[config]
kernel_name: scale
global_size: 2 0 0

[test]
name: right
arg_out: 0 buffer float3[2] 2 4 6 \  # A 3-vector takes four places.
                            2 4 6
arg_in: 1 buffer float3[2] repeat 1 2 3
arg_in: 2 int 2

[test]
name: wrong
arg_out: 0 buffer float3[2] 2 4 6 2 4 7
arg_in: 1 buffer float3[2] repeat 1 2 3
arg_in: 2 int 2

[test]
name: faults
kernel_name: fault
arg_out: 0 buffer int[1] 0
arg_in: 1 buffer int[1] NULL

[test]
name: right after a fault
kernel_name: swap
local_size: 2 0 0
global_offset: 5 0 0
arg_out: 0 buffer int[2] 6 5
arg_in: 1 buffer int[2] NULL
!*/

kernel void scale(global float3* out, global const float3* in, int factor) {
  out[get_global_id(0)] = in[get_global_id(0)] * (float)factor;
}

kernel void fault(global int* out, global volatile int* nothing) { *out = *nothing; }

kernel void swap(global int* out, local int* shared) {
  size_t i = get_local_id(0);
  shared[i] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = shared[1 - i];
}
