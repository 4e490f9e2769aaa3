#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_PREPROCESSOR_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_PREPROCESSOR_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/preprocess/condition.hpp>
#include <gputools/detail/compiler/preprocess/expander.hpp>
#include <gputools/detail/compiler/preprocess/macros.hpp>
#include <gputools/detail/compiler/preprocess/predefined.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/compiler/text/name_index.hpp>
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

inline constexpr std::size_t max_program_tokens = std::size_t{1} << 24;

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
        for_driver_(for_driver),
        macros_(stream_, source.options, extensions),
        expander_(stream_, macros_, *this, for_driver) {}

  /// Call once.
  TokenStream run() {
    open(root_file(*source_), 0);
    if (!source_->options.defines.empty()) open({"<defines>", {}, define_lines(source_->options)}, 0);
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

  /// Whether an `#error` was passed over.
  [[nodiscard]] bool passed_error() const noexcept { return passed_error_; }

 private:
  struct OpenFile {
    Lexer lexer;
    SourceFile file;
    std::size_t inclusion;
    std::size_t outer_conditionals;
    std::uint32_t name;            // An index into the stream's files, which #line may change.
    std::uint32_t line_shift = 0;  // What #line adds, modulo 2^32.
    bool at_line_start = true;
    bool finished = false;
  };

  struct Conditional {
    Token directive;
    bool active;
    bool decided;  // No later branch can be taken.
    bool had_else = false;
  };

  std::uint32_t number_file(std::string_view name) {
    if (!file_names_.contains(name)) {
      file_names_.add(stream_.store.keep(name));
      stream_.files.emplace_back(name);
    }
    return static_cast<std::uint32_t>(file_names_.find(name));
  }

  void open(SourceFile file, std::size_t inclusion) {
    files_.push_back(
        {Lexer(file.text, file.name, stream_.store), file, inclusion, conditionals_.size(), number_file(file.name)});
  }

  Token lex() {
    OpenFile& file = files_.back();
    Token token = file.lexer.next();
    token.file = file.name;
    token.line += file.line_shift;
    return token;
  }

  List<Token> rest_of_line() {
    List<Token> tokens;
    for (Token token = lex(); token.kind != TokenKind::end; token = lex()) tokens.push_back(token);
    return tokens;
  }

  void end_line() {
    OpenFile& file = files_.back();
    last_ = lex();
    file.finished = !file.lexer.next_line();
    file.at_line_start = true;
  }

  [[nodiscard]] bool active() const { return conditionals_.empty() || conditionals_.back().active; }

  Token read(bool past_directives) override {
    while (!files_.empty()) {
      OpenFile& file = files_.back();
      at_directive_ = at_directive_ || (file.at_line_start && file.lexer.take_hash());
      if ((at_directive_ || file.finished) && !past_directives) break;
      if (file.finished) {
        close_file();
      } else if (std::exchange(at_directive_, false)) {
        if (Token pragma; obey(pragma)) return pragma;
      } else if (Token token = lex(); token.kind != TokenKind::end && active()) {
        token.space_before = std::exchange(file.at_line_start, false) || token.space_before;
        return token;
      } else {
        end_line();
      }
    }
    return {TokenKind::end, true, last_.file, last_.line};
  }

  void close_file() {
    if (conditionals_.size() > files_.back().outer_conditionals) {
      const Token& directive = conditionals_.back().directive;
      fail_at(stream_.files, directive, {"this #", directive.text, " has no #endif"});
    }
    files_.pop_back();
  }

  /// Obeys the directive whose `#` has been read. Returns true if it leaves a token in `pragma`.
  bool obey(Token& pragma) {
    const Token directive = lex();
    const std::string_view word = directive.text;
    bool has_token = false;
    if (word == "if" || word == "ifdef" || word == "ifndef") {
      const bool taken = active() && test(directive);
      conditionals_.push_back({directive, taken, taken || !active()});
    } else if (word == "elif" || word == "else" || word == "endif") {
      continue_conditional(directive);
    } else if (!active() || directive.kind == TokenKind::end) {
      // Skipped, or the null directive.
    } else if (word == "include") {
      include(directive);
      return false;
    } else if (word == "line" || directive.kind == TokenKind::number) {
      renumber(directive);
      return false;
    } else if (word == "pragma") {
      pragma = directive;
      has_token = make_pragma(rest_of_line(), pragma);
    } else {
      obey_plain(directive);
    }
    end_line();
    return has_token;
  }

  void obey_plain(const Token& directive) {
    if (directive.text == "define") {
      const Token name = macro_name(directive);
      if (!macros_.define(name, rest_of_line())) warn(name, {"macro ", name.text, " is redefined"});
    } else if (directive.text == "undef") {
      macros_.undefine(macro_name(directive).text);
    } else if (directive.text == "warning") {
      warn(directive, {spell_tokens(rest_of_line())});
    } else if (directive.text != "error") {
      fail_at(stream_.files, directive, {"#", directive.text, " is not a directive of OpenCL C"});
    } else if (!for_driver_) {
      fail_at(stream_.files, directive, {"#error ", spell_tokens(rest_of_line())});
    } else {
      passed_error_ = true;
    }
  }

  void warn(const Token& where, Pieces message) {
    if (for_driver_ || has_build_flag(source_->options, "-w")) return;
    if (has_build_flag(source_->options, "-Werror")) fail_at(stream_.files, where, {concat(message), " [-Werror]"});
    append(stream_.warnings, {diagnostic(stream_.files[where.file], where.line, "warning", message), '\n'});
  }

  Token macro_name(const Token& directive) {
    const Token name = lex();
    if (name.kind != TokenKind::identifier || name.text == "defined") {
      fail_at(stream_.files, directive, {"expected a macro's name after #", directive.text});
    }
    return name;
  }

  bool test(const Token& directive) {
    if (directive.text.ends_with("def")) {
      return macros_.is_defined(macro_name(directive).text) == (directive.text == "ifdef");
    }
    const List<Token> tokens = expander_.expand_directive(rest_of_line(), true);
    return Condition(tokens, stream_.files, directive).holds();
  }

  void continue_conditional(const Token& directive) {
    if (conditionals_.size() == files_.back().outer_conditionals) {
      fail_at(stream_.files, directive, {"this #", directive.text, " has no #if"});
    }
    if (directive.text == "endif") {
      conditionals_.pop_back();
      return;
    }
    Conditional& conditional = conditionals_.back();
    if (conditional.had_else) fail_at(stream_.files, directive, {"this #", directive.text, " follows an #else"});
    conditional.had_else = directive.text == "else";
    conditional.active = !conditional.decided && (conditional.had_else || test(directive));
    conditional.decided = conditional.decided || conditional.active;
  }

  HeaderName computed_header_name(const Token& directive) {
    const std::string_view text = stream_.store.keep(spell_tokens(expander_.expand_directive(rest_of_line())));
    const HeaderName header =
        Lexer(text, stream_.store.keep(stream_.files[directive.file]), stream_.store).take_header_name();
    if (header.name.empty()) fail_at(stream_.files, directive, {"expected \"file\" or <file> after #include"});
    return header;
  }

  void include(const Token& directive) {
    OpenFile& from = files_.back();
    const std::size_t offset = from.lexer.line_start();
    HeaderName header = from.lexer.take_header_name();
    if (header.name.empty()) header = computed_header_name(directive);
    end_line();
    const SourceFile file = includes_->find(header, from.file);
    if (!file.found && !for_driver_) fail_at(stream_.files, directive, {missing_header_message(header)});
    if (!file.found) return;
    const bool barred = file.id < once_.size() && once_[file.id] != 0;
    budget_.spend(barred ? SourceFile{file.name} : file, files_.size(), stream_.files[directive.file], directive.line);
    inclusions_.push_back({from.inclusion, offset, file});
    if (!barred) open(file, inclusions_.size());
  }

  /// `#line 5 "name"`, or `# 5 "name"` as another preprocessor writes it.
  void renumber(const Token& directive) {
    List<Token> tokens;
    if (directive.kind == TokenKind::number) tokens.push_back(directive);
    for (const Token& token : expander_.expand_directive(rest_of_line())) tokens.push_back(token);
    const std::uint32_t line = tokens.empty() ? no_line_number : line_number(tokens[0].text);
    if (line == no_line_number || (tokens.size() > 1 && tokens[1].kind != TokenKind::string)) {
      fail_at(stream_.files, directive, {"expected #line NUMBER or #line NUMBER \"file\""});
    }
    end_line();
    OpenFile& file = files_.back();
    file.line_shift = line - file.lexer.first_line();
    if (tokens.size() > 1) file.name = number_file(literal_contents(tokens[1].text));
  }

  /// Turns `token` into the pragma of `words`. Returns false for one that concerns the preprocessor alone.
  bool make_pragma(List<Token> words, Token& token) {
    if (words.empty()) return false;
    const std::string_view first = words[0].text;
    if (first == "once") {
      const std::size_t id = files_.empty() ? 0 : files_.back().file.id;
      once_.extend_to(id + 1);
      once_[id] = 1;
      return false;
    }
    if ((first == "push_macro" || first == "pop_macro") && words.size() == 4 && words[2].text.size() > 2) {
      const std::string_view name = words[2].text.substr(1, words[2].text.size() - 2);
      first == "push_macro" ? macros_.push(name, token) : macros_.pop(name);
      return false;
    }
    if (first == "OPENCL" && words.size() == 5 && words[1].text == "EXTENSION" && words[4].text == "enable" &&
        !is_listed(words[2].text, translated_extensions)) {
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

  bool pragma_operator(Token& token) {
    const bool opens = expander_.next().text == "(";
    const Token literal = expander_.next();
    if (!opens || literal.kind != TokenKind::string || expander_.next().text != ")") {
      fail_at(stream_.files, token, {"expected _Pragma(\"text\")"});
    }
    Lexer lexer(literal_contents(literal.text), "_Pragma", stream_.store);
    List<Token> words;
    read_line(lexer, words);
    for (Token& word : words) word = {word.kind, word.space_before, token.file, token.line, word.text};
    return make_pragma(std::move(words), token);
  }

  const backend::Source* source_;
  Includes* includes_;
  bool for_driver_;
  TokenStream stream_;
  Macros macros_;
  Expander expander_;
  NameIndex file_names_;
  List<OpenFile> files_;
  List<Conditional> conditionals_;
  List<Inclusion> inclusions_;
  List<std::size_t> once_;  // By file id: 1 after its `#pragma once`.
  InclusionBudget budget_;
  Token last_;
  bool at_directive_ = false;
  bool passed_error_ = false;
};

/// Preprocesses OpenCL C for the CUDA back end. Throws a BuildError that names the file and line.
inline TokenStream preprocess(const backend::Source& source, Includes& includes) {
  return Preprocessor(source, includes, translated_extensions, false).run();
}

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
