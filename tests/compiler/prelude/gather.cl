// Gathers every third of 30 vectors, and writes them out reversed: once packed, and once to every other place.
kernel void gather(global const int2* in, global int2* packed, global int2* spread) {
  local int2 taken[10], reversed[10];
  prefetch(in, 30);
  event_t events[2];
  events[0] = async_work_group_strided_copy(taken, in, 10, 3, 0);
  wait_group_events(1, events);
  const size_t item = get_local_id(1) * get_local_size(0) + get_local_id(0);
  for (size_t i = item; i < 10; i += get_local_size(0) * get_local_size(1)) reversed[i] = taken[9 - i];
  barrier(CLK_LOCAL_MEM_FENCE);
  events[0] = async_work_group_copy(packed, reversed, 10, 0);
  events[1] = async_work_group_strided_copy(spread, reversed, 10, 2, 0);
  wait_group_events(2, events);
}
