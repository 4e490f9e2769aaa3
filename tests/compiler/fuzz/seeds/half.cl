#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { half d; struct {} none; half2 m; } block;
constant half table[] = {1.5h, 0x1p-24h, -2};
kernel void k(global block* b, half h, read_only image1d_buffer_t texels) {
  half4 v = (half4)(b->m, h, table[1]) * 2 + read_imageh(texels, 0);
  v.xy /= b->d++;
  b[1].none = b->none;
  b->m = v.lo < h ? -v.hi : (half)!h;
  __asm__ volatile("add.f16 %[to], %1, %2;" : [to] "=h"(b->d) : "0"(h), "i"(h) : "memory");
}
