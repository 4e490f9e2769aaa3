#ifndef GPUTOOLS_DETAIL_FRONT_ELEMENT_HPP
#define GPUTOOLS_DETAIL_FRONT_ELEMENT_HPP

#include <gputools/backend/signature.hpp>
#include <gputools/half.hpp>
#include <gputools/vector.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace gputools::detail {

using backend::Scalar;

/// A type's components: itself, unless it is a Vector.
template <class T>
struct ComponentsOf {
  using Type = T;
  static constexpr std::uint8_t count = 1;
};

template <class T, std::size_t N>
struct ComponentsOf<Vector<T, N>> {
  using Type = T;
  static constexpr std::uint8_t count = N;
};

/// What a type is stored as: itself, unless it is Normalized.
template <class T>
struct StorageOf {
  using Type = T;
};

template <class T>
struct StorageOf<Normalized<T>> {
  using Type = T;
};

template <class T>
constexpr Scalar scalar_of() noexcept {
  using Component = typename StorageOf<typename ComponentsOf<T>::Type>::Type;
  if constexpr (std::is_enum_v<Component> && !std::same_as<Component, std::byte>) {
    return scalar_of<std::underlying_type_t<Component>>();
  } else if constexpr (std::is_integral_v<Component> && sizeof(Component) <= 8) {
    return static_cast<Scalar>(2 * std::countr_zero(sizeof(Component)) + (std::is_signed_v<Component> ? 1 : 2));
  } else if constexpr (std::same_as<Component, Half>) {
    return Scalar::f16;
  } else if constexpr (std::same_as<Component, float>) {
    return Scalar::f32;
  } else {
    return std::same_as<Component, double> ? Scalar::f64 : Scalar::none;
  }
}

/// What a buffer can hold.
template <class T>
concept Element = std::is_trivially_copyable_v<T> && std::same_as<T, std::remove_cv_t<T>>;

/// `std::span` stands in for `std::ranges::contiguous_range`, whose header is slow to compile.
template <class R>
using SpanOf = decltype(std::span(std::declval<R&>()));

template <class R>
using ElementOf = typename SpanOf<R>::value_type;

template <class R, class T>
concept RangeOf = std::same_as<ElementOf<R>, T>;

template <class R, class T>
concept WritableRangeOf = std::same_as<typename SpanOf<R>::element_type, T>;

template <class R>
concept ByteRange = RangeOf<R, char> || RangeOf<R, unsigned char> || RangeOf<R, std::byte>;

}  // namespace gputools::detail

#endif
