#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_NAMES_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_NAMES_HPP

// What to say of a name that has no declaration.

#include <gputools/detail/compiler/builtins/names.hpp>
#include <gputools/detail/compiler/syntax/tree/predefined.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>

#include <string_view>

namespace gputools::detail::syntax {

/// `noun` is empty, or such as `the type `.
[[noreturn]] inline void fail_undeclared(Context& c, const Token& where, std::string_view noun, std::string_view name) {
  if (const std::string_view feature = missing_feature(name); !feature.empty()) {
    c.in.fail(where, {noun, '\'', name, "' is not supported: there is no support for ", feature, " on CUDA"});
  }
  const bool is_newer =
      c.dialect.version < 200 && (is_builtin_function(name, 300) || !predefined_type(name, 300).is_void() ||
                                  predefined_enumerator(name, 300) >= 0 || name == "generic" || name == "__generic");
  c.in.fail(where, {noun, '\'', name, "' is not declared", is_newer ? needs_version_2 : ""});
}

}  // namespace gputools::detail::syntax

#endif
