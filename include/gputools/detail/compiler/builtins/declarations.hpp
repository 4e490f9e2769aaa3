#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_DECLARATIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_DECLARATIONS_HPP

// The one table of OpenCL C's built-in functions: their names and overloads, for the parser and for both back ends.
//
// It is written as the specification writes them. A function that is indented under a `for` line has one overload for
// each value of the line's variables.
//
//   gentype             A vector of n components of the type `scalar`. It is that scalar itself if n is 1 or not given.
//   ugentype, igentype  The unsigned and the signed integers of the same size and number.
//   wide_gentype        Integers of twice the size.
//   truth_gentype       What a comparison gives: an int for scalars, and igentype for vectors.
//   dest_gentype        n components of the type `dest`.
//   intn, gentype4      A last n, m or number gives the components.
//   image               Any of the line's image types. There, n is the number of coordinates.
//   global|local        The address spaces that a pointer may have. With none it has any, but `constant` needs `const`.
//   atomic_{min, max}   Several names.
//   vload<n>            A name that holds a variable. <rounding> is _rte, _rtz, _rtp, _rtn or nothing, and an image
//                       function's <suffix> is f, h, i or ui for the scalars float, half, int and uint.

#include <gputools/detail/compiler/builtins/table.hpp>
#include <gputools/detail/support/list.hpp>

#include <string_view>

