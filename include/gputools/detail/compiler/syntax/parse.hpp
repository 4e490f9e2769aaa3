#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_HPP

#include <gputools/detail/compiler/syntax/dialect.hpp>
#include <gputools/detail/compiler/syntax/grammar/assembly.hpp>
#include <gputools/detail/compiler/syntax/grammar/declarations.hpp>
#include <gputools/detail/compiler/syntax/grammar/declarators.hpp>
#include <gputools/detail/compiler/syntax/grammar/expressions.hpp>
#include <gputools/detail/compiler/syntax/grammar/initializers.hpp>
#include <gputools/detail/compiler/syntax/grammar/specifiers.hpp>
#include <gputools/detail/compiler/syntax/grammar/statements.hpp>
#include <gputools/detail/compiler/syntax/grammar/variables.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/compiler/syntax/typing/constants.hpp>
#include <gputools/detail/compiler/syntax/typing/link.hpp>
#include <gputools/detail/compiler/text/token.hpp>

namespace gputools::detail::syntax {

/// The typed tree of a preprocessed source. Throws a BuildError that names the construct, file and line of a fault.
inline Unit parse(const TokenStream& stream, const Dialect& dialect) {
  const DefaultArithmetic arithmetic;
  Unit unit;
  Context context(stream, dialect, unit);
  Parser(context).program();
  for (Function* function : unit.functions) {
    if (function->is_kernel) link_kernel(context, *function);
  }
  return unit;
}

}  // namespace gputools::detail::syntax

#endif
