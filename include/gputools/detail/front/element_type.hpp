#ifndef GPUTOOLS_DETAIL_FRONT_ELEMENT_TYPE_HPP
#define GPUTOOLS_DETAIL_FRONT_ELEMENT_TYPE_HPP

// Descriptions of the C++ types that OpenCL C can name, and their declarations in that language.

#include <gputools/backend/signature.hpp>
#include <gputools/detail/front/element.hpp>
#include <gputools/detail/support/message.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace gputools::detail {

struct ElementType;

struct Member {
  const char* name;
  std::size_t offset;
  const ElementType* type;
};

/// A number or a vector if it has a `scalar`, an array if it has an `item`, and otherwise a struct.
struct ElementType {
  std::size_t size = 0;
  std::size_t alignment = 1;
  Scalar scalar = Scalar::none;
  std::uint8_t components = 1;
  bool is_bool = false;
  const ElementType* item = nullptr;
  std::string_view name{};
  std::span<const Member> members{};
};

/// What GPUTOOLS_STRUCT says of a struct.
template <std::size_t N>
struct StructLayout {
  std::string_view name;
  std::array<Member, N> members;
};

template <std::size_t N>
StructLayout(const char*, std::array<Member, N>) -> StructLayout<N>;

/// Stands for `T` in the call that finds its layout, so that a derived struct does not find its base's.
template <class T>
struct StructTag {};

template <class T>
concept Declared = requires { gputools_layout_of(StructTag<T>{}); };

template <Declared T>
inline constexpr auto struct_layout = gputools_layout_of(StructTag<T>{});

template <class T>
struct ItemOf : std::remove_extent<T> {};

template <class T, std::size_t N>
struct ItemOf<std::array<T, N>> : std::type_identity<T> {};

template <class T>
constexpr ElementType describe_type() noexcept;

/// Its address identifies the type.
template <class T>
inline constexpr ElementType element_type = describe_type<std::remove_cv_t<T>>();

template <class T>
constexpr ElementType describe_type() noexcept {
  ElementType type{sizeof(T), alignof(T)};
  if constexpr (Declared<T>) {
    type.name = struct_layout<T>.name.substr(struct_layout<T>.name.find_last_of(": ") + 1);
    type.members = struct_layout<T>.members;
  } else if constexpr (!std::same_as<typename ItemOf<T>::type, T>) {
    type.item = &element_type<typename ItemOf<T>::type>;
  } else {
    static_assert(scalar_of<T>() != Scalar::none,
                  "expected a number, a Vector, an array of these or a struct declared with GPUTOOLS_STRUCT");
    type.scalar = scalar_of<T>();
    type.components = ComponentsOf<T>::count;
    type.is_bool = std::same_as<T, bool>;
  }
  return type;
}

/// Whether each member follows the one before, at an offset that suits its type.
constexpr bool is_in_order(std::span<const Member> members, std::size_t alignment) noexcept {
  std::size_t end = 0;
  for (const Member& member : members) {
    const ElementType& type = *member.type;
    if (member.offset < end || member.offset % type.alignment != 0 || type.alignment > alignment) return false;
    end = member.offset + type.size;
  }
  return true;
}

/// OpenCL C cannot keep a `bool` in a buffer, nor a `half` in a variable, so they go by their bits.
inline std::string type_name(const ElementType& type) {
  if (type.scalar == Scalar::none) return std::string(type.name);
  const char* name = backend::name_of(type.scalar == Scalar::f16 ? Scalar::u16 : type.scalar);
  return type.components == 1 ? name : concat({name, type.components});
}

/// The attribute, if any is needed, that moves something of `alignment` from byte `from` to byte `to`.
inline std::string alignment_attribute(std::size_t from, std::size_t to, std::size_t alignment) {
  std::size_t needed = alignment;
  while ((from + needed - 1) / needed * needed < to) needed *= 2;
  return needed == alignment ? "" : concat({" __attribute__((aligned(", needed, ")))"});
}

/// Appends the `typedef` of `type` if it is a struct, after those that it needs, unless `text` has it.
inline void declare(std::string& text, const ElementType& type) {
  if (type.item != nullptr) declare(text, *type.item);
  if (type.members.empty()) return;
  std::string body = concat({"typedef struct ", type.name, " {\n"});
  std::size_t end = 0;
  std::size_t alignment = 1;
  for (const Member& member : type.members) {
    declare(text, *member.type);
    const ElementType* item = member.type;
    std::string extents;
    for (; item->item != nullptr; item = item->item) append(extents, {'[', item->size / item->item->size, ']'});
    append(body, {"  ", type_name(*item), ' ', member.name, extents,
                  alignment_attribute(end, member.offset, item->alignment), ";\n"});
    end = member.offset + member.type->size;
    alignment = (std::max)(alignment, item->alignment);
  }
  append(body, {'}', alignment_attribute(1, type.alignment, alignment), ' ', type.name, ";\n"});
  // The guard depends on the members, so that two different structs of one name are an error and not a wrong layout.
  std::uint32_t digest = 0;
  for (const char letter : body) digest = digest * 31 + static_cast<unsigned char>(letter);
  const std::string guard = concat({"GPUTOOLS_STRUCT_", type.name, '_', digest, '\n'});
  if (text.find(guard) == std::string::npos) append(text, {"#ifndef ", guard, "#define ", guard, body, "#endif\n"});
}

}  // namespace gputools::detail

#endif
