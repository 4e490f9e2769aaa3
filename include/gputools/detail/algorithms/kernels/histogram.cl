R"cl(// "
// Each group counts a run of the input in SLOTS words of local memory, and then adds its counts to the output.
//
// If the bins are FEW, each has `c.copies` slots, so that neighbouring items do not contend, and one more bin takes
// all that is outside. Otherwise the slots are a cache in which the first bin to claim a place keeps it, so that
// frequent bins seldom reach global memory.

#define CACHED (SLOTS / 2)

INLINE void increment(local uint* slot) {
#if GROUP == 1
  ++*slot;
#else
  atomic_inc(slot);
#endif
}

INLINE void add_to_bin(Call c, ulong bin, uint count) {
  if (count != 0) add_atomically(c.out + bin, sizeof(Out), count);
}

INLINE void count_bin(Call c, local uint* slots, ulong bin, uint copy) {
#if FEW
  increment(slots + copy + (uint)min(bin, (ulong)(uint)c.bins) * (uint)c.copies);
#else
  if (bin >= c.bins) return;
  const uint place = bin % CACHED;
  const uint tag = bin / CACHED + 1;
  const uint owner = atomic_cmpxchg(slots + CACHED + place, 0, tag);
  if (owner == 0 || owner == tag) {
    increment(slots + place);
  } else {
    add_to_bin(c, bin, 1);
  }
#endif
}

KERNEL gputools_histogram(PARAMETERS) {
  const Call c = {ARGUMENTS};
  local uint slots[SLOTS + 32];
  const uint copies = c.copies;
  for (uint k = ITEM; k < (FEW ? (c.bins + 1) * copies : SLOTS); k += GROUP) slots[k] = 0;
#if CLEARS
  // The first group clears the output, which saves a launch. The others wait for that, which only NVIDIA allows.
  volatile global uint* cleared = (volatile global uint*)c.cleared;
  if (get_group_id(0) == 0) {
    for (uint bin = ITEM; bin < c.bins; bin += GROUP) c.out[bin] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (ITEM == 0) {
      fence_device();
      *cleared = 1;
    }
  }
#endif
  barrier(CLK_LOCAL_MEM_FENCE);

  ulong i = get_group_id(0) * c.run;
  const ulong end = min(i + c.run, c.n);
#if LANES > 1
  for (; is_aligned(c) && i + TILE <= end; i += TILE) {
    In x[ROWS][WIDTH];
    EACH_ROW(r) in_read(c, i + LANE_START + r * ROW, x[r]);
    EACH_ROW(r) EACH_COLUMN(k) count_bin(c, slots, x[r][k], ITEM & (copies - 1));
  }
#endif
#pragma unroll 4
  for (i += ITEM; i < end; i += GROUP) count_bin(c, slots, in_at(c, i), i & (copies - 1));

#if CLEARS
  if (ITEM == 0) {
    while (*cleared == 0) continue;
    fence_device();
  }
#endif
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if FEW
  for (uint bin = ITEM; bin < c.bins; bin += GROUP) {
    uint count = 0;
    for (uint k = 0; k < copies; ++k) count += slots[bin * copies + ((bin + k) & (copies - 1))];
    add_to_bin(c, bin, count);
  }
#else
  for (uint k = ITEM; k < CACHED; k += GROUP) add_to_bin(c, (ulong)(slots[CACHED + k] - 1) * CACHED + k, slots[k]);
#endif
}
// )cl"
