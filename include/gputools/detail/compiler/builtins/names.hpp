#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_NAMES_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_NAMES_HPP

#include <gputools/detail/compiler/builtins/declarations.hpp>
#include <gputools/detail/compiler/builtins/table.hpp>

#include <string_view>

namespace gputools::detail {
namespace builtins {

/// The name under which the table lists a function. It has no types that are only other names of `long` and `ulong`.
inline std::string_view listed_name(std::string_view name) {
  if (name == "as_size_t" || name == "as_uintptr_t") return "as_ulong";
  return name == "as_ptrdiff_t" || name == "as_intptr_t" ? "as_long" : name;
}

/// The first function of this name in OpenCL C of this version; null if there is none.
inline const Function* find_declaration(std::string_view name, int version) {
  name = listed_name(name);
  Loop loop;
  for (const Function& function : declarations()) {
    if (has_name(function, name, loop) && function.version <= version) return &function;
  }
  return nullptr;
}

}  // namespace builtins

/// Whether OpenCL C of this version, such as 120, or one of its extensions has a function of this name.
inline bool is_builtin_function(std::string_view name, int version = 300) {
  return builtins::find_declaration(name, version) != nullptr;
}

/// Whether `name` is a built-in function that is called for its effect, and so may stand as a statement.
inline bool is_builtin_procedure(std::string_view name) {
  const builtins::Function* function = builtins::find_declaration(name, 300);
  if (function == nullptr) return false;
  for (const builtins::GenericType& parameter : function->parameters) {
    if (parameter.fixed.kind == ValueType::Kind::pointer && !parameter.fixed.is_const) return true;
  }
  return function->result.fixed.kind == ValueType::Kind::none || name == "printf";
}

}  // namespace gputools::detail

#endif
