#ifndef GPUTOOLS_DETAIL_SUPPORT_COLD_CODE_HPP
#define GPUTOOLS_DETAIL_SUPPORT_COLD_CODE_HPP

// Every user compiles the code that builds kernels, which seldom runs. Between these two macros GCC optimises lightly,
// in half the time. They go after a file's includes, as nothing between them is inlined into other code.
#if defined(__GNUC__) && __GNUC__ >= 12 && defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__CUDACC__)
#define GPUTOOLS_BEGIN_COLD_CODE _Pragma("GCC push_options") _Pragma("GCC optimize(\"Og\")")
#define GPUTOOLS_END_COLD_CODE _Pragma("GCC pop_options")
#else
#define GPUTOOLS_BEGIN_COLD_CODE
#define GPUTOOLS_END_COLD_CODE
#endif

#endif
