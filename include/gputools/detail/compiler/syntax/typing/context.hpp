#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CONTEXT_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_CONTEXT_HPP

// What the rules of typing share: the unit that is growing, and where in the source they are.

#include <gputools/detail/compiler/syntax/dialect.hpp>
#include <gputools/detail/compiler/syntax/limits.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/compiler/syntax/typing/cursor.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

namespace gputools::detail::syntax {

struct Context {
  Context(const TokenStream& stream, const Dialect& flags, Unit& result)
      : dialect(flags), unit(result), in(stream, flags, result) {
    for (std::size_t i = 0; flags.version >= 200 && i < stream.tokens.size(); ++i) {
      const std::string_view word = stream.tokens[i].text;
      asks_for_spaces |= word == "to_global" || word == "to_private" || word == "get_fence";
    }
  }

  const Dialect& dialect;
  Unit& unit;
  Cursor in;
  Entity* current = nullptr;  ///< Whose code is being read; null where it is never evaluated.
  bool in_static_initializer = false;
  std::size_t open_branches = 0;  ///< The `else if` around the code being read, each a level of nesting for NVRTC.
  std::uint32_t tallest = 0;      ///< The greatest height of an expression so far.
  bool uses_sub_groups = false;
  bool asks_for_spaces = false;  ///< Whether the source may ask which memory a generic pointer leads into.
  std::size_t serials = 0;
  std::size_t initialized = 0;  ///< Counts each element once for its place and once for its value.

  [[noreturn]] void fail(Pieces message) const { in.fail(message); }

  // These hand what they are given to the unit, where it stays at one address.
  std::span<const Expr> keep(std::span<const Expr> list) { return unit.nodes.copy(list); }
  std::span<const Statement> keep(std::span<const Statement> list) { return unit.nodes.copy(list); }
  const Expr* keep(const Expr& e) { return &(unit.nodes.make<Expr>() = e); }
  const Statement* keep(const Statement& s) { return &(unit.nodes.make<Statement>() = s); }
  const Type* keep(const Type& type) { return &(unit.nodes.make<Type>() = type); }
  std::string_view keep(std::string_view text) { return unit.texts.keep(text); }
};

/// Counts `part` towards the height of `e`.
inline void stack_on(Context& c, Expr& e, const Expr& part) {
  if (part.height >= e.height) e.height = part.height + 1;
  if (e.height > c.tallest) c.tallest = e.height;
  if (e.height + c.open_branches > chain_limit) {
    c.in.exceed({"the expression chains more than ", chain_limit, " operators"});
  }
}

/// A value that is computed from `operands`. It is static if they all are.
inline Expr node(Context& c, Expr::Kind kind, const Type& type, std::span<const Expr> operands) {
  Expr e{.kind = kind, .is_static = true, .type = unqualified(type), .where = &c.in.last()};
  e.operands = c.keep(operands);
  for (const Expr& operand : operands) {
    e.is_static &= operand.is_static;
    stack_on(c, e, operand);
  }
  return e;
}

inline Expr node(Context& c, Expr::Kind kind, const Type& type, std::initializer_list<Expr> operands,
                 Op op = Op::none) {
  Expr e = node(c, kind, type, std::span<const Expr>(operands.begin(), operands.size()));
  e.op = op;
  return e;
}

/// A node that computes nothing, and so inherits all that is known of its operand.
inline Expr wrap(Context& c, Expr::Kind kind, const Type& type, const Expr& operand) {
  Expr e = operand;
  e.kind = kind;
  e.type = type;
  e.operands = std::span(c.keep(operand), 1);
  return e;
}

inline Type derive(Context& c, Type::Kind kind, const Type& target) {
  if (depth_of(target) >= nesting_limit) c.in.exceed({"the type is nested more than ", nesting_limit, " deep"});
  return {.kind = kind, .depth = static_cast<std::uint16_t>(target.depth + 1), .target = c.keep(target)};
}

inline Type pointer_to(Context& c, const Type& target) {
  if (target.is_image() || target.is_sampler()) c.fail({"a pointer to ", describe(target), " is not allowed"});
  return derive(c, Type::Kind::pointer, target);
}

inline Type array_of(Context& c, const Type& element, std::size_t count) {
  const std::size_t size = size_of(element);
  if (size == 0 || element.is_image() || element.is_sampler()) {
    c.fail({"an array of ", describe(element), " is not allowed"});
  }
  if (size % alignment_of(element) != 0) c.fail({"the size of an array's element must be a multiple of its alignment"});
  if (count > object_limit / size) c.in.exceed({"the array is larger than ", object_limit, " bytes"});
  Type array = part_of(element, derive(c, Type::Kind::array, element));
  array.count = count;
  return array;
}

inline Variable& new_variable(Context& c, std::string_view name, const Type& type, const Token& where) {
  Variable& variable = c.unit.nodes.make<Variable>();
  variable.name = name;
  variable.type = type;
  variable.where = &where;
  return variable;
}

inline Variable& make_data(Context& c, Variable& variable) {
  variable.is_data = true;
  variable.serial = ++c.serials;
  return variable;
}

inline void define_data(Context& c, Variable& data) {
  if (!std::exchange(data.is_defined, true)) c.unit.data.push_back(&data);
}

inline void note_use(Context& c, Entity& entity) {
  if (c.current == nullptr) return;
  c.current->uses.push_back(&entity);
  if (entity.first_use == nullptr) entity.first_use = &c.in.last();
}

inline void note_use_of_data(Context& c, Variable& data) {
  note_use(c, data);
  data.is_read_by_initializer |= c.current != nullptr && c.in_static_initializer;
}

inline Expr reference_to(Variable& variable) {
  return {.kind = Expr::Kind::variable,
          .is_lvalue = true,
          .is_static = variable.is_data,
          .type = variable.type,
          .where = variable.where,
          .variable = &variable};
}

/// The use of a name that stands for `meaning`, which is a variable or an enumerator.
inline Expr use_of(Context& c, Expr meaning) {
  meaning.where = &c.in.last();
  if (meaning.variable == nullptr) return meaning;
  meaning.type = meaning.variable->type;  // An array may have got its length since it was declared.
  const bool needs_storage = !(meaning.type.is_sampler() && meaning.is_known);
  if (meaning.variable->is_data && needs_storage) note_use_of_data(c, *meaning.variable);
  return meaning;
}

/// Constant data with no name: a string, or a compound literal at program scope.
inline Expr anonymous_data(Context& c, const Type& type, Initializer initializer) {
  Variable& data = make_data(c, new_variable(c, "literal", type, c.in.last()));
  data.has_initializer = true;
  data.initializer = std::move(initializer);
  define_data(c, data);
  note_use_of_data(c, data);
  return reference_to(data);
}

}  // namespace gputools::detail::syntax

#endif
