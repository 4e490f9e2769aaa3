#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_DEVICE_ENGINE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_DEVICE_ENGINE_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/loaded_program.hpp>
#include <gputools/detail/runtime/engine/open_device.hpp>
#include <gputools/detail/runtime/engine/program_builder.hpp>
#include <gputools/detail/runtime/engine/run_queue.hpp>
#include <gputools/detail/runtime/process.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail {

/// Finds `device` on the back end `name`, or throws `unsupported`.
using TwinFinder = DeviceCore& (*)(const DeviceCore& device, std::string_view name);

/// A device of back end `B`: opens it on first need, and starts its runs. ProgramBuilder makes its programs.
template <class B>
class DeviceEngine final : public ProgramBuilder {
 public:
  DeviceEngine(typename B::Adapter adapter, TwinFinder find_twin)
      : adapter_(std::move(adapter)), find_twin_(find_twin) {
    info = adapter_.info;
    backend_name = B::name;
    static std::atomic<std::size_t> count{0};
    ordinal = count++;
  }

  [[nodiscard]] const typename B::Adapter& adapter() const noexcept { return adapter_; }

  /// Creates the context on first need. If that fails, the next call tries again.
  OpenDevice<B>& open(const char* call) {
    OpenDevice<B>* device = open_.load(std::memory_order_acquire);
    if (device == nullptr) device = &open_first(call);
    device->check_usable(call);
    return *device;
  }

  /// For callers that hold one of its blocks.
  [[nodiscard]] OpenDevice<B>& opened() const noexcept { return *open_.load(std::memory_order_acquire); }

  Frame& begin(const std::shared_ptr<ProgramCore>& program, bool own_queue) override {
    return open(own_queue ? "run_async" : "run").roster.take(own_queue).begin(program);
  }

  std::shared_ptr<void> allocate_host(std::size_t count, std::size_t element_size) override {
    const std::size_t bytes = checked_bytes("HostBuffer", count, element_size);
    OpenDevice<B>& device = open("HostBuffer");
    return device.transfers.host_blocks.template allocate<B>(device.context, bytes);
  }

  void recycle(BlockCore* block) noexcept override {
    if (!may_release()) return DeleteIfSafe::keep(block);
    OpenDevice<B>& device = opened();
    if (device.exposed_queues.load(std::memory_order_relaxed) != 0) {
      device.roster.visit_mine([block](RunQueue<B>& queue) { return queue.note_foreign_use(block_of(block)), false; });
    }
    device.pool.put(&block_of(block));
  }

  void trim() override {
    check_not_forked("trim");
    if (OpenDevice<B>* device = open_.load(std::memory_order_acquire)) {
      device->roster.reclaim(backend::unlimited);
      device->pool.shrink_to(0);
    }
  }

  std::optional<std::size_t> free_memory() override {
    if constexpr (backend::HasFreeMemory<B>) return open("free_memory").context.free_memory();
    return std::nullopt;
  }

  [[nodiscard]] bool supports([[maybe_unused]] std::string_view extension) const override {
    check_not_forked("supports");
    if constexpr (backend::HasExtensions<B>) return !extension.empty() && adapter_.supports(extension);
    return false;
  }

  DeviceCore& twin(std::string_view name) override { return name == B::name ? *this : find_twin_(*this, name); }

 private:
  void open_for(const char* call) override { open(call); }

  std::string toolchain() override { return opened().context.toolchain(); }

  std::unique_ptr<BuiltProgram> build_module(const backend::Source& source) override {
    return std::unique_ptr<BuiltProgram>(new LoadedProgram<B>(*this, opened().context.build(source)));
  }

  std::unique_ptr<BuiltProgram> load_module(const backend::Binary& binary) override {
    return std::unique_ptr<BuiltProgram>(new LoadedProgram<B>(*this, opened().context.load(binary)));
  }

  [[nodiscard]] bool compiles([[maybe_unused]] const backend::Binary& binary) const override {
    if constexpr (backend::HasJit<B>) return B::Context::compiles(binary);
    return false;
  }

  std::optional<checks::Checked> with_checks([[maybe_unused]] const backend::Source& source) override {
    if constexpr (HasChecks<B>) return opened().context.with_checks(source);
    return std::nullopt;
  }

  [[gnu::noinline]] OpenDevice<B>& open_first(const char* call) {
    check_not_forked(call);
    const std::lock_guard lock(open_mutex_);
    if (open_.load(std::memory_order_relaxed) == nullptr) {
      open_.store(lasting(new OpenDevice<B>(*this, adapter_)), std::memory_order_release);
      watch_process();
    }
    return *open_.load(std::memory_order_relaxed);
  }

  typename B::Adapter adapter_;
  TwinFinder find_twin_;
  std::mutex open_mutex_;
  std::atomic<OpenDevice<B>*> open_{nullptr};
};

}  // namespace gputools::detail

#endif
