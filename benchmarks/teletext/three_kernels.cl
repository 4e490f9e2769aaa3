// A nearest-pattern search in three steps, which is how vhs-teletext arranges it for OpenCL: every distance goes to
// memory, slices of them are reduced, and then the slices are. Its grids' first dimension is the byte, as here.

kernel void all_distances(global const uchar* line, uint first_byte, global const float* patterns, uint start, uint end,
                          global float* distances) {
  const uint byte = get_global_id(0);
  const uint pattern = get_global_id(1);
  float sum = 0;
  for (uint j = start; j < end; ++j) {
    const float difference = line[8 * (first_byte + byte + 2) + j] - patterns[24 * pattern + j];
    sum += difference * difference;
  }
  distances[byte * get_global_size(1) + pattern] = sum;
}

uint first_least(global const float* values, uint begin, uint count) {
  uint least = begin;
  for (uint i = begin + 1; i < begin + count; ++i) {
    if (values[i] < values[least]) least = i;
  }
  return least;
}

kernel void slice_minima(global const float* distances, uint slice_size, global float* minima, global uint* places) {
  const uint slice = get_global_id(0) * get_global_size(1) + get_global_id(1);
  places[slice] = first_least(distances, slice * slice_size, slice_size);
  minima[slice] = distances[places[slice]];
}

kernel void final_minimum(global const float* minima, global const uint* places, uint slices, global uint* winners) {
  const uint byte = get_global_id(0);
  winners[byte] = places[first_least(minima, byte * slices, slices)];
}
