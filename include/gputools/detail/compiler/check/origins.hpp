#ifndef GPUTOOLS_DETAIL_COMPILER_CHECK_ORIGINS_HPP
#define GPUTOOLS_DETAIL_COMPILER_CHECK_ORIGINS_HPP

// Follows each pointer back to where it came from: through arithmetic, casts, variables, choices and calls.
// A pointer that is read from memory or made from a number is *untraced*.

#include <gputools/detail/compiler/check/checker.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail::checks {

/// Whether `e` turns a pointer into a generic one or back, which may change its address.
inline bool changes_space(const Expr& e) {
  const Type& from = e.operands[0].type;
  return e.type.is_pointer() && from.is_pointer() && from.target->space != e.type.target->space;
}

/// What `object` is a member of, or else itself.
inline const Expr& whole_of(const Expr& object) {
  const Expr* e = &object;
  while (e->kind == Expr::Kind::member) e = e->operands.data();
  return *e;
}

inline bool is_pointed_to(const Expr& e) {
  return e.kind == Expr::Kind::subscript || e.kind == Expr::Kind::dereference;
}

inline std::string Checker::unknown_origin(const Type& pointer) const {
  const Space space = pointer.target->space;
  return concat({"__gt_from(0, ", context_.seeks_in(space) ? "0" : "~0UL", ", ", static_cast<unsigned>(space), ')'});
}

inline std::string Checker::untraced(const Type& pointer) {
  context_.has_untraced = true;
  if (pointer.target->space == Space::private_memory) context_.has_untraced_private = true;
  return unknown_origin(pointer);
}

/// `&object`, or an array as a pointer. From here on, an untraced pointer may lead to a private variable that holds it.
inline Code Checker::pointer_to_object(const Expr& e) {
  escape(e.operands[0]);
  Code code = Emitter::node(e);
  const Expr& whole = whole_of(e.operands[0]);
  if (whole.type.space != Space::private_memory || is_pointed_to(whole)) return code;
  context_.has_nameless_target = context_.has_nameless_target || whole.kind != Expr::Kind::variable;
  const auto index =
      static_cast<std::size_t>(std::find(targets_.begin(), targets_.end(), whole.variable) - targets_.begin());
  if (index == targets_.size()) targets_.push_back(whole.variable);
  if (!context_.seeks_in(Space::private_memory)) return code;
  const std::string name = name_of(*whole.variable);
  return {
      concat({"__gt_know(__gt_s, ", first_target_ + index, ", (ulong)&", name, ", sizeof ", name, ", 0), ", code.text}),
      Precedence::comma};
}

/// Whether `object` is a pointer variable whose origin is kept in a slot.
inline bool Checker::is_traced(const Expr& object) const {
  if (object.kind != Expr::Kind::variable || !object.type.is_pointer()) return false;
  const auto& escaped = context_.escaped;
  return !object.variable->is_data && object.type.space == Space::private_memory &&
         std::find(escaped.begin(), escaped.end(), object.variable) == escaped.end();
}

inline void Checker::escape(const Expr& object) {
  if (!is_traced(object)) return;
  context_.escaped.push_back(object.variable);
  untraced(object.type);
}

/// The variable that holds the origin of `owner`: a pointer variable, or a node whose origin only running it can tell.
inline std::string Checker::slot(const void* owner, const Type& pointer) {
  const bool is_new = !slots_.contains(owner);
  std::string name = concat({"__gt_o", slots_.get_or_add(owner, slots_.size())});
  if (is_new) append(prologue_, {" __gt_origin ", name, " = ", unknown_origin(pointer), ';'});
  return name;
}

/// An expression for the origin of `pointer`, which holds once `pointer` has been evaluated.
inline std::string Checker::origin(const Expr& pointer) {
  using Kind = Expr::Kind;
  for (const Expr* e = &pointer;;) {
    const Expr* const in = e->operands.data();
    switch (e->kind) {
      case Kind::constant: return concat({"__gt_from(0, 0, ", null_label, ')'});
      case Kind::address:
      case Kind::decay: return origin_of_object(in[0], e->type);
      case Kind::read:
      case Kind::update:
      case Kind::prefix_step:
      case Kind::postfix_step: return is_traced(in[0]) ? slot(in[0].variable, e->type) : untraced(e->type);
      case Kind::conditional:
      case Kind::call: return slot(e, e->type);
      case Kind::convert:
        if (!in[0].type.is_pointer()) return untraced(e->type);
        [[fallthrough]];
      case Kind::builtin:
        if (changes_space(*e)) return slot(e, e->type);
        e = in;
        break;
      case Kind::binary: e = in[0].type.is_pointer() ? &in[0] : &in[1]; break;
      case Kind::assign:
      case Kind::comma: e = &in[1]; break;
      default: return untraced(e->type);
    }
  }
}

/// The origin of a `pointer` to `object`, which is the whole variable or buffer that holds it.
inline std::string Checker::origin_of_object(const Expr& object, const Type& pointer) {
  const Expr& whole = whole_of(object);
  if (is_pointed_to(whole)) return origin(whole.operands[0]);
  if (whole.kind != Expr::Kind::variable) return untraced(pointer);
  const std::string name = name_of(*whole.variable);
  return concat({"__gt_from((ulong)&", name, ", sizeof ", name, ", ",
                 context_.label(whole.variable->name, size_of(innermost(whole.type))), ')'});
}

/// Evaluates `pointer`, and stores its origin in `into`.
inline std::string Checker::tracing(const Expr& pointer, std::string_view into) {
  Guard guard;
  const std::string value = hold(guard, pointer);
  return concat({'(', guard.setup, into, " = ", origin(pointer), ", ", value, ')'});
}

inline Code Checker::choice(const Expr& e) {
  const std::string into = slot(&e, e.type);
  return {concat({expression(e.operands[0], Precedence::logical_or), " ? ", tracing(e.operands[1], into), " : ",
                  tracing(e.operands[2], into)}),
          Precedence::conditional};
}

/// A cast, or a call such as `to_global`. The origin's start moves as far as the address does.
inline Code Checker::change_of_space(const Expr& e) {
  const std::string into = slot(&e, e.type);
  const std::string before = temporary(e.operands[0].type);
  const std::string after = temporary(e.type);
  return {concat({'(',
                  before,
                  " = ",
                  tracing(e.operands[0], into),
                  ", ",
                  after,
                  " = (",
                  spelling_.declare(e.type),
                  ')',
                  e.kind == Expr::Kind::builtin ? e.text : "",
                  '(',
                  before,
                  "), ",
                  into,
                  ".start += (ulong)",
                  after,
                  " - (ulong)",
                  before,
                  ", ",
                  into,
                  ".size = ",
                  after,
                  " ? ",
                  into,
                  ".size : 0, ",
                  after,
                  ')'})};
}

/// A function takes the state, a place for the origin of its result, and an origin after each pointer.
inline Code Checker::call(const Expr& e) {
  Guard guard;
  std::string text = concat({name_of(*e.function), "(__gt_s"});
  if (e.type.is_pointer()) append(text, {", &", slot(&e, e.type)});
  for (const Expr& argument : e.operands) {
    const bool is_pointer = argument.type.is_pointer();
    append(text, {", ", is_pointer ? hold(guard, argument) : expression(argument)});
    if (is_pointer) append(text, {", ", origin(argument)});
  }
  return {concat({guard.setup, text, ')'}), guard.setup.empty() ? Precedence::postfix : Precedence::comma};
}

}  // namespace gputools::detail::checks

#endif
