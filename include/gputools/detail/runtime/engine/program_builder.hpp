#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_PROGRAM_BUILDER_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_PROGRAM_BUILDER_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/cache/key.hpp>
#include <gputools/detail/runtime/cache/store.hpp>
#include <gputools/detail/runtime/engine/device_text.hpp>
#include <gputools/detail/runtime/engine/loaded_program.hpp>
#include <gputools/detail/runtime/engine/prepare.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/runtime/trace/current.hpp>

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail {

/// The half of a device that builds and loads programs, through the cache.
template <class B>
class ProgramBuilder : public DeviceCore {
 public:
  std::shared_ptr<ProgramCore> build(std::string_view text, const BuildOptions& options) final {
    return compile("from_source", source_from_text(text, options));
  }

  std::shared_ptr<ProgramCore> build_file(const std::filesystem::path& path, const BuildOptions& options) final {
    return compile("from_file", source_from_file(path, options));
  }

  std::shared_ptr<ProgramCore> load(backend::Binary given, bool may_move) final {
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
    typename B::Context& context = context_for("from_binary");
    const tracing::HostSpan span(tracing::Current::get(), "load", "binary");
    if constexpr (backend::HasJit<B>) {
      if (B::Context::compiles(binary)) {
        return cached(context, binary_key(context.toolchain(), given.code), [&] { return context.load(binary); });
      }
    }
    return hold(context.load(binary), false);
  }

 protected:
  ~ProgramBuilder() = default;

  /// Opens the device if need be. `call` names the user's call in messages.
  virtual typename B::Context& context_for(const char* call) = 0;

 private:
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
    typename B::Context& context = context_for(call);
    tracing::HostSpan span(tracing::Current::get(), "build", source.name);
    if (const std::string_view flag = flag_that_names_file(source.options); !flag.empty()) {
      log({"cache: off for ", source.name, ", since the flag ", flag, " may name a file"});
      return hold(context.build(source), false);
    }
    auto program = cached(context, source_key(context.toolchain(), source), [&] { return context.build(source); });
    if (program->from_cache) span.set_category("cache hit");
    return program;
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
        slot.store(program->info().dependencies, program->packed_for_cache());
        program->fingerprint = slot.fingerprint();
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
      program->fingerprint = slot.fingerprint();
      slot.note("hit", {});
      return program;
    } catch (const Error& error) {
      if (error.code() == ErrorCode::device_lost) throw;
      slot.note("cannot use", error.what());
      return nullptr;
    }
  }

  std::atomic<bool> has_loaded_{false};
};

}  // namespace gputools::detail

#endif
