#ifndef GPUTOOLS_GRID_HPP
#define GPUTOOLS_GRID_HPP

#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace gputools {

namespace detail {
struct Access;

template <std::integral T>
constexpr std::size_t not_negative(const char* what, T value) {
  if constexpr (std::is_signed_v<T>) {
    if (value < 0) fail(ErrorCode::invalid_argument, {what, " cannot be negative, got ", +value});
  }
  return static_cast<std::size_t>(+value);
}
}  // namespace detail

/// A size or a position on one, two or three axes: `x`, `{x, y}` or `{x, y, z}`.
class Extent {
 public:
  /// Zero, on one axis.
  constexpr Extent() = default;

  /// From integers of any types. Throws `invalid_argument` if one is negative.
  template <std::integral... T>
    requires(sizeof...(T) >= 1 && sizeof...(T) <= 3)
  constexpr Extent(T... sizes) : sizes_{detail::not_negative("an extent", sizes)...}, dimensions_(sizeof...(T)) {}

  /// How many axes were given.
  [[nodiscard]] constexpr unsigned dimensions() const noexcept { return dimensions_; }

  /// The size on `axis`; 1 on an axis that was not given.
  constexpr std::size_t operator[](std::size_t axis) const noexcept { return axis < dimensions_ ? sizes_[axis] : 1; }

  /// Compares the axes and their number.
  friend constexpr bool operator==(const Extent&, const Extent&) = default;

 private:
  std::array<std::size_t, 3> sizes_{};
  unsigned dimensions_ = 1;
};

namespace detail {

struct GridShape {
  enum class Rule : unsigned char { groups, cover, exactly };
  Rule rule = Rule::cover;
  Extent extent{};  ///< Groups under `Rule::groups`; otherwise work items.
  Extent group_size{};
  bool has_group_size = false;
};

}  // namespace detail

/// The work items of a launch, made by cover() or exactly().
class Grid {
 public:
  /// No work items.
  constexpr Grid() = default;

  /// The same work items, in groups of `size` rather than of the library's choice.
  [[nodiscard]] constexpr Grid in_groups_of(Extent size) const noexcept {
    return Grid({shape_.rule, shape_.extent, size, true});
  }

 private:
  friend struct detail::Access;
  friend constexpr Grid cover(Extent items) noexcept;
  friend constexpr Grid exactly(Extent items) noexcept;
  constexpr explicit Grid(const detail::GridShape& shape) : shape_(shape) {}

  detail::GridShape shape_;
};

/// At least `items` work items on each axis, so the kernel must check its index. Zero items launch nothing.
constexpr Grid cover(Extent items) noexcept { return Grid({detail::GridShape::Rule::cover, items}); }

/// Exactly `items` work items, in groups that divide them.
constexpr Grid exactly(Extent items) noexcept { return Grid({detail::GridShape::Rule::exactly, items}); }

}  // namespace gputools

#endif
