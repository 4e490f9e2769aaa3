#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_FLAGS_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_FLAGS_HPP

#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>
#include <gputools/options.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace gputools::detail {

/// The compiler options of OpenCL C, besides `-D` and `-I`.
inline constexpr std::string_view opencl_flags =
    "-cl-single-precision-constant -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable "
    "-cl-strict-aliasing -cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
    "-cl-fast-relaxed-math -cl-kernel-arg-info -cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 -cl-std=CL3.0 "
    "-cl-uniform-work-group-size -cl-no-subgroup-ifp -g -w -Werror";

/// Whether normalised `options` hold `flag`.
inline bool has_build_flag(const BuildOptions& options, std::string_view flag) {
  for (const std::string& given : options.flags) {
    if (given == flag) return true;
  }
  return false;
}

/// Drops the blanks that start `text`, and returns them.
inline std::string_view take_blanks(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && (is_blank(text[count]) || text[count] == '\n')) ++count;
  const std::string_view blanks = text.substr(0, count);
  text.remove_prefix(count);
  return blanks;
}

/// Takes one word off `text`. Quotes group and are dropped, unless they are escaped, unclosed or a C character's.
inline std::string take_flag_word(std::string_view& text) {
  std::string word;
  char quote = 0;
  std::size_t at = 0;
  for (; at < text.size() && (quote != 0 || !(is_blank(text[at]) || text[at] == '\n')); ++at) {
    const char c = text[at];
    const std::string_view rest = text.substr(at + 1);
    const std::size_t character = rest.starts_with('\\') ? 2 : 1;
    if (c == '\\' && (rest.starts_with('"') || rest.starts_with('\'') || rest.starts_with(' '))) {
      word += text[++at];
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else if (quote == 0 && c == '\'' && word.ends_with('=') && rest.find(c, character) == character) {
      word += text.substr(at, character + 2);
      at += character + 1;
    } else if (quote == 0 && (c == '"' || c == '\'') && rest.find(c) != std::string_view::npos) {
      quote = c;
    } else {
      word += c;
    }
  }
  text.remove_prefix(at);
  return word;
}

/// Adds the words before the next flag to `value`: the rest of a path or a macro's value with unquoted blanks.
inline void take_rest_of_value(std::string_view& text, std::string& value) {
  for (auto blanks = take_blanks(text); !text.empty() && text[0] != '-'; blanks = take_blanks(text)) {
    if (!value.empty()) value += blanks;
    value += take_flag_word(text);
  }
}

inline void check_define(const Define& define) {
  const std::string_view name = define.name;
  std::size_t end = 0;
  while (end < name.size() && is_name_character(name[end])) ++end;
  bool valid = end > 0 && !is_decimal_digit(name[0]) && name.substr(0, end) != "defined";
  if (end < name.size()) valid = valid && name[end] == '(' && name.back() == ')';
  for (std::size_t at = end + 1; at + 1 < name.size(); ++at) {
    valid = valid && (is_name_character(name[at]) || name[at] == ',' || name[at] == ' ' || name[at] == '.');
  }
  if (!valid) {
    fail(ErrorCode::invalid_argument,
         {"defines: expected a macro's name, such as N or F(x), got ", string_literal(name)});
  }
  const std::string_view value = define.value;
  const std::size_t last = value.find_last_not_of(" \t");
  if (value.find_first_of(std::string_view("\n\r\0", 3)) != std::string_view::npos ||
      (last != std::string_view::npos && value[last] == '\\')) {
    fail(ErrorCode::invalid_argument,
         {"defines: the value of ", name, " must be one line, with no newline, NUL or final backslash"});
  }
}

inline void check_opencl_flag(const std::string& flag) {
  if (flag.starts_with("-cl-nv-") || is_listed(flag, opencl_flags)) return;
  throw BuildError(build_summary, concat({"error: ", string_literal(flag),
                                          " is not a flag of OpenCL C, which has -D, -I and ", opencl_flags}));
}

/// Takes the value of a `-D` or an `-I`, which starts as `value`. It may lie in the flag after `flags[index]`.
inline std::string take_value(std::string value, std::string_view& text, const std::vector<std::string>& flags,
                              std::size_t& index) {
  take_rest_of_value(text, value);
  if (value.empty() && text.empty() && index + 1 < flags.size()) {
    text = flags[++index];
    take_rest_of_value(text, value);
  }
  return value;
}

/// Adds the flags of `given` to `out`: one to a string, with macros and folders in their own fields.
inline void sort_flags(const BuildOptions& given, BuildOptions& out) {
  constexpr std::string_view long_include = "--include-path=";  // NVRTC's other name for -I.
  std::ptrdiff_t long_includes = 0;
  for (std::size_t index = 0; index < given.flags.size(); ++index) {
    std::string_view text = given.flags[index];
    for (take_blanks(text); !text.empty(); take_blanks(text)) {
      const std::string word = take_flag_word(text);
      const bool define = word.starts_with("-D");
      const bool is_long = given.language != Language::opencl_c && concat({word, '='}).starts_with(long_include);
      if (!define && !is_long && !word.starts_with("-I")) {
        if (word.empty()) continue;
        if (given.language == Language::opencl_c) check_opencl_flag(word);
        out.flags.push_back(word);
        continue;
      }
      const std::size_t name_size = std::min(is_long ? long_include.size() : 2, word.size());
      const std::string value = take_value(word.substr(name_size), text, given.flags, index);
      if (value.empty()) {
        fail(ErrorCode::invalid_argument, {"flags: expected ", define ? "a macro" : "a folder", " after ", word});
      }
      if (const std::size_t equals = value.find('='); define) {
        out.defines.push_back({value.substr(0, equals), equals == std::string::npos ? "1" : value.substr(equals + 1)});
      } else {
        out.include_dirs.emplace(is_long ? out.include_dirs.begin() + long_includes++ : out.include_dirs.end(), value);
      }
    }
  }
}

/// Gives `options` with one flag to a string, `-D` and `-I` moved to their fields, and every folder absolute.
/// Throws `invalid_argument` for a malformed macro, and a BuildError for a flag that OpenCL C lacks.
inline BuildOptions normalize(const BuildOptions& options) {
  if (options.language == Language::opencl_c && !options.instances.empty()) {
    fail(ErrorCode::invalid_argument,
         {"instances: OpenCL C has no templates; for ", options.instances[0], ", set language to Language::cuda_cpp"});
  }
  BuildOptions out = options;
  out.flags.clear();
  sort_flags(options, out);
  for (const Define& define : out.defines) check_define(define);
  for (std::filesystem::path& folder : out.include_dirs) {
    std::error_code error;
    std::filesystem::path absolute = std::filesystem::absolute(folder.empty() ? "." : folder, error);
    if (error) fail(ErrorCode::io, {"include_dirs: cannot find where ", folder.string(), " is: ", error.message()});
    folder = std::move(absolute);
  }
  return out;
}

/// The first of the normalised flags that may make a compiler read or write a file of its own accord; or empty.
/// It goes by their looks, so that it also holds for the flags of compilers to come.
inline std::string_view flag_that_names_file(const BuildOptions& options) {
  for (const std::string_view flag : options.flags) {
    for (const char* sign : {"/", "\\", "@", "includ", "imacros", "pch", "file", "optf", "time"}) {
      if (flag.find(sign) != std::string_view::npos) return flag;
    }
  }
  return {};
}

/// The macros of `options` as `#define` lines.
inline std::string define_lines(const BuildOptions& options) {
  std::string lines;
  for (const Define& define : options.defines) append(lines, {"#define ", define.name, ' ', define.value, '\n'});
  return lines;
}

}  // namespace gputools::detail

#endif
