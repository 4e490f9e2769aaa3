#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_PREDEFINED_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_PREDEFINED_HPP

#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/options.hpp>

#include <cstddef>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// The extensions that work on CUDA, and so have a macro there.
inline constexpr std::string_view translated_extensions =
    "cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
    "cl_khr_int64_extended_atomics cl_khr_3d_image_writes";

/// Each definition follows a semicolon. The sampler values are those of abi.hpp.
inline constexpr std::string_view predefined_macros =
    ";__OPENCL_VERSION__ 120;CL_VERSION_1_0 100;CL_VERSION_1_1 110;CL_VERSION_1_2 120;__ENDIAN_LITTLE__ 1"
    ";__IMAGE_SUPPORT__ 1;__STDC__ 1;__STDC_VERSION__ 199901L;NULL ((void*)0)"
    ";__kernel_exec(X,T) __kernel __attribute__((work_group_size_hint(X,1,1))) __attribute__((vec_type_hint(T)))"
    ";kernel_exec(X,T) __kernel_exec(X,T)"
    ";CHAR_BIT 8;CHAR_MAX 127;CHAR_MIN (-127-1);SCHAR_MAX 127;SCHAR_MIN (-127-1);UCHAR_MAX 255;SHRT_MAX 32767"
    ";SHRT_MIN (-32767-1);USHRT_MAX 65535;INT_MAX 2147483647;INT_MIN (-2147483647-1);UINT_MAX 0xffffffff"
    ";LONG_MAX 0x7fffffffffffffffL;LONG_MIN (-0x7fffffffffffffffL-1);ULONG_MAX 0xffffffffffffffffUL"
    ";MAXFLOAT 0x1.fffffep127f;HUGE_VALF (__builtin_inff());HUGE_VAL (__builtin_inf());INFINITY (__builtin_inff())"
    ";NAN (__builtin_nanf(\"\"));FP_ILOGB0 (-2147483647-1);FP_ILOGBNAN 2147483647"
    ";FLT_DIG 6;FLT_MANT_DIG 24;FLT_MAX_10_EXP +38;FLT_MAX_EXP +128;FLT_MIN_10_EXP -37;FLT_MIN_EXP -125;FLT_RADIX 2"
    ";FLT_MAX 0x1.fffffep127f;FLT_MIN 0x1.0p-126f;FLT_EPSILON 0x1.0p-23f"
    ";DBL_DIG 15;DBL_MANT_DIG 53;DBL_MAX_10_EXP +308;DBL_MAX_EXP +1024;DBL_MIN_10_EXP -307;DBL_MIN_EXP -1021"
    ";DBL_RADIX 2;DBL_MAX 0x1.fffffffffffffp1023;DBL_MIN 0x1.0p-1022;DBL_EPSILON 0x1.0p-52"
    ";M_E_F 2.718281828459045f;M_LOG2E_F 1.4426950408889634f;M_LOG10E_F 0.4342944819032518f"
    ";M_LN2_F 0.6931471805599453f;M_LN10_F 2.302585092994046f;M_PI_F 3.141592653589793f"
    ";M_PI_2_F 1.5707963267948966f;M_PI_4_F 0.7853981633974483f;M_1_PI_F 0.3183098861837907f"
    ";M_2_PI_F 0.6366197723675814f;M_2_SQRTPI_F 1.1283791670955126f;M_SQRT2_F 1.4142135623730951f"
    ";M_SQRT1_2_F 0.7071067811865476f"
    ";M_E 2.718281828459045;M_LOG2E 1.4426950408889634;M_LOG10E 0.4342944819032518;M_LN2 0.6931471805599453"
    ";M_LN10 2.302585092994046;M_PI 3.141592653589793;M_PI_2 1.5707963267948966;M_PI_4 0.7853981633974483"
    ";M_1_PI 0.3183098861837907;M_2_PI 0.6366197723675814;M_2_SQRTPI 1.1283791670955126;M_SQRT2 1.4142135623730951"
    ";M_SQRT1_2 0.7071067811865476"
    ";CLK_LOCAL_MEM_FENCE 1;CLK_GLOBAL_MEM_FENCE 2;CLK_NORMALIZED_COORDS_FALSE 0;CLK_NORMALIZED_COORDS_TRUE 1"
    ";CLK_ADDRESS_NONE 0;CLK_ADDRESS_CLAMP_TO_EDGE 2;CLK_ADDRESS_CLAMP 4;CLK_ADDRESS_REPEAT 6"
    ";CLK_ADDRESS_MIRRORED_REPEAT 8;CLK_FILTER_NEAREST 0x10;CLK_FILTER_LINEAR 0x20"
    ";CLK_R 0x10B0;CLK_A 0x10B1;CLK_RG 0x10B2;CLK_RA 0x10B3;CLK_RGB 0x10B4;CLK_RGBA 0x10B5;CLK_BGRA 0x10B6"
    ";CLK_ARGB 0x10B7;CLK_INTENSITY 0x10B8;CLK_LUMINANCE 0x10B9;CLK_Rx 0x10BA;CLK_RGx 0x10BB;CLK_RGBx 0x10BC"
    ";CLK_SNORM_INT8 0x10D0;CLK_SNORM_INT16 0x10D1;CLK_UNORM_INT8 0x10D2;CLK_UNORM_INT16 0x10D3"
    ";CLK_UNORM_SHORT_565 0x10D4;CLK_UNORM_SHORT_555 0x10D5;CLK_UNORM_INT_101010 0x10D6;CLK_SIGNED_INT8 0x10D7"
    ";CLK_SIGNED_INT16 0x10D8;CLK_SIGNED_INT32 0x10D9;CLK_UNSIGNED_INT8 0x10DA;CLK_UNSIGNED_INT16 0x10DB"
    ";CLK_UNSIGNED_INT32 0x10DC;CLK_HALF_FLOAT 0x10DD;CLK_FLOAT 0x10DE;";

/// What follows `name` in its `#define`, if OpenCL C 1.2 predefines it; otherwise empty.
inline std::string_view predefined_macro(std::string_view name, const BuildOptions& options,
                                         std::string_view extensions) {
  if (name.starts_with("cl_")) return is_listed(name, extensions) ? " 1" : "";
  if (name[0] >= 'a' && name != "kernel_exec") return {};
  if (name == "__OPENCL_C_VERSION__") return has_build_flag(options, "-cl-std=CL1.1") ? " 110" : " 120";
  if (name == "__FAST_RELAXED_MATH__") return has_build_flag(options, "-cl-fast-relaxed-math") ? " 1" : "";
  constexpr std::string_view table = predefined_macros;
  for (std::size_t at = table.find(name); at != std::string_view::npos; at = table.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if (table[at - 1] == ';' && !is_name_character(table[end])) return table.substr(end, table.find(';', end) - end);
  }
  return {};
}

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
