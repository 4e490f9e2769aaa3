#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_CUDA_HEADERS_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_CUDA_HEADERS_HPP

// C's headers for CUDA C++. nvcc takes them from the host's compiler, and NVRTC has none.

#include <array>
#include <string_view>

namespace gputools::detail {

struct StandardHeader {
  const char* c_name;
  const char* cpp_name;
  std::string_view text;
};

/// Goes before each header's text. The toolkit's `cuda/std` has the same macros, in other spellings.
inline constexpr std::string_view standard_header_start = "#pragma nv_diag_suppress 47\n";

inline constexpr std::string_view stddef_header = R"cu(
#ifndef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))
#endif
namespace std {
using ::ptrdiff_t;
using ::size_t;
typedef decltype(nullptr) nullptr_t;
}
)cu";

/// The 64-bit types are `long long`, as they are in `cuda/std/cstdint`.
inline constexpr std::string_view stdint_header = R"cu(
#define GPUTOOLS_PAIR(name, type) \
  typedef signed type name;       \
  typedef unsigned type u##name;  \
  namespace std { using ::name; using ::u##name; }
#define GPUTOOLS_WIDTH(bits, type) \
  GPUTOOLS_PAIR(int##bits##_t, type) GPUTOOLS_PAIR(int_least##bits##_t, type) GPUTOOLS_PAIR(int_fast##bits##_t, type)
GPUTOOLS_WIDTH(8, char)
GPUTOOLS_WIDTH(16, short)
GPUTOOLS_WIDTH(32, int)
GPUTOOLS_WIDTH(64, long long)
GPUTOOLS_PAIR(intptr_t, long long)
GPUTOOLS_PAIR(intmax_t, long long)
#undef GPUTOOLS_PAIR
#undef GPUTOOLS_WIDTH
namespace std { using ::size_t; }
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX 9223372036854775807LL
#define UINT64_MAX 18446744073709551615ULL
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
#define INT8_C(x) x
#define UINT8_C(x) x
#define INT16_C(x) x
#define UINT16_C(x) x
#define INT32_C(x) x
#define UINT32_C(x) x##U
#define INT64_C(x) x##LL
#define UINT64_C(x) x##ULL
#define INTMAX_C(x) x##LL
#define UINTMAX_C(x) x##ULL
)cu";

inline constexpr std::string_view limits_header = R"cu(
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#if '\xff' > 0
#define CHAR_MIN 0
#define CHAR_MAX UCHAR_MAX
#else
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#endif
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#ifdef __LP64__
#define LONG_MAX 9223372036854775807L
#else
#define LONG_MAX 2147483647L
#endif
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX (LONG_MAX * 2UL + 1)
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
)cu";

inline constexpr std::string_view float_header = R"cu(
#define FLT_RADIX 2
#define FLT_EVAL_METHOD 0
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_DECIMAL_DIG 9
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_TRUE_MIN 1.40129846e-45F
#define FLT_MIN 1.17549435e-38F
#define FLT_MAX 3.40282347e+38F
#define FLT_EPSILON 1.19209290e-7F
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_DECIMAL_DIG 17
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_TRUE_MIN 4.9406564584124654e-324
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
#define DBL_EPSILON 2.2204460492503131e-16
)cu";

/// NVRTC has the functions already, but not in `std`.
inline constexpr std::string_view math_header = R"cu(
#define INFINITY (1.0f / 0.0f)
#define NAN (0.0f / 0.0f)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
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
#define GPUTOOLS_USE(name) using ::name; using ::name##f;
#define GPUTOOLS_USE6(a, b, c, d, e, f) \
  GPUTOOLS_USE(a) GPUTOOLS_USE(b) GPUTOOLS_USE(c) GPUTOOLS_USE(d) GPUTOOLS_USE(e) GPUTOOLS_USE(f)
namespace std {
GPUTOOLS_USE6(sin, cos, tan, asin, acos, atan)
GPUTOOLS_USE6(sinh, cosh, tanh, asinh, acosh, atanh)
GPUTOOLS_USE6(exp, exp2, expm1, log, log2, log10)
GPUTOOLS_USE6(log1p, logb, ilogb, frexp, ldexp, scalbn)
GPUTOOLS_USE6(pow, sqrt, cbrt, hypot, atan2, fma)
GPUTOOLS_USE6(erf, erfc, tgamma, lgamma, fabs, fdim)
GPUTOOLS_USE6(ceil, floor, trunc, round, rint, nearbyint)
GPUTOOLS_USE6(lround, llround, lrint, llrint, fmin, fmax)
GPUTOOLS_USE6(fmod, modf, remainder, remquo, copysign, nextafter)
using ::abs; using ::isfinite; using ::isinf; using ::isnan; using ::signbit;
}
#undef GPUTOOLS_USE
#undef GPUTOOLS_USE6
)cu";

/// `assert` and `printf` are built in, so their headers have nothing to add.
inline constexpr std::array<StandardHeader, 7> standard_headers{
    {{"stddef.h", "cstddef", stddef_header},
     {"stdint.h", "cstdint", stdint_header},
     {"limits.h", "climits", limits_header},
     {"float.h", "cfloat", float_header},
     {"math.h", "cmath", math_header},
     {"assert.h", "cassert", ""},
     {"stdio.h", "cstdio", "namespace std { using ::printf; }\n"}}};

}  // namespace gputools::detail

#endif
