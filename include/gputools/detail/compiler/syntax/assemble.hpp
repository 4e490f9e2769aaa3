#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_ASSEMBLE_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_ASSEMBLE_HPP

// Follows the calls from each kernel, and writes out what they reach.

#include <gputools/detail/compiler/syntax/calls.hpp>
#include <gputools/detail/compiler/syntax/context.hpp>
#include <gputools/detail/compiler/syntax/layout.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// Marks what `kernel` reaches and which functions need the launch argument. Refuses recursion.
inline void reach(Context& c, Entity& kernel) {
  using Visit = Entity::Visit;
  List<Entity*> path;
  List<std::size_t> next_use;
  const auto enter = [&](Entity& entity) {
    if (entity.body.empty()) c.in.fail(*entity.first_use, {'\'', entity.name, "' is declared but never defined"});
    entity.visit = Visit::under_way;
    path.push_back(&entity);
    next_use.push_back(0);
  };
  if (kernel.visit == Visit::not_yet) enter(kernel);
  while (!path.empty()) {
    Entity& user = *path.back();
    if (next_use.back() == user.uses.size()) {
      if (user.takes_launch)
        c.code.fill(user.launch_argument, c.join({launch_name, user.parameters.empty() ? "" : ", "}));
      user.visit = Visit::done;
      path.pop_back();
      next_use.pop_back();
      continue;
    }
    Entity& used = *user.uses[next_use.back()];
    if (used.visit == Visit::not_yet) {
      enter(used);
      continue;
    }
    if (used.visit == Visit::under_way && used.is_function) {
      c.in.fail(*user.where,
                {"OpenCL C has no recursion: '", user.name, "' calls '", used.name, "', which is still running"});
    }
    user.takes_launch |= used.takes_launch;
    if (used.call_depth >= user.call_depth) user.call_depth = used.call_depth + 1;
    if (user.call_depth > nesting_limit)
      c.in.exceed(*user.where, {"calls are nested more than ", nesting_limit, " deep"});
    ++next_use.back();
  }
}

inline std::string parameter_name(const Entity& function, std::size_t index) {
  const std::string_view name = function.parameters[index].name;
  return name.empty() ? concat({"unnamed", index}) : user_name(name);
}

/// Nothing writes constant memory, so a pointer to it is as good as `restrict`, and may use the read-only cache.
inline std::string spell_parameter(Context& c, const Entity& function, std::size_t index) {
  const Type& type = function.parameters[index].type;
  const bool is_restrict =
      type.is_pointer() && (type.is_restrict || (function.is_kernel && type.target->space == Space::constant));
  return spell(c, type, concat({is_restrict ? "__restrict__ " : "", parameter_name(function, index)}));
}

inline std::string function_head(Context& c, const Entity& function) {
  std::string list = function.takes_launch ? concat({c.prelude.spell_launch(), ' ', launch_name}) : "";
  for (std::size_t i = 0; i < function.parameters.size(); ++i)
    append(list, {list.empty() ? "" : ", ", spell_parameter(c, function, i)});
  return concat({"static ", function.inlining, spell(c, function.type, concat({function.spelling, '(', list, ')'}))});
}

/// Whether one of a kernel's samplers repeats and filters; empty if it takes none. The built-ins branch for that one
/// kind, which slows any loop around them, so the kernel asks once and has a copy of its body for each answer.
inline std::string slow_sampler_test(const Entity& kernel) {
  constexpr std::uint32_t slow = abi::sampler_linear | 3 * abi::sampler_addressing_step | abi::sampler_normalized;
  std::string test;
  for (std::size_t i = 0; kernel.is_kernel && i < kernel.parameters.size(); ++i) {
    if (!kernel.parameters[i].type.is_sampler()) continue;
    append(test,
           {test.empty() ? "(" : " || (", parameter_name(kernel, i), " & ", abi::sampler_linear | 15U, ") == ", slow});
  }
  return test;
}

/// What a kernel calls first, so that the GPU may start it while the kernel before it is ending.
inline constexpr std::string_view wait_definition = R"(static __device__ __forceinline__ void __gt_wait() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
)";

