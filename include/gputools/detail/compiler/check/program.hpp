#ifndef GPUTOOLS_DETAIL_COMPILER_CHECK_PROGRAM_HPP
#define GPUTOOLS_DETAIL_COMPILER_CHECK_PROGRAM_HPP

// From OpenCL C to OpenCL C with checks, which any back end then builds as it builds a user's source.

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/check/fault.hpp>
#include <gputools/detail/compiler/check/functions.hpp>
#include <gputools/detail/compiler/check/support.hpp>
#include <gputools/detail/compiler/preprocess/preprocessor.hpp>
#include <gputools/detail/compiler/syntax/dialect.hpp>
#include <gputools/detail/compiler/syntax/parse.hpp>
#include <gputools/detail/compiler/text/includes.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail::checks {

/// The device that a checked program is for.
struct Target {
  std::string extensions;  ///< And features: each has a macro.
  int version = 0;         ///< What its `__OPENCL_VERSION__` is; 0 if the preprocessor knows.
  bool is_nvidia = false;
};

inline std::string code_of(Context& context) {
  emitter::Writer out(context.files);
  for (const Variable* data : context.unit.data) {
    if (!data->is_reached || data->type.space == Space::private_memory) continue;
    out.place(*data->where);
    out.write({emitter::opencl::Emitter(context.spelling, context.files).declaration(*data)});
  }
  for (const Function* function : context.unit.reached) {
    if (function->is_called) out.write({Checker(context, *function, false).definition()});
  }
  for (const Function* function : context.unit.functions) {
    if (function->is_kernel) out.write({Checker(context, *function, true).definition()});
  }
  return out.text();
}

/// Opens a conditional whose last branch is taken by a driver that preprocesses the source as the library has. The
/// pragmas that still matter follow.
inline std::string directives_of(const TokenStream& stream, const syntax::Unit& unit) {
  std::string text = "#if 0\n";
  for (const std::string_view name : stream.missing_macros) {
    append(text, {"#elif defined ", name, "\nkernel void ", macro_prefix, name, "(int unused) {}\n"});
  }
  text += "#else\n";
  for (const Token* pragma : unit.pragmas) {
    if (pragma->text.starts_with("OPENCL") && pragma->text.ends_with("enable"))
      append(text, {"#pragma ", pragma->text, '\n'});
  }
  if (!unit.allows_contraction) text += "#pragma OPENCL FP_CONTRACT OFF\n";
  return text;
}

/// The user's flags, but for those that the parser has obeyed for good.
inline BuildOptions options_for(const BuildOptions& given, const Target& target) {
  BuildOptions options;
  // Checks need registers. With more than 64, a kernel could no longer have groups as large as it had without them.
  if (target.is_nvidia) options.flags.push_back("-cl-nv-maxrregcount=64");
  for (const std::string& flag : given.flags) {
    if (target.is_nvidia && flag.starts_with("-cl-nv-maxrregcount=")) {
      options.flags[0] = flag;
    } else if (!is_listed(flag, "-cl-single-precision-constant -cl-std=CL1.1 -Werror -w")) {
      options.flags.push_back(flag);
    }
  }
  options.flags.push_back("-w");
  return options;
}

/// Throws a BuildError for a source that the library cannot parse.
inline Checked add_checks(backend::Source source, const Target& target) {
  if (target.version != 0) source.options.defines.push_back({"__OPENCL_VERSION__", target.version});
  Includes includes(source);
  const TokenStream stream = Preprocessor(source, includes, target.extensions, false).run();
  syntax::Dialect dialect = syntax::dialect_of(source.options);
  dialect.silent = true;
  dialect.single_precision_constants |= !is_listed("cl_khr_fp64", target.extensions);
  const syntax::Unit unit = syntax::parse(stream, dialect);

  Context context{unit, stream.files};
  std::string code = code_of(context);
  if (context.has_untraced) code = code_of(context);
  std::string text = concat({directives_of(stream, unit), "#line 1 \"<checks>\"\n#define __gt_known ",
                             context.most_known, "\n#define __gt_null_label ", null_label, support,
                             context.spelling.declarations(unit), code, "\n#endif\n"});
  return {{std::move(text), source.name, source.folder, options_for(source.options, target), source.quick},
          std::move(context.legend)};
}

}  // namespace gputools::detail::checks

#endif
