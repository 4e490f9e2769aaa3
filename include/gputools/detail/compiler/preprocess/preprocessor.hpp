#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_PREPROCESSOR_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_PREPROCESSOR_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/preprocess/condition.hpp>
#include <gputools/detail/compiler/preprocess/expander.hpp>
#include <gputools/detail/compiler/preprocess/macros.hpp>
#include <gputools/detail/compiler/preprocess/predefined.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/features.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/lexed_file.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/table.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail {

/// One `#include` that was obeyed. Inclusions are numbered from 1 in order; the source itself is 0.
struct Inclusion {
  std::size_t parent = 0;  ///< The inclusion that holds the directive.
  std::size_t offset = 0;  ///< Where the directive's line starts there.
  SourceFile file{};
};

/// Obeys the directives of an OpenCL C source, and expands its macros.
class Preprocessor final : TokenReader {
 public:
  /// With `for_driver`, the result only informs a build by an OpenCL driver, which may have macros that this lacks:
  /// `#error` and missing files are passed over, and OpenCL's own macros are left in the text.
  Preprocessor(const backend::Source& source, Includes& includes, std::string_view extensions, bool for_driver)
      : source_(&source),
        includes_(&includes),
        extensions_(extensions),
        for_driver_(for_driver),
        macros_(stream_, source.options, extensions),
        expander_(stream_, macros_, *this, for_driver) {}

  /// Call once.
  TokenStream run() {
    open(includes_->root(), 0);
    if (!source_->options.defines.empty()) open(includes_->defines(), 0);
    for (Token token; stream_.tokens.empty() || stream_.tokens.back().kind != TokenKind::end;) {
      token = expander_.next();
      if (token.kind == TokenKind::identifier && token.text == "_Pragma" && !pragma_operator(token)) continue;
      if (stream_.tokens.size() == max_program_tokens) {
        fail_limit(stream_.files[token.file], token.line,
                   {"the program is past the limit of ", max_program_tokens, " tokens"});
      }
      stream_.tokens.push_back(token);
    }
    return std::move(stream_);
  }

  /// Also valid after `run` has thrown.
  [[nodiscard]] const List<Inclusion>& inclusions() const noexcept { return inclusions_; }

  /// Whether an `#error` or a missing file was passed over.
  [[nodiscard]] bool passed_error() const noexcept { return passed_error_; }

  /// Whether a `__has_include` found its file.
  [[nodiscard]] bool query_found_file() const noexcept { return query_found_file_; }

 private:
  struct OpenFile {
    SourceFile file;
    const LexedFile* lexed;
    std::size_t inclusion;
    std::size_t outer_conditionals;
    std::uint32_t name;            // An index into the stream's files, which #line may change.
    std::uint32_t line_shift = 0;  // What #line adds, modulo 2^32.
    std::size_t next_part = 0;
    Tokens text{};  // What is left of the part that is being read.
  };

  struct Conditional {
    Token directive;
    bool active;
    bool decided;  // No later branch can be taken.
    bool had_else = false;
  };

  std::uint32_t number_file(const std::string& name) {
    const std::size_t number = file_numbers_.get_or_add(name, stream_.files.size());
    if (number == stream_.files.size()) stream_.files.push_back(name);
    return static_cast<std::uint32_t>(number);
  }

  void open(const SourceFile& file, std::size_t inclusion) {
    const LexedFile& lexed = includes_->lexed(file);
    stream_.sources.push_back(lexed.store);
    files_.push_back({file, &lexed, inclusion, conditionals_.size(), number_file(std::string(file.name))});
  }

  /// Gives a token of the current file its place in the program.
  [[nodiscard]] Token placed(Token token) const {
    token.file = files_.back().name;
    token.line += files_.back().line_shift;
    return token;
  }

  [[nodiscard]] List<Token> operands_of(const Part& part) const {
    List<Token> operands;
    for (const Token& token : files_.back().lexed->tokens_of(part)) operands.push_back(placed(token));
    return operands;
  }

  [[nodiscard]] bool active() const { return conditionals_.empty() || conditionals_.back().active; }

  Token read(bool past_directives) override {
    while (!files_.empty()) {
      OpenFile& file = files_.back();
      if (!file.text.empty()) return placed(std::exchange(file.text, file.text.subspan(1))[0]);
      if (!past_directives) break;
      if (file.next_part == file.lexed->parts.size()) {
        close_file();
      } else if (Token pragma; obey(file.lexed->parts[file.next_part++], pragma)) {
        return pragma;
      }
    }
    return end_;
  }

