#ifndef GPUTOOLS_DETAIL_COMPILER_TRANSLATE_HPP
#define GPUTOOLS_DETAIL_COMPILER_TRANSLATE_HPP

#include <gputools/backend/signature.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/preprocess/preprocessor.hpp>
#include <gputools/detail/compiler/syntax/assemble.hpp>
#include <gputools/detail/compiler/syntax/expression.hpp>
#include <gputools/detail/compiler/syntax/kernels.hpp>
#include <gputools/detail/compiler/syntax/parse_declaration.hpp>
#include <gputools/detail/compiler/syntax/parse_expression.hpp>
#include <gputools/detail/compiler/syntax/parse_initializer.hpp>
#include <gputools/detail/compiler/syntax/parse_statement.hpp>
#include <gputools/detail/compiler/syntax/parse_type.hpp>
#include <gputools/detail/compiler/syntax/settings.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <string>
#include <vector>

GPUTOOLS_BEGIN_COLD_CODE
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
  rewrite::Settings settings = rewrite::read_settings(source.options);
  const TokenStream stream = preprocess(source, includes);
  const rewrite::DefaultArithmetic arithmetic;
  rewrite::Context context(stream, settings);
  rewrite::Parser(context).program();
  Translation translation{
      rewrite::assemble(context), {}, rewrite::nvrtc_flags(settings), concat({stream.warnings, context.in.warnings()})};
  for (const rewrite::Entity* entity : context.definitions) {
    if (entity->is_kernel) translation.kernels.push_back(rewrite::signature_of(*entity));
  }
  return translation;
}

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
