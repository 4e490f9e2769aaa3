#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_STATEMENTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_STATEMENTS_HPP

// Statements. Each inner statement gets braces, which give C++ the scopes that C has.

#include <gputools/detail/compiler/emit/cuda/constants.hpp>
#include <gputools/detail/compiler/emit/cuda/emitter.hpp>
#include <gputools/detail/compiler/emit/cuda/memory.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gputools::detail::emitter::cuda {

inline void Emitter::block_items(const Statement& block) {
  for (const Statement& item : block.items) statement(item);
  if (block.end != nullptr) out_.place(*block.end);
}

inline void Emitter::block(const Statement& s) {
  out_.write({'{'});
  block_items(s);
  out_.write({s.end != nullptr ? "}" : " }"});
}

inline void Emitter::statement(const Statement& s) {
  using Kind = Statement::Kind;
  out_.place(*s.where);
  switch (s.kind) {
    case Kind::block: return block(s);
    case Kind::declaration: return declaration(*s.variable);
    case Kind::expression:
    case Kind::result:
    case Kind::return_:
      if (s.kind != Kind::expression) out_.write({s.value != nullptr ? "return " : "return"});
      if (s.value != nullptr) expression(*s.value);
      return out_.write({';'});
    case Kind::ladder:
    case Kind::branch: return ladder(s);
    case Kind::switch_:
      out_.write({"switch ("});
      exactly_typed(*s.value);
      out_.write({") "});
      return block(*s.body);
    case Kind::while_loop:
    case Kind::do_loop:
    case Kind::for_loop: return loop(s);
    case Kind::label: return out_.write({user_name(s.name), ":;"});
    case Kind::case_label: return case_label(s);
    case Kind::default_label: return out_.write({"default:;"});
    case Kind::goto_: return out_.write({"goto ", user_name(s.name), ';'});
    case Kind::break_: return out_.write({"break;"});
    case Kind::continue_: return out_.write({"continue;"});
    case Kind::assembly: return assembly(*s.assembly);
  }
}

inline void Emitter::declaration(const Variable& variable) {
  if (variable.is_data) return;
  const Type& type = variable.type;
  if (const std::size_t* offset = context_.local_offsets.find(&variable)) {
    return out_.write(
        {"auto& ", name_of(variable), " = *(", support_.spell(type, "(*)"), ")(__gt_shared + ", *offset, ");"});
  }
  if (type.space == Space::local) out_.write({"__shared__ "});
  const std::size_t alignment = storage_alignment(variable);
  if (alignment > natural_alignment(type)) out_.write({"__align__(", alignment, ") "});
  const bool is_restrict = type.is_restrict && type.is_pointer();
  out_.write({support_.spell(type, concat({is_restrict ? "__restrict__ " : "", name_of(variable)}))});
  if (variable.has_initializer) {
    out_.write({" = "});
    initializer(variable.initializer, type);
  }
  out_.write({';'});
}

inline void Emitter::test(const char* keyword, const Expr& e) {
  out_.write({keyword, " ("});
  expression(e);
  out_.write({") "});
}

inline void Emitter::ladder(const Statement& s) {
  for (const Statement& branch : s.items) {
    if (&branch != s.items.data()) {
      out_.place(*branch.where);
      out_.write({"else "});
    }
    if (branch.value != nullptr) test("if", *branch.value);
    block(*branch.body);
  }
}

/// The first clause of a `for` goes before the loop, because it may be several declarations.
inline void Emitter::loop(const Statement& s) {
  if (!s.items.empty()) out_.write({'{'});
  for (const Statement& item : s.items) statement(item);
  out_.write({' '});
  if (!s.unroll.empty()) out_.write({"_Pragma(\"", s.unroll, "\") "});
  if (s.kind == Statement::Kind::while_loop) test("while", *s.value);
  if (s.kind == Statement::Kind::do_loop) out_.write({"do "});
  if (s.kind == Statement::Kind::for_loop) {
    out_.write({"for (; "});
    if (s.value != nullptr) expression(*s.value);
    out_.write({"; "});
    if (s.step != nullptr) expression(*s.step);
    out_.write({") "});
  }
  block(*s.body);
  if (s.kind == Statement::Kind::do_loop) {
    out_.place(*s.end);
    test("while", *s.value);
    out_.write({';'});
  }
  if (!s.items.empty()) out_.write({" }"});
}

inline void Emitter::case_label(const Statement& s) {
  for (std::uint64_t i = 0; i <= s.more; ++i) {
    out_.write({i == 0 ? "case " : " case ", spell_integer(support_, s.value->type, s.value->integer + i), ":;"});
  }
}

/// For where a `bool` will not do for an `int`.
inline void Emitter::exactly_typed(const Expr& e) {
  if (e.type.is_integer()) out_.write({'(', support_.spell(e.type), ')'});
  expression(e, e.type.is_integer() ? Precedence::prefix : Precedence::comma);
}

}  // namespace gputools::detail::emitter::cuda

#endif
