#ifndef GPUTOOLS_VECTOR_HPP
#define GPUTOOLS_VECTOR_HPP

#include <cstddef>

namespace gputools {

/// `N` values with the size and alignment of OpenCL's vector types: three take the room of four.
template <class T, std::size_t N>
  requires(N == 2 || N == 3 || N == 4 || N == 8 || N == 16)
struct alignas(sizeof(T) * (N == 3 ? 4 : N)) Vector {
  T lanes[N];  ///< The values. // NOLINT(*-avoid-c-arrays): one level of braces may be left out, not two.

  /// Component `i`, unchecked.
  constexpr T& operator[](std::size_t i) noexcept { return lanes[i]; }
  /// Component `i`, unchecked.
  constexpr const T& operator[](std::size_t i) const noexcept { return lanes[i]; }

  /// Compares the components.
  friend constexpr bool operator==(const Vector&, const Vector&) = default;
};

/// An image channel that is stored as an 8- or 16-bit integer, and that kernels see as a float in [0, 1] or [-1, 1].
template <class T>
struct Normalized {
  T value;  ///< The stored integer.

  /// Compares the stored integers.
  friend constexpr bool operator==(const Normalized&, const Normalized&) = default;
};

}  // namespace gputools

#endif
