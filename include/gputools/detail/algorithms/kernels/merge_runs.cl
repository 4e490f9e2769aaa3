R"cl(// "
// A merge sort in which each item works alone: on stretches of KEYS by insertion, and then on a run of each pass.

KERNEL gputools_sort_stretches(PARAMETERS, uint to_spare) {
  const Call c = {ARGUMENTS};
  const Side from = side(c, false);
  const Side to = side(c, to_spare);
  FOR_EACH(stretch, (c.n + KEYS - 1) / KEYS) {
    const ulong start = stretch * KEYS;
    for (ulong i = start; i < min(start + KEYS, c.n); ++i) {
      const Key key = from.keys[i];
      WITH_VALUES(const Value value = from.values[i];)
      ulong j = i;
      for (; j > start && precedes(c, key, to.keys[j - 1]); --j) move_pair(to, j - 1, to, j);
      to.keys[j] = key;
      WITH_VALUES(to.values[j] = value;)
    }
  }
}

KERNEL gputools_merge_runs(PARAMETERS, uint to_spare, ulong width) {
  const Call c = {ARGUMENTS};
  const Side from = side(c, !to_spare);
  const Side to = side(c, to_spare);
  ulong i = get_global_id(0) * c.run;
  for (const ulong end = min(i + c.run, c.n); i < end;) {
    const Stretches s = stretches_around(c, i, width);
    const ulong stop = min(s.end, end);
    ulong a = split_at(c, from.keys, s, i);
    ulong b = s.middle + (i - a);
    for (; i < stop && a < s.middle && b < s.end; ++i) {
      const bool takes_b = precedes(c, from.keys[b], from.keys[a]);
      move_pair(from, takes_b ? b : a, to, i);
      a += !takes_b;
      b += takes_b;
    }
    for (ulong rest = a < s.middle ? a : b; i < stop; ++i) move_pair(from, rest++, to, i);
  }
}
// )cl"
