#ifndef GPUTOOLS_OPTIONS_HPP
#define GPUTOOLS_OPTIONS_HPP

#include <concepts>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace gputools {

/// What a source is written in.
enum class Language {
  opencl_c,  ///< OpenCL C 1.2, on either back end.
  cuda_cpp,  ///< CUDA C++, on CUDA alone.
  native,    ///< Whatever the back end's own compiler takes, untranslated.
};

/// A macro that is defined before the source's first line.
struct Define {
  /// Defines `macro` as `text`.
  Define(std::string macro, std::string text = "1") : name(std::move(macro)), value(std::move(text)) {}

  /// Defines `macro` as a decimal integer.
  template <std::integral T>
  Define(std::string macro, T number) : name(std::move(macro)), value(std::to_string(+number)) {}

  std::string name;   ///< The macro's name, with its parameter list if it has one.
  std::string value;  ///< What it expands to.
};

/// How to build a source. Every field may be left out.
struct BuildOptions {
  Language language = Language::opencl_c;                      ///< What the source is written in.
  std::vector<Define> defines{};                               ///< Macros.
  std::vector<std::filesystem::path> include_dirs{};           ///< Where `#include` looks, in order.
  std::vector<std::pair<std::string, std::string>> headers{};  ///< Files held in memory: name and text.
  std::vector<std::string> flags{};                            ///< Compiler flags, such as `-cl-mad-enable`.
};

}  // namespace gputools

#endif
