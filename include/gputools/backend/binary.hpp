#ifndef GPUTOOLS_BACKEND_BINARY_HPP
#define GPUTOOLS_BACKEND_BINARY_HPP

#include <gputools/backend/signature.hpp>
#include <gputools/backend/source.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace gputools::backend {

/// What is known of a compiled program, apart from its code.
struct ModuleInfo {
  std::string target{};                    ///< What it runs on, such as `sm_90`.
  std::vector<KernelSignature> kernels{};  ///< In any order.
  std::string log{};                       ///< The compiler's warnings.
  std::vector<Dependency> dependencies{};  ///< Every place where an included file was sought.
  bool cacheable = true;                   ///< False if `dependencies` may be incomplete.
  std::string flags{};                     ///< What the driver must be told again when it loads the code.
};

/// A program to load.
struct Binary {
  std::string_view code{};           ///< What the driver takes.
  bool terminated = false;           ///< Whether a NUL may be read just past `code`.
  const ModuleInfo* info = nullptr;  ///< What was stored with it; null for a binary from elsewhere.
};

}  // namespace gputools::backend

#endif
