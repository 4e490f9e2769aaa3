#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_NATIVE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_NATIVE_HPP

// From the public handles to the objects of back end `B`, for `native_handle` and `borrow`.

#include <gputools/buffer.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/device_engine.hpp>
#include <gputools/device.hpp>
#include <gputools/scope.hpp>

#include <cstddef>
#include <utility>

namespace gputools::detail {

template <class B>
DeviceEngine<B>& engine_as(DeviceCore& device, const char* call) {
  if (device.backend_name != B::name) {
    fail(ErrorCode::unsupported, {call, ": expected the back end \"", B::name, "\", got ", device_text(device)});
  }
  return static_cast<DeviceEngine<B>&>(device);
}

template <class B, class Held>
const typename B::Adapter& native_adapter(const BasicDevice<Held>& device) {
  return engine_as<B>(engine_of(device, "native_handle"), "native_handle").adapter();
}

template <class B, class Held>
Lane<B>& lane_as(const BasicScope<Held>& scope, const char* call) {
  LaneCore& lane = Access::state(scope).lane(call, "scope");
  engine_as<B>(*lane.device, call);
  return static_cast<Lane<B>&>(lane);
}

/// Null for an empty slice. Inside a run, the slice counts as written by it.
template <class B, class T, class Held>
const typename B::Memory* native_memory(const Slice<T, Held>& slice) {
  const Range range = range_of("native_handle", slice);
  const DeviceEngine<B>& engine = engine_as<B>(*range.block->device, "native_handle");
  if (range.size == 0) return nullptr;
  if (Lane<B>* lane = Lane<B>::current(engine)) block_of(range.block).use(*lane, true);
  return &resource_of<typename B::Memory>(range.block);
}

/// `wrap(context, bytes)` checks the other library's memory, and returns it as a `Memory` that frees nothing.
template <class B, class T, class Held, class F>
Slice<T, Held> borrow(const BasicScope<Held>& scope, std::size_t count, F wrap) {
  Lane<B>& lane = lane_as<B>(scope, "borrow");
  if (count == 0) return scope.template create_buffer<T>(0);
  const std::size_t bytes = checked_bytes("borrow", count, sizeof(T));
  typename B::Context& context = engine_as<B>(*lane.device, "borrow").open("borrow").context;
  return Access::make<Slice<T, Held>>(SliceState<Held>{BlockRef<Held>(lane.borrow(wrap(context, bytes))), 0, bytes});
}

}  // namespace gputools::detail

#endif
