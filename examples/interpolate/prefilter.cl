// Turns samples into B-spline coefficients. The host defines RUN and PREFILTER_GROUP.
#include "axis.cl"

// The recursive filter forgets: 14 steps shrink a sample's influence below a float's precision. So a work-item can
// start anywhere on the extended axis, warm up, and filter RUN samples by itself, with no special case for the ends.
#define WARM_UP 14

// Filters the slowest axis, which has `lines` lines side by side, and stores it as the fastest. One launch for each
// axis thus ends in the first layout, and neighbouring work-items always read and write neighbouring elements.
kernel void prefilter(global const float* samples, global float* filtered, Axis axis, int lines, float pole,
                      float gain) {
  local float results[PREFILTER_GROUP][RUN + 1];  // The spare column keeps rows in different banks.
  local int destinations[PREFILTER_GROUP];
  local int counts[PREFILTER_GROUP];
  axis.stride = lines;
  const int item = get_local_id(0);
  const int line = (int)get_global_id(0) % lines;
  const int first = (int)get_global_id(0) / lines * RUN;

  counts[item] = axis.length - first;
  if (first < axis.length) {
    destinations[item] = line * axis.length + first;
    float forward[RUN + WARM_UP];
    float f = 0.0f;
    int position = wrap(axis, first - WARM_UP);
#pragma unroll
    for (int i = -WARM_UP; i < RUN + WARM_UP; ++i) {
      f = gain * samples[offset_of(axis, position) + line] + pole * f;
      if (i >= 0) forward[i] = f;
      position = following(axis, position);
    }
    float c = 0.0f;
#pragma unroll
    for (int i = RUN + WARM_UP - 1; i >= 0; --i) {
      c = pole * (c - forward[i]);
      if (i < RUN) results[item][i] = c;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int i = item % RUN;
  for (int row = item / RUN; row < PREFILTER_GROUP; row += PREFILTER_GROUP / RUN) {
    if (i < counts[row]) filtered[destinations[row] + i] = results[row][i];
  }
}
