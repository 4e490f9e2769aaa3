#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_ATOMIC_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_ATOMIC_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// The atomic functions.
inline constexpr std::string_view atomic = R"cuda(
for scalar in int uint:
  scalar atomic_add(scalar* p, scalar value) { return atomicAdd(p, value); }
  scalar atomic_sub(scalar* p, scalar value) { return atomicAdd((uscalar*)p, 0 - (uscalar)value); }
  scalar atomic_inc(scalar* p) { return atomicAdd(p, (scalar)1); }
  scalar atomic_dec(scalar* p) { return atomicAdd(p, ~(scalar)0); }
  scalar atomic_cmpxchg(scalar* p, scalar expected, scalar value) { return atomicCAS(p, expected, value); }
  scalar atomic_min(scalar* p, scalar value) { return atomicMin(p, value); }
  scalar atomic_max(scalar* p, scalar value) { return atomicMax(p, value); }
  scalar atomic_and(scalar* p, scalar value) { return atomicAnd(p, value); }
  scalar atomic_or(scalar* p, scalar value) { return atomicOr(p, value); }
  scalar atomic_xor(scalar* p, scalar value) { return atomicXor(p, value); }
for scalar in int uint float:
  scalar atomic_xchg(scalar* p, scalar value) { return atomicExch(p, value); }

// At 64 bits CUDA has most of these for unsigned numbers alone.
for scalar in int uint long ulong:
  scalar atom_add(scalar* p, scalar value) { return atomicAdd((uscalar*)p, (uscalar)value); }
  scalar atom_sub(scalar* p, scalar value) { return atomicAdd((uscalar*)p, 0 - (uscalar)value); }
  scalar atom_inc(scalar* p) { return atomicAdd((uscalar*)p, (uscalar)1); }
  scalar atom_dec(scalar* p) { return atomicAdd((uscalar*)p, ~(uscalar)0); }
  scalar atom_xchg(scalar* p, scalar value) { return atomicExch((uscalar*)p, (uscalar)value); }
  scalar atom_cmpxchg(scalar* p, scalar expected, scalar value) {
    return atomicCAS((uscalar*)p, (uscalar)expected, (uscalar)value);
  }
  scalar atom_min(scalar* p, scalar value) { return atomicMin(p, value); }
  scalar atom_max(scalar* p, scalar value) { return atomicMax(p, value); }
  scalar atom_and(scalar* p, scalar value) { return atomicAnd((uscalar*)p, (uscalar)value); }
  scalar atom_or(scalar* p, scalar value) { return atomicOr((uscalar*)p, (uscalar)value); }
  scalar atom_xor(scalar* p, scalar value) { return atomicXor((uscalar*)p, (uscalar)value); }

// C11's atomics. Each is a relaxed operation for the whole device, between the fences that its order and scope ask for.

void _fence(memory_order order, memory_scope scope) {
  if (__CUDA_ARCH__ >= 700 && order != memory_order_seq_cst) {
    if (cl::_is_beyond_group(scope)) asm volatile("fence.acq_rel.gpu;" ::: "memory");
    else asm volatile("fence.acq_rel.cta;" ::: "memory");
  } else {
    if (cl::_is_beyond_group(scope)) __threadfence();
    else __threadfence_block();
  }
}
void _release(memory_order order, memory_scope scope) { if (order >= memory_order_release) cl::_fence(order, scope); }
void _acquire(memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed && order != memory_order_release) cl::_fence(memory_order_acquire, scope);
}
void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed) cl::_fence(order, flags == CLK_LOCAL_MEM_FENCE ? memory_scope_work_group : scope);
}

for scalar in int uint long ulong:
  scalar _atomic_fetch_{add, sub, min, max, and, or, xor}(scalar* p, scalar value) {
    return cl::atom_${operation}(p, value);
  }
for scalar in float double:
  scalar _atomic_fetch_add(scalar* p, scalar value) { return atomicAdd(p, value); }
  scalar _atomic_fetch_sub(scalar* p, scalar value) { return atomicAdd(p, -value); }
for scalar in half:
  half _atomic_fetch_add(half* p, half value) {
    half old;
    asm volatile("atom.add.noftz.f16 %0, [%1], %2;" : "=h"(old.bits) : "l"(p), "h"(value.bits) : "memory");
    return old;
  }
  half _atomic_fetch_sub(half* p, half value) { return cl::_atomic_fetch_add(p, cl::_half_negate(value)); }
  half _atomic_exchange(half* p, half value) {
    ushort seen = *(volatile ushort*)p, expected;
    do seen = atomicCAS(&p->bits, expected = seen, value.bits);
    while (seen != expected);
    return {seen};
  }
