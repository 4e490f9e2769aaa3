#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_STRUCT_MATCH_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_STRUCT_MATCH_HPP

// Compares a struct declared with GPUTOOLS_STRUCT with a kernel's, number by number. So the two may group their numbers
// differently, and one of them may spell out its padding.

#include <gputools/backend/signature.hpp>
#include <gputools/detail/front/element_type.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace gputools::detail {

/// Numbers of one type that follow each other.
struct NumberRun {
  Scalar scalar = Scalar::none;
  std::size_t count = 0;  ///< 0 in padding, or in the middle of a number.
};

inline NumberRun numbers_at(const ElementType& type, std::size_t offset) noexcept {
  if (type.item != nullptr && type.item->size != backend::size_of(type.item->scalar)) {
    return numbers_at(*type.item, offset % type.item->size);
  }
  for (const Member& member : type.members) {
    if (offset - member.offset < member.type->size) return numbers_at(*member.type, offset - member.offset);
  }
  if (!type.members.empty()) return {};
  const Scalar scalar = (type.item != nullptr ? *type.item : type).scalar;
  const std::size_t width = backend::size_of(scalar);
  const std::size_t count = type.item != nullptr ? type.size / width : type.components;
  return offset / width < count ? NumberRun{scalar, offset % width == 0 ? count - offset / width : 0} : NumberRun{};
}

inline std::size_t count_numbers(const ElementType& type) noexcept {
  if (type.item != nullptr) return type.size / type.item->size * count_numbers(*type.item);
  std::size_t count = type.members.empty() ? type.components : 0;
  for (const Member& member : type.members) count += count_numbers(*member.type);
  return count;
}

/// OpenCL C keeps a Half as a `ushort` unless it has the extension for it.
constexpr bool stored_alike(Scalar a, Scalar b) noexcept {
  return backend::size_of(a) == backend::size_of(b) && (a > Scalar::f16) == (b > Scalar::f16);
}

/// The first of a kernel's `fields` that `type`, which has the same size, does not have in its place; or null.
inline const backend::Field* first_misplaced(const ElementType& type, std::span<const backend::Field> fields) noexcept {
  const backend::Field* in_padding = nullptr;
  std::size_t matched = 0;
  for (const backend::Field& field : fields) {
    for (std::size_t done = 0; done < field.count;) {
      const NumberRun run = numbers_at(type, field.offset + done * backend::size_of(field.scalar));
      if (run.scalar != Scalar::none && (run.count == 0 || !stored_alike(run.scalar, field.scalar))) return &field;
      if (run.count == 0 && in_padding == nullptr) in_padding = &field;
      matched += std::min(run.count, field.count - done);
      done += std::max<std::size_t>(run.count, 1);
    }
  }
  return in_padding != nullptr && matched < count_numbers(type) ? in_padding : nullptr;
}

}  // namespace gputools::detail

#endif
