#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_EXPRESSION_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_EXPRESSION_HPP

// The nodes of expressions. Each has its type, and every conversion that C implies is a node of its own.

#include <gputools/detail/compiler/builtins/resolve.hpp>
#include <gputools/detail/compiler/syntax/tree/children.hpp>
#include <gputools/detail/compiler/syntax/tree/operator.hpp>
#include <gputools/detail/compiler/syntax/tree/type.hpp>
#include <gputools/detail/compiler/text/token.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace gputools::detail::syntax {

struct Function;
struct Statement;
struct Variable;

/// A small value that is copied freely. The Unit owns all that it points to.
struct Expr {
  /// In these notes `a`, `b` and `c` are the operands.
  enum class Kind : std::uint8_t {
    constant,     ///< The number `integer` or `real`. All arithmetic on known scalars is folded to one.
    literal,      ///< A floating-point constant just as the token at `where` spells it.
    string,       ///< The literal `text`, in an initialiser or an argument of `printf`. Any other becomes a variable.
    old_value,    ///< In a `formula`: what the object held.
    right_value,  ///< In a `formula`: the right side of the assignment.

    // Objects, or parts of a value.
    variable,          ///< `variable`
    dereference,       ///< `*a`
    subscript,         ///< `a[b]`, where `a` is a pointer.
    member,            ///< The member of `a` whose index is `selection`.
    component,         ///< The component of `a` whose index is `selection`.
    component_at,      ///< `a[b]`, where `a` is a vector and `b` is not known.
    swizzle,           ///< Several components of `a`, which are assigned to. Reading them makes a `gather`.
    compound_literal,  ///< The nameless `variable`, which is initialised here.

    // Conversions.
    read,     ///< The value of the object `a`.
    decay,    ///< A pointer to the first element of the array `a`.
    gather,   ///< A vector of the components of the value `a` that are in `selection`.
    convert,  ///< The scalar `a` as another scalar, or anything as `void`.
    widen,    ///< The scalar `a` in every component.

    // Operators. A scalar beside a vector has the type of a component. The count of a shift keeps its own type.
    address,       ///< `&a`
    unary,         ///< `op a`
    binary,        ///< `a op b`
    conditional,   ///< `a ? b : c`
    comma,         ///< `a, b`
    assign,        ///< `a = b`
    update,        ///< `a op= b`, which stores `formula`.
    prefix_step,   ///< `++a` or `--a`: an `update` where `b` is 1.
    postfix_step,  ///< `a++` or `a--`: the same, but it gives the old value.

    vector,      ///< A vector of all the operands' components.
    call,        ///< A call of `function`.
    builtin,     ///< A call of `builtin`, whose name is `text`.
    print,       ///< A call of `printf`, with the format `text`.
    statements,  ///< `({ block })`
  };

  Kind kind = Kind::constant;
  Op op = Op::none;
  bool is_lvalue = false;
  bool is_static = false;          ///< Whether a compiler can work out its value, or for an lvalue its address.
  bool is_known = false;           ///< Whether `integer` or `real` is its value.
  bool has_known_address = false;  ///< Whether `integer` is its address, as in the classic `offsetof`.
  bool is_approximate = false;     ///< A division that the flags allow to be rough.
  std::uint32_t height = 0;        ///< Of its tree of operators.
  std::uint32_t alignment = 0;     ///< Of an lvalue, or of the start of an array that became a pointer; 0 if as usual.
  Type type{};
  const Token* where = nullptr;  ///< The token that completed it.
  Children<Expr> operands{};

  std::uint64_t integer = 0;  ///< Sign-extended.
  double real = 0;
  std::uint64_t selection = 0;  ///< For several components, four bits each. See `selected`.
  std::string_view text{};      ///< Also set on a constant array that a string literal initialised.
  const Expr* formula = nullptr;
  Variable* variable = nullptr;
  const Function* function = nullptr;
  const BuiltinCall* builtin = nullptr;
  const Statement* block = nullptr;
};

/// The component that stands at `index` in `selection`.
constexpr std::uint64_t selected(std::uint64_t selection, std::size_t index) { return selection >> (4 * index) & 15U; }

inline bool is_negative(const Expr& e) { return e.type.is_signed() && static_cast<std::int64_t>(e.integer) < 0; }
inline bool is_known_integer(const Expr& e) { return e.is_known && e.type.is_integer(); }

/// Whether `text` is what the array `e` holds, or what the pointer `e` leads to.
inline bool holds_string(const Expr& e) { return e.type.target != nullptr && e.text.data() != nullptr; }

/// Whether `e` is known, and all its bits are zero.
inline bool is_zero(const Expr& e) { return e.is_known && e.integer == 0 && std::bit_cast<std::uint64_t>(e.real) == 0; }

}  // namespace gputools::detail::syntax

#endif
