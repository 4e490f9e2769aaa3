// Arithmetic on 256-bit integers, least significant limb first. CUDA works on 8 limbs of 32 bits, with the carry flag
// of PTX; OpenCL on 4 of 64. The bytes are the same.
#ifndef LIMBS_CL
#define LIMBS_CL

#include "prelude.cl"

#ifdef __CUDACC__

typedef u32 Limb;
#define LIMBS 8
#define FROM_U64(x) (Limb)(x##ull), (Limb)(x##ull >> 32)

// Each chain is one asm statement, since nothing promises that the carry flag survives between two.

// a += b, modulo 2^256.
DEVICE void add_limbs(Limb* a, const Limb* b) {
  asm("add.cc.u32 %0, %0, %8;"
      "addc.cc.u32 %1, %1, %9;"
      "addc.cc.u32 %2, %2, %10;"
      "addc.cc.u32 %3, %3, %11;"
      "addc.cc.u32 %4, %4, %12;"
      "addc.cc.u32 %5, %5, %13;"
      "addc.cc.u32 %6, %6, %14;"
      "addc.u32 %7, %7, %15;"
      : "+r"(a[0]), "+r"(a[1]), "+r"(a[2]), "+r"(a[3]), "+r"(a[4]), "+r"(a[5]), "+r"(a[6]), "+r"(a[7])
      : "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]), "r"(b[4]), "r"(b[5]), "r"(b[6]), "r"(b[7]));
}

// a -= b, modulo 2^256. Returns whether b was the greater.
DEVICE bool subtract_limbs(Limb* a, const Limb* b) {
  Limb borrow;
  asm("sub.cc.u32 %0, %0, %9;"
      "subc.cc.u32 %1, %1, %10;"
      "subc.cc.u32 %2, %2, %11;"
      "subc.cc.u32 %3, %3, %12;"
      "subc.cc.u32 %4, %4, %13;"
      "subc.cc.u32 %5, %5, %14;"
      "subc.cc.u32 %6, %6, %15;"
      "subc.cc.u32 %7, %7, %16;"
      "subc.u32 %8, 0, 0;"
      : "+r"(a[0]), "+r"(a[1]), "+r"(a[2]), "+r"(a[3]), "+r"(a[4]), "+r"(a[5]), "+r"(a[6]), "+r"(a[7]), "=r"(borrow)
      : "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]), "r"(b[4]), "r"(b[5]), "r"(b[6]), "r"(b[7]));
  return borrow != 0;
}

// Adds b times a[0], a[2], a[4] and a[6] to nine limbs of `sum`. Those products do not overlap, so one chain carries
// through them all, and the assembler makes one wide multiplication of each pair of halves.
DEVICE void add_alternate_products(Limb* sum, const Limb* a, Limb b) {
  asm("mad.lo.cc.u32 %0, %9, %13, %0;"
      "madc.hi.cc.u32 %1, %9, %13, %1;"
      "madc.lo.cc.u32 %2, %10, %13, %2;"
      "madc.hi.cc.u32 %3, %10, %13, %3;"
      "madc.lo.cc.u32 %4, %11, %13, %4;"
      "madc.hi.cc.u32 %5, %11, %13, %5;"
      "madc.lo.cc.u32 %6, %12, %13, %6;"
      "madc.hi.cc.u32 %7, %12, %13, %7;"
      "addc.u32 %8, %8, 0;"
      : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3]), "+r"(sum[4]), "+r"(sum[5]), "+r"(sum[6]), "+r"(sum[7]), "+r"(sum[8])
      : "r"(a[0]), "r"(a[2]), "r"(a[4]), "r"(a[6]), "r"(b));
}

// sum += a * b. The result must fit in LIMBS + 1 limbs, and `sum` needs room for one more.
DEVICE void add_product(Limb* sum, const Limb* a, Limb b) {
  add_alternate_products(sum, a, b);
  add_alternate_products(sum + 1, a + 1, b);
}

#else

typedef ulong Limb;
#define LIMBS 4
#define FROM_U64(x) x##ul

DEVICE void add_limbs(Limb* a, const Limb* b) {
  Limb carry = 0;
  for (int i = 0; i < LIMBS; ++i) {
    const Limb partial = a[i] + b[i];
    a[i] = partial + carry;
    carry = (partial < b[i]) | (a[i] < carry);
  }
}

DEVICE bool subtract_limbs(Limb* a, const Limb* b) {
  Limb borrow = 0;
  for (int i = 0; i < LIMBS; ++i) {
    const Limb partial = a[i] - b[i];
    const Limb next = (a[i] < b[i]) | (partial < borrow);
    a[i] = partial - borrow;
    borrow = next;
  }
  return borrow != 0;
}

DEVICE void add_product(Limb* sum, const Limb* a, Limb b) {
  Limb carry = 0;
  for (int i = 0; i < LIMBS; ++i) {
    const Limb low = a[i] * b + carry;
    sum[i] += low;
    carry = mul_hi(a[i], b) + (low < carry) + (sum[i] < low);
  }
  sum[LIMBS] += carry;
}

#endif

#endif
