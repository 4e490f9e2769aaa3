// How a coordinate finds its samples. The host fills in these structs: see grid.hpp.
#ifndef AXIS_CL
#define AXIS_CL

// An axis, extended for ever in both directions. One period holds the samples, and then their reflection if there
// is one, so these numbers describe every boundary rule.
typedef struct {
  int length;
  int period;
  int turn;    // Position m of the reflection holds sample turn - m.
  int stride;  // Elements between neighbours.
} Axis;

typedef struct {
  Axis z, y, x;
  int dimensions;  // With fewer than 3, the leading axes have length 1 and points leave them out.
} Grid;

// A coordinate as a position within the period, and how far past that position it lies.
typedef struct {
  int cell;
  float fraction;
} Place;

// `x` must be finite. Every step is exact however far away it is; floor(x + 0.5f) would not be.
Place locate(Axis axis, float x, bool to_nearest) {
  const float period = (float)axis.period;
  float cell = floor(x);
  if (to_nearest && x - cell >= 0.5f) cell += 1.0f;
  Place place;
  place.fraction = x - cell;
  if (cell < 0.0f || cell >= period) {
    cell = fmod(cell, period);
    if (cell < 0.0f) cell += period;
  }
  place.cell = (int)cell;
  return place;
}

// The position within the period of any index.
int wrap(Axis axis, int index) {
  if (index >= 0 && index < axis.period) return index;
  const int position = index % axis.period;
  return position < 0 ? position + axis.period : position;
}

// The position after this one, without a division.
int following(Axis axis, int position) { return position + 1 == axis.period ? 0 : position + 1; }

// Where in the array the sample at a position lies.
int offset_of(Axis axis, int position) {
  return (position < axis.length ? position : axis.turn - position) * axis.stride;
}

// Point `i` as x, y and z. Points are stored with the slowest axis first.
// The result is no float3, because the vectoriser of Intel's CPU runtime (2026.2) then mixes up work-items' points.
float4 read_point(global const float* points, size_t i, int dimensions) {
  global const float* x = points + i * dimensions + (dimensions - 1);
  return (float4)(x[0], dimensions > 1 ? x[-1] : 0.0f, dimensions > 2 ? x[-2] : 0.0f, 0.0f);
}

bool is_finite(float4 point) { return isfinite(point.x) && isfinite(point.y) && isfinite(point.z); }

#endif
