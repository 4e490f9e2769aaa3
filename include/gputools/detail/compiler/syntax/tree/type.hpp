#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_TYPE_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_TYPE_HPP

// OpenCL C's types: their layout, their equality and their names in messages.

#include <gputools/backend/signature.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/table.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::syntax {

using backend::Scalar;
using Space = ValueType::Space;
using Access = ValueType::Access;
using Shape = ValueType::Kind;  ///< Of an image.

struct Record;

/// A type, with typedefs resolved. An enum is an integer, and an array carries its elements' qualifiers.
struct Type {
  enum class Kind : std::uint8_t { none, boolean, number, pointer, array, record, image, sampler, event };

  Kind kind = Kind::none;
  Scalar scalar = Scalar::none;
  std::uint8_t components = 1;
  Space space = Space::private_memory;
  Shape shape = Shape::none;
  Access access = Access::read_only;
  bool is_const = false;
  bool is_volatile = false;
  bool is_restrict = false;
  bool is_atomic = false;
  bool says_private = false;      ///< Whether `private` is written, so that a pointer to it is not generic.
  bool is_pointer_sized = false;  ///< `size_t` and its kin, which a kernel may not take.
  std::uint16_t depth = 0;        ///< How many pointers and arrays lie between it and a plain type.
  std::uint32_t alignment = 0;    ///< A typedef's `aligned` attribute.
  std::size_t count = 0;          ///< An array's length, or 0 while unknown.
  const Type* target = nullptr;
  Record* record = nullptr;

  [[nodiscard]] bool is_void() const { return kind == Kind::none; }
  [[nodiscard]] bool is_bool() const { return kind == Kind::boolean; }
  [[nodiscard]] bool is_pointer() const { return kind == Kind::pointer; }
  [[nodiscard]] bool is_array() const { return kind == Kind::array; }
  [[nodiscard]] bool is_record() const { return kind == Kind::record; }
  [[nodiscard]] bool is_image() const { return kind == Kind::image; }
  [[nodiscard]] bool is_sampler() const { return kind == Kind::sampler; }
  [[nodiscard]] bool is_event() const { return kind == Kind::event; }
  [[nodiscard]] bool is_numeric() const { return kind == Kind::number || is_bool(); }
  [[nodiscard]] bool is_vector() const { return components > 1; }
  [[nodiscard]] bool is_arithmetic() const { return is_numeric() && !is_vector(); }
  [[nodiscard]] bool is_floating() const { return backend::is_floating(scalar); }
  [[nodiscard]] bool is_half() const { return scalar == Scalar::f16; }  ///< Or a vector of them.
  [[nodiscard]] bool is_signed() const { return backend::is_signed(scalar); }
  [[nodiscard]] bool is_integer() const { return is_arithmetic() && !is_floating(); }
  [[nodiscard]] bool is_scalar() const { return is_arithmetic() || is_pointer(); }
  [[nodiscard]] bool is_aggregate() const { return is_array() || is_record(); }
  [[nodiscard]] std::size_t component_bytes() const { return backend::size_of(scalar); }
};

struct Member {
  std::string_view name;  ///< Empty for an anonymous struct or union.
  Type type;
  std::size_t alignment = 0;  ///< What an attribute asks for, until the layout says what it is.
  std::size_t offset = 0;
  bool is_packed = false;
  bool is_chosen = false;  ///< Of a union: whether some initialiser chooses it.
};

/// A struct or a union.
struct Record {
  std::string_view tag;
  std::size_t serial = 0;  ///< Tells it from others of its tag.
  bool is_union = false;
  bool is_open = false;  ///< Whether its definition has begun.
  bool is_complete = false;
  bool has_const_member = false;
  std::string_view unfit_for_kernels;  ///< What it holds that a kernel may not take by value.
  List<Member> members;
  Table<std::string_view, std::size_t> owners;  ///< A name's member, or the anonymous one that holds it.
  std::size_t widest = 0;                       ///< The index of a union's largest member.
  std::size_t chosen_members = 0;
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::size_t depth = 0;
};

constexpr Type number_type(Scalar scalar, std::size_t components = 1) {
  return {.kind = Type::Kind::number, .scalar = scalar, .components = static_cast<std::uint8_t>(components)};
}

inline constexpr Type void_type{};
inline constexpr Type bool_type{.kind = Type::Kind::boolean, .scalar = Scalar::u8};
inline constexpr Type int_type = number_type(Scalar::i32);
inline constexpr Type long_type = number_type(Scalar::i64);
inline constexpr Type size_type = number_type(Scalar::u64);

constexpr Scalar integer_of(std::size_t bytes, bool is_signed) {
  if (bytes == 1) return is_signed ? Scalar::i8 : Scalar::u8;
  if (bytes == 2) return is_signed ? Scalar::i16 : Scalar::u16;
  if (bytes == 4) return is_signed ? Scalar::i32 : Scalar::u32;
  return is_signed ? Scalar::i64 : Scalar::u64;
}

constexpr bool is_vector_length(std::size_t components) {
  return (components >= 2 && components <= 4) || components == 8 || components == 16;
}

/// How many components a vector occupies.
inline std::size_t stored_components(const Type& type) { return type.components == 3 ? 4 : type.components; }

inline Type unqualified(Type type) {
  type.space = Space::private_memory;
  type.is_const = type.is_volatile = type.is_restrict = type.is_atomic = type.says_private = false;
  type.alignment = 0;
  return type;
}

/// The type of an element or member of an object of type `whole`.
inline Type part_of(const Type& whole, Type part) {
  part.space = whole.space;
  part.says_private = whole.says_private;
  part.is_const |= whole.is_const;
  part.is_volatile |= whole.is_volatile;
  return part;
}

