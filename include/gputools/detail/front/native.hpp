#ifndef GPUTOOLS_DETAIL_FRONT_NATIVE_HPP
#define GPUTOOLS_DETAIL_FRONT_NATIVE_HPP

#include <gputools/buffer.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/scope.hpp>

#include <cstddef>

namespace gputools::detail {

/// Leads from the library's objects to the driver's handles of back end `B`, and back. Each call throws `unsupported`
/// for an object of another back end. The engine defines them.
template <class B>
struct Native {
  static typename B::DeviceHandle device(DeviceCore& device);
  static typename B::QueueHandle queue(QueueCore& queue);
  /// Null for an empty range. Inside a run, the range counts as written by it.
  static typename B::MemoryHandle memory(const Range& range);
  /// A range whose block has one reference, and frees nothing.
  static Range borrow(QueueCore& queue, typename B::MemoryHandle memory, std::size_t count, std::size_t element_size);
};

template <class B, class T, class Held>
Slice<T, Held> borrow(const BasicScope<Held>& scope, typename B::MemoryHandle memory, std::size_t count) {
  const Range range = Native<B>::borrow(Access::state(scope).queue("borrow", "scope"), memory, count, sizeof(T));
  return Access::make<Slice<T, Held>>(SliceState<Held>{BlockRef<Held>(range.block), 0, range.size});
}

}  // namespace gputools::detail

#endif
