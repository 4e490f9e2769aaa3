#ifndef GPUTOOLS_DETAIL_COMPILER_CHECK_ACCESSES_HPP
#define GPUTOOLS_DETAIL_COMPILER_CHECK_ACCESSES_HPP

// Puts tests before each read, each write, and each built-in that is given a pointer.

#include <gputools/detail/compiler/check/checker.hpp>
#include <gputools/detail/compiler/check/origins.hpp>
#include <gputools/detail/compiler/text/characters.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail::checks {

inline Code Checker::node(const Expr& e) {
  using Kind = Expr::Kind;
  const std::span<const Expr> in = e.operands;
  switch (e.kind) {
    case Kind::read: return access(e, in[0], false);
    case Kind::assign:
      if (is_traced(in[0])) return change(e, expression(in[0]), tracing(in[1], slot(in[0].variable, e.type)));
      [[fallthrough]];
    case Kind::update:
    case Kind::prefix_step:
    case Kind::postfix_step: return access(e, in[0], true);
    case Kind::component_at: return e.is_lvalue ? Emitter::node(e) : access(e, e, false);
    case Kind::address:
    case Kind::decay: return pointer_to_object(e);
    case Kind::convert: return changes_space(e) ? change_of_space(e) : Emitter::node(e);
    case Kind::conditional: return e.type.is_pointer() ? choice(e) : Emitter::node(e);
    case Kind::call: return call(e);
    case Kind::builtin: return builtin(e);
    default: return Emitter::node(e);
  }
}

inline std::string Checker::temporary(const Type& type, std::string_view initial) {
  std::string name = concat({"__gt_t", temporaries_++});
  append(prologue_, {' ', spelling_.declare(unqualified(type), name), initial.empty() ? "" : " = ", initial, ';'});
  return name;
}

/// Evaluates `e` before the access, and gives a name for its value. `alignment` is that of what a pointer leads to.
inline std::string Checker::hold(Guard& guard, const Expr& e, std::size_t alignment) {
  if (e.kind == Expr::Kind::constant) return expression(e, Precedence::postfix);
  Type type = e.type;
  Type target;
  if (alignment != 0) {
    target = *type.target;
    target.alignment = static_cast<std::uint32_t>(alignment);
    type.target = &target;
  }
  std::string name = temporary(type);
  append(guard.setup, {name, " = ", expression(e), ", "});
  return name;
}

inline void Checker::test(Guard& guard, std::string_view function, Pieces arguments) {
  const std::size_t place = context_.label(concat({files_[guard.where->file], ':', guard.where->line}));
  append(guard.tests, {guard.tests.empty() ? "" : " && ", function, "(__gt_s, ", 2 * place + (guard.writes ? 1 : 0),
                       ", ", concat(arguments), ')'});
}

/// What a message calls an array, such as `bodies[].place`.
inline std::string array_name(const Expr& array) {
  std::string rest;
  const Expr* e = &array;
  for (; e->kind != Expr::Kind::variable && !e->operands.empty() && e->kind <= Expr::Kind::convert;
       e = e->operands.data()) {
    const std::string_view member =
        e->kind == Expr::Kind::member ? e->operands[0].type.record->members[e->selection].name : "";
    rest = concat({is_pointed_to(*e) ? "[]" : member.empty() ? "" : ".", member, rest});
  }
  return concat({e->kind == Expr::Kind::variable ? e->variable->name : "(...)", rest});
}

/// `[e]`, for the array or vector `whole` of `count` elements.
inline std::string Checker::index(Guard& guard, const Expr& e, const Expr& whole, std::size_t count) {
  const std::string value = hold(guard, e);
  if (count != 0 && !(e.is_known && e.integer < count)) {
    test(guard, "__gt_index", {value, ", ", count, ", ", context_.label(array_name(whole))});
  }
  return concat({'[', value, ']'});
}

/// Names `object` by a text that can be evaluated twice, and tests each index into an array on the way to it.
inline std::string Checker::reach(Guard& guard, const Expr& object) {
  using Kind = Expr::Kind;
  const std::span<const Expr> in = object.operands;
  std::string text;
  if (is_pointed_to(object)) {
    const Expr zero{.is_known = true, .type = syntax::int_type, .where = object.where};
    const Expr& at = object.kind == Kind::subscript ? in[1] : zero;
    const bool is_array = in[0].kind == Kind::decay;
    const Expr& whole = is_array ? in[0].operands[0] : in[0];
    if (!is_array) guard.pointer = &whole;
    text = is_array ? reach(guard, whole) : hold(guard, whole, object.alignment);
    // A pointer to an empty struct cannot be indexed.
    const bool is_indexed = is_array || object.kind == Kind::subscript;
    text = is_indexed ? text + index(guard, at, whole, whole.type.count) : concat({"(*", text, ')'});
  } else if (object.kind == Kind::component_at) {
    text = reach(guard, in[0]);
    return text + index(guard, in[1], in[0], in[0].type.components);
  } else if (object.kind == Kind::member || object.kind == Kind::component || object.kind == Kind::swizzle) {
    text = reach(guard, in[0]) + selector(object);
    if (object.kind != Kind::member) return text;
  } else {
    return object.is_lvalue ? expression(object, Precedence::postfix) : hold(guard, object);
  }
  return guard.object = text;
}

