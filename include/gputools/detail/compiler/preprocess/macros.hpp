#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_MACROS_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_MACROS_HPP

#include <gputools/detail/compiler/preprocess/predefined.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/table.hpp>
#include <gputools/options.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail {

inline constexpr std::size_t max_macro_parameters = 256;
inline constexpr std::size_t max_pushed_macros = 1024;

struct Macro {
  /// A `query` is one like `__has_include`, which counts as defined but has a meaning only in a condition.
  enum class Form : std::uint8_t { none, query, object, function, variadic, line, file, counter };

  Form form = Form::none;
  bool predefined = false;
  bool expanding = false;
  bool was_tested = false;
  std::size_t parameters = 0;  ///< With the `...`, if there is one.
  std::size_t first = 0;       ///< Its body, as a range of `Macros::body_token`.
  std::size_t last = 0;
};

/// The macros that are defined. OpenCL's own are looked up when a source first uses their name.
class Macros {
 public:
  Macros(TokenStream& stream, const BuildOptions& options, std::string_view extensions)
      : stream_(&stream), options_(&options), extensions_(extensions) {}

  /// The place of `name`, whether or not it is a macro. It never moves. The name's text must outlive this.
  Macro& operator[](std::string_view name) {
    Macro* known = macros_.find(name);
    return known != nullptr ? *known : macros_.get_or_add(name, predefine(name));
  }

  /// For a condition.
  bool is_defined(std::string_view name) {
    if ((*this)[name].form != Macro::Form::none) return true;
    List<std::string_view>& missing = stream_->missing_macros;
    if (!std::exchange((*this)[name].was_tested, true)) missing.push_back(name);
    return false;
  }

  /// A token of a body. It has no place, and its `line` is the number of the parameter that it names, from 1, or 0.
  [[nodiscard]] const Token& body_token(std::size_t index) const { return bodies_[index]; }

  /// Defines `name` from the tokens that follow it. Returns false if that changes an earlier definition.
  bool define(const Token& name, Tokens rest) {
    const Macro macro = parse(name, rest);
    Macro& slot = (*this)[name.text];
    const bool compatible = slot.form == Macro::Form::none || slot.predefined || same(slot, macro);
    if (slot.was_tested) {
      auto& missing = stream_->missing_macros;
      missing.erase(std::remove(missing.begin(), missing.end(), name.text), missing.end());
    }
    slot = macro;
    return compatible;
  }

  void undefine(std::string_view name) { (*this)[name] = {}; }

  /// `#pragma push_macro`.
  void push(std::string_view name, const Token& where) {
    if (saved_.size() == max_pushed_macros) {
      fail_at(stream_->files, where, {"#pragma push_macro is past the limit of ", max_pushed_macros, " macros"});
    }
    saved_.push_back({name, (*this)[name]});
  }

  /// `#pragma pop_macro`.
  void pop(std::string_view name) {
    for (auto saved = saved_.end(); saved != saved_.begin();) {
      if ((--saved)->name != name) continue;
      Macro& slot = (*this)[name];
      saved->macro.expanding = slot.expanding;
      slot = saved->macro;
      saved_.erase(saved);
      return;
    }
  }

 private:
  using Names = List<std::string_view>;

  struct Saved {
    std::string_view name;
    Macro macro;
  };

  /// The place of `name` among `parameters`, from 1, or 0.
  static std::uint32_t number_among(const Names& parameters, std::string_view name) {
    const auto found = std::find(parameters.begin(), parameters.end(), name);
    return found == parameters.end() ? 0 : static_cast<std::uint32_t>(found - parameters.begin() + 1);
  }

  Macro predefine(std::string_view name) {
    if (name == "__LINE__") return {.form = Macro::Form::line};
    if (name == "__FILE__") return {.form = Macro::Form::file};
    if (name == "__COUNTER__") return {.form = Macro::Form::counter};
    if (name.starts_with("__has_") && is_listed(name.substr(6), "include builtin attribute feature extension"))
      return {.form = Macro::Form::query, .predefined = true};
    const std::string definition = predefined_macro(name, *options_, extensions_);
    if (definition.empty()) return {};
    Macro macro = parse({}, lex_line(definition, name, stream_->store));
    macro.predefined = true;
    return macro;
  }

  /// Reads the list that `rest` starts with, and returns the index after it.
  ///
  ///     parameters: "(" ")" | "(" (identifier ",")* (identifier | identifier? "...") ")"
  std::size_t parse_parameters(const Token& name, Tokens rest, Macro& macro, Names& parameters) const {
    const auto text = [&](std::size_t at) { return at < rest.size() ? rest[at].text : std::string_view(); };
    macro.form = Macro::Form::function;
    if (text(1) == ")") return 2;
    for (std::size_t at = 1;;) {
      const bool named = at < rest.size() && rest[at].kind == TokenKind::identifier;
      const std::string_view parameter = named ? text(at++) : "__VA_ARGS__";
      if (text(at) == "...") {
        macro.form = Macro::Form::variadic;
        ++at;
      } else if (!named) {
        break;
      }
      if (number_among(parameters, parameter) != 0) {
        fail_at(stream_->files, name, {"macro ", name.text, " has two parameters named ", parameter});
      }
      parameters.push_back(parameter);
      if (++macro.parameters > max_macro_parameters) {
        fail_at(stream_->files, name,
                {"macro ", name.text, " is past the limit of ", max_macro_parameters, " parameters"});
      }
      if (text(at) == ")") return at + 1;
      if (macro.form == Macro::Form::variadic || text(at++) != ",") break;
    }
    fail_at(stream_->files, name, {"the parameter list of macro ", name.text, " is malformed"});
  }

  ///     definition: parameters? token*
  ///
  /// A parenthesis starts the parameters only if no space is before it.
  Macro parse(const Token& name, Tokens rest) {
    Macro macro{.form = Macro::Form::object};
    Names parameters;
    const bool has_list = !rest.empty() && rest[0].text == "(" && !rest[0].space_before;
    const std::size_t start = has_list ? parse_parameters(name, rest, macro, parameters) : 0;
    macro.first = bodies_.size();
    for (std::size_t at = start; at < rest.size(); ++at) {
      Token token = rest[at];
      const bool last = at + 1 == rest.size();
      if (token.text == "##" && (at == start || last)) {
        fail_at(stream_->files, name, {"## cannot be at either end of macro ", name.text});
      }
      if (token.text == "#" && has_list && (last || number_among(parameters, rest[at + 1].text) == 0)) {
        fail_at(stream_->files, name, {"# must be followed by a parameter in macro ", name.text});
      }
      token.line = number_among(parameters, token.text);
      token.space_before = token.space_before && at > start;
      bodies_.push_back(token);
    }
    macro.last = bodies_.size();
    return macro;
  }

  [[nodiscard]] bool same(const Macro& a, const Macro& b) const {
    if (a.form != b.form || a.parameters != b.parameters || a.last - a.first != b.last - b.first) return false;
    for (std::size_t i = 0; i < a.last - a.first; ++i) {
      const Token& x = bodies_[a.first + i];
      const Token& y = bodies_[b.first + i];
      if (x.text != y.text || x.line != y.line || x.space_before != y.space_before) return false;
    }
    return true;
  }

  TokenStream* stream_;
  const BuildOptions* options_;
  std::string_view extensions_;
  Table<std::string_view, Macro> macros_;
  List<Token> bodies_;
  List<Saved> saved_;
};

}  // namespace gputools::detail

#endif
