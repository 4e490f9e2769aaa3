#ifndef GPUTOOLS_BACKEND_SOURCE_HPP
#define GPUTOOLS_BACKEND_SOURCE_HPP

#include <gputools/options.hpp>

#include <cstdint>
#include <string>

namespace gputools::backend {

/// A program to compile.
struct Source {
  std::string text{};      ///< UTF-8 or another superset of ASCII, with `\n` after every line and no NUL.
  std::string name{};      ///< What messages call it: the file's path, or `<source>`.
  std::string folder{};    ///< The absolute folder of its file; empty if it has none.
  BuildOptions options{};  ///< One flag to a string; `-D` and `-I` moved to their fields; folders absolute.
  bool quick = false;      ///< Whether a short build matters more than fast code.
};

/// A place where a build looked for an included file.
struct Dependency {
  std::string path{};        ///< Absolute.
  bool found = false;        ///< Whether a file was there.
  std::uint64_t digest = 0;  ///< A checksum of its bytes, if so.
};

}  // namespace gputools::backend

#endif