  bool has_include(const HeaderName& header) override {
    const bool found = includes_->find(header, files_.empty() ? includes_->root() : files_.back().file).found;
    query_found_file_ = query_found_file_ || found;
    return found;
  }

  void close_file() {
    if (conditionals_.size() > files_.back().outer_conditionals) {
      const Token& directive = conditionals_.back().directive;
      fail_at(stream_.files, directive, {"this #", directive.text, " has no #endif"});
    }
    end_ = placed({TokenKind::end, true, 0, files_.back().lexed->last_line});
    files_.pop_back();
  }

  /// Returns true if the part leaves a token in `pragma`.
  bool obey(const Part& part, Token& pragma) {
    if (!active() && !part.opens_conditional() && !part.ends_branch()) return false;
    const Token word = placed(part.word);
    switch (part.directive) {
      case Directive::text: files_.back().text = files_.back().lexed->tokens_of(part); break;
      case Directive::empty: break;
      case Directive::if_true:
      case Directive::ifdef:
      case Directive::ifndef: open_conditional(part, word); break;
      case Directive::elif:
      case Directive::otherwise:
      case Directive::endif: continue_conditional(part, word); break;
      case Directive::define: define(operands_of(part), word); break;
      case Directive::undef: macros_.undefine(macro_name(operands_of(part), word).text); break;
      case Directive::include: include(part, word); break;
      case Directive::line: renumber(part, word); break;
      case Directive::pragma: pragma = word; return make_pragma(operands_of(part), pragma);
      case Directive::warning: warn(word, {spell_tokens(operands_of(part))}); break;
      case Directive::error: fail_unless_for_driver(word, {"#error ", spell_tokens(operands_of(part))}); break;
      case Directive::unknown: fail_at(stream_.files, word, {"#", word.text, " is not a directive of OpenCL C"});
    }
    return false;
  }

  void fail_unless_for_driver(const Token& where, Pieces message) {
    if (!for_driver_) fail_at(stream_.files, where, message);
    passed_error_ = true;
  }

  void warn(const Token& where, Pieces message) {
    if (for_driver_ || has_build_flag(source_->options, "-w")) return;
    if (has_build_flag(source_->options, "-Werror")) fail_at(stream_.files, where, {concat(message), " [-Werror]"});
    append(stream_.warnings, {diagnostic(stream_.files[where.file], where.line, "warning", message), '\n'});
  }

  [[nodiscard]] Token macro_name(Tokens operands, const Token& word) const {
    if (operands.empty() || operands[0].kind != TokenKind::identifier || operands[0].text == "defined") {
      fail_at(stream_.files, word, {"expected a macro's name after #", word.text});
    }
    return operands[0];
  }

  ///     define: "#" "define" identifier definition
  void define(Tokens operands, const Token& word) {
    const Token name = macro_name(operands, word);
    if (!macros_.define(name, operands.subspan(1))) warn(name, {"macro ", name.text, " is redefined"});
  }

  ///     test: ("if" | "elif") expression | ("ifdef" | "ifndef") identifier
  bool test(const Part& part, const Token& word) {
    const List<Token> operands = operands_of(part);
    if (part.directive == Directive::ifdef || part.directive == Directive::ifndef) {
      return macros_.is_defined(macro_name(operands, word).text) == (part.directive == Directive::ifdef);
    }
    return Condition(expander_.expand_directive(operands, true), stream_.files, word).holds();
  }

  ///     conditional: "#" test part* ("#" "elif" expression part*)* ("#" "else" part*)? "#" "endif"
  void open_conditional(const Part& part, const Token& word) {
    const bool taken = active() && test(part, word);
    conditionals_.push_back({word, taken, taken || !active()});
  }

  void continue_conditional(const Part& part, const Token& word) {
    if (conditionals_.size() == files_.back().outer_conditionals) {
      fail_at(stream_.files, word, {"this #", word.text, " has no #if"});
    }
    if (part.directive == Directive::endif) return conditionals_.pop_back();
    Conditional& conditional = conditionals_.back();
    if (conditional.had_else) fail_at(stream_.files, word, {"this #", word.text, " follows an #else"});
    conditional.had_else = part.directive == Directive::otherwise;
    conditional.active = !conditional.decided && (conditional.had_else || test(part, word));
    conditional.decided = conditional.decided || conditional.active;
  }

