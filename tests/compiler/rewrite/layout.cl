#include "check.h"

#define OFFSET(type, member) ((size_t) & ((type*)0)->member)

struct mixed {
  char c;
  float3 v;
  short s;
  long l;
};
struct __attribute__((packed)) tight {
  char c;
  int i;
  float4 v;
  short list[3];
  struct mixed inner;
};
struct spaced {
  char c;
  int2 i __attribute__((aligned(32)));
  char d;
  long l __attribute__((packed));
} __attribute__((aligned(64)));
typedef uint loose __attribute__((aligned(1)));
#pragma pack(push, 2)
struct pragma_packed {
  char c;
  double d;
};
#pragma pack(pop)
typedef union {
  uchar byte;
  uint word;
  float2 real;
} either;
typedef union {
  uint whole;
  ushort halves[2];
} pair;
constant pair pairs[3] = {{.halves = {3, 4}}, {5}};
struct nameless {
  int tag;
  union {
    int i;
    struct {
      short low, high;
    };
  };
};
enum small { first, fifth = 4, sixth };
enum negative { minus = -1 };

void sizes(global int* report, int one) {
  CHECK(sizeof(struct mixed) == 48 && OFFSET(struct mixed, v) == 16 && __builtin_offsetof(struct mixed, l) == 40);
  CHECK(sizeof(struct tight) == 75 && OFFSET(struct tight, list[1]) == 23 && __alignof__(struct tight) == 1);
  CHECK(sizeof(struct spaced) == 64 && OFFSET(struct spaced, i) == 32 && OFFSET(struct spaced, l) == 41);
  CHECK(sizeof(struct pragma_packed) == 10 && sizeof(either) == 8 && sizeof(struct nameless) == 8);
  CHECK(sizeof(long) == 8 && sizeof(size_t) == 8 && sizeof(enum small) == 4 && (char)(200 * one) < 0);
  enum small e = one + 4;
  enum negative m = minus;
  CHECK(e == sixth && e++ == 5 && e == 6 && m < 0 && first - 1 < 0);
}

void packed(global int* report, int one, global uchar* scratch) {
  global struct tight* t = (global struct tight*)(scratch + 2 * one);
  t->i = 0x04030201;
  CHECK(scratch[3] == 1 && scratch[6] == 4);
  t->i += one;
  t->v = (float4)(1, 2, 3, 4);
  t->v.wx *= 2.0f;
  t->v.y++;
  t->list[one] = -2;
  t->inner.l = 1L << 40;
  t[1] = t[0];
  const struct mixed copy = t[1].inner;
  CHECK(t[1].i == 0x04030202 && IS4(t[1].v, 2, 3, 3, 8) && t[1].list[1] == -2 && copy.l == 1L << 40);
  CHECK(*(global loose*)(scratch + 3 * one) == 0x04030202);
  global struct spaced* s = (global struct spaced*)(scratch + 256);
  s[one].l = 7;
  s[one].i.yx += (int2)(1, 2);
  CHECK(scratch[256 + 64 + 41] == 7 && scratch[256 + 64 + 32] == 2);
}

typedef struct {
} nothing;
typedef struct {
  int first;
  nothing none;
  char second;
} sparse;

nothing pass(nothing n, nothing* p, int* calls) {
  ++*calls;
  return *p = n;
}

void empties(global int* report, int one) {
  sparse s = {one, {}, 2}, t = {.second = 3};
  int calls = 0;
  s.none = pass(t.none, &s.none, &calls);
  CHECK(sizeof(nothing) == 0 && sizeof(sparse) == 8 && (char*)&s.none == &s.second);
  CHECK(s.first == 1 && s.second == 2 && t.second == 3 && calls == 1);
}

void unions(global int* report, int one) {
  either u = {.real = (float2)(one, 2)};
  const either zero = {0}, small = {one};
  CHECK(u.word == 0x3F800000 && zero.byte == 0 && small.byte == 1);
  struct nameless n = {1, .high = 2 * one};
  CHECK(n.i == 0x20000 && n.low == 0);
  const pair halves = {.halves = {one, 2}};
  CHECK(halves.whole == 0x20001 && pairs[one - 1].whole == 0x40003 && pairs[one].whole == 5 && pairs[2 * one].whole == 0);
}

void volatiles(global int* report, int one, global uchar* scratch) {
  volatile global float4* v = (volatile global float4*)(scratch + 512);
  *v = (float4)(one, 2, 3, 4);
  v->xy += v->zw;
  v[0].w--;
  volatile global struct mixed* m = (volatile global struct mixed*)(scratch + 576);
  const struct mixed source = {1, v->xyz, 3, 4};
  m[1] = source;
  m[0] = m[1];
  volatile int counter = one;
  counter <<= 34;
  CHECK(IS4(*v, 4, 6, 3, 3) && m->v.y == 6 && m->l == 4 && counter++ == 4 && counter == 5);
}

CHECKS {
  sizes(report, one);
  packed(report, one, scratch);
  unions(report, one);
  empties(report, one);
  volatiles(report, one, scratch);
}
