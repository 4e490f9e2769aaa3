#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_FUNCTIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_FUNCTIONS_HPP

// The definitions of functions, and the entry points of kernels.

#include <gputools/detail/compiler/emit/cuda/emitter.hpp>
#include <gputools/detail/compiler/emit/cuda/local_memory.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::emitter::cuda {

inline Body write_body(Context& context, const Function& function) {
  Writer out(context.files, *function.where);
  for (const Variable* literal : function.compound_literals) {
    out.write({" struct { ", context.support.spell(literal->type, "value"), "; } ", name_of(*literal), ';'});
  }
  for (const auto& [variable, offset] : dynamic_locals(function).offsets) {
    context.local_offsets.get_or_add(variable, offset);
  }
  Emitter emitter(context, out);
  emitter.block_items(function.body);
  // C lets control reach the end as long as nobody uses the result. In C++ that is undefined.
  if (!function.type.is_void()) out.write({"return {}; "});
  return {out.text(), emitter.takes_launch()};
}

inline std::string parameter_name(const Function& function, std::size_t index) {
  const Variable& parameter = *function.parameters[index];
  return parameter.name.empty() ? concat({"unnamed", index}) : name_of(parameter);
}

/// Nothing writes constant memory, so a pointer to it is as good as `restrict`, and may use the read-only cache.
inline std::string spell_parameter(Support& support, const Function& function, std::size_t index) {
  const Type& type = function.parameters[index]->type;
  const bool is_restrict =
      type.is_pointer() && (type.is_restrict || (function.is_kernel && type.target->space == Space::constant));
  return support.spell(type, concat({is_restrict ? "__restrict__ " : "", parameter_name(function, index)}));
}

/// Whether one of a kernel's samplers repeats and filters; empty if it takes none. The built-ins branch for that one
/// kind, which slows any loop around them, so the kernel asks once and has a copy of its body for each answer.
inline std::string slow_sampler_test(const Function& kernel) {
  constexpr std::uint32_t slow = abi::sampler_linear | 3 * abi::sampler_addressing_step | abi::sampler_normalized;
  std::string test;
  for (std::size_t i = 0; kernel.is_kernel && i < kernel.parameters.size(); ++i) {
    if (!kernel.parameters[i]->type.is_sampler()) continue;
    append(test,
           {test.empty() ? "(" : " || (", parameter_name(kernel, i), " & ", abi::sampler_linear | 15U, ") == ", slow});
  }
  return test;
}

/// Whether `function` is a device function. A kernel whose body is needed twice is one too, which its entry calls.
inline bool is_device_function(const Function& function) {
  return function.is_called || !slow_sampler_test(function).empty();
}

inline std::string function_head(Context& context, const Function& function) {
  using syntax::Inlining;
  Support& support = context.support;
  std::string list;
  if (context.bodies[function.rank].takes_launch) append(list, {support.prelude.spell_launch(), ' ', launch_name});
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    append(list, {list.empty() ? "" : ", ", spell_parameter(support, function, i)});
  }
  const Inlining inlining = slow_sampler_test(function).empty() ? function.inlining : Inlining::always;
  return concat({"static ", inlining == Inlining::always ? "__forceinline__ " : "",
                 inlining == Inlining::never ? "__noinline__ " : "",
                 support.spell(function.type, concat({name_of(function), '(', list, ')'}))});
}

/// What a kernel calls first, so that the GPU may start it while the kernel before it is ending.
inline constexpr std::string_view wait_definition = R"(static __device__ __forceinline__ void __gt_wait() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
)";

/// The kernel's entry point, with the parameters of abi.hpp.
inline void write_entry(Context& context, Writer& out, const Function& kernel) {
  Support& support = context.support;
  const Body& body = context.bodies[kernel.rank];
  std::string list;
  std::string locals;
  std::string arguments = body.takes_launch ? launch_name : "";
  bool has_image = false;
  const std::size_t own_bytes = dynamic_locals(kernel).size;
  const std::string skip = own_bytes == 0 ? "" : concat({" + ", own_bytes});
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const Type& type = kernel.parameters[i]->type;
    const std::string parameter = spell_parameter(support, kernel, i);
    has_image = has_image || type.is_image();
    if (is_local_pointer(type)) {
      append(list, {"unsigned offset", i, ", "});
      append(locals, {' ', parameter, " = (", support.spell(type), ")(__gt_shared + offset", i, skip, ");"});
    } else {
      append(list, {parameter, ", "});
    }
    append(arguments, {arguments.empty() ? "" : ", ", parameter_name(kernel, i)});
  }
  const std::size_t threads = kernel.required_group[0] * kernel.required_group[1] * kernel.required_group[2];
  const std::string bounds = threads == 0 || threads > 1024 ? "" : concat({"__launch_bounds__(", threads, ") "});
  const char* wait = has_image ? "" : " __gt_wait();";  // Only an ordinary start is sure to empty the texture cache.
  out.write({"extern \"C\" __global__ void ", bounds, abi::kernel_prefix, kernel.name, '(', list,
             support.prelude.spell_launch(), ' ', launch_name, ") {", wait, locals});
  const std::string call = concat({' ', name_of(kernel), '(', arguments, "); "});
  if (const std::string test = slow_sampler_test(kernel); !test.empty()) out.write({" if (", test, ')', call, "else"});
  out.write({is_device_function(kernel) ? call : body.text, '}'});
}

}  // namespace gputools::detail::emitter::cuda

#endif
