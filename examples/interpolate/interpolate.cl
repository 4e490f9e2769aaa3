// Separable interpolation. The host defines TAPS, the samples that count on each axis: 1 to 4 for B-splines of order
// 0 to 3, and 6 or 8 for Lanczos. It also defines TILE, TILE_GROUP and BATCH.
#include "axis.cl"
#include "tile.cl"
#if TAPS == 3 || TAPS == 4
#include "prefilter.cl"
#endif

#define BEFORE ((TAPS - 1) / 2)  // Taps that come before a point's cell.
#define SIDE (TILE + TAPS - 1)   // A tile with the margin that its points reach into.

// The weight of a sample at distance t.
float weight(float t) {
#if TAPS == 1
  return 1.0f;
#elif TAPS == 2
  return 1.0f - t;
#elif TAPS == 3
  return t < 0.5f ? 0.75f - t * t : 0.5f * (1.5f - t) * (1.5f - t);
#elif TAPS == 4
  return t < 1.0f ? 2.0f / 3 - t * t * (1.0f - 0.5f * t) : (2.0f - t) * (2.0f - t) * (2.0f - t) * (1.0f / 6);
#else
  return t < 1e-4f ? 1.0f : TAPS / 2 * sinpi(t) * sinpi(t / (TAPS / 2)) / (M_PI_F * M_PI_F * t * t);
#endif
}

// What one axis contributes to a point.
typedef struct {
  int cell;
  int offsets[TAPS];
  float weights[TAPS];
} Taps;

Taps find_taps(Axis axis, float x) {
  // With an odd number of taps, the middle one is the nearest sample.
  const Place place = locate(axis, x, TAPS % 2 == 1);
  Taps taps;
  taps.cell = place.cell;
  int position = wrap(axis, place.cell - BEFORE);
  for (int k = 0; k < TAPS; ++k) {
    taps.offsets[k] = offset_of(axis, position);
    taps.weights[k] = weight(fabs(place.fraction - (float)(k - BEFORE)));
    position = following(axis, position);
  }
#if TAPS > 4
  float total = 0.0f;
  for (int k = 0; k < TAPS; ++k) total += taps.weights[k];
  for (int k = 0; k < TAPS; ++k) taps.weights[k] /= total;
#endif
  return taps;
}

float sum_row(global const float* row, const Taps* x) {
  float sum = 0.0f;
  for (int k = 0; k < TAPS; ++k) sum += x->weights[k] * row[x->offsets[k]];
  return sum;
}

float sum_plane(global const float* plane, const Taps* y, const Taps* x) {
  float sum = 0.0f;
  for (int k = 0; k < TAPS; ++k) sum += y->weights[k] * sum_row(plane + y->offsets[k], x);
  return sum;
}

float value_at(global const float* coefficients, Grid grid, float4 point) {
  if (!is_finite(point)) return NAN;
  const Taps x = find_taps(grid.x, point.x);
  if (grid.dimensions == 1) return sum_row(coefficients, &x);
  const Taps y = find_taps(grid.y, point.y);
  if (grid.dimensions == 2) return sum_plane(coefficients, &y, &x);
  const Taps z = find_taps(grid.z, point.z);
  float sum = 0.0f;
  for (int k = 0; k < TAPS; ++k) sum += z.weights[k] * sum_plane(coefficients + z.offsets[k], &y, &x);
  return sum;
}

// One work-item for each point.
kernel void evaluate(global const float* coefficients, Grid grid, global const float* points, uint count,
                     global float* values) {
  const size_t i = get_global_id(0);
  if (i < count) values[i] = value_at(coefficients, grid, read_point(points, i, grid.dimensions));
}

// Scattered points in a large volume miss the caches on most of their taps. So the host sorts them by their tile of
// TILE^3 cells, and the next kernel reads each tile into local memory once, for all the points in it.

float value_in_tile(local const float* tile, Grid grid, float4 point) {
  const Taps x = find_taps(grid.x, point.x);
  const Taps y = find_taps(grid.y, point.y);
  const Taps z = find_taps(grid.z, point.z);
  local const float* corner = tile + (z.cell % TILE * SIDE + y.cell % TILE) * SIDE + x.cell % TILE;
  float sum = 0.0f;
  for (int k = 0; k < TAPS; ++k) {
    float plane = 0.0f;
    for (int j = 0; j < TAPS; ++j) {
      float row = 0.0f;
      for (int i = 0; i < TAPS; ++i) row += x.weights[i] * corner[(k * SIDE + j) * SIDE + i];
      plane += y.weights[j] * row;
    }
    sum += z.weights[k] * plane;
  }
  return sum;
}

// `order` lists the points by tile, and `keys` their tiles. Tile t starts at `starts[t]` there. The points that have no
// tile come last, as if they were in tile number `tiles`. `tile` holds SIDE^3 floats.
//
// One group starts at the start of each tile, and one more at each multiple of BATCH. Each stops where the next starts,
// so the points of a crowded tile are shared among many groups.
kernel void evaluate_sorted(global const float* coefficients, Grid grid, global const float* points,
                            global const uint* keys, global const uint* order, global const uint* starts, uint tiles,
                            global float* values, local float* tile) {
  local int offsets[3][SIDE];
  const int item = get_local_id(0);
  const uint group = get_group_id(0);
  const bool starts_tile = group <= tiles;
  const uint begin = starts_tile ? starts[group] : (group - tiles - 1) * BATCH;
  const int key = starts_tile ? group : keys[begin];
  const uint end = min(starts[key + 1], starts_tile ? (begin + BATCH - 1) / BATCH * BATCH : begin + BATCH);
  const bool has_tile = key < tiles && begin < end;

  if (item < SIDE) {
    const int across = tiles_along(grid.x, TILE);
    const int down = tiles_along(grid.y, TILE);
    offsets[0][item] = offset_of(grid.z, wrap(grid.z, key / across / down * TILE - BEFORE + item));
    offsets[1][item] = offset_of(grid.y, wrap(grid.y, key / across % down * TILE - BEFORE + item));
    offsets[2][item] = offset_of(grid.x, wrap(grid.x, key % across * TILE - BEFORE + item));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int i = item; i < SIDE * SIDE && has_tile; i += TILE_GROUP) {
    global const float* column = coefficients + offsets[1][i / SIDE] + offsets[2][i % SIDE];
    for (int k = 0; k < SIDE; ++k) tile[k * SIDE * SIDE + i] = column[offsets[0][k]];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint slot = begin + item; slot < end; slot += TILE_GROUP) {
    const uint i = order[slot];
    const float4 point = read_point(points, i, 3);
    values[i] = has_tile ? value_in_tile(tile, grid, point) : value_at(coefficients, grid, point);
  }
}
