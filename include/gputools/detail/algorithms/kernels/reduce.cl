R"cl(// "
// A reduction. On NVIDIA it is one launch: each sub-group totals a run, and the last group to finish totals the groups.

INLINE void finish(Call c, Total total) { *(global Total*)c.result = total; }

#if LANES > 1

// Item 0 gets the total of each sub-group's lane 0.
INLINE Total reduce_sub_groups(Call c, Total x, local Total* totals) {
  if (LANE == 0) totals[SUB_GROUP] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  return reduce_lanes(c, ITEM < SUB_GROUPS ? totals[ITEM] : identity(c));
}

KERNEL gputools_reduce(PARAMETERS) {
  const Call c = {ARGUMENTS};
  local Total totals[SUB_GROUPS];
  local uint ticket;
  const uint groups = get_num_groups(0);
  const ulong start = min((get_group_id(0) * SUB_GROUPS + SUB_GROUP) * c.run, c.n);
  Total total = reduce_sub_groups(c, reduce_range(c, start, min(start + c.run, c.n)), totals);
  if (groups > 1) {
    global Total* of_groups = (global Total*)c.totals;
    if (ITEM == 0) of_groups[get_group_id(0)] = total;
    if (!is_last_group((global uint*)c.arrived, &ticket)) return;
    const uint each = (groups + GROUP - 1) / GROUP;
    total = identity(c);
    for (uint k = ITEM * each; k < min((ITEM + 1) * each, groups); ++k) total = combine(c, total, of_groups[k]);
    total = reduce_sub_groups(c, reduce_lanes(c, total), totals);
  }
  if (ITEM == 0) finish(c, total);
}

#endif
// )cl"
