#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_CHILDREN_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_CHILDREN_HPP

#include <cstddef>
#include <span>

namespace gputools::detail::syntax {

/// A node's children. It is a `std::span<const T>` that can be a member of `T` itself, which libc++'s cannot.
template <class T>
class Children {
 public:
  Children() = default;
  template <class Element, std::size_t extent>
  Children(std::span<Element, extent> list) : first_(list.data()), size_(list.size()) {}

  [[nodiscard]] const T* data() const { return first_; }
  [[nodiscard]] const T* begin() const { return first_; }
  [[nodiscard]] const T* end() const { return first_ + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::span<const T> subspan(std::size_t start) const { return span().subspan(start); }
  const T& operator[](std::size_t i) const { return span()[i]; }

 private:
  [[nodiscard]] std::span<const T> span() const { return {first_, size_}; }

  const T* first_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace gputools::detail::syntax

#endif
