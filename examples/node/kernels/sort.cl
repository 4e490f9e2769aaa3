// A stable radix sort of 32-bit keys, one byte in each pass. The keys are cut into spans, one for each work-group.
// A pass counts the digits of each span, turns the counts into positions, and scatters the keys there.
// The host defines GROUP, the size of a work-group in the tiled kernels, and ITEMS, each work-item's share of a tile.

#define DIGITS 256
#define TILE (GROUP * ITEMS)

uint digit_of(uint key, uint shift) { return (key >> shift) & (DIGITS - 1); }

uint span_begin(uint span) { return (uint)get_group_id(0) * span; }

uint span_size(uint n, uint span) { return min(span, n - span_begin(span)); }

// Replaces counts[s][d] with the position of the first key of span s that has digit d. One work-group of any size.
kernel void place_spans(global uint* counts, uint spans) {
  local uint totals[DIGITS];
  const uint id = get_local_id(0), step = get_local_size(0);
  for (uint d = id; d < DIGITS; d += step) {
    uint total = 0;
#pragma unroll 16
    for (uint s = 0; s < spans; ++s) total += counts[s * DIGITS + d];
    totals[d] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint d = id; d < DIGITS; d += step) {
    uint position = 0;
    for (uint smaller = 0; smaller < d; ++smaller) position += totals[smaller];
#pragma unroll 16
    for (uint s = 0; s < spans; ++s) {
      const uint count = counts[s * DIGITS + d];
      counts[s * DIGITS + d] = position;
      position += count;
    }
  }
}

// For a CPU: one work-item walks each span, and the cache gathers its writes.

kernel void count_serial(global const uint* keys, uint n, uint span, uint shift, global uint* counts) {
  uint seen[DIGITS];
  for (uint d = 0; d < DIGITS; ++d) seen[d] = 0;
  const uint begin = span_begin(span), end = begin + span_size(n, span);
  for (uint i = begin; i < end; ++i) ++seen[digit_of(keys[i], shift)];
  for (uint d = 0; d < DIGITS; ++d) counts[get_group_id(0) * DIGITS + d] = seen[d];
}

kernel void scatter_serial(global const uint* keys, uint n, uint span, uint shift, global const uint* positions,
                           global uint* out) {
  uint next[DIGITS];
  for (uint d = 0; d < DIGITS; ++d) next[d] = positions[get_group_id(0) * DIGITS + d];
  const uint begin = span_begin(span), end = begin + span_size(n, span);
  for (uint i = begin; i < end; ++i) {
    const uint key = keys[i];
    out[next[digit_of(key, shift)]++] = key;
  }
}

// For a GPU: a work-group first sorts each tile in local memory, so that neighbouring work-items write neighbouring
// keys. It does so half a digit at a time, which lets every work-item have a counter of its own for each value.

#if GROUP != DIGITS
#error "the tiled kernels give each digit one work-item"
#endif

#define NIBBLES 16
#define ROW 16

kernel void count_tiled(global const uint* keys, uint n, uint span, uint shift, global uint* counts) {
  local uint seen[DIGITS];
  const uint id = get_local_id(0), begin = span_begin(span), size = span_size(n, span);
  seen[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = id; i < size; i += GROUP) atomic_inc(&seen[digit_of(keys[begin + i], shift)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  counts[get_group_id(0) * DIGITS + id] = seen[id];
}

// The gaps spread the counters over the memory's banks, whether they are read by rows or by columns.
#define PADDED(i) ((i) + (i) / 64 * 2)

// Returns the sum of `value` over the work-items before this one.
uint sum_before(uint value, local ushort* values, local ushort* rows) {
  const uint id = get_local_id(0);
  values[id] = (ushort)value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < GROUP / ROW) {
    uint sum = 0;
    for (uint i = 0; i < ROW; ++i) {
      const uint here = values[id * ROW + i];
      values[id * ROW + i] = (ushort)sum;
      sum += here;
    }
    rows[id] = (ushort)sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = values[id];
  for (uint row = 0; row < id / ROW; ++row) sum += rows[row];
  return sum;
}

// Sorts `tile` by four bits, and keeps the order of keys that agree in them.
void sort_tile(local uint* tile, uint shift, local ushort* counters, local ushort* values, local ushort* rows) {
  const uint id = get_local_id(0);
  uint mine[ITEMS];
  for (uint v = 0; v < NIBBLES; ++v) counters[PADDED(v * GROUP + id)] = 0;
#pragma unroll
  for (uint k = 0; k < ITEMS; ++k) {
    mine[k] = tile[id * ITEMS + k];
    ++counters[PADDED((mine[k] >> shift) % NIBBLES * GROUP + id)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // In memory order the counters run by value and then by work-item, so their running sum is the sorted position.
  local ushort* row = counters + PADDED(id * NIBBLES);
  uint total = 0;
  for (uint i = 0; i < NIBBLES; ++i) total += row[i];
  uint position = sum_before(total, values, rows);
  for (uint i = 0; i < NIBBLES; ++i) {
    const uint count = row[i];
    row[i] = (ushort)position;
    position += count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (uint k = 0; k < ITEMS; ++k) tile[counters[PADDED((mine[k] >> shift) % NIBBLES * GROUP + id)]++] = mine[k];
  barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void scatter_tiled(global const uint* keys, uint n, uint span, uint shift, global const uint* positions,
                          global uint* out) {
  local uint tile[TILE];
  local ushort counters[PADDED(NIBBLES * GROUP)], values[GROUP], rows[GROUP / ROW];
  local uint next[DIGITS], origin[DIGITS];
  const uint id = get_local_id(0), end = span_begin(span) + span_size(n, span);
  next[id] = positions[get_group_id(0) * DIGITS + id];

  for (uint first = span_begin(span); first < end; first += TILE) {
    // A short tile is filled with the largest key, which stays behind the real ones.
    const uint size = min((uint)TILE, end - first);
#pragma unroll
    for (uint k = 0; k < ITEMS; ++k) {
      const uint i = k * GROUP + id;
      tile[i] = i < size ? keys[first + i] : UINT_MAX;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bit = shift; bit < shift + 8; bit += 4) sort_tile(tile, bit, counters, values, rows);

    for (uint i = id; i < size; i += GROUP) {
      const uint d = digit_of(tile[i], shift);
      if (i == 0 || digit_of(tile[i - 1], shift) != d) origin[d] = next[d] - i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = id; i < size; i += GROUP) {
      const uint key = tile[i], d = digit_of(key, shift), position = origin[d] + i;
      out[position] = key;
      if (i + 1 == size || digit_of(tile[i + 1], shift) != d) next[d] = position + 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// Signed and floating-point numbers are mapped to keys that sort as JavaScript sorts the numbers, and back again.

#define SIGN 0x80000000u

// The count of NaNs with the sign bit set. Subtracting it wraps them round from the front to the end.
#define NEGATIVE_NANS 0x7fffffu

kernel void flip_sign(global uint* keys, uint n) {
  const size_t i = get_global_id(0);
  if (i < n) keys[i] ^= SIGN;
}

kernel void floats_to_keys(global uint* keys, uint n) {
  const size_t i = get_global_id(0);
  if (i < n) keys[i] = ((keys[i] & SIGN) ? ~keys[i] : keys[i] ^ SIGN) - NEGATIVE_NANS;
}

kernel void keys_to_floats(global uint* keys, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  const uint key = keys[i] + NEGATIVE_NANS;
  keys[i] = (key & SIGN) ? key ^ SIGN : ~key;
}
