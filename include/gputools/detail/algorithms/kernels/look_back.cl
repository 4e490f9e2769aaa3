R"cl(// "
// A scan in one pass, after Merrill and Garland, "Single-pass parallel prefix scan with decoupled look-back" (2016).
//
// The paper's look-back combines whatever has been published by then, so its rounding differs from run to run. Here
// the tiles form batches of LANES. A tile combines the earlier tiles of its batch in a fixed tree, and the earlier
// batches strictly from left to right, which gives the same bits whichever batch's prefix it starts from.

typedef struct {
  Total sub_groups[SUB_GROUPS];
  Total earlier_tiles;
  Total earlier_batches;
  Total batch;
} ScanMemory;

// Turns each lane's total of each row into the total of all before it in the tile. Publishes and returns the
// tile's total.
INLINE Total scan_rows(Call c, Total* rows, local ScanMemory* memory) {
  Total carry = identity(c);
  EACH_ROW(r) {
    const Total through = scan_lanes(c, rows[r]);
    const Total before = shuffle_total(through, LANE - 1);
    rows[r] = LANE == 0 ? carry : combine(c, carry, before);
    carry = combine(c, carry, shuffle_total(through, LANES - 1));
  }
  if (LANE == 0) memory->sub_groups[SUB_GROUP] = carry;
  barrier(CLK_LOCAL_MEM_FENCE);
  Total total = identity(c);
#pragma unroll
  for (uint s = 0; s < SUB_GROUPS; ++s) {
    if (s == SUB_GROUP) carry = total;
    total = combine(c, total, memory->sub_groups[s]);
  }
  if (ITEM == 0) publish(c, get_group_id(0), total);
  EACH_ROW(r) rows[r] = combine(c, carry, rows[r]);
  return total;
}

// After the tiles' slots, each batch has one for its total and one for the total of all up to its end.
INLINE uint batch_slot(uint batch) { return (uint)get_num_groups(0) + 2 * batch; }

INLINE Total total_of_earlier_tiles(Call c, uint tile) {
  Total total = identity(c);
  for (bool waits = LANE < tile % LANES; ballot(waits) != 0;) {
    if (waits) waits = !peek(c, tile - tile % LANES + LANE, &total);
  }
  return reduce_lanes(c, total);
}

// Lane k watches the batch k + 1 before this one, until a prefix is there with all the totals after it.
INLINE Total total_of_earlier_batches(Call c, uint batch) {
  Total total = identity(c);
  Total prefix = identity(c);
  uint nearest = 0;
  bool has_total = false;
  bool has_prefix = LANE >= batch;
  for (;;) {
    if (LANE < WATCHED && !has_prefix) {
      if (!has_total) has_total = peek(c, batch_slot(batch - 1 - LANE), &total);
      has_prefix = peek(c, batch_slot(batch - 1 - LANE) + 1, &prefix);
    }
    const uint stops = ballot(has_prefix || !has_total);
    nearest = lowest_lane(stops);
    if ((ballot(has_prefix) & stops & -stops) != 0) break;
  }
  prefix = shuffle_total(prefix, nearest);
  while (nearest-- > 0) prefix = combine(c, prefix, shuffle_total(total, nearest));
  return prefix;
}

// Returns the total of all earlier tiles, given that of this one from scan_rows. It has a barrier.
INLINE Total look_back(Call c, Total total, local ScanMemory* memory) {
  const uint tile = get_group_id(0);
  const uint batch = tile / LANES;
  const bool ends_batch = ITEM == 0 && tile % LANES == LANES - 1;
  if (SUB_GROUP == 0) {
    const Total earlier = total_of_earlier_tiles(c, tile);
    if (LANE == 0) memory->earlier_tiles = earlier;
    if (ends_batch) publish(c, batch_slot(batch), memory->batch = combine(c, earlier, total));
  } else if (SUB_GROUP == 1) {
    const Total earlier = total_of_earlier_batches(c, batch);
    if (LANE == 0) memory->earlier_batches = earlier;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ends_batch) publish(c, batch_slot(batch) + 1, combine(c, memory->earlier_batches, memory->batch));
  return combine(c, memory->earlier_batches, memory->earlier_tiles);
}

INLINE bool ends_last_tile(void) { return ITEM == 0 && get_group_id(0) == get_num_groups(0) - 1; }
// )cl"
