#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_WARP_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_WARP_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// A sub-group is a warp. These are the few operations that sub_group.hpp builds on, and what CUDA does better.
inline constexpr std::string_view warp = R"cuda(
uint _width() { return 32; }
uint _active() { return __activemask(); }
uint _ballot(uint lanes, int predicate) { return __ballot_sync(lanes, predicate); }
void _wait(uint lanes) { __syncwarp(lanes); }
for scalar in integers float double:
  scalar _shuffle(uint lanes, scalar x, uint lane) { return __shfl_sync(lanes, x, lane); }
  scalar _shuffle_{up, down, xor}(uint lanes, scalar x, uint by) { return __shfl_${operation}_sync(lanes, x, by); }
for scalar in float double:
  scalar _infinity() { return __int_as_float(0x7f800000); }

// A half is a struct here.
for scalar in half:
  half {_shuffle, _shuffle_up, _shuffle_down, _shuffle_xor}(uint lanes, half x, uint by) {
    return {cl::${name}<ushort>(lanes, x.bits, by)};
  }
  half _combine_{add, mul}(half x, half y) { return cl::_half_${operation}(x, y); }
  half _combine_{min, max}(half x, half y) { return cl::${operation}(x, y); }
  half _identity_{add, mul, min, max}() { return cl::_narrow(cl::${name}<float>()); }
  int sub_group_non_uniform_all_equal(half x) { return cl::${name}<float>(cl::_widen(x)); }

// From sm_80 on, one instruction reduces 32-bit integers.
for scalar in int uint:
  scalar _reduce_{add, min, max, and, or, xor}(uint lanes, uint cluster, scalar x) {
#if __CUDA_ARCH__ >= 800
    if (cluster == 32) return __reduce_${operation}_sync(lanes, x);
#endif
    return cl::_reduce_by_shuffles_${operation}(lanes, cluster, x);
  }
  scalar sub_group_reduce_{add, min, max}(scalar x) { return cl::_reduce_${operation}(cl::_members(), 32, x); }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
