#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_WRITER_DEFINITIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_WRITER_DEFINITIONS_HPP

// Finds the definition of an overload in a table, and writes it out. A function that has none for a vector is applied
// to each of its components, and one that has none for `half` is computed in `float` and rounded.

#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/compiler/builtins/overload.hpp>
#include <gputools/detail/compiler/builtins/table.hpp>
#include <gputools/detail/compiler/builtins/writer/body.hpp>
#include <gputools/detail/compiler/builtins/writer/spelling.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <bit>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gputools::detail::builtins {

using Arguments = std::span<const ValueType>;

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
inline const Function* find_by_name(const Definer& definer, std::string_view stem, const Binding& binding) {
  for (const Function& function : *definer.definitions) {
    if (function.stem == stem && covers(function.loop, binding)) return &function;
  }
  return nullptr;
}

/// The first definition with the signature of `overload`; null if there is none. If `arguments` are given, it also
/// takes their address spaces and accesses.
inline const Function* find_by_signature(const Definer& definer, const Overload& overload, Arguments arguments) {
  const auto& [declaration, binding] = overload;
  for (const Function& function : *definer.definitions) {
    bool suits = function.stem == declaration->stem && function.parameters.size() == declaration->parameters.size() &&
                 covers(function.loop, binding);
    for (std::size_t i = 0; suits && i < function.parameters.size(); ++i) {
      suits = type_of(function.parameters[i], binding) == type_of(declaration->parameters[i], binding) &&
              (arguments.empty() || has_qualifier_for(function.parameters[i], arguments[i]));
    }
    if (suits) return &function;
  }
  return nullptr;
}

/// A name that no other overload has. It holds the binding, then the parameters, with T for gentype.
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
    if (type.kind == Kind::number) append(symbol, {'_', type == gentype ? "T" : number_name(type).c_str()});
    if (type.kind == Kind::sampler) symbol += "_sampler";
    if (parameter.qualifiers == 0) continue;
    const int first = std::countr_zero(parameter.qualifiers);
    append(symbol,
           {'_', type.is_image() ? keyword_of(static_cast<Access>(first)) : keyword_of(static_cast<Space>(first))});
  }
  return symbol;
}

/// A function in the output.
struct Defined {
  std::string name{};         ///< No other function has it.
  bool takes_launch = false;  ///< Whether the kernel's launch argument goes before the others.
};

/// Defines `overload` for a call with these `arguments`.
inline Defined define(Definer& definer, const Overload& overload, Arguments arguments);

/// The body of a vector overload that calls the scalar one for each component.
inline std::string body_by_components(Definer& definer, const Overload& overload, Arguments arguments) {
  const auto& [function, binding] = overload;
  Overload one = overload;
  one.binding.n = 1;
  const std::string callee = define(definer, one, arguments).name;
  const ValueType result = type_of(function->result, binding);
  // True is -1 in a vector.
  const bool is_truth = function->result.element == GenericType::Element::truth;
  const std::string sign = is_truth ? concat({'(', names_of(result.scalar).type, ")-"}) : "";
  std::string calls;
  std::string before;
  std::string after;
  for (unsigned component = 0; component < binding.n; ++component) {
    append(calls, {component == 0 ? "" : ", ", sign, callee});
    for (const GenericType& parameter : function->parameters) {
      const ValueType type = type_of(parameter, binding);
      const bool is_second_result = type.kind == Kind::pointer;  // It is gathered, and stored at full width.
      append(calls, {&parameter == function->parameters.data() ? "(" : ", ",
                     is_second_result ? "&gathered" : parameter.name, component_member(type.components, component)});
      if (!is_second_result) continue;
      before = concat({"\n  ", definer.output.spell_number(type), " gathered = {};"});
      after = concat({"\n  *", parameter.name, " = gathered;"});
    }
    calls += ')';
  }
  return concat({before, "\n  const ", definer.output.spell(result), " r = {", calls, "};", after, "\n  return r;\n"});
}

