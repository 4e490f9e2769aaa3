#ifndef GPUTOOLS_SOURCE_SCAN_HPP
#define GPUTOOLS_SOURCE_SCAN_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/cold_code.hpp>
#include <gputools/error.hpp>
#include <gputools/source/characters.hpp>
#include <gputools/source/includes.hpp>
#include <gputools/source/list.hpp>
#include <gputools/source/name_index.hpp>
#include <gputools/source/text_store.hpp>
#include <gputools/translate/lexer.hpp>
#include <gputools/translate/token.hpp>

#include <cstddef>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// Adds to `found` each file that `file` names. Returns false if it may reach others too.
inline bool scan_file(const SourceFile& file, Includes& includes, List<SourceFile>& found) {
  TextStore store;
  Lexer lexer(file.text, file.name, store);
  bool complete = true;
  const auto follow = [&] {
    const HeaderName header = lexer.take_header_name();
    if (header.name.empty()) complete = false;
    if (!header.name.empty()) found.push_back(includes.find(header, file));
  };
  do {
    const std::string_view directive = lexer.take_hash() ? lexer.next().text : "";
    if (directive == "include") follow();
    if (directive == "include_next") complete = false;
    Token before;
    for (Token token = lexer.next(); token.kind != TokenKind::end; before = token, token = lexer.next()) {
      if (token.text == "(" && before.text == "__has_include" && directive != "define") follow();
      // C's lexer can lose its place in a raw string of C++.
      if (token.text[0] == '"' && is_listed(before.text, "R LR uR UR u8R")) complete = false;
    }
  } while (lexer.next_line());
  return complete;
}

/// Fills `includes.dependencies()` for CUDA C++, which NVRTC preprocesses itself, by following every `#include`
/// whatever the conditionals say. Returns false if it cannot know them all, as with a computed include.
inline bool scan_includes(const backend::Source& source, Includes& includes) {
  List<SourceFile> files;
  files.push_back(root_file(source));
  List<std::size_t> seen;
  bool complete = true;
  while (!files.empty()) {
    const SourceFile file = files.back();
    files.pop_back();
    seen.extend_to(file.id + 1);
    if (!file.found || seen[file.id]++ != 0) continue;
    try {
      complete = scan_file(file, includes, files) && complete;
    } catch (const BuildError&) {
      complete = false;  // The compiler may never reach the fault, and reports it if it does.
    }
  }
  return complete;
}

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
