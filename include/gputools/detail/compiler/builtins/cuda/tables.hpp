#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_TABLES_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_TABLES_HPP

// The definitions of the built-in functions in CUDA C++. Their signatures are written as in declarations.hpp, and a
// name that starts with `_` is a helper of our own. A function that has no definition for a vector is applied to each
// of its components. For a body to call it so, its signature must say `gentype`.
//
// A body is CUDA C++ in which OpenCL's type names, the generic ones, and the variables n and m can be used. So can
//
//   cl::clamp(...)            another function of these tables, for the same gentype; cl::clamp<int> is for another
//   cuda::fabs(x)             CUDA's function for the scalar's precision: fabsf or fabs
//   0.5_scalar                a literal of the scalar's precision
//   each_component(x[i] * y)  the expression for each component i, with commas between; likewise sum_of_components,
//                             or_of_components, and_of_components, and for_each_component for a statement
//   SCALAR_BITS, FAST_MATH    the scalar's size, and whether -cl-fast-relaxed-math is given
//   LOWEST, HIGHEST           the limits of an integer scalar; in a conversion, those that suit both types
//   ${name}, ${ptx_type}      text pasted into a name or a string; body.hpp lists them
//   launch                    the kernel's abi::LaunchArgument

#include <gputools/detail/compiler/builtins/cuda/atomic.hpp>
#include <gputools/detail/compiler/builtins/cuda/conversion.hpp>
#include <gputools/detail/compiler/builtins/cuda/geometry.hpp>
#include <gputools/detail/compiler/builtins/cuda/image.hpp>
#include <gputools/detail/compiler/builtins/cuda/integer.hpp>
#include <gputools/detail/compiler/builtins/cuda/math.hpp>
#include <gputools/detail/compiler/builtins/cuda/relational.hpp>
#include <gputools/detail/compiler/builtins/cuda/work_group.hpp>
#include <gputools/detail/compiler/builtins/table.hpp>

#include <string_view>
#include <vector>

namespace gputools::detail::builtins::cuda {

/// Every definition, read on first use.
inline const std::vector<Function>& definitions() {
  static const std::vector<Function> functions = [] {
    std::vector<Function> all;
    for (const std::string_view text : {work_group, atomic, math, integer, geometry, relational, conversion, image}) {
      read_table(text, all);
    }
    return all;
  }();
  return functions;
}

}  // namespace gputools::detail::builtins::cuda

#endif
