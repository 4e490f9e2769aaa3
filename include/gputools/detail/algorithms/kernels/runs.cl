R"cl(// "
// Reductions and scans in which no item waits for another. Each item has a run of `c.run` elements. One launch totals
// the runs, and a second turns those totals into prefixes, from which a third can walk the runs again.

#define RUN_START (get_global_id(0) * c.run)
#define RUN_END min(RUN_START + c.run, c.n)
#define RUNS ((c.n + c.run - 1) / c.run)

// The algorithm supplies these.
INLINE Total reduce_range(Call c, ulong i, ulong end);
INLINE void finish(Call c, Total total);

KERNEL gputools_total_runs(PARAMETERS) {
  const Call c = {ARGUMENTS};
  if (RUN_START < c.n) ((global Total*)c.totals)[get_global_id(0)] = reduce_range(c, RUN_START, RUN_END);
}

KERNEL gputools_scan_totals(PARAMETERS) {
  const Call c = {ARGUMENTS};
  if (get_global_id(0) != 0) return;
  global Total* totals = (global Total*)c.totals;
  Total total = identity(c);
  for (ulong run = 0; run < RUNS; ++run) {
    const Total own = totals[run];
    totals[run] = total;
    total = combine(c, total, own);
  }
  totals[RUNS] = total;
  finish(c, total);
}

INLINE Total total_before_run(Call c) { return ((global const Total*)c.totals)[get_global_id(0)]; }
// )cl"
