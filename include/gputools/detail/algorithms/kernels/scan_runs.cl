R"cl(// "
#define BLOCK 16

// Scans up to BLOCK elements, and returns their total.
INLINE Total scan_block(Call c, Total earlier, ulong i, uint size) {
  Total own = in_at(c, i);
  c.out[i] = INCLUSIVE ? combine(c, earlier, own) : earlier;
#pragma unroll
  for (uint k = 1; k < size; ++k) {
    const Total through = combine(c, own, in_at(c, i + k));
    c.out[i + k] = combine(c, earlier, INCLUSIVE ? through : own);
    own = through;
  }
  return own;
}

// Blocks have totals of their own, so that a CPU can work on several at once. The run's total is kept apart from the
// far larger `earlier` one too, which would round small elements away.
INLINE void scan_range(Call c, Total earlier, ulong i, ulong end) {
  Total own = identity(c);
  for (; i + BLOCK <= end; i += BLOCK) {
#if CHAINED && defined(__clang__)
    __builtin_prefetch(c.out + i + 32 * BLOCK, 1);  // PoCL's prefetch() does nothing.
#endif
    own = combine(c, own, scan_block(c, combine(c, earlier, own), i, BLOCK));
  }
  for (; i < end; ++i) own = combine(c, own, scan_block(c, combine(c, earlier, own), i, 1));
}

#if CHAINED

INLINE Total total_of_run(Call c, ulong run) { return reduce_range(c, run * c.run, min((run + 1) * c.run, c.n)); }

// One pass for a CPU: an item totals a run, and scans it while it is still in the cache. It looks back as a tile does,
// but never waits: a total that has not been published, it computes itself. So the input must not be overwritten.
// Each run has a slot for its total, and one for the total of all up to its end.
KERNEL gputools_scan_chain(PARAMETERS) {
  const Call c = {ARGUMENTS};
  const uint run = atomic_inc((volatile global uint*)c.started);
  const Total own = total_of_run(c, run);
  publish(c, 2 * run, own);
  Total earlier;
  uint next = run;
  while (next > 0 && !peek(c, 2 * next - 1, &earlier)) --next;
  if (next == 0) earlier = identity(c);
  for (Total total; next < run; ++next) {
    if (!peek(c, 2 * next, &total)) total = total_of_run(c, next);
    earlier = combine(c, earlier, total);
  }
  publish(c, 2 * run + 1, combine(c, earlier, own));
  scan_range(c, earlier, run * c.run, min((run + 1) * c.run, c.n));
}

#else

INLINE void finish(Call c, Total total) {}

KERNEL gputools_scan_runs(PARAMETERS) {
  const Call c = {ARGUMENTS};
  if (RUN_START < c.n) scan_range(c, total_before_run(c), RUN_START, RUN_END);
}

#endif
// )cl"
