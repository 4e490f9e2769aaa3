#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_OPENCL_SUPPLEMENT_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_OPENCL_SUPPLEMENT_HPP

// The built-in functions that the library supplies, in OpenCL C, where a driver lacks them.

#include <gputools/detail/compiler/builtins/declarations.hpp>
#include <gputools/detail/compiler/builtins/names.hpp>
#include <gputools/detail/compiler/builtins/opencl/float_atomics.hpp>
#include <gputools/detail/compiler/builtins/opencl/sub_groups.hpp>
#include <gputools/detail/compiler/builtins/sub_group.hpp>
#include <gputools/detail/compiler/builtins/writer/definitions.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/features.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <span>
#include <string>
#include <string_view>

namespace gputools::detail {

/// The compiler that a source goes to.
struct OpenClDriver {
  bool is_nvidia = false;
  std::string_view extensions{};  ///< The device's own, with spaces between.
  int version = 120;              ///< Of the OpenCL C that the source asks for.
};

/// The extensions that the library adds to `driver` at the hardware's own speed, with spaces between.
inline std::string_view supplied_extensions(const OpenClDriver& driver) {
  if (!driver.is_nvidia || driver.version < 120 || is_listed("cl_khr_subgroups", driver.extensions)) return {};
  return sub_group_extensions;
}

namespace builtins::opencl {

inline bool is_of_sub_groups(const Function& function) { return function.extension.starts_with("cl_khr_subgroup"); }

/// Before OpenCL C 2.0, only Intel's compilers declare the sub-group functions that their devices have.
inline bool has_function(const OpenClDriver& driver, const Function& function) {
  const bool is_intel = is_listed("cl_intel_subgroups", driver.extensions);
  if (is_intel && function.extension == "cl_khr_subgroups") return true;
  return is_listed(function.extension, driver.extensions) && (driver.version >= 200 || is_intel);
}

/// Whether the library must supply the sub-group functions among `names`. It supplies all of them or none, since its
/// sub-groups are not the driver's. For the same reason it leaves alone a source that calls a vendor's.
inline bool lacks_sub_groups(std::span<const std::string_view> names, const OpenClDriver& driver) {
  bool lacks = false;
  for (const std::string_view name : names) {
    if (name.find("sub_group") == std::string_view::npos) continue;
    const Function* function = find_declaration(name, driver.version);
    if (function == nullptr && (name.starts_with("intel_") || name.starts_with("qcom_"))) return false;
    lacks = lacks || (function != nullptr && !has_function(driver, *function));
  }
  return lacks;
}

/// Defines every overload of `function` under a name of our own, since the driver may declare what it cannot link.
inline void define_overloads(Definer& definer, const Function& function, Set scalars) {
  Loop loop = function.loop;
  loop.scalars &= scalars;
  for (const Binding& binding : bindings_of(loop)) {
    std::string parameters;
    std::string arguments;
    for (const GenericType& parameter : function.parameters) {
      const char* comma = arguments.empty() ? "" : ", ";
      append(parameters, {comma, describe(type_of(parameter, binding)), ' ', parameter.name});
      append(arguments, {comma, parameter.name});
    }
    const ValueType result = type_of(function.result, binding);
    const std::string callee = define(definer, {&function, binding}, {}).name;
    definer.output.add_function(result, concat({"__supplied_", function.stem}), parameters,
                                concat({result.kind == Kind::none ? " " : " return ", callee, '(', arguments, "); "}));
  }
}

inline std::string sub_group_functions(std::span<const std::string_view> names, const OpenClDriver& driver) {
  const List<Function> definitions = read_tables({driver.is_nvidia ? warp : single_item, sub_group});
  Definer definer{&definitions, Output(Dialect::opencl)};
  std::string pragmas;
  Set scalars = ~set_of(Scalar::f16, Scalar::f64);
  for (const Scalar scalar : {Scalar::f16, Scalar::f64}) {
    const char* extension = scalar == Scalar::f16 ? "cl_khr_fp16" : "cl_khr_fp64";
    // NVIDIA's compiler has arithmetic on half, though its devices do not say so.
    if (!driver.is_nvidia && !is_listed(extension, driver.extensions)) continue;
    append(pragmas, {"#pragma OPENCL EXTENSION ", extension, " : enable\n"});
    scalars |= set_of(scalar);
  }
  std::string macros;
  for (const std::string_view name : names) {
    for (const Function& function : declarations()) {
      if (function.stem != name || !is_of_sub_groups(function)) continue;
      define_overloads(definer, function, scalars);
      append(macros, {"#undef ", name, "\n#define ", name, " __supplied_", name, '\n'});
    }
  }
  return concat({pragmas, definer.output.text(), macros});
}

inline bool lacks_float_atomics(std::span<const std::string_view> names, const OpenClDriver& driver) {
  bool has_float = false;
  bool adds = false;
  for (const std::string_view name : names) {
    has_float = has_float || name == "atomic_float" || name == "atomic_double";
    adds = adds || name.starts_with("atomic_fetch_add") || name.starts_with("atomic_fetch_sub");
  }
  return has_float && adds && driver.version >= 200 && !is_listed("cl_ext_float_atomics", driver.extensions);
}

}  // namespace builtins::opencl

/// The text that goes before a source: the macros of `supplied_extensions`, and the functions that the driver lacks.
/// `names` are the distinct functions that the
/// source calls and does not define, with `atomic_float` and `atomic_double` if it names those types.
inline std::string opencl_supplement(std::span<const std::string_view> names, const OpenClDriver& driver) {
  namespace opencl = builtins::opencl;
  std::string text;
  for (std::string_view supplied = supplied_extensions(driver); !supplied.empty();) {
    const std::string_view extension = builtins::take_until(supplied, " ");
    append(text, {"#ifndef ", extension, "\n#define ", extension, " 1\n#endif\n"});
  }
  if (driver.version >= 120 && opencl::lacks_sub_groups(names, driver))
    text += opencl::sub_group_functions(names, driver);
  if (opencl::lacks_float_atomics(names, driver)) {
    append(text, {driver.is_nvidia ? opencl::add_by_instruction : opencl::add_by_exchange, opencl::float_atomics});
  }
  return text;
}

}  // namespace gputools::detail

#endif
