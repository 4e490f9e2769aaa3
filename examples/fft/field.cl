// The scalar field of BLS12-381. An element is held fully reduced, in Montgomery form: a * 2^256 mod r.
#ifndef FIELD_CL
#define FIELD_CL

#include "limbs.cl"

typedef struct ALIGNED(16) {
  Limb limbs[LIMBS];
} Element;

DEVICE Element modulus(void) {
  const Element r = {{FROM_U64(0xffffffff00000001), FROM_U64(0x53bda402fffe5bfe), FROM_U64(0x3339d80809a1d805),
                      FROM_U64(0x73eda753299d7d48)}};
  return r;
}

// -1/r modulo the base of a limb. The cast leaves what 32-bit limbs need.
#define NEGATED_INVERSE ((Limb)0xfffffffeffffffff)

// For a below 2r.
DEVICE Element reduce(Element a) {
  const Element r = modulus();
  Element less = a;
  const bool was_reduced = subtract_limbs(less.limbs, r.limbs);
  for (int i = 0; i < LIMBS; ++i) a.limbs[i] = was_reduced ? a.limbs[i] : less.limbs[i];
  return a;
}

// r has 255 bits, so a sum never carries out.
DEVICE Element add(Element a, Element b) {
  add_limbs(a.limbs, b.limbs);
  return reduce(a);
}

DEVICE Element subtract(Element a, Element b) {
  const Element r = modulus();
  if (subtract_limbs(a.limbs, b.limbs)) add_limbs(a.limbs, r.limbs);
  return a;
}

// a * b / 2^256. Each step adds a limb's product, then the multiple of r that clears the lowest limb.
DEVICE Element multiply(Element a, Element b) {
  const Element r = modulus();
  Limb sum[2 * LIMBS + 1] = {0};
#pragma unroll
  for (int i = 0; i < LIMBS; ++i) {
    add_product(sum + i, a.limbs, b.limbs[i]);
    add_product(sum + i, r.limbs, sum[i] * NEGATED_INVERSE);
  }
  for (int i = 0; i < LIMBS; ++i) a.limbs[i] = sum[LIMBS + i];
  return reduce(a);
}

#endif
