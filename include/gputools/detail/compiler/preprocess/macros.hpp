#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_MACROS_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_MACROS_HPP

#include <gputools/detail/compiler/preprocess/predefined.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/compiler/text/name_index.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/options.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

inline constexpr std::size_t max_macro_parameters = 256;
inline constexpr std::size_t max_pushed_macros = 1024;

struct Macro {
  enum class Form : std::uint8_t { none, object, function, variadic, line, file, counter };

  Form form = Form::none;
  bool predefined = false;
  bool expanding = false;
  std::size_t parameters = 0;  ///< With the `...`, if there is one.
  std::size_t first = 0;       ///< Its body, as a range of `Macros::body_token`.
  std::size_t last = 0;
};

/// The macros that are defined. OpenCL's own are looked up when a source first uses their name.
class Macros {
 public:
  Macros(TokenStream& stream, const BuildOptions& options, std::string_view extensions)
      : stream_(&stream), options_(&options), extensions_(extensions) {}

  /// The number of `name`, whether or not it is a macro.
  std::size_t number_of(std::string_view name) {
    const std::size_t number = names_.add(name);
    if (number == macros_.size()) macros_.push_back(predefine(name));
    return number;
  }

  /// Valid until the next new name.
  Macro& operator[](std::size_t number) { return macros_[number]; }

  bool is_defined(std::string_view name) { return (*this)[number_of(name)].form != Macro::Form::none; }

  /// A token of a body. It has no place, and its `line` is the number of the parameter that it names, from 1, or 0.
  [[nodiscard]] const Token& body_token(std::size_t index) const { return bodies_[index]; }

  /// Defines `name` from the tokens that follow it. Returns false if that changes an earlier definition.
  bool define(const Token& name, const List<Token>& rest) {
    const Macro macro = parse(name, rest);
    Macro& slot = (*this)[number_of(name.text)];
    const bool compatible = slot.form == Macro::Form::none || slot.predefined || same(slot, macro);
    slot = macro;
    return compatible;
  }

  void undefine(std::string_view name) { (*this)[number_of(name)] = {}; }

  /// `#pragma push_macro`.
  void push(std::string_view name, const Token& where) {
    if (saved_.size() == max_pushed_macros) {
      fail_at(stream_->files, where, {"#pragma push_macro is past the limit of ", max_pushed_macros, " macros"});
    }
    saved_.push_back((*this)[number_of(name)]);
    saved_names_.push_back(name);
  }

  /// `#pragma pop_macro`.
  void pop(std::string_view name) {
    for (std::size_t i = saved_.size(); i-- > 0;) {
      if (saved_names_[i] != name) continue;
      Macro& slot = (*this)[number_of(name)];
      saved_[i].expanding = slot.expanding;
      slot = saved_[i];
      saved_names_[i] = {};
      break;
    }
    for (; !saved_.empty() && saved_names_.back().empty(); saved_.pop_back()) saved_names_.pop_back();
  }

 private:
  Macro predefine(std::string_view name) {
    if (name == "__LINE__") return {.form = Macro::Form::line};
    if (name == "__FILE__") return {.form = Macro::Form::file};
    if (name == "__COUNTER__") return {.form = Macro::Form::counter};
    const std::string_view definition = predefined_macro(name, *options_, extensions_);
    if (definition.empty()) return {};
    Lexer lexer(definition, name, stream_->store);
    List<Token> rest;
    read_line(lexer, rest);
    Macro macro = parse({}, rest);
    macro.predefined = true;
    return macro;
  }

  /// Reads the list that `rest` starts with, and returns the index after it.
  std::size_t parse_parameters(const Token& name, const List<Token>& rest, Macro& macro, NameIndex& parameters) const {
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
      if (parameters.add(parameter) != macro.parameters++) {
        fail_at(stream_->files, name, {"macro ", name.text, " has two parameters named ", parameter});
      }
      if (macro.parameters > max_macro_parameters) {
        fail_at(stream_->files, name,
                {"macro ", name.text, " is past the limit of ", max_macro_parameters, " parameters"});
      }
      if (text(at) == ")") return at + 1;
      if (macro.form == Macro::Form::variadic || text(at++) != ",") break;
    }
    fail_at(stream_->files, name, {"the parameter list of macro ", name.text, " is malformed"});
  }

  Macro parse(const Token& name, const List<Token>& rest) {
    Macro macro{.form = Macro::Form::object};
    NameIndex parameters;
    const bool has_list = !rest.empty() && rest[0].text == "(" && !rest[0].space_before;
    const std::size_t start = has_list ? parse_parameters(name, rest, macro, parameters) : 0;
    macro.first = bodies_.size();
    for (std::size_t at = start; at < rest.size(); ++at) {
      Token token = rest[at];
      const bool last = at + 1 == rest.size();
      if (token.text == "##" && (at == start || last)) {
        fail_at(stream_->files, name, {"## cannot be at either end of macro ", name.text});
      }
      if (token.text == "#" && has_list && (last || !parameters.contains(rest[at + 1].text))) {
        fail_at(stream_->files, name, {"# must be followed by a parameter in macro ", name.text});
      }
      const std::size_t parameter = parameters.find(token.text);
      token.line = parameter < parameters.size() ? static_cast<std::uint32_t>(parameter + 1) : 0;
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
  NameIndex names_;
  List<Macro> macros_;  // By number in `names_`.
  List<Token> bodies_;
  List<Macro> saved_;
  List<std::string_view> saved_names_;
};

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
