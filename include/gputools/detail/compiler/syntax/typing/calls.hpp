#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CALLS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CALLS_HPP

// Calls of the user's functions and of the built-ins.

#include <gputools/detail/compiler/builtins/names.hpp>
#include <gputools/detail/compiler/builtins/resolve.hpp>
#include <gputools/detail/compiler/syntax/typing/constants.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/compiler/syntax/typing/conversions.hpp>
#include <gputools/detail/compiler/syntax/typing/names.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace gputools::detail::syntax {

inline Expr call_function(Context& c, Function& function, std::span<Expr> arguments) {
  if (arguments.size() != function.parameters.size()) {
    c.fail({'\'', function.name, "' takes ", function.parameters.size(), " arguments, not ", arguments.size()});
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = convert(c, arguments[i], function.parameters[i]->type,
                           concat({"argument ", i + 1, " of '", function.name, '\''}));
  }
  note_use(c, function);
  function.is_called = true;
  Expr e = node(c, Expr::Kind::call, function.type, arguments);
  e.function = &function;
  e.is_static = false;
  return e;
}

inline Type type_of(const ValueType& type) {
  if (type.kind == ValueType::Kind::number) return number_type(type.scalar, type.components);
  if (type.kind == ValueType::Kind::sampler) return {.kind = Type::Kind::sampler};
  return {.kind = type.kind == ValueType::Kind::event ? Type::Kind::event : Type::Kind::none};
}

/// Reads the `arguments` of a built-in, and gives their types. For `printf`, string literals stay as they are.
inline List<ValueType> read_arguments(Context& c, std::span<Expr> arguments, bool is_printf) {
  List<ValueType> types;
  for (Expr& argument : arguments) {
    if (argument.kind == Expr::Kind::string && is_printf) {
      types.push_back({.kind = ValueType::Kind::string});
    } else {
      argument = value(c, argument);
      if (is_printf) argument = comparable(c, argument);
      types.push_back(value_type_of(argument.type));
    }
  }
  return types;
}

inline Expr finish_builtin(Context& c, std::string_view name, BuiltinCall call, std::span<Expr> arguments) {
  if (!call.error.empty()) c.fail({call.error});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Type type = type_of(call.parameters[i]);
    if (!type.is_void()) arguments[i] = convert(c, arguments[i], type, name);
  }

  Type result = type_of(call.result);
  if (call.result.kind == ValueType::Kind::pointer) {  // `to_global` and its kin change only the address space.
    Type target = *arguments[0].type.target;
    target.space = call.result.space;
    result = pointer_to(c, target);
  }
  c.uses_sub_groups |= name.find("sub_group") != std::string_view::npos;
  Expr e = node(c, Expr::Kind::builtin, result, arguments);
  e.text = name;
  e.builtin = &(c.unit.nodes.make<BuiltinCall>() = std::move(call));
  e.is_static = false;
  return e;
}

inline Expr call_printf(Context& c, std::span<Expr> all) {
  if (all.empty() || !holds_string(all[0])) {
    c.fail({"the format of printf must be a string literal, or an array made from one"});
  }
  const std::string_view format = all[0].text.substr(0, all[0].text.find('\0'));
  const std::span<Expr> arguments = all.subspan(1);
  Expr e = finish_builtin(c, "printf", resolve_printf(format, read_arguments(c, arguments, true)), arguments);
  e.kind = Expr::Kind::print;
  e.text = format;
  return e;
}

/// The few of clang's own functions that sources, or OpenCL's macros, rely on.
inline Expr call_intrinsic(Context& c, std::string_view name, std::span<const Expr> arguments) {
  const std::string_view stem = name.substr(name.starts_with("__builtin_") ? 10 : name.size());
  const bool wants_nan = is_listed(stem, "nan nanf") && arguments.size() == 1;
  if (wants_nan || (is_listed(stem, "inf inff huge_val huge_valf") && arguments.empty())) {
    const Type type = number_type(is_listed(stem, "nanf inff huge_valf") ? Scalar::f32 : Scalar::f64);
    return real_constant(c, type, std::bit_cast<double>(std::uint64_t{wants_nan ? 0x7FF8U : 0x7FF0U} << 48U));
  }
  if (stem == "expect" && arguments.size() == 2 && arguments[1].is_known)
    return convert(c, arguments[0], long_type, name);
  fail_undeclared(c, c.in.last(), "the function ", name);
}

