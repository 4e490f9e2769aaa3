#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_SCAN_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_SCAN_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/compiler/text/name_index.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// A file of CUDA C++, whose includes name their files by `scanned_name`.
struct ScannedFile {
  SourceFile file;
  std::string text;
};

inline std::string scanned_name(const SourceFile& file) { return concat({"gputools_header_", file.id}); }

/// Fills `scanned.text`, and adds to `found` each file that it names. Returns false if it may reach others too.
inline bool scan_file(ScannedFile& scanned, Includes& includes, List<SourceFile>& found) {
  const SourceFile& file = scanned.file;
  TextStore store;
  Lexer lexer(file.text, file.name, store);
  bool complete = true;
  bool lost = false;  // C's lexer can lose its place in a raw string of C++.
  const auto follow = [&] {
    const HeaderName header = lexer.take_header_name();
    if (header.name.empty()) complete = false;
    found.push_back(header.name.empty() ? SourceFile() : includes.find(header, file));
    return found.back();
  };
  std::string text;
  for (bool more = true; more;) {
    const std::size_t start = lexer.line_start();
    const std::uint32_t first_line = lexer.first_line();
    const std::string_view directive = lexer.take_hash() ? lexer.next().text : "";
    const SourceFile header = directive == "include" ? follow() : SourceFile();
    if (directive == "include_next") complete = false;
    Token before;
    for (Token token = lexer.next(); token.kind != TokenKind::end; before = token, token = lexer.next()) {
      if (token.text == "(" && before.text == "__has_include" && directive != "define") follow();
      lost = lost || (token.text[0] == '"' && is_listed(before.text, "R LR uR UR u8R"));
    }
    more = lexer.next_line();
    if (header.found && !lost) {
      append(text, {"#include ", string_literal(scanned_name(header))});
      text.append(lexer.first_line() - first_line, '\n');
    } else {
      text += file.text.substr(start, lexer.line_start() - start);
    }
  }
  scanned.text = std::move(text);
  return complete && !lost;
}

/// Fills `includes.dependencies()` for CUDA C++, which NVRTC preprocesses itself, by following every `#include`
/// whatever the conditionals say. Returns false if it cannot know them all, as with a computed include.
/// `scanned` gets each file once, the source first.
inline bool scan_includes(const backend::Source& source, Includes& includes, List<ScannedFile>& scanned) {
  List<SourceFile> files;
  files.push_back(root_file(source));
  List<std::size_t> seen;
  bool complete = true;
  while (!files.empty()) {
    const SourceFile file = files.back();
    files.pop_back();
    seen.extend_to(file.id + 1);
    if (!file.found || seen[file.id]++ != 0) continue;
    scanned.push_back({file, std::string(file.text)});
    try {
      complete = scan_file(scanned.back(), includes, files) && complete;
    } catch (const BuildError&) {
      complete = false;  // The compiler may never reach the fault, and reports it if it does.
    }
  }
  return complete;
}

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
