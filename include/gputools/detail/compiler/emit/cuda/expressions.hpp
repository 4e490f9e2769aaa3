#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_EXPRESSIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_EXPRESSIONS_HPP

// Expressions and initialisers.

#include <gputools/detail/compiler/emit/cuda/constants.hpp>
#include <gputools/detail/compiler/emit/cuda/emitter.hpp>
#include <gputools/detail/compiler/emit/cuda/memory.hpp>
#include <gputools/detail/compiler/emit/cuda/records.hpp>
#include <gputools/detail/compiler/emit/cuda/vectors.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <span>
#include <string>

namespace gputools::detail::emitter::cuda {

inline void Emitter::expression(const Expr& root, Precedence least) {
  for (Agenda agenda(out_, root, least); const Expr* e = agenda.next();) node(agenda, *e);
}

inline void Emitter::node(Agenda& agenda, const Expr& e) {
  using Kind = Expr::Kind;
  constexpr Precedence prefix = Precedence::prefix;
  constexpr Precedence postfix = Precedence::postfix;
  const std::span<const Expr> in = e.operands;
  switch (e.kind) {
    case Kind::constant:
    case Kind::literal: return agenda.write(prefix, {spell_constant(support_, e)});
    case Kind::string: return out_.write({string_literal(e.text.substr(0, e.text.find('\0')))});
    case Kind::old_value: return out_.write({"before"});
    case Kind::right_value: return out_.write({"b"});

    case Kind::variable: return variable(agenda, e);
    case Kind::dereference: return agenda.write(prefix, {"*", operand(in[0], prefix)});
    case Kind::subscript: return agenda.write(postfix, {operand(in[0], postfix), "[", operand(in[1]), "]"});
    case Kind::member: return member(agenda, e);
    case Kind::component: return agenda.write(postfix, {operand(in[0], postfix), component_name(e.selection)});
    case Kind::component_at: return component_at(agenda, e);
    case Kind::compound_literal: return compound_literal(e);

    case Kind::read: return read(agenda, e);
    case Kind::decay: return agenda.write_as(in[0]);
    case Kind::swizzle:
    case Kind::gather: return agenda.write_call(vector_gather(support_, e), in);
    case Kind::convert: return conversion(agenda, e);
    case Kind::widen: return agenda.write_call(each_component(support_, "widen", e, "a"), in);

    case Kind::address: return agenda.write(prefix, {"&", operand(in[0], postfix)});
    case Kind::unary: return unary(agenda, e);
    case Kind::binary: return binary(agenda, e);
    case Kind::conditional: return conditional(agenda, e);
    case Kind::comma: return agenda.write(Precedence::comma, {operand(in[0], Precedence::comma), ", ", operand(in[1])});
    case Kind::assign: return assignment(agenda, e);
    case Kind::update:
    case Kind::prefix_step:
    case Kind::postfix_step: return update(agenda, e);

    case Kind::vector: return vector(agenda, e);
    case Kind::call:
    case Kind::builtin:
    case Kind::print: return call(agenda, e);
    case Kind::statements: return statement_expression(e);
  }
}

/// Data is `const` in CUDA, so that it can be folded. No other spelling is, so a use casts that away.
inline void Emitter::variable(Agenda& agenda, const Expr& e) {
  if (!e.variable->is_data) return out_.write({name_of(*e.variable)});
  const std::string reference = support_.spell(e.type, e.type.is_array() ? "(&)" : "&");
  agenda.write(Precedence::postfix, {"((", reference, ")", name_of(*e.variable), ")"});
}

/// C++ has no member that takes no room, so an empty one is only an address, which is never read or written.
inline void Emitter::member(Agenda& agenda, const Expr& e) {
  const Record& record = *e.operands[0].type.record;
  const Operands whole = operand(e.operands[0], Precedence::postfix);
  if (!is_empty(e.type)) return agenda.write(Precedence::postfix, {whole, ".", member_name(record, e.selection)});
  if (!e.is_lvalue) return agenda.write(Precedence::comma, {"(void)", whole, ", ", support_.spell(e.type), "{}"});
  agenda.write(Precedence::prefix,
               {"*(", support_.spell(e.type), " *)((char *)&", whole, " + ", record.members[e.selection].offset, ")"});
}

inline void Emitter::component_at(Agenda& agenda, const Expr& e) {
  if (!e.is_lvalue) return agenda.write_call(vector_component_at(support_, e), e.operands);
  agenda.write(Precedence::postfix, {"((", support_.spell(e.type), " *)&", operand(e.operands[0], Precedence::postfix),
                                     ")[", operand(e.operands[1]), "]"});
}

inline void Emitter::read(Agenda& agenda, const Expr& e) {
  const Expr& object = e.operands[0];
  if (is_empty(e.type))
    return agenda.write(Precedence::comma,
                        {"(void)&", operand(object, Precedence::postfix), ", ", support_.spell(e.type), "{}"});
  if (support_.is_writing_data || !needs_care(object)) return agenda.write_as(object);
  agenda.write(Precedence::postfix,
               {careful_access(support_, object, Transfer::load), "(&", operand(object, Precedence::postfix), ")"});
}

inline void Emitter::conversion(Agenda& agenda, const Expr& e) {
  const Expr& from = e.operands[0];
  if (same(from.type, e.type)) return agenda.write_as(from);  // Only qualifiers change, and CUDA sees none.
  if ((from.type.is_half() || e.type.is_half()) && !e.type.is_void()) {
    const std::string function =
        support_.prelude.conversion(from.type.scalar, e.type.is_bool() ? Scalar::f32 : e.type.scalar);
    return agenda.write(Precedence::prefix, {e.type.is_bool() ? "(bool)" : "", function, "(", operand(from), ")"});
  }
  agenda.write(Precedence::prefix, {"(", support_.spell(e.type), ")", operand(from, Precedence::prefix)});
}

inline void Emitter::unary(Agenda& agenda, const Expr& e) {
  if (e.type.is_half())
    return agenda.write_call(support_.prelude.half_operator("negate", e.type.components), e.operands);
  if (e.type.is_vector()) return agenda.write_call(vector_unary(support_, e), e.operands);
  agenda.write(Precedence::prefix, {spelling_of(e.op), operand(e.operands[0], Precedence::postfix)});
}

inline void Emitter::binary(Agenda& agenda, const Expr& e) {
  if (e.type.is_half()) return agenda.write_call(half_binary(support_, e), e.operands);
  if (e.type.is_vector()) return agenda.write_call(vector_binary(support_, e), e.operands);
  if (e.is_approximate) return agenda.write_call("__fdividef", e.operands);
  if (is_shift(e.op)) return shift(agenda, e);
  const Precedence level = precedence_of(e.op);
  const Operands a = operand(e.operands[0], level);
  const Operands b = operand(e.operands[1], tighter(level));
  if (e.op == Op::subtract && e.operands[1].type.is_pointer()) {
    return agenda.write(Precedence::prefix, {"(", support_.spell(e.type), ")(", a, " - ", b, ")"});
  }
  agenda.write(level, {a, " ", spelling_of(e.op), " ", b});
}

/// `a << b` or `a <<= b`, or the same to the right. OpenCL heeds only the low bits of the count, and CUDA all.
inline void Emitter::shift(Agenda& agenda, const Expr& e) {
  const bool assigns = e.kind == Expr::Kind::update;
  const Precedence level = assigns ? Precedence::assignment : Precedence::shift;
  const Operands shifted = operand(e.operands[0], assigns ? Precedence::prefix : level);
  const std::string op = concat({' ', spelling_of(e.op), assigns ? "= " : " "});
  const Expr& count = e.operands[1];
  const std::size_t mask = shift_mask(promoted(e.type));
  if (count.is_known) return agenda.write(level, {shifted, op, static_cast<std::size_t>(count.integer & mask)});
  const bool is_int = same(count.type, syntax::int_type);
  agenda.write(level,
               {shifted, op, assigns ? "" : "(", is_int ? "" : "(int)",
                operand(count, is_int ? Precedence::bit_and : Precedence::prefix), " & ", mask, assigns ? "" : ")"});
}

inline void Emitter::conditional(Agenda& agenda, const Expr& e) {
  const std::span<const Expr> in = e.operands;
  if (in[0].type.is_vector()) return agenda.write_call(vector_choice(support_, e), in);
  agenda.write(Precedence::conditional, {operand(in[0], Precedence::logical_or), " ? ", operand(in[1]), " : ",
                                         operand(in[2], Precedence::conditional)});
}

inline void Emitter::vector(Agenda& agenda, const Expr& e) {
  if (e.operands.size() != e.type.components) return agenda.write_call(vector_join(support_, e), e.operands);
  agenda.write(Precedence::postfix, {support_.spell(e.type), "{", Operands{e.operands}, "}"});
}

inline void Emitter::call(Agenda& agenda, const Expr& e) {
  const CudaFunction callee = e.kind == Expr::Kind::call
                                  ? CudaFunction{name_of(*e.function), context_.bodies[e.function->rank].takes_launch}
                                  : support_.prelude.define(*e.builtin);
  if (e.kind == Expr::Kind::builtin && e.type.is_pointer()) {  // It gives a `void*`.
    return agenda.write(Precedence::prefix,
                        {"(", support_.spell(e.type), ")", callee.name, "(", Operands{e.operands}, ")"});
  }
  if (!callee.takes_launch) return agenda.write_call(callee.name, e.operands);
  takes_launch_ = true;
  agenda.write(Precedence::postfix,
               {callee.name, "(", launch_name, e.operands.empty() ? "" : ", ", Operands{e.operands}, ")"});
}

/// One that is an object lives in a struct that its function declares, since C++ cannot assign to an array.
inline void Emitter::compound_literal(const Expr& e) {
  const std::string holder = name_of(*e.variable);
  out_.write({e.is_lvalue ? concat({'(', holder, " = decltype(", holder, "){"}) : support_.spell(e.type)});
  initializer(e.variable->initializer, e.type);
  if (e.is_lvalue) out_.write({"}).value"});
}

/// It becomes a lambda, in brackets, as two square brackets in a row would start an attribute.
inline void Emitter::statement_expression(const Expr& e) {
  out_.write({"([&]() -> ", support_.spell(e.type), " {"});
  block_items(*e.block);
  out_.write({"}())"});
}

inline bool is_all_zero(const syntax::Initializer& initial) {
  for (const syntax::Initializer& part : initial.parts) {
    if (!is_all_zero(part)) return false;
  }
  return initial.value == nullptr || is_zero(*initial.value);
}

/// A list has all its braces, and leaves out the zeros at its end.
inline void Emitter::initializer(const syntax::Initializer& initial, const Type& type) {
  if (initial.value != nullptr) {
    if (type.is_array()) return out_.write({spell_bytes(type, initial.value->text)});
    return expression(*initial.value, Precedence::assignment);
  }
  if (type.is_record() && type.record->is_union) return union_initializer(initial, *type.record);
  out_.write({'{'});
  for (std::size_t i = 0, written = 0; i < initial.parts.size(); ++i) {
    if (is_all_zero(initial.parts[i])) continue;
    for (; written < i; ++written) out_.write({is_empty(part_type(type, written)) ? "" : "{}, "});
    initializer(initial.parts[i], part_type(type, i));
    ++written;
    if (i + 1 != initial.parts.size()) out_.write({", "});
  }
  out_.write({'}'});
}

inline void Emitter::union_initializer(const syntax::Initializer& initial, const Record& record) {
  if (is_all_zero(initial)) return out_.write({"{}"});
  const std::size_t index = initial.parts.size() - 1;
  const Type& type = record.members[index].type;
  const bool constructs = has_constructors(record);
  const bool is_wrapped = constructs && type.is_array();
  out_.write({'{', constructs ? concat({name_of(record), "::Member", index, "{}, "}) : "", is_wrapped ? "{" : ""});
  initializer(initial.parts.back(), type);
  out_.write({is_wrapped ? "}}" : "}"});
}

}  // namespace gputools::detail::emitter::cuda

#endif
