#ifndef GPUTOOLS_VERSION_HPP
#define GPUTOOLS_VERSION_HPP

#include <string_view>

#define GPUTOOLS_VERSION_MAJOR 0  ///< The release's first number.
#define GPUTOOLS_VERSION_MINOR 2  ///< The release's second number.
#define GPUTOOLS_VERSION_PATCH 0  ///< The release's third number.

/// Everything that a program uses. What is in `gputools::detail` may change in any release.
namespace gputools {

/// The release, as `major.minor.patch`.
inline constexpr std::string_view version = "0.2.0";

}  // namespace gputools

#endif
