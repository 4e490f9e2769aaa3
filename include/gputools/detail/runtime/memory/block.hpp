#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_BLOCK_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_BLOCK_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/memory/history.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gputools::detail {

/// Device memory or an image, with the queues that may still be using it.
class Block : public BlockCore {
 public:
  struct Links {
    Block* newer = nullptr;
    Block* older = nullptr;
  };

  Block() = default;
  virtual ~Block() = default;

  /// The bytes that its handles can reach.
  [[nodiscard]] std::size_t extent() const noexcept { return capacity + borrowed; }

  History history;
  const void* handle = nullptr;  ///< The back end's `Memory` or `Image`; null for the block of empty buffers.
  backend::Location location{reinterpret_cast<std::uintptr_t>(this), 0};
  std::size_t capacity = 0;  ///< The device memory that it holds; 0 if that is borrowed.
  std::size_t borrowed = 0;  ///< The bytes that another library has lent it.
  bool is_image = false;
  bool reusable = false;  ///< Whether `capacity` is a size class of the pool.
  backend::ImageShape image{};

  // Its place in the pool.
  Links by_size;
  Links by_age;
  const Timeline* set_aside_for = nullptr;
};

/// A block that owns a back end's `Memory` or `Image`.
template <class Resource>
class BlockOf final : public Block {
 public:
  BlockOf(DeviceCore& owner, Resource resource, std::size_t bytes) : resource_(std::move(resource)) {
    device = &owner;
    handle = &resource_;
    capacity = bytes;
    if constexpr (requires { resource_.location(); }) location = resource_.location();
  }

 private:
  Resource resource_;
};

inline Block& block_of(BlockCore* core) noexcept { return static_cast<Block&>(*core); }

template <class Resource>
const Resource& resource_of(BlockCore* core) noexcept {
  return *static_cast<const Resource*>(block_of(core).handle);
}

inline std::uint64_t address_of(const Range& range) noexcept {
  return block_of(range.block).location.address + range.offset;
}

inline bool overlap(const Range& a, const Range& b) noexcept {
  return block_of(a.block).location.space == block_of(b.block).location.space &&
         address_of(a) < address_of(b) + b.size && address_of(b) < address_of(a) + a.size;
}

inline bool same_bytes(const Range& a, const Range& b) noexcept {
  return overlap(a, b) && address_of(a) == address_of(b) && a.size == b.size;
}

}  // namespace gputools::detail

#endif
