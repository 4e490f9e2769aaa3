// Linear interpolation by the texture unit.
#include "axis.cl"

constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// No addressing mode matches every boundary rule, so coordinates are folded here. Each axis of the image ends in
// the sample that follows its last, and a texel's centre is at one half.
float texel_coordinate(Axis axis, float x) {
  const Place place = locate(axis, x, false);
  if (place.cell < axis.length) return (float)place.cell + place.fraction + 0.5f;
  return (float)(axis.turn - place.cell) - place.fraction + 0.5f;
}

// One work-item for each point.
kernel void evaluate(read_only image3d_t image, Grid grid, global const float* points, uint count,
                     global float* values) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  const float4 point = read_point(points, i, grid.dimensions);
  float value = NAN;
  if (is_finite(point)) {
    const float4 texel = (float4)(texel_coordinate(grid.x, point.x), texel_coordinate(grid.y, point.y),
                                  texel_coordinate(grid.z, point.z), 0.0f);
    value = read_imagef(image, linear, texel).x;
  }
  values[i] = value;
}
