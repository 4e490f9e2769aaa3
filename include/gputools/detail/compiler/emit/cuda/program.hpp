#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_PROGRAM_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_PROGRAM_HPP

// A whole program as CUDA C++. Only what a kernel reaches is written out.

#include <gputools/detail/compiler/emit/cuda/assembly.hpp>
#include <gputools/detail/compiler/emit/cuda/assignments.hpp>
#include <gputools/detail/compiler/emit/cuda/expressions.hpp>
#include <gputools/detail/compiler/emit/cuda/functions.hpp>
#include <gputools/detail/compiler/emit/cuda/memory.hpp>
#include <gputools/detail/compiler/emit/cuda/records.hpp>
#include <gputools/detail/compiler/emit/cuda/statements.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/options.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail::emitter::cuda {

struct Output {
  std::string text;
  std::vector<std::string> flags;  ///< For NVRTC: all but the architecture.
};

/// What OpenCL's flags mean to NVRTC. Those not named here permit what NVRTC does anyway, or may leave undone.
inline std::vector<std::string> nvrtc_flags(const BuildOptions& options, const syntax::Unit& unit) {
  std::vector<std::string> flags;
  const auto add = [&](const char* flag, std::string_view value) { flags.push_back(concat({flag, value})); };
  const char* is_exact = has_build_flag(options, "-cl-fp32-correctly-rounded-divide-sqrt") ? "true" : "false";
  add("--device-as-default-execution-space", "");
  add("--disable-warnings", "");  // They would be about C++ that the user did not write.
  add("--std=c++", "17");
  add("--prec-div=", is_exact);
  add("--prec-sqrt=", is_exact);
  add("--ftz=", has_build_flag(options, "-cl-denorms-are-zero") ? "true" : "false");
  add("--fmad=", unit.allows_contraction ? "true" : "false");
  if (has_build_flag(options, "-cl-opt-disable")) add("--ptxas-options=", "-O0");
  if (has_build_flag(options, "-g")) add("--generate-line-info", "");
  constexpr std::string_view register_flag = "-cl-nv-maxrregcount=";
  std::string_view registers;
  for (const std::string_view flag : options.flags) {
    if (flag.starts_with(register_flag)) registers = flag.substr(register_flag.size());
  }
  if (!registers.empty()) add("--maxrregcount=", registers);
  return flags;
}

/// Constant data goes to the constant bank while there is room, and then to global memory.
inline std::string data_definitions(Context& context, const syntax::Unit& unit) {
  Writer out(context.files);
  std::size_t room = 60 * 1024;  // Of 64 KiB; the built-ins may need some.
  context.support.is_writing_data = true;
  for (const Variable* data : unit.data) {
    if (!data->is_reached) continue;
    const std::size_t alignment = storage_alignment(*data);
    const std::size_t size = size_of(data->type) + alignment;
    const bool is_banked = data->type.space == Space::constant && size <= room;
    if (is_banked) room -= size;
    const bool is_const = !is_writable(*data);
    const bool is_constexpr = is_const && data->is_read_by_initializer && unfit_for_kernels(data->type) != "a pointer";
    out.place(*data->where);
    out.write({"static ", is_constexpr ? "constexpr " : "", is_banked ? "__constant__" : "__device__", " __align__(",
               alignment, ") ", context.support.spell(data->type, concat({is_const ? "const " : "", name_of(*data)})),
               " = "});
    Emitter(context, out).initializer(data->initializer, data->type);
    out.write({';'});
  }
  context.support.is_writing_data = false;
  return out.text();
}

/// The dynamic shared memory, which a launch divides among a kernel's `local` parameters.
inline std::string shared_declaration(const syntax::Unit& unit) {
  std::size_t greatest = 0;
  for (const Function* function : unit.functions) {
    greatest = std::max(greatest, dynamic_locals(*function).alignment);
    for (const Variable* parameter : function->parameters) {
      if (!function->is_kernel || !is_local_pointer(parameter->type)) continue;
      const std::size_t alignment = alignment_of(*parameter->type.target);
      if (alignment > greatest) greatest = alignment < 16 ? 16 : alignment;
    }
  }
  return greatest == 0 ? "" : concat({"extern __shared__ __align__(", greatest, ") unsigned char __gt_shared[];\n"});
}

inline Output write_program(const syntax::Unit& unit, const std::vector<std::string>& files,
                            const BuildOptions& options) {
  Context context{files, Support({.fast_math = has_build_flag(options, "-cl-fast-relaxed-math")})};
  const std::string records = record_definitions(context.support, unit);
  std::string code = data_definitions(context, unit);
  std::size_t size = code.size();
  for (const Function* function : unit.reached) {
    context.bodies.push_back(write_body(context, *function));
    check_output_size(files, size += context.bodies.back().text.size());
  }

  std::string prototypes;
  for (const Function* function : unit.functions) {
    if (function->is_reached && is_device_function(*function)) {
      const std::string head = function_head(context, *function);
      append(prototypes, {head, ";\n"});
      Writer out(files);
      out.place(*function->where);
      append(code, {out.text(), head, " {", context.bodies[function->rank].text, '}'});
    }
    if (function->is_kernel) {
      Writer out(files);
      out.place(*function->where);
      write_entry(context, out, *function);
      code += out.text();
    }
  }
  // Tools would otherwise blame the first lines of the user's file for what the library's own code does.
  const char* start = has_build_flag(options, "-g") ? "#line 1 \"gputools built-ins\"\n" : "";
  Output output{concat({start, wait_definition, context.support.has_extreme_data ? extreme_definition : "",
                        context.support.prelude.text(), records, context.support.helpers(), prototypes,
                        shared_declaration(unit), code, '\n'}),
                nvrtc_flags(options, unit)};
  check_output_size(files, output.text.size());
  return output;
}

}  // namespace gputools::detail::emitter::cuda

#endif
