#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_TABLES_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_TABLES_HPP

// The definitions of the built-in functions in CUDA C++. writer/body.hpp says how they are written.

#include <gputools/detail/compiler/builtins/cuda/atomic.hpp>
#include <gputools/detail/compiler/builtins/cuda/conversion.hpp>
#include <gputools/detail/compiler/builtins/cuda/dot_product.hpp>
#include <gputools/detail/compiler/builtins/cuda/geometry.hpp>
#include <gputools/detail/compiler/builtins/cuda/half.hpp>
#include <gputools/detail/compiler/builtins/cuda/image.hpp>
#include <gputools/detail/compiler/builtins/cuda/integer.hpp>
#include <gputools/detail/compiler/builtins/cuda/math.hpp>
#include <gputools/detail/compiler/builtins/cuda/pixel.hpp>
#include <gputools/detail/compiler/builtins/cuda/relational.hpp>
#include <gputools/detail/compiler/builtins/cuda/warp.hpp>
#include <gputools/detail/compiler/builtins/cuda/work_group.hpp>
#include <gputools/detail/compiler/builtins/sub_group.hpp>
#include <gputools/detail/compiler/builtins/table.hpp>
#include <gputools/detail/support/list.hpp>

namespace gputools::detail::builtins::cuda {

/// Every definition, read on first use. Where two suit a call, the earlier is taken.
inline const List<Function>& definitions() {
  static const List<Function> functions = read_tables({work_group, math, integer, geometry, relational, conversion,
                                                       image, pixels, half, atomic, dot_product, warp, sub_group});
  return functions;
}

}  // namespace gputools::detail::builtins::cuda

#endif
