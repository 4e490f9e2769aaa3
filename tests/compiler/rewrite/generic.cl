#include "check.h"

typedef struct {
  int* values;
  int count;
} view;

int sum(const int* values, int count) {
  int total = 0;
  for (const int* p = values; p != values + count; ++p) total += *p;
  return total;
}

void fill(view v, int first) {
  for (int i = 0; i < v.count; ++i) v.values[i] = first + i;
}

void redirect(int** pointer, int* target) { *pointer = target; }

__attribute__((overloadable)) int space(global int* p) { return 1; }
__attribute__((overloadable)) int space(generic int* p) { return 2; }

CHECKS {
  local int shared[2];
  int own[2];
  global int* memory = (global int*)scratch;
  fill((view){shared, 2}, 10);
  fill((view){own, 2}, 20);
  fill((view){memory, 2}, 30);
  CHECK(sum(shared, 2) == 21 && sum(own, 2) == 41 && sum(memory, 2) == 61);

  int* p = NULL;
  redirect(&p, shared + one);
  CHECK(*p == 11 && p != NULL && p == &shared[1] && p - shared == 1 && *(local int*)p == 11);
  CHECK(to_local(p) == shared + 1);
#ifdef EXTENSIONS  // A CPU has one memory, and may not tell its parts apart.
  CHECK(to_global(p) == NULL && to_private(p) == NULL && to_local((int*)memory) == NULL);
#endif
  p = one ? memory : p;
  CHECK(*to_global(p) == 30 && *to_private((int*)own) == 20);
  const int table[] = {1, 2};
  CHECK(to_private((const int*)table) != NULL);
  private int* mine = own;
  CHECK(*mine == 20 && space(memory) == 1 && space(p) == 2 && space(mine) == 2);

  global atomic_int* counter = (global atomic_int*)memory;
  const memory_order order = memory_order_relaxed;
  CHECK(atomic_fetch_add_explicit(counter, one, order, memory_scope_work_group) == 30 && memory[0] == 31);
  CHECK(sizeof(atomic_int) == 4 && sizeof(atomic_flag) == 4);
}
