#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_ARENA_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_ARENA_HPP

#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace gputools::detail::syntax {

/// Owns objects of any type, which never move. It is flat, so that a tall tree is freed with no recursion.
class Arena {
 public:
  template <class T>
  T& make() {
    return *allocate<T>(1);
  }

  template <class T>
  std::span<const T> copy(std::span<const T> items) {
    T* const copies = allocate<T>(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) copies[i] = items[i];
    return {copies, items.size()};
  }

 private:
  using Owner = std::unique_ptr<void, void (*)(void*)>;

  template <class T>
  T* allocate(std::size_t count) {
    owners_.push_back(Owner(new T[count](), [](void* items) { delete[] static_cast<T*>(items); }));
    return static_cast<T*>(owners_.back().get());
  }

  List<Owner> owners_;
};

}  // namespace gputools::detail::syntax

#endif