namespace gputools::detail::builtins {

inline constexpr std::string_view opencl_c_1_2 = R"cl(
// Work items

uint get_work_dim();
size_t get_{global_id, global_size, global_offset, local_id, local_size, group_id, num_groups}(uint dimension);

// Math

for scalar in half float double, n in 1..16:
  gentype {acos, acosh, acospi, asin, asinh, asinpi, atan, atanh, atanpi, cos, cosh, cospi, sin, sinh, sinpi, tan, tanh,
           tanpi, exp, exp2, exp10, expm1, log, log2, log10, log1p, logb, sqrt, rsqrt, cbrt, erf, erfc, lgamma, tgamma,
           fabs, ceil, floor, rint, round, trunc}(gentype x);
  gentype {atan2, atan2pi, copysign, fdim, fmax, fmin, fmod, hypot, maxmag, minmag, nextafter, pow, powr,
           remainder}(gentype x, gentype y);
  gentype {fma, mad}(gentype a, gentype b, gentype c);
  gentype {ldexp, pown, rootn}(gentype x, intn k);
  gentype {fract, modf, sincos}(gentype x, gentype* second);
  gentype {frexp, lgamma_r}(gentype x, intn* second);
  gentype remquo(gentype x, gentype y, intn* quotient);
  intn ilogb(gentype x);
  gentype nan(ugentype code);
for scalar in half float double, n in 2..16:
  gentype {fmax, fmin}(gentype x, scalar y);
  gentype ldexp(gentype x, int k);
for scalar in float, n in 1..16:
  gentype {half, native}_{cos, sin, tan, exp, exp2, exp10, log, log2, log10, recip, sqrt, rsqrt}(gentype x);
  gentype {half, native}_{divide, powr}(gentype x, gentype y);

// Integers

for scalar in integers, n in 1..16:
  ugentype abs(gentype x);
  ugentype abs_diff(gentype x, gentype y);
  gentype {clz, popcount}(gentype x);
  gentype {add_sat, sub_sat, hadd, rhadd, mul_hi, rotate}(gentype x, gentype y);
  gentype {mad_hi, mad_sat}(gentype a, gentype b, gentype c);
for scalar in char uchar short ushort int uint, n in 1..16:
  wide_gentype upsample(gentype high, ugentype low);
for scalar in int uint, n in 1..16:
  gentype mul24(gentype x, gentype y);
  gentype mad24(gentype x, gentype y, gentype z);

// Common functions

for scalar in integers half float double, n in 1..16:
  gentype {min, max}(gentype x, gentype y);
  gentype clamp(gentype x, gentype low, gentype high);
for scalar in integers half float double, n in 2..16:
  gentype {min, max}(gentype x, scalar y);
  gentype clamp(gentype x, scalar low, scalar high);
for scalar in half float double, n in 1..16:
  gentype {degrees, radians, sign}(gentype x);
  gentype mix(gentype x, gentype y, gentype weight);
  gentype step(gentype edge, gentype x);
  gentype smoothstep(gentype low, gentype high, gentype x);
for scalar in half float double, n in 2..16:
  gentype mix(gentype x, gentype y, scalar weight);
  gentype step(scalar edge, gentype x);
  gentype smoothstep(scalar low, scalar high, gentype x);

// Geometry

for scalar in half float double, n in 1..4:
  scalar {dot, distance}(gentype p, gentype q);
  scalar length(gentype p);
  gentype normalize(gentype p);
for scalar in half float double, n in 3 4:
  gentype cross(gentype p, gentype q);
for scalar in float, n in 1..4:
  scalar fast_distance(gentype p, gentype q);
  scalar fast_length(gentype p);
  gentype fast_normalize(gentype p);

// Relations and choices

for scalar in half float double, n in 1..16:
  truth_gentype is{equal, notequal, greater, greaterequal, less, lessequal, lessgreater, ordered,
                   unordered}(gentype x, gentype y);
  truth_gentype {isfinite, isinf, isnan, isnormal, signbit}(gentype x);
for scalar in char short int long, n in 1..16:
  int {any, all}(gentype x);
for scalar in integers half float double, n in 1..16:
  gentype bitselect(gentype a, gentype b, gentype mask);
  gentype select(gentype a, gentype b, igentype condition);
  gentype select(gentype a, gentype b, ugentype condition);
for scalar in integers half float double, n in 2 4 8 16, m in 2 4 8 16:
  gentype shuffle(gentypem x, ugentype mask);
  gentype shuffle2(gentypem x, gentypem y, ugentype mask);

// Conversions. The argument of as_ must have the size of the result.

for scalar in integers half float double, n in 1..16, dest in integers half float double:
  dest_gentype convert_<dest><n><rounding>(gentype x);
for scalar in integers half float double, n in 1..16, dest in integers:
  dest_gentype convert_<dest><n>_sat<rounding>(gentype x);
for scalar in integers half float double, n in 1..16, dest in integers half float double, m in 1..16:
  dest_gentypem as_<dest><m>(gentype x);

// Loads and stores of vectors

for scalar in integers half float double, n in 2..16:
  gentype vload<n>(size_t offset, const scalar* p);
  void vstore<n>(gentype data, size_t offset, scalar* p);
for scalar in float, n in 1..16:
  gentype {vload, vloada}_half<n>(size_t offset, const half* p);
for scalar in float double, n in 1..16:
  void {vstore, vstorea}_half<n><rounding>(gentype data, size_t offset, half* p);

// Barriers, fences and copies by a work-group

void {barrier, mem_fence, read_mem_fence, write_mem_fence}(cl_mem_fence_flags flags);
void wait_group_events(int count, event_t* events);
for scalar in integers half float double, n in 1..16:
  event_t async_work_group_copy(local gentype* to, const global gentype* from, size_t count, event_t event);
  event_t async_work_group_copy(global gentype* to, const local gentype* from, size_t count, event_t event);
  event_t async_work_group_strided_copy(local gentype* to, const global gentype* from, size_t count, size_t stride,
                                        event_t event);
  event_t async_work_group_strided_copy(global gentype* to, const local gentype* from, size_t count, size_t stride,
                                        event_t event);
  void prefetch(const global gentype* p, size_t count);

// Atomics

for scalar in int uint:
  scalar atomic_{inc, dec}(global|local|generic scalar* p);
  scalar atomic_{add, sub, min, max, and, or, xor}(global|local|generic scalar* p, scalar value);
  scalar atomic_cmpxchg(global|local|generic scalar* p, scalar expected, scalar value);
for scalar in int uint float:
  scalar atomic_xchg(global|local|generic scalar* p, scalar value);
for scalar in int uint long ulong:
  scalar atom_{inc, dec}(global|local|generic scalar* p);
  scalar atom_{add, sub, xchg, min, max, and, or, xor}(global|local|generic scalar* p, scalar value);
  scalar atom_cmpxchg(global|local|generic scalar* p, scalar expected, scalar value);

// Images

for scalar in float half int uint, image in image1d_t image1d_array_t image2d_t image2d_array_t image3d_t:
  gentype4 read_image<suffix>(read_only image source, sampler_t sampler, floatn position);
  gentype4 read_image<suffix>(read_only image source, sampler_t sampler, intn position);
for scalar in float half int uint, image in images:
  gentype4 read_image<suffix>(read_only image source, intn position);
  gentype4 read_image<suffix>(read_write image source, intn position);
  void write_image<suffix>(write_only|read_write image target, intn position, gentype4 color);
for image in images:
  int get_image_{width, channel_data_type, channel_order}(image of);
for image in image2d_t image2d_array_t image3d_t:
  int get_image_height(image of);
for image in image2d_t image2d_array_t:
  int2 get_image_dim(image of);
for image in image3d_t:
  int4 get_image_dim(image of);
  int get_image_depth(image of);
for image in image1d_array_t image2d_array_t:
  size_t get_image_array_size(image of);

// Its arguments are checked against its format, by format.hpp.
int printf(const constant char* format, ...);
)cl";

