R"cl(// "
// reduce_range(c, begin, end) is called by a whole sub-group, and gives lane 0 the total of those elements.

INLINE Total total_at(Call c, ulong i) { return lift(in_at(c, i), i); }

#if LANES == 1

#define SLOTS 16
#define STREAMS 4

INLINE Total reduce_range(Call c, ulong i, ulong end) {
  Total total = identity(c);
#if COMMUTES
  // Independent totals let a CPU use its vectors, which it may not otherwise do for floating point. Reading several
  // streams at once keeps more of its loads in flight.
  const ulong length = (end - i) / (STREAMS * SLOTS) * SLOTS;
  if (length != 0) {
    Total slots[SLOTS];
    for (uint k = 0; k < SLOTS; ++k) slots[k] = total;
    for (const ulong stop = i + length; i < stop; i += SLOTS) {
#pragma unroll
      for (uint j = 0; j < STREAMS * SLOTS; ++j) {
        slots[j % SLOTS] = combine(c, slots[j % SLOTS], total_at(c, i + j / SLOTS * length + j % SLOTS));
      }
    }
    for (uint k = 0; k < SLOTS; ++k) total = combine(c, total, slots[k]);
    i += (STREAMS - 1) * length;
  }
#endif
  for (; i < end; ++i) total = combine(c, total, total_at(c, i));
  return total;
}

#else

// An operator that commutes lets each lane keep a total of its own until the end.
INLINE Total absorb(Call c, Total total, Total x) { return combine(c, total, COMMUTES ? x : reduce_lanes(c, x)); }

INLINE Total total_before(Call c, ulong i, ulong end) { return i < end ? total_at(c, i) : identity(c); }

INLINE Total reduce_range(Call c, ulong i, ulong end) {
  Total total = identity(c);
  if (is_aligned(c) && end - i >= ROWS * ROW + (-i % WIDTH)) {
    if (i % WIDTH != 0) total = absorb(c, total, total_before(c, i + LANE, i + -i % WIDTH));
    for (i += -i % WIDTH; i + ROWS * ROW <= end; i += ROWS * ROW) {
      In x[ROWS][WIDTH];
      EACH_ROW(r) in_read(c, i + r * ROW + LANE * WIDTH, x[r]);
      EACH_ROW(r) {
        const ulong first = i + r * ROW + LANE * WIDTH;
        Total own = lift(x[r][0], first);
        EACH_COLUMN(k) if (k > 0) own = combine(c, own, lift(x[r][k], first + k));
        total = absorb(c, total, own);
      }
    }
  }
  for (; i < end; i += ROWS * LANES) {
    Total x[ROWS];
    EACH_ROW(r) x[r] = total_before(c, i + r * LANES + LANE, end);
    EACH_ROW(r) total = absorb(c, total, x[r]);
  }
  return COMMUTES ? reduce_lanes(c, total) : total;
}

#endif
// )cl"
