#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_DECLARATION_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_DECLARATION_HPP

// Declarations of types, functions, constant data and variables.

#include <gputools/detail/compiler/syntax/calls.hpp>
#include <gputools/detail/compiler/syntax/kernels.hpp>
#include <gputools/detail/compiler/syntax/parser.hpp>
#include <gputools/detail/compiler/syntax/values.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

inline void Parser::program() {
  while (!in_.at_end()) {
    in_.accept("__extension__");
    if (!in_.accept(";")) declaration();
  }
}

inline bool Parser::starts_declaration() {
  if (in_.is("__extension__") && starts_type(in_.peek_second())) in_.next();
  if (in_.is("__attribute__")) return !is_listed(in_.after_attributes().text, "for while do ;");
  // Two names in a row can only be a declaration, whose type is unknown.
  const bool is_pair = is_name(in_.peek()) && !in_.is("asm") && is_name(in_.peek_second());
  return is_pair || in_.is("_Static_assert") || starts_type(in_.peek());
}

inline void Parser::static_assertion() {
  in_.expect("(");
  const bool holds = is_true(constant_integer("a static assertion"));
  const std::string_view message = in_.accept(",") ? strings().string : "";
  if (!holds) c_.fail({"the static assertion fails: ", message});
  in_.expect(")");
  in_.expect(";");
}

inline Code Parser::declaration() {
  Code code;
  if (in_.accept("_Static_assert")) {
    static_assertion();
    return code;
  }
  const Specifiers base = specifiers();
  if (in_.accept(";")) return code;
  do {
    Declarator d = declarator(base);
    if (d.name == nullptr) in_.expected("a name");
    if (base.storage == "typedef") {
      declare_type(d);
    } else if (d.is_function) {
      Entity& function = declare_function(base, d);
      if (function_ == nullptr && in_.accept("{")) {
        function_body(function, d);
        return code;
      }
    } else {
      check_variable(base, d);
      if (function_ == nullptr || d.type.space == Space::constant) {
        declare_constant(base, d);
      } else {
        code = c_.join({code, c_.place(*d.name), declare_variable(d)});
      }
    }
  } while (in_.accept(","));
  in_.expect(";");
  return code;
}

inline void Parser::declare_type(const Declarator& d) {
  if (d.is_function) c_.fail({"a typedef of a function is not supported"});
  Type type = d.type;
  if (d.attributes.alignment != 0) type.alignment = static_cast<std::uint32_t>(d.attributes.alignment);
  Symbol* known = symbols_.find_innermost(d.name->text);
  if (known != nullptr && known->kind == Symbol::Kind::type && same(known->expr.type, type)) {
    known->expr.type = type;
  } else {
    declare(*d.name, {Symbol::Kind::type, {type}});
  }
}

inline void take_parameters(Entity& function, const Declarator& d) {
  function.parameters = {};
  for (const Variable& parameter : d.parameters) function.parameters.push_back(parameter);
}

/// Whether `d` declares the same overload as `function`.
inline bool has_parameters(const Entity& function, const Declarator& d) {
  if (function.parameters.size() != d.parameters.size()) return false;
  for (std::size_t i = 0; i < d.parameters.size(); ++i) {
    const Type& a = function.parameters[i].type;
    const Type& b = d.parameters[i].type;
    if (!same(a, b) || (function.is_overloadable && a.is_pointer() && a.target->is_const != b.target->is_const))
      return false;
  }
  return true;
}

inline Entity& Parser::declare_function(const Specifiers& base, const Declarator& d) {
  const std::string_view word = d.name->text;
  const Type& result = d.type;
  if (result.is_array() || result.is_image() || result.is_sampler() || result.scalar == Scalar::f16) {
    c_.fail({"a function cannot return ", describe(result)});
  }
  if (base.is_kernel && base.storage == "static") c_.fail({"the kernel '", word, "' cannot be static"});
  const Symbol* linked = linked_.find(word);
  Entity* first = linked == nullptr ? nullptr : linked->entity;
  Entity* function = first;
  std::size_t overloads = 0;
  for (; function != nullptr && !has_parameters(*function, d); function = function->next_overload) ++overloads;
  if (overloads >= chain_limit) in_.exceed({'\'', word, "' has more than ", chain_limit, " overloads"});
  if (function != nullptr ? !function->is_function || !same(function->type, result)
                          : first != nullptr && !(first->is_overloadable && d.attributes.is_overloadable)) {
    in_.fail(*d.name, {'\'', word, "' was declared with another type"});
  }
  if (function == nullptr) {
    function = &new_entity(c_, word, unqualified(result), *d.name);
    function->is_function = true;
    function->is_overloadable = d.attributes.is_overloadable;
    take_parameters(*function, d);
    function->launch_argument = c_.code.blank();
    if (first == nullptr) {
      first = function;
      function->spelling = user_name(word);
      linked_.add(word, {Symbol::Kind::function, {}, function});
    } else {
      function->next_overload = first->next_overload;
      first->next_overload = function;
    }
  }
  function->is_kernel |= base.is_kernel;
  if (function->is_kernel && function->is_overloadable) c_.fail({"the kernel '", word, "' cannot be overloadable"});
  if (d.attributes.inlining != nullptr) function->inlining = d.attributes.inlining;
  if (d.attributes.required_group[0] != 0) function->required_group = d.attributes.required_group;
  const Symbol* visible = symbols_.find_innermost(word);
  if (visible == nullptr || visible->entity != first) declare(*d.name, {Symbol::Kind::function, {}, first});
  return *function;
}

