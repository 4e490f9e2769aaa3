#include "check.h"

struct point {
  int x, y;
};
struct shape {
  struct point corners[2];
  char name[4];
  float2 scale;
};
struct new {
  int class, this;
};
typedef int point;

static inline int template(int operator, int* restrict delete) { return operator+ *delete; }
int later(int);
int sum(const int* list, int n) { return n == 2 ? list[0] + list[1] : list[0]; }
int sometimes(int* out, int x) {
  if (x == 0) return 0;
  *out = x;
}
struct point swapped(struct point p) { return (struct point){p.y, p.x}; }
int (*row_of(int (*rows)[2], int i))[2] { return rows + i; }

__attribute__((overloadable)) int kind(int x) { return 1; }
__attribute__((overloadable)) int kind(float x) { return 2; }
__attribute__((overloadable)) int kind(float4 x) { return 3; }
__attribute__((overloadable)) int kind(global uchar* x) { return 4; }

void names(global int* report, int one, global uchar* scratch) {
  struct new new = {one, 2};
  int threadIdx = 3, warpSize = 4, and = 5, __syncthreads = 6, min = 7;
  const int größe = 8;
  point point = größe;
  CHECK(template(new.class, &new.this) == 3 && threadIdx + warpSize + and+__syncthreads + min + point == 33);
  CHECK(later(one) == 2 );
  CHECK(kind((char)1) == 1 && kind(1.0f) == 2 && kind((float4)(1)) == 3 && kind(scratch) == 4);
  {
    struct point {
      long z;
    } inner = {one};
    CHECK(sizeof inner == 8 && inner.z == 1);
  }
  for (int i = 0, j = 5; i < one; ++i) {
    int i = j;
    CHECK(i == 5);
  }
}

void conversions(global int* report, int one, global uchar* scratch) {
  global void* raw = scratch;
  global int* words = raw;
  words[1] = 9;
  CHECK(*(global int*)(raw + 4 * one) == 9 && words != NULL && (words + 3) - words == 3 && raw == words && 1 [words] == 9);
  CHECK(sizeof('a') == 4 && sizeof(one < 2) == 4 && sizeof(!one) == 4 && sizeof(one ? 'a' : 1L) == 8 && '\377' == -1);
  CHECK(sizeof(2147483648) == 8 && sizeof(0x80000000) == 4 && -1 > 0U && -1L < 0U && 010 == 8 && 0x1.8p1f == 3);
  CHECK(-7 / 2 == -3 && -7 % 2 == -1 && (uchar)-1 == 255 && (int)-2.9f == -2 && -2147483647 - 1 == INT_MIN * one);
  CHECK(0.1f + 0.2f == 0.1f * one + 0.2f && 0.1f != 0.1 && 1e-40f * one > 0 && 1.0f / 0.0f == INFINITY && NAN != NAN);
  bool flag = 256 * one;
  flag++;
  uchar narrow = 240;
  narrow += 10.5f * one;
  narrow += 10;
  CHECK(flag == 1 && narrow == 4 && - -one == 1);
  __typeof__(narrow) same = 511;
  CHECK(same == 255 && ({
          int t = one + 1;
          t* t;
        }) == 4);
}

void initializers(global int* report, int one) {
  const struct shape elided = {one, 2, 3, 4, "ab", (float2)(5, 6)};
  CHECK(elided.corners[1].x == 3 && elided.name[1] == 'b' && elided.name[3] == 0 && elided.scale.y == 6);
  struct shape designated = {.name = {"abcd"}, .corners[1].x = 7, 8, .corners[0] = {.y = one}};
  CHECK(designated.corners[1].y == 8 && designated.corners[0].x == 0 && designated.corners[0].y == 1);
  CHECK(designated.name[3] == 'd' && designated.scale.x == 0);
  int sparse[] = {[3] = one, 5, [1] = 2.9f, [6 ... 7] = 9};
  CHECK(sizeof sparse == 32 && sparse[0] == 0 && sparse[1] == 2 && sparse[4] == 5 && sparse[7] == 9);
  int rows[][2] = {1, 2, {3}, 5 * one};
  CHECK(sizeof rows == 24 && rows[1][1] == 0 && (*row_of(rows, 2))[0] == 5);
  const char narrowed[] = {one + 255, 2.5};
  const short table[4] = {10, 20, 30};
  char text[] = "a\n\x41\101" "z";
  CHECK(narrowed[0] == 0 && table[one] == 20 && table[3] == 0 && sizeof text == 6 && text[2] == text[3] && "xyz"[one] == 'y');
  char braced[] = {"ab"}, picked[] = {"ab"[1], 2, 3, 4};
  CHECK(sizeof braced == 3 && braced[one] == 'b' && sizeof picked == 4 && picked[0] == 'b');
  struct point p = {one, 2}, both[2] = {p, swapped(p)};
  p = (struct point){p.y, p.x};
  CHECK(p.x == 2 && p.y == 1 && both[1].x == 2 && ((int[]){5, 6})[one] == 6);
#ifdef EXTENSIONS
  struct point* q = &(struct point){.y = 4};
  q->x += one;
  CHECK(q->x == 1 && q->y == 4 && sum((int[]){one, 6}, 2) == 7 && (later)(2) == 3);
#endif
}

void jumps(global int* report, int one) {
  int total = 0;
  if (one) goto skip;
  int skipped[2] = {5, 6};
  total = skipped[0];
skip:
  skipped[one] = 0;
  total += skipped[1];
  switch (one + 2) {
    int unused = 1;
    case 1 ... 3: total += 1;
    case 4:;
      int more = 10;
      total += more;
      break;
    default: total = -1;
  }
#pragma unroll 2
  for (int i = 0; i < 4; ++i) {
    if (i == 1) continue;
    total += 100;
  }
  __attribute__((opencl_unroll_hint(2))) do total += 1000;
  while (total < 2000);
  if (!one)
    if (one) total = 0;
    else total = 1;
  CHECK(total == 2311);
  sometimes(&total, 3);
  CHECK(total == 3);
}

int later(int x) { return x + 1; }

CHECKS {
  names(report, one, scratch);
  conversions(report, one, scratch);
  initializers(report, one);
  jumps(report, one);
}
