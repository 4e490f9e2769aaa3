R"cl(// "
// A radix sort for a CPU. In each pass the items count the digits of their runs, one item turns the counts into
// places, and the items move their runs. `c.sides` tells for each pass whether it finds the keys on the spare side.

#define RUN_START (get_global_id(0) * c.run)
#define RUN_END min(RUN_START + c.run, c.n)
#define SIDES ((global uint*)c.sides)

INLINE global Index* counts_of(Call c, ulong run) { return (global Index*)c.counts + run * RADIX; }

KERNEL gputools_count_digits(PARAMETERS, uint pass) {
  const Call c = {ARGUMENTS};
  if (RUN_START >= c.n) return;
  global const Key* keys = side(c, SIDES[pass]).keys;
  Index counts[RADIX] = {0};
#pragma unroll 4
  for (ulong i = RUN_START, end = RUN_END; i < end; ++i) ++counts[digit_of(keys[i], pass)];
  for (uint digit = 0; digit < RADIX; ++digit) counts_of(c, get_global_id(0))[digit] = counts[digit];
}

KERNEL gputools_place_digits(PARAMETERS, uint pass) {
  const Call c = {ARGUMENTS};
  if (get_global_id(0) != 0) return;
  bool moves = true;
  Index place = 0;
  for (uint digit = 0; digit < RADIX; ++digit) {
    const Index start = place;
    for (ulong run = 0; run * c.run < c.n; ++run) {
      const Index count = counts_of(c, run)[digit];
      counts_of(c, run)[digit] = place;
      place += count;
    }
    if (place - start == c.n) moves = false;
  }
  SIDES[pass + 1] = SIDES[pass] ^ moves;
}

// A pass after the last brings the keys back from the spare side.
KERNEL gputools_move_digits(PARAMETERS, uint pass) {
  const Call c = {ARGUMENTS};
  if (RUN_START >= c.n || SIDES[pass] == SIDES[pass + 1]) return;
  const Side from = side(c, SIDES[pass]);
  const Side to = side(c, !SIDES[pass]);
  const ulong end = RUN_END;
  if (pass == DIGITS) {
    for (ulong i = RUN_START; i < end; ++i) move_pair(from, i, to, i);
    return;
  }
  Index places[RADIX];
  for (uint digit = 0; digit < RADIX; ++digit) places[digit] = counts_of(c, get_global_id(0))[digit];
#pragma unroll 4
  for (ulong i = RUN_START; i < end; ++i) move_pair(from, i, to, places[digit_of(from.keys[i], pass)]++);
}
// )cl"
