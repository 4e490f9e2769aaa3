#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_CALLS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_CALLS_HPP

// Calls of the user's functions and of the built-ins.

#include <gputools/detail/compiler/builtins/prelude.hpp>
#include <gputools/detail/compiler/syntax/expression.hpp>
#include <gputools/detail/compiler/syntax/values.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// The name of the launch argument in every function that has it.
inline constexpr const char* launch_name = "__gt_launch";

/// Calls `function` with `hidden` before the `arguments`, which are values of the right types.
inline Expr call_with(Context& c, const Type& result, std::string_view function, Code hidden,
                      const List<Expr>& arguments) {
  Expr e{.type = unqualified(result), .code = c.join({function, "(", hidden})};
  for (const Expr& argument : arguments) {
    e.code = c.join({e.code, &argument == arguments.begin() ? "" : ", ", operand(c, argument)});
    depend(c, e, argument);
  }
  e.code = c.join({e.code, ")"});
  return e;
}

inline Expr call_function(Context& c, Entity& function, List<Expr>& arguments) {
  if (arguments.size() != function.parameters.size()) {
    c.fail({'\'', function.name, "' takes ", function.parameters.size(), " arguments, not ", arguments.size()});
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = convert(c, arguments[i], function.parameters[i].type,
                           concat({"argument ", i + 1, " of '", function.name, '\''}));
  }
  note_use(c, function);
  function.is_called = true;
  return call_with(c, function.type, function.spelling, function.launch_argument, arguments);
}

inline Type type_of(const ValueType& type) {
  if (type.kind == ValueType::Kind::number) return number_type(type.scalar, type.components);
  if (type.kind == ValueType::Kind::sampler) return {.kind = Type::Kind::sampler};
  return {.kind = type.kind == ValueType::Kind::event ? Type::Kind::event : Type::Kind::none};
}

/// Reads the `arguments` of a built-in, and gives their types. For `printf`, string literals stay as they are.
inline List<ValueType> read_arguments(Context& c, List<Expr>& arguments, bool keeps_strings) {
  List<ValueType> types;
  for (Expr& argument : arguments) {
    if (argument.is_string && keeps_strings) {
      argument.code = c.join({string_literal(argument.string.substr(0, argument.string.find('\0')))});
      types.push_back({.kind = ValueType::Kind::string});
    } else {
      if (argument.type.kind == Type::Kind::other_image)
        c.fail({"no built-in is supported for ", describe(argument.type)});
      argument = value(c, argument);
      types.push_back(value_type_of(argument.type));
    }
  }
  return types;
}

inline Expr finish_builtin(Context& c, std::string_view name, const BuiltinCall& call, List<Expr>& arguments) {
  if (!call.error.empty()) c.fail({call.error});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Type type = type_of(call.parameters[i]);
    if (!type.is_void()) arguments[i] = convert(c, arguments[i], type, name);
  }
  Code hidden;
  if (call.takes_launch) {
    if (c.current != nullptr) c.current->takes_launch = true;
    hidden = c.join({launch_name, arguments.empty() ? "" : ", "});
  }
  return call_with(c, type_of(call.result), call.function, hidden, arguments);
}

inline Expr call_printf(Context& c, const List<Expr>& all) {
  if (all.empty() || all[0].string.data() == nullptr)
    c.fail({"the format of printf must be a string literal, or an array made from one"});
  List<Expr> arguments;
  for (std::size_t i = 1; i < all.size(); ++i) arguments.push_back(all[i]);
  const List<ValueType> types = read_arguments(c, arguments, true);
  const std::string_view format = all[0].string.substr(0, all[0].string.find('\0'));
  return finish_builtin(c, "printf", c.prelude.resolve_printf(format, types), arguments);
}

/// The few of clang's own functions that sources, or OpenCL's macros, rely on.
inline Expr call_intrinsic(Context& c, std::string_view name, const List<Expr>& arguments) {
  const std::string_view stem = name.substr(name.starts_with("__builtin_") ? 10 : name.size());
  const bool wants_nan = is_listed(stem, "nan nanf") && arguments.size() == 1;
  if (wants_nan || (is_listed(stem, "inf inff huge_val huge_valf") && arguments.empty())) {
    const Type type = number_type(is_listed(stem, "nanf inff huge_valf") ? Scalar::f32 : Scalar::f64);
    return real_constant(c, type, std::bit_cast<double>(std::uint64_t{wants_nan ? 0x7FF8U : 0x7FF0U} << 48U));
  }
  if (stem == "expect" && arguments.size() == 2 && arguments[1].is_known)
    return convert(c, arguments[0], long_type, name);
  c.fail({"the function '", name, "' is not declared"});
}

