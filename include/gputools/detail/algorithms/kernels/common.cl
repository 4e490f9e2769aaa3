R"cl(// "
// What every kernel builds on. source.hpp writes what comes before: the tuning numbers, the types, and `Call`, which
// holds a launch's arguments. A sequence `x` is read by `x_at(c, i)`.

// NVIDIA's assembler ignores a limit on registers if it is told the group's size.
#if REGISTERS
#define KERNEL kernel void
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#endif
#define ITEM ((uint)get_local_id(0))
#define LANE (ITEM % LANES)
#define SUB_GROUP (ITEM / LANES)
#define SUB_GROUPS (GROUP / LANES)

// A CPU's item takes a run of consecutive indices, and a GPU's items take them in turn.
#if GROUP == 1
#define FOR_EACH(i, n) \
  for (ulong share = ((n) - 1) / get_global_size(0) + 1, i = get_global_id(0) * share, end = min(i + share, (n)); \
       i < end; ++i)
#else
#define FOR_EACH(i, n) for (ulong i = get_global_id(0); i < (n); i += get_global_size(0))
#endif

// Adds to a count of 32 or 64 bits. Not every device has atomics of 64.
INLINE void add_atomically(global void* count, uint bytes, uint amount) {
  volatile global uint* halves = (volatile global uint*)count;
  if (bytes == 4) {
    atomic_add(halves, amount);
  } else if (atomic_add(halves, amount) > ~amount) {
    atomic_inc(halves + 1);
  }
}
// )cl"