/// The body of an overload for `half` that calls the one for `float`, whose errors are far below a half's last bit.
inline std::string body_in_float(Definer& definer, const Overload& overload, const Overload& wide,
                                 Arguments arguments) {
  const auto is_widened = [&](const GenericType& type) {
    return scalar_of(type, overload.binding) != scalar_of(type, wide.binding);
  };
  const auto converted = [&](const char* stem, const GenericType& type, std::string_view value) {
    if (!is_widened(type)) return std::string(value);
    const Binding halves{Scalar::f16, type_of(type, overload.binding).components};
    return concat({define_by_name(definer, stem, halves), '(', value, ')'});
  };
  const Function& function = *overload.function;
  std::string call = define(definer, wide, arguments).name;
  std::string before;
  std::string after;
  for (const GenericType& parameter : function.parameters) {
    call += &parameter == function.parameters.data() ? "(" : ", ";
    if (parameter.fixed.kind == Kind::pointer && is_widened(parameter)) {
      call += "&wide";
      before = "\n  float wide;";
      after = concat({"\n  *", parameter.name, " = ", converted("_narrow", parameter, "wide"), ';'});
    } else {
      call += converted("_widen", parameter, parameter.name);
    }
  }
  call = converted("_narrow", function.result, concat({call, ')'}));
  if (after.empty()) return concat({" return ", call, "; "});
  return concat({before, "\n  const auto r = ", call, ';', after, "\n  return r;\n"});
}

/// The body of an overload that the table does not define.
inline std::string derived_body(Definer& definer, const Overload& overload, Arguments arguments) {
  const auto& [function, binding] = overload;
  Overload wide = overload;
  wide.binding.scalar = Scalar::f32;
  if (binding.scalar == Scalar::f16 && (binding.n == 1 || find_by_signature(definer, wide, arguments) != nullptr)) {
    return body_in_float(definer, overload, wide, arguments);
  }
  if (binding.n != 1 && binding.image == Kind::none) return body_by_components(definer, overload, arguments);
  fail(ErrorCode::build_failed, {"no table defines ", function->stem, " for ", backend::name_of(binding.scalar)});
}

/// Writes out `function` under `binding`, with its own body if `has_body`.
inline Defined write_function(Definer& definer, const Function& function, Binding binding, bool has_body,
                              Arguments arguments) {
  binding = restricted(binding, function.loop);
  Defined defined{symbol_of(function, binding), takes_launch(function)};
  Output& output = definer.output;
  if (!output.is_new(defined.name)) return defined;
  std::string parameters = defined.takes_launch ? concat({"const ", output.spell_launch(), "& launch"}) : "";
  std::string body;
  for (const GenericType& parameter : function.parameters) {
    const ValueType type = type_of(parameter, binding);
    if (!parameters.empty()) parameters += ", ";
    if (type.kind == Kind::pointer) {
      // The argument may be volatile, or point to another type.
      append(parameters, {"const volatile void* ", parameter.name, '_'});
      append(body, {"\n  auto ", parameter.name, " = (", output.spell(type), ')', parameter.name, "_;"});
    } else {
      append(parameters, {output.spell(type), ' ', parameter.name});
    }
  }
  body += has_body ? Body(definer, function, binding).expand() : derived_body(definer, {&function, binding}, arguments);
  output.add_function(type_of(function.result, binding), defined.name, parameters, body);
  return defined;
}

inline Defined define(Definer& definer, const Overload& overload, Arguments arguments) {
  const Function* found = find_by_signature(definer, overload, arguments);
  return write_function(definer, found != nullptr ? *found : *overload.function, overload.binding, found != nullptr,
                        arguments);
}

inline std::string define_by_name(Definer& definer, std::string_view stem, const Binding& binding) {
  if (const Function* function = find_by_name(definer, stem, binding)) {
    return write_function(definer, *function, binding, true, {}).name;
  }
  Binding one = binding;
  one.n = 1;
  if (const Function* function = find_by_name(definer, stem, one)) {
    return write_function(definer, *function, binding, false, {}).name;
  }
  if (definer.output.dialect() == Dialect::opencl) return std::string(stem);  // The driver's own.
  fail(ErrorCode::build_failed, {"no table defines ", stem, " for ", backend::name_of(binding.scalar)});
}

}  // namespace gputools::detail::builtins

#endif
