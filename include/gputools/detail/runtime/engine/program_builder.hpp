#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_PROGRAM_BUILDER_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_PROGRAM_BUILDER_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/cache/key.hpp>
#include <gputools/detail/runtime/cache/store.hpp>
#include <gputools/detail/runtime/engine/built_program.hpp>
#include <gputools/detail/runtime/engine/check.hpp>
#include <gputools/detail/runtime/engine/device_text.hpp>
#include <gputools/detail/runtime/engine/prepare.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/runtime/trace/current.hpp>

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail {

/// The half of a device that builds and loads programs, through the cache.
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
    if (!container.backend_name.empty() && container.backend_name != backend_name) {
      return twin_for(container.backend_name, may_move).load(given, false);
    }
    open_for("from_binary");
    const tracing::HostSpan span(tracing::Current::get(), "load", "binary");
    if (is_checking(true)) log({"check: a program from a binary runs unchecked"});
    if (!compiles(binary)) return hold(load_module(binary));
    CacheSlot slot(binary_key(toolchain(), given.code));
    const Held stored = find_or_lock(slot);
    return stored != nullptr ? stored : store(slot, hold(load_module(binary)));
  }

 protected:
  ~ProgramBuilder() = default;

  /// Opens the device if need be, which the calls below rely on. `call` names the user's call in messages.
  virtual void open_for(const char* call) = 0;
  virtual std::string toolchain() = 0;
  virtual std::unique_ptr<BuiltProgram> build_module(const backend::Source& source) = 0;
  virtual std::unique_ptr<BuiltProgram> load_module(const backend::Binary& binary) = 0;
  /// Whether the driver compiles `binary` to load it, so that the result is worth caching.
  [[nodiscard]] virtual bool compiles(const backend::Binary& binary) const = 0;
  /// Nothing if the back end has no checks.
  virtual std::optional<checks::Checked> with_checks(const backend::Source& source) = 0;

 private:
  using Held = std::shared_ptr<BuiltProgram>;

  DeviceCore& twin_for(std::string_view name, bool may_move) {
    try {
      return may_move ? twin(name) : no_twin(*this, name);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::unsupported) throw;
      fail_binary({"the bytes need the back end \"", name, "\", but ",
                   may_move ? error.what() : concat({"the device is ", device_text(*this)})});
    }
  }

  Held hold(std::unique_ptr<BuiltProgram> program) {
    // A driver's compiler registers exit handlers of its own on first use.
    if (!has_loaded_.exchange(true, std::memory_order_relaxed)) watch_process();
    return {program.release(), DeleteIfSafe()};
  }

  Held compile(const char* call, const backend::Source& source) {
    open_for(call);
    Held program = compile(source);
    if (is_checking(true)) {
      const std::string obstacle = add_checks(source, *program);
      if (!obstacle.empty()) log({"check: ", source.name, " runs unchecked, since ", obstacle});
    }
    return program;
  }

  /// Gives `program` a checked form to run, or says why it cannot. Its log and its binary stay as they are.
  [[gnu::cold]] std::string add_checks(const backend::Source& source, BuiltProgram& program) try {
    if (source.options.language != Language::opencl_c) return "it is not in OpenCL C";
    std::optional<checks::Checked> checked = with_checks(source);
    if (!checked) return "the back end has no checks";
    Held twin = compile(checked->source);
    const std::vector<std::string> names = twin->kernel_names();
    if (names.size() == 1 && names[0].starts_with(checks::macro_prefix)) {
      return concat({"it tests the driver's macro ", std::string_view(names[0]).substr(checks::macro_prefix.size())});
    }
    if (names != program.kernel_names()) return "the driver finds other kernels in it than the library does";
    program.run_as(std::move(twin), Legends::add(std::move(checked->legend)));
    return {};
  } catch (const BuildError& error) {
    return concat({"it does not build with checks:\n", error.log()});
  }

  Held compile(const backend::Source& source) {
    tracing::HostSpan span(tracing::Current::get(), "build", source.name);
    if (const std::string_view flag = flag_that_names_file(source.options); !flag.empty()) {
      log({"cache: off for ", source.name, ", since the flag ", flag, " may name a file"});
      return hold(build_module(source));
    }
    CacheSlot slot(source_key(toolchain(), source));
    Held stored = find_or_lock(slot);
    if (stored == nullptr) return store(slot, hold(build_module(source)));
    span.set_category("cache hit");
    return stored;
  }

  /// The program in `slot`. If that is null, the slot is locked for this thread to fill.
  Held find_or_lock(CacheSlot& slot) {
    if (Held program = find(slot)) return program;
    slot.lock();
    Held program = find(slot);
    if (program == nullptr) slot.note("miss", {});
    return program;
  }

  Held find(CacheSlot& slot) {
    const auto container = slot.find();
    if (!container) return nullptr;
    try {
      Held program = hold(load_module(container->binary()));
      program->from_cache = true;
      program->fingerprint = slot.fingerprint();
      slot.note("hit", {});
      return program;
    } catch (const Error& error) {
      if (error.code() == ErrorCode::device_lost) throw;
      slot.note("cannot use", error.what());
      return nullptr;
    }
  }

  static Held store(CacheSlot& slot, Held program) {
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

  std::atomic<bool> has_loaded_{false};
};

}  // namespace gputools::detail

#endif