inline constexpr std::string_view opencl_c_2_0 = R"cl(
version 2.0

size_t get_enqueued_local_size(uint dimension);
size_t get_{global, local}_linear_id();
for scalar in integers, n in 1..16:
  gentype ctz(gentype x);

// Address spaces. The parser gives the result the argument's target type.

global void* to_global(const private|global|local|generic void* p);
local void* to_local(const private|global|local|generic void* p);
private void* to_private(const private|global|local|generic void* p);
cl_mem_fence_flags get_fence(const private|global|local|generic void* p);

// Work-groups

void work_group_barrier(cl_mem_fence_flags flags);
void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope);
int work_group_{all, any}(int predicate);
for scalar in int uint long ulong half float double:
  scalar work_group_broadcast(scalar value, size_t x);
  scalar work_group_broadcast(scalar value, size_t x, size_t y);
  scalar work_group_broadcast(scalar value, size_t x, size_t y, size_t z);
  scalar work_group_{reduce, scan_inclusive, scan_exclusive}_{add, min, max}(scalar x);

// C11's atomics. Those of half, and arithmetic on floating-point numbers, are cl_ext_float_atomics.

void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope);
for scalar in int uint long ulong half float double:
  void atomic_{init, store}(atomic_scalar* p, scalar value);
  void atomic_store_explicit(atomic_scalar* p, scalar value, memory_order order);
  void atomic_store_explicit(atomic_scalar* p, scalar value, memory_order order, memory_scope scope);
  scalar atomic_load(atomic_scalar* p);
  scalar atomic_load_explicit(atomic_scalar* p, memory_order order);
  scalar atomic_load_explicit(atomic_scalar* p, memory_order order, memory_scope scope);
  scalar atomic_{exchange, fetch_add, fetch_sub, fetch_min, fetch_max}(atomic_scalar* p, scalar value);
  scalar atomic_{exchange, fetch_add, fetch_sub, fetch_min, fetch_max}_explicit(
      atomic_scalar* p, scalar value, memory_order order);
  scalar atomic_{exchange, fetch_add, fetch_sub, fetch_min, fetch_max}_explicit(
      atomic_scalar* p, scalar value, memory_order order, memory_scope scope);
for scalar in int uint long ulong:
  scalar atomic_fetch_{and, or, xor}(atomic_scalar* p, scalar value);
  scalar atomic_fetch_{and, or, xor}_explicit(atomic_scalar* p, scalar value, memory_order order);
  scalar atomic_fetch_{and, or, xor}_explicit(atomic_scalar* p, scalar value, memory_order order, memory_scope scope);
for scalar in int uint long ulong float double:
  bool atomic_compare_exchange_{strong, weak}(atomic_scalar* p, scalar* expected, scalar value);
  bool atomic_compare_exchange_{strong, weak}_explicit(
      atomic_scalar* p, scalar* expected, scalar value, memory_order success, memory_order failure);
  bool atomic_compare_exchange_{strong, weak}_explicit(
      atomic_scalar* p, scalar* expected, scalar value, memory_order success, memory_order failure, memory_scope scope);
