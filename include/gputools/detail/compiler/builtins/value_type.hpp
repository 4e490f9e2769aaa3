#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_VALUE_TYPE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_VALUE_TYPE_HPP

#include <gputools/backend/signature.hpp>
#include <gputools/detail/support/message.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail {

/// As much of an OpenCL C type as the built-in functions can tell apart. `size_t` is `ulong`, `bool` and enums are
/// `int`, an atomic type is its plain number, and an array is a pointer.
struct ValueType {
  enum class Kind : std::uint8_t {
    none,     ///< `void`
    number,   ///< A scalar or a vector.
    pointer,  ///< To `scalar` and `components`; to anything else if `scalar` is `none`.
    image1d,
    image1d_buffer,
    image1d_array,
    image2d,
    image2d_array,
    image3d,
    sampler,
    event,
    event_pointer,
    string,  ///< A string literal.
    other,   ///< A struct or a union.
  };
  enum class Space : std::uint8_t { private_memory, global, constant, local, generic };
  enum class Access : std::uint8_t { read_only, write_only, read_write };

  Kind kind = Kind::none;
  backend::Scalar scalar = backend::Scalar::none;
  std::uint8_t components = 1;
  Space space = Space::private_memory;  ///< Where a pointer's target lives.
  bool is_const = false;                ///< Whether a pointer's target is `const`.
  Access access = Access::read_only;    ///< An image's qualifier.

  static constexpr ValueType number(backend::Scalar scalar, unsigned components = 1) {
    return {Kind::number, scalar, static_cast<std::uint8_t>(components)};
  }

  [[nodiscard]] constexpr bool is_image() const { return kind >= Kind::image1d && kind <= Kind::image3d; }

  friend constexpr bool operator==(const ValueType&, const ValueType&) = default;
};

/// OpenCL C's word for a kind of type. Numbers and pointers have none.
constexpr std::string_view keyword_of(ValueType::Kind kind) {
  constexpr std::array<std::string_view, 14> words{"void",
                                                   "",
                                                   "",
                                                   "image1d_t",
                                                   "image1d_buffer_t",
                                                   "image1d_array_t",
                                                   "image2d_t",
                                                   "image2d_array_t",
                                                   "image3d_t",
                                                   "sampler_t",
                                                   "event_t",
                                                   "event_t*",
                                                   "a string",
                                                   "a struct"};
  return words[static_cast<std::size_t>(kind)];
}

constexpr std::string_view keyword_of(ValueType::Space space) {
  constexpr std::array<std::string_view, 5> words{"private", "global", "constant", "local", "generic"};
  return words[static_cast<std::size_t>(space)];
}

constexpr std::string_view keyword_of(ValueType::Access access) {
  constexpr std::array<std::string_view, 3> words{"read_only", "write_only", "read_write"};
  return words[static_cast<std::size_t>(access)];
}

/// OpenCL C's name for the number type of `type`, or for its pointer's target: `float4`.
inline std::string number_name(ValueType type) {
  if (type.components == 1) return backend::name_of(type.scalar);
  return concat({backend::name_of(type.scalar), unsigned{type.components}});
}

/// `type` as a message shows it.
inline std::string describe(ValueType type) {
  if (type.kind == ValueType::Kind::number) return number_name(type);
  if (type.is_image()) return concat({keyword_of(type.access), ' ', keyword_of(type.kind)});
  if (type.kind != ValueType::Kind::pointer) return std::string(keyword_of(type.kind));
  const std::string target = concat(
      {type.is_const ? "const " : "", type.scalar == backend::Scalar::none ? "void" : number_name(type).c_str(), '*'});
  return type.space == ValueType::Space::private_memory ? target : concat({keyword_of(type.space), ' ', target});
}

}  // namespace gputools::detail

#endif
