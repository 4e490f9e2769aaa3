#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_STATEMENT_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_STATEMENT_HPP

// The nodes of statements and of initialisers.

#include <gputools/detail/compiler/syntax/tree/expression.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace gputools::detail::syntax {

/// What an object starts as: one value, or a list of parts. With neither it is zero. Designators and left-out braces
/// have been resolved, so that a part's index is that of its element or member.
struct Initializer {
  const Expr* value = nullptr;  ///< Of the object's type, or a string for an array.
  List<Initializer> parts{};    ///< Those past the end are zero. Of a union, only the last one counts.
};

/// Inline PTX.
struct Assembly {
  struct Operand {
    std::string_view name{};
    std::string_view constraint{};
    const Expr* value = nullptr;
    std::size_t tied_to = SIZE_MAX;  ///< For an input, the output whose register it shares, if any.
    const Expr* start = nullptr;     ///< For such an output, that input as the output's type.
  };

  std::string_view text{};   ///< It names operands by number alone, and no input that is tied.
  List<Operand> operands{};  ///< The outputs come first.
  std::size_t outputs = 0;
  bool is_volatile = false;
  bool is_extended = false;  ///< Whether it has a colon, and so needs `%%` for `%`.
  bool clobbers_memory = false;
};

/// A small value that is copied freely. The Unit owns all that it points to.
struct Statement {
  enum class Kind : std::uint8_t {
    block,          ///< `{ items }`. The `body` of another statement is always one, with or without braces.
    declaration,    ///< Of the local `variable`.
    expression,     ///< `value;`
    result,         ///< The `value` that ends a statement expression.
    ladder,         ///< `if`, with each `else if` and the `else`, as `items` of the kind `branch`.
    branch,         ///< `if (value) body`; with no `value`, the last `else`.
    switch_,        ///< `switch (value) body`
    while_loop,     ///< `while (value) body`
    do_loop,        ///< `do body while (value);`
    for_loop,       ///< `for (items; value; step) body`, where each of the three may be missing.
    label,          ///< `name:`
    case_label,     ///< `case value:`, and the `more` numbers that follow it.
    default_label,  ///< `default:`
    goto_,          ///< `goto name;`
    break_,         ///< `break;`
    continue_,      ///< `continue;`
    return_,        ///< `return value;`, where `value` may be missing.
    assembly,       ///< `assembly`
  };

  Kind kind = Kind::block;
  const Token* where = nullptr;
  const Token* end = nullptr;  ///< A block's closing brace if it has one, or the `while` of a `do`.
  Children<Statement> items{};
  const Statement* body = nullptr;
  const Expr* value = nullptr;
  const Expr* step = nullptr;
  std::uint64_t more = 0;
  std::string_view name{};
  std::string_view unroll{};  ///< A loop's hint as the text of a pragma, such as `unroll 4`; or empty.
  const Variable* variable = nullptr;
  const Assembly* assembly = nullptr;
};

}  // namespace gputools::detail::syntax

#endif
