// Separable interpolation. The host defines TAPS, the samples that count on each axis: 1 to 4 for B-splines of order
// 0 to 3, and 6 or 8 for Lanczos. It also defines TILE, TILE_GROUP and COUNTER_SPACING.
#include "axis.cl"
#include "prefilter.cl"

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

// With an odd number of taps, the middle one is the nearest sample.
Place place_on(Axis axis, float x) { return locate(axis, x, TAPS % 2 == 1); }

Taps find_taps(Axis axis, float x) {
  const Place place = place_on(axis, x);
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

// Scattered points in a large volume miss the caches on most of their taps. The next two kernels do the job of
// `evaluate` for them: one sorts the points into a bin for each tile of TILE^3 cells, and the other reads each tile
// into local memory once, for all the points in its bin.

int tiles_along(Axis axis) { return (axis.length + TILE - 1) / TILE; }

// The tile that a point falls in, or -1.
int tile_of(Grid grid, float4 point) {
  if (!is_finite(point)) return -1;
  const int x = place_on(grid.x, point.x).cell;
  const int y = place_on(grid.y, point.y).cell;
  const int z = place_on(grid.z, point.z).cell;
  if (x >= grid.x.length || y >= grid.y.length || z >= grid.z.length) return -1;
  return (z / TILE * tiles_along(grid.y) + y / TILE) * tiles_along(grid.x) + x / TILE;
}

// A point that has no tile, or finds its bin full, is evaluated on the spot. So bins can have a fixed `capacity`, and
// sorting takes one pass. Points that overflow a bin lie close together, and the caches serve them well.
kernel void bin_points(global const float* coefficients, Grid grid, global const float* points, uint count,
                       global float* values, global uint4* bins, global uint* arrivals, uint capacity) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const float4 point = read_point(points, i, 3);
  const int tile = tile_of(grid, point);
  const uint slot = tile < 0 ? capacity : atomic_inc(arrivals + tile * COUNTER_SPACING);
  if (slot < capacity) {
    bins[tile * capacity + slot] = (uint4)(as_uint(point.x), as_uint(point.y), as_uint(point.z), i);
  } else {
    values[i] = value_at(coefficients, grid, point);
  }
}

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

// One group for each tile. `tile` holds SIDE^3 floats.
kernel void evaluate_bins(global const float* coefficients, Grid grid, global const uint4* bins,
                          global const uint* arrivals, uint capacity, global float* values, local float* tile) {
  local int offsets[3][SIDE];
  const int item = get_local_id(0);
  const int bin = get_group_id(0);
  const uint count = min(arrivals[bin * COUNTER_SPACING], capacity);

  if (item < SIDE) {
    const int across = tiles_along(grid.x);
    const int down = tiles_along(grid.y);
    offsets[0][item] = offset_of(grid.z, wrap(grid.z, bin / across / down * TILE - BEFORE + item));
    offsets[1][item] = offset_of(grid.y, wrap(grid.y, bin / across % down * TILE - BEFORE + item));
    offsets[2][item] = offset_of(grid.x, wrap(grid.x, bin % across * TILE - BEFORE + item));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int i = item; i < SIDE * SIDE && count > 0; i += TILE_GROUP) {
    global const float* column = coefficients + offsets[1][i / SIDE] + offsets[2][i % SIDE];
    for (int k = 0; k < SIDE; ++k) tile[k * SIDE * SIDE + i] = column[offsets[0][k]];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint slot = item; slot < count; slot += TILE_GROUP) {
    const uint4 entry = bins[bin * capacity + slot];
    values[entry.w] = value_in_tile(tile, grid, (float4)(as_float(entry.x), as_float(entry.y), as_float(entry.z), 0.0f));
  }
}
