#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_WORK_GROUP_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_WORK_GROUP_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// Work items, address spaces, and what a work-group does together.
inline constexpr std::string_view work_group = R"cuda(
uint get_work_dim() { return launch.dimensions; }
size_t get_local_id(uint axis) {
  return axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : axis == 2 ? threadIdx.z : 0u;
}
size_t get_group_id(uint axis) { return axis == 0 ? blockIdx.x : axis == 1 ? blockIdx.y : axis == 2 ? blockIdx.z : 0u; }
size_t get_local_size(uint axis) {
  return axis == 0 ? blockDim.x : axis == 1 ? blockDim.y : axis == 2 ? blockDim.z : 1u;
}
size_t get_num_groups(uint axis) { return axis == 0 ? gridDim.x : axis == 1 ? gridDim.y : axis == 2 ? gridDim.z : 1u; }
size_t get_global_size(uint axis) { return cl::get_num_groups(axis) * cl::get_local_size(axis); }
size_t get_global_offset(uint axis) {
  const ulong x = launch.x, y = launch.y, z = launch.z;
  return axis == 0 ? x : axis == 1 ? y : axis == 2 ? z : 0;
}
// Spelled out, because nearly every kernel pays for compiling it.
size_t get_global_id(uint axis) {
  const ulong x = launch.x + threadIdx.x + (ulong)blockIdx.x * blockDim.x;
  const ulong y = launch.y + (blockIdx.y * blockDim.y + threadIdx.y);
  const ulong z = launch.z + (blockIdx.z * blockDim.z + threadIdx.z);
  return axis == 0 ? x : axis == 1 ? y : axis == 2 ? z : 0;
}
size_t get_enqueued_local_size(uint axis) { return cl::get_local_size(axis); }
size_t get_local_linear_id() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
size_t get_global_linear_id() {
  const ulong x = (ulong)blockIdx.x * blockDim.x + threadIdx.x;
  const ulong y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
  return (z * cl::get_global_size(1) + y) * cl::get_global_size(0) + x;
}

global void* to_global(const void* p) { return __isGlobal(p) ? (void*)p : nullptr; }
local void* to_local(const void* p) { return __isShared(p) ? (void*)p : nullptr; }
private void* to_private(const void* p) { return __isLocal(p) ? (void*)p : nullptr; }
cl_mem_fence_flags get_fence(const void* p) { return __isShared(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE; }

void {barrier, work_group_barrier}(cl_mem_fence_flags flags) { __syncthreads(); }
void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (cl::_is_beyond_group(scope)) cl::mem_fence(flags);
  __syncthreads();
}
void {mem_fence, read_mem_fence, write_mem_fence}(cl_mem_fence_flags flags) {
  if (flags & CLK_GLOBAL_MEM_FENCE) __threadfence();
  else __threadfence_block();
}

// The group's items share a copy and make it at once, so waiting for it is a barrier. One side is local memory, so the
// count fits 32 bits.
void wait_group_events(int count, event_t* events) { __syncthreads(); }
for scalar in integers half float double, n in 1..16:
  void _group_copy(gentype* to, const gentype* from, uint count, size_t to_stride, size_t from_stride) {
    for (uint i = cl::get_local_linear_id(); i < count; i += cl::_group_size())
      to[i * to_stride] = from[i * from_stride];
  }
  event_t async_work_group_copy(local gentype* to, const global gentype* from, size_t count, event_t event) {
    cl::_group_copy(to, from, count, 1, 1);
    return event;
  }
  event_t async_work_group_copy(global gentype* to, const local gentype* from, size_t count, event_t event) {
    cl::_group_copy(to, from, count, 1, 1);
    return event;
  }
  event_t async_work_group_strided_copy(local gentype* to, const global gentype* from, size_t count, size_t stride,
                                        event_t event) {
    cl::_group_copy(to, from, count, 1, stride);
    return event;
  }
  event_t async_work_group_strided_copy(global gentype* to, const local gentype* from, size_t count, size_t stride,
                                        event_t event) {
    cl::_group_copy(to, from, count, stride, 1);
    return event;
  }
  void prefetch(const global gentype* p, size_t count) { if (count != 0) asm volatile("prefetch.L2 [%0];" :: "l"(p)); }

// Functions of a whole group. Each ends with a barrier, so that the next call may reuse its shared memory.
int work_group_all(int predicate) { return __syncthreads_and(predicate); }
int work_group_any(int predicate) { return __syncthreads_or(predicate); }
for scalar in int uint long ulong half float double:
  scalar work_group_broadcast(scalar value, size_t x, size_t y, size_t z) {
    __shared__ scalar chosen;
    if (threadIdx.x == x && threadIdx.y == y && threadIdx.z == z) chosen = value;
    __syncthreads();
    value = chosen;
    __syncthreads();
    return value;
  }
  scalar work_group_broadcast(scalar value, size_t x, size_t y) { return cl::work_group_broadcast(value, x, y, 0); }
  scalar work_group_broadcast(scalar value, size_t x) { return cl::work_group_broadcast(value, x, 0, 0); }

  // Combines the totals of the first `count` warps. Each warp's last lane brings its own.
  scalar _across_warps_{add, min, max}(scalar total, uint count) {
    __shared__ scalar totals[32];
    if (cl::get_sub_group_local_id() == cl::get_sub_group_size() - 1) totals[cl::get_sub_group_id()] = total;
    __syncthreads();
    scalar r = cl::_identity_${operation}();
    for (uint warp = 0; warp < count; ++warp) r = cl::_combine_${operation}(r, totals[warp]);
    __syncthreads();
    return r;
  }
  scalar work_group_reduce_{add, min, max}(scalar x) {
    return cl::_across_warps_${operation}(cl::sub_group_reduce_${operation}(x), cl::get_num_sub_groups());
  }
  scalar work_group_scan_inclusive_{add, min, max}(scalar x) {
    x = cl::sub_group_scan_inclusive_${operation}(x);
    return cl::_combine_${operation}(cl::_across_warps_${operation}(x, cl::get_sub_group_id()), x);
  }
  scalar work_group_scan_exclusive_{add, min, max}(scalar x) {
    const scalar before = cl::sub_group_scan_exclusive_${operation}(x);
    const scalar total = cl::_combine_${operation}(before, x);
    return cl::_combine_${operation}(cl::_across_warps_${operation}(total, cl::get_sub_group_id()), before);
  }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
