R"cl(// "
// Adinets and Merrill, "Onesweep: a faster least significant digit radix sort for GPUs" (2022). One launch counts
// every digit. Each pass then sorts tiles in local memory, and finds their places by a look-back for each digit.
//
// A pass is left out if all keys share its digit. If that would leave the keys on the spare side, it copies them.

#define PASSES ((DIGITS + 1) / 2 * 2)
#define SORT_TILE (GROUP * KEYS)
#define EACH_KEY(k, rows) _Pragma("unroll") for (uint k = 0; k < KEYS; ++k) if (k < rows)

// ---- Counting

// Each digit has several counters, so that lanes seldom contend.
#define COPIES (32 / DIGITS)

typedef struct {
  uint arrived;
  uint sorting_passes;  // A bit for each.
  uint moving_passes;   // Those, and the one that copies.
} Plan;

// Where the keys with each digit start, of those from `portion` on.
INLINE global Index* starts_of(Call c, uint portion, uint pass) {
  return (global Index*)c.starts + (portion * DIGITS + pass) * RADIX;
}

INLINE void count_key(local uint* counts, Key key) {
#pragma unroll
  for (uint pass = 0; pass < DIGITS; ++pass) {
    atomic_inc(counts + (pass * RADIX + digit_of(key, pass)) * COPIES + LANE % COPIES);
  }
}

// A sub-group turns the counts of `pass` into starts. Returns whether the keys differ in that digit.
INLINE bool place_digits(Call c, uint pass) {
  global Index* own = starts_of(c, 0, pass) + LANE * (RADIX / LANES);
  Index counts[RADIX / LANES];
  Index total = 0;
  bool shared = false;
#pragma unroll
  for (uint k = 0; k < RADIX / LANES; ++k) {
    total += counts[k] = own[k];
    shared |= counts[k] == c.n;
  }
  Index start = scan_lanes(c, total) - total;
#pragma unroll
  for (uint k = 0; k < RADIX / LANES; ++k) {
    own[k] = start;
    start += counts[k];
  }
  return ballot(shared) == 0;
}

KERNEL gputools_count_digits(PARAMETERS, ulong run) {
  const Call c = {ARGUMENTS};
  local uint counts[DIGITS * RADIX * COPIES];
  local uint ticket;
  local uint sorting;
  for (uint k = ITEM; k < DIGITS * RADIX * COPIES; k += GROUP) counts[k] = 0;
  if (ITEM == 0) sorting = 0;
  FOR_EACH(k, c.tiles * RADIX)((global uint*)c.status)[k] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  ulong i = get_group_id(0) * run;
  const ulong end = min(i + run, c.n);
  for (; is_aligned(c) && i + TILE <= end; i += TILE) {
    Key keys[ROWS][WIDTH];
    EACH_ROW(r) { READ_WIDE(Key, c.key + i + LANE_START + r * ROW, keys[r]); }
    EACH_ROW(r) EACH_COLUMN(k) count_key(counts, keys[r][k]);
  }
#pragma unroll 4
  for (i += ITEM; i < end; i += GROUP) count_key(counts, c.key[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = ITEM; k < DIGITS * RADIX; k += GROUP) {
    uint count = 0;
    for (uint copy = 0; copy < COPIES; ++copy) count += counts[k * COPIES + (k / DIGITS + copy) % COPIES];
    if (count != 0) add_atomically(starts_of(c, 0, 0) + k, sizeof(Index), count);
  }

  global Plan* plan = (global Plan*)c.plan;
  if (!is_last_group(&plan->arrived, &ticket)) return;
  if (SUB_GROUP < DIGITS && place_digits(c, SUB_GROUP) && LANE == 0) atomic_or(&sorting, 1u << SUB_GROUP);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ITEM == 0) {
    plan->sorting_passes = sorting;
    plan->moving_passes = popcount(sorting) % 2 == 0 ? sorting : sorting | (sorting + 1);
  }
}

// ---- Sorting a tile by one digit

typedef struct {
  uint places[SUB_GROUPS][RADIX];  // First how many keys of a sub-group have each digit, then where the next goes.
  uint sums[RADIX / LANES];
  Index targets[RADIX];  // What to add to a key's place in the tile to get its place in the output.
} SortMemory;

// An item's pairs. Sub-groups have consecutive parts of the tile, in rows of one pair for each lane.
typedef struct {
  Key keys[KEYS];
  WITH_VALUES(Value values[KEYS];)
} Pairs;

