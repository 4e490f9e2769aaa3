#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_DECLARATIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_DECLARATIONS_HPP

// Declarations, and those of types and functions among them.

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
/// definition  = declarator variable_definition?
inline void Parser::declaration(Statements& out) {
  if (in_.is("_Static_assert")) return static_assertion();
  const Specifiers base = specifiers();
  if (in_.accept(";")) return;
  do {
    Declarator d = declarator(base);
    if (d.name == nullptr) in_.expected("a name");
    if (base.storage == "typedef") {
      declare_type(d);
    } else if (d.is_function) {
      Function& function = declare_function(base, d);
      if (function_ == nullptr && in_.is("{")) return function_body(function, d);
    } else {
      variable_definition(base, d, out);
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
  if (result.is_array() || result.is_image() || result.is_sampler()) {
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
  if (d.attributes.sub_group_size != 0) function->sub_group_size = d.attributes.sub_group_size;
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
    if (!is_complete(parameter->type)) c_.fail({"the parameter '", parameter->name, "' has an incomplete type"});
    if (!parameter->name.empty()) declare(*parameter->where, {.expr = reference_to(*parameter)});
  }
  function.body = block_items();
  close_scope();
  function.is_defined = true;
  c_.unit.functions.push_back(&function);
  c_.current = function_ = nullptr;
}

}  // namespace gputools::detail::syntax

#endif
