#ifndef GPUTOOLS_HOST_BUFFER_HPP
#define GPUTOOLS_HOST_BUFFER_HPP

#include <gputools/buffer.hpp>
#include <gputools/detail/front/element.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/device.hpp>

#include <cstddef>
#include <utility>

namespace gputools {

/// Elements of a HostBuffer, and a contiguous range. It is copyable, and keeps the memory alive.
template <detail::Element T>
class HostSlice {
 public:
  using value_type = T;  ///< The type of an element.

  /// An unset handle, which is an empty range.
  HostSlice() = default;

  /// The first element.
  [[nodiscard]] T* data() const noexcept {
    return *this ? static_cast<T*>(static_cast<void*>(state_.bytes.data())) : nullptr;
  }
  /// How many elements it has; 0 if it is unset.
  [[nodiscard]] std::size_t size() const noexcept { return *this ? state_.bytes.size() / sizeof(T) : 0; }
  /// Whether it has no elements.
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  /// The first element.
  [[nodiscard]] T* begin() const noexcept { return data(); }
  /// One past the last element.
  [[nodiscard]] T* end() const noexcept { return data() + size(); }
  /// Element `i`, unchecked.
  T& operator[](std::size_t i) const noexcept { return data()[i]; }
  /// False if it is unset or has been moved from.
  explicit operator bool() const noexcept { return state_.owner != nullptr; }

  /// `count` elements from element `offset` on. Throws `out_of_range` if they do not fit.
  [[nodiscard]] HostSlice slice(std::size_t offset, std::size_t count) const {
    if (!*this) detail::fail_unset("slice", "host buffer");
    detail::check_fits("slice", count, offset, size());
    return HostSlice({state_.owner, state_.bytes.subspan(offset * sizeof(T), count * sizeof(T)), state_.device});
  }

 protected:
  /// \cond
  explicit HostSlice(detail::HostRange state) noexcept : state_(std::move(state)) {}
  /// \endcond

 private:
  friend struct detail::Access;
  detail::HostRange state_;
};

/// Owns pinned host memory, which its device copies at full speed and without waiting. Pinning is slow: keep it.
template <detail::Element T>
class HostBuffer : public HostSlice<T> {
 public:
  /// An unset handle, which is an empty range.
  HostBuffer() = default;

  /// `count` elements with unspecified contents, for transfers to and from `device`. Throws `out_of_memory`.
  template <Backend B>
  HostBuffer(const BasicDevice<B>& device, std::size_t count)
      : HostSlice<T>(allocate(detail::engine_of(device, "HostBuffer"), count)) {}

  /// Takes the memory of `other`, which becomes unset.
  HostBuffer(HostBuffer&& other) noexcept = default;
  /// Frees its own memory and takes that of `other`, which becomes unset.
  HostBuffer& operator=(HostBuffer&& other) noexcept = default;
  HostBuffer(const HostBuffer&) = delete;
  HostBuffer& operator=(const HostBuffer&) = delete;
  /// Frees the memory, once no HostSlice and no queued copy is left.
  ~HostBuffer() = default;

 private:
  static detail::HostRange allocate(detail::DeviceCore& device, std::size_t count) {
    auto owner = device.allocate_host(count, sizeof(T));
    auto* bytes = static_cast<std::byte*>(owner.get());
    return {std::move(owner), {bytes, count * sizeof(T)}, &device};
  }
};

}  // namespace gputools

#endif