inline Type element_of(const Type& array) { return part_of(array, *array.target); }

/// The type of an array's elements, or of a record's member at `index`.
inline const Type& part_type(const Type& whole, std::size_t index) {
  return whole.is_array() ? *whole.target : whole.record->members[index].type;
}

inline const Type& innermost(const Type& type) { return type.is_array() ? innermost(*type.target) : type; }

inline std::size_t depth_of(const Type& type) {
  return type.depth + (innermost(type).is_record() ? innermost(type).record->depth : 0);
}

inline bool is_complete(const Type& type) {
  if (type.is_array()) return type.count != 0;
  return type.is_record() ? type.record->is_complete : !type.is_void();
}

/// Whether `type` is a struct or union with no members, or only such members. As in GNU C, it takes no room.
inline bool is_empty(const Type& type) {
  return type.is_record() && type.record->is_complete && type.record->size == 0;
}

inline bool is_local_pointer(const Type& type) { return type.is_pointer() && type.target->space == Space::local; }

/// In bytes; 0 for an incomplete or empty type.
inline std::size_t size_of(const Type& type) {
  if (type.is_array()) return type.count * size_of(*type.target);
  if (type.is_record()) return type.record->size;
  if (type.is_numeric()) return type.component_bytes() * stored_components(type);
  if (type.is_sampler() || type.is_event()) return 4;
  return type.is_void() ? 0 : 8;
}

/// The type's alignment, were it not for a typedef's attribute.
inline std::size_t natural_alignment(const Type& type) {
  const Type& inner = innermost(type);
  if (inner.is_record()) return inner.record->alignment;
  return inner.is_void() ? 1 : size_of(inner);
}

inline std::size_t alignment_of(const Type& type) {
  if (type.alignment != 0) return type.alignment;
  return type.is_array() ? alignment_of(*type.target) : natural_alignment(type);
}

/// What `type` is or holds that has no fixed form on the host; empty if nothing.
inline std::string_view unfit_for_kernels(const Type& type) {
  const Type& inner = innermost(type);
  if (inner.is_record()) return inner.record->unfit_for_kernels;
  if (inner.is_pointer()) return "a pointer";
  if (inner.is_pointer_sized) return "size_t, ptrdiff_t, intptr_t or uintptr_t";
  return inner.is_bool() ? "bool" : inner.is_event() ? "event_t" : "";
}

/// Whether two types are equal but for `const`, `volatile` and their own address space.
inline bool same(const Type& a, const Type& b) {
  if (a.kind != b.kind || a.scalar != b.scalar || a.components != b.components || a.record != b.record) return false;
  if (a.is_image()) return a.access == b.access && a.shape == b.shape;
  if (a.is_pointer() && a.target->space != b.target->space) return false;
  return a.target == nullptr || (a.count == b.count && same(*a.target, *b.target));
}

/// Whether a pointer into the address space `from` is also one into `to`.
inline bool lies_within(Space from, Space to) {
  return from == to || (to == Space::generic && from != Space::constant);
}

/// C's integer promotions.
inline Type promoted(const Type& type) {
  return type.is_integer() && type.component_bytes() < 4 ? int_type : unqualified(type);
}

/// C's usual arithmetic conversions. Scalar's enumerators are in the order of rank.
inline Type common_type(const Type& a, const Type& b) {
  const Scalar left = promoted(a).scalar;
  const Scalar right = promoted(b).scalar;
  return number_type(left > right ? left : right);
}

/// The bits of a count that OpenCL heeds in shifting a value of this type, which has been promoted.
inline std::size_t shift_mask(const Type& shifted) { return 8 * shifted.component_bytes() - 1; }

/// The type of a comparison of vectors.
inline Type mask_type(const Type& vector) {
  return number_type(integer_of(vector.component_bytes(), true), vector.components);
}

/// `type` as OpenCL C writes it, such as `global const uint*`.
inline std::string describe(const Type& type) {
  if (type.is_pointer()) return concat({describe(*type.target), '*'});
  if (type.is_array()) return concat({describe(element_of(type)), '[', type.count, ']'});
  std::string out;
  if (type.space != Space::private_memory) append(out, {keyword_of(type.space), ' '});
  append(out, {type.is_const ? "const " : "", type.is_volatile ? "volatile " : ""});
  if (type.is_record()) {
    const Record& record = *type.record;
    append(out, {record.is_union ? "union " : "struct ", record.tag.empty() ? "(unnamed)" : record.tag});
  } else if (type.is_image()) {
    append(out, {keyword_of(type.access), ' ', keyword_of(type.shape)});
  } else if (type.kind == Type::Kind::number) {
    append(out, {type.is_atomic ? "atomic_" : "", number_name(ValueType::number(type.scalar, type.components))});
  } else {
    out += type.is_bool() ? "bool" : type.is_void() ? "void" : type.is_event() ? "event_t" : "sampler_t";
  }
  return out;
}

/// As much of `type` as the built-in functions tell apart.
inline ValueType value_type_of(const Type& type) {
  using Kind = ValueType::Kind;
  if (type.is_bool()) return ValueType::number(Scalar::i32);
  if (type.is_numeric()) return ValueType::number(type.scalar, type.components);
  if (type.is_image()) return {.kind = type.shape, .access = type.access};
  if (type.is_pointer()) {
    const Type& target = *type.target;
    if (target.is_event()) return {.kind = Kind::event_pointer};
    return {Kind::pointer, target.is_bool() ? Scalar::none : target.scalar, target.components, target.space,
            target.is_const};
  }
  if (type.is_aggregate()) return {.kind = Kind::other};
  return {.kind = type.is_void() ? Kind::none : type.is_event() ? Kind::event : Kind::sampler};
}

}  // namespace gputools::detail::syntax

#endif
