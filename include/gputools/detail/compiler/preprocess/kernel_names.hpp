#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_KERNEL_NAMES_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_KERNEL_NAMES_HPP

// NVIDIA's OpenCL refuses a kernel that is named like a built-in, and PoCL changes its name. So such a kernel is
// renamed.

#include <gputools/detail/compiler/builtins/names.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/table.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail {

using NameSet = Table<std::string_view>;

/// The index after the bracket that closes the one at `at`, or of the `end`. Counts the commas directly inside.
inline std::size_t past_group(Tokens tokens, std::size_t at, std::size_t& commas) {
  for (std::size_t depth = 0; tokens[at].kind != TokenKind::end;) {
    const char symbol = tokens[at].kind == TokenKind::punctuator ? tokens[at].text[0] : '\0';
    ++at;
    if (symbol == '(' || symbol == '{') ++depth;
    if (symbol == ',' && depth == 1) ++commas;
    if ((symbol == ')' || symbol == '}') && --depth == 0) break;
  }
  return at;
}

/// The indices of the tokens that name a kernel called like a built-in: where it is declared, and where another
/// function calls it as a statement with its number of arguments. `markers` are the words that mean `kernel`.
/// The last token is an `end`.
inline List<std::size_t> find_clashing_kernels(Tokens tokens, const NameSet& markers) {
  List<std::size_t> found;
  Table<std::string_view, std::size_t> commas_of;  // For each such kernel so far.
  bool in_head = false;
  for (std::size_t at = 0; tokens[at].kind != TokenKind::end; ++at) {
    const std::string_view text = tokens[at].text;
    in_head = (in_head && text != "{" && text != ";") || markers.contains(text);
    if (tokens[at].kind != TokenKind::identifier || tokens[at + 1].text != "(") continue;
    if (in_head ? !is_builtin_function(text) : !commas_of.contains(text)) continue;
    std::size_t commas = 0;
    const std::size_t after = past_group(tokens, at + 1, commas);
    if (in_head) {
      found.push_back(at);
      commas_of.get_or_add(text, commas);
    } else if (is_listed(tokens[at - 1].text, "; { } else") && tokens[after].text == ";" && commas == commas_of[text] &&
               !is_builtin_procedure(text)) {
      found.push_back(at);
    }
    at = after - 1;
  }
  return found;
}

/// A self-contained text, and its tokens outside the directives with nothing expanded.
struct FlatText {
  /// Adds a token that starts at `offset` of the text.
  void add(Token token, std::size_t offset) {
    if (macros.contains(token.text)) token.kind = TokenKind::other;
    tokens.push_back(token);
    offsets.push_back(offset);
  }

  /// Notes the operands of a `#define`.
  void note_macro(Tokens definition) {
    if (definition.empty()) return;
    macros.insert(definition[0].text);
    bool marks = false;
    for (const Token& token : definition.subspan(1)) {
      marks = (marks && token.text != "{" && token.text != ";") || markers.contains(token.text);
    }
    if (marks) markers.insert(definition[0].text);
  }

  std::string text;
  List<Token> tokens;  ///< In the end, the last is an `end`.
  List<std::size_t> offsets;
  NameSet macros;
  NameSet markers{"kernel", "__kernel", "kernel_exec", "__kernel_exec"};  ///< The words that mean `kernel`.
  bool has_computed_query = false;  ///< Whether a `__has_include` is left in it, with a macro for its file.
};

/// The text with `abi::kernel_prefix` before each of the tokens `renamed`.
inline std::string with_prefixes(const FlatText& flat, const List<std::size_t>& renamed) {
  std::string out;
  std::size_t copied = 0;
  for (const std::size_t at : renamed) {
    append(out, {std::string_view(flat.text).substr(copied, flat.offsets[at] - copied), abi::kernel_prefix});
    copied = flat.offsets[at];
  }
  out.append(flat.text, copied);
  return out;
}

/// Preprocessed tokens as text that keeps their places, with the prefix on those listed in `renamed`.
inline std::string with_prefixes(const TokenStream& stream, const List<std::size_t>& renamed) {
  std::string out;
  Token before{.kind = TokenKind::pragma};
  std::size_t next = 0;
  for (std::size_t at = 0; stream.tokens[at].kind != TokenKind::end; before = stream.tokens[at++]) {
    const Token& token = stream.tokens[at];
    const bool pragma = token.kind == TokenKind::pragma;
    if (pragma || before.kind == TokenKind::pragma || token.file != before.file || token.line != before.line) {
      append(out, {"\n#line ", token.line, ' ', string_literal(stream.files[token.file]), '\n'});
    }
    const bool rename = next < renamed.size() && renamed[next] == at;
    next += rename ? 1 : 0;
    append(out, {pragma ? "#pragma " : " ", rename ? abi::kernel_prefix : "", token.text});
  }
  out += '\n';
  return out;
}

}  // namespace gputools::detail

#endif
