#ifndef GPUTOOLS_TRANSLATE_PRELUDE_PRELUDE_HPP
#define GPUTOOLS_TRANSLATE_PRELUDE_PRELUDE_HPP

#include <gputools/translate/prelude/value_type.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail {

/// How to call a built-in function, or why that cannot be done.
struct BuiltinCall {
  std::string function{};               ///< The CUDA function, which is neither overloaded nor a template.
  std::vector<ValueType> parameters{};  ///< One for each argument, which the caller converts to it. See `resolve`.
  ValueType result{};
  bool takes_launch = false;  ///< Whether the kernel's launch argument goes before the others.
  std::string error{};        ///< If not empty, the call is invalid and the other fields mean nothing.
};

struct PreludeOptions {
  bool fast_math = false;  ///< `-cl-fast-relaxed-math`
};

/// OpenCL C's types and built-in functions in CUDA C++, each defined for concrete types when it is first asked for.
/// Every name that it defines starts with `__cl_`. The text needs `-default-device` and no header, and may stand
/// inside a namespace.
class Prelude {
 public:
  explicit Prelude(PreludeOptions options = {});

  /// CUDA's spelling of `type`, which is defined on first use.
  ///
  /// - Scalars are `signed char`, `unsigned char`, ... `long long`, `unsigned long long`, `float` and `double`.
  ///   `half` is a struct of two bytes, for pointers alone.
  /// - A vector is an aggregate of the members `s0` to `s9` and `sa` to `sf`, with OpenCL's size and alignment.
  ///   A 3-vector has a fourth member `s3`, of no meaning, so that it is loaded and stored at full width.
  /// - A sampler is `unsigned int` and an event is `int`. Both kinds of image are `abi::ImageArgument`.
  /// - A pointer is a plain pointer, whatever its address space.
  std::string spell(ValueType type);

  /// The spelling of `abi::LaunchArgument`, which is defined on first use. Built-ins take it by const reference.
  std::string spell_launch();

  /// Whether OpenCL C 1.2 has a function of this name, `printf` and those that `resolve` refuses included.
  static bool is_builtin(std::string_view name);

  /// Chooses among the overloads of `name` as clang does, and defines the one chosen.
  ///
  /// Where a parameter is a number, its argument is a number that may need a scalar conversion, and then widening
  /// to a vector. Where it is a sampler or an event, the argument may be an integer. Any other argument is passed as
  /// it stands: pointer parameters accept `volatile` targets too.
  BuiltinCall resolve(std::string_view name, std::span<const ValueType> arguments);

  /// Defines a `printf` for `format`, whose escapes are already decoded. The function takes only the `arguments`
  /// that follow the format.
  BuiltinCall resolve_printf(std::string_view format, std::span<const ValueType> arguments);

  /// Everything defined so far, each part after those that it needs.
  [[nodiscard]] const std::string& text() const;
};

}  // namespace gputools::detail

#endif
