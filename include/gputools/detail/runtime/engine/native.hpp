#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_NATIVE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_NATIVE_HPP

// The engine's side of `native_handle` and `borrow`.

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/front/native.hpp>
#include <gputools/detail/runtime/engine/device_engine.hpp>

#include <cstddef>

namespace gputools::detail {

template <class B>
DeviceEngine<B>& engine_as(DeviceCore& device, const char* call) {
  if (device.backend_name != B::name) {
    fail(ErrorCode::unsupported, {call, ": expected the back end \"", B::name, "\", got ", device_text(device)});
  }
  return static_cast<DeviceEngine<B>&>(device);
}

template <class B>
typename B::DeviceHandle Native<B>::device(DeviceCore& device) {
  return B::handle_of(engine_as<B>(device, "native_handle").adapter());
}

template <class B>
typename B::QueueHandle Native<B>::queue(QueueCore& queue) {
  engine_as<B>(*queue.device, "native_handle");
  return static_cast<RunQueue<B>&>(queue).expose().handle();
}

template <class B>
typename B::MemoryHandle Native<B>::memory(const Range& range) {
  DeviceEngine<B>& engine = engine_as<B>(*range.block->device, "native_handle");
  if (range.size == 0) return {};
  engine.opened().roster.visit_mine(
      [&](RunQueue<B>& queue) { return block_of(range.block).history.add(queue, true), true; });
  return B::handle_of(resource_of<typename B::Memory>(range.block), range.offset);
}

template <class B>
Range Native<B>::borrow(QueueCore& queue, typename B::MemoryHandle memory, std::size_t count,
                        std::size_t element_size) {
  DeviceEngine<B>& engine = engine_as<B>(*queue.device, "borrow");
  if (count == 0) return {queue.allocate("borrow", 0, element_size), 0, 0};
  const std::size_t bytes = checked_bytes("borrow", count, element_size);
  return {static_cast<RunQueue<B>&>(queue).borrow(B::borrowed(engine.open("borrow").context, memory, bytes), bytes), 0,
          bytes};
}

}  // namespace gputools::detail

#endif
