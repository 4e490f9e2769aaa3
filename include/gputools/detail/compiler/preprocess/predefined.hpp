#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_PREDEFINED_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_PREDEFINED_HPP

#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/features.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/options.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail {

/// The macros of every version of OpenCL C. The sampler values are those of abi.hpp.
inline constexpr std::string_view predefined_macros = R"cl(
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define CL_VERSION_2_0 200
#define CL_VERSION_3_0 300
#define __ENDIAN_LITTLE__ 1
#define __LITTLE_ENDIAN__ 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ 1234
#define __LP64__ 1
#define __SIZEOF_POINTER__ 8
#define __IMAGE_SUPPORT__ 1
#define __STDC__ 1
#define __STDC_VERSION__ 199901L
#define NULL ((void*)0)
#define __kernel_exec(X,T) __kernel __attribute__((work_group_size_hint(X,1,1))) __attribute__((vec_type_hint(T)))
#define kernel_exec(X,T) __kernel_exec(X,T)

#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-127-1)
#define SCHAR_MAX 127
#define SCHAR_MIN (-127-1)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32767-1)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647-1)
#define UINT_MAX 0xffffffff
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-0x7fffffffffffffffL-1)
#define ULONG_MAX 0xffffffffffffffffUL

#define MAXFLOAT 0x1.fffffep127f
#define HUGE_VALF (__builtin_inff())
#define HUGE_VAL (__builtin_inf())
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#define FP_ILOGB0 (-2147483647-1)
#define FP_ILOGBNAN 2147483647
#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_10_EXP +38
#define FLT_MAX_EXP +128
#define FLT_MIN_10_EXP -37
#define FLT_MIN_EXP -125
#define FLT_RADIX 2
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1.0p-126f
#define FLT_EPSILON 0x1.0p-23f
#define DBL_DIG 15
#define DBL_MANT_DIG 53
#define DBL_MAX_10_EXP +308
#define DBL_MAX_EXP +1024
#define DBL_MIN_10_EXP -307
#define DBL_MIN_EXP -1021
#define DBL_RADIX 2
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1.0p-1022
#define DBL_EPSILON 0x1.0p-52

#define M_E_F 2.718281828459045f
#define M_LOG2E_F 1.4426950408889634f
#define M_LOG10E_F 0.4342944819032518f
#define M_LN2_F 0.6931471805599453f
#define M_LN10_F 2.302585092994046f
#define M_PI_F 3.141592653589793f
#define M_PI_2_F 1.5707963267948966f
#define M_PI_4_F 0.7853981633974483f
#define M_1_PI_F 0.3183098861837907f
#define M_2_PI_F 0.6366197723675814f
#define M_2_SQRTPI_F 1.1283791670955126f
#define M_SQRT2_F 1.4142135623730951f
#define M_SQRT1_2_F 0.7071067811865476f

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#define HALF_DIG 3
#define HALF_MANT_DIG 11
#define HALF_MAX_10_EXP +4
#define HALF_MAX_EXP +16
#define HALF_MIN_10_EXP -4
#define HALF_MIN_EXP -13
#define HALF_RADIX 2
#define HALF_MAX 0x1.ffcp15h
#define HALF_MIN 0x1.0p-14h
#define HALF_EPSILON 0x1.0p-10h

#define M_E_H 2.718281828459045h
#define M_LOG2E_H 1.4426950408889634h
#define M_LOG10E_H 0.4342944819032518h
#define M_LN2_H 0.6931471805599453h
#define M_LN10_H 2.302585092994046h
#define M_PI_H 3.141592653589793h
#define M_PI_2_H 1.5707963267948966h
#define M_PI_4_H 0.7853981633974483h
#define M_1_PI_H 0.3183098861837907h
#define M_2_PI_H 0.6366197723675814h
#define M_2_SQRTPI_H 1.1283791670955126h
#define M_SQRT2_H 1.4142135623730951h
#define M_SQRT1_2_H 0.7071067811865476h

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define CLK_NORMALIZED_COORDS_FALSE 0
#define CLK_NORMALIZED_COORDS_TRUE 1
#define CLK_ADDRESS_NONE 0
#define CLK_ADDRESS_CLAMP_TO_EDGE 2
#define CLK_ADDRESS_CLAMP 4
#define CLK_ADDRESS_REPEAT 6
#define CLK_ADDRESS_MIRRORED_REPEAT 8
#define CLK_FILTER_NEAREST 0x10
#define CLK_FILTER_LINEAR 0x20

