// Decodes each byte of a teletext line as the nearest pattern in a table, the first of them on a tie.
//
// The squared distance from samples x to a pattern p is x.x + p.p - 2 x.p. The first term is the same for the whole
// table, so a pattern's score is 8 (p.p - 2 x.p) + index mod 8: the least of a tile of eight says which of them it was.
// The host stores p as the row (8 p.p + index mod 8, -16 p[0], -16 p[1], ...), so a score costs one multiply-add a
// sample. Every partial sum is an integer below 2^24, which a float holds exactly, and all devices give the same bytes.
//
// The host defines HAMMING_WIDTH, FULL_WIDTH and PARITY_WIDTH (the samples compared) and MAX_WIDTH, and the tuning:
// GROUP_SIZE, LANES, STAGE and SLICES.

#include "schedule.cl"

#define LINE_SAMPLES 368
#define TILE 8
#define ROW_QUADS(width) ((width) / 4 + 1)

#define JOIN(a, b) a##b
#define WITH_SIZE(name, size) JOIN(name, size)
typedef WITH_SIZE(float, LANES) Floats;
typedef WITH_SIZE(int, LANES) Ints;
#define convert_lanes WITH_SIZE(convert_int, LANES)
#define load_lanes WITH_SIZE(vload, LANES)
#define store_lanes WITH_SIZE(vstore, LANES)

typedef struct {
  uint start, width;  // of the samples compared, within the three bytes around the one decoded
  uint size;          // in patterns, padded to a multiple of STAGE
  uint first_quad;    // in `rows`
  uint first_output;  // in `outputs`
} Table;

// The samples that decide a byte, which is given by its place among all the packets.
global const uchar* window(global const uchar* lines, uint place, uint start) {
  return lines + place / PACKET_BYTES * LINE_SAMPLES + 8 * (place % PACKET_BYTES + 2) + start;
}

// Many lines: `list_searches` sorts the bytes by table, and `search_many` gives each work item LANES of one list, so
// that every pattern which it reads serves LANES searches.

kernel void list_searches(uint pass, uint line_count, global const uchar* packets, global uint* lengths,
                          global uint* lists) {
  const uint line = get_global_id(0);
  if (line >= line_count) return;
  global const uchar* packet = packets + line * PACKET_BYTES;
  const uint address = address_of(pass, packet);
  for (uint table = 0; table < TABLES; ++table) {
    uint count = 0;
    for (uint byte = 0; byte < PACKET_BYTES; ++byte) count += table_for(pass, address, packet, byte) == table;
    if (count == 0) continue;
    uint next = table * line_count * PACKET_BYTES + atomic_add(&lengths[table], count);
    for (uint byte = 0; byte < PACKET_BYTES; ++byte) {
      if (table_for(pass, address, packet, byte) == table) lists[next++] = line * PACKET_BYTES + byte;
    }
  }
}

// Scores the STAGE patterns from index `first` on. Inlining makes `width` a constant, which keeps `x` in registers.
__attribute__((always_inline)) void scan(int width, local const float* stage, int first, const Floats* x, Ints* best,
                                         Ints* best_tile) {
  for (int tile = 0; tile < STAGE; tile += TILE) {
    const int row_floats = 4 * ROW_QUADS(width);
    local const float* rows = stage + tile * row_floats;
    // The eight sums advance together, so that a CPU never waits for a multiply-add.
    Floats scores[TILE];
#pragma unroll
    for (int i = 0; i < TILE; ++i) scores[i] = rows[i * row_floats];
#pragma unroll
    for (int j = 0; j < MAX_WIDTH; ++j) {
#pragma unroll
      for (int i = 0; i < TILE; ++i) {
        if (j < width) scores[i] += x[j] * rows[i * row_floats + 1 + j];
      }
    }
#pragma unroll
    for (int i = 1; i < TILE; ++i) scores[0] = min(scores[0], scores[i]);

    // With its low bits set, a score cannot beat an earlier one at the same distance.
    const Ints least = convert_lanes(scores[0]);
    const Ints closer = (least | (TILE - 1)) < *best;
    *best = select(*best, least, closer);
    *best_tile = select(*best_tile, (Ints)(first + tile), closer);
  }
}

