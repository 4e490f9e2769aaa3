#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_OPENCL_STATEMENTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_OPENCL_STATEMENTS_HPP

// Statements and declarations.

#include <gputools/detail/compiler/emit/opencl/emitter.hpp>
#include <gputools/detail/compiler/text/characters.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace gputools::detail::emitter::opencl {

inline void Emitter::block_items(Writer& out, const Statement& block) {
  for (const Statement& item : block.items) statement(out, item);
  if (block.end != nullptr) out.place(*block.end);
}

inline void Emitter::block(Writer& out, const Statement& s) {
  out.write({'{'});
  block_items(out, s);
  out.write({'}'});
}

inline void Emitter::statement(Writer& out, const Statement& s) {
  using Kind = Statement::Kind;
  out.place(*s.where);
  switch (s.kind) {
    case Kind::block: return block(out, s);
    case Kind::declaration: return out.write({declaration(*s.variable)});
    case Kind::expression:
    case Kind::result: return out.write({optional(s.value), ';'});
    case Kind::return_: return out.write({return_statement(s.value)});
    case Kind::ladder:
      for (const Statement& branch : s.items) {
        if (&branch != s.items.data()) out.write({" else"});
        statement(out, branch);
      }
      return;
    case Kind::branch:
    case Kind::switch_:
      if (s.value != nullptr) out.write({s.kind == Kind::branch ? "if (" : "switch (", optional(s.value), ") "});
      return block(out, *s.body);
    case Kind::while_loop:
    case Kind::do_loop:
    case Kind::for_loop: return loop(out, s);
    case Kind::label: return out.write({user_name(s.name), ":;"});
    case Kind::case_label: {
      Expr last = *s.value;
      last.integer += s.more;
      return out.write({"case ", spelling_.constant(*s.value), s.more == 0 ? "" : " ... ",
                        s.more == 0 ? "" : spelling_.constant(last), ":;"});
    }
    case Kind::default_label: return out.write({"default:;"});
    case Kind::goto_: return out.write({"goto ", user_name(s.name), ';'});
    case Kind::break_: return out.write({"break;"});
    case Kind::continue_: return out.write({"continue;"});
    case Kind::assembly: return out.write({assembly(*s.assembly)});
  }
}

/// The first clause of a `for` goes before the loop, because it may be several declarations.
inline void Emitter::loop(Writer& out, const Statement& s) {
  if (!s.items.empty()) out.write({'{'});
  for (const Statement& item : s.items) statement(out, item);
  if (!s.unroll.empty()) out.write({" _Pragma(\"", s.unroll, "\")"});
  if (s.kind == Statement::Kind::do_loop) {
    out.write({" do "});
    block(out, *s.body);
    out.place(*s.end);
    return out.write({"while (", optional(s.value), ");"});
  }
  out.write({" for (; ", optional(s.value), "; ", optional(s.step), ") "});
  block(out, *s.body);
  if (!s.items.empty()) out.write({'}'});
}

/// A function's table of constants keeps its `const`, so that work items can share it.
inline std::string Emitter::declaration(const Variable& variable) {
  const Type& type = variable.type;
  const Expr* value = variable.initializer.value;
  if (type.is_sampler() && value != nullptr && value->is_known) return {};  // Each use has become a constant.
  const bool is_table = variable.is_data && type.space == Space::private_memory && !innermost(type).is_pointer();
  std::string text = concat({is_table ? "const " : "", spelling_.declare(type, name_of(variable))});
  const std::size_t alignment = variable.alignment > alignment_of(type) ? variable.alignment : alignment_of(type);
  if (alignment > natural_alignment(type)) text += Spelling::aligned(alignment);
  if (variable.has_initializer) append(text, {" = ", initializer(variable.initializer, type)});
  text += ';';
  return text;
}

inline std::string Emitter::return_statement(const Expr* value) { return concat({"return ", optional(value), ';'}); }

inline std::string Emitter::assembly(const syntax::Assembly& code) {
  std::string text = concat({code.is_volatile ? "__asm__ volatile(" : "__asm__(", string_literal(code.text)});
  if (code.is_extended) text += " : ";
  for (std::size_t i = 0; i < code.operands.size(); ++i) {
    const syntax::Assembly::Operand& each = code.operands[i];
    append(text, {i == code.outputs ? " : "
                  : i == 0          ? ""
                                    : ", ",
                  string_literal(each.tied_to == SIZE_MAX ? each.constraint : concat({each.tied_to})), '(',
                  expression(*each.value), ')'});
  }
  if (code.clobbers_memory) append(text, {code.operands.size() == code.outputs ? " :" : "", " : \"memory\""});
  text += ");";
  return text;
}

}  // namespace gputools::detail::emitter::opencl

#endif
