R"cl(// "
// A merge sort for a GPU. Each group sorts a tile in local memory. In each later pass one launch finds where the tiles
// of the output begin in the two stretches, and a second merges them. Values stay behind until a tile is written.

#define SORT_TILE (GROUP * KEYS)
#define EACH_KEY(k) _Pragma("unroll") for (uint k = 0; k < KEYS; ++k)

// The slack lets a merge read ahead.
typedef struct {
  Key keys[SORT_TILE + KEYS + 1];
  WITH_VALUES(ushort sources[SORT_TILE + KEYS + 1];)
} Stage;

// An item's consecutive keys, and where in the tile they came from.
typedef struct {
  Key keys[KEYS];
  ushort sources[KEYS];
} Own;

// A tile is read from two places: its first `a_size` elements from `a` on, and the rest from `b` on.
typedef struct {
  ulong a;
  ulong b;
  uint a_size;
  uint size;
} Tile;

INLINE ulong origin(Tile tile, uint j) { return j < tile.a_size ? tile.a + j : tile.b + (j - tile.a_size); }

INLINE void read_tile(Side from, Tile tile, local Stage* stage) {
  Key keys[KEYS];
  EACH_KEY(k) keys[k] = from.keys[origin(tile, min(k * GROUP + ITEM, tile.size - 1))];
  EACH_KEY(k) stage->keys[k * GROUP + ITEM] = keys[k];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // The first launch may write where it has read.
}

// Takes this item's keys of the merge of the staged stretches from `start` to `middle` and from there to `end`.
INLINE void merge_staged(Call c, local const Stage* stage, uint start, uint middle, uint end, Own* own) {
  const uint first = min(ITEM * KEYS, end);
  uint a = start + gputools_split_local(c, stage->keys + start, middle - start, stage->keys + middle, end - middle,
                                        first - start);
  uint b = middle + (first - a);
  Key next_a = stage->keys[a];
  Key next_b = stage->keys[b];
  EACH_KEY(k) {
    const bool takes_b = b < end && (a >= middle || precedes(c, next_b, next_a));
    own->keys[k] = takes_b ? next_b : next_a;
    own->sources[k] = takes_b ? b : a;
    a += !takes_b;
    b += takes_b;
    const Key next = stage->keys[takes_b ? b : a];
    next_a = takes_b ? next_a : next;
    next_b = takes_b ? next : next_b;
  }
}

INLINE void restage(const Own* own, local Stage* stage) {
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_KEY(k) {
    stage->keys[ITEM * KEYS + k] = own->keys[k];
    WITH_VALUES(stage->sources[ITEM * KEYS + k] = own->sources[k];)
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void write_tile(Side from, Tile tile, local const Stage* stage, Side to) {
  const ulong start = get_group_id(0) * SORT_TILE + ITEM;
#if HAS_VALUES
  Value values[KEYS];
  EACH_KEY(k) values[k] = from.values[origin(tile, stage->sources[min(k * GROUP + ITEM, tile.size - 1)])];
  barrier(CLK_GLOBAL_MEM_FENCE);
#endif
  EACH_KEY(k) if (k * GROUP + ITEM < tile.size) {
    (to.keys + start)[k * GROUP] = stage->keys[k * GROUP + ITEM];
    WITH_VALUES((to.values + start)[k * GROUP] = values[k];)
  }
}

// Odd-even transposition, which is stable and keeps the keys in registers.
INLINE void sort_own(Call c, Own* own, int count) {
  EACH_KEY(turn) {
#pragma unroll
    for (int k = turn % 2; k + 1 < KEYS; k += 2) {
      const Key left = own->keys[k];
      const Key right = own->keys[k + 1];
      const ushort source = own->sources[k];
      if (k + 1 < count && precedes(c, right, left)) {
        own->keys[k] = right;
        own->keys[k + 1] = left;
        own->sources[k] = own->sources[k + 1];
        own->sources[k + 1] = source;
      }
    }
  }
}

KERNEL gputools_sort_tiles(PARAMETERS, uint to_spare) {
  const Call c = {ARGUMENTS};
  local Stage stage;
  const ulong start = get_group_id(0) * SORT_TILE;
  const uint size = min(c.n - start, (ulong)SORT_TILE);
  const Tile tile = {start, start, size, size};
  read_tile(side(c, false), tile, &stage);
  Own own;
  EACH_KEY(k) {
    own.keys[k] = stage.keys[ITEM * KEYS + k];
    own.sources[k] = ITEM * KEYS + k;
  }
  sort_own(c, &own, size - ITEM * KEYS);
  restage(&own, &stage);
#pragma unroll 1
  for (uint items = 1; items * KEYS < size; items *= 2) {
    const uint first = min((ITEM & -(2 * items)) * KEYS, size);
    merge_staged(c, &stage, first, min(first + items * KEYS, size), min(first + 2 * items * KEYS, size), &own);
    WITH_VALUES(EACH_KEY(k) own.sources[k] = stage.sources[own.sources[k]];)
    restage(&own, &stage);
  }
  write_tile(side(c, false), tile, &stage, side(c, to_spare));
}

KERNEL gputools_split_tiles(PARAMETERS, uint to_spare, ulong width) {
  const Call c = {ARGUMENTS};
  const ulong i = get_global_id(0) * SORT_TILE;
  if (i >= c.n) return;
  ((global ulong*)c.splits)[get_global_id(0)] = split_at(c, side(c, !to_spare).keys, stretches_around(c, i, width), i);
}

KERNEL gputools_merge_tiles(PARAMETERS, uint to_spare, ulong width) {
  const Call c = {ARGUMENTS};
  local Stage stage;
  global const ulong* splits = (global const ulong*)c.splits + get_group_id(0);
  const ulong i = get_group_id(0) * SORT_TILE;
  const Stretches s = stretches_around(c, i, width);
  const uint size = min(s.end - i, (ulong)SORT_TILE);
  const ulong a = splits[0];
  const ulong a_end = i + size == s.end ? s.middle : splits[1];
  const Tile tile = {a, s.middle + (i - a), clamp(a_end, a, a + size) - a, size};
  read_tile(side(c, !to_spare), tile, &stage);
  Own own;
  merge_staged(c, &stage, 0, tile.a_size, size, &own);
  restage(&own, &stage);
  write_tile(side(c, !to_spare), tile, &stage, side(c, to_spare));
}
// )cl"
