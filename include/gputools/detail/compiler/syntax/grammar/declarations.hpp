#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_DECLARATIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_DECLARATIONS_HPP

// Declarations of types, functions, data and local variables.

#include <gputools/detail/compiler/syntax/grammar/parser.hpp>
#include <gputools/detail/compiler/syntax/typing/constants.hpp>
#include <gputools/detail/compiler/syntax/typing/initializer.hpp>
#include <gputools/detail/compiler/syntax/typing/kernels.hpp>
#include <gputools/detail/compiler/text/characters.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace gputools::detail::syntax {

/// program = ("__extension__"? (declaration | ";"))*
inline void Parser::program() {
  Statements none;
  while (!in_.at_end()) {
    in_.accept("__extension__");
    if (!in_.accept(";")) declaration(none);
  }
}

inline bool Parser::starts_declaration() {
  if (in_.is("__extension__") && starts_type(in_.peek_second())) in_.next();
  if (in_.is("__attribute__")) return !is_listed(in_.after_attributes().text, "for while do ;");
  // Two names in a row can only be a declaration, whose type is unknown.
  const bool is_pair = is_name(in_.peek()) && !in_.is("asm") && is_name(in_.peek_second());
  return is_pair || in_.is("_Static_assert") || starts_type(in_.peek());
}

/// declaration = static_assertion
///             | specifiers declarator function_body
///             | specifiers (definition ("," definition)*)? ";"
/// definition  = declarator | declarator data_definition | declarator local_definition
inline void Parser::declaration(Statements& out) {
  if (in_.is("_Static_assert")) return static_assertion();
  const Specifiers base = specifiers();
  if (in_.accept(";")) return;
  do {
    const Declarator d = declarator(base);
    if (d.name == nullptr) in_.expected("a name");
    if (base.storage == "typedef") {
      declare_type(d);
    } else if (d.is_function) {
      Function& function = declare_function(base, d);
      if (function_ == nullptr && in_.is("{")) return function_body(function, d);
    } else {
      check_variable(base, d);
      if (function_ == nullptr || d.type.space == Space::constant) {
        data_definition(base, d);
      } else {
        out.push_back(local_definition(d));
      }
    }
  } while (in_.accept(","));
  in_.expect(";");
}

/// static_assertion = "_Static_assert" "(" constant_integer ("," strings)? ")" ";"
inline void Parser::static_assertion() {
  in_.next();
  in_.expect("(");
  const bool holds = is_true(constant_integer("a static assertion"));
  const std::string_view message = in_.accept(",") ? strings().text : "";
  if (!holds) c_.fail({"the static assertion fails: ", message});
  in_.expect(")");
  in_.expect(";");
}

inline void Parser::declare_type(const Declarator& d) {
  if (d.is_function) c_.fail({"a typedef of a function is not supported"});
  Type type = d.type;
  if (d.attributes.alignment != 0) type.alignment = static_cast<std::uint32_t>(d.attributes.alignment);
  Symbol* known = symbols_.find_innermost(d.name->text);
  if (known != nullptr && known->kind == Symbol::Kind::type && same(known->expr.type, type)) {
    known->expr.type = type;
  } else {
    declare(*d.name, {Symbol::Kind::type, {.type = type}});
  }
}

/// Whether `d` declares the same overload as `function`.
inline bool has_parameters(const Function& function, const Declarator& d) {
  if (function.parameters.size() != d.parameters.size()) return false;
  for (std::size_t i = 0; i < d.parameters.size(); ++i) {
    const Type& a = function.parameters[i]->type;
    const Type& b = d.parameters[i]->type;
    if (!same(a, b)) return false;
    if (function.is_overloadable && a.is_pointer() && a.target->is_const != b.target->is_const) return false;
  }
  return true;
}

/// A function that no earlier declaration names. `first` is the first overload of its name, if any.
inline Function& new_function(Context& c, const Declarator& d, Function* first) {
  Function& function = c.unit.nodes.make<Function>();
  function.name = d.name->text;
  function.where = d.name;
  function.type = unqualified(d.type);
  function.is_function = true;
  function.is_overloadable = d.attributes.is_overloadable;
  function.parameters = d.parameters;
  ++c.serials;
  if (first != nullptr) {
    function.serial = c.serials;
    function.next_overload = std::exchange(first->next_overload, &function);
  }
  return function;
}

