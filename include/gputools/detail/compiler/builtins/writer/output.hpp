#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_WRITER_OUTPUT_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_WRITER_OUTPUT_HPP

#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/compiler/builtins/writer/spelling.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/table.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail::builtins {

/// Text that grows by whole definitions. Each is written once, after all that it needs.
class Output {
 public:
  explicit Output(Dialect dialect) : dialect_(dialect) {}

  [[nodiscard]] Dialect dialect() const { return dialect_; }
  [[nodiscard]] const std::string& text() const { return text_; }

  /// Records `name`, and says whether this is the first time.
  bool is_new(const std::string& name) { return defined_.insert(name); }

  void add_function(ValueType result, std::string_view name, std::string_view parameters, std::string_view body) {
    const char* inlining = name.starts_with("__cl__rare_") ? "__noinline__ " : "__forceinline__ ";
    const std::string start = dialect_ == Dialect::cuda
                                  ? concat({"static __device__ ", inlining})
                                  : "static inline __attribute__((always_inline, overloadable, unused)) ";
    append(text_, {start, spell(result), ' ', name, '(', parameters.empty() ? "void" : parameters, ") {", body, "}\n"});
  }

  /// The spelling of `type`, which is defined on first use.
  std::string spell(ValueType type) {
    if (dialect_ == Dialect::opencl) return describe(type);
    if (type.is_image()) {
      return define_struct("__cl_image", 8,
                           "unsigned long long nearest_edge, nearest_border, linear_edge, linear_border, surface; "
                           "int width, height, depth, channels, channel_type, channel_bytes");
    }
    switch (type.kind) {
      case Kind::number: return spell_number(type);
      case Kind::pointer: return concat({type.is_const ? "const " : "", spell_number(type), '*'});
      case Kind::sampler: return "unsigned int";
      case Kind::event: return "int";
      case Kind::event_pointer: return "const volatile int*";
      case Kind::string: return "const void*";
      default: return "void";
    }
  }

  /// The spelling of a number type, or of a pointer's target.
  std::string spell_number(ValueType type) {
    std::string scalar(names_of(type.scalar).type);
    if (type.scalar == Scalar::f16) define_struct(scalar, 2, "unsigned short bits");
    if (type.components == 1 || type.scalar == Scalar::none) return scalar;
    constexpr std::string_view members = "s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sa, sb, sc, sd, se, sf";
    const std::size_t count = type.components == 3 ? 4 : type.components;
    return define_struct(concat({"__cl_", number_name(type)}), bytes_in(type.scalar, type.components),
                         concat({scalar, ' ', members.substr(0, 4 * count - 2)}));
  }

  std::string spell_launch() {
    return define_struct("__cl_launch", 8, "unsigned long long x, y, z; unsigned int dimensions, unused");
  }

 private:
  std::string define_struct(const std::string& name, std::size_t alignment, std::string_view members) {
    if (is_new(name)) append(text_, {"struct alignas(", alignment, ") ", name, " { ", members, "; };\n"});
    return name;
  }

  Dialect dialect_;
  std::string text_;
  Table<std::string> defined_;
};

}  // namespace gputools::detail::builtins

#endif
