#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_OPERATOR_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_OPERATOR_HPP

// The unary and binary operators, and how tightly each binds.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gputools::detail::syntax {

/// From loose to tight. OpenCL C and C++ agree on it, so it serves both the parser and the emitters.
enum class Precedence : std::uint8_t {
  comma,
  assignment,
  conditional,
  logical_or,
  logical_and,
  bit_or,
  bit_xor,
  bit_and,
  equality,
  relation,
  shift,
  sum,
  product,
  prefix,
  postfix,
};

constexpr Precedence tighter(Precedence level) { return static_cast<Precedence>(static_cast<int>(level) + 1); }

/// In the order of `operator_table`.
enum class Op : std::uint8_t {
  none,
  multiply,
  divide,
  remainder,
  add,
  subtract,
  shift_left,
  shift_right,
  less,
  greater,
  less_or_equal,
  greater_or_equal,
  equal,
  unequal,
  bit_and,
  bit_xor,
  bit_or,
  logical_and,
  logical_or,
  plus,
  negate,
  complement,
  logical_not,
};

struct OperatorFacts {
  std::string_view spelling;
  Precedence precedence;
  bool needs_integers = false;
};

inline constexpr std::array<OperatorFacts, 23> operator_table{{
    {"", Precedence::comma},          {"*", Precedence::product},      {"/", Precedence::product},
    {"%", Precedence::product, true}, {"+", Precedence::sum},          {"-", Precedence::sum},
    {"<<", Precedence::shift, true},  {">>", Precedence::shift, true}, {"<", Precedence::relation},
    {">", Precedence::relation},      {"<=", Precedence::relation},    {">=", Precedence::relation},
    {"==", Precedence::equality},     {"!=", Precedence::equality},    {"&", Precedence::bit_and, true},
    {"^", Precedence::bit_xor, true}, {"|", Precedence::bit_or, true}, {"&&", Precedence::logical_and},
    {"||", Precedence::logical_or},   {"+", Precedence::prefix},       {"-", Precedence::prefix},
    {"~", Precedence::prefix, true},  {"!", Precedence::prefix},
}};

constexpr const OperatorFacts& facts_of(Op op) { return operator_table[static_cast<std::size_t>(op)]; }
constexpr std::string_view spelling_of(Op op) { return facts_of(op).spelling; }
constexpr Precedence precedence_of(Op op) { return facts_of(op).precedence; }

constexpr bool is_shift(Op op) { return precedence_of(op) == Precedence::shift; }
constexpr bool is_logical(Op op) { return op == Op::logical_and || op == Op::logical_or; }
constexpr bool is_comparison(Op op) {
  return precedence_of(op) == Precedence::relation || precedence_of(op) == Precedence::equality;
}

/// The operator that is spelled `text`; `none` if there is none.
inline Op find_operator(std::string_view text, bool is_prefix = false) {
  if (text.empty() || text.size() > 2) return Op::none;
  for (std::size_t i = 1; i < operator_table.size(); ++i) {
    const auto& [spelling, precedence, needs_integers] = operator_table[i];
    if (spelling[0] == text[0] && spelling == text && (precedence == Precedence::prefix) == is_prefix) {
      return static_cast<Op>(i);
    }
  }
  return Op::none;
}

}  // namespace gputools::detail::syntax

#endif
