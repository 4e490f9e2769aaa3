#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_WORK_GROUP_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_WORK_GROUP_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// Work items, barriers, and copies by a work-group.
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

void barrier(cl_mem_fence_flags flags) { return __syncthreads(); }
// CLK_GLOBAL_MEM_FENCE is 2.
void {mem_fence, read_mem_fence, write_mem_fence}(cl_mem_fence_flags flags) {
  if (flags & 2) __threadfence();
  else __threadfence_block();
}

// The group's items share a copy and make it at once, so waiting for it is a barrier. One side is local memory, so the
// count fits 32 bits.
void wait_group_events(int count, event_t* events) { return __syncthreads(); }
for scalar in integers float double, n in 1..16:
  void _group_copy(gentype* to, const gentype* from, uint count, size_t to_stride, size_t from_stride) {
    const unsigned first = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    for (unsigned i = first; i < count; i += blockDim.x * blockDim.y * blockDim.z)
      to[i * to_stride] = from[i * from_stride];
  }
  event_t async_work_group_copy(local gentype* to, const global gentype* from, size_t count, event_t event) {
    return cl::_group_copy(to, from, count, 1, 1), event;
  }
  event_t async_work_group_copy(global gentype* to, const local gentype* from, size_t count, event_t event) {
    return cl::_group_copy(to, from, count, 1, 1), event;
  }
  event_t async_work_group_strided_copy(local gentype* to, const global gentype* from, size_t count, size_t stride,
                                        event_t event) {
    return cl::_group_copy(to, from, count, 1, stride), event;
  }
  event_t async_work_group_strided_copy(global gentype* to, const local gentype* from, size_t count, size_t stride,
                                        event_t event) {
    return cl::_group_copy(to, from, count, stride, 1), event;
  }
  void prefetch(const global gentype* p, size_t count) { if (count != 0) asm volatile("prefetch.L2 [%0];" :: "l"(p)); }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
