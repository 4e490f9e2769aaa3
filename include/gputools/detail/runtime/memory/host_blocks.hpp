#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_HOST_BLOCKS_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_HOST_BLOCKS_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/process.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <new>
#include <span>
#include <utility>
#include <vector>

namespace gputools::detail {

/// The memory of a device's HostBuffers. It recognises any part of them, so that such a range is not staged.
class HostBlocks : Immovable {
 public:
  template <class B>
  std::shared_ptr<void> allocate(typename B::Context& context, std::size_t bytes) {
    bytes = std::max<std::size_t>(bytes, 1);
    if constexpr (backend::HasHostMemory<B>) {
      using Memory = typename B::HostMemory;
      const std::shared_ptr<Memory> memory(new Memory(context.allocate_host(bytes)), [this](Memory* old) {
        if (may_release()) forget(old->data());
        DeleteIfSafe()(old);
      });
      const std::lock_guard lock(mutex_);
      ranges_.emplace_back(memory->data(), bytes);
      return {memory, memory->data()};
    } else {
      static constexpr std::align_val_t page{4096};
      void* memory = ::operator new(bytes, page, std::nothrow);
      if (memory == nullptr) fail(ErrorCode::out_of_memory, {"HostBuffer: cannot allocate ", bytes, " bytes"});
      return {memory, [](void* old) { ::operator delete(old, page); }};
    }
  }

  [[nodiscard]] bool holds(std::span<const std::byte> part) {
    const std::less_equal<> no_later;
    const std::lock_guard lock(mutex_);
    return std::any_of(ranges_.begin(), ranges_.end(), [&](std::span<const std::byte> all) {
      return no_later(all.data(), part.data()) && no_later(part.data() + part.size(), all.data() + all.size());
    });
  }

 private:
  void forget(const std::byte* data) noexcept {
    const std::lock_guard lock(mutex_);
    std::erase_if(ranges_, [data](std::span<const std::byte> range) { return range.data() == data; });
  }

  std::mutex mutex_;
  std::vector<std::span<const std::byte>> ranges_;
};

}  // namespace gputools::detail

#endif
