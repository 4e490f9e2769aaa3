R"cl(// "
KERNEL gputools_assign(PARAMETERS) {
  const Call c = {ARGUMENTS};
#if LANES > 1
  if (is_wide_tile(c)) {
    const ulong first = TILE_START + LANE_START;
    In x[ROWS][WIDTH];
    EACH_ROW(r) in_read(c, first + r * ROW, x[r]);
    EACH_ROW(r) { WRITE_WIDE(Out, x[r], c.out + first + r * ROW); }
  } else {
    for (ulong i = TILE_START + ITEM; i < min(TILE_START + TILE, c.n); i += GROUP) c.out[i] = in_at(c, i);
  }
#else
  FOR_EACH(i, c.n) c.out[i] = in_at(c, i);
#endif
}
// )cl"
