#ifndef GPUTOOLS_DETAIL_SUPPORT_LIST_HPP
#define GPUTOOLS_DETAIL_SUPPORT_LIST_HPP

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <new>
#include <type_traits>

namespace gputools::detail {

inline void* allocate_elements(std::size_t count, std::size_t size) {
  if (count > PTRDIFF_MAX / size) throw std::bad_array_new_length();
  return ::operator new(count* size);
}

/// Moves `count` elements that are plain bytes to new memory with room for `room`, and frees the old.
[[gnu::noinline]] inline void* reallocate_elements(void* old, std::size_t count, std::size_t room, std::size_t size) {
  void* const larger = allocate_elements(room, size);
  if (count != 0) std::memcpy(larger, old, count * size);
  ::operator delete(old);
  return larger;
}

/// The part of `std::vector` that the library uses for its own types, whose moves do not throw.
///
/// It exists for header-only users. A `std::vector` makes the compiler write about 80 functions for each element type,
/// and the library has about 90 such types. For the same reason this calls no other template, not even `std::move`.
template <class T>
class List {
 public:
  using value_type = T;

  List() = default;
  /// `T` need not be movable.
  explicit List(std::size_t count) : List() {
    begin_ = end_ = allocate(count);
    for (limit_ = begin_ + count; end_ != limit_; ++end_) ::new (static_cast<void*>(end_)) T();
  }
  List(std::initializer_list<T> items) : List(items.begin(), items.end()) {}
  List(const T* first, const T* last) : List() { append(first, last); }
  List(const List& other) : List(other.begin_, other.end_) {}
  List(List&& other) noexcept : begin_(other.begin_), end_(other.end_), limit_(other.limit_) {
    other.begin_ = other.end_ = other.limit_ = nullptr;
  }
  List& operator=(List other) noexcept {
    const List old(static_cast<List&&>(*this));
    begin_ = other.begin_;
    end_ = other.end_;
    limit_ = other.limit_;
    other.begin_ = other.end_ = other.limit_ = nullptr;
    return *this;
  }
  ~List() {
    for (T* item = begin_; item != end_; ++item) item->~T();
    ::operator delete(begin_);
  }

  [[nodiscard]] T* begin() noexcept { return begin_; }
  [[nodiscard]] T* end() noexcept { return end_; }
  [[nodiscard]] T* data() noexcept { return begin_; }
  [[nodiscard]] const T* begin() const noexcept { return begin_; }
  [[nodiscard]] const T* end() const noexcept { return end_; }
  [[nodiscard]] const T* data() const noexcept { return begin_; }
  [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - begin_); }
  [[nodiscard]] std::size_t capacity() const noexcept { return static_cast<std::size_t>(limit_ - begin_); }
  [[nodiscard]] bool empty() const noexcept { return begin_ == end_; }

  T& operator[](std::size_t i) noexcept { return at(i); }
  const T& operator[](std::size_t i) const noexcept { return at(i); }
  [[nodiscard]] const T& front() const noexcept { return at(0); }
  [[nodiscard]] T& back() noexcept { return at(size() - 1); }
  [[nodiscard]] const T& back() const noexcept { return at(size() - 1); }

  /// Returns the new element.
  T& push_back(T item) {
    if (end_ == limit_) reserve(size() + 1);
    return *::new (static_cast<void*>(end_++)) T(static_cast<T&&>(item));
  }

  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    T item(static_cast<Arguments&&>(arguments)...);
    return push_back(static_cast<T&&>(item));
  }

  void insert(const T* place, T item) {
    const auto index = place - begin_;
    push_back(T());
    for (T* to = end_ - 1; to != begin_ + index; --to) *to = static_cast<T&&>(to[-1]);
    begin_[index] = static_cast<T&&>(item);
  }

  /// The range must not be part of this list.
  void append(const T* first, const T* last) {
    reserve(size() + static_cast<std::size_t>(last - first));
    for (; first != last; ++first, ++end_) ::new (static_cast<void*>(end_)) T(*first);
  }

  void pop_back() noexcept {
    back().~T();
    --end_;
  }

  void clear() noexcept {
    while (end_ != begin_) (--end_)->~T();
  }

  void erase(T* item) noexcept { erase(item, item + 1); }

  void erase(T* first, T* last) noexcept {
    if (first == last) return;
    while (last != end_) *first++ = static_cast<T&&>(*last++);
    while (end_ != first) (--end_)->~T();
  }

  void resize(std::size_t count) {
    reserve(count);
    for (; end_ < begin_ + count; ++end_) ::new (static_cast<void*>(end_)) T();
    while (end_ != begin_ + count) (--end_)->~T();
  }

  /// It at least doubles the room, if that must grow.
  void reserve(std::size_t count) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    const auto room = static_cast<std::size_t>(limit_ - begin_);
    if (count <= room) return;
    if (count < 2 * room) count = 2 * room;
    const auto used = end_ - begin_;
    if constexpr (std::is_trivially_copyable_v<T>) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
      begin_ = static_cast<T*>(reallocate_elements(begin_, static_cast<std::size_t>(used), count, sizeof(T)));
    } else {
      T* const larger = allocate(count);
      for (T *from = begin_, *to = larger; from != end_; ++from, ++to) {
        ::new (static_cast<void*>(to)) T(static_cast<T&&>(*from));
        from->~T();
      }
      ::operator delete(begin_);
      begin_ = larger;
    }
    end_ = begin_ + used;
    limit_ = begin_ + count;
  }

  bool operator==(const List& other) const {
    bool same = size() == other.size();
    for (std::size_t i = 0; same && i < size(); ++i) same = begin_[i] == other.begin_[i];
    return same;
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
  static T* allocate(std::size_t count) { return static_cast<T*>(allocate_elements(count, sizeof(T))); }

  [[nodiscard]] T& at(std::size_t i) const noexcept {
#ifdef _GLIBCXX_ASSERTIONS
    if (i >= size()) std::abort();
#endif
    return begin_[i];
  }

  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

}  // namespace gputools::detail

#endif
