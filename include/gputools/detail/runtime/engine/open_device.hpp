#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_OPEN_DEVICE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_OPEN_DEVICE_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/arguments.hpp>
#include <gputools/detail/runtime/engine/geometry.hpp>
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
#include <vector>

namespace gputools::detail {

inline std::size_t checked_bytes(const char* call, std::size_t count, std::size_t element_size) {
  if (count > backend::unlimited / 2 / element_size) {
    fail(ErrorCode::out_of_memory,
         {call, ": ", count, " elements of ", element_size, " bytes are more than any memory can hold"});
  }
  return count * element_size;
}

inline void check_image_shape(const backend::ImageShape& shape, const DeviceCore& device) {
  const backend::DeviceInfo& info = device.info;
  if (info.max_image2d[0] == 0) fail(ErrorCode::unsupported, {"create_image: ", device_text(device), " has no images"});
  if (shape.dimensions == 1) {
    fail(ErrorCode::invalid_argument,
         {"create_image: expected {width, height} or {width, height, depth}, got a width"});
  }
  const Sizes most = shape.dimensions == 2 ? Sizes{info.max_image2d[0], info.max_image2d[1], 1} : info.max_image3d;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (shape.extent[axis] == 0 || shape.extent[axis] > most[axis]) {
      fail(ErrorCode::invalid_argument, {"create_image: expected a ", std::array{"width", "height", "depth"}[axis],
                                         " of 1 to ", most[axis], ", got ", shape.extent[axis]});
    }
  }
}

/// A device whose context has been created: its memory, and the queues that no run holds.
template <class B>
class OpenDevice : Immovable {
 public:
  OpenDevice(DeviceCore& owner, const typename B::Adapter& adapter)
      : core(owner), context(adapter), transfers(context, owner.info) {
    empty_.device = &owner;
    read_settings();
  }

  /// A block with one reference, for `queue` to use at once.
  Block* allocate(const char* call, std::size_t bytes, const Timeline& queue) {
    if (bytes == 0) {
      retain(&empty_);
      return &empty_;
    }
    if (settings_seen_.load(std::memory_order_relaxed) != settings_revision.load(std::memory_order_relaxed)) {
      read_settings();
    }
    const std::size_t rounded = Pool::size_class(bytes);
    const bool pooled = rounded <= std::min(pool.bound(), core.info.limits.max_buffer_size);
    if (Block* block = pooled ? pool.take(rounded, queue) : nullptr) {
      block->references.store(1, std::memory_order_relaxed);
      return block;
    }
    return allocate_new(call, bytes, pooled ? rounded : 0);
  }

  Block* create_image(const backend::ImageShape& shape) {
    check_image_shape(shape, core);
    if constexpr (backend::HasImages<B>) {
      return with_room("create_image", shape.bytes(), [&](bool /*last_try*/) {
        Block* block = new BlockOf(core, context.create_image(shape), shape.bytes());
        block->image = shape;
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

  RunQueue<B>& take_queue() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) {
      queues_.reserve(queues_.size() + 1);
      idle_.reserve(queues_.capacity());
      queues_.push_back(std::make_unique<RunQueue<B>>(*this, queues_.size()));
      return *queues_.back();
    }
    RunQueue<B>& queue = *idle_.back();
    idle_.pop_back();
    return queue;
  }

  void put_queue(RunQueue<B>& queue) noexcept {
    const std::lock_guard lock(mutex_);
    idle_.push_back(&queue);
  }

  DeviceCore& core;
  typename B::Context context;
  Pool pool;
  typename Transfers<B>::Shared transfers;

 private:
  [[gnu::noinline]] void read_settings() {
    const unsigned revision = settings_revision.load(std::memory_order_acquire);
    pool.set_bound(current_settings().pool_size.value_or(std::min(core.info.memory / 4, std::size_t{4} << 30)));
    settings_seen_.store(revision, std::memory_order_relaxed);
  }

  /// `rounded` is the size class to ask for first, or 0.
  [[gnu::noinline]] Block* allocate_new(const char* call, std::size_t bytes, std::size_t rounded) {
    if (bytes > core.info.limits.max_buffer_size) {
      fail(ErrorCode::out_of_memory, {call, ": cannot allocate ", bytes, " bytes: the largest buffer on ",
                                      device_text(core), " has ", core.info.limits.max_buffer_size});
    }
    return with_room(call, bytes, [&](bool last_try) {
      const std::size_t capacity = rounded == 0 || last_try ? bytes : rounded;
      Block* block = new BlockOf(core, context.allocate(capacity), capacity);
      block->reusable = capacity == rounded;
      return block;
    });
  }

  /// Calls `create`, and again with an empty pool if memory is short. OpenCL drivers promise more than they have,
  /// so the library keeps count as well.
  template <class F>
  Block* with_room(const char* call, std::size_t bytes, F create) {
    for (const bool last_try : {false, true}) {
      if (last_try) pool.clear();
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
  std::vector<std::unique_ptr<RunQueue<B>>> queues_;
  std::vector<RunQueue<B>*> idle_;
};

}  // namespace gputools::detail

#endif
