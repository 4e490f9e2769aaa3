#include "check.h"

typedef float4 colour;
typedef int pair __attribute__((ext_vector_type(2)));

int next(int* counter) { return (*counter)++; }
int4 counted(int* counter) { return (int4)(next(counter)); }

void literals(global int* report, int one) {
  const colour c = (colour)(one, 2, 3.5, 4);
  CHECK(IS4(c, 1, 2, 3.5f, 4));
  const float4 widened = (float4)(one), assigned = 2 * one, braced = {c.zw, 7, one};
  CHECK(IS4(widened, 1, 1, 1, 1) && IS4(assigned, 2, 2, 2, 2) && IS4(braced, 3.5f, 4, 7, 1));
  const float8 joined = (float8)(c.w, c.xyz, (float2)(5, 6), c.lo);
  CHECK(IS4(joined.lo, 4, 1, 2, 3.5f) && IS4(joined.hi, 5, 6, 1, 2));
  CHECK((int4)(1, 2, 3, 4).z == 3 && (pair)(5, 6).y == 6 && ((int2){7, 8}).x == 7);
  CHECK(IS2((int2)((one, 5)), 5, 5) && IS2((uchar2)(257 * one), 1, 1) && IS2((int2)(float)2.5f, 2, 2));
  const bool yes = one;
  CHECK(IS2((int2)yes, -1, -1));
  CHECK(sizeof(float3) == 16 && sizeof(char3) == 4 && sizeof(double16) == 128 && sizeof c.xy == 8);
  CHECK(vec_step(float3) == 4 && vec_step(joined) == 8 && vec_step(int) == 1);
  int n = 0;
  const int4 once = (int4)(next(&n));
  CHECK(n == 1 && IS4(once, 0, 0, 0, 0));
}

void swizzles(global int* report, int one, global int4* memory) {
  int4 v = (int4)(one, 2, 3, 4);
  CHECK(IS4(v.wzyx, 4, 3, 2, 1) && IS4(v.xxyy, 1, 1, 2, 2) && IS2(v.even, 1, 3) && IS2(v.odd, 2, 4));
  v.xy = v.yx;
  CHECK(IS4(v, 2, 1, 3, 4));
  v.wzyx = v;
  CHECK(IS4(v, 4, 3, 1, 2));
  v.hi += v.lo;
  v.s30 *= 2;
  CHECK(IS4(v, 8, 3, 5, 10));
  const int2 before = v.zy++, after = --v.xw;
  CHECK(IS2(before, 5, 3) && IS2(after, 7, 9) && IS4(v, 7, 4, 6, 9));
  v.wzy.lo.yx = (int2)(20, 30);
  v.xy = 0;
  CHECK(IS4(v, 0, 0, 20, 30));
  CHECK((v.xy = v.zw = (int2)(1, 2)).y == 2 && IS4(v, 1, 2, 1, 2));

  short16 wide = (short16)(0, one, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  CHECK(IS4(wide.sFa0B, 15, 10, 0, 11) && IS2(wide.odd.even.hi, 9, 13) && wide.hi.hi.hi.hi == 15);
  wide.even.hi = (short4)(-1, -2, -3, -4);
  CHECK(wide.s8 == -1 && wide.s9 == 9 && wide.se == -4);
  float3 three = (float3)(one, 2, 3);
  three.hi = (float2)(9, 10);
  CHECK(IS3(three, 1, 2, 9) && IS2(three.even, 1, 9) && three.odd.x == 2);

  v[one] = 50;
  v[2] += 5;
  CHECK(v[one] == 50 && v.z == 6 && (v + 1)[one + 2] == 3 && v.wzyx[one] == 6);

  int n = 0;
  memory[next(&n)].zx += (int2)(1, 2);
  memory[next(&n)].yw++;
  memory[next(&n)] -= 3;
  CHECK(n == 3 && IS4(memory[0], 2, 0, 1, 0) && IS4(memory[1], 0, 1, 0, 1) && IS4(memory[2], -3, -3, -3, -3));
  CHECK(counted(&n).xyzw.wx.y == 3 && n == 4);
}

void operators(global int* report, int one) {
  const int4 a = (int4)(-7 * one, 0, 5, 8);
  CHECK(IS4(a / 2, -3, 0, 2, 4) && IS4(a % 3, -1, 0, 2, 2) && IS4(1 - a, 8, 1, -4, -7) && IS4(~a, 6, -1, -6, -9));
  CHECK(IS4(a > 0, 0, 0, -1, -1) && IS4(!a, 0, -1, 0, 0) && IS4(a && a - 5, -1, 0, 0, -1) && IS4(a || 0, -1, 0, -1, -1));
  const double2 d = (double2)(one, NAN);
  CHECK(IS2(d == d, -1, 0) && IS2(d != d, 0, -1) && sizeof(d < d) == 16 && sizeof((char2)(1) < (char2)(2)) == 2);

  const uchar2 bytes = (uchar2)(200 * one, 100);
  CHECK(IS2(bytes + bytes, 144, 200) && IS2(-bytes, 56, 156) && IS2((bytes + bytes) / (uchar)2, 72, 100));
  const ushort2 large = (ushort)(65535 * one);
  CHECK((large * large).x == 1 && ((int2)(INT_MAX * one) + 1).y == INT_MIN);

  CHECK(IS4((int4)(-1, 1, INT_MIN, 0) ? a : 9, -7, 9, 5, 9));
  CHECK(IS2((uint2)(0x80000000U * one, 1) ? 1.5f : 2.5f, 1.5f, 2.5f));
  CHECK(IS4(one ? a : 3, -7, 0, 5, 8) && IS4(!one ? a : 3, 3, 3, 3, 3));
  int n = 0;
  const int4 chosen = (int4)(-1) ? counted(&n) * 0 : counted(&n);
  const int4 both = (int4)(0) && counted(&n);
  CHECK(n == 3 && chosen.x == 0 && both.x == 0);
}

void shifts(global int* report, int one) {
  CHECK(one << 33 == 2 && 1 << (32 + one) == 2 && 8U >> (-31 * one) == 4 && 1L << (64 + one) == 2 && 1L << 33 > INT_MAX);
  CHECK((char)one << 9 == 512 && -8 >> one == -4);
  CHECK(IS2((uchar2)(one, 128) << 9, 2, 0) && IS2((short2)(-4 * one) >> (short2)(17, 16), -2, -4));
  CHECK(IS2((ulong2)(one) << (ulong2)(63, 65), 0x8000000000000000UL, 2));
  uint x = one;
  x <<= 35;
  x >>= 32 + one;
  uint2 v = one;
  v <<= 34;
  CHECK(x == 4 && v.y == 4);
}

CHECKS {
  literals(report, one);
  swizzles(report, one, (global int4*)scratch);
  operators(report, one);
  shifts(report, one);
}
