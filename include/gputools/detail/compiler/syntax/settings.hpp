#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_SETTINGS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_SETTINGS_HPP

// What OpenCL's compiler flags mean on CUDA. Those not named here permit what NVRTC does anyway, or may leave undone.

#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/options.hpp>

#include <string>
#include <string_view>
#include <vector>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

struct Settings {
  bool single_precision_constants = false;
  bool fast_math = false;
  bool exact_division = false;
  bool approximate_division = false;
  bool flush_denormals = false;
  bool silent = false;
  bool warnings_are_errors = false;
  bool unoptimized = false;
  bool contract = true;      ///< Cleared for the whole program by any `FP_CONTRACT OFF`.
  bool needs_cpp20 = false;  ///< Only C++20 can initialise a later member of a union.
  std::string_view register_limit{};
};

inline Settings read_settings(const BuildOptions& options) {
  Settings settings;
  settings.single_precision_constants = has_build_flag(options, "-cl-single-precision-constant");
  settings.fast_math = has_build_flag(options, "-cl-fast-relaxed-math");
  settings.exact_division = has_build_flag(options, "-cl-fp32-correctly-rounded-divide-sqrt");
  settings.approximate_division = !settings.exact_division && settings.fast_math;
  settings.flush_denormals = has_build_flag(options, "-cl-denorms-are-zero");
  settings.silent = has_build_flag(options, "-w");
  settings.warnings_are_errors = has_build_flag(options, "-Werror");
  settings.unoptimized = has_build_flag(options, "-cl-opt-disable");
  constexpr std::string_view register_flag = "-cl-nv-maxrregcount=";
  for (const std::string_view flag : options.flags) {
    if (flag.starts_with(register_flag)) settings.register_limit = flag.substr(register_flag.size());
  }
  return settings;
}

/// NVRTC's own warnings are off: they are about C++ that the user did not write.
inline std::vector<std::string> nvrtc_flags(const Settings& settings) {
  std::vector<std::string> flags;
  const auto add = [&](const char* flag, std::string_view value) { flags.push_back(concat({flag, value})); };
  add("--device-as-default-execution-space", "");
  add("--disable-warnings", "");
  add("--std=c++", settings.needs_cpp20 ? "20" : "17");
  add("--prec-div=", settings.exact_division ? "true" : "false");
  add("--prec-sqrt=", settings.exact_division ? "true" : "false");
  add("--ftz=", settings.flush_denormals ? "true" : "false");
  add("--fmad=", settings.contract ? "true" : "false");
  if (settings.unoptimized) add("--ptxas-options=", "-O0");
  if (!settings.register_limit.empty()) add("--maxrregcount=", settings.register_limit);
  return flags;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
