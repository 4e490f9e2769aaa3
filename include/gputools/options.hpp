#ifndef GPUTOOLS_OPTIONS_HPP
#define GPUTOOLS_OPTIONS_HPP

#include <array>
#include <charconv>
#include <concepts>
#include <filesystem>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace gputools {

/// What a source is written in.
enum class Language {
  opencl_c,  ///< OpenCL C, on either back end. It is version 1.2 unless a `-cl-std` flag says otherwise.
  cuda_cpp,  ///< CUDA C++, on CUDA alone.
  native,    ///< Whatever the back end's own compiler takes, untranslated.
};

namespace detail {

/// An expression of OpenCL C and C++ that has exactly this value and type.
template <class T>
std::string exact_literal(T number) {
  const std::string suffix = std::same_as<T, float> ? "f" : "";
  const T largest = (std::numeric_limits<T>::max)();
  if (number >= -largest && number <= largest) {
    std::array<char, 32> room{};
    const std::string digits(room.data(), std::to_chars(room.data(), &room.back(), number, std::chars_format::hex).ptr);
    return digits[0] == '-' ? "(-0x" + digits.substr(1) + suffix + ')' : "0x" + digits + suffix;
  }
  const char* dividend = number < 0 ? "(-1.0" : "(0.0";
  return (number > 0 ? "(1.0" : dividend) + suffix + "/0.0" + suffix + ')';
}

}  // namespace detail

/// A macro that is defined before the source's first line.
struct Define {
  /// Defines `macro` as `text`.
  Define(std::string macro, std::string text = "1") : name(std::move(macro)), value(std::move(text)) {}

  /// Defines `macro` as a decimal integer.
  template <std::integral T>
  Define(std::string macro, T number) : name(std::move(macro)), value(std::to_string(+number)) {}

  /// Defines `macro` as exactly this `float` or `double`, and of that type.
  template <class T>
    requires std::same_as<T, float> || std::same_as<T, double>
  Define(std::string macro, T number) : name(std::move(macro)), value(detail::exact_literal(number)) {}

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
  /// Instances of CUDA C++ kernel templates to build, such as `scale<float, 4>`. Each text is that kernel's name.
  std::vector<std::string> instances{};
};

}  // namespace gputools

#endif
