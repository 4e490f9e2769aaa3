// y = a x + y, four elements to a work item.
kernel void saxpy(uint n, float a, global const float4* x, global float4* y) {
  size_t i = get_global_id(0);
  if (i < n) y[i] = mad((float4)(a), x[i], y[i]);
}
