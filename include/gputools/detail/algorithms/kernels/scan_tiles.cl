R"cl(// "
INLINE void read_tile(Call c, ulong first, bool wide, In (*x)[WIDTH]) {
  EACH_ROW(r) { READ(in, c, first + r * ROW, wide, x[r]); }
}

KERNEL gputools_scan_tiles(PARAMETERS) {
  const Call c = {ARGUMENTS};
  local ScanMemory memory;
  const ulong first = TILE_START + LANE_START;
  const bool wide = is_wide_tile(c);
  In x[ROWS][WIDTH];
  if (wide) {
    read_tile(c, first, true, x);
  } else {
    read_tile(c, first, false, x);
  }

  Total before[ROWS];
  EACH_ROW(r) {
    EACH_COLUMN(k) if (k > 0) x[r][k] = combine(c, x[r][k - 1], x[r][k]);
    before[r] = x[r][WIDTH - 1];
  }
  const Total earlier = look_back(c, scan_rows(c, before, &memory), &memory);

  EACH_ROW(r) {
    const ulong i = first + r * ROW;
    const Total start = combine(c, earlier, before[r]);
    Out y[WIDTH];
    EACH_COLUMN(k) y[k] = INCLUSIVE ? combine(c, start, x[r][k]) : k == 0 ? start : combine(c, start, x[r][k - 1]);
    if (wide) {
      WRITE_WIDE(Out, y, c.out + i);
    } else {
      EACH_COLUMN(k) if (i + k < c.n) c.out[i + k] = y[k];
    }
  }
}
// )cl"
