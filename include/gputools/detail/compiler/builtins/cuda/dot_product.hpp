#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_DOT_PRODUCT_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_DOT_PRODUCT_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// cl_khr_integer_dot_product. The instruction needs sm_61.
inline constexpr std::string_view dot_product = R"cuda(
int _dot_bytes(uint p, bool p_is_signed, uint q, bool q_is_signed) {
  int r = 0;
  if (__CUDA_ARCH__ < 610) {
    for (int k = 0; k < 32; k += 8)
      r += (p_is_signed ? (signed char)(p >> k) : (uchar)(p >> k)) *
           (q_is_signed ? (signed char)(q >> k) : (uchar)(q >> k));
  } else if (p_is_signed) {
    if (q_is_signed) asm("dp4a.s32.s32 %0, %1, %2, 0;" : "=r"(r) : "r"(p), "r"(q));
    else asm("dp4a.s32.u32 %0, %1, %2, 0;" : "=r"(r) : "r"(p), "r"(q));
  } else {
    if (q_is_signed) asm("dp4a.u32.s32 %0, %1, %2, 0;" : "=r"(r) : "r"(p), "r"(q));
    else asm("dp4a.u32.u32 %0, %1, %2, 0;" : "=r"(r) : "r"(p), "r"(q));
  }
  return r;
}

uint dot_4x8packed_uu_uint(uint p, uint q) { return cl::_dot_bytes(p, false, q, false); }
int dot_4x8packed_ss_int(uint p, uint q) { return cl::_dot_bytes(p, true, q, true); }
int dot_4x8packed_us_int(uint p, uint q) { return cl::_dot_bytes(p, false, q, true); }
int dot_4x8packed_su_int(uint p, uint q) { return cl::_dot_bytes(p, true, q, false); }

uint dot_acc_sat_4x8packed_uu_uint(uint p, uint q, uint sum) {
  return cl::add_sat<uint>(cl::dot_4x8packed_uu_uint(p, q), sum);
}
int dot_acc_sat_4x8packed_ss_int(uint p, uint q, int sum) {
  return cl::add_sat<int>(cl::dot_4x8packed_ss_int(p, q), sum);
}
int dot_acc_sat_4x8packed_us_int(uint p, uint q, int sum) {
  return cl::add_sat<int>(cl::dot_4x8packed_us_int(p, q), sum);
}
int dot_acc_sat_4x8packed_su_int(uint p, uint q, int sum) {
  return cl::add_sat<int>(cl::dot_4x8packed_su_int(p, q), sum);
}

for scalar in char uchar, n in 4:
  uint _packed(gentype p) {
    union { gentype bytes; uint word; } both = {p};
    return both.word;
  }
uint dot(uchar4 p, uchar4 q) { return cl::dot_4x8packed_uu_uint(cl::_packed<uchar4>(p), cl::_packed<uchar4>(q)); }
int dot(char4 p, char4 q) { return cl::dot_4x8packed_ss_int(cl::_packed<char4>(p), cl::_packed<char4>(q)); }
int dot(uchar4 p, char4 q) { return cl::dot_4x8packed_us_int(cl::_packed<uchar4>(p), cl::_packed<char4>(q)); }
int dot(char4 p, uchar4 q) { return cl::dot_4x8packed_su_int(cl::_packed<char4>(p), cl::_packed<uchar4>(q)); }

uint dot_acc_sat(uchar4 p, uchar4 q, uint sum) {
  return cl::dot_acc_sat_4x8packed_uu_uint(cl::_packed<uchar4>(p), cl::_packed<uchar4>(q), sum);
}
int dot_acc_sat(char4 p, char4 q, int sum) {
  return cl::dot_acc_sat_4x8packed_ss_int(cl::_packed<char4>(p), cl::_packed<char4>(q), sum);
}
int dot_acc_sat(uchar4 p, char4 q, int sum) {
  return cl::dot_acc_sat_4x8packed_us_int(cl::_packed<uchar4>(p), cl::_packed<char4>(q), sum);
}
int dot_acc_sat(char4 p, uchar4 q, int sum) {
  return cl::dot_acc_sat_4x8packed_su_int(cl::_packed<char4>(p), cl::_packed<uchar4>(q), sum);
}
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
