#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_OPENCL_EMITTER_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_OPENCL_EMITTER_HPP

// Writes the typed tree back as OpenCL C that means the same. expressions.hpp and statements.hpp define its parts.

#include <gputools/detail/compiler/emit/opencl/spelling.hpp>
#include <gputools/detail/compiler/emit/writer.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail::emitter::opencl {

using syntax::Precedence;
using syntax::Statement;
using syntax::Variable;

/// An expression's text, and how tightly that binds.
struct Code {
  std::string text;
  Precedence own = Precedence::postfix;
};

/// A class that derives from it can write some nodes in another way, as check/checker.hpp does.
class Emitter {
 public:
  Emitter(Spelling& spelling, const std::vector<std::string>& files) : spelling_(spelling), files_(files) {}
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  virtual ~Emitter() = default;

  /// It gets brackets if it binds more loosely than `least`. Throws a LimitError for one that is nested too deep.
  std::string expression(const Expr& e, Precedence least = Precedence::assignment);
  void block_items(Writer& out, const Statement& block);
  virtual std::string declaration(const Variable& variable);

 protected:
  virtual Code node(const Expr& e);
  virtual std::string return_statement(const Expr* value);
  virtual std::string assembly(const syntax::Assembly& code);

  /// What follows the text of an object to name its member or components `e`.
  static std::string selector(const Expr& e);
  /// The assignment, update or step `e`, with the text of its two operands.
  static Code change(const Expr& e, std::string_view object, std::string_view right);
  std::string list(std::span<const Expr> items);

  Spelling& spelling_;
  const std::vector<std::string>& files_;

 private:
  Code binary(const Expr& e);
  Code conditional(const Expr& e);
  Code statement_expression(const Expr& e);
  std::string initializer(const syntax::Initializer& initial, const Type& type);

  void statement(Writer& out, const Statement& s);
  void block(Writer& out, const Statement& s);
  void loop(Writer& out, const Statement& s);
  std::string optional(const Expr* e) { return e != nullptr ? expression(*e, Precedence::comma) : std::string(); }

  std::size_t depth_ = 0;
};

}  // namespace gputools::detail::emitter::opencl

#endif
