#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_EXPANDER_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_EXPANDER_HPP

#include <gputools/detail/compiler/preprocess/macros.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/features.hpp>
#include <gputools/detail/compiler/text/lexed_file.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail {

/// How deep macro calls may nest in arguments, and parentheses and operators in an `#if`.
inline constexpr std::size_t max_preprocessor_nesting = 256;

// Expansion may copy a fixed number of tokens, and more for each token of the source, so its time is linear.
inline constexpr std::size_t base_expansion_tokens = std::size_t{1} << 22;
inline constexpr std::size_t expansion_tokens_per_token = 256;
inline constexpr std::size_t max_expansion_tokens = std::size_t{1} << 26;

/// The tokens in the arguments of the calls that are open at one time. Each level of nesting holds its own copy.
inline constexpr std::size_t max_argument_tokens = std::size_t{1} << 21;

/// The tokens of a source between its directives.
class TokenReader {
 public:
  /// The next token, or an `end`. Unless `past_directives`, a directive or the end of a file also gives an `end`.
  virtual Token read(bool past_directives) = 0;

  /// Whether an `#include` of `header` would find a file here.
  virtual bool has_include(const HeaderName& header) = 0;

  TokenReader() = default;
  TokenReader(const TokenReader&) = delete;
  TokenReader& operator=(const TokenReader&) = delete;
  virtual ~TokenReader() = default;
};

/// Replaces macros as C99 6.10.3 says. Only the expansion of an argument recurses.
class Expander {
 public:
  /// With `keep_predefined`, OpenCL's own macros expand in directives alone, and are otherwise left for a driver.
  Expander(TokenStream& stream, Macros& macros, TokenReader& reader, bool keep_predefined)
      : stream_(&stream), macros_(&macros), reader_(&reader), keep_predefined_(keep_predefined) {}

  /// The next token that is not a macro to replace.
  Token next() {
    for (bool space = false;;) {
      Token token = take(true);
      token.space_before = token.space_before || space;
      if (token.kind != TokenKind::identifier || token.frozen || !replace(token)) return token;
      space = token.space_before;
    }
  }

  /// Expands the rest of a directive. In a `condition`, `defined X` and the queries become 0 or 1.
  List<Token> expand_directive(Tokens tokens, bool condition = false) {
    const bool keep = keep_predefined_;
    keep_predefined_ = false;
    List<Token> out;
    push_alone(tokens, 0, tokens.size());
    for (Token token = next(); token.kind != TokenKind::end; token = next()) {
      if (condition && token.kind == TokenKind::identifier) answer(token);
      out.push_back(token);
    }
    keep_predefined_ = keep;
    return out;
  }

 private:
  /// The arguments of one call. Argument `i` is `[bounds[i], bounds[i + 1])` of `tokens`.
  struct Call {
    Token name;
    List<Token> tokens{};
    List<std::size_t> bounds{};
    List<Token> expanded{};
    List<std::size_t> expanded_bounds{};  // A start and an end for each argument, once it is needed.
  };

  /// A macro whose replacement is being read.
  struct OpenMacro {
    Macro* macro;
    std::size_t floor;  // How much of `pending_` lies beyond its replacement.
  };

  static constexpr std::size_t not_expanded = ~std::size_t{0};

  /// The next token as it is. A macro is free to expand again once a token beyond its own has been asked for.
  Token take(bool past_directives) {
    for (; !open_.empty() && pending_.size() <= open_.back().floor; open_.pop_back()) {
      open_.back().macro->expanding = false;
    }
    if (pending_.empty()) {
      if (allowed_ < max_expansion_tokens) allowed_ += expansion_tokens_per_token;
      return reader_->read(past_directives);
    }
    Token token = pending_.back();
    pending_.pop_back();
    if (token.kind == TokenKind::identifier && !token.frozen) {
      token.frozen = (*macros_)[token.text].expanding;
    }
    return token;
  }

  /// Queues a range with an `end` after it, so that no call within it can reach what follows.
  void push_alone(Tokens tokens, std::size_t first, std::size_t last) {
    pending_.push_back({});
    while (last > first) pending_.push_back(tokens[--last]);
  }

  /// Turns `token` into 0 or 1 if it starts a question, whose operand it takes.
  void answer(Token& token) {
    const bool is_query = (*macros_)[token.text].form == Macro::Form::query;
    if (!is_query && token.text != "defined") return static_cast<void>(macros_->is_defined(token.text));
    token.text = (is_query ? query(token) : defined(token)) ? "1" : "0";
    token.kind = TokenKind::number;
  }

  ///     defined: "defined" identifier | "defined" "(" identifier ")"
  bool defined(const Token& word) {
    Token name = take(true);
    const bool parenthesised = name.text == "(";
    if (parenthesised) name = take(true);
    if (name.kind != TokenKind::identifier || (parenthesised && take(true).text != ")")) {
      fail_at(stream_->files, word, {"expected defined NAME or defined(NAME)"});
    }
    return macros_->is_defined(name.text);
  }

