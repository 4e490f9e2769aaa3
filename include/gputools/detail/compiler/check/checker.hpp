#ifndef GPUTOOLS_DETAIL_COMPILER_CHECK_CHECKER_HPP
#define GPUTOOLS_DETAIL_COMPILER_CHECK_CHECKER_HPP

// Writes one function as OpenCL C with checks. origins.hpp, accesses.hpp and functions.hpp define its parts.
//
// Beside each pointer goes its *origin*: the start and size of the buffer or variable that it came from. An access
// first keeps its operands in temporaries, so that each is evaluated once. Then it is made only if it passes its tests:
//
//     in[i++]   becomes   (t1 = in, t2 = i++, __gt_inside(state, site, (ulong)&t1[t2], 4, origin) ? t1[t2] : 0)

#include <gputools/detail/compiler/check/fault.hpp>
#include <gputools/detail/compiler/emit/opencl/emitter.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/table.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail::checks {

using emitter::name_of;
using emitter::opencl::Code;
using syntax::Expr;
using syntax::Function;
using syntax::Precedence;
using syntax::Space;
using syntax::Type;
using syntax::Variable;

/// What the checkers of one program share.
struct Context {
  /// The number of a label, which is added to the legend if it is new.
  std::size_t label(std::string_view text, std::size_t element = 1) {
    const std::size_t next = first_label + legend.size();
    const std::size_t number = numbers.get_or_add(keys.keep(concat({element, ' ', text})), next);
    if (number == next) legend.push_back({std::string(text), element == 0 ? 1 : element});
    return number;
  }

  /// Whether an untraced pointer into `space` is sought among the objects there. If not, it passes every test.
  [[nodiscard]] bool seeks_in(Space space) const {
    if (space != Space::private_memory) return space != Space::generic;
    return has_untraced_private && !has_nameless_target && most_targets <= target_limit;
  }

  static constexpr std::size_t target_limit = 32;

  const syntax::Unit& unit;
  const std::vector<std::string>& files;
  emitter::opencl::Spelling spelling{};
  Legend legend{};
  Table<std::string_view, std::size_t> numbers{};
  TextStore keys{};

  // What writing the program finds out. If it has untraced pointers, it is written again with this in hand.
  List<const Variable*> escaped{};  ///< Pointers whose address is taken, so that they may change unseen.
  /// A *target* is a private variable that some pointer leads to. By `Function::rank`, this is how many can be alive at
  /// once in that function and those that it calls.
  List<std::size_t> targets = List<std::size_t>(unit.reached.size());
  std::size_t most_targets = 0;
  bool has_nameless_target = false;  ///< Whether a pointer leads to a compound literal or a function's result.
  bool has_untraced = false;
  bool has_untraced_private = false;
  std::size_t most_known = 0;  ///< The most objects that an untraced pointer may lead to in one kernel.
};

class Checker final : public emitter::opencl::Emitter {
 public:
  /// A kernel that is also called is written twice: once as an entry point, and once as a plain function.
  Checker(Context& context, const Function& function, bool is_entry)
      : Emitter(context.spelling, context.files), context_(context), function_(function), is_entry_(is_entry) {}

  std::string definition();

 private:
  /// What comes before one access.
  struct Guard {
    bool writes = false;
    const Token* where = nullptr;
    std::string setup{};            ///< Assignments, each followed by a comma.
    std::string tests{};            ///< Joined by `&&`.
    const Expr* pointer = nullptr;  ///< What the object is reached through, unless it is part of a variable.
    std::string object{};           ///< The innermost part that has an address.
  };

  // functions.hpp
  std::string head();
  std::string declaration(const Variable& variable) override;
  std::string return_statement(const Expr* value) override;
  std::string assembly(const syntax::Assembly& code) override;
  std::string make_known(Space space, std::string_view start, std::string_view size);

  // origins.hpp
  [[nodiscard]] bool is_traced(const Expr& object) const;
  void escape(const Expr& object);
  std::string slot(const void* owner, const Type& pointer);
  [[nodiscard]] std::string unknown_origin(const Type& pointer) const;
  std::string untraced(const Type& pointer);
  Code pointer_to_object(const Expr& e);
  std::string origin(const Expr& pointer);
  std::string origin_of_object(const Expr& object, const Type& pointer);
  std::string tracing(const Expr& pointer, std::string_view into);
  Code choice(const Expr& e);
  Code change_of_space(const Expr& e);
  Code call(const Expr& e);

  // accesses.hpp
  Code node(const Expr& e) override;
  std::string temporary(const Type& type, std::string_view initial = {});
  std::string hold(Guard& guard, const Expr& e, std::size_t alignment = 0);
  void test(Guard& guard, std::string_view function, Pieces arguments);
  std::string index(Guard& guard, const Expr& e, const Expr& whole, std::size_t count);
  std::string reach(Guard& guard, const Expr& object);
  Code guarded(const Guard& guard, const Type& type, const Code& access, std::string otherwise = {});
  Code access(const Expr& e, const Expr& object, bool writes);
  Code builtin(const Expr& e);
  Code group_copy(const Expr& e);

  Context& context_;
  const Function& function_;
  const bool is_entry_;
  std::string prologue_;  // Declares the temporaries and the origins.
  std::size_t temporaries_ = 0;
  std::size_t known_ = 0;
  std::size_t first_target_ = 0;  // Those before it belong to the functions that this one calls.
  List<const Variable*> targets_;
  Table<const void*, std::size_t> slots_;
};

}  // namespace gputools::detail::checks

#endif
