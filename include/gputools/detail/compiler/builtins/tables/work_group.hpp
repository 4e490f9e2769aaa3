#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_WORK_GROUP_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLES_WORK_GROUP_HPP

#include <string_view>

// The notation is explained in catalog.hpp.
namespace gputools::detail::builtins {

inline constexpr std::string_view work_items = R"cl(
@get_work_dim | I | 1 | uint(launch) = launch.dimensions
@get_local_id | I | 1 | ulong(uint) = a == 0 ? threadIdx.x : a == 1 ? threadIdx.y : a == 2 ? threadIdx.z : 0u
@get_group_id | I | 1 | ulong(uint) = a == 0 ? blockIdx.x : a == 1 ? blockIdx.y : a == 2 ? blockIdx.z : 0u
@get_local_size | I | 1 | ulong(uint) = a == 0 ? blockDim.x : a == 1 ? blockDim.y : a == 2 ? blockDim.z : 1u
@get_num_groups | I | 1 | ulong(uint) = a == 0 ? gridDim.x : a == 1 ? gridDim.y : a == 2 ? gridDim.z : 1u
@get_global_size | I | 1 | ulong(uint) = #get_num_groups(a) * #get_local_size(a)
@get_global_offset | I | 1 | ulong(launch, uint)
  const unsigned long long x = launch.x, y = launch.y, z = launch.z;
  return a == 0 ? x : a == 1 ? y : a == 2 ? z : 0;
// Spelled out, because nearly every kernel pays for compiling it.
@get_global_id | I | 1 | ulong(launch, uint)
  const unsigned long long x = launch.x + threadIdx.x + (unsigned long long)blockIdx.x * blockDim.x;
  const unsigned long long y = launch.y + (blockIdx.y * blockDim.y + threadIdx.y);
  const unsigned long long z = launch.z + (blockIdx.z * blockDim.z + threadIdx.z);
  return a == 0 ? x : a == 1 ? y : a == 2 ? z : 0;
)cl";

inline constexpr std::string_view synchronization = R"cl(
@barrier | I | 1 | void(uint) = __syncthreads()
@mem_fence read_mem_fence write_mem_fence | I | 1 | void(uint)
  if (a & 2) __threadfence();
  else __threadfence_block();

@atomic_add | iI | 1 | S(gl*S, S) = atomicAdd(a, b)
@atomic_sub | iI | 1 | S(gl*S, S) = atomicAdd(($U*)a, 0 - ($U)b)
@atomic_inc | iI | 1 | S(gl*S) = atomicAdd(a, ($S)1)
@atomic_dec | iI | 1 | S(gl*S) = atomicAdd(a, ~($S)0)
@atomic_xchg | iIf | 1 | S(gl*S, S) = atomicExch(a, b)
@atomic_cmpxchg | iI | 1 | S(gl*S, S, S) = atomicCAS(a, b, c)
@atomic_min | iI | 1 | S(gl*S, S) = atomicMin(a, b)
@atomic_max | iI | 1 | S(gl*S, S) = atomicMax(a, b)
@atomic_and | iI | 1 | S(gl*S, S) = atomicAnd(a, b)
@atomic_or | iI | 1 | S(gl*S, S) = atomicOr(a, b)
@atomic_xor | iI | 1 | S(gl*S, S) = atomicXor(a, b)

@atom_add | iIlL | 1 | S(gl*S, S) = atomicAdd(($U*)a, ($U)b)
@atom_sub | iIlL | 1 | S(gl*S, S) = atomicAdd(($U*)a, 0 - ($U)b)
@atom_inc | iIlL | 1 | S(gl*S) = atomicAdd(($U*)a, ($U)1)
@atom_dec | iIlL | 1 | S(gl*S) = atomicAdd(($U*)a, ~($U)0)
@atom_xchg | iIlL | 1 | S(gl*S, S) = atomicExch(($U*)a, ($U)b)
@atom_cmpxchg | iIlL | 1 | S(gl*S, S, S) = atomicCAS(($U*)a, ($U)b, ($U)c)
@atom_min | iIlL | 1 | S(gl*S, S) = atomicMin(a, b)
@atom_max | iIlL | 1 | S(gl*S, S) = atomicMax(a, b)
@atom_and | iIlL | 1 | S(gl*S, S) = atomicAnd(($U*)a, ($U)b)
@atom_or | iIlL | 1 | S(gl*S, S) = atomicOr(($U*)a, ($U)b)
@atom_xor | iIlL | 1 | S(gl*S, S) = atomicXor(($U*)a, ($U)b)

// The group's items share the copy and make it at once, so waiting for it is a barrier. One side is local memory,
// so the count fits 32 bits.
@_group_copy | any | all | void(*T, &T, uint, ulong, ulong)
  const unsigned first = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  for (unsigned i = first; i < c; i += blockDim.x * blockDim.y * blockDim.z) a[i * d] = b[i * e];
@async_work_group_copy | any | all | event(l*T, g&T, ulong, event) = #_group_copy(a, b, c, 1, 1), d
@async_work_group_copy | any | all | event(g*T, l&T, ulong, event) = #_group_copy(a, b, c, 1, 1), d
@async_work_group_strided_copy | any | all | event(l*T, g&T, ulong, ulong, event) = #_group_copy(a, b, c, 1, d), e
@async_work_group_strided_copy | any | all | event(g*T, l&T, ulong, ulong, event) = #_group_copy(a, b, c, d, 1), e
@wait_group_events | i | 1 | void(int, events) = __syncthreads()
@prefetch | any | all | void(g&T, ulong)
  if (b != 0) asm volatile("prefetch.L2 [%0];" :: "l"(a));
)cl";

}  // namespace gputools::detail::builtins

#endif
