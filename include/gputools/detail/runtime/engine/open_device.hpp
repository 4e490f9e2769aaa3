#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_OPEN_DEVICE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_OPEN_DEVICE_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/arguments.hpp>
#include <gputools/detail/runtime/engine/geometry.hpp>
#include <gputools/detail/runtime/engine/roster.hpp>
#include <gputools/detail/runtime/memory/block.hpp>
#include <gputools/detail/runtime/memory/pool.hpp>
#include <gputools/detail/runtime/memory/transfers.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>

namespace gputools::detail {

inline std::size_t checked_bytes(const char* call, std::size_t count, std::size_t element_size) {
  if (count > backend::unlimited / 2 / element_size) {
    fail(ErrorCode::out_of_memory,
         {call, ": ", count, " elements of ", element_size, " bytes are more than any memory can hold"});
  }
  return count * element_size;
}

inline Sizes largest_image(const backend::DeviceInfo& info, backend::ParameterKind kind) {
  using Kind = backend::ParameterKind;
  switch (kind) {
    case Kind::image1d: return {info.max_image_array[0], 1, 1};
    case Kind::image1d_buffer: return {info.max_buffer_image, 1, 1};
    case Kind::image1d_array: return {info.max_image_array[0], info.max_image_array[2], 1};
    case Kind::image2d: return {info.max_image2d[0], info.max_image2d[1], 1};
    case Kind::image2d_array: return info.max_image_array;
    default: return info.max_image3d;
  }
}

inline void check_image_shape(const backend::ImageShape& shape, const DeviceCore& device) {
  const Sizes most = largest_image(device.info, shape.kind());
  if (most[0] == 0) {
    fail(ErrorCode::unsupported, {"create_image: ", device_text(device), " has no images",
                                  device.info.max_image2d[0] == 0 ? "" : " of this kind"});
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (shape.extent[axis] != 0 && shape.extent[axis] <= most[axis]) continue;
    const bool is_layers = shape.is_array && axis + 1 == shape.dimensions;
    fail(ErrorCode::invalid_argument,
         {"create_image: expected a ", is_layers ? "number of layers" : std::array{"width", "height", "depth"}[axis],
          " of 1 to ", most[axis], ", got ", shape.extent[axis]});
  }
}

/// A device whose context has been created: its memory and its queues.
template <class B>
class OpenDevice : Immovable {
 public:
  OpenDevice(DeviceCore& owner, const typename B::Adapter& adapter)
      : core(owner), context(adapter), transfers(context, owner.info), roster(*this) {
    empty_.device = &owner;
    read_settings();
  }

  /// Only for a plugin that is being unloaded.
  ~OpenDevice() {
    roster.close();
    core.algorithms.reset();
    pool.clear();
  }

  /// A block with one reference that needs nothing from the driver, or null.
  Block* reuse(std::size_t bytes, const Timeline& queue) {
    if (bytes == 0) {
      retain(&empty_);
      return &empty_;
    }
    if (settings_seen_.load(std::memory_order_relaxed) != settings_revision.load(std::memory_order_relaxed)) {
      read_settings();
    }
    const std::size_t rounded = pooled_size(bytes);
    Block* block = rounded != 0 ? pool.take(rounded, queue) : nullptr;
    if (block != nullptr) block->references.store(1, std::memory_order_relaxed);
    return block;
  }

  /// A new block with one reference.
  [[gnu::noinline]] Block* allocate(const char* call, std::size_t bytes) {
    if (bytes > core.info.limits.max_buffer_size) {
      fail(ErrorCode::out_of_memory, {call, ": cannot allocate ", bytes, " bytes: the largest buffer on ",
                                      device_text(core), " has ", core.info.limits.max_buffer_size});
    }
    const std::size_t rounded = pooled_size(bytes);
    return with_room(call, bytes, [&](bool last_try) {
      const std::size_t capacity = rounded == 0 || last_try ? bytes : rounded;
      Block* block = new BlockOf(core, context.allocate(capacity), capacity);
      block->reusable = capacity == rounded;
      return block;
    });
  }

  Block* create_image(const backend::ImageShape& shape) {
    check_image_shape(shape, core);
    if constexpr (backend::HasImages<B>) {
      return with_room("create_image", shape.bytes(), [&](bool /*last_try*/) {
        Block* block = new BlockOf(core, context.create_image(shape), shape.bytes());
        block->image = shape;
        block->is_image = true;
        return block;
      });
    } else {
      fail(ErrorCode::unsupported, {"create_image: the back end ", B::name, " has no images"});
    }
  }

  void check_usable(const char* call) const {
    check_not_forked(call);
    if (lost_.load(std::memory_order_acquire)) {
      fail(ErrorCode::device_lost, {call, ": the device was lost earlier: ", why_lost_});
    }
  }

  void note(const Error& error) {
    const std::lock_guard lock(mutex_);
    if (error.code() != ErrorCode::device_lost || lost_.load(std::memory_order_relaxed)) return;
    why_lost_ = error.what();
    lost_.store(true, std::memory_order_release);
  }

  DeviceCore& core;
  typename B::Context context;
  Pool pool;
  typename Transfers<B>::Shared transfers;
  Roster<B> roster;
  std::atomic<std::size_t> exposed_queues{0};  ///< How many the user has the native handles of.

 private:
  [[gnu::noinline]] void read_settings() {
    const unsigned revision = settings_revision.load(std::memory_order_acquire);
    pool.set_bound(current_settings().pool_size.value_or(std::min(core.info.memory / 4, std::size_t{4} << 30)));
    settings_seen_.store(revision, std::memory_order_relaxed);
  }

  /// The size class of `bytes`, or 0 if the pool would not keep such a block.
  [[nodiscard]] std::size_t pooled_size(std::size_t bytes) const noexcept {
    const std::size_t rounded = Pool::size_class(bytes);
    return rounded <= std::min(pool.bound(), core.info.limits.max_buffer_size) ? rounded : 0;
  }

  /// Calls `create`, and again with an empty pool if memory is short. OpenCL drivers promise more than they have,
  /// so the library keeps count as well.
  template <class F>
  Block* with_room(const char* call, std::size_t bytes, F create) {
    for (const bool last_try : {false, true}) {
      if (last_try) {
        roster.reclaim(backend::unlimited);
        pool.clear();
      }
      try {
        if (pool.held() + bytes <= core.info.memory) return pool.adopt(create(last_try));
      } catch (const Error& error) {
        if (error.code() != ErrorCode::out_of_memory) throw;
      }
    }
    fail(ErrorCode::out_of_memory, {call, ": cannot allocate ", bytes, " bytes on ", device_text(core), ": it has ",
                                    core.info.memory, ", and this process's buffers hold ", pool.held()});
  }

  Block empty_;  ///< Shared by all buffers of length zero. Its first reference is never dropped.
  std::atomic<unsigned> settings_seen_{0};
  std::atomic<bool> lost_{false};
  std::string why_lost_;
  std::mutex mutex_;
};

}  // namespace gputools::detail

#endif