inline Function& Parser::declare_function(const Specifiers& base, const Declarator& d) {
  const std::string_view word = d.name->text;
  const Type& result = d.type;
  if (result.is_array() || result.is_image() || result.is_sampler() || result.scalar == Scalar::f16) {
    c_.fail({"a function cannot return ", describe(result)});
  }
  if (base.is_kernel && base.storage == "static") c_.fail({"the kernel '", word, "' cannot be static"});
  const Symbol* linked = linked_.find(word);
  Function* first = linked == nullptr ? nullptr : linked->function;
  Function* function = first;
  std::size_t overloads = 0;
  for (; function != nullptr && !has_parameters(*function, d); function = function->next_overload) ++overloads;
  if (overloads >= chain_limit) in_.exceed({'\'', word, "' has more than ", chain_limit, " overloads"});
  const bool may_overload = first != nullptr && first->is_overloadable && d.attributes.is_overloadable;
  if (function != nullptr ? !same(function->type, result) : linked != nullptr && !may_overload) {
    in_.fail(*d.name, {'\'', word, "' was declared with another type"});
  }
  if (function == nullptr) function = &new_function(c_, d, first);
  if (first == nullptr) {
    first = function;
    linked_.add(word, {Symbol::Kind::function, {}, first});
  }
  function->is_kernel |= base.is_kernel;
  if (function->is_kernel && function->is_overloadable) c_.fail({"the kernel '", word, "' cannot be overloadable"});
  if (d.attributes.inlining != Inlining::any) function->inlining = d.attributes.inlining;
  if (d.attributes.required_group[0] != 0) function->required_group = d.attributes.required_group;
  if (!d.attributes.hints.empty()) function->hints = d.attributes.hints;
  const Symbol* visible = symbols_.find_innermost(word);
  if (visible == nullptr || visible->function != first) declare(*d.name, {Symbol::Kind::function, {}, first});
  return *function;
}

/// function_body = "{" block_items
inline void Parser::function_body(Function& function, const Declarator& d) {
  in_.next();
  if (function.is_defined) in_.fail(*d.name, {'\'', function.name, "' is defined twice"});
  function.parameters = d.parameters;
  function.where = d.name;
  if (function.is_kernel) check_kernel(c_, function);
  c_.current = function_ = &function;
  open_scope();
  for (Variable* parameter : d.parameters) {
    if (size_of(parameter->type) == 0) c_.fail({"the parameter '", parameter->name, "' has an incomplete type"});
    if (!parameter->name.empty()) declare(*parameter->where, {.expr = reference_to(*parameter)});
  }
  function.body = block_items();
  close_scope();
  function.is_defined = true;
  c_.unit.functions.push_back(&function);
  c_.current = function_ = nullptr;
}

inline void Parser::check_variable(const Specifiers& base, const Declarator& d) {
  const Type& type = innermost(d.type);
  const Space space = d.type.space;
  const char* fault = nullptr;
  if (base.is_kernel) {
    fault = "cannot be a kernel";
  } else if (size_of(type) == 0) {
    fault = "has an incomplete type";
  } else if (type.is_image()) {
    fault = "cannot be an image, which only a parameter can";
  } else if (type.scalar == Scalar::f16) {
    fault = "cannot be a half without cl_khr_fp16";
  } else if (type.is_event() && (function_ == nullptr || space != Space::private_memory)) {
    fault = "is an event, which must be private";
  } else if (function_ == nullptr) {
    if (space != Space::constant && !(type.is_sampler() && type.is_const)) {
      fault = "is at program scope, so must be constant";
    }
  } else if (space == Space::global || (type.is_sampler() && space == Space::local)) {
    fault = "cannot be in that address space";
  } else if (!base.storage.empty() && space != Space::constant) {
    fault = "is static or extern, so must be constant";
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
  if (!initial->is_known || variable.type.is_volatile) return;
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
  if (!same(data.type, type)) in_.fail(*d.name, {'\'', word, "' was declared with another type"});
  if (d.attributes.alignment > data.alignment) data.alignment = d.attributes.alignment;
  const Symbol* visible = symbols_.find_innermost(word);
  if (visible == nullptr || visible->expr.variable != &data) declare(*d.name, {.expr = reference_to(data)});
  if (!in_.accept("=")) {
    if (base.storage != "extern") in_.fail(*d.name, {"the constant '", word, "' needs an initialiser"});
    return;
  }
  if (data.is_defined) in_.fail(*d.name, {'\'', word, "' is defined twice"});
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
  remember_value(symbols_.find(word)->expr);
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
    // A table that never changes is not worth a copy for each work item.
    if (type.is_array() && type.is_const && !type.is_volatile && is_static(variable.initializer)) {
      define_data(c_, make_data(c_, variable));
    }
  }
  if (size_of(type) == 0) in_.fail(*d.name, {"the array '", variable.name, "' has no length"});
  return {.kind = Statement::Kind::declaration, .where = d.name, .variable = &variable};
}

}  // namespace gputools::detail::syntax

#endif
