#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_OUTLINE_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_OUTLINE_HPP

#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/lexed_file.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstdint>
#include <string_view>

namespace gputools::detail {

/// What keeps a file from being read twice.
struct Outline {
  std::string_view guard{};  ///< The macro of an `#ifndef`, `#define`, `#endif` around the whole file.
  bool once = false;         ///< Whether it has a `#pragma once`.
  bool always_once = false;  ///< Whether no conditional surrounds that.
};

/// The first token after a directive's name, such as the macro that it sets; or empty.
inline std::string_view first_operand(const LexedFile& file, const Part& part) {
  return part.first == part.last ? "" : file.tokens[part.first].text;
}

inline bool is_pragma_once(const LexedFile& file, const Part& part) {
  return part.directive == Directive::pragma && first_operand(file, part) == "once";
}

/// The macro that `part` tests as an include guard does, or empty.
///
///     guard: "#" "ifndef" identifier | "#" "if" "!" "defined" (identifier | "(" identifier ")")
inline std::string_view wanted_undefined(const LexedFile& file, const Part& part) {
  if (part.directive == Directive::ifndef) return first_operand(file, part);
  const Tokens words = file.tokens_of(part);
  if (part.directive != Directive::if_true || words.size() < 3 || words[0].text != "!" || words[1].text != "defined") {
    return {};
  }
  if (words.size() == 3) return words[2].text;
  return words.size() == 5 && words[2].text == "(" ? words[3].text : "";
}

/// Throws a BuildError that names `name` for an unpaired conditional, which would spill into the file that includes it.
inline Outline outline_of(const LexedFile& file, std::string_view name) {
  Outline outline;
  const std::string_view tested = file.parts.empty() ? "" : wanted_undefined(file, file.parts[0]);
  bool wrapped = !tested.empty() && file.parts.back().directive == Directive::endif;
  bool defines_guard = false;
  List<std::uint32_t> open;  // The lines of the conditionals around this part.
  for (const Part& part : file.parts) {
    if (part.ends_branch() && open.empty()) fail_in_source(name, part.line, {"this directive has no #if"});
    if (part.ends_branch() && open.size() == 1 && &part != &file.parts.back()) wrapped = false;
    if (part.opens_conditional()) open.push_back(part.line);
    if (part.directive == Directive::endif) open.pop_back();
    if (part.directive == Directive::define && open.size() == 1 && first_operand(file, part) == tested) {
      defines_guard = true;
    }
    if (is_pragma_once(file, part)) {
      outline.once = true;
      outline.always_once = outline.always_once || open.empty();
    }
  }
  if (!open.empty()) fail_in_source(name, open.back(), {"this #if has no #endif"});
  if (wrapped && defines_guard) outline.guard = tested;
  return outline;
}

}  // namespace gputools::detail

#endif
