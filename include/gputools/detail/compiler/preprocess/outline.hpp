#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_OUTLINE_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_OUTLINE_HPP

#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// A directive that matters when files are pasted together.
struct Directive {
  enum class Kind : std::uint8_t { include, once, define, undefine, open, branch, close, line };

  Kind kind = Kind::include;
  std::size_t begin = 0;  ///< Its whole lines, as offsets into the file.
  std::size_t end = 0;
  std::uint32_t line = 0;
  std::uint32_t next_line = 0;
  HeaderName header{};       ///< What it includes.
  std::string_view word{};   ///< The macro that it sets, or that an `open` wants undefined; the name in a `#line`.
  std::uint32_t number = 0;  ///< The number in a `#line`.
};

/// A file's directives, with no conditional evaluated.
struct Outline {
  List<Directive> directives{};
  std::string_view guard{};  ///< The macro of an `#ifndef`, `#define`, `#endif` around the whole file.
  bool once = false;         ///< Whether it has a `#pragma once`.
  bool always_once = false;  ///< Whether no conditional surrounds that.
  bool ready = false;
};

/// The `X` of `!defined X` or `!defined(X)`, or empty.
inline std::string_view wanted_undefined(const List<Token>& words) {
  if (words.size() < 3 || words[0].text != "!" || words[1].text != "defined") return {};
  if (words.size() == 3) return words[2].text;
  return words.size() == 5 && words[2].text == "(" ? words[3].text : "";
}

/// Reads the directive whose `#` has been taken. Returns false if it does not matter.
inline bool read_directive(Lexer& lexer, Directive& directive) {
  using Kind = Directive::Kind;
  const std::string_view name = lexer.next().text;
  if (name == "include") {
    directive.header = lexer.take_header_name();
    return true;
  }
  List<Token> words;
  read_line(lexer, words);
  if (!words.empty()) directive.word = words[0].text;
  if (name == "define" || name == "undef") {
    directive.kind = name == "define" ? Kind::define : Kind::undefine;
  } else if (is_listed(name, "if ifdef ifndef")) {
    directive.kind = Kind::open;
    if (name != "ifndef") directive.word = wanted_undefined(words);
  } else if (is_listed(name, "elif else endif")) {
    directive.kind = name == "endif" ? Kind::close : Kind::branch;
  } else if (name == "line" && line_number(directive.word) != no_line_number) {
    directive.kind = Kind::line;
    directive.number = line_number(directive.word);
    directive.word = words.size() > 1 && words[1].kind == TokenKind::string ? words[1].text : "";
  } else {
    directive.kind = Kind::once;
    return name == "pragma" && directive.word == "once";
  }
  return true;
}

/// Checks that the conditionals pair up, and finds the guard. `wrapped`: the first and last directives are the ends.
inline void study_conditionals(Outline& outline, std::string_view name, bool wrapped) {
  using Kind = Directive::Kind;
  const List<Directive>& all = outline.directives;
  List<std::size_t> open;
  bool defines_guard = false;
  for (const Directive& directive : all) {
    const bool ends_branch = directive.kind == Kind::branch || directive.kind == Kind::close;
    if (ends_branch && open.empty()) fail_in_source(name, directive.line, {"this directive has no #if"});
    if (ends_branch && open.size() == 1 && &directive != &all.back()) wrapped = false;
    if (directive.kind == Kind::open) open.push_back(directive.line);
    if (directive.kind == Kind::close) open.pop_back();
    if (directive.kind == Kind::define && open.size() == 1 && directive.word == all[0].word) defines_guard = true;
    outline.once = outline.once || directive.kind == Kind::once;
    outline.always_once = outline.always_once || (directive.kind == Kind::once && open.empty());
  }
  if (!open.empty()) fail_in_source(name, open.back(), {"this #if has no #endif"});
  if (wrapped && defines_guard && all[0].kind == Kind::open && all.back().kind == Kind::close) {
    outline.guard = all[0].word;
  }
}

/// Throws a BuildError for an unclosed comment or conditional, which would spill into the file that includes it.
inline Outline outline_of(const SourceFile& file, TextStore& store) {
  Outline outline{.ready = true};
  Lexer lexer(file.text, file.name, store);
  bool text_first = false;
  bool text_last = false;
  for (bool more = true; more;) {
    Directive directive{.begin = lexer.line_start(), .line = lexer.first_line()};
    const bool hash = lexer.take_hash();
    const bool matters = hash && read_directive(lexer, directive);
    const bool blank = !hash && lexer.next().kind == TokenKind::end;
    more = lexer.next_line();
    if (blank) continue;
    text_first = text_first || (!matters && outline.directives.empty());
    text_last = !matters;
    directive.end = more ? lexer.line_start() : file.text.size();
    directive.next_line = lexer.first_line();
    if (matters) outline.directives.push_back(directive);
  }
  study_conditionals(outline, file.name, !text_first && !text_last);
  return outline;
}

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