inline Expr call_builtin(Context& c, std::string_view name, List<Expr>& arguments) {
  if (name == "printf") return call_printf(c, arguments);
  if (!Prelude::is_builtin(name)) return call_intrinsic(c, name, arguments);
  const List<ValueType> types = read_arguments(c, arguments, false);
  return finish_builtin(c, name, c.prelude.resolve(name, types), arguments);
}

inline constexpr int no_conversion = 5;

/// How far `e` is from being a `to`: 0 if it is one.
inline int conversion_rank(const Expr& e, const Type& to) {
  const Type& from = e.type;
  if (to.is_pointer()) {
    if (is_null_constant(e)) return 3;
    if (!from.is_pointer()) return no_conversion;
    const Type& a = *from.target;
    const Type& b = *to.target;
    if (a.space != b.space || (a.is_const && !b.is_const) || (a.is_volatile && !b.is_volatile)) return no_conversion;
    if (!same(a, b)) return b.is_void() || a.is_void() ? 3 : no_conversion;
    return a.is_const == b.is_const && a.is_volatile == b.is_volatile ? 0 : 1;
  }
  if (same(from, to)) return 0;
  if (!from.is_arithmetic() || !(to.is_numeric() || to.is_sampler())) return no_conversion;
  if (to.is_vector()) return 4;
  return same(promoted(from), to) || (from.scalar == Scalar::f32 && to.scalar == Scalar::f64) ? 2 : 3;
}

/// The rank of the worst argument.
inline int worst_rank(const Entity& function, const List<Expr>& arguments) {
  int worst = function.parameters.size() == arguments.size() ? 0 : no_conversion;
  for (std::size_t i = 0; worst != no_conversion && i < arguments.size(); ++i) {
    const int rank = conversion_rank(arguments[i], function.parameters[i].type);
    if (rank > worst) worst = rank;
  }
  return worst;
}

inline bool fits_better(const Entity& a, const Entity& b, const List<Expr>& arguments) {
  bool is_better = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const int difference =
        conversion_rank(arguments[i], a.parameters[i].type) - conversion_rank(arguments[i], b.parameters[i].type);
    if (difference > 0) return false;
    is_better |= difference < 0;
  }
  return is_better;
}

/// Null if no overload can take the `arguments`.
inline Entity* best_overload(Context& c, Entity& first, const List<Expr>& arguments) {
  Entity* best = nullptr;
  for (Entity* each = &first; each != nullptr; each = each->next_overload) {
    if (worst_rank(*each, arguments) != no_conversion && (best == nullptr || fits_better(*each, *best, arguments)))
      best = each;
  }
  for (const Entity* each = &first; each != nullptr; each = each->next_overload) {
    if (each != best && worst_rank(*each, arguments) != no_conversion && !fits_better(*best, *each, arguments)) {
      c.fail({"the call of '", first.name, "' is ambiguous"});
    }
  }
  return best;
}

/// Calls what `name` stands for: `declared`, one of its overloads, or a built-in. A function of the user's that has a
/// built-in's name joins its overloads, as in clang.
inline Expr call(Context& c, std::string_view name, Entity* declared, List<Expr>& arguments) {
  if (declared == nullptr) return call_builtin(c, name, arguments);
  const bool is_builtin = Prelude::is_builtin(name);
  if (!is_builtin && !declared->is_overloadable) return call_function(c, *declared, arguments);
  for (Expr& argument : arguments) argument = value(c, argument);
  Entity* best = best_overload(c, *declared, arguments);
  const bool is_exact = best != nullptr && worst_rank(*best, arguments) <= 1;
  if (is_builtin && (!is_exact || best == c.current)) {
    const List<ValueType> types = read_arguments(c, arguments, false);
    const BuiltinCall builtin = c.prelude.resolve(name, types);
    bool wins = builtin.error.empty();
    for (std::size_t i = 0; wins && best != nullptr && i < types.size(); ++i) {
      wins = types[i].kind != ValueType::Kind::number || builtin.parameters[i] == types[i];
    }
    if (wins) return finish_builtin(c, name, builtin, arguments);
  }
  if (best == nullptr && declared->is_overloadable) c.fail({"no overload of '", name, "' takes these arguments"});
  return call_function(c, best == nullptr ? *declared : *best, arguments);
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
