#include "check.h"
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant half scale = 1.5h;
constant half steps[] = {0.25h, -2, 65504.0f, INFINITY, 0x1p-24h};
constant half4 ramp = (half4)(1, 2, (half2)(3));

typedef struct {
  char tag;
  half weight;
  half3 offset;
} block;

half twice(half x) { return x + x; }
__attribute__((overloadable)) int size(float x) { return sizeof x; }
__attribute__((overloadable)) int size(half x) { return sizeof x; }

void scalars(global int* report, int one) {
  const half h = one;
  CHECK(sizeof(h + 1) == 2 && sizeof(h + 1L) == 2 && sizeof(h + 1.0f) == 4 && size(h) == 2 && size(h * 1.0f) == 4);
  CHECK(twice(0.75h * h) == 1.5f && (h - 3) / 4 == -0.5h && -h == -1);
  half sum = 2048 * h;
  sum += h;  // A half has 11 bits, and a tie goes to the even one.
  CHECK(sum == 2048 && (half)(2051 * one) == 2052 && (half)2049.0000001 == 2050 && (half)(2049.0000001 * one) == 2050);
  CHECK(as_ushort(0.1h) == 0x2E66 && as_ushort((half)(0.1f * one)) == 0x2E66 && as_ushort(-(h - h)) == 0x8000);
  half count = h;
  CHECK(count++ == 1 && ++count == 3 && (count *= 0.5f) == 1.5f && (int)count == 1 && (ulong)(count * 1000) == 1500);
  int whole = 7;
  whole *= count;
  CHECK(whole == 10 && (one ? count : 0) == 1.5h && (half)(bool)one == 1);
  const half zero = -(h - h), not_number = zero / zero;
  CHECK(!zero && (zero || h) && !(zero && h) && (bool)not_number && not_number != not_number && !(not_number < h));
  CHECK(scale * h == 1.5f && steps[one] == -2 && steps[2 * one] == 65504 && steps[3 * one] > FLT_MAX);
  CHECK(as_ushort(steps[4 * one]) == 1);
}

void vectors(global int* report, int one) {
  half4 v = ramp * (half)one + 1;
  CHECK(IS4(v, 2, 3, 4, 4) && IS4(6 / v.xxyy, 3, 3, 2, 2) && IS3(-v.xyz, -2, -3, -4));
  const short4 mask = v > 3.0h;
  CHECK(IS4(mask, 0, 0, -1, -1) && IS4(mask ? v : -v, -2, -3, 4, 4) && IS2(!(v.lo - 2), -1, 0));
  v.zx *= (half2)(2, 10);
  v -= v.wwww;
  CHECK(IS4(v, 16, -1, 4, 0) && v[one] == -1 && IS2(v.hi && v.lo, -1, 0));
  const half16 wide = (half16)(v, v, v, v) * 0.5h;
  CHECK(wide.sc == 8 && wide.sd == -0.5h && sizeof wide == 32);
}

void memory(global int* report, int one, global uchar* scratch) {
  global block* b = (global block*)scratch;
  b[one].weight = 3;
  b[one].offset = (half3)(1, 2, 3) * b[one].weight;
  CHECK(sizeof(block) == 16 && vload_half(9, (global half*)scratch) == 3 && ((global half*)scratch)[14] == 9);
  volatile global half* shared = (volatile global half*)scratch;
  *shared = one;
  *shared += 1;
  CHECK(*shared == 2);
}

CHECKS {
  scalars(report, one);
  vectors(report, one);
  memory(report, one, scratch);
}
