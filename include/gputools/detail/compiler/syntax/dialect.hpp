#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_DIALECT_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_DIALECT_HPP

#include <gputools/detail/compiler/text/features.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/options.hpp>

namespace gputools::detail::syntax {

/// What the build's flags change in the language.
struct Dialect {
  int version = 120;  ///< As `__OPENCL_C_VERSION__` gives it.
  bool single_precision_constants = false;
  bool approximate_division = false;
  bool silent = false;
  bool warnings_are_errors = false;
};

/// The end of a message about what OpenCL C 1.2 lacks.
inline constexpr const char* needs_version_2 = "; it needs -cl-std=CL2.0 or -cl-std=CL3.0";

inline Dialect dialect_of(const BuildOptions& options) {
  return {.version = language_version(options),
          .single_precision_constants = has_build_flag(options, "-cl-single-precision-constant"),
          .approximate_division = has_build_flag(options, "-cl-fast-relaxed-math") &&
                                  !has_build_flag(options, "-cl-fp32-correctly-rounded-divide-sqrt"),
          .silent = has_build_flag(options, "-w"),
          .warnings_are_errors = has_build_flag(options, "-Werror")};
}

}  // namespace gputools::detail::syntax

#endif
