#ifndef GPUTOOLS_BUFFER_HPP
#define GPUTOOLS_BUFFER_HPP

#include <gputools/detail/front/element.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/device.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace gputools {

namespace detail {

inline void check_fits(const char* call, std::size_t count, std::size_t offset, std::size_t size) {
  if (offset > size || count > size - offset) {
    fail(ErrorCode::out_of_range,
         {call, ": ", count, " elements at offset ", offset, " do not fit in a buffer of ", size});
  }
}

inline void check_whole(std::size_t bytes, std::size_t element_size) {
  if (bytes % element_size != 0) {
    fail(ErrorCode::invalid_argument,
         {"as: ", bytes, " bytes are not a whole number of ", element_size, "-byte elements"});
  }
}

template <class B>
struct SliceState {
  BlockRef<B> block;
  std::size_t offset = 0;  ///< In bytes, as is `size`.
  std::size_t size = 0;    ///< Meaningless without a block.
};

}  // namespace detail

/// Elements of device memory. It is copyable, keeps the memory alive, and is accepted wherever a Buffer is.
template <detail::Element T, Backend B = AnyBackend>
class Slice {
 public:
  using value_type = T;  ///< The type of an element.

  /// An unset handle. Using it is `invalid_argument`.
  Slice() = default;

  /// How many elements it has; 0 if it is unset.
  [[nodiscard]] std::size_t size() const noexcept { return *this ? state_.size / sizeof(T) : 0; }

  /// Whether it has no elements.
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// False if it is unset or has been moved from.
  explicit operator bool() const noexcept { return state_.block.get() != nullptr; }

  /// The device that holds it.
  [[nodiscard]] BasicDevice<B> device() const {
    return detail::Access::make<BasicDevice<B>>(state_.block.require("device", "buffer")->device);
  }

  /// `count` elements from element `offset` on. Throws `out_of_range` if they do not fit.
  [[nodiscard]] Slice slice(std::size_t offset, std::size_t count) const {
    static_cast<void>(state_.block.require("slice", "buffer"));
    detail::check_fits("slice", count, offset, size());
    return Slice({state_.block, state_.offset + offset * sizeof(T), count * sizeof(T)});
  }

  /// The same bytes as elements of `U`. Throws `invalid_argument` unless they make a whole number of them.
  template <detail::Element U>
  [[nodiscard]] Slice<U, B> as() const {
    static_cast<void>(state_.block.require("as", "buffer"));
    detail::check_whole(state_.size, sizeof(U));
    return detail::Access::make<Slice<U, B>>(state_);
  }

 protected:
  /// \cond
  explicit Slice(detail::SliceState<B> state) noexcept : state_(std::move(state)) {}
  /// \endcond

 private:
  friend struct detail::Access;
  detail::SliceState<B> state_;
};

/// Owns `size()` elements of device memory, made by `Scope::create_buffer`.
///
/// It may outlive its run and its program, works in any program on the same device and back end, and may be destroyed
/// on any thread at any time, also while a queued kernel uses it.
template <detail::Element T, Backend B = AnyBackend>
class Buffer : public Slice<T, B> {
 public:
  /// An unset handle. Using it is `invalid_argument`.
  Buffer() = default;
  /// Takes the memory of `other`, which becomes unset.
  Buffer(Buffer&& other) noexcept = default;
  /// Frees its own memory and takes that of `other`, which becomes unset.
  Buffer& operator=(Buffer&& other) noexcept = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  /// Gives the memory to the pool, once no Slice is left.
  ~Buffer() = default;

 private:
  friend struct detail::Access;
  explicit Buffer(detail::SliceState<B> state) noexcept : Slice<T, B>(std::move(state)) {}
};

/// An argument for a `local T*` parameter: memory that each group has to itself.
template <detail::Element T>
class LocalBuffer {
 public:
  /// No elements.
  constexpr LocalBuffer() = default;

  /// `count` elements for each group. Throws `invalid_argument` if it is negative.
  template <std::integral Count>
  constexpr explicit LocalBuffer(Count count) : size_(detail::not_negative("the size of a LocalBuffer", count)) {}

  /// How many elements each group gets.
  [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }

 private:
  std::size_t size_ = 0;
};

namespace detail {

/// The bytes of `count` elements from element `offset` on.
template <class T, class B>
Range range_of(const char* call, const Slice<T, B>& slice, std::size_t offset, std::size_t count) {
  const SliceState<B>& state = Access::state(slice);
  BlockCore* block = state.block.require(call, "buffer");
  check_fits(call, count, offset, slice.size());
  return {block, state.offset + offset * sizeof(T), count * sizeof(T)};
}

template <class T, class B>
Range range_of(const char* call, const Slice<T, B>& slice) {
  return range_of(call, slice, 0, slice.size());
}

}  // namespace detail
}  // namespace gputools

#endif
