#ifndef GPUTOOLS_BACKEND_OPTIONAL_HPP
#define GPUTOOLS_BACKEND_OPTIONAL_HPP

// What a back end may leave out. The library then does without, or does it another way.

#include <gputools/backend/backend.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gputools::backend {

/// Has host memory that it copies without waiting. Without it, nothing is staged and HostBuffer is ordinary memory.
template <class B>
concept HasHostMemory = requires(typename B::Context& context, typename B::Queue& queue, typename B::Event* done,
                                 const typename B::Memory& memory, std::size_t bytes, std::span<std::byte> host) {
  { context.allocate_host(bytes) } -> std::same_as<typename B::HostMemory>;
  { context.allocate_host(bytes).data() } -> std::same_as<std::byte*>;
  queue.write_async(memory, bytes, host, done);
  queue.read_async(memory, bytes, host, done);
  done->wait();
};

/// Can make a kernel do the work of `write_async` and `read_async`. `copy_by_kernel` asks for that or ends it, and says
/// whether a kernel will. Without it, the device's copy engine moves every staged chunk.
template <class B>
concept HasCopyKernel = requires(typename B::Queue& queue, bool wanted) {
  { queue.copy_by_kernel(wanted) } -> std::same_as<bool>;
};

/// May have memory that the host can read and write in place while no work uses it. `host_address()` is null for any
/// other.
template <class B>
concept HasSharedMemory = requires(const typename B::Memory& memory) {
  { memory.host_address() } -> std::same_as<std::byte*>;
};

/// Has images. Without it, `create_image` is `unsupported`.
template <class B>
concept HasImages = requires(typename B::Context& context, typename B::Queue& queue, const typename B::Memory& memory,
                             const typename B::Image& image, const ImageShape& shape, std::size_t bytes) {
  { context.create_image(shape) } -> std::same_as<typename B::Image>;
  queue.copy_to_image(memory, bytes, image, shape);
  queue.copy_from_image(memory, bytes, image, shape);
};

/// Turns the work given to a queue into one launch. Without it, a replay queues each command again.
template <class B>
concept HasGraphs = requires(typename B::Queue& queue, typename B::Graph& graph) {
  queue.begin_capture();
  { queue.end_capture() } -> std::same_as<typename B::Graph>;
  queue.launch(graph);
};

/// Copies a box as one command. `write_box` returns once the host's bytes may be reused, and `read_box` once they have
/// arrived. Without it, each row is a command.
template <class B>
concept HasBoxCopies =
    requires(typename B::Queue& queue, const typename B::Memory& memory, const BoxCopy& box, std::byte* host) {
      queue.copy_box(memory, memory, box);
      queue.write_box(host, memory, box);
      queue.read_box(memory, host, box);
    };

/// Copies between two of its devices, on the queue of either. Without it, such a copy passes through the host.
template <class B>
concept HasPeerCopies =
    requires(typename B::Queue& queue, typename B::Context& context, const typename B::Memory& memory,
             std::size_t bytes) { queue.copy_between(context, memory, bytes, context, memory, bytes, bytes); };

/// May know how much memory is free. Without it, `Device::free_memory` is empty.
template <class B>
concept HasFreeMemory = requires(typename B::Context& context) {
  { context.free_memory() } -> std::same_as<std::optional<std::size_t>>;
};

/// Says which extensions of OpenCL C work. Without it, `Device::supports` is always false.
template <class B>
concept HasExtensions = requires(const typename B::Adapter& adapter, std::string_view name) {
  { adapter.supports(name) } -> std::same_as<bool>;
};

/// Times work on the device. Without it, `Scope::time` reads the host's clock.
template <class B>
concept HasTimers = requires(typename B::Queue& queue, typename B::Timer& timer) {
  { queue.start_timer() } -> std::same_as<typename B::Timer>;
  { queue.stop_timer(timer) } -> std::same_as<double>;
};

/// Says when the device did the work that was queued between `start` and `stop`; `read` gives nothing until that work
/// has finished, unless it is told to wait. Without it, a trace shows when the work was queued.
template <class B>
concept HasStopwatch =
    requires(typename B::Queue& queue, typename B::Stopwatch& watch, typename B::Stopwatch::Lap& lap) {
      requires std::constructible_from<typename B::Stopwatch, decltype(queue)>;
      { watch.new_lap() } -> std::same_as<typename B::Stopwatch::Lap>;
      watch.start(lap);
      watch.stop(lap);
      { watch.read(lap, true) } -> std::same_as<std::optional<Interval>>;
    };

/// Must be made current on a thread, for the user's own driver calls inside a closure.
template <class B>
concept HasBinding = requires(typename B::Context& context) {
  context.bind();
  context.unbind();
};

/// Lets any thread call `queue.signal`, while another uses that queue. Without it, a run that must follow the open run
/// of another thread waits for that on the host.
template <class B>
concept HasSharedSignals = requires { requires B::Queue::shared_signals; };

/// Compiles some binaries when it loads them, so that the result is worth caching.
template <class B>
concept HasJit = requires(const Binary& binary) {
  { B::Context::compiles(binary) } -> std::same_as<bool>;
};

/// Finds a program's variables by name. Without it, `Scope::symbol` is `unsupported`.
template <class B>
concept HasVariables = requires(const typename B::Module& module, const std::string& name) {
  { *module.variable(name) } -> std::convertible_to<Variable<typename B::Memory>>;
};

/// Can run all of a launch's groups at the same time, and says how many fit. Without it, `cooperative` is
/// `unsupported`.
template <class B>
concept HasCooperativeLaunches =
    requires(typename B::Function& function, std::size_t group_size, std::size_t local_bytes) {
      { function.resident_groups(group_size, local_bytes) } -> std::same_as<std::size_t>;
    };

/// Has something cheaper than a module's code to keep in the cache, which its `load` takes too.
template <class B>
concept HasCacheForm = requires(const typename B::Module& module) {
  { module.code_to_cache() } -> std::convertible_to<std::string>;
};

}  // namespace gputools::backend

#endif
