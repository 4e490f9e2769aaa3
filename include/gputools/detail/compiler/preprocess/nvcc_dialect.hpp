#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_NVCC_DIALECT_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_NVCC_DIALECT_HPP

// nvcc takes two things that NVRTC refuses: C's compound literal, `(Type){1, 2}`, and `__shared__` on a pointer
// parameter, where it means nothing. Blanking the parentheses and the word leaves plain C++ of the same meaning.

#include <gputools/detail/compiler/preprocess/scan.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/lexed_file.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/table.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail {

class NvccDialect {
 public:
  explicit NvccDialect(const List<ScannedFile>& files) {
    for (const ScannedFile& scanned : files) {
      if (scanned.lexed == nullptr) continue;
      for (const Part& part : scanned.lexed->parts) {
        if (part.directive == Directive::define) note_macro(scanned.lexed->tokens_of(part));
      }
    }
  }

  /// The file's text as NVRTC takes it. Every line and column stays where it was.
  [[nodiscard]] std::string adapt(const ScannedFile& scanned) const {
    std::string text(scanned.file.text);
    if (scanned.lexed == nullptr) return text;
    for (const Part& part : scanned.lexed->parts) {
      if (part.directive != Directive::text && part.directive != Directive::define) continue;
      const Tokens tokens = scanned.lexed->tokens_of(part);
      for (const std::size_t at : needless_tokens(tokens, part.directive == Directive::define)) {
        const std::string_view word = tokens[at].text;
        const std::size_t offset = scanned.lexed->offsets[part.first + at];
        if (text.compare(offset, word.size(), word) == 0) text.replace(offset, word.size(), word.size(), ' ');
      }
    }
    return text;
  }

 private:
  void note_macro(Tokens definition) {
    if (definition.size() < 2) return;
    if (definition.size() == 2 && definition[1].text == "__shared__") shared_words_.insert(definition[0].text);
    if (body_of(definition) != 1) not_functions_.insert(definition[0].text);
  }

  /// Where a macro's body starts, after its name and any parameters.
  static std::size_t body_of(Tokens definition) {
    if (definition.size() < 2 || definition[1].text != "(" || definition[1].space_before) return 1;
    std::size_t at = 1;
    while (at < definition.size() && definition[at].text != ")") ++at;
    return at + 1;
  }

  [[nodiscard]] List<std::size_t> needless_tokens(Tokens tokens, bool is_definition) const {
    List<std::size_t> needless;
    List<std::size_t> open;  // The parentheses around this token.
    const std::size_t body = is_definition ? body_of(tokens) : 0;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
      const std::string_view text = tokens[at].text;
      if (text == "(") open.push_back(at);
      if (open.empty()) continue;
      if (shared_words_.contains(text) && is_pointer_parameter(tokens, open.back(), at)) needless.push_back(at);
      if (text != ")") continue;
      const bool starts_body = open.back() == body;
      if (is_literal_type(tokens, open.back(), at) && (starts_body || starts_expression(tokens, open.back()))) {
        needless.push_back(open.back());
        needless.push_back(at);
        if (is_listed(tokens[open.back() + 1].text, "struct union const")) needless.push_back(open.back() + 1);
      }
      open.pop_back();
    }
    return needless;
  }

  /// Whether the parentheses at `open` and `close` are those of a compound literal, going by what is in and after them.
  ///
  ///     compound-literal: "(" ("struct" | "union" | "const")? identifier ("##" identifier)* ")" "{"
  static bool is_literal_type(Tokens tokens, std::size_t open, std::size_t close) {
    if (close + 1 == tokens.size() || tokens[close + 1].text != "{") return false;
    std::size_t at = open + (is_listed(tokens[open + 1].text, "struct union const") ? 2 : 1);
    while (at + 2 < close && tokens[at + 1].text == "##") at += 2;
    return tokens[at].kind == TokenKind::identifier && at + 1 == close;
  }

  /// Whether the parenthesis at `at` starts an operand, and not parameters or a condition.
  static bool starts_expression(Tokens tokens, std::size_t at) {
    const Token& before = tokens[at - 1];
    if (before.kind != TokenKind::punctuator) return before.text == "return";
    return !is_listed(before.text, ") ] > >>") && (at < 2 || tokens[at - 2].text != "operator");
  }

  /// Whether the token at `at` starts a pointer among the parameters that `open` starts.
  ///
  ///     parameter: "__shared__" identifier+ "*"
  [[nodiscard]] bool is_pointer_parameter(Tokens tokens, std::size_t open, std::size_t at) const {
    if (not_functions_.contains(tokens[open - 1].text) || !is_listed(tokens[at - 1].text, "( , const volatile")) {
      return false;
    }
    while (at < tokens.size() && tokens[at].kind == TokenKind::identifier) ++at;
    return at < tokens.size() && tokens[at].text == "*";
  }

  Table<std::string_view> shared_words_{"__shared__"};
  Table<std::string_view> not_functions_{"for", "if", "while", "switch"};  // And the macros with parameters.
};

/// The name under which NVRTC gets a file's text from the library.
inline std::string scanned_name(const SourceFile& file) { return concat({"gputools_header_", file.id}); }

/// `text`, which is laid out as the file is, with each of its includes naming a `scanned_name`.
inline std::string with_scanned_names(const ScannedFile& scanned, std::string_view text) {
  std::string out;
  std::size_t copied = 0;
  for (const auto& [part, header] : scanned.links) {
    append(out, {text.substr(copied, part->begin - copied), "#include ", string_literal(scanned_name(header))});
    out.append(part->next_line - part->line, '\n');
    copied = part->end;
  }
  out += text.substr(copied);
  return out;
}

}  // namespace gputools::detail

#endif
