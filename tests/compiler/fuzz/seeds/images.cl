constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
kernel void images(read_only image2d_t in, write_only image2d_t out, sampler_t given, global double2* sums) {
  const int2 at = {get_global_id(0), get_global_id(1)};
  float4 pixel = read_imagef(in, edge, (float2)(at.x, at.y) + 0.5f) + read_imagef(in, given, at);
  local float copy[4];
  event_t event = async_work_group_copy(copy, (global float*)sums, 4, 0);
  wait_group_events(1, &event);
  sums->y = isnan(pixel.x) ? INFINITY : pow(2.0, (double)dot(pixel, vload4(0, copy)));
  if (all(at < get_image_dim(out))) write_imagef(out, at, clamp(pixel, 0.0f, 1.0f));
}
