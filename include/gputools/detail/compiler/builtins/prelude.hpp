#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_PRELUDE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_PRELUDE_HPP

#include <gputools/detail/compiler/builtins/catalog.hpp>
#include <gputools/detail/compiler/builtins/definitions.hpp>
#include <gputools/detail/compiler/builtins/overload.hpp>
#include <gputools/detail/compiler/builtins/printf.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

GPUTOOLS_BEGIN_COLD_CODE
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
  explicit Prelude(PreludeOptions options = {}) : definitions_(options.fast_math) {}

  /// CUDA's spelling of `type`, which is defined on first use.
  ///
  /// - Scalars are `signed char`, `unsigned char`, ... `long long`, `unsigned long long`, `float` and `double`.
  ///   `half` is a struct of two bytes, for pointers alone.
  /// - A vector is an aggregate of the members `s0` to `s9` and `sa` to `sf`, with OpenCL's size and alignment.
  ///   A 3-vector has a fourth member `s3`, of no meaning, so that it is loaded and stored at full width.
  /// - A sampler is `unsigned int` and an event is `int`. Both kinds of image are `abi::ImageArgument`.
  /// - A pointer is a plain pointer, whatever its address space.
  std::string spell(ValueType type) { return definitions_.spell(type); }

  /// The spelling of `abi::LaunchArgument`, which is defined on first use. Built-ins take it by const reference.
  std::string spell_launch() { return definitions_.spell_launch(); }

  /// Whether OpenCL C 1.2 has a function of this name, `printf` and those that `resolve` refuses included.
  static bool is_builtin(std::string_view name) {
    return name == "printf" || name == "get_image_array_size" || !builtins::read_name(name).entry.empty();
  }

  /// Chooses among the overloads of `name` as clang does, and defines the one chosen.
  ///
  /// Where a parameter is a number, its argument is a number that may need a scalar conversion, and then widening
  /// to a vector. Where it is a sampler or an event, the argument may be an integer. Any other argument is passed as
  /// it stands: pointer parameters accept `volatile` targets too.
  BuiltinCall resolve(std::string_view name, std::span<const ValueType> arguments) {
    const builtins::Choice choice = builtins::choose(builtins::read_name(name), arguments);
    const builtins::Entry* entry = choice.overload.entry;
    if (entry == nullptr) return {.error = refusal(name, arguments, choice.ambiguous)};
    const builtins::Binding& binding = choice.overload.binding;
    BuiltinCall call{.function = definitions_.define(*entry, binding),
                     .result = builtins::type_of(entry->result, binding),
                     .takes_launch = entry->takes_launch};
    std::string_view patterns = entry->parameters;
    for (const ValueType& argument : arguments) {
      const ValueType type = builtins::type_of(builtins::take_until(patterns, ", "), binding);
      call.parameters.push_back(type.kind == argument.kind && type.kind != ValueType::Kind::number ? argument : type);
    }
    return call;
  }

  /// Defines a `printf` for `format`, whose escapes are already decoded. The function takes only the `arguments`
  /// that follow the format.
  BuiltinCall resolve_printf(std::string_view format, std::span<const ValueType> arguments) {
    builtins::PrintfBody body(definitions_);
    BuiltinCall call{.function = concat({"__cl_printf_", printf_count_++}),
                     .result = ValueType::number(backend::Scalar::i32),
                     .error = body.translate(format, arguments)};
    if (!call.error.empty()) return call;
    std::string parameters;
    for (const ValueType& type : arguments) {
      if (type.kind == ValueType::Kind::other || type.kind == ValueType::Kind::none) {
        return {.error = concat({"printf cannot print ", describe(type)})};
      }
      append(parameters, {parameters.empty() ? "" : ", ",
                          type.kind == ValueType::Kind::pointer ? "const volatile void*" : spell(type), " a",
                          call.parameters.size()});
      call.parameters.push_back(type);
    }
    definitions_.add({builtins::function_start, "int ", call.function, '(', parameters, ") {\n  int failed = 0;\n",
                      body.statements(), "  return -failed;\n}\n"});
    return call;
  }

  /// Everything defined so far, each part after those that it needs.
  [[nodiscard]] const std::string& text() const { return definitions_.text(); }

 private:
  static std::string refusal(std::string_view name, std::span<const ValueType> arguments, bool ambiguous) {
    if (name == "get_image_array_size") return "get_image_array_size needs an image array, which is not supported";
    if (name == "printf") return "the format of printf must be a string literal";
    if (!is_builtin(name)) return concat({name, " is not a built-in function of OpenCL C 1.2"});
    std::string types;
    for (const ValueType& type : arguments) append(types, {types.empty() ? "" : ", ", describe(type)});
    if (ambiguous) return concat({"the call ", name, '(', types, ") is ambiguous: cast the arguments to one type"});
    return concat({"no overload of ", name, " takes (", types, ')'});
  }

  builtins::Definitions definitions_;
  std::size_t printf_count_ = 0;
};

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