/// `access` if it passes its tests, and else `otherwise`, which is zero if left out.
inline Code Checker::guarded(const Guard& guard, const Type& type, const Code& access, std::string otherwise) {
  if (guard.tests.empty()) return guard.setup.empty() ? access : Code{guard.setup + access.text, Precedence::comma};
  if (otherwise.empty()) otherwise = type.is_record() ? temporary(type, "{}") : spelling_.zero(type);
  // The cast undoes the promotion that `?:` makes, which would choose another overload of a built-in.
  const std::string cast = type.is_arithmetic() ? concat({'(', spelling_.declare(unqualified(type)), ')'}) : "";
  return {concat({cast, '(', guard.setup, guard.tests, " ? ", access.text, " : ", otherwise, ')'}), Precedence::prefix};
}

/// `e`, which reads or changes `object`.
inline Code Checker::access(const Expr& e, const Expr& object, bool writes) {
  Guard guard{writes, object.where};
  const std::string place = reach(guard, object);
  if (guard.pointer != nullptr) {
    test(guard, "__gt_inside", {"(ulong)&", guard.object, ", sizeof ", guard.object, ", ", origin(*guard.pointer)});
  }
  if (!writes) return guarded(guard, e.type, {place});
  const std::string right = guard.tests.empty() ? expression(e.operands[1]) : hold(guard, e.operands[1]);
  return guarded(guard, e.type, change(e, place, right), e.kind == Expr::Kind::assign ? right : "");
}

inline Code Checker::builtin(const Expr& e) {
  const std::string_view name = e.text;
  if (e.type.is_pointer()) return changes_space(e) ? change_of_space(e) : Emitter::node(e);
  if (name.starts_with("async_")) return group_copy(e);
  const bool loads = name.starts_with("vload");
  const bool is_vector = loads || name.starts_with("vstore");
  bool has_pointer = false;
  for (const Expr& argument : e.operands) has_pointer = has_pointer || argument.type.is_pointer();
  if (!has_pointer || is_listed(name, "prefetch get_fence wait_group_events")) return Emitter::node(e);

  Guard guard{!loads && !name.starts_with("atomic_load")};
  std::string text = concat({name, '('});
  std::string previous;
  for (std::size_t i = 0; i < e.operands.size(); ++i) {
    const Expr& argument = e.operands[i];
    std::string value = hold(guard, argument);
    append(text, {i == 0 ? "" : ", ", value});
    if (argument.type.is_pointer()) {
      std::size_t bytes = size_of(*argument.type.target);
      std::string offset;
      if (is_vector) {  // Its offset counts vectors. Those of three halves are padded to four if they are aligned.
        const Type& vector = loads ? e.type : e.operands[0].type;
        const std::size_t each = name.find("_half") != std::string_view::npos ? 2 : vector.component_bytes();
        const bool is_padded = name.find("a_half") != std::string_view::npos;
        bytes = each * vector.components;
        offset = concat({" + ", previous, " * ", is_padded ? each * stored_components(vector) : bytes});
      }
      guard.where = e.where;
      test(guard, "__gt_inside", {"(ulong)", value, offset, ", ", bytes, ", ", origin(argument)});
    }
    previous = std::move(value);
  }
  return guarded(guard, e.type, {text + ')'});
}

/// A bad copy is made with no elements, since every work item must get its event.
inline Code Checker::group_copy(const Expr& e) {
  const std::span<const Expr> in = e.operands;
  Guard guard{true, e.where};
  const std::string to = hold(guard, in[0]);
  const std::string from = hold(guard, in[1]);
  const std::string count = hold(guard, in[2]);
  const std::string stride = in.size() == 5 ? hold(guard, in[3]) : "";
  for (const Expr& side : in.first(2)) {
    const bool is_strided = !stride.empty() && side.type.target->space == Space::global;
    test(guard, "__gt_inside",
         {"(ulong)", guard.writes ? to : from, ", ((", count, " - 1) * ", is_strided ? stride : "1", " + 1) * ",
          size_of(*side.type.target), ", ", origin(side)});
    guard.writes = false;
  }
  return {concat({guard.setup, e.text, '(', to, ", ", from, ", ", count, " != 0 && ", guard.tests, " ? ", count,
                  " : 0, ", stride, stride.empty() ? "" : ", ", expression(in.back()), ')'}),
          Precedence::comma};
}

}  // namespace gputools::detail::checks

#endif