  ///     query: "__has_include" "(" header-name ")"
  ///          | ("__has_builtin" | "__has_attribute" | "__has_feature" | "__has_extension") "(" identifier ")"
  bool query(const Token& word) {
    const bool of_name = word.text != "__has_include";
    List<Token> operand;
    Token token;
    if (take(true).text == "(") {
      const bool expands = !of_name && pending_.back().text != "<";
      const auto read = [&] { return expands ? next() : take(true); };
      for (token = read(); token.kind != TokenKind::end && token.text != ")"; token = read()) operand.push_back(token);
    }
    const HeaderName header = spelled_header_name(operand, stream_->store);
    if (token.text != ")" || (of_name ? operand.size() != 1 : header.name.empty())) {
      fail_at(stream_->files, word, {"expected ", word.text, of_name ? "(NAME)" : "(\"file\") or (<file>)"});
    }
    if (!of_name) return reader_->has_include(header);
    if (word.text == "__has_attribute") return is_listed(operand[0].text, compiler_attributes);
    return word.text == "__has_builtin" && is_listed(operand[0].text, compiler_builtins);
  }

  void spend(std::size_t tokens, const Token& name) {
    spent_ += tokens;
    if (spent_ <= allowed_) return;
    fail_limit(
        stream_->files[name.file], name.line,
        {"expanding macro ", name.text, " goes past the limit of ", allowed_, " tokens for a source of this size"});
  }

  void add(List<Token>& out, const Token& token, const Token& name) {
    spend(1 + token.text.size() / 16, name);
    out.push_back(token);
  }

  /// Queues the replacement of `token` and returns true, or leaves in it what is to be passed on.
  bool replace(Token& token) {
    Macro& slot = (*macros_)[token.text];
    const Macro macro = slot;  // A directive among the arguments may change it.
    if (macro.form <= Macro::Form::query || (macro.predefined && keep_predefined_)) return false;
    if (macro.form >= Macro::Form::line) {
      const bool file = macro.form == Macro::Form::file;
      token.kind = file ? TokenKind::string : TokenKind::number;
      token.text = stream_->store.keep(file ? string_literal(stream_->files[token.file])
                                            : concat({macro.form == Macro::Form::line ? token.line : counter_++}));
      spend(token.text.size(), token);
      return false;
    }
    Call call{token};
    if (macro.form != Macro::Form::object) {
      const bool queued = !pending_.empty();
      const Token after = take(false);
      if (after.text != "(") {
        if (queued || after.kind != TokenKind::end) pending_.push_back(after);
        return false;
      }
      collect_arguments(macro, call);
    }
    const List<Token> result = substitute(macro, call);
    open_.push_back({&slot, pending_.size()});
    slot.expanding = true;
    for (std::size_t i = result.size(); i-- > 0;) pending_.push_back(result[i]);
    if (!result.empty()) pending_.back().space_before = false;
    return true;
  }

  void enter(const Call& call) {
    const Token& name = call.name;
    held_ += call.tokens.size();
    if (held_ > max_argument_tokens) {
      fail_limit(stream_->files[name.file], name.line,
                 {"the arguments of macro ", name.text, " and the calls around it are past the limit of ",
                  max_argument_tokens, " tokens"});
    }
    if (++depth_ <= max_preprocessor_nesting) return;
    fail_limit(stream_->files[name.file], name.line,
               {"calls of macro ", name.text, " nest deeper than the limit of ", max_preprocessor_nesting});
  }

  ///     arguments: "(" balanced-tokens ("," balanced-tokens)* ")"
  void collect_arguments(const Macro& macro, Call& call) {
    const bool variadic = macro.form == Macro::Form::variadic;
    call.bounds.push_back(0);
    for (std::size_t open = 0;;) {
      const Token token = take(true);
      if (token.kind == TokenKind::end) {
        fail_at(stream_->files, call.name, {"the call of macro ", call.name.text, " has no closing parenthesis"});
      }
      const char symbol = token.kind == TokenKind::punctuator ? token.text[0] : '\0';
      if (symbol == ')' && open-- == 0) break;
      if (symbol == '(') ++open;
      if (symbol == ',' && open == 0 && !(variadic && call.bounds.size() == macro.parameters)) {
        call.bounds.push_back(call.tokens.size());
      } else {
        add(call.tokens, token, call.name);
      }
    }
    const std::size_t given =
        macro.parameters == 0 && call.tokens.empty() && call.bounds.size() == 1 ? 0 : call.bounds.size();
    if (given != macro.parameters && !(variadic && given + 1 == macro.parameters)) {
      fail_at(stream_->files, call.name,
              {"macro ", call.name.text, " takes ", variadic ? "at least " : "", macro.parameters - (variadic ? 1 : 0),
               " arguments, but is given ", given});
    }
    while (call.bounds.size() <= macro.parameters) call.bounds.push_back(call.tokens.size());
    while (call.expanded_bounds.size() < 2 * macro.parameters) call.expanded_bounds.push_back(not_expanded);
    spend(macro.parameters, call.name);
  }