typedef struct {
  local Key* keys;
  WITH_VALUES(local Value* values;)
} Stage;

INLINE Stage stage_in(local uint4* memory) {
  Stage stage;
  stage.keys = (local Key*)memory;
  WITH_VALUES(stage.values = (local Value*)(stage.keys + SORT_TILE);)
  return stage;
}

INLINE uint place_in_tile(uint row, uint rows) { return (SUB_GROUP * rows + row) * LANES + LANE; }

// Pads the tile with keys that stay at its end.
INLINE void read_pairs(Side from, ulong start, uint count, uint rows, Pairs* own) {
  const ulong first = start + place_in_tile(0, rows);
  const int left = count - place_in_tile(0, rows);
  if (rows == KEYS && count == SORT_TILE) {
    EACH_KEY(k, KEYS) own->keys[k] = (from.keys + first)[k * LANES];
    WITH_VALUES(EACH_KEY(k, KEYS) own->values[k] = (from.values + first)[k * LANES];)
  } else {
    EACH_KEY(k, rows) own->keys[k] = (int)(k * LANES) < left ? (from.keys + first)[k * LANES] : LAST_KEY;
    WITH_VALUES(EACH_KEY(k, rows) if ((int)(k * LANES) < left) own->values[k] = (from.values + first)[k * LANES];)
  }
}

