#ifndef GPUTOOLS_IMAGE_HPP
#define GPUTOOLS_IMAGE_HPP

#include <gputools/detail/front/element.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/sampler.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace gputools {

namespace detail {

template <class T>
using ChannelOf = typename ComponentsOf<T>::Type;

template <class T>
inline constexpr bool is_normalized = !std::same_as<ChannelOf<T>, typename StorageOf<ChannelOf<T>>::Type>;

template <class T>
concept Pixel = Element<T> && scalar_of<T>() != Scalar::none &&
                (ComponentsOf<T>::count <= 2 || ComponentsOf<T>::count == 4) && sizeof(ChannelOf<T>) <= 4 &&
                (!is_normalized<T> || (sizeof(ChannelOf<T>) <= 2 && !backend::is_floating(scalar_of<T>())));

/// Pixels may be given whole, as their channels, or as the integers that store those.
template <class U, class T>
concept PixelData =
    std::same_as<U, T> || std::same_as<U, ChannelOf<T>> || std::same_as<U, typename StorageOf<ChannelOf<T>>::Type>;

template <class B>
struct ImageState {
  BlockRef<B> block;
  backend::ImageShape shape;
};

}  // namespace detail

/// Owns the pixels of an image, made by `Scope::create_image` or its like. It lives as a Buffer does.
///
/// `T` is `float`, Half, an integer of up to 32 bits or a Normalized one of up to 16, or a Vector of 2 or 4 of these.
template <detail::Pixel T, Backend B = AnyBackend>
class Image {
 public:
  using value_type = T;  ///< The type of a pixel.

  /// An unset handle. Using it is `invalid_argument`.
  Image() = default;
  /// Takes the pixels of `other`, which becomes unset.
  Image(Image&& other) noexcept = default;
  /// Frees its own pixels and takes those of `other`, which becomes unset.
  Image& operator=(Image&& other) noexcept = default;
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  /// Frees the pixels, once queued work is done with them.
  ~Image() = default;

  /// Pixels in a row; 0 if it is unset.
  [[nodiscard]] std::size_t width() const noexcept { return extent(0); }
  /// Rows in a plane, or the layers of a 1-D array; 0 if it is unset.
  [[nodiscard]] std::size_t height() const noexcept { return extent(1); }
  /// Planes, or the layers of a 2-D array: 1 for a 2-D image, 0 if it is unset.
  [[nodiscard]] std::size_t depth() const noexcept { return extent(2); }
  /// Pixels in all.
  [[nodiscard]] std::size_t size() const noexcept { return width() * height() * depth(); }
  /// False if it is unset or has been moved from.
  explicit operator bool() const noexcept { return state_.block.get() != nullptr; }

 private:
  friend struct detail::Access;
  explicit Image(detail::ImageState<B> state) noexcept : state_(std::move(state)) {}
  [[nodiscard]] std::size_t extent(std::size_t axis) const noexcept { return *this ? state_.shape.extent[axis] : 0; }

  detail::ImageState<B> state_;
};

}  // namespace gputools

#endif
