R"cl(// "
// lower_bound and upper_bound.

KERNEL gputools_search(PARAMETERS) {
  const Call c = {ARGUMENTS};
  FOR_EACH(i, c.n) {
    const Needles needle = needles_at(c, i);
    ulong low = 0;
    for (ulong left = c.length; left > 0; left /= 2) {
      const Sorted probe = sorted_at(c, low + left / 2);
      if (UPPER ? !precedes(c, needle, probe) : precedes(c, probe, needle)) low += (left + 1) / 2;
    }
    c.out[i] = narrowed(c, low, c.largest_index);
  }
}
// )cl"
