#ifndef GPUTOOLS_DETAIL_SUPPORT_SMALL_VECTOR_HPP
#define GPUTOOLS_DETAIL_SUPPORT_SMALL_VECTOR_HPP

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

namespace gputools::detail {

/// A growing array of plain values that allocates nothing until it has more than `N`.
template <class T, std::size_t N>
class SmallVector {
  static_assert(std::is_trivial_v<T>);

 public:
  // NOLINTBEGIN(*-member-init,*-use-equals-default): the unused part of `inline_` is neither cleared nor copied.
  SmallVector() noexcept {}
  SmallVector(const SmallVector& other) { append(other.view()); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  // NOLINTEND(*-member-init,*-use-equals-default)
  SmallVector& operator=(const SmallVector&) = delete;
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      delete[] heap_;
      take(other);
    }
    return *this;
  }
  ~SmallVector() { delete[] heap_; }

  [[nodiscard]] std::span<const T> view() const noexcept { return {heap_ != nullptr ? heap_ : inline_.data(), size_}; }
  void clear() noexcept { size_ = 0; }

  void append(std::span<const T> items) {
    if (items.size() > capacity_ - size_) grow(2 * (size_ + items.size()));
    if (items.empty()) return;
    std::memcpy((heap_ != nullptr ? heap_ : inline_.data()) + size_, items.data(), items.size_bytes());
    size_ += items.size();
  }

 private:
  [[gnu::noinline]] void grow(std::size_t capacity) {
    T* larger = new T[capacity];
    std::memcpy(larger, view().data(), size_ * sizeof(T));
    delete[] std::exchange(heap_, larger);
    capacity_ = capacity;
  }

  void take(SmallVector& other) noexcept {
    heap_ = std::exchange(other.heap_, nullptr);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, N);
    if (heap_ == nullptr) std::memcpy(inline_.data(), other.inline_.data(), size_ * sizeof(T));
  }

  T* heap_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = N;
  std::array<T, N> inline_;
};

}  // namespace gputools::detail

#endif
