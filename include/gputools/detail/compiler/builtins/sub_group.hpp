#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_SUB_GROUP_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_SUB_GROUP_HPP

#include <string_view>

namespace gputools::detail::builtins {

/// The sub-group functions, in what CUDA C++ and OpenCL C have in common. A lane is an item of a sub-group, and a set
/// of lanes is a `uint` with a bit for each. Each target supplies these:
///
///     _width()                       the lanes of a whole sub-group, at most 32
///     _active()                      the lanes that are executing this call
///     _ballot(lanes, predicate)      those of the lanes whose predicate is true
///     _wait(lanes)                   a barrier for the lanes
///     _shuffle(lanes, x, lane)       another lane's x; also _shuffle_up, _shuffle_down and _shuffle_xor
///     _infinity()
inline constexpr std::string_view sub_group = R"cl(
uint _group_size() { return (uint)cl::get_local_size(0) * (uint)cl::get_local_size(1) * (uint)cl::get_local_size(2); }
uint _item() {
  const uint row = (uint)cl::get_local_id(2) * (uint)cl::get_local_size(1) + (uint)cl::get_local_id(1);
  return row * (uint)cl::get_local_size(0) + (uint)cl::get_local_id(0);
}
uint get_max_sub_group_size() { return cl::_width(); }
uint get_sub_group_id() { return cl::_item() / cl::_width(); }
uint get_sub_group_local_id() { return cl::_item() % cl::_width(); }
uint get_{num, enqueued_num}_sub_groups() { return (cl::_group_size() + cl::_width() - 1) / cl::_width(); }
uint get_sub_group_size() {
  return cl::min<uint>(cl::_width(), cl::_group_size() - cl::get_sub_group_id() * cl::_width());
}

// Sets of lanes. The last sub-group of a work-group may have fewer members than the others.
uint _first_lanes(uint count) { return 0xffffffffu >> (32 - count); }
uint _members() { return cl::_first_lanes(cl::get_sub_group_size()); }
uint _this_lane() { return 1u << cl::get_sub_group_local_id(); }
uint _lanes_before() { return cl::_this_lane() - 1; }
uint _cluster(uint size) { return cl::_first_lanes(size) << (cl::get_sub_group_local_id() & ~(size - 1)); }
// -1 if there is none.
int _last_of(uint lanes) { return 31 - (int)cl::clz<uint>(lanes); }
int _first_of(uint lanes) { return cl::_last_of(lanes & (0 - lanes)); }

bool _is_beyond_group(memory_scope scope) { return scope == memory_scope_device || scope == memory_scope_all_devices; }
void sub_group_barrier(cl_mem_fence_flags flags) { cl::_wait(cl::_members()); }
void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (cl::_is_beyond_group(scope)) cl::mem_fence(flags);
  cl::_wait(cl::_members());
}

// Votes and ballots. All members call the functions of cl_khr_subgroups; the rest work among the active lanes.

int sub_group_any(int predicate) { return cl::_ballot(cl::_members(), predicate) != 0; }
int sub_group_all(int predicate) { return !cl::sub_group_any(!predicate); }
int sub_group_non_uniform_any(int predicate) { return cl::_ballot(cl::_active(), predicate) != 0; }
int sub_group_non_uniform_all(int predicate) { return !cl::sub_group_non_uniform_any(!predicate); }
int sub_group_elect() { return (cl::_active() & cl::_lanes_before()) == 0; }

