#include "check.h"

constant int count = 3;
constant float third = 1.0f / count;
constant float4 ramp = (float4)(1, 2, (float2)(3, 4)) * 2.0f;
#ifdef EXTENSIONS
constant float4 reversed = ramp.wzyx + 1.0f;
constant float not_numbers[] = {0, NAN};
#endif
constant float3 axes[count] = {(float3)(1, 0, 0), {0, 1, 0}, [2] = (float3)(7)};
constant float limits[] = {-INFINITY, 0, FLT_MIN / 4, -0.0f, FLT_MAX};
constant float2 bounds = (float2)(-INFINITY, INFINITY);
constant char greeting[] = "hello";
constant char* constant words[] = {"no", "yes", greeting + 1};
constant struct entry {
  uchar key;
  double value;
} entries[] = {{1, 0.5}, {.value = 1.5}};
extern constant int defined_later[];
// Together these are past the 64 KiB of CUDA's constant bank.
constant uint large[12000] = {[11999] = 7}, larger[20000] = {1, [19999] = 9};

int read(constant uint* table, int i) { return table[i]; }

CHECKS {
  constant short in_kernel[2] = {4, 5};
  const int length = count + 1;
  int sized[length];
  CHECK(sizeof sized == 16 && third == 1.0f / 3 && in_kernel[one] == 5 && defined_later[one] == 6);
  CHECK(IS4(ramp, 2, 4, 6, 8) && IS3(axes[one], 0, 1, 0) && axes[2 * one].z == 7);
  CHECK(limits[one - 1] < -FLT_MAX  && limits[2 * one] * 4 == FLT_MIN);
  CHECK(as_uint(0x1p-140f * one) == 0x200 && as_uint(-INFINITY * one) == 0xFF800000 && isnan(NAN * one));
  CHECK(1 / limits[3 * one] < 0 && bounds.y > FLT_MAX);
#ifdef EXTENSIONS
  CHECK(IS4(reversed, 9, 7, 5, 3) && not_numbers[one] != not_numbers[one]);
#endif
  CHECK(sizeof greeting == 6 && words[one][2] == 's' && *words[2 * one] == 'e');
  CHECK(entries[one].key == 0 && entries[one].value == 1.5);
  CHECK(read(one ? large : larger, 11999 * one) == 7 && read(larger, 19999 * one) == 9 && larger[one] == 0);
}

constant int defined_later[] = {5, 6};
