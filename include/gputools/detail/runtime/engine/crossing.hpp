#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_CROSSING_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_CROSSING_HPP

// Copies between two devices, or between two back ends of one.

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/front/run.hpp>
#include <gputools/scope.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

namespace gputools::detail {

/// Calls `use(queue)` in a run on `device`, which shares the queue of any that this thread has open there.
template <class F>
void visit_device(DeviceCore& device, F use) {
  run<AnyBackend>(device, nullptr, [&](Scope& scope) { use(Access::state(scope).queue("copy", "scope")); });
}

/// `from` is on the device of `source`, and `to` on that of `target`.
inline void copy_through_host(QueueCore& source, Range from, QueueCore& target, Range to) {
  const std::size_t piece = std::min(from.size, std::size_t{16} << 20);
  // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would be zeroed.
  const std::unique_ptr<std::byte[]> bytes(new (std::nothrow) std::byte[piece]);
  if (bytes == nullptr) fail_host_memory("copy", piece);
  for (std::size_t done = 0; done < from.size; done += piece) {
    const std::size_t size = std::min(piece, from.size - done);
    source.read("copy", {from.block, from.offset + done, size}, bytes.get());
    target.write("copy", {to.block, to.offset + done, size}, bytes.get());
  }
}

}  // namespace gputools::detail

#endif
