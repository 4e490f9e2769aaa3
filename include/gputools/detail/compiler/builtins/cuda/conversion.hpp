#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_CONVERSION_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_CONVERSION_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// Conversions, and loads and stores of vectors.
inline constexpr std::string_view conversion = R"cuda(
for scalar in integers half float double, n in 1..16, dest in integers half float double, m in 1..16:
  dest_gentypem as_<dest><m>(gentype x) {
    union { gentype from; dest_gentypem to; } bits;
    bits.from = x;
    return bits.to;
  }
for scalar in integers half float double:
  ugentype _to_bits(gentype x) {
    union { gentype from; ugentype to; } bits = {x};
    return bits.to;
  }
  gentype _from_bits(ugentype x) {
    union { ugentype from; gentype to; } bits = {x};
    return bits.to;
  }

for scalar in integers, dest in integers:
  dest_scalar convert_<dest><rounding>(scalar x) { return (dest_scalar)x; }
  dest_scalar convert_<dest>_sat<rounding>(scalar x) { return (dest_scalar)cl::clamp(x, LOWEST, HIGHEST); }
for scalar in float double, dest in integers:
  dest_scalar convert_<dest><rounding>(scalar x) {
    return (dest_scalar)__${cuda_type}2${cuda_dest}_${cuda_rounding}(x);
  }
  // The hardware saturates at 32 and 64 bits, but only a float's NaN becomes 0, and only at 32.
  dest_scalar convert_<dest>_sat<rounding>(scalar x) {
    auto r = __${cuda_type}2${cuda_dest}_${cuda_rounding}(x);
    if ((SCALAR_BITS == 64 || sizeof r == 8) && x != x) r = 0;
    return (dest_scalar)(sizeof(dest_scalar) < 4 ? min(max((int)r, (int)LOWEST), (int)HIGHEST) : r);
  }
for scalar in char uchar short ushort float, dest in float:
  float convert_<dest><rounding>(scalar x) { return x; }
for scalar in int uint long ulong double, dest in float:
  float convert_<dest><rounding>(scalar x) { return __${cuda_type}2float_${cuda_rounding}(x); }
for scalar in char uchar short ushort int uint float double, dest in double:
  double convert_<dest><rounding>(scalar x) { return x; }
for scalar in long ulong, dest in double:
  double convert_<dest><rounding>(scalar x) { return __${cuda_type}2double_${cuda_rounding}(x); }

// vloadn and vstoren are promised only a scalar's alignment, so they look at the address. A warp decides as one, or it
// would take both ways in turn. Private arrays go by components, which keeps them in registers.
for scalar in integers half float double, n in 2..16:
  int _is_aligned(const scalar* p) {
    int all;
    asm("{.reg .pred p; .reg .b32 m; setp.eq.u32 p, %1, 0; activemask.b32 m; vote.sync.all.pred p, p, m;"
        "selp.s32 %0, 1, 0, p;}" : "=r"(all) : "r"((unsigned)((ulong)p % sizeof(gentype))));
    return all;
  }
  gentype _load_components(size_t offset, const scalar* p) { return {each_component(p[offset * n + i])}; }
  void _store_components(gentype data, size_t offset, scalar* p) { for_each_component(p[offset * n + i] = data[i]); }
for scalar in integers half float double, n in 2 4 8 16:
  gentype vload<n>(size_t offset, const global|constant|local scalar* p) {
    if (cl::_is_aligned(p)) return ((const gentype*)p)[offset];
    return cl::_load_components(offset, p);
  }
  void vstore<n>(gentype data, size_t offset, global|local scalar* p) {
    if (cl::_is_aligned(p)) ((gentype*)p)[offset] = data;
    else cl::_store_components(data, offset, p);
  }
for scalar in integers half float double, n in 2..16:
  gentype vload<n>(size_t offset, const scalar* p) { return cl::_load_components(offset, p); }
  void vstore<n>(gentype data, size_t offset, scalar* p) { cl::_store_components(data, offset, p); }

float _from_half(ushort bits) {
  float r;
  asm("cvt.f32.f16 %0, %1;" : "=f"(r) : "h"(bits));
  return r;
}
// A float holds exactly every integer that does not overflow a half. The direct cvt.rn.f16.s32 is not safe: the
// assembler of CUDA 13.0 can drop it after a comparison, and store the integer's own bits.
for scalar in integers:
  ushort _to_half<rounding>(scalar x) { return cl::_to_half<float>(x); }
for scalar in float double:
  ushort _to_half<rounding>(scalar x) {
    ushort r;
    asm("cvt.${ptx_rounding}.f16.${ptx_type} %0, %1;" : "=h"(r) : "${register}"(x));
    return r;
  }
for scalar in integers float double, dest in half:
  half convert_<dest><rounding>(scalar x) { return {cl::_to_half(x)}; }
for scalar in float, n in 1..16:
  gentype vload_half<n>(size_t offset, const half* p) {
    return {each_component(cl::_from_half(p[offset * n + i].bits))};
  }
for scalar in float double, n in 1..16:
  void vstore_half<n><rounding>(gentype data, size_t offset, half* p) {
    for_each_component(p[offset * n + i].bits = cl::_to_half<scalar>(data[i]));
  }

// Aligned halves move at full width, with two exceptions. Those in private and local memory are cast from arrays of
// other types, whose alignment a source seldom states. And three halves must leave the fourth alone.
for scalar in float, n in 1 2 4 8 16:
  gentype vloada_half<n>(size_t offset, const global|constant half* p) {
    const ushortn bits = ((const ushortn*)p)[offset];
    return {each_component(cl::_from_half(bits[i]))};
  }
  gentype vloada_half<n>(size_t offset, const half* p) { return cl::vload_half(offset, p); }
for scalar in float, n in 3:
  gentype vloada_half<n>(size_t offset, const half* p) { return cl::vload_half(0, p + offset * 4); }
for scalar in float double, n in 1 2 4 8 16:
  void vstorea_half<n><rounding>(gentype data, size_t offset, global half* p) {
    ((ushortn*)p)[offset] = {each_component(cl::_to_half<scalar>(data[i]))};
  }
  void vstorea_half<n><rounding>(gentype data, size_t offset, half* p) { cl::vstore_half(data, offset, p); }
for scalar in float double, n in 3:
  void vstorea_half<n><rounding>(gentype data, size_t offset, half* p) {
    cl::vstore_half(data, 0, p + offset * 4);
  }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
