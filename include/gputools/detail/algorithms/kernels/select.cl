R"cl(// "
// copy_if, partition and unique: a scan of the kept elements' count gives each its place.
//
// Two kernels might round an expression differently, so none trusts another's count to keep it inside the output.

INLINE bool is_kept(Call c, ulong i) {
#if UNIQUE
  return i == 0 || !equal(in_at(c, i - 1), in_at(c, i));
#else
  return keep_at(c, i);
#endif
}

INLINE void finish(Call c, Total kept) {
  if (kept > c.room) fail(c, SHORT_OUTPUT, kept, c.room);
  *c.count = narrowed(c, kept, c.largest_count);
}

#if LANES > 1

// Returns a bit for each element that is kept.
INLINE uint read_tile(Call c, ulong first, bool wide, In (*x)[WIDTH]) {
  uint kept = 0;
  EACH_ROW(r) {
    const ulong i = first + r * ROW;
    READ(in, c, i, wide, x[r]);
    uchar keep[WIDTH];
#if UNIQUE
    EACH_COLUMN(k) keep[k] = k == 0 ? (wide || i < c.n) && is_kept(c, i) : !equal(x[r][k - 1], x[r][k]);
#else
    READ(keep, c, i, wide, keep);
#endif
    EACH_COLUMN(k) if (keep[k] && (wide || i + k < c.n)) kept |= 1u << (r * WIDTH + k);
  }
  return kept;
}

KERNEL gputools_select_tiles(PARAMETERS, local uint4* staging) {
  const Call c = {ARGUMENTS};
  local ScanMemory memory;
  local In* staged = (local In*)staging;
  const ulong first = TILE_START + LANE_START;
  In x[ROWS][WIDTH];
  const uint kept = is_wide_tile(c) ? read_tile(c, first, true, x) : read_tile(c, first, false, x);

  Total before[ROWS];
  EACH_ROW(r) before[r] = popcount(kept >> r * WIDTH & ((1u << WIDTH) - 1));
  const uint count = scan_rows(c, before, &memory);

  // Packing the tile in local memory first makes the writes below consecutive.
  EACH_ROW(r) {
    uint place = before[r];
    EACH_COLUMN(k) {
      if (kept >> (r * WIDTH + k) & 1) {
        staged[place++] = x[r][k];
      } else if (PARTITION) {
        staged[count + LANE_START + r * ROW + k - place] = x[r][k];
      }
    }
  }
  const ulong earlier = look_back(c, count, &memory);

  const uint fitting = min((ulong)count, sub_sat(c.room, earlier));
#pragma unroll 4
  for (uint j = ITEM; j < fitting; j += GROUP) c.out[earlier + j] = staged[j];
#if PARTITION
  const ulong rejected = *(global const ulong*)c.all_kept + (TILE_START - earlier) - count;
  for (uint j = count + ITEM; j < min((ulong)TILE, c.n - TILE_START); j += GROUP) {
    c.out[min(rejected + j, c.n - 1)] = staged[j];
  }
#endif
  if (ends_last_tile()) finish(c, earlier + count);
}

#else

INLINE Total reduce_range(Call c, ulong i, ulong end) {
  Total kept = 0;
  for (; i < end; ++i) kept += is_kept(c, i);
  return kept;
}

// A branch on each element would often be mispredicted, so the loops choose an address instead.
KERNEL gputools_select_runs(PARAMETERS) {
  const Call c = {ARGUMENTS};
  if (RUN_START >= c.n) return;
  global const Total* totals = (global const Total*)c.totals;
  ulong place = totals[get_global_id(0)];
#if PARTITION
  for (ulong i = RUN_START, end = RUN_END, all_kept = totals[RUNS]; i < end; ++i) {
    const bool kept = is_kept(c, i);
    c.out[min(kept ? place : all_kept + i - place, c.n - 1)] = in_at(c, i);
    place += kept;
  }
#else
  const ulong full = min((ulong)totals[get_global_id(0) + 1], c.room);
  for (ulong i = RUN_START, end = RUN_END; i < end && place < full; ++i) {
    const bool kept = is_kept(c, i);
    c.out[place] = in_at(c, i);
    place += kept;
  }
#endif
}

#endif
// )cl"
