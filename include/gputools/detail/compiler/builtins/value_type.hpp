#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_VALUE_TYPE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_VALUE_TYPE_HPP

#include <gputools/backend/signature.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstdint>
#include <string>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// As much of an OpenCL C type as the built-in functions can tell apart. `size_t` is `ulong`, `bool` and enums are
/// `int`, and an array is a pointer.
struct ValueType {
  enum class Kind : std::uint8_t {
    none,     ///< `void`
    number,   ///< A scalar or a vector.
    pointer,  ///< To `scalar` and `lanes`; to anything else if `scalar` is `none`.
    image2d,
    image3d,
    sampler,
    event,
    event_pointer,
    string,  ///< A string literal.
    other,   ///< A struct or a union.
  };
  enum class Space : std::uint8_t { private_memory, global, constant, local };
  enum class Access : std::uint8_t { read_only, write_only, read_write };

  Kind kind = Kind::none;
  backend::Scalar scalar = backend::Scalar::none;
  std::uint8_t lanes = 1;
  Space space = Space::private_memory;  ///< Where a pointer's target lives.
  bool is_const = false;                ///< Whether a pointer's target is `const`.
  Access access = Access::read_only;    ///< An image's qualifier.

  static constexpr ValueType number(backend::Scalar scalar, unsigned lanes = 1) {
    return {Kind::number, scalar, static_cast<std::uint8_t>(lanes)};
  }

  friend constexpr bool operator==(const ValueType&, const ValueType&) = default;
};

/// OpenCL C's name for the number type of `type`, or for its pointer's target: `float4`.
inline std::string number_name(ValueType type) {
  if (type.lanes == 1) return backend::name_of(type.scalar);
  return concat({backend::name_of(type.scalar), unsigned{type.lanes}});
}

/// `type` as a message shows it.
inline std::string describe(ValueType type) {
  using Kind = ValueType::Kind;
  using Space = ValueType::Space;
  const char* access = type.access == ValueType::Access::read_only    ? "read_only "
                       : type.access == ValueType::Access::write_only ? "write_only "
                                                                      : "read_write ";
  switch (type.kind) {
    case Kind::none: return "void";
    case Kind::number: return number_name(type);
    case Kind::image2d: return concat({access, "image2d_t"});
    case Kind::image3d: return concat({access, "image3d_t"});
    case Kind::sampler: return "sampler_t";
    case Kind::event: return "event_t";
    case Kind::event_pointer: return "event_t*";
    case Kind::string: return "a string";
    case Kind::other: return "a struct";
    case Kind::pointer: break;
  }
  const char* space = type.space == Space::global     ? "global "
                      : type.space == Space::constant ? "constant "
                      : type.space == Space::local    ? "local "
                                                      : "";
  if (type.scalar == backend::Scalar::none) return concat({space, type.is_const ? "const " : "", "void*"});
  return concat({space, type.is_const ? "const " : "", number_name(type), '*'});
}

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
