R"cl(// "
// reduce_by_key: a scan by the monoid of keyed.cl. Each head writes its own key and the total of the run before it.

INLINE bool is_head(Call c, ulong i) { return i == 0 || !equal(in_at(c, i - 1), in_at(c, i)); }

INLINE void write_head(Call c, Total before, In key) {
  if (before.heads < c.room) c.out_keys[before.heads] = key;
  if ((ulong)before.heads - 1 < c.room) c.out[before.heads - 1] = before.value;
}

INLINE void finish(Call c, Total total) {
  if (total.heads > c.room) {
    fail(c, SHORT_OUTPUT, total.heads, c.room);
  } else {
    c.out[total.heads - 1] = total.value;
  }
  *c.count = narrowed(c, total.heads, c.largest_count);
}

#if LANES > 1

// Returns a bit for each head.
INLINE uint read_tile(Call c, ulong first, bool wide, In (*keys)[WIDTH], Values (*values)[WIDTH]) {
  uint heads = 0;
  EACH_ROW(r) {
    const ulong i = first + r * ROW;
    READ(in, c, i, wide, keys[r]);
    READ(values, c, i, wide, values[r]);
    EACH_COLUMN(k) {
      if (!wide && i + k >= c.n) {
        values[r][k] = c.identity;
      } else if (k == 0 ? is_head(c, i) : !equal(keys[r][k - 1], keys[r][k])) {
        heads |= 1u << (r * WIDTH + k);
      }
    }
  }
  return heads;
}

KERNEL gputools_reduce_tiles_by_key(PARAMETERS, local uint4* staging) {
  const Call c = {ARGUMENTS};
  local ScanMemory memory;
  local In* staged_keys = (local In*)staging;
  local Values* staged_totals = (local Values*)(staged_keys + TILE);
  const ulong first = TILE_START + LANE_START;
  In keys[ROWS][WIDTH];
  Values values[ROWS][WIDTH];
  const uint heads =
      is_wide_tile(c) ? read_tile(c, first, true, keys, values) : read_tile(c, first, false, keys, values);

  Total before[ROWS];
  EACH_ROW(r) {
    before[r] = identity(c);
    EACH_COLUMN(k) before[r] = combine(c, before[r], keyed(heads >> (r * WIDTH + k) & 1, values[r][k]));
  }
  const Total total = scan_rows(c, before, &memory);

  EACH_ROW(r) EACH_COLUMN(k) {
    const uint head = heads >> (r * WIDTH + k) & 1;
    if (head) {
      staged_keys[before[r].heads] = keys[r][k];
      staged_totals[before[r].heads] = before[r].value;
    }
    before[r] = combine(c, before[r], keyed(head, values[r][k]));
  }
  const Total earlier = look_back(c, total, &memory);

  for (uint j = ITEM; j < total.heads; j += GROUP) {
    write_head(c, combine(c, earlier, keyed(j, staged_totals[j])), staged_keys[j]);
  }
  if (ends_last_tile()) finish(c, combine(c, earlier, total));
}

#else

INLINE Total total_at(Call c, ulong i) { return keyed(is_head(c, i), values_at(c, i)); }

INLINE Total reduce_range(Call c, ulong i, ulong end) {
  Total total = identity(c);
  for (; i < end; ++i) total = combine(c, total, total_at(c, i));
  return total;
}

KERNEL gputools_reduce_runs_by_key(PARAMETERS) {
  const Call c = {ARGUMENTS};
  if (RUN_START >= c.n) return;
  const Total earlier = total_before_run(c);
  Total own = identity(c);
  for (ulong i = RUN_START, end = RUN_END; i < end; ++i) {
    const Total next = total_at(c, i);
    if (next.heads != 0) write_head(c, combine(c, earlier, own), in_at(c, i));
    own = combine(c, own, next);
  }
}

#endif
// )cl"