uint4 _as_ballot(uint lanes) {
  const uint4 ballot = {lanes & cl::_first_lanes(cl::_width()), 0, 0, 0};
  return ballot;
}
uint _lanes_in(uint4 ballot) { return ballot.s0 & cl::_first_lanes(cl::_width()); }
uint4 sub_group_ballot(int predicate) { return cl::_as_ballot(cl::_ballot(cl::_active(), predicate)); }
uint4 get_sub_group_eq_mask() { return cl::_as_ballot(cl::_this_lane()); }
uint4 get_sub_group_lt_mask() { return cl::_as_ballot(cl::_lanes_before()); }
uint4 get_sub_group_ge_mask() { return cl::_as_ballot(~cl::_lanes_before()); }
uint4 get_sub_group_le_mask() { return cl::_as_ballot(cl::_lanes_before() | cl::_this_lane()); }
uint4 get_sub_group_gt_mask() { return cl::_as_ballot(~(cl::_lanes_before() | cl::_this_lane())); }
int sub_group_inverse_ballot(uint4 ballot) { return (ballot.s0 & cl::_this_lane()) != 0; }
int sub_group_ballot_bit_extract(uint4 ballot, uint lane) { return ballot.s0 >> (lane & 31) & 1; }
uint sub_group_ballot_bit_count(uint4 ballot) { return cl::popcount<uint>(cl::_lanes_in(ballot)); }
uint sub_group_ballot_exclusive_scan(uint4 ballot) { return cl::popcount<uint>(ballot.s0 & cl::_lanes_before()); }
uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return cl::popcount<uint>(ballot.s0 & (cl::_lanes_before() | cl::_this_lane()));
}
uint sub_group_ballot_find_lsb(uint4 ballot) { return cl::_first_of(cl::_lanes_in(ballot)); }
uint sub_group_ballot_find_msb(uint4 ballot) { return cl::_last_of(cl::_lanes_in(ballot)); }

// Values from other lanes

for scalar in integers half float double:
  scalar sub_group_broadcast(scalar x, uint lane) { return cl::_shuffle(cl::_members(), x, lane); }
  scalar sub_group_{shuffle, non_uniform_broadcast}(scalar x, uint lane) {
    return cl::_shuffle(cl::_active(), x, lane);
  }
  scalar sub_group_shuffle_{up, down, xor}(scalar x, uint by) {
    return cl::_shuffle_${operation}(cl::_active(), x, by);
  }
  scalar sub_group_broadcast_first(scalar x) {
    const uint lanes = cl::_active();
    return cl::_shuffle(lanes, x, cl::_first_of(lanes));
  }
  int sub_group_non_uniform_all_equal(scalar x) {
    const uint lanes = cl::_active();
    return cl::_ballot(lanes, x != cl::_shuffle(lanes, x, cl::_first_of(lanes))) == 0;
  }

// The operations of reductions and scans, and the value that each leaves alone

for scalar in integers:
  scalar _combine_add(scalar x, scalar y) { return (uscalar)x + (uscalar)y; }
  scalar _combine_mul(scalar x, scalar y) { return 1u * (uscalar)x * (uscalar)y; }
  scalar _combine_{min, max}(scalar x, scalar y) { return cl::${operation}(x, y); }
  scalar _combine_and(scalar x, scalar y) { return x & y; }
  scalar _combine_or(scalar x, scalar y) { return x | y; }
  scalar _combine_xor(scalar x, scalar y) { return x ^ y; }
  scalar _identity_min() { return HIGHEST; }
  scalar _identity_max() { return LOWEST; }
  scalar _identity_and() { return (scalar)-1; }
for scalar in half float double:
  scalar _combine_add(scalar x, scalar y) { return x + y; }
  scalar _combine_mul(scalar x, scalar y) { return x * y; }
  scalar _identity_min() { return cl::_infinity(); }
  scalar _identity_max() { return -cl::_infinity(); }
for scalar in float double:
  scalar _combine_{min, max}(scalar x, scalar y) { return cl::f${operation}(x, y); }
// NVIDIA's OpenCL has operators on half, but no functions.
for scalar in half:
  half _combine_{min, max}(half x, half y) { return cl::f${operation}<float>((float)x, (float)y); }
for scalar in integers half float double:
  scalar _identity_{add, or, xor}() { return 0; }
  scalar _identity_mul() { return 1; }

// Reductions and scans over those of `lanes` that lie in the caller's cluster