  void add_expanded(List<Token>& out, Call& call, std::size_t argument) {
    std::size_t& first = call.expanded_bounds[2 * argument];
    std::size_t& last = call.expanded_bounds[2 * argument + 1];
    if (first == not_expanded) {
      enter(call);
      first = call.expanded.size();
      push_alone(call.tokens, call.bounds[argument], call.bounds[argument + 1]);
      for (Token token = next(); token.kind != TokenKind::end; token = next()) call.expanded.push_back(token);
      last = call.expanded.size();
      --depth_;
      held_ -= call.tokens.size();
    }
    for (std::size_t i = first; i < last; ++i) add(out, call.expanded[i], call.name);
  }

  Token stringize(const Call& call, std::size_t argument) {
    std::string text(1, '"');
    for (std::size_t i = call.bounds[argument]; i < call.bounds[argument + 1]; ++i) {
      const Token& token = call.tokens[i];
      const bool literal = token.kind == TokenKind::string || token.kind == TokenKind::character;
      if (token.space_before && i > call.bounds[argument]) text += ' ';
      for (const char c : token.text) {
        if (literal && (c == '"' || c == '\\')) text += '\\';
        text += c;
      }
    }
    text += '"';
    if (quoted_length(text) != text.size()) {
      fail_at(stream_->files, call.name, {"# in macro ", call.name.text, " does not give a valid string"});
    }
    spend(text.size(), call.name);
    return {TokenKind::string, false, call.name.file, call.name.line, stream_->store.keep(text)};
  }

  /// Joins `out[at]` to the token before it.
  void paste(List<Token>& out, std::size_t at, const Token& name) {
    Token& left = out[at - 1];
    const std::string_view text = stream_->store.keep(concat({left.text, out[at].text}));
    spend(text.size(), name);
    Token joined = text.empty() ? Token() : first_token(text);
    if (joined.text.size() != text.size() || joined.kind == TokenKind::other || joined.kind == TokenKind::end) {
      fail_at(stream_->files, name, {"## in macro ", name.text, " gives ", text, ", which is not one token"});
    }
    respell_digraph(joined);
    left = {joined.kind, left.space_before, name.file, name.line, joined.text};
    for (; at + 1 < out.size(); ++at) out[at] = out[at + 1];
    out.pop_back();
  }

  /// Adds what the body's token `at` stands for, and returns the index after it.
  std::size_t add_operand(List<Token>& out, const Macro& macro, Call& call, std::size_t at, bool pasted) {
    Token token = macros_->body_token(at++);
    if (macro.form != Macro::Form::object && token.text == "#") {
      out.push_back(stringize(call, macros_->body_token(at++).line - 1));
    } else if (token.line == 0) {
      token.file = call.name.file;
      token.line = call.name.line;
      add(out, token, call.name);
    } else if (pasted || (at < macro.last && macros_->body_token(at).text == "##")) {
      for (std::size_t i = call.bounds[token.line - 1]; i < call.bounds[token.line]; ++i) {
        add(out, call.tokens[i], call.name);
      }
    } else {
      add_expanded(out, call, token.line - 1);
    }
    return at;
  }

  List<Token> substitute(const Macro& macro, Call& call) {
    List<Token> out;
    spend(1 + (macro.last - macro.first) / 2, call.name);
    std::size_t run = 0;  // Where the operands that ## is joining start in `out`.
    bool space = false;
    for (std::size_t at = macro.first; at < macro.last;) {
      const bool pasted = macros_->body_token(at).text == "##";
      if (pasted) ++at;
      const Token operand = macros_->body_token(at);
      if (operand.text == "##") continue;
      const std::size_t start = out.size();
      if (!pasted) {
        space = operand.space_before || (space && run == start);
        run = start;
      }
      at = add_operand(out, macro, call, at, pasted);
      if (run == start) {
        if (start < out.size()) out[start].space_before = space;
      } else if (macro.form == Macro::Form::variadic && operand.line == macro.parameters &&
                 out[start - 1].text == ",") {
        // GNU's `, ## __VA_ARGS__` joins nothing, and drops the comma if there are no such arguments.
        if (start == out.size()) out.pop_back();
      } else if (start < out.size()) {
        paste(out, start, call.name);
      }
    }
    return out;
  }

  TokenStream* stream_;
  Macros* macros_;
  TokenReader* reader_;
  bool keep_predefined_;
  List<Token> pending_;  // Read from the back, before anything more of the source.
  List<OpenMacro> open_;
  std::size_t depth_ = 0;
  std::size_t held_ = 0;
  std::size_t spent_ = 0;
  std::size_t allowed_ = base_expansion_tokens;
  std::uint32_t counter_ = 0;
};

}  // namespace gputools::detail

#endif