  ///     include: "#" "include" (header-name | tokens that expand to one)
  void include(const Part& part, const Token& word) {
    const HeaderName header = part.header.name.empty()
                                  ? spelled_header_name(expander_.expand_directive(operands_of(part)), stream_.store)
                                  : part.header;
    if (header.name.empty()) fail_at(stream_.files, word, {"expected \"file\" or <file> after #include"});
    const SourceFile file = includes_->find(header, files_.back().file);
    if (!file.found) return fail_unless_for_driver(word, {missing_header_message(header)});
    const bool barred = once_.contains(file.id);
    budget_.spend(barred ? SourceFile{file.name} : file, files_.size(), stream_.files[word.file], word.line);
    inclusions_.push_back({files_.back().inclusion, part.begin, file});
    if (!barred) open(file, inclusions_.size());
  }

  ///     line: "#" "line"? number string-literal?
  void renumber(const Part& part, const Token& word) {
    const List<Token> tokens = expander_.expand_directive(operands_of(part));
    const std::uint32_t line = tokens.empty() ? no_line_number : line_number(tokens[0].text);
    if (line == no_line_number || (tokens.size() > 1 && tokens[1].kind != TokenKind::string)) {
      fail_at(stream_.files, word, {"expected #line NUMBER or #line NUMBER \"file\""});
    }
    files_.back().line_shift = line - part.next_line;
    if (tokens.size() > 1) files_.back().name = number_file(literal_contents(tokens[1].text));
  }

  /// Turns `token` into the pragma of `words`. Returns false for one that concerns the preprocessor alone.
  ///
  ///     pragma: "once" | ("push_macro" | "pop_macro") "(" string-literal ")"
  ///           | "OPENCL" "EXTENSION" identifier ":" ("enable" | "disable") | "unroll" token* | token*
  bool make_pragma(List<Token> words, Token& token) {
    if (words.empty()) return false;
    const std::string_view first = words[0].text;
    if (first == "once") {
      once_.insert(files_.empty() ? 0 : files_.back().file.id);
      return false;
    }
    if ((first == "push_macro" || first == "pop_macro") && words.size() == 4 && words[2].text.size() > 2) {
      const std::string_view name = words[2].text.substr(1, words[2].text.size() - 2);
      first == "push_macro" ? macros_.push(name, token) : macros_.pop(name);
      return false;
    }
    if (first == "OPENCL" && words.size() == 5 && words[1].text == "EXTENSION" && words[4].text == "enable" &&
        !is_listed(words[2].text, extensions_)) {
      warn(token, {"the extension ", words[2].text, " is not supported on CUDA"});
    }
    if (first == "unroll") {
      words[0].frozen = true;
      words = expander_.expand_directive(words);
      // Tokens that only expansion has put side by side must not run together.
      for (Token& word : words) word.space_before = true;
    }
    token.kind = TokenKind::pragma;
    token.text = stream_.store.keep(spell_tokens(words));
    return true;
  }

  ///     pragma-operator: "_Pragma" "(" string-literal ")"
  bool pragma_operator(Token& token) {
    const bool opens = expander_.next().text == "(";
    const Token literal = expander_.next();
    if (!opens || literal.kind != TokenKind::string || expander_.next().text != ")") {
      fail_at(stream_.files, token, {"expected _Pragma(\"text\")"});
    }
    List<Token> words = lex_line(literal_contents(literal.text), "_Pragma", stream_.store);
    for (Token& word : words) word = {word.kind, word.space_before, token.file, token.line, word.text};
    return make_pragma(std::move(words), token);
  }

  const backend::Source* source_;
  Includes* includes_;
  std::string_view extensions_;
  bool for_driver_;
  TokenStream stream_;
  Macros macros_;
  Expander expander_;
  Table<std::string, std::size_t> file_numbers_;
  List<OpenFile> files_;
  List<Conditional> conditionals_;
  List<Inclusion> inclusions_;
  Table<std::size_t> once_;  // The ids of the files that have said `#pragma once`.
  InclusionBudget budget_;
  Token end_;
  bool query_found_file_ = false;
  bool passed_error_ = false;
};

/// The extensions and features that have a macro on CUDA.
inline std::string cuda_extensions(const BuildOptions& options) {
  return concat({translated_extensions, ' ', sub_group_extensions, ' ',
                 language_version(options) >= 200 ? translated_features : ""});
}

/// Preprocesses OpenCL C for the CUDA back end. Throws a BuildError that names the file and line.
inline TokenStream preprocess(const backend::Source& source, Includes& includes) {
  const std::string extensions = cuda_extensions(source.options);
  return Preprocessor(source, includes, extensions, false).run();
}

}  // namespace gputools::detail

#endif
