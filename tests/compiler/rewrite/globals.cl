// Variables that last as long as their program.
global int total = 100;
int zeros[3];
const int steps[] = {1, 10};
global int* global latest = &total;
global atomic_uint tickets = ATOMIC_VAR_INIT(7);

int calls(void) {
  static int count;
  return ++count;
}

kernel void add(int index) {
  *latest += steps[index];
  zeros[index] += calls();
  atomic_fetch_add_explicit(&tickets, 1U, memory_order_relaxed, memory_scope_work_group);
}

kernel void show(global int* out) {
  out[0] = total;
  for (int i = 0; i < 3; ++i) out[1 + i] = zeros[i];
  out[4] = atomic_load_explicit(&tickets, memory_order_relaxed, memory_scope_work_group);
}
