#ifndef GPUTOOLS_BACKEND_BACKEND_HPP
#define GPUTOOLS_BACKEND_BACKEND_HPP

#include <gputools/backend/binary.hpp>
#include <gputools/backend/command.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/device_info.hpp>

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gputools {

/// The default back end, which stands for any other and chooses at run time.
struct AnyBackend {};

namespace detail {

/// Whether `B` is the library's own. With `gputools::compiled` such a type does not show its members.
template <class B>
inline constexpr bool is_built_in = std::same_as<B, AnyBackend>;

}  // namespace detail

namespace backend {

/// Lists devices, and opens them.
template <class B>
concept HasDevices = requires(std::string& problems, const typename B::Adapter& adapter) {
  { B::name } -> std::convertible_to<std::string_view>;
  { B::adapters(problems) } -> std::same_as<std::vector<typename B::Adapter>>;
  { adapter.info } -> std::convertible_to<DeviceInfo>;
  requires std::constructible_from<typename B::Context, const typename B::Adapter&>;
};

/// Compiles and loads programs.
template <class B>
concept HasModules = requires(typename B::Context& context, const typename B::Module& module, const Source& source,
                              const Binary& binary, const KernelSignature& kernel) {
  { context.toolchain() } -> std::convertible_to<std::string>;
  { context.build(source) } -> std::same_as<typename B::Module>;
  { context.load(binary) } -> std::same_as<typename B::Module>;
  { module.info() } -> std::convertible_to<const ModuleInfo&>;
  { module.code() } -> std::convertible_to<std::string>;
  { module.function(kernel) } -> std::same_as<typename B::Function>;
  { module.function(kernel).limits() } -> std::convertible_to<KernelLimits>;
};

/// Allocates memory, and queues work on it in order.
template <class B>
concept HasQueues = requires(typename B::Context& context, typename B::Queue& queue, typename B::Event& event,
                             const typename B::Memory& memory, typename B::Function& function, const Launch& launch,
                             std::size_t bytes, std::span<const std::byte> in, std::span<std::byte> out) {
  requires std::constructible_from<typename B::Queue, typename B::Context&>;
  requires std::constructible_from<typename B::Event, typename B::Context&>;
  { context.allocate(bytes) } -> std::same_as<typename B::Memory>;
  queue.write(memory, bytes, in);
  queue.read(memory, bytes, out);
  queue.fill(memory, bytes, bytes, in);
  queue.copy(memory, bytes, memory, bytes, bytes);
  queue.launch(function, launch);
  queue.signal(event);
  queue.wait_for(event);
  queue.wait();
  { event.done() } -> std::same_as<bool>;
};

}  // namespace backend

/// AnyBackend, or a type that supplies devices, modules, queues, events and raw memory.
/// `docs/backends.md` says what each call must do, and which further calls are optional.
template <class B>
concept Backend = detail::is_built_in<B> || (backend::HasDevices<B> && backend::HasModules<B> && backend::HasQueues<B>);

}  // namespace gputools

#endif
