// Inline PTX as Clang takes it, and NVRTC does not.
#include "check.h"

int shifted(int x, int by) {
  int result;
  __asm__("shl.b32 %0, %1, %2;" : "=r"(result) : "r"(x), "i"(by));
  return result;
}

CHECKS {
  CHECK(shifted(one, 3) == 8 && shifted(one, 5) == 32);

  local int cells[2];
  cells[0] = 41;
  cells[one] = 42;
  int first, second;
  __asm__ volatile("ld.shared.s32 %0, [%1];" : "=r"(first) : "l"(cells) : "memory");
  __asm__ __volatile__("ld.shared.s32 %0, [%1 + %2];" : "=r"(second) : "l"(cells), "i"(4) : "cc", "memory");
  CHECK(first == 41 && second == 42);

  int sum;
  __asm__("add.s32 %[sum], %[byte], %1;" : [sum] "=r"(sum) : "0"(10 * one), [byte] "r"((char)-one));
  CHECK(sum == 9);

  float real;
  uchar4 bytes;
  __asm__("add.u32 %0, %2, 0x800000; add.u32 %1, %3, 1;" : "=r"(real), "=r"(bytes) : "r"(1.5f * one), "r"((uchar4)(one)));
  CHECK(real == 3 && IS4(bytes, 2, 1, 1, 1));
}
