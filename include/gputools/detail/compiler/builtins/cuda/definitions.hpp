#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_DEFINITIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_DEFINITIONS_HPP

// Finds the definition of an overload in the tables, or makes one from a scalar's, and writes it out.

#include <gputools/detail/compiler/builtins/cuda/body.hpp>
#include <gputools/detail/compiler/builtins/cuda/spelling.hpp>
#include <gputools/detail/compiler/builtins/cuda/tables.hpp>
#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/compiler/builtins/overload.hpp>
#include <gputools/detail/compiler/builtins/table.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <bit>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gputools::detail::builtins::cuda {

inline bool takes_launch(const Function& function) { return function.body.find("launch") != std::string_view::npos; }

/// `binding` without the variables that `loop` lacks. A function of scalars keeps n, and then works by components.
inline Binding restricted(Binding binding, const Loop& loop) {
  if (loop.scalars == Loop().scalars) binding.scalar = Scalar::none;
  if (loop.m == Loop().m) binding.m = 1;
  if (loop.dests == Loop().dests) binding.dest = Scalar::none;
  if (loop.images == Loop().images) binding.image = Kind::none;
  if (loop.roundings == Loop().roundings) binding.rounding = Rounding::nearest_even;
  if (binding.scalar == Scalar::none) binding.n = 1;
  if (binding.image != Kind::none) binding.n = coordinates_of(binding.image);
  return binding;
}

/// Whether `loop` runs over `binding`, once that is restricted to it.
inline bool covers(const Loop& loop, Binding binding) {
  binding = restricted(binding, loop);
  return (loop.scalars & set_of(binding.scalar)) != 0 && (loop.dests & set_of(binding.dest)) != 0 &&
         (loop.images & set_of(binding.image)) != 0 &&
         (binding.image != Kind::none || (loop.n & set_of(binding.n)) != 0);
}

/// The first definition of this name that covers `binding`; null if there is none.
inline const Function* find_by_name(std::string_view stem, const Binding& binding) {
  for (const Function& function : definitions()) {
    if (function.stem == stem && covers(function.loop, binding)) return &function;
  }
  return nullptr;
}

/// The definition with the signature of `overload` that takes `arguments`; null if there is none.
inline const Function* find_by_signature(const Overload& overload, std::span<const ValueType> arguments) {
  const auto& [declaration, binding] = overload;
  for (const Function& function : definitions()) {
    bool suits = function.stem == declaration->stem && function.parameters.size() == arguments.size() &&
                 covers(function.loop, binding);
    for (std::size_t i = 0; suits && i < arguments.size(); ++i) {
      suits = type_of(function.parameters[i], binding) == type_of(declaration->parameters[i], binding) &&
              match(arguments[i], function.parameters[i], binding) != Match::none;
    }
    if (suits) return &function;
  }
  return nullptr;
}

/// A name that no other overload has. It holds the binding, and whatever the parameters have besides gentype.
inline std::string symbol_of(const Function& function, const Binding& binding) {
  const ValueType gentype = ValueType::number(binding.scalar, binding.n);
  std::string symbol = concat({"__cl_", function.stem});
  if (binding.scalar != Scalar::none) append(symbol, {'_', number_name(gentype)});
  if (binding.dest != Scalar::none) append(symbol, {"_to_", backend::name_of(binding.dest)});
  if (binding.m != 1) append(symbol, {"_x", binding.m});
  if (binding.image != Kind::none) append(symbol, {'_', keyword_of(binding.image)});
  if (binding.rounding != Rounding::nearest_even) append(symbol, {'_', names_of(binding.rounding).intrinsic});
  for (const GenericType& parameter : function.parameters) {
    const ValueType type = type_of(parameter, binding);
    if (type.kind == Kind::number && type != gentype) append(symbol, {'_', number_name(type)});
    if (type.kind == Kind::sampler) symbol += "_sampler";
    if (parameter.qualifiers == 0) continue;
    const int first = std::countr_zero(parameter.qualifiers);
    append(symbol,
           {'_', type.is_image() ? keyword_of(static_cast<Access>(first)) : keyword_of(static_cast<Space>(first))});
  }
  return symbol;
}

/// The body of a vector overload that calls the scalar one for each component.
inline std::string body_by_components(Definer& definer, const Function& function, const Binding& binding) {
  Binding one = binding;
  one.n = 1;
  const bool is_truth = function.result.element == GenericType::Element::truth;  // True is -1 in a vector.
  const std::string callee = concat({is_truth ? "-" : "", define_by_name(definer, function.stem, one)});
  std::string calls;
  std::string before;
  std::string after;
  for (unsigned component = 0; component < binding.n; ++component) {
    append(calls, {component == 0 ? "" : ", ", callee, '('});
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      const ValueType type = type_of(function.parameters[i], binding);
      const bool is_second_result = type.kind == Kind::pointer;  // It is gathered, and stored at full width.
      append(calls, {i == 0 ? "" : ", ", is_second_result ? "&second" : parameter_name(i).c_str(),
                     component_member(type.components, component)});
      if (!is_second_result || component != 0) continue;
      before = concat({"\n  ", definer.output.spell_number(type), " second = {};"});
      after = concat({"\n  *", parameter_name(i), " = second;"});
    }
    calls += ')';
  }
  const std::string result = definer.output.spell(type_of(function.result, binding));
  return concat({before, "\n  const ", result, " r = {", calls, "};", after, "\n  return r;\n"});
}

/// Defines one overload with the signature of `function`, and returns its name.
inline std::string define(Definer& definer, const Function& function, Binding binding) {
  binding = restricted(binding, function.loop);
  std::string symbol = symbol_of(function, binding);
  Output& output = definer.output;
  if (!output.is_new(symbol)) return symbol;
  std::string parameters = takes_launch(function) ? concat({"const ", output.spell_launch(), "& launch"}) : "";
  std::string body;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const ValueType type = type_of(function.parameters[i], binding);
    const std::string name = parameter_name(i);
    if (!parameters.empty()) parameters += ", ";
    if (type.kind == Kind::pointer) {
      // The argument may be volatile, or point to another type.
      append(parameters, {"const volatile void* ", name, '_'});
      append(body, {"\n  auto ", name, " = (", output.spell(type), ')', name, "_;"});
    } else {
      append(parameters, {output.spell(type), ' ', name});
    }
  }
  const bool has_body = !function.body.empty() && covers(function.loop, binding);
  body += has_body ? Body(definer, function, binding).expand() : body_by_components(definer, function, binding);
  output.add_function(type_of(function.result, binding), symbol, parameters, body);
  return symbol;
}

inline std::string define_by_name(Definer& definer, std::string_view stem, const Binding& binding) {
  const Function* function = find_by_name(stem, binding);
  if (function == nullptr && binding.n != 1) {
    Binding one = binding;
    one.n = 1;
    function = find_by_name(stem, one);
  }
  if (function == nullptr) {
    fail(ErrorCode::build_failed, {"CUDA has no definition of ", stem, " for ", backend::name_of(binding.scalar)});
  }
  return define(definer, *function, binding);
}

}  // namespace gputools::detail::builtins::cuda

#endif