inline Expr call_builtin(Context& c, std::string_view name, std::span<Expr> arguments) {
  if (name == "printf") return call_printf(c, arguments);
  if (!is_builtin_function(name, c.dialect.version)) return call_intrinsic(c, name, arguments);
  const List<ValueType> types = read_arguments(c, arguments, false);
  return finish_builtin(c, name, resolve_builtin(name, types, c.dialect.version), arguments);
}

/// How far an argument is from a parameter's type, best first.
enum class Rank : std::uint8_t { exact, qualified, promoted, converted, widened, impossible };

inline Rank conversion_rank(const Expr& e, const Type& to) {
  const Type& from = e.type;
  if (to.is_pointer()) {
    if (is_null_constant(e)) return Rank::converted;
    if (!from.is_pointer()) return Rank::impossible;
    const Type& a = *from.target;
    const Type& b = *to.target;
    if (!lies_within(a.space, b.space) || (a.is_const && !b.is_const) || (a.is_volatile && !b.is_volatile))
      return Rank::impossible;
    if (!same(a, b)) return b.is_void() || a.is_void() ? Rank::converted : Rank::impossible;
    return a.space == b.space && a.is_const == b.is_const && a.is_volatile == b.is_volatile ? Rank::exact
                                                                                            : Rank::qualified;
  }
  if (same(from, to)) return Rank::exact;
  if (!from.is_arithmetic() || !(to.is_numeric() || to.is_sampler())) return Rank::impossible;
  if (to.is_vector()) return Rank::widened;
  return same(promoted(from), to) || (from.is_floating() && to.scalar > from.scalar) ? Rank::promoted : Rank::converted;
}

/// The rank of the worst argument.
inline Rank worst_rank(const Function& function, std::span<const Expr> arguments) {
  Rank worst = function.parameters.size() == arguments.size() ? Rank::exact : Rank::impossible;
  for (std::size_t i = 0; worst != Rank::impossible && i < arguments.size(); ++i) {
    const Rank rank = conversion_rank(arguments[i], function.parameters[i]->type);
    if (rank > worst) worst = rank;
  }
  return worst;
}

inline bool fits_better(const Function& a, const Function& b, std::span<const Expr> arguments) {
  bool is_better = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Rank to_a = conversion_rank(arguments[i], a.parameters[i]->type);
    const Rank to_b = conversion_rank(arguments[i], b.parameters[i]->type);
    if (to_a > to_b) return false;
    is_better |= to_a < to_b;
  }
  return is_better;
}

/// Null if no overload can take the `arguments`.
inline Function* best_overload(Context& c, Function& first, std::span<const Expr> arguments) {
  Function* best = nullptr;
  for (Function* each = &first; each != nullptr; each = each->next_overload) {
    if (worst_rank(*each, arguments) != Rank::impossible && (best == nullptr || fits_better(*each, *best, arguments)))
      best = each;
  }
  for (const Function* each = &first; each != nullptr; each = each->next_overload) {
    if (each != best && worst_rank(*each, arguments) != Rank::impossible && !fits_better(*best, *each, arguments)) {
      c.fail({"the call of '", first.name, "' is ambiguous"});
    }
  }
  return best;
}

/// Calls what `name` stands for: `declared`, one of its overloads, or a built-in. A function of the user's that has a
/// built-in's name joins its overloads, as in clang.
inline Expr call(Context& c, std::string_view name, Function* declared, std::span<Expr> arguments) {
  if (declared == nullptr) return call_builtin(c, name, arguments);
  const bool is_builtin = is_builtin_function(name, c.dialect.version);
  if (!is_builtin && !declared->is_overloadable) return call_function(c, *declared, arguments);
  for (Expr& argument : arguments) argument = value(c, argument);
  Function* best = best_overload(c, *declared, arguments);
  const bool is_exact = best != nullptr && worst_rank(*best, arguments) <= Rank::qualified;
  if (is_builtin && (!is_exact || best == c.current)) {
    const List<ValueType> types = read_arguments(c, arguments, false);
    BuiltinCall builtin = resolve_builtin(name, types, c.dialect.version);
    bool wins = builtin.error.empty();
    for (std::size_t i = 0; wins && best != nullptr && i < types.size(); ++i) {
      wins = types[i].kind != ValueType::Kind::number || builtin.parameters[i] == types[i];
    }
    if (wins) return finish_builtin(c, name, std::move(builtin), arguments);
  }
  if (best == nullptr && declared->is_overloadable) c.fail({"no overload of '", name, "' takes these arguments"});
  return call_function(c, best == nullptr ? *declared : *best, arguments);
}

}  // namespace gputools::detail::syntax

#endif
