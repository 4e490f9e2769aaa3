#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_NAMES_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_NAMES_HPP

#include <gputools/detail/compiler/builtins/catalog.hpp>

#include <string_view>

namespace gputools::detail {

/// Whether OpenCL C has a function of this name.
inline bool is_builtin_function(std::string_view name) {
  return name == "printf" || name == "get_image_array_size" || !builtins::read_name(name).entry.empty();
}

}  // namespace gputools::detail

#endif
