#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_ASSEMBLY_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_ASSEMBLY_HPP

// Inline PTX, in the syntax of GNU C.

#include <gputools/detail/compiler/syntax/grammar/parser.hpp>
#include <gputools/detail/compiler/syntax/typing/conversions.hpp>
#include <gputools/detail/compiler/syntax/typing/objects.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::syntax {

/// The operand that `text` names at its start, as `2` or `[name]`, which it removes; `SIZE_MAX` if there is none.
inline std::size_t take_operand(Context& c, std::string_view& text, const Assembly& code) {
  if (!take_one_of(text, "[")) {
    const std::string_view digits = take_digits(text, 10);
    std::size_t number = 0;
    for (const char digit : digits) number = number > operand_limit ? number : number * 10 + hex_digit_value(digit);
    return digits.empty() ? SIZE_MAX : number;
  }
  const std::string_view name = text.substr(0, text.find(']'));
  text.remove_prefix(name.size());
  for (std::size_t i = 0; i < code.operands.size(); ++i) {
    if (!name.empty() && code.operands[i].name == name && take_one_of(text, "]")) return i;
  }
  c.fail({"the asm has no operand named '", name, '\''});
}

/// `text` with a number for each operand's name, and its output for each input that is tied to one.
inline std::string with_plain_operands(Context& c, std::string_view text, const Assembly& code) {
  std::string out;
  while (!text.empty()) {
    const char letter = text[0];
    out += letter;
    text.remove_prefix(1);
    if (letter != '%') continue;
    if (take_one_of(text, "%")) {
      out += '%';
    } else if (const std::size_t number = take_operand(c, text, code); number != SIZE_MAX) {
      const bool is_tied = number < code.operands.size() && code.operands[number].tied_to != SIZE_MAX;
      append(out, {is_tied ? code.operands[number].tied_to : number});
    }
  }
  return out;
}

/// assembly = "asm" (qualifier | "inline")* "(" strings (":" operands (":" operands (":" clobbers)?)?)? ")" ";"
/// operands = (assembly_operand ("," assembly_operand)*)?
/// clobbers = (strings ("," strings)*)?
inline void Parser::assembly(Statement& s) {
  in_.next();
  Assembly& code = c_.unit.nodes.make<Assembly>();
  while (keyword(in_.peek()) == Keyword::qualifier || plain(in_.peek().text) == "inline") {
    code.is_volatile |= plain(in_.next().text) == "volatile";
  }
  in_.expect("(");
  const std::string_view text = strings().text;
  code.is_extended = in_.is(":");
  for (int section = 0; section < 3 && in_.accept(":"); ++section) {
    while (in_.peek().kind == TokenKind::string || (section < 2 && in_.is("["))) {
      if (section < 2) assembly_operand(code, section == 0);
      if (section == 2) code.clobbers_memory |= strings().text == "memory";  // PTX has no flags, nor fixed registers.
      if (!in_.accept(",")) break;
    }
  }
  in_.expect(")");
  code.text = code.is_extended ? c_.keep(with_plain_operands(c_, text, code)) : text;
  in_.expect(";");
  s.kind = Statement::Kind::assembly;
  s.assembly = &code;
}

/// assembly_operand = ("[" name "]")? strings "(" expression ")"
inline void Parser::assembly_operand(Assembly& code, bool is_output) {
  Assembly::Operand operand;
  if (in_.accept("[")) {
    operand.name = name().text;
    in_.expect("]");
  }
  operand.constraint = strings().text;
  in_.expect("(");
  Expr e = expression();
  in_.expect(")");
  if (is_output) check_modifiable(c_, e);
  if (!is_output) e = value(c_, e);
  // A pointer to constant memory may lead to the constant bank or to global memory, so no one instruction suits it.
  const Type& type = e.type;
  const bool is_address =
      type.is_pointer() && type.target->space != Space::constant && !(is_output && type.target->space == Space::local);
  if (!is_address && (!type.is_numeric() || size_of(type) > 8 || e.kind == Expr::Kind::swizzle)) {
    c_.fail({"an operand of type ", describe(type), " is not supported in asm"});
  }
  std::string_view rest = operand.constraint;
  operand.tied_to = take_operand(c_, rest, code);
  if (operand.tied_to != SIZE_MAX) {
    if (is_output || !rest.empty() || operand.tied_to >= code.outputs ||
        code.operands[operand.tied_to].start != nullptr) {
      c_.fail({"the constraint \"", operand.constraint, "\" names no output of its own"});
    }
    Assembly::Operand& output = code.operands[operand.tied_to];
    output.start = c_.keep(convert(c_, e, output.value->type, "the asm"));
  }
  if (code.operands.size() >= operand_limit) in_.exceed({"the asm has more than ", operand_limit, " operands"});
  operand.value = c_.keep(e);
  code.operands.push_back(operand);
  if (is_output) ++code.outputs;
}

}  // namespace gputools::detail::syntax

#endif