for scalar in int uint long ulong float double:
  scalar _atomic_exchange(scalar* p, scalar value) {
    return cl::_from_bits(atomicExch((uscalar*)p, cl::_to_bits(value)));
  }
for scalar in half float double:
  // No instruction does these on floating-point numbers.
  scalar _atomic_fetch_{min, max}(scalar* p, scalar value) {
    uscalar seen = *(volatile uscalar*)p, expected;
    do {
      expected = seen;
      seen = atomicCAS((uscalar*)p, expected, cl::_to_bits(cl::f${operation}(cl::_from_bits(expected), value)));
    } while (seen != expected);
    return cl::_from_bits(seen);
  }

// Of the overloads of one name, the first is the one that the others call.
for scalar in int uint long ulong half float double:
  void atomic_init(scalar* p, scalar value) { *p = value; }

  void atomic_store_explicit(scalar* p, scalar value, memory_order order, memory_scope scope) {
    cl::_release(order, scope);
    *(volatile uscalar*)p = cl::_to_bits(value);
  }
  void atomic_store_explicit(scalar* p, scalar value, memory_order order) {
    cl::atomic_store_explicit(p, value, order, memory_scope_device);
  }
  void atomic_store(scalar* p, scalar value) {
    cl::atomic_store_explicit(p, value, memory_order_seq_cst, memory_scope_device);
  }

  scalar atomic_load_explicit(scalar* p, memory_order order, memory_scope scope) {
    if (order == memory_order_seq_cst) cl::_fence(order, scope);
    const uscalar bits = *(volatile uscalar*)p;
    cl::_acquire(order, scope);
    return cl::_from_bits(bits);
  }
  scalar atomic_load_explicit(scalar* p, memory_order order) {
    return cl::atomic_load_explicit(p, order, memory_scope_device);
  }
  scalar atomic_load(scalar* p) { return cl::atomic_load_explicit(p, memory_order_seq_cst, memory_scope_device); }

  scalar atomic_{exchange, fetch_add, fetch_sub, fetch_min, fetch_max, fetch_and, fetch_or, fetch_xor}_explicit(
      scalar* p, scalar value, memory_order order, memory_scope scope) {
    cl::_release(order, scope);
    const scalar old = cl::_${plain_name}(p, value);
    cl::_acquire(order, scope);
    return old;
  }
  scalar atomic_{exchange, fetch_add, fetch_sub, fetch_min, fetch_max, fetch_and, fetch_or, fetch_xor}_explicit(
      scalar* p, scalar value, memory_order order) {
    return cl::${name}(p, value, order, memory_scope_device);
  }
  scalar atomic_{exchange, fetch_add, fetch_sub, fetch_min, fetch_max, fetch_and, fetch_or, fetch_xor}(
      scalar* p, scalar value) {
    return cl::${name}_explicit(p, value, memory_order_seq_cst, memory_scope_device);
  }

  bool atomic_compare_exchange_{strong, weak}_explicit(
      scalar* p, scalar* expected, scalar value, memory_order success, memory_order failure, memory_scope scope) {
    const uscalar wanted = cl::_to_bits(*expected);
    cl::_release(success, scope);
    const uscalar seen = atomicCAS((uscalar*)p, wanted, cl::_to_bits(value));
    cl::_acquire(seen == wanted ? success : failure, scope);
    if (seen != wanted) *expected = cl::_from_bits(seen);
    return seen == wanted;
  }
  bool atomic_compare_exchange_{strong, weak}_explicit(
      scalar* p, scalar* expected, scalar value, memory_order success, memory_order failure) {
    return cl::${name}(p, expected, value, success, failure, memory_scope_device);
  }
  bool atomic_compare_exchange_{strong, weak}(scalar* p, scalar* expected, scalar value) {
    return cl::${name}_explicit(p, expected, value, memory_order_seq_cst, memory_order_seq_cst, memory_scope_device);
  }

bool atomic_flag_test_and_set_explicit(int* p, memory_order order, memory_scope scope) {
  return cl::atomic_exchange_explicit<int>(p, 1, order, scope) != 0;
}
bool atomic_flag_test_and_set_explicit(int* p, memory_order order) {
  return cl::${name}(p, order, memory_scope_device);
}
bool atomic_flag_test_and_set(int* p) { return cl::atomic_exchange<int>(p, 1) != 0; }
void atomic_flag_clear_explicit(int* p, memory_order order, memory_scope scope) {
  cl::atomic_store_explicit<int>(p, 0, order, scope);
}
void atomic_flag_clear_explicit(int* p, memory_order order) { cl::${name}(p, order, memory_scope_device); }
void atomic_flag_clear(int* p) { cl::atomic_store<int>(p, 0); }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
