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

#if PACKED

// `x` moved up by one component.
INLINE Packed shifted(Packed x, Total first) { return (Packed)(first, x.s0, x.s12, x.s3456, x.s789abcde); }

// A built-in operator on integers also works on vectors, so a block takes the four steps of Hillis and Steele's scan.
INLINE Total scan_full_block(Call c, Total earlier, ulong i) {
  Total elements[BLOCK];
#pragma unroll
  for (uint k = 0; k < BLOCK; ++k) elements[k] = in_at(c, i + k);
  const Packed none = (Packed)(identity(c));
  Packed x = vload16(0, elements);
  x = packed_op(c, shifted(x, none.s0), x);
  x = packed_op(c, (Packed)(none.s01, x.s01, x.s2345, x.s6789abcd), x);
  x = packed_op(c, (Packed)(none.s0123, x.s0123, x.s456789ab), x);
  x = packed_op(c, (Packed)(none.lo, x.lo), x);
  vstore16(packed_op(c, (Packed)(earlier), INCLUSIVE ? x : shifted(x, none.s0)), 0, c.out + i);
  return x.sf;
}

#else

INLINE Total scan_full_block(Call c, Total earlier, ulong i) { return scan_block(c, earlier, i, BLOCK); }

#endif

// Blocks have totals of their own, so that a CPU can work on several at once. The run's total is kept apart from the
// far larger `earlier` one too, which would round small elements away.
INLINE void scan_range(Call c, Total earlier, ulong i, ulong end) {
  Total own = identity(c);
  for (; i + BLOCK <= end; i += BLOCK) {
#if CHAINED && defined(__clang__)
    __builtin_prefetch(c.out + i + 32 * BLOCK, 1);  // PoCL's prefetch() does nothing.
#endif
    own = combine(c, own, scan_full_block(c, combine(c, earlier, own), i));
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
