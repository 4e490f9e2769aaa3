#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_HOST_BLOCKS_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_HOST_BLOCKS_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/process.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <span>
#include <utility>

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
      sizes_.emplace(memory->data(), bytes);
      return {memory, memory->data()};
    } else {
      static constexpr std::align_val_t page{4096};
      void* memory = ::operator new(bytes, page, std::nothrow);
      if (memory == nullptr) fail_host_memory("HostBuffer", bytes);
      return {memory, [](void* old) { ::operator delete(old, page); }};
    }
  }

  [[nodiscard]] bool holds(std::span<const std::byte> part) {
    const std::lock_guard lock(mutex_);
    const auto found = sizes_.lower_bound(part.data());
    return found != sizes_.end() && std::less_equal<>()(part.data() + part.size(), found->first + found->second);
  }

 private:
  void forget(const std::byte* data) noexcept {
    const std::lock_guard lock(mutex_);
    sizes_.erase(data);
  }

  std::mutex mutex_;
  std::map<const std::byte*, std::size_t, std::greater<>> sizes_;  ///< By first byte, the highest first.
};

}  // namespace gputools::detail

#endif
