#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_PRELUDE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_PRELUDE_HPP

// What the CUDA emitter asks for: the types and the built-in functions that a program uses.

#include <gputools/detail/compiler/builtins/cuda/definitions.hpp>
#include <gputools/detail/compiler/builtins/cuda/printf.hpp>
#include <gputools/detail/compiler/builtins/names.hpp>
#include <gputools/detail/compiler/builtins/resolve.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gputools::detail {

struct PreludeOptions {
  bool fast_math = false;  ///< `-cl-fast-relaxed-math`
};

/// How CUDA C++ calls a built-in function.
struct CudaFunction {
  std::string name{};         ///< It is neither overloaded nor a template.
  bool takes_launch = false;  ///< Whether the kernel's launch argument goes before the others.
};

/// OpenCL C's types and built-in functions in CUDA C++, each defined for concrete types when it is first asked for.
/// Every name that it defines starts with `__cl_`. The text needs `-default-device` and no header, and may stand
/// inside a namespace.
class Prelude {
 public:
  explicit Prelude(PreludeOptions options = {}) { definer_.fast_math = options.fast_math; }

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
    namespace cuda = builtins::cuda;
    if (call.overload.function == nullptr) {
      const std::string name = concat({"__cl_printf_", printf_count_++});
      cuda::Printf(definer_.output).define(name, call.format, call.parameters);
      return {name};
    }
    const builtins::Function* function = cuda::find_by_signature(call.overload, call.parameters);
    if (function == nullptr) function = call.overload.function;
    return {cuda::define(definer_, *function, call.overload.binding), cuda::takes_launch(*function)};
  }

  /// Everything defined so far, each part after those that it needs.
  [[nodiscard]] const std::string& text() const { return definer_.output.text(); }

  static bool is_builtin(std::string_view name) { return is_builtin_function(name, 120); }
  BuiltinCall resolve(std::string_view name, std::span<const ValueType> arguments) {
    return defined(resolve_builtin(name, arguments));
  }
  BuiltinCall resolve_printf(std::string_view format, std::span<const ValueType> arguments) {
    return defined(detail::resolve_printf(format, arguments));
  }

 private:
  BuiltinCall defined(BuiltinCall call) {
    if (!call.error.empty()) return call;
    const CudaFunction function = define(call);
    call.function = function.name;
    call.takes_launch = function.takes_launch;
    return call;
  }

  builtins::cuda::Definer definer_;
  std::size_t printf_count_ = 0;
};

}  // namespace gputools::detail

#endif
