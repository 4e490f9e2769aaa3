enum colour { red = 1 << 2, green };
typedef struct __attribute__((packed)) pair { char tag; union { long l; float3 f; } u; int list[2][3]; } pair;
constant pair table[] = {{.tag = 'a', .list = {[1] = {1, 2}}}, {0}};
static inline int class(const pair* restrict p, void* new) { int* q = new; return p->list[*q][sizeof *p % 3]; }

__attribute__((reqd_work_group_size(8, 1, 1))) kernel void inner(global int* out) {
  local int shared[8];
  enum colour c = 5;
  pair p = table[0];
  for (int i = 0; i < 8; i++) {
    switch (c) { case red: continue; default: goto done; }
  }
  do shared[0] = class(&p, &p.list[0][0]) + (int[]){0}[0]; while (false);
done:
  printf("%v2d %s\n", (int2)(shared[0]), "a" "b");
}
kernel void outer(global int* out) { if (out != NULL) *out = 0; else return; }
