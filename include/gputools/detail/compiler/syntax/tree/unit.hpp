#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_UNIT_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_UNIT_HPP

// A whole program: its variables and functions, and the owner of every node.

#include <gputools/detail/compiler/syntax/tree/arena.hpp>
#include <gputools/detail/compiler/syntax/tree/expression.hpp>
#include <gputools/detail/compiler/syntax/tree/statement.hpp>
#include <gputools/detail/compiler/syntax/tree/type.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::syntax {

/// What variables and functions have in common.
struct Entity {
  std::string_view name{};  ///< Empty for a parameter that has none.
  std::size_t serial = 0;   ///< Tells it from others of its name once it has left its scope; 0 if the name will do.
  const Token* where = nullptr;
  Type type{};  ///< For a function, its result.
  bool is_function = false;
  bool is_defined = false;

  List<Entity*> uses{};  ///< The functions and data that its code names.
  const Token* first_use = nullptr;
  bool is_reached = false;  ///< Whether it is a kernel, or a kernel comes to use it.
  bool is_on_path = false;  ///< While the uses are followed: whether this one is under way.
  std::size_t call_depth = 0;
};

struct Variable : Entity {
  /// Whether one copy serves the whole program. That holds for a variable at program scope, in constant memory or
  /// `static`, for a string, and for a function's `const` array of constants.
  bool is_data = false;
  bool has_initializer = false;
  bool is_read_by_initializer = false;  ///< Whether the initialiser of other data names it.
  std::size_t alignment = 0;            ///< What an attribute asks for.
  Initializer initializer{};
};

/// Whether kernels may change `data`, which then keeps its value from one launch to the next.
inline bool is_writable(const Variable& data) {
  return data.type.space == Space::global && (!data.type.is_const || data.type.is_volatile);
}

enum class Inlining : std::uint8_t { any, never, always };

struct Function : Entity {
  List<Variable*> parameters{};
  List<Variable*> compound_literals{};
  Statement body{};
  std::size_t rank = 0;  ///< Its index in `Unit::reached`.
  bool is_kernel = false;
  bool is_called = false;
  bool is_overloadable = false;
  Function* next_overload = nullptr;
  Inlining inlining = Inlining::any;
  std::array<std::size_t, 3> required_group{};
  std::size_t sub_group_size = 0;  ///< What `intel_reqd_sub_group_size` asks for.
  std::string hints{};             ///< The attributes that change no result, as written, each followed by a comma.
};

/// A parsed program. It borrows from the tokens, which must outlive it. Typedefs and enums have been resolved.
struct Unit {
  List<Record*> declared_records{};
  List<Record*> records{};      ///< Those that are defined, each after those that it holds.
  List<Variable*> data{};       ///< What is defined and `is_data`, in the source's order.
  List<Function*> functions{};  ///< Those that are defined, in the source's order.
  List<Function*> reached{};    ///< The kernels and all that they call, each after those that it calls.
  List<const Token*> pragmas{};
  bool allows_contraction = true;  ///< Cleared for the whole program by any `FP_CONTRACT OFF`.
  std::string warnings{};

  Arena nodes{};  ///< Everything that the tree points to.
  TextStore texts{};
};

}  // namespace gputools::detail::syntax

#endif
