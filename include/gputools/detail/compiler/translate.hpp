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

#include <string>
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

}  // namespace gputools::detail

#endif
