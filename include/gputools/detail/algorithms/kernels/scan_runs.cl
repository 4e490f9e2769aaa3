R"cl(// "
INLINE void finish(Call c, Total total) {}

KERNEL gputools_scan_runs(PARAMETERS) {
  const Call c = {ARGUMENTS};
  if (RUN_START >= c.n) return;
  // The run's total is kept apart from the far larger one before it, which would round small elements away.
  const Total earlier = total_before_run(c);
  Total own = identity(c);
  for (ulong i = RUN_START, end = RUN_END; i < end; ++i) {
    const Total through = combine(c, own, in_at(c, i));
    c.out[i] = combine(c, earlier, INCLUSIVE ? through : own);
    own = through;
  }
}
// )cl"
