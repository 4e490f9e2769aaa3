#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_LINK_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_LINK_HPP

// Follows the uses from each kernel, as a linker would.

#include <gputools/detail/compiler/syntax/limits.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstddef>

namespace gputools::detail::syntax {

/// Marks what `kernel` reaches. Refuses recursion, and what is used but not defined.
inline void link_kernel(Context& c, Function& kernel) {
  List<Entity*> path;
  List<std::size_t> next_use;  // For each entity on the path.
  const auto enter = [&](Entity& entity) {
    if (!entity.is_defined) c.in.fail(*entity.first_use, {'\'', entity.name, "' is declared but never defined"});
    entity.is_reached = entity.is_on_path = true;
    path.push_back(&entity);
    next_use.push_back(0);
  };
  if (c.uses_sub_groups && kernel.sub_group_size != 0 && kernel.sub_group_size != 32) {
    c.in.fail(*kernel.where, {"the kernel '", kernel.name, "' needs sub-groups of ", kernel.sub_group_size,
                              ", but they have 32 work items on CUDA"});
  }
  if (!kernel.is_reached) enter(kernel);
  while (!path.empty()) {
    Entity& user = *path.back();
    if (next_use.back() == user.uses.size()) {
      user.is_on_path = false;
      if (user.is_function) {
        auto& function = static_cast<Function&>(user);
        function.rank = c.unit.reached.size();
        c.unit.reached.push_back(&function);
      }
      path.pop_back();
      next_use.pop_back();
      continue;
    }
    Entity& used = *user.uses[next_use.back()];
    if (!used.is_reached) {
      enter(used);
      continue;
    }
    if (used.is_on_path && used.is_function) {
      c.in.fail(*user.where,
                {"OpenCL C has no recursion: '", user.name, "' calls '", used.name, "', which is still running"});
    }
    if (used.call_depth >= user.call_depth) user.call_depth = used.call_depth + 1;
    if (user.call_depth > nesting_limit) {
      c.in.exceed(*user.where, {"calls are nested more than ", nesting_limit, " deep"});
    }
    ++next_use.back();
  }
}

}  // namespace gputools::detail::syntax

#endif
