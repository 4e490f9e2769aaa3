#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_LIST_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_LIST_HPP

#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdlib>
#include <new>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// The little of `std::vector` that text processing needs. Every user of the library compiles these, and each
/// `std::vector<T>` brings about a hundred functions with it, where this brings ten.
template <class T>
class List {
 public:
  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;
  List(List&& other) noexcept { take(other); }
  List& operator=(List&& other) noexcept {
    if (this != &other) {
      release();
      take(other);
    }
    return *this;
  }
  ~List() { release(); }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] T* begin() const noexcept { return items_; }
  [[nodiscard]] T* end() const noexcept { return items_ + size_; }
  [[nodiscard]] T& back() const noexcept { return (*this)[size_ - 1]; }

  T& operator[](std::size_t index) const noexcept {
    if (index >= size_) std::abort();
    return items_[index];
  }

  void push_back(T item) {
    if (size_ == capacity_) grow();
    new (items_ + size_++) T(static_cast<T&&>(item));
  }

  void pop_back() noexcept {
    back().~T();
    --size_;
  }

  /// Adds default items until there are at least `count`.
  void extend_to(std::size_t count) {
    while (size_ < count) push_back(T());
  }

 private:
  void take(List& other) noexcept {
    items_ = other.items_;
    size_ = other.size_;
    capacity_ = other.capacity_;
    other.items_ = nullptr;
    other.size_ = other.capacity_ = 0;
  }

  void release() noexcept {
    for (std::size_t i = 0; i < size_; ++i) items_[i].~T();
    ::operator delete(items_);
  }

  [[gnu::noinline]] void grow() {
    const std::size_t capacity = 2 * capacity_ + 8;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
    auto* larger = static_cast<T*>(::operator new(capacity * sizeof(T)));
    for (std::size_t i = 0; i < size_; ++i) new (larger + i) T(static_cast<T&&>(items_[i]));
    release();
    items_ = larger;
    capacity_ = capacity;
  }

  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
