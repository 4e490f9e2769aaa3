#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_VARIABLES_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_VARIABLES_HPP

// Definitions of variables, in functions and at program scope.

#include <gputools/detail/compiler/syntax/grammar/parser.hpp>
#include <gputools/detail/compiler/syntax/typing/initializer.hpp>

#include <string_view>
#include <utility>

namespace gputools::detail::syntax {

/// variable_definition = data_definition | local_definition
inline void Parser::variable_definition(const Specifiers& base, Declarator& d, Statements& out) {
  Type& type = d.type;
  const bool is_lasting = function_ == nullptr || !base.storage.empty();
  const bool names_no_space = type.space == Space::private_memory && !type.says_private;
  if (c_.dialect.version >= 200 && is_lasting && names_no_space && !type.is_sampler()) type.space = Space::global;
  check_variable(base, d);
  if (is_lasting || type.space == Space::constant) return data_definition(base, d);
  out.push_back(local_definition(d));
}

inline void Parser::check_variable(const Specifiers& base, const Declarator& d) {
  const Type& type = innermost(d.type);
  const Space space = d.type.space;
  const bool has_globals = c_.dialect.version >= 200;
  const char* fault = nullptr;
  if (base.is_kernel) {
    fault = "cannot be a kernel";
  } else if (!is_complete(type)) {
    fault = "has an incomplete type";
  } else if (type.is_image()) {
    fault = "cannot be an image, which only a parameter can";
  } else if (type.is_event() && (function_ == nullptr || space != Space::private_memory)) {
    fault = "is an event, which must be private";
  } else if (function_ == nullptr || !base.storage.empty()) {
    const bool is_sampler = type.is_sampler() && type.is_const && function_ == nullptr;
    if (space == Space::constant || is_sampler || (has_globals && space == Space::global && !type.is_sampler())) return;
    const bool would_be_global = space == Space::private_memory || space == Space::global;
    in_.fail(*d.name,
             {"the variable '", d.name->text, function_ == nullptr ? "' is at program scope" : "' is static or extern",
              ", so must be constant",
              has_globals       ? " or global"
              : would_be_global ? "; global needs -cl-std=CL2.0 or -cl-std=CL3.0"
                                : ""});
  } else if (space == Space::global || space == Space::generic || (type.is_sampler() && space == Space::local)) {
    fault = "cannot be in that address space";
  } else if (space == Space::local && (!function_->is_kernel || symbols_.depth() != 1)) {
    fault = "is local, so must be in the outermost block of a kernel";
  } else if (space == Space::local && in_.is("=")) {
    fault = "is local, so cannot have an initialiser";
  }
  if (fault != nullptr) in_.fail(*d.name, {"the variable '", d.name->text, "' ", fault});
}

/// Makes `reference` to a variable that never changes stand for its value, where that is a known number or string.
inline void remember_value(Expr& reference) {
  const Variable& variable = *reference.variable;
  const Expr* initial = variable.initializer.value;
  if (initial == nullptr) return;
  if (variable.type.is_array()) reference.text = initial->text.substr(0, variable.type.count);
  if (variable.type.is_pointer() && holds_string(*initial)) reference.text = initial->text;
  if (!initial->is_known || variable.type.is_volatile || variable.type.is_atomic) return;
  reference.is_known = true;
  reference.integer = initial->integer;
  reference.real = initial->real;
}

/// data_definition = ("=" initializer)?
inline void Parser::data_definition(const Specifiers& base, const Declarator& d) {
  const std::string_view word = d.name->text;
  const bool is_linked = function_ == nullptr || base.storage == "extern";
  const Symbol* linked = is_linked ? linked_.find(word) : nullptr;
  if (linked != nullptr && linked->function != nullptr) {
    in_.fail(*d.name, {'\'', word, "' was declared with another type"});
  }
  Variable& data = linked != nullptr ? *linked->expr.variable : make_data(c_, new_variable(c_, word, d.type, *d.name));
  if (is_linked && linked == nullptr) linked_.add(word, {.expr = reference_to(data)});
  Type type = d.type;
  if (data.type.count == 0) data.type.count = type.count;
  if (type.count == 0) type.count = data.type.count;
  if (!same(data.type, type) || data.type.space != type.space)
    in_.fail(*d.name, {'\'', word, "' was declared with another type"});
  if (d.attributes.alignment > data.alignment) data.alignment = d.attributes.alignment;
  const Symbol* visible = symbols_.find_innermost(word);
  if (visible == nullptr || visible->expr.variable != &data) declare(*d.name, {.expr = reference_to(data)});
  if (!in_.accept("=")) {
    if (base.storage == "extern") return;
    if (type.space != Space::global) in_.fail(*d.name, {"the constant '", word, "' needs an initialiser"});
    if (!is_complete(type)) in_.fail(*d.name, {"the array '", word, "' has no length"});
    return define_data(c_, data);
  }
  if (data.has_initializer) in_.fail(*d.name, {'\'', word, "' is defined twice"});
  Entity* const outside = std::exchange(c_.current, &data);
  const bool was_static = std::exchange(c_.in_static_initializer, true);
  data.initializer = initializer(type);
  c_.current = outside;
  c_.in_static_initializer = was_static;
  if (!is_static(data.initializer)) in_.fail(*d.name, {"the initialiser of '", word, "' is not constant"});
  data.has_initializer = true;
  data.type = type;
  data.where = d.name;
  define_data(c_, data);
  if (!is_writable(data)) remember_value(symbols_.find(word)->expr);
}

/// local_definition = ("=" initializer)?
inline Statement Parser::local_definition(const Declarator& d) {
  Variable& variable = new_variable(c_, d.name->text, d.type, *d.name);
  variable.alignment = d.attributes.alignment;
  declare(*d.name, {.expr = reference_to(variable)});
  const Type& type = variable.type;
  if (in_.accept("=")) {
    variable.initializer = initializer(variable.type);
    variable.has_initializer = true;
    if (type.is_const || type.is_sampler()) remember_value(symbols_.find(variable.name)->expr);
    // A table that never changes is not worth a copy for each work item, unless the source could tell.
    const bool is_table = type.is_array() && type.is_const && !type.is_volatile && is_static(variable.initializer);
    if (is_table && !c_.asks_for_spaces) {
      define_data(c_, make_data(c_, variable));
    }
  }
  if (!is_complete(type)) in_.fail(*d.name, {"the array '", variable.name, "' has no length"});
  return {.kind = Statement::Kind::declaration, .where = d.name, .variable = &variable};
}

}  // namespace gputools::detail::syntax

#endif