for scalar in integers half float double:
  // In each step a lane takes in the result of the one that it points to, and then points where that one did.
  scalar _scan_with_gaps_{add, mul, min, max, and, or, xor}(uint lanes, uint cluster, scalar x) {
    int from = cl::_last_of(lanes & cl::_cluster(cluster) & cl::_lanes_before());
#pragma unroll 1
    for (uint reach = 1; reach < cluster; reach *= 2) {
      const uint lane = from < 0 ? cl::get_sub_group_local_id() : from;
      const scalar earlier = cl::_shuffle(lanes, x, lane);
      if (from >= 0) x = cl::_combine_${operation}(earlier, x);
      from = cl::_shuffle<int>(lanes, from, lane);
    }
    return x;
  }
  scalar _scan_inclusive_{add, mul, min, max, and, or, xor}(uint lanes, scalar x) {
    if (lanes != 0xffffffffu) return cl::_scan_with_gaps_${operation}(lanes, cl::_width(), x);
    for (uint reach = 1; reach < 32; reach *= 2) {
      const scalar earlier = cl::_shuffle_up(0xffffffffu, x, reach);
      if (cl::get_sub_group_local_id() >= reach) x = cl::_combine_${operation}(earlier, x);
    }
    return x;
  }
  scalar _scan_exclusive_{add, mul, min, max, and, or, xor}(uint lanes, scalar x) {
    const int from = cl::_last_of(lanes & cl::_lanes_before());
    x = cl::_shuffle(lanes, cl::_scan_inclusive_${operation}(lanes, x), from < 0 ? cl::get_sub_group_local_id() : from);
    if (from < 0) x = cl::_identity_${operation}();
    return x;
  }
  scalar _reduce_by_shuffles_{add, mul, min, max, and, or, xor}(uint lanes, uint cluster, scalar x) {
    if (lanes != 0xffffffffu) {
      x = cl::_scan_with_gaps_${operation}(lanes, cluster, x);
      return cl::_shuffle(lanes, x, cl::_last_of(lanes & cl::_cluster(cluster)));
    }
    for (uint reach = 1; reach < cluster; reach *= 2)
      x = cl::_combine_${operation}(x, cl::_shuffle_xor(0xffffffffu, x, reach));
    return x;
  }
  scalar _reduce_{add, mul, min, max, and, or, xor}(uint lanes, uint cluster, scalar x) {
    return cl::_reduce_by_shuffles_${operation}(lanes, cluster, x);
  }

  // The members have no gaps, so this needs no branch, which would be slow to compile in an unrolled loop.
  scalar sub_group_reduce_{add, min, max}(scalar x) {
    const uint lanes = cl::_first_lanes(cl::_width()), after = cl::get_sub_group_size() - cl::get_sub_group_local_id();
#pragma unroll
    for (uint reach = cl::_width() / 2; reach != 0; reach /= 2) {
      const scalar both = cl::_combine_${operation}(x, cl::_shuffle_down(lanes, x, reach));
      if (reach < after) x = both;
    }
    return cl::_shuffle(lanes, x, 0);
  }
  scalar sub_group_scan_inclusive_{add, min, max}(scalar x) {
    return cl::_scan_inclusive_${operation}(cl::_members(), x);
  }
  scalar sub_group_scan_exclusive_{add, min, max}(scalar x) {
    return cl::_scan_exclusive_${operation}(cl::_members(), x);
  }
  scalar sub_group_non_uniform_reduce_{add, mul, min, max, and, or, xor}(scalar x) {
    return cl::_reduce_${operation}(cl::_active(), cl::_width(), x);
  }
  scalar sub_group_non_uniform_scan_inclusive_{add, mul, min, max, and, or, xor}(scalar x) {
    return cl::_scan_inclusive_${operation}(cl::_active(), x);
  }
  scalar sub_group_non_uniform_scan_exclusive_{add, mul, min, max, and, or, xor}(scalar x) {
    return cl::_scan_exclusive_${operation}(cl::_active(), x);
  }
  scalar sub_group_clustered_reduce_{add, mul, min, max, and, or, xor}(scalar x, uint cluster) {
    return cl::_reduce_${operation}(cl::_active(), cl::min<uint>(cluster, cl::_width()), x);
  }

int sub_group_non_uniform_reduce_logical_{and, or, xor}(int predicate) {
  return cl::sub_group_non_uniform_reduce_${operation}<int>(predicate != 0);
}
int sub_group_non_uniform_scan_inclusive_logical_{and, or, xor}(int predicate) {
  return cl::sub_group_non_uniform_scan_inclusive_${operation}<int>(predicate != 0);
}
int sub_group_non_uniform_scan_exclusive_logical_{and, or, xor}(int predicate) {
  return cl::sub_group_non_uniform_scan_exclusive_${operation}<int>(predicate != 0) & 1;
}
int sub_group_clustered_reduce_logical_{and, or, xor}(int predicate, uint cluster) {
  return cl::sub_group_clustered_reduce_${operation}<int>(predicate != 0, cluster);
}
)cl";

}  // namespace gputools::detail::builtins

#endif
