#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_ASSEMBLY_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_ASSEMBLY_HPP

// Inline PTX. NVRTC takes less than Clang: an operand must have just the type of its register, an immediate must be
// a literal, and an input cannot share an output's register.

#include <gputools/detail/compiler/emit/cuda/emitter.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::emitter::cuda {

/// The constraint of the register that suits `type` as it is.
inline char register_for(const Type& type) {
  if (type.is_arithmetic() && type.scalar >= Scalar::f32) return type.scalar == Scalar::f32 ? 'f' : 'd';
  return size_of(type) == 8 ? 'l' : size_of(type) == 4 ? 'r' : 'h';
}

/// What a register of this constraint holds; `void` for any other constraint.
inline Type register_type(std::string_view constraint) {
  switch (constraint.empty() ? '\0' : constraint.back()) {
    case 'h': return number_type(Scalar::u16);
    case 'r': return number_type(Scalar::u32);
    case 'l': return number_type(Scalar::u64);
    case 'f': return number_type(Scalar::f32);
    case 'd': return number_type(Scalar::f64);
    default: return syntax::void_type;
  }
}

/// Whether a value of `type` fills a register of type `held`, but is another kind of thing, such as a `half2`.
inline bool needs_reinterpreting(const Type& type, const Type& held) {
  if (type.is_pointer() || size_of(type) != size_of(held)) return false;
  return type.is_vector() || (type.scalar != held.scalar && (type.is_floating() || held.is_floating()));
}

inline std::string tied_name(std::size_t output) { return concat({"__gt_tied", output}); }

inline void Emitter::assembly_output(const syntax::Assembly::Operand& output, std::size_t number) {
  const Type held = register_type(output.constraint);
  std::string constraint(output.constraint);
  if (output.start != nullptr && !constraint.empty()) constraint[0] = '+';
  out_.write({string_literal(constraint), '('});
  const bool is_recast = needs_reinterpreting(output.value->type, held);
  if (is_recast) out_.write({"*(", support_.spell(held), " *)&"});
  if (output.start != nullptr) out_.write({tied_name(number)});
  if (output.start == nullptr) expression(*output.value, is_recast ? Precedence::postfix : Precedence::comma);
  out_.write({')'});
}

/// An immediate that only inlining makes constant goes in a register, which the assembler then folds.
inline void Emitter::assembly_input(const syntax::Assembly::Operand& input) {
  const Expr& e = *input.value;
  std::string constraint(input.constraint);
  if (constraint == "i" || constraint == "n") constraint = concat({is_known_integer(e) ? 'n' : register_for(e.type)});
  const Type held = register_type(constraint);
  out_.write({string_literal(constraint), '('});
  if (is_local_pointer(e.type)) {  // CUDA's pointers are generic, where OpenCL's are offsets into local memory.
    out_.write({'(', support_.spell(held.is_void() ? syntax::size_type : held), ")__cvta_generic_to_shared("});
    expression(e, Precedence::assignment);
    out_.write({')'});
  } else if (needs_reinterpreting(e.type, held)) {
    const std::string body = concat(
        {"union { ", support_.spell(e.type, "from"), "; ", support_.spell(held, "to"), "; } u = {a}; return u.to;"});
    out_.write({support_.helper("bits", held, support_.parameters_for({&e, 1}), body, false), '('});
    expression(e, Precedence::assignment);
    out_.write({')'});
  } else if (e.type.is_integer() && held.is_integer() && size_of(e.type) < size_of(held)) {
    out_.write({'(', support_.spell(held), ')'});
    expression(e, Precedence::prefix);
  } else {
    exactly_typed(e);
  }
  out_.write({')'});
}

/// An output that an input is tied to becomes a variable, which starts as that input and is then stored.
inline void Emitter::assembly(const syntax::Assembly& code) {
  out_.write({"{ "});
  for (std::size_t i = 0; i < code.outputs; ++i) {
    if (code.operands[i].start == nullptr) continue;
    out_.write({support_.spell(code.operands[i].start->type, tied_name(i)), " = "});
    expression(*code.operands[i].start, Precedence::assignment);
    out_.write({"; "});
  }
  out_.write({code.is_volatile ? "asm volatile(" : "asm(", string_literal(code.text), code.is_extended ? " : " : ""});
  for (std::size_t i = 0; i < code.operands.size(); ++i) {
    const syntax::Assembly::Operand& each = code.operands[i];
    out_.write({i == code.outputs ? " : " : i == 0 ? "" : ", "});
    if (i < code.outputs) {
      assembly_output(each, i);
    } else if (each.tied_to == SIZE_MAX) {
      assembly_input(each);
    } else {
      out_.write({"\"n\"(0)"});  // It keeps the numbers of the inputs after it. The text names the output instead.
    }
  }
  if (code.clobbers_memory) out_.write({code.operands.size() == code.outputs ? " :" : "", " : \"memory\""});
  out_.write({");"});
  for (std::size_t i = 0; i < code.outputs; ++i) {
    if (code.operands[i].start == nullptr) continue;
    out_.write({' '});
    expression(*code.operands[i].value, Precedence::prefix);
    out_.write({" = ", tied_name(i), ';'});
  }
  out_.write({" }"});
}

}  // namespace gputools::detail::emitter::cuda

#endif
