#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_OPENCL_SUB_GROUPS_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_OPENCL_SUB_GROUPS_HPP

// What sub_group.hpp builds on, in OpenCL C, for a driver that has no sub-group functions.

#include <string_view>

namespace gputools::detail::builtins::opencl {

/// On NVIDIA's driver a sub-group is a warp, reached by inline PTX.
inline constexpr std::string_view warp = R"cl(
uint _width() { return 32; }
uint _active() {
  uint lanes;
  __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}
uint _ballot(uint lanes, int predicate) {
  uint r;
  __asm__ volatile("{.reg .pred p; setp.ne.s32 p, %2, 0; vote.sync.ballot.b32 %0, p, %1;}"
                   : "=r"(r) : "r"(lanes), "r"(predicate));
  return r;
}
void _wait(uint lanes) { __asm__ volatile("bar.warp.sync %0;" :: "r"(lanes) : "memory"); }
for scalar in uint:
  uint _shuffle(uint lanes, uint x, uint lane) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(x) : "r"(lane), "r"(lanes));
    return x;
  }
  uint _shuffle_up(uint lanes, uint x, uint by) {
    __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, %2;" : "+r"(x) : "r"(by), "r"(lanes));
    return x;
  }
  uint _shuffle_down(uint lanes, uint x, uint by) {
    __asm__ volatile("shfl.sync.down.b32 %0, %0, %1, 31, %2;" : "+r"(x) : "r"(by), "r"(lanes));
    return x;
  }
  uint _shuffle_xor(uint lanes, uint x, uint by) {
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, %2;" : "+r"(x) : "r"(by), "r"(lanes));
    return x;
  }
for scalar in char uchar short ushort int half float:
  scalar {_shuffle, _shuffle_up, _shuffle_down, _shuffle_xor}(uint lanes, scalar x, uint by) {
    return __builtin_astype((uscalar)cl::${name}<uint>(lanes, __builtin_astype(x, uscalar), by), scalar);
  }
for scalar in long ulong double:
  scalar {_shuffle, _shuffle_up, _shuffle_down, _shuffle_xor}(uint lanes, scalar x, uint by) {
    const uint2 words = as_uint2(x);
    const uint2 moved = {cl::${name}<uint>(lanes, words.s0, by), cl::${name}<uint>(lanes, words.s1, by)};
    return __builtin_astype(moved, scalar);
  }
for scalar in half float double:
  scalar _infinity() { return INFINITY; }
)cl";

/// Elsewhere each item is a sub-group of its own, which OpenCL allows.
inline constexpr std::string_view single_item = R"cl(
uint _width() { return 1; }
uint _active() { return 1; }
uint _ballot(uint lanes, int predicate) { return predicate != 0; }
void _wait(uint lanes) { }
for scalar in integers half float double:
  scalar {_shuffle, _shuffle_up, _shuffle_down, _shuffle_xor}(uint lanes, scalar x, uint by) { return x; }
for scalar in half float double:
  scalar _infinity() { return INFINITY; }
)cl";

}  // namespace gputools::detail::builtins::opencl

#endif
