#ifndef GPUTOOLS_DETAIL_COMPILER_COMPILER_HPP
#define GPUTOOLS_DETAIL_COMPILER_COMPILER_HPP

// The whole compiler, as the back ends include it.
//
// Every header-only user compiles this code, and it seldom runs. So GCC optimises it only lightly, which takes 3
// seconds, about a tenth, off benchmarks/library/compile_time/full.cpp at -O2. Nothing so compiled is inlined into
// other code, so every header that the compiler shares with the rest of a program comes first. .ci/layers.py checks
// that.

#include <gputools/backend/signature.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/detail/support/hash.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/on_exit.hpp>
#include <gputools/detail/support/read_file.hpp>
#include <gputools/detail/support/table.hpp>
#include <gputools/error.hpp>
#include <gputools/half.hpp>
#include <gputools/options.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#if defined(__GNUC__) && __GNUC__ >= 12 && defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__CUDACC__)
#define GPUTOOLS_DETAIL_OPTIMIZES_LIGHTLY
#pragma GCC push_options
#pragma GCC optimize("Og")
#endif

#include <gputools/detail/compiler/builtins/opencl_supplement.hpp>
#include <gputools/detail/compiler/check/program.hpp>
#include <gputools/detail/compiler/hints.hpp>
#include <gputools/detail/compiler/preprocess/cuda_headers.hpp>
#include <gputools/detail/compiler/preprocess/driver_log.hpp>
#include <gputools/detail/compiler/preprocess/driver_text.hpp>
#include <gputools/detail/compiler/preprocess/nvcc_dialect.hpp>
#include <gputools/detail/compiler/preprocess/scan.hpp>
#include <gputools/detail/compiler/translate.hpp>

#ifdef GPUTOOLS_DETAIL_OPTIMIZES_LIGHTLY
#undef GPUTOOLS_DETAIL_OPTIMIZES_LIGHTLY
#pragma GCC pop_options
#endif

#endif
