// Which cubic tile of a volume a point falls in. The host sorts points by it. It needs axis.cl before it.

int tiles_along(Axis axis, int side) { return (axis.length + side - 1) / side; }

// The tile's place on one axis, or -1 for a coordinate that is not finite or lies in a reflection.
int tile_on(Axis axis, float x, int side, bool to_nearest) {
  const int cell = isfinite(x) ? locate(axis, x, to_nearest).cell : axis.length;
  return cell < axis.length ? cell / side : -1;
}

Axis to_axis(int4 fields) {
  const Axis axis = {fields.s0, fields.s1, fields.s2, fields.s3};
  return axis;
}

// The number of the tile, or `none`. Each axis comes as the four fields of an Axis.
uint tile_of(float4 point, int4 z, int4 y, int4 x, int side, bool to_nearest, uint none) {
  const int k = tile_on(to_axis(z), point.z, side, to_nearest);
  const int j = tile_on(to_axis(y), point.y, side, to_nearest);
  const int i = tile_on(to_axis(x), point.x, side, to_nearest);
  if (k < 0 || j < 0 || i < 0) return none;
  return (k * tiles_along(to_axis(y), side) + j) * tiles_along(to_axis(x), side) + i;
}
