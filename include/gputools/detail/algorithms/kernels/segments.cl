R"cl(// "
// segmented_reduce, balanced as in Merrill and Garland, "Merge-based parallel sparse matrix-vector multiplication"
// (2016). The elements and the segments' ends form one path, of which each sub-group takes `c.run` steps: its share.
// A share writes each segment that ends in it, and leaves the total of the one that does not as a carry. The carries
// are then put in front of the segments that span shares: on NVIDIA as they are published, elsewhere by a second launch.

#define SHARE (get_global_id(0) / LANES)
#define NO_SEGMENT ULONG_MAX

// A bad offset is reported by its segment. Until then it only has to stay inside the input.
INLINE ulong offset(Call c, ulong k) { return min((ulong)offsets_at(c, k), c.n); }

// How many segments end in the path's first `steps`. Each round probes one place for each lane.
INLINE ulong segments_within(Call c, ulong steps) {
  ulong low = sub_sat(steps, c.n);
  ulong high = min(steps, c.segments);
  while (low < high) {
    const ulong stride = (high - low + LANES) / (LANES + 1);
    const ulong k = low + (LANE + 1) * stride - 1;
    const bool ends = k < high && offset(c, k + 1) + k < steps;
#if LANES > 1
    const uint passed = popcount(ballot(ends));
#else
    const uint passed = ends;
#endif
    low += passed * stride;
    if (passed < LANES) high = min(high, low + stride - 1);
  }
  return low;
}

// Each lane has a range. It totals a short one alone, and the whole sub-group takes the long ones in turn.
INLINE Total reduce_ranges(Call c, ulong begin, ulong end) {
#if LANES > 1
  Total total = identity(c);
  const bool is_long = end - begin > SHORT_SEGMENT;
  for (uint lanes = ballot(is_long); lanes != 0; lanes &= lanes - 1) {
    const uint lane = lowest_lane(lanes);
    const ulong from = upsample(shuffle_word(begin >> 32, lane), shuffle_word(begin, lane));
    const Total found = shuffle_total(reduce_range(c, from, from + shuffle_word(end - begin, lane)), 0);
    if (LANE == lane) total = found;
  }
#pragma unroll 4
  for (uint k = 0, count = is_long ? 0 : end - begin; k < count; ++k) total = combine(c, total, total_at(c, begin + k));
  return total;
#else
  return reduce_range(c, begin, end);
#endif
}

INLINE void check_segment(Call c, ulong k) {
  const ulong begin = offsets_at(c, k);
  const ulong end = offsets_at(c, k + 1);
  if (max(begin, end) > c.n) {
    fail(c, BAD_OFFSET, begin > c.n ? begin : end, c.n);
  } else if (end < begin) {
    fail(c, FALLING_OFFSET, end, begin);
  }
}

INLINE void leave_carry(Call c, Total total) {
#if LANES > 1
  publish(c, SHARE, total);
#else
  ((global Total*)c.carries)[SHARE] = total;
#endif
}

INLINE Total carry_of(Call c, ulong share) {
#if LANES > 1
  Total total;
  while (!peek(c, share, &total)) continue;
  return total;
#else
  return ((global const Total*)c.carries)[share];
#endif
}

// Completes the segment `k`, which ends in this share and began in an earlier one.
INLINE void add_carries(Call c, ulong k) {
  if (k == NO_SEGMENT) return;
  const ulong first = (offset(c, k) + k) / c.run;
  const ulong each = (SHARE - first + LANES - 1) / LANES;
  Total total = identity(c);
  for (ulong share = first + LANE * each; share < min(first + (LANE + 1) * each, (ulong)SHARE); ++share) {
    total = combine(c, total, carry_of(c, share));
  }
  total = reduce_lanes(c, total);
  if (LANE == 0) c.out[k] = combine(c, total, c.out[k]);
}

KERNEL gputools_reduce_shares(PARAMETERS) {
  const Call c = {ARGUMENTS};
  const ulong start = SHARE * c.run;
  if (start >= c.n + c.segments) return;
  const ulong stop = min(start + c.run, c.n + c.segments);
  const ulong first = segments_within(c, start);
  const ulong last = segments_within(c, stop);
  const ulong first_element = start - first;
  const ulong end_element = min(stop - last, first_element + c.run);
  const ulong continued = first < last && offset(c, first) < first_element ? first : NO_SEGMENT;
  for (ulong batch = min(first, last); batch <= last; batch += LANES) {
    const ulong k = batch + LANE;
    const bool is_mine = k <= last && k < c.segments;
    const ulong end = is_mine ? min(offset(c, k + 1), end_element) : 0;
    const ulong begin = is_mine ? min(max(offset(c, k), first_element), end) : 0;
    if (k < last) check_segment(c, k);
    const Total total = reduce_ranges(c, begin, end);
    if (k < last) c.out[k] = total;
    if (k == last) leave_carry(c, total);
  }
#if LANES > 1
  meet_lanes();  // No lane waits for a carry before this share's own is out.
  add_carries(c, continued);
#else
  ((global ulong*)c.continued)[SHARE] = continued;
#endif
}

#if LANES == 1

KERNEL gputools_add_carries(PARAMETERS) {
  const Call c = {ARGUMENTS};
  if (SHARE * c.run < c.n + c.segments) add_carries(c, ((global const ulong*)c.continued)[SHARE]);
}

#endif
// )cl"