// Each of the first RADIX items gets the count of its own digit.
INLINE uint count_tile(const Pairs* own, uint rows, uint pass, local SortMemory* memory) {
#pragma unroll
  for (uint k = 0; k < RADIX; k += LANES) memory->places[SUB_GROUP][k + LANE] = 0;
  meet_lanes();
  EACH_KEY(k, rows) atomic_inc(&memory->places[SUB_GROUP][digit_of(own->keys[k], pass)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint count = 0;
  if (ITEM < RADIX) {
#pragma unroll
    for (uint s = 0; s < SUB_GROUPS; ++s) count += memory->places[s][ITEM];
  }
  return count;
}

// Turns the counts into places. Each of the first RADIX items gets where its digit starts in the tile.
INLINE uint place_tile(Call c, uint count, local SortMemory* memory) {
  uint start = 0;
  if (ITEM < RADIX) {
    start = scan_lanes(c, count) - count;
    if (LANE == LANES - 1) memory->sums[SUB_GROUP] = start + count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ITEM < RADIX) {
#pragma unroll
    for (uint s = 0; s < RADIX / LANES - 1; ++s) start += s < SUB_GROUP ? memory->sums[s] : 0;
    uint place = start;
#pragma unroll
    for (uint s = 0; s < SUB_GROUPS; ++s) {
      const uint own = memory->places[s][ITEM];
      memory->places[s][ITEM] = place;
      place += own;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return start;
}

// The lanes that have the same digit as this one.
INLINE uint peers_of(uint digit) {
  uint peers = ~0u;
#pragma unroll
  for (uint bit = 1; bit < RADIX; bit *= 2) {
    uint alike;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
                 : "=r"(alike)
                 : "r"(digit & bit));
    peers &= alike;
  }
  return peers;
}

INLINE void stage_tile(const Pairs* own, uint rows, uint pass, local SortMemory* memory, Stage stage) {
  EACH_KEY(k, rows) {
    const uint digit = digit_of(own->keys[k], pass);
    const uint peers = peers_of(digit);
    const uint leader = 31 - clz(peers);
    const uint before = popcount(peers & ((1u << LANE) - 1));
    uint place = 0;
    if (LANE == leader) place = atomic_add(&memory->places[SUB_GROUP][digit], before + 1);
    place = shuffle_word(place, leader) + before;
    stage.keys[place] = own->keys[k];
    WITH_VALUES(stage.values[place] = own->values[k];)
  }
}

// The whole sort of an input that is short enough for one group.
KERNEL gputools_sort_alone(PARAMETERS, local uint4* staging) {
  const Call c = {ARGUMENTS};
  local SortMemory memory;
  const Stage stage = stage_in(staging);
  const Side data = side(c, false);
  const uint rows = min(((uint)c.n + GROUP - 1) / GROUP, (uint)LONE_KEYS);
  Pairs own;
  read_pairs(data, 0, c.n, rows, &own);
#pragma unroll 1
  for (uint pass = 0; pass < DIGITS; ++pass) {
    place_tile(c, count_tile(&own, rows, pass, &memory), &memory);
    stage_tile(&own, rows, pass, &memory, stage);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_KEY(k, rows) {
      own.keys[k] = stage.keys[place_in_tile(k, rows)];
      WITH_VALUES(own.values[k] = stage.values[place_in_tile(k, rows)];)
    }
  }
  for (uint j = ITEM; j < c.n; j += GROUP) {
    data.keys[j] = stage.keys[j];
    WITH_VALUES(data.values[j] = stage.values[j];)
  }
}

// ---- A pass

// A status word has a count in 30 bits, which is why a long input is swept in portions, and a state in the top two.
// The states go round, so that one sweep's COMPLETE is the next one's EMPTY and nothing has to be cleared.
#define EMPTY 0u
#define PARTIAL (1u << 30)
#define COMPLETE (2u << 30)
#define COUNT_BITS (PARTIAL - 1)

// How many keys of earlier tiles have this item's digit. It reads WATCHED tiles at a time, to wait for memory less often.
INLINE uint count_earlier(volatile global uint* status, uint phase) {
  uint count = 0;
  for (uint tile = get_group_id(0);;) {
    uint words[WATCHED];
#pragma unroll
    for (uint k = 0; k < WATCHED; ++k) words[k] = k < tile ? status[(tile - 1 - k) * RADIX] ^ phase : COMPLETE;
#pragma unroll
    for (uint k = 0; k < WATCHED; ++k) {
      if (words[k] < PARTIAL) break;
      count += words[k] & COUNT_BITS;
      if (words[k] >= COMPLETE) return count;
      --tile;
    }
  }
}

INLINE void write_pair(Stage stage, uint j, uint pass, local SortMemory* memory, Side to) {
  const Key key = stage.keys[j];
  const Index target = memory->targets[digit_of(key, pass)] + j;
  to.keys[target] = key;
  WITH_VALUES(to.values[target] = stage.values[j];)
}

KERNEL gputools_sweep(PARAMETERS, local uint4* staging, uint pass, uint portion) {
  const Call c = {ARGUMENTS};
  local SortMemory memory;
  const Plan plan = *(global const Plan*)c.plan;
  if ((plan.moving_passes >> pass & 1) == 0) return;
  const uint earlier_passes = (1u << pass) - 1;
  const bool is_spare = popcount(plan.moving_passes & earlier_passes) % 2;
  const Side from = side(c, is_spare);
  const Side to = side(c, !is_spare);
  const ulong start = min((portion * c.tiles + get_group_id(0)) * SORT_TILE, c.n);
  const uint size = min(c.n - start, (ulong)SORT_TILE);
  if ((plan.sorting_passes >> pass & 1) == 0) {
#pragma unroll 4
    for (uint j = ITEM; j < size; j += GROUP) move_pair(from, start + j, to, start + j);
    return;
  }

  Pairs own;
  read_pairs(from, start, size, KEYS, &own);
  const uint phase = (popcount(plan.sorting_passes & earlier_passes) * (uint)c.portions + portion) % 2 * COMPLETE;
  volatile global uint* status = (volatile global uint*)c.status + ITEM;
  const uint count = count_tile(&own, KEYS, pass, &memory);
  if (ITEM < RADIX) status[get_group_id(0) * RADIX] = (PARTIAL | count) ^ phase;
  const uint place = place_tile(c, count, &memory);
  const Stage stage = stage_in(staging);
  stage_tile(&own, KEYS, pass, &memory, stage);

  if (ITEM < RADIX) {
    const Index first = starts_of(c, portion, pass)[ITEM];
    const uint earlier = count_earlier(status, phase);
    status[get_group_id(0) * RADIX] = (COMPLETE | (earlier + count)) ^ phase;
    memory.targets[ITEM] = first + earlier - place;
    if (get_group_id(0) == c.tiles - 1) starts_of(c, portion + 1, pass)[ITEM] = first + earlier + count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (size == SORT_TILE) {
#pragma unroll 8
    for (uint k = 0; k < KEYS; ++k) write_pair(stage, k * GROUP + ITEM, pass, &memory, to);
  } else {
#pragma unroll 1
    for (uint j = ITEM; j < size; j += GROUP) write_pair(stage, j, pass, &memory, to);
  }
}
// )cl"
