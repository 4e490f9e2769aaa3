#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_PRELUDE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_PRELUDE_HPP

// What the CUDA emitter asks for: the types and the built-in functions that a program uses.

#include <gputools/detail/compiler/builtins/cuda/printf.hpp>
#include <gputools/detail/compiler/builtins/cuda/tables.hpp>
#include <gputools/detail/compiler/builtins/resolve.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/compiler/builtins/writer/definitions.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail {

struct PreludeOptions {
  bool fast_math = false;  ///< `-cl-fast-relaxed-math`
};

/// How CUDA C++ calls a built-in function.
using CudaFunction = builtins::Defined;

/// OpenCL C's types and built-in functions in CUDA C++, each defined for concrete types when it is first asked for.
/// Every name that it defines starts with `__cl_`. The text needs `-default-device` and no header, and may stand
/// inside a namespace.
class Prelude {
 public:
  explicit Prelude(PreludeOptions options = {})
      : definer_{&builtins::cuda::definitions(), builtins::Output(builtins::Dialect::cuda), options.fast_math} {}

  /// CUDA's spelling of `type`, which is defined on first use.
  ///
  /// - Scalars are `signed char`, `unsigned char`, ... `long long`, `unsigned long long`, `float` and `double`.
  ///   `half` is an aggregate of one `unsigned short`.
  /// - A vector is an aggregate of the members `s0` to `s9` and `sa` to `sf`, with OpenCL's size and alignment.
  ///   A 3-vector has a fourth member `s3`, of no meaning, so that it is loaded and stored at full width.
  /// - A sampler is `unsigned int` and an event is `int`. Every kind of image is `abi::ImageArgument`.
  /// - A pointer is a plain pointer, whatever its address space.
  std::string spell(ValueType type) { return definer_.output.spell(type); }

  /// The spelling of `abi::LaunchArgument`, which is defined on first use. Built-ins take it by const reference.
  std::string spell_launch() { return definer_.output.spell_launch(); }

  /// Defines the function for a valid `call`. That of `printf` takes only the arguments that follow the format.
  CudaFunction define(const BuiltinCall& call) {
    if (call.overload.function != nullptr) return builtins::define(definer_, call.overload, call.parameters);
    const std::string name = concat({"__cl_printf_", printf_count_++});
    builtins::cuda::Printf(definer_).define(name, call.format, call.parameters);
    return {name};
  }

  /// Defines the function for `+`, `-`, `*`, `/` or `negate` on halves of this many `components`, and returns its name.
  std::string half_operator(std::string_view symbol, unsigned components) {
    const char* stem = symbol == "+"   ? "_half_add"
                       : symbol == "-" ? "_half_sub"
                       : symbol == "*" ? "_half_mul"
                       : symbol == "/" ? "_half_divide"
                                       : "_half_negate";
    return builtins::define_by_name(definer_, stem, {backend::Scalar::f16, components});
  }

  /// Defines the function that converts a scalar as a cast does, and returns its name.
  std::string conversion(backend::Scalar from, backend::Scalar to) {
    const ValueType argument = ValueType::number(from);
    return define(resolve_builtin(concat({"convert_", backend::name_of(to)}), {&argument, 1})).name;
  }

  /// Everything defined so far, each part after those that it needs.
  [[nodiscard]] const std::string& text() const { return definer_.output.text(); }

 private:
  builtins::Definer definer_;
  std::size_t printf_count_ = 0;
};

}  // namespace gputools::detail

#endif