inline void Parser::function_body(Entity& function, const Declarator& d) {
  if (!function.body.empty()) in_.fail(*d.name, {'\'', function.name, "' is defined twice"});
  take_parameters(function, d);
  function.where = d.name;
  if (function.is_kernel) check_kernel(c_, function);
  function_ = c_.current = &function;
  temporaries_ = {};
  open_scope();
  for (const Variable& parameter : d.parameters) {
    if (size_of(parameter.type) == 0) c_.fail({"the parameter '", parameter.name, "' has an incomplete type"});
    Token where = *d.name;
    where.text = parameter.name;
    if (!where.text.empty()) declare(where, {.expr = named(c_, parameter.type, user_name(where.text), true)});
  }
  const Code items = block_items();
  close_scope();
  // C lets control reach the end as long as nobody uses the result. In C++ that is undefined.
  define(c_, function, c_.join({temporaries_, items, function.type.is_void() ? "" : "return {}; "}));
  function_ = c_.current = nullptr;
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
    if (space != Space::constant && !(type.is_sampler() && type.is_const))
      fault = "is at program scope, so must be constant";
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

/// Makes a variable that never changes stand for its value, where that is a known number or string.
inline void remember(Expr& variable, const Expr& initial) {
  variable.string = initial.string;
  if (!initial.is_known || variable.type.is_volatile) return;
  variable.is_known = true;
  variable.integer = initial.integer;
  variable.real = initial.real;
}

inline void Parser::declare_constant(const Specifiers& base, Declarator& d) {
  const std::string_view word = d.name->text;
  const bool is_linked = function_ == nullptr || base.storage == "extern";
  const Symbol* linked = is_linked ? linked_.find(word) : nullptr;
  Entity& data = linked != nullptr ? *linked->entity : new_entity(c_, word, d.type, *d.name);
  if (is_linked && linked == nullptr) linked_.add(word, {.entity = &data});
  if (data.type.count == 0) data.type.count = d.type.count;
  if (d.type.count == 0) d.type.count = data.type.count;
  if (data.is_function || !same(data.type, d.type)) in_.fail(*d.name, {'\'', word, "' was declared with another type"});
  if (d.attributes.alignment > data.alignment) data.alignment = d.attributes.alignment;
  const Symbol* visible = symbols_.find_innermost(word);
  if (visible == nullptr || visible->entity != &data) {
    declare(*d.name, {.expr = {.type = d.type, .is_lvalue = true, .is_static = true}, .entity = &data});
  }
  if (!in_.accept("=")) {
    if (base.storage != "extern") in_.fail(*d.name, {"the constant '", word, "' needs an initialiser"});
    return;
  }
  if (!data.body.empty()) in_.fail(*d.name, {'\'', word, "' is defined twice"});
  Entity* const outside = c_.current;
  const bool was_static = c_.in_static_initializer;
  c_.current = &data;
  c_.in_static_initializer = true;
  Expr known;
  const Initial initial = initializer(d.type, known);
  c_.current = outside;
  c_.in_static_initializer = was_static;
  if (!initial.is_static) in_.fail(*d.name, {"the initialiser of '", word, "' is not constant"});
  data.type = d.type;
  data.where = d.name;
  define(c_, data, initial.code);
  remember(symbols_.find(word)->expr, known);
}

inline Code Parser::declare_variable(Declarator& d) {
  const std::string spelling = user_name(d.name->text);
  Type& type = d.type;
  declare(*d.name, {.expr = named(c_, type, spelling, true)});
  Initial initial;
  if (in_.accept("=")) {
    Expr known;
    initial = initializer(type, known);
    Symbol& symbol = *symbols_.find(d.name->text);
    symbol.expr.type = type;
    if (type.is_const || type.is_sampler()) remember(symbol.expr, known);
    if (type.is_array() && type.is_const && !type.is_volatile && initial.is_static) {
      // A table that never changes is not worth a copy in each thread's local memory.
      symbol.entity = &new_entity(c_, d.name->text, type, *d.name);
      symbol.entity->alignment = d.attributes.alignment;
      define(c_, *symbol.entity, initial.code);
      return {};
    }
  }
  if (size_of(type) == 0) in_.fail(*d.name, {"the array '", d.name->text, "' has no length"});
  const bool is_local = type.space == Space::local;
  const std::size_t alignment = storage_alignment(type, d.attributes.alignment, is_local);
  return c_.join(
      {is_local ? "__shared__ " : "",
       alignment > natural_alignment(type) ? concat({"__align__(", alignment, ") "}) : "",
       spell(c_, type, type.is_restrict && type.is_pointer() ? concat({"__restrict__ ", spelling}) : spelling),
       initial.code.empty() ? "" : " = ", initial.code, ";"});
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