// The grid's second dimension is the table. Its first covers the longest possible list, so some groups have no work.
kernel void search_many(uint line_count, global const uchar* lines, global const Table* tables,
                        global const float4* rows, global const uchar* outputs, global const uint* lengths,
                        global const uint* lists, global uchar* packets) {
  local float4 stage[STAGE * ROW_QUADS(MAX_WIDTH)];
  const uint which = get_group_id(1);
  const Table table = tables[which];
  const uint quads = ROW_QUADS(table.width);
  const uint length = lengths[which];
  const uint size = get_group_id(0) * GROUP_SIZE * LANES < length ? table.size : 0;
  const uint mine = get_global_id(0) * LANES;
  global const uint* list = lists + which * line_count * PACKET_BYTES;
  const uint used_lanes = min(sub_sat(length, mine), (uint)LANES);

  float samples[MAX_WIDTH * LANES] = {0};
  for (uint lane = 0; lane < used_lanes; ++lane) {
    global const uchar* sample = window(lines, list[mine + lane], table.start);
    for (uint j = 0; j < table.width; ++j) samples[j * LANES + lane] = sample[j];
  }
  Floats x[MAX_WIDTH];
#pragma unroll
  for (int j = 0; j < MAX_WIDTH; ++j) x[j] = load_lanes(j, samples);

  Ints best = INT_MAX;
  Ints best_tile = 0;
  for (uint first = 0; first < size; first += STAGE) {
    for (uint i = get_local_id(0); i < STAGE * quads; i += GROUP_SIZE) {
      stage[i] = rows[table.first_quad + first * quads + i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (used_lanes > 0) {
      if (which == HAMMING) scan(HAMMING_WIDTH, (local const float*)stage, first, x, &best, &best_tile);
      if (which == FULL) scan(FULL_WIDTH, (local const float*)stage, first, x, &best, &best_tile);
      if (which == PARITY) scan(PARITY_WIDTH, (local const float*)stage, first, x, &best, &best_tile);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  int winners[LANES];
  store_lanes(best_tile + (best & (TILE - 1)), 0, winners);
  for (uint lane = 0; lane < used_lanes; ++lane) {
    packets[list[mine + lane]] = outputs[table.first_output + winners[lane]];
  }
}

// A few lines would leave a GPU idle that way. So `search_few` spreads each search over SLICES groups, and
// `pick_winners` compares what they found. A candidate is (score, index) in one number, of which the least wins.

kernel void search_few(uint pass, global const uchar* lines, global const Table* tables, global const float4* rows,
                       global const uchar* packets, global long* candidates) {
  local float4 x[ROW_QUADS(MAX_WIDTH)];
  local int least_score;
  local int least_index;
  const uint item = get_local_id(0);
  const uint byte = get_group_id(1);
  const uint place = get_group_id(2) * PACKET_BYTES + byte;
  global const uchar* packet = packets + (place - byte);
  const uint which = table_for(pass, address_of(pass, packet), packet, byte);
  const Table table = tables[which % TABLES];
  const uint size = which == NO_TABLE ? 0 : table.size;
  const uint quads = ROW_QUADS(table.width);

  // (1, x[0], x[1], ...), whose dot product with a row is the score.
  for (uint j = item; j < 4 * quads; j += GROUP_SIZE) {
    ((local float*)x)[j] = j == 0 || j > table.width ? 1 : window(lines, place, table.start)[j - 1];
  }
  if (item == 0) least_score = least_index = INT_MAX;
  barrier(CLK_LOCAL_MEM_FENCE);

  int best = INT_MAX;
  int best_index = 0;
  for (uint i = get_global_id(0); i < size; i += SLICES * GROUP_SIZE) {
    float4 sum = 0.0f;
    for (uint k = 0; k < quads; ++k) sum += x[k] * rows[table.first_quad + i * quads + k];
    const int score = (int)(sum.x + sum.y + sum.z + sum.w) | (TILE - 1);
    if (score < best) {
      best = score;
      best_index = table.first_output + i;
    }
  }
  atomic_min(&least_score, best);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (best == least_score) atomic_min(&least_index, best_index);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) candidates[place * SLICES + get_group_id(0)] = least_score * 0x100000000L + least_index;
}

kernel void pick_winners(uint byte_count, global const long* candidates, global const uchar* outputs,
                         global uchar* packets) {
  const uint place = get_global_id(0);
  if (place >= byte_count) return;
  long least = LONG_MAX;
#pragma unroll
  for (uint slice = 0; slice < SLICES; ++slice) least = min(least, candidates[place * SLICES + slice]);
  const bool searched = least >> 32 != INT_MAX;
  if (searched) packets[place] = outputs[(uint)least];
}
