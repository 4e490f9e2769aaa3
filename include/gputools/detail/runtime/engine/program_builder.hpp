#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_PROGRAM_BUILDER_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_PROGRAM_BUILDER_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/cache/key.hpp>
#include <gputools/detail/runtime/cache/store.hpp>
#include <gputools/detail/runtime/engine/check.hpp>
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
#include <vector>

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
    if (is_checking(true)) log({"check: a program from a binary runs unchecked"});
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
    std::shared_ptr<ProgramCore> program = compile(context, source);
    if (is_checking(true)) {
      const std::string obstacle = add_checks(context, source, static_cast<LoadedProgram<B>&>(*program));
      if (!obstacle.empty()) log({"check: ", source.name, " runs unchecked, since ", obstacle});
    }
    return program;
  }

  /// Gives `program` a checked form to run, or says why it cannot. Its log and its binary stay as they are.
  [[gnu::cold]] std::string add_checks(typename B::Context& context, const backend::Source& source,
                                       LoadedProgram<B>& program) {
    if (source.options.language != Language::opencl_c) return "it is not in OpenCL C";
    if constexpr (HasChecks<B>) {
      try {
        checks::Checked checked = context.with_checks(source);
        const auto twin = std::static_pointer_cast<LoadedProgram<B>>(compile(context, checked.source));
        const std::vector<std::string> names = twin->kernel_names();
        if (names.size() == 1 && names[0].starts_with(checks::macro_prefix)) {
          return concat({"it tests the driver's macro ", names[0].substr(checks::macro_prefix.size())});
        }
        if (names != program.kernel_names()) return "the driver finds other kernels in it than the library does";
        program.run_as(twin, Legends::add(std::move(checked.legend)));
        return {};
      } catch (const BuildError& error) {
        return concat({"it does not build with checks:\n", error.log()});
      }
    } else {
      return "the back end has no checks";
    }
  }

  std::shared_ptr<ProgramCore> compile(typename B::Context& context, const backend::Source& source) {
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