bool atomic_flag_test_and_set(atomic_flag* p);
bool atomic_flag_test_and_set_explicit(atomic_flag* p, memory_order order);
bool atomic_flag_test_and_set_explicit(atomic_flag* p, memory_order order, memory_scope scope);
void atomic_flag_clear(atomic_flag* p);
void atomic_flag_clear_explicit(atomic_flag* p, memory_order order);
void atomic_flag_clear_explicit(atomic_flag* p, memory_order order, memory_scope scope);
)cl";

inline constexpr std::string_view extensions = R"cl(
extension cl_khr_integer_dot_product

uint dot(uchar4 p, uchar4 q);
int dot(char4 p, char4 q);
int dot(uchar4 p, char4 q);
int dot(char4 p, uchar4 q);
uint dot_acc_sat(uchar4 p, uchar4 q, uint sum);
int dot_acc_sat(char4 p, char4 q, int sum);
int dot_acc_sat(uchar4 p, char4 q, int sum);
int dot_acc_sat(char4 p, uchar4 q, int sum);
uint dot_4x8packed_uu_uint(uint p, uint q);
int dot_4x8packed_{ss, us, su}_int(uint p, uint q);
uint dot_acc_sat_4x8packed_uu_uint(uint p, uint q, uint sum);
int dot_acc_sat_4x8packed_{ss, us, su}_int(uint p, uint q, int sum);

// The narrow integers and the vectors here are cl_khr_subgroup_extended_types.
extension cl_khr_subgroups

uint get_{sub_group_size, max_sub_group_size, num_sub_groups, enqueued_num_sub_groups, sub_group_id,
          sub_group_local_id}();
void sub_group_barrier(cl_mem_fence_flags flags);
void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope);
int sub_group_{all, any}(int predicate);
for scalar in integers half float double, n in 1..16:
  gentype sub_group_broadcast(gentype x, uint lane);
for scalar in integers half float double:
  scalar sub_group_{reduce, scan_inclusive, scan_exclusive}_{add, min, max}(scalar x);

extension cl_khr_subgroup_non_uniform_vote

int sub_group_elect();
int sub_group_non_uniform_{all, any}(int predicate);
for scalar in integers half float double:
  int sub_group_non_uniform_all_equal(scalar x);

extension cl_khr_subgroup_ballot

uint4 sub_group_ballot(int predicate);
uint4 get_sub_group_{eq, ge, gt, le, lt}_mask();
int sub_group_inverse_ballot(uint4 ballot);
int sub_group_ballot_bit_extract(uint4 ballot, uint lane);
uint sub_group_ballot_{bit_count, inclusive_scan, exclusive_scan, find_lsb, find_msb}(uint4 ballot);
for scalar in integers half float double, n in 1..16:
  gentype sub_group_non_uniform_broadcast(gentype x, uint lane);
for scalar in integers half float double:
  scalar sub_group_broadcast_first(scalar x);

extension cl_khr_subgroup_non_uniform_arithmetic

for scalar in integers half float double:
  scalar sub_group_non_uniform_{reduce, scan_inclusive, scan_exclusive}_{add, mul, min, max}(scalar x);
for scalar in integers:
  scalar sub_group_non_uniform_{reduce, scan_inclusive, scan_exclusive}_{and, or, xor}(scalar x);
int sub_group_non_uniform_{reduce, scan_inclusive, scan_exclusive}_logical_{and, or, xor}(int predicate);

extension cl_khr_subgroup_clustered_reduce

for scalar in integers half float double:
  scalar sub_group_clustered_reduce_{add, mul, min, max}(scalar x, uint cluster);
for scalar in integers:
  scalar sub_group_clustered_reduce_{and, or, xor}(scalar x, uint cluster);
int sub_group_clustered_reduce_logical_{and, or, xor}(int predicate, uint cluster);

extension cl_khr_subgroup_shuffle

for scalar in integers half float double:
  scalar sub_group_shuffle(scalar x, uint lane);
  scalar sub_group_shuffle_xor(scalar x, uint mask);

extension cl_khr_subgroup_shuffle_relative

for scalar in integers half float double:
  scalar sub_group_shuffle_{up, down}(scalar x, uint distance);
)cl";

/// Every built-in function, read on first use.
inline const List<Function>& declarations() {
  static const List<Function> functions = read_tables({opencl_c_1_2, opencl_c_2_0, extensions});
  return functions;
}

}  // namespace gputools::detail::builtins

#endif
