#ifndef GPUTOOLS_DETAIL_COMPILER_TRANSLATE_HPP
#define GPUTOOLS_DETAIL_COMPILER_TRANSLATE_HPP

// The whole pipeline from OpenCL C to CUDA C++. docs/compiler.md is a guide to it.

#include <gputools/backend/signature.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/emit/cuda/program.hpp>
#include <gputools/detail/compiler/preprocess/preprocessor.hpp>
#include <gputools/detail/compiler/syntax/dialect.hpp>
#include <gputools/detail/compiler/syntax/parse.hpp>
#include <gputools/detail/compiler/syntax/typing/kernels.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail {

/// An OpenCL C program as CUDA C++, whose kernels take their arguments as abi.hpp says.
struct Translation {
  std::string text;
  std::vector<backend::KernelSignature> kernels;
  std::vector<std::string> flags;  ///< For NVRTC: all but the architecture.
  std::string warnings;
};

/// Throws a BuildError that names the construct, file and line of anything it cannot translate faithfully.
inline Translation translate_to_cuda(const backend::Source& source, Includes& includes) {
  const TokenStream stream = preprocess(source, includes);
  const syntax::DefaultArithmetic arithmetic;
  const syntax::Unit unit = syntax::parse(stream, syntax::dialect_of(source.options));
  emitter::cuda::Output output = emitter::cuda::write_program(unit, stream.files, source.options);

  Translation translation{
      std::move(output.text), {}, std::move(output.flags), concat({stream.warnings, unit.warnings})};
  for (const syntax::Function* function : unit.functions) {
    if (!function->is_kernel) continue;
    translation.kernels.push_back(signature_of(*function));
    translation.kernels.back().dynamic_local = emitter::cuda::dynamic_locals(*function).size;
  }
  return translation;
}

/// Gives the parameters of `kernels`, which an OpenCL driver has described, the fields of their structs. Only the
/// driver knows its own macros, so there are none if the source may test one, or if a struct has another size here.
inline void add_fields(const backend::Source& source, std::string_view extensions,
                       std::vector<backend::KernelSignature>& kernels) {
  bool any_struct = false;
  for (const backend::KernelSignature& kernel : kernels) {
    for (const backend::Parameter& one : kernel.parameters)
      any_struct = any_struct || (one.scalar == backend::Scalar::none && one.size != 0);
  }
  if (!any_struct) return;
  try {
    Includes includes(source);
    const TokenStream stream = Preprocessor(source, includes, extensions, false).run();
    for (const std::string_view name : stream.missing_macros) {
      if (name.starts_with('_') && name != "__cplusplus" && !name.starts_with("__CUDA") && name != "__NVCC__") return;
    }
    const syntax::DefaultArithmetic arithmetic;
    const syntax::Unit unit = syntax::parse(stream, syntax::dialect_of(source.options));
    for (backend::KernelSignature& kernel : kernels) {
      for (const syntax::Function* function : unit.functions) {
        if (function->name != kernel.name || function->parameters.size() != kernel.parameters.size()) continue;
        for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
          backend::Parameter parsed = describe_parameter(*function->parameters[i]);
          if (parsed.size == kernel.parameters[i].size) kernel.parameters[i].fields = std::move(parsed.fields);
        }
      }
    }
  } catch (const BuildError&) {  // Sizes alone are compared then.
  }
}

}  // namespace gputools::detail

#endif
