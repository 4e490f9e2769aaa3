#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_RESOLVE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_RESOLVE_HPP

// What the parser asks about a call of a built-in function. Nothing here knows a back end.

#include <gputools/detail/compiler/builtins/format.hpp>
#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/compiler/builtins/names.hpp>
#include <gputools/detail/compiler/builtins/overload.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <bit>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gputools::detail {

/// The overload that a call means, or why it has none.
struct BuiltinCall {
  List<ValueType> parameters{};  ///< One for each argument, which the caller converts to it.
  ValueType result{};
  std::string error{};  ///< If not empty, the call is invalid and the other fields mean nothing.

  builtins::Overload overload{};  ///< For an emitter. It has no function if the call is of `printf`.
  std::string format{};           ///< For an emitter: `printf`'s.
};

/// Chooses among the overloads of `name` in OpenCL C of `version`, as clang does.
///
/// Where a parameter is a number, its argument is a number that may need a scalar conversion, and then widening to a
/// vector. Where it is a sampler or an event, the argument may be an integer. Any other argument is passed as it
/// stands: pointer parameters accept `volatile` targets too.
inline BuiltinCall resolve_builtin(std::string_view name, std::span<const ValueType> arguments, int version = 120) {
  if (name == "printf") return {.error = "the format of printf must be a string literal"};
  const List<builtins::Candidate> candidates = builtins::candidates_for(name, arguments, version);
  if (const builtins::Candidate* best = builtins::best_of(candidates)) {
    const auto& [function, binding] = best->overload;
    BuiltinCall call{.result = builtins::type_of(function->result, binding), .overload = best->overload};
    if (call.result.kind == ValueType::Kind::pointer) {
      call.result.space = static_cast<ValueType::Space>(std::countr_zero(function->result.qualifiers));
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const ValueType type = builtins::type_of(function->parameters[i], binding);
      const bool is_converted = type.kind == ValueType::Kind::number || type.kind != arguments[i].kind;
      call.parameters.push_back(is_converted ? type : arguments[i]);
    }
    return call;
  }
  if (!is_builtin_function(name)) return {.error = concat({name, " is not a built-in function of OpenCL C"})};
  if (!is_builtin_function(name, version)) return {.error = concat({name, " needs -cl-std=CL2.0 or -cl-std=CL3.0"})};
  std::string types;
  for (const ValueType& type : arguments) append(types, {types.empty() ? "" : ", ", describe(type)});
  if (candidates.empty()) return {.error = concat({"no overload of ", name, " takes (", types, ')'})};
  return {.error = concat({"the call ", name, '(', types, ") is ambiguous: cast the arguments to one type"})};
}

/// Checks a call of `printf`. The escapes of `format` are already decoded, and `arguments` are those that follow it.
inline BuiltinCall resolve_printf(std::string_view format, std::span<const ValueType> arguments) {
  format = format.substr(0, format.find('\0'));
  BuiltinCall call{.result = ValueType::number(backend::Scalar::i32),
                   .error = builtins::format_error(format, arguments),
                   .format = std::string(format)};
  for (const ValueType& type : arguments) call.parameters.push_back(type);
  return call;
}

}  // namespace gputools::detail

#endif
