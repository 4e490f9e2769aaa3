#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_OPENCL_FLOAT_ATOMICS_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_OPENCL_FLOAT_ATOMICS_HPP

// Atomic addition of floating-point numbers in OpenCL C 2.0, for a driver that lacks cl_ext_float_atomics.

#include <string_view>

namespace gputools::detail::builtins::opencl {

/// The body of the addition on NVIDIA's driver: the hardware's instruction.
inline constexpr std::string_view add_by_instruction = R"cl(
#define __CL_GENERIC_POINTERS
#define __CL_ADD(T, BITS, SPACE, TYPE, REGISTER)                                                        \
  T old;                                                                                                \
  if (order != memory_order_relaxed) __asm__ volatile("membar.gl;" ::: "memory");                       \
  __asm__ volatile("atom.add." TYPE " %0, [%1], %2;" : "=" REGISTER(old) : "l"(p), REGISTER(value) : "memory"); \
  if (order != memory_order_relaxed) __asm__ volatile("membar.gl;" ::: "memory");                       \
  return old;
)cl";

/// The same on any other driver.
inline constexpr std::string_view add_by_exchange = R"cl(
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define __CL_GENERIC_POINTERS
#endif
#define __CL_ADD(T, BITS, SPACE, TYPE, REGISTER)                                                        \
  volatile SPACE atomic_##BITS* bits = (volatile SPACE atomic_##BITS*)p;                                \
  BITS seen = atomic_load_explicit(bits, memory_order_relaxed, scope);                                  \
  while (!atomic_compare_exchange_weak_explicit(bits, &seen, as_##BITS(as_##T(seen) + value), order,    \
                                                memory_order_relaxed, scope)) {}                        \
  return as_##T(seen);
)cl";

/// Declaring one overload of a built-in hides the driver's others. So these take over the names, also for integers.
inline constexpr std::string_view float_atomics = R"cl(
#define __CL_FUNCTION static inline __attribute__((always_inline, overloadable, unused))
#define __CL_OVERLOADS(T, SPACE, BODY)                                                                               \
  __CL_FUNCTION T __cl_fetch_add(volatile SPACE atomic_##T* p, T value, memory_order order, memory_scope scope) {    \
    BODY                                                                                                             \
  }                                                                                                                  \
  __CL_FUNCTION T __cl_fetch_add(volatile SPACE atomic_##T* p, T value, memory_order order) {                        \
    return __cl_fetch_add(p, value, order, memory_scope_device);                                                     \
  }                                                                                                                  \
  __CL_FUNCTION T __cl_fetch_sub(volatile SPACE atomic_##T* p, T value, memory_order order, memory_scope scope) {    \
    return __cl_fetch_add(p, -value, order, scope);                                                                  \
  }                                                                                                                  \
  __CL_FUNCTION T __cl_fetch_sub(volatile SPACE atomic_##T* p, T value, memory_order order) {                        \
    return __cl_fetch_add(p, -value, order, memory_scope_device);                                                    \
  }
#define __CL_32_BITS(SPACE)                                                                                          \
  __CL_OVERLOADS(int, SPACE, return atomic_fetch_add_explicit(p, value, order, scope);)                              \
  __CL_OVERLOADS(uint, SPACE, return atomic_fetch_add_explicit(p, value, order, scope);)                             \
  __CL_OVERLOADS(float, SPACE, __CL_ADD(float, uint, SPACE, "f32", "f"))
#define __CL_64_BITS(SPACE)                                                                                          \
  __CL_OVERLOADS(long, SPACE, return atomic_fetch_add_explicit(p, value, order, scope);)                             \
  __CL_OVERLOADS(ulong, SPACE, return atomic_fetch_add_explicit(p, value, order, scope);)
#define __CL_DOUBLES(SPACE) __CL_OVERLOADS(double, SPACE, __CL_ADD(double, ulong, SPACE, "f64", "d"))
#ifdef __CL_GENERIC_POINTERS
#define __CL_EACH_SPACE(OVERLOADS) OVERLOADS()
#else
#define __CL_EACH_SPACE(OVERLOADS) OVERLOADS(__global) OVERLOADS(__local)
#endif

__CL_EACH_SPACE(__CL_32_BITS)
#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
__CL_EACH_SPACE(__CL_64_BITS)
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__CL_EACH_SPACE(__CL_DOUBLES)
#endif
#endif

#undef atomic_fetch_add
#undef atomic_fetch_sub
#undef atomic_fetch_add_explicit
#undef atomic_fetch_sub_explicit
#define atomic_fetch_add(p, value) __cl_fetch_add(p, value, memory_order_seq_cst)
#define atomic_fetch_sub(p, value) __cl_fetch_sub(p, value, memory_order_seq_cst)
#define atomic_fetch_add_explicit __cl_fetch_add
#define atomic_fetch_sub_explicit __cl_fetch_sub
)cl";

}  // namespace gputools::detail::builtins::opencl

#endif