#define CLK_R 0x10B0
#define CLK_A 0x10B1
#define CLK_RG 0x10B2
#define CLK_RA 0x10B3
#define CLK_RGB 0x10B4
#define CLK_RGBA 0x10B5
#define CLK_BGRA 0x10B6
#define CLK_ARGB 0x10B7
#define CLK_INTENSITY 0x10B8
#define CLK_LUMINANCE 0x10B9
#define CLK_Rx 0x10BA
#define CLK_RGx 0x10BB
#define CLK_RGBx 0x10BC
#define CLK_SNORM_INT8 0x10D0
#define CLK_SNORM_INT16 0x10D1
#define CLK_UNORM_INT8 0x10D2
#define CLK_UNORM_INT16 0x10D3
#define CLK_UNORM_SHORT_565 0x10D4
#define CLK_UNORM_SHORT_555 0x10D5
#define CLK_UNORM_INT_101010 0x10D6
#define CLK_SIGNED_INT8 0x10D7
#define CLK_SIGNED_INT16 0x10D8
#define CLK_SIGNED_INT32 0x10D9
#define CLK_UNSIGNED_INT8 0x10DA
#define CLK_UNSIGNED_INT16 0x10DB
#define CLK_UNSIGNED_INT32 0x10DC
#define CLK_HALF_FLOAT 0x10DD
#define CLK_FLOAT 0x10DE
)cl";

/// Those that OpenCL C 2.0 adds.
inline constexpr std::string_view predefined_macros_2_0 = R"cl(
#define CLK_IMAGE_MEM_FENCE 4
#define ATOMIC_VAR_INIT(x) (x)
#define ATOMIC_FLAG_INIT 0
)cl";

/// What follows `name` on its line of `definitions`, or empty.
inline std::string_view definition_in(std::string_view definitions, std::string_view name) {
  for (std::size_t at = definitions.find(name); at != std::string_view::npos; at = definitions.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if (definitions.substr(0, at).ends_with("#define ") && !is_name_character(definitions[end])) {
      return definitions.substr(end, definitions.find('\n', end) - end);
    }
  }
  return {};
}

/// What follows `name` in its `#define`, if OpenCL C predefines it on a device with these `extensions` and features;
/// otherwise empty.
inline std::string predefined_macro(std::string_view name, const BuildOptions& options, std::string_view extensions) {
  if (name.starts_with("cl_") || name.starts_with("__opencl_c_")) return is_listed(name, extensions) ? " 1" : "";
  if (name[0] >= 'a' && name != "kernel_exec") return {};
  const int version = language_version(options);
  if (name == "__OPENCL_C_VERSION__") return concat({' ', version});
  if (name == "__OPENCL_VERSION__") return concat({' ', std::max(version, 120)});
  // Sources choose their code for NVIDIA by these. CUDA has the extension too, so it takes the same branches.
  if (name == "__NV_CL_C_VERSION" || name == "__NVPTX__" || name == "__PTX__") {
    return is_listed("cl_nv_pragma_unroll", extensions) ? concat({' ', name.ends_with("VERSION") ? version : 1}) : "";
  }
  if (name == "__FAST_RELAXED_MATH__") return has_build_flag(options, "-cl-fast-relaxed-math") ? " 1" : "";
  const std::string_view always = definition_in(predefined_macros, name);
  return std::string(always.empty() && version >= 200 ? definition_in(predefined_macros_2_0, name) : always);
}

}  // namespace gputools::detail

#endif