/// The entry point, with the parameters of abi.hpp. A kernel whose body is needed twice is a function, which it calls.
inline Code kernel_definition(Context& c, const Entity& kernel) {
  std::string list;
  std::string locals;
  std::string arguments = kernel.takes_launch ? launch_name : "";
  bool has_image = false;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const Type& type = kernel.parameters[i].type;
    has_image = has_image || type.is_image();
    if (type.is_pointer() && type.target->space == Space::local) {
      append(list, {"unsigned offset", i, ", "});
      append(locals, {' ', spell_parameter(c, kernel, i), " = (", spell(c, type), ")(__gt_shared + offset", i, ");"});
    } else {
      append(list, {spell_parameter(c, kernel, i), ", "});
    }
    append(arguments, {arguments.empty() ? "" : ", ", parameter_name(kernel, i)});
  }
  Code body = kernel.is_called ? c.join({" ", kernel.spelling, "(", arguments, "); "}) : kernel.body;
  if (const std::string test = slow_sampler_test(kernel); !test.empty())
    body = c.join({" if (", test, ")", body, "else", body});
  const std::size_t threads = kernel.required_group[0] * kernel.required_group[1] * kernel.required_group[2];
  const std::string bounds = threads == 0 || threads > 1024 ? "" : concat({"__launch_bounds__(", threads, ") "});
  const char* wait = has_image ? "" : " __gt_wait();";  // Only an ordinary start is sure to empty the texture cache.
  return c.join({"extern \"C\" __global__ void ", bounds, abi::kernel_prefix, kernel.name, "(", list,
                 c.prelude.spell_launch(), " ", launch_name, ") {", wait, locals, body, "}"});
}

/// Data goes to the constant bank while there is `room`, and then to global memory.
inline Code data_definition(Context& c, const Entity& data, std::size_t& room) {
  const std::size_t alignment = storage_alignment(data.type, data.alignment, true);
  const std::size_t size = size_of(data.type) + alignment;
  const bool is_banked = data.type.space == Space::constant && size <= room;
  if (is_banked) room -= size;
  const bool is_constexpr = data.is_read_by_initializer && unfit_for_kernels(data.type) != "a pointer";
  return c.join({"static ", is_constexpr ? "constexpr " : "", is_banked ? "__constant__" : "__device__", " __align__(",
                 alignment, ") ", spell(c, data.type, concat({"const ", data.spelling})), " = ", data.body, ";"});
}

inline std::string assemble(Context& c) {
  for (Entity* entity : c.definitions) {
    if (entity->is_kernel) reach(c, *entity);
    if (slow_sampler_test(*entity).empty()) continue;
    entity->is_called = true;
    entity->inlining = "__forceinline__ ";
  }
  std::string prototypes;
  Code data;
  Code functions;
  std::size_t room = 60 * 1024;  // Of 64 KiB; the built-ins may need some.
  std::size_t shared_alignment = 0;
  for (const Entity* entity : c.definitions) {
    if (entity->visit != Entity::Visit::done) continue;
    const Code place = c.place(*entity->where);
    if (!entity->is_function) {
      data = c.join({data, place, data_definition(c, *entity, room)});
      continue;
    }
    if (entity->is_called) {
      const std::string head = function_head(c, *entity);
      append(prototypes, {head, ";\n"});
      functions = c.join({functions, place, head, " {", entity->body, "}"});
    }
    if (!entity->is_kernel) continue;
    functions = c.join({functions, place, kernel_definition(c, *entity)});
    for (const Variable& parameter : entity->parameters) {
      if (!parameter.type.is_pointer() || parameter.type.target->space != Space::local) continue;
      const std::size_t alignment = alignment_of(*parameter.type.target);
      if (alignment > shared_alignment) shared_alignment = alignment < 16 ? 16 : alignment;
    }
  }
  std::string text = concat({wait_definition, c.prelude.text(), c.support, prototypes});
  if (shared_alignment != 0)
    append(text, {"extern __shared__ __align__(", shared_alignment, ") unsigned char __gt_shared[];\n"});
  c.code.write(text, c.join({data, functions, "\n"}));
  return text;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
