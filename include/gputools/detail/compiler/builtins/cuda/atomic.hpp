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
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
