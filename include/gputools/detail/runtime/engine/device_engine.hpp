#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_DEVICE_ENGINE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_DEVICE_ENGINE_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/cache/key.hpp>
#include <gputools/detail/runtime/cache/store.hpp>
#include <gputools/detail/runtime/engine/lane.hpp>
#include <gputools/detail/runtime/engine/loaded_program.hpp>
#include <gputools/detail/runtime/engine/open_device.hpp>
#include <gputools/detail/runtime/engine/prepare.hpp>
#include <gputools/detail/runtime/process.hpp>

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail {

/// Finds `device` on the back end `name`, or throws `unsupported`.
using TwinFinder = DeviceCore& (*)(const DeviceCore& device, std::string_view name);

[[noreturn]] inline DeviceCore& no_twin(const DeviceCore& device, std::string_view name) {
  fail(ErrorCode::unsupported, {device_text(device), " is not available through the back end \"", name, '"'});
}

/// A device of back end `B`: builds and loads its programs through the cache, and starts its runs.
template <class B>
class DeviceEngine final : public DeviceCore {
 public:
  DeviceEngine(typename B::Adapter adapter, TwinFinder find_twin)
      : adapter_(std::move(adapter)), find_twin_(find_twin) {
    info = adapter_.info;
    backend_name = B::name;
  }

  [[nodiscard]] const typename B::Adapter& adapter() const noexcept { return adapter_; }

  /// Creates the context on first need. If that fails, the next call tries again.
  OpenDevice<B>& open(const char* call) {
    OpenDevice<B>* device = open_.load(std::memory_order_acquire);
    if (device == nullptr) device = &open_first(call);
    device->check_usable(call);
    return *device;
  }

  std::shared_ptr<ProgramCore> build(std::string_view text, const BuildOptions& options) override {
    return compile("from_source", source_from_text(text, options));
  }

  std::shared_ptr<ProgramCore> build_file(const std::filesystem::path& path, const BuildOptions& options) override {
    return compile("from_file", source_from_file(path, options));
  }

  std::shared_ptr<ProgramCore> load(backend::Binary given, bool may_move) override {
    if (given.code.empty()) fail_binary({"there are no bytes"});
    Container container;
    backend::Binary binary = given;
    if (is_container(given.code)) {
      container = unpack(given.code);
      binary = container.binary();
    } else {
      const BinaryFormat format = format_of(given.code);
      check_lengths(format, given.code);
      container.backend_name = backend_for(format);
    }
    if (!container.backend_name.empty() && container.backend_name != B::name) {
      return twin_for(container.backend_name, may_move).load(given, false);
    }
    typename B::Context& context = open("from_binary").context;
    if constexpr (backend::HasJit<B>) {
      if (B::Context::compiles(binary)) {
        return cached(context, binary_key(context.toolchain(), given.code), [&] { return context.load(binary); });
      }
    }
    return hold(context.load(binary), false);
  }

  Frame& begin(const std::shared_ptr<ProgramCore>& program, bool own_lane) override {
    OpenDevice<B>& device = open(own_lane ? "run_async" : "run");
    Lane<B>* outer = own_lane ? nullptr : Lane<B>::current(*this);
    return (outer != nullptr ? *outer : device.take_lane()).begin(program);
  }

  std::shared_ptr<void> allocate_host(std::size_t count, std::size_t element_size) override {
    const std::size_t bytes = checked_bytes("HostBuffer", count, element_size);
    OpenDevice<B>& device = open("HostBuffer");
    return device.transfers.host_blocks.template allocate<B>(device.context, bytes);
  }

  void recycle(BlockCore* block) noexcept override {
    if (!may_release()) return DeleteIfSafe::keep(block);
    if (Lane<B>* lane = Lane<B>::current(*this)) lane->note_foreign_use(block_of(block));
    open_.load(std::memory_order_acquire)->pool.put(&block_of(block));
  }

  void trim() override {
    check_not_forked("trim");
    if (OpenDevice<B>* device = open_.load(std::memory_order_acquire)) device->pool.shrink_to(0);
  }

  DeviceCore& twin(std::string_view name) override { return name == B::name ? *this : find_twin_(*this, name); }

 private:
  [[gnu::noinline]] OpenDevice<B>& open_first(const char* call) {
    check_not_forked(call);
    const std::lock_guard lock(open_mutex_);
    if (open_.load(std::memory_order_relaxed) == nullptr) {
      open_.store(new OpenDevice<B>(*this, adapter_), std::memory_order_release);
      watch_process();
    }
    return *open_.load(std::memory_order_relaxed);
  }

  DeviceCore& twin_for(std::string_view name, bool may_move) {
    try {
      return may_move ? twin(name) : no_twin(*this, name);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::unsupported) throw;
      fail_binary({"the bytes need the back end \"", name, "\", but ",
                   may_move ? error.what() : concat({"the device is ", device_text(*this)})});
    }
  }

  std::shared_ptr<LoadedProgram<B>> hold(typename B::Module module, bool from_cache) {
    // A driver's compiler registers exit handlers of its own on first use.
    if (!has_loaded_.exchange(true, std::memory_order_relaxed)) watch_process();
    return {new LoadedProgram<B>(*this, std::move(module), from_cache), DeleteIfSafe()};
  }

  std::shared_ptr<ProgramCore> compile(const char* call, const backend::Source& source) {
    typename B::Context& context = open(call).context;
    return cached(context, source_key(context.toolchain(), source), [&] { return context.build(source); });
  }

  /// The program stored under `key`, or else what `make` returns, which is then stored.
  template <class F>
  std::shared_ptr<ProgramCore> cached(typename B::Context& context, std::string key, F make) {
    CacheSlot slot(std::move(key));
    if (auto program = load_stored(context, slot)) return program;
    slot.lock();
    if (auto program = load_stored(context, slot)) return program;
    slot.note("miss", {});
    auto program = hold(make(), false);
    try {
      if (!program->info().cacheable) {
        slot.note("did not store", "not every included file is known");
      } else if (slot.enabled()) {
        slot.store(program->info().dependencies, program->packed());
      }
    } catch (const Error& error) {
      slot.note("did not store", error.what());
    }
    return program;
  }

  std::shared_ptr<ProgramCore> load_stored(typename B::Context& context, CacheSlot& slot) {
    const auto container = slot.find();
    if (!container) return nullptr;
    try {
      auto program = hold(context.load(container->binary()), true);
      slot.note("hit", {});
      return program;
    } catch (const Error& error) {
      if (error.code() == ErrorCode::device_lost) throw;
      slot.note("cannot use", error.what());
      return nullptr;
    }
  }

  typename B::Adapter adapter_;
  TwinFinder find_twin_;
  std::mutex open_mutex_;
  std::atomic<OpenDevice<B>*> open_{nullptr};
  std::atomic<bool> has_loaded_{false};
};

}  // namespace gputools::detail

#endif
