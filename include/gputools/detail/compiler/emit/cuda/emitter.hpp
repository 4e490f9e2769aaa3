#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_EMITTER_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_EMITTER_HPP

// The walk over code. The files that are named below define its parts.

#include <gputools/detail/compiler/emit/agenda.hpp>
#include <gputools/detail/compiler/emit/cuda/support.hpp>
#include <gputools/detail/compiler/emit/writer.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/table.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace gputools::detail::emitter::cuda {

/// The name of the launch argument in every function that has it.
inline constexpr const char* launch_name = "__gt_launch";

/// A function's statements in CUDA C++.
struct Body {
  std::string text{};
  bool takes_launch = false;
};

/// What the emitters of one program share.
struct Context {
  const std::vector<std::string>& files;
  Support support;
  List<Body> bodies{};  ///< By `Function::rank`, so that a function finds those that it calls.
  Table<const Variable*, std::size_t> local_offsets{};  ///< Of those in the dynamic shared memory.
};

/// Writes expressions, initialisers and statements to one writer.
class Emitter {
 public:
  Emitter(Context& context, Writer& out) : context_(context), support_(context.support), out_(out) {}

  /// It has CUDA's spelling of its type as its type, except that a truth value may be a `bool` for an `int`.
  void expression(const Expr& root, Precedence least = Precedence::comma);
  void initializer(const syntax::Initializer& initial, const Type& type);
  void block_items(const Statement& block);

  /// Whether what has been written names the launch argument.
  [[nodiscard]] bool takes_launch() const { return takes_launch_; }

 private:
  // expressions.hpp
  void node(Agenda& agenda, const Expr& e);
  void variable(Agenda& agenda, const Expr& e);
  void component_at(Agenda& agenda, const Expr& e);
  void member(Agenda& agenda, const Expr& e);
  void read(Agenda& agenda, const Expr& e);
  void conversion(Agenda& agenda, const Expr& e);
  void unary(Agenda& agenda, const Expr& e);
  void binary(Agenda& agenda, const Expr& e);
  void shift(Agenda& agenda, const Expr& e);
  void conditional(Agenda& agenda, const Expr& e);
  void vector(Agenda& agenda, const Expr& e);
  void call(Agenda& agenda, const Expr& e);
  void compound_literal(const Expr& e);
  void statement_expression(const Expr& e);
  void union_initializer(const syntax::Initializer& initial, const Record& record);

  // assignments.hpp
  void assignment(Agenda& agenda, const Expr& e);
  void update(Agenda& agenda, const Expr& e);
  void update_by_function(Agenda& agenda, const Expr& e);

  // statements.hpp
  void statement(const Statement& s);
  void block(const Statement& s);
  void declaration(const Variable& variable);
  void test(const char* keyword, const Expr& e);
  void ladder(const Statement& s);
  void loop(const Statement& s);
  void case_label(const Statement& s);
  void exactly_typed(const Expr& e);

  // assembly.hpp
  void assembly(const syntax::Assembly& code);
  void assembly_output(const syntax::Assembly::Operand& output, std::size_t number);
  void assembly_input(const syntax::Assembly::Operand& input);

  Context& context_;
  Support& support_;
  Writer& out_;
  bool takes_launch_ = false;
};

}  // namespace gputools::detail::emitter::cuda

#endif
