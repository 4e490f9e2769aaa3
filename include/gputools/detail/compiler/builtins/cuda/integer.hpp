#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_INTEGER_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_INTEGER_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// The integer functions. Sums that may overflow are made on unsigned numbers, where that is defined.
inline constexpr std::string_view integer = R"cuda(
for scalar in char uchar short ushort:
  gentype {min, max}(gentype x, gentype y) { return ${name}((int)x, (int)y); }
for scalar in int uint long ulong:
  gentype {min, max}(gentype x, gentype y) { return ${name}(x, y); }
for scalar in char short int long:
  uscalar abs(scalar x) { return x < 0 ? 0 - (uscalar)x : (uscalar)x; }
for scalar in uchar ushort uint ulong:
  scalar abs(scalar x) { return x; }
for scalar in integers:
  gentype clamp(gentype x, gentype low, gentype high) { return cl::min(cl::max(x, low), high); }
  uscalar abs_diff(scalar x, scalar y) { return x > y ? (uscalar)x - (uscalar)y : (uscalar)y - (uscalar)x; }
  scalar hadd(scalar x, scalar y) { return (x & y) + ((x ^ y) >> 1); }
  scalar rhadd(scalar x, scalar y) { return (x | y) - ((x ^ y) >> 1); }

// Saturated sums

for scalar in char uchar short ushort:
  scalar add_sat(scalar x, scalar y) { return cl::clamp<int>(x + y, LOWEST, HIGHEST); }
  scalar sub_sat(scalar x, scalar y) { return cl::clamp<int>(x - y, LOWEST, HIGHEST); }
for scalar in uint ulong:
  scalar add_sat(scalar x, scalar y) { return x + cl::min(y, ~x); }
  scalar sub_sat(scalar x, scalar y) { return x - cl::min(x, y); }
for scalar in int long:
  scalar add_sat(scalar x, scalar y) {
    const scalar r = (uscalar)x + (uscalar)y;
    return ((x ^ r) & (y ^ r)) >= 0 ? r : x < 0 ? LOWEST : HIGHEST;
  }
  scalar sub_sat(scalar x, scalar y) {
    const scalar r = (uscalar)x - (uscalar)y;
    return ((x ^ y) & (x ^ r)) >= 0 ? r : x < 0 ? LOWEST : HIGHEST;
  }

// Products

for scalar in char uchar short:
  scalar mul_hi(scalar x, scalar y) { return x * y >> SCALAR_BITS; }
for scalar in ushort:
  ushort mul_hi(ushort x, ushort y) { return (unsigned)x * y >> 16; }
for scalar in int:
  int mul_hi(int x, int y) { return __mulhi(x, y); }
for scalar in uint:
  uint mul_hi(uint x, uint y) { return __umulhi(x, y); }
for scalar in long:
  long mul_hi(long x, long y) { return __mul64hi(x, y); }
  // The 128-bit sum fits if its upper half only repeats the sign of the lower.
  long mad_sat(long x, long y, long z) {
    const ulong low = (ulong)x * (ulong)y + (ulong)z;
    const scalar high = __mul64hi(x, y) + (z >> 63) + (low < (ulong)z);
    return high == (scalar)low >> 63 ? (scalar)low : high < 0 ? LOWEST : HIGHEST;
  }
for scalar in ulong:
  ulong mul_hi(ulong x, ulong y) { return __umul64hi(x, y); }
  ulong mad_sat(ulong x, ulong y, ulong z) { return __umul64hi(x, y) != 0 ? HIGHEST : cl::add_sat(x * y, z); }
for scalar in char uchar short ushort int uint:
  scalar mad_sat(scalar x, scalar y, scalar z) {
    return cl::clamp<wide_scalar>((wide_scalar)x * y + z, LOWEST, HIGHEST);
  }
for scalar in integers:
  scalar mad_hi(scalar x, scalar y, scalar z) { return (uscalar)cl::mul_hi(x, y) + (uscalar)z; }
// Past 24 bits the result is the implementation's to choose, and a GPU multiplies all 32 sooner than it masks them.
for scalar in int uint:
  scalar mul24(scalar x, scalar y) { return (uscalar)x * (uscalar)y; }
  scalar mad24(scalar x, scalar y, scalar z) { return (uscalar)cl::mul24(x, y) + (uscalar)z; }

// Bits

for scalar in char uchar short ushort int uint:
  scalar clz(scalar x) { return __clz((uscalar)x) - (32 - SCALAR_BITS); }
  scalar ctz(scalar x) { return min(__clz(__brev(x)), SCALAR_BITS); }
  scalar popcount(scalar x) { return __popc((uscalar)x); }
  wide_scalar upsample(scalar high, uscalar low) { return (ulong)high << SCALAR_BITS | low; }
for scalar in long ulong:
  scalar clz(scalar x) { return __clzll(x); }
  scalar ctz(scalar x) { return __clzll(__brevll(x)); }
  scalar popcount(scalar x) { return __popcll(x); }
for scalar in int uint:
  scalar rotate(scalar x, scalar by) { return __funnelshift_l(x, x, by); }
for scalar in char uchar short ushort long ulong:
  scalar rotate(scalar x, scalar by) {
    return (uscalar)x << (by & (SCALAR_BITS - 1)) | (uscalar)x >> ((0 - (uscalar)by) & (SCALAR_BITS - 1));
  }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
