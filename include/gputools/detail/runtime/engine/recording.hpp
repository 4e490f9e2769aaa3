#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_RECORDING_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_RECORDING_HPP

#include <gputools/backend/command.hpp>
#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/command.hpp>
#include <gputools/detail/runtime/engine/fault_watch.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/table.hpp>
#include <gputools/settings.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

namespace gputools::detail {

/// What one `record` was given: commands with their values frozen, the scripts that it replayed, and all that they
/// refer to. It shares those scripts rather than copy them, so a graph of graphs costs only what it adds.
class Script : Immovable {
 public:
  struct Inner {
    std::size_t position;  ///< How many of `commands` come before it.
    std::shared_ptr<const Script> script;
  };

  Script() = default;

  /// Holds on to the inner scripts of those that it frees, since a long chain would overflow the stack by recursion.
  ~Script() {
    for (const auto& use : uses) release<AnyBackend>(use.key);
    while (!inner.empty()) {
      const std::shared_ptr<const Script> last = std::move(inner.back().script);
      inner.pop_back();
      if (last.use_count() == 1) inner.append(last->inner.begin(), last->inner.end());
    }
  }

  void add(Command command) {
    command.pattern = freeze(command.pattern);
    const auto given = command.launch.arguments;
    auto& arguments = argument_lists_.emplace_back(given.data(), given.data() + given.size());
    for (backend::Argument& argument : arguments) {
      if (argument.kind == backend::ParameterKind::value || argument.kind == backend::ParameterKind::sampler) {
        argument.data = freeze({static_cast<const std::byte*>(argument.data), argument.size}).data();
      }
    }
    command.launch.arguments = arguments;
    commands.push_back(command);
  }

  void add(const std::shared_ptr<const Script>& script) {
    if (!script->commands.empty() || !script->inner.empty()) inner.push_back({commands.size(), script});
  }

  [[gnu::noinline]] void use(BlockCore* block, bool writes) {
    if (uses.insert(block)) retain(block);
    uses[block] |= writes;
  }

  List<Command> commands;
  List<Inner> inner;
  Table<BlockCore*, bool> uses;  ///< Each block of `commands`, and whether it is written.
  List<std::shared_ptr<void>> owners;
  FaultWatch faults;
  std::shared_ptr<FaultRecord> check_record;  ///< Where its checked kernels report.

 private:
  std::span<const std::byte> freeze(std::span<const std::byte> bytes) {
    return bytes.empty() ? bytes : values_.emplace_back(bytes.begin(), bytes.end());
  }

  List<std::vector<std::byte>> values_;
  List<List<backend::Argument>> argument_lists_;
};

/// What a Graph holds: a script, and the flat form that a queue replays.
struct Recording : Immovable {
  Recording(DeviceCore& owner, std::shared_ptr<const Script> recorded) : device(owner), script(std::move(recorded)) {}

  /// Fills the members below, once.
  template <class B>
  void prepare([[maybe_unused]] typename B::Context& context) {
    if (prepared_.load(std::memory_order_acquire)) return;
    const std::lock_guard lock(mutex);
    if (prepared_.load(std::memory_order_relaxed)) return;
    flatten();
    if constexpr (backend::HasGraphs<B>) {
      if (!commands.empty()) make_native<B>(context);
    }
    prepared_.store(true, std::memory_order_release);
  }

  DeviceCore& device;
  std::shared_ptr<const Script> script;
  std::mutex mutex;  ///< Held to prepare it, and to launch `native`.

  List<const Command*> commands;
  Table<BlockCore*, bool> uses;
  Table<const Symbols*> symbols;  ///< Those of each program that it launches, which may grow after it is recorded.
  FaultWatch faults;
  std::shared_ptr<void> native;  ///< The back end's `Graph`, if it made one.

 private:
  void flatten() {
    struct Place {
      const Script* script;
      std::size_t command = 0;
      std::size_t inner = 0;
    };
    commands.clear();
    for (List<Place> stack{{script.get()}}; !stack.empty();) {
      Place& place = stack.back();
      const Script& part = *place.script;
      const bool more = place.inner < part.inner.size();
      const std::size_t end = more ? part.inner[place.inner].position : part.commands.size();
      while (place.command < end) commands.push_back(&part.commands[place.command++]);
      if (more) {
        stack.push_back({part.inner[place.inner++].script.get()});
        continue;
      }
      for (const auto& use : part.uses) uses[use.key] |= use.value;
      faults.add(part.faults);
      stack.pop_back();
    }
    for (const Command* command : commands) {
      if (command->kind == Command::Kind::launch) symbols.insert(command->kernel->symbols);
    }
  }

  /// Uses a queue of its own, since another thread may wait for a run's queue at any time.
  template <class B>
  void make_native(typename B::Context& context) {
    try {
      typename B::Queue scratch(context);
      scratch.begin_capture();
      for (const Command* command : commands) perform<B>(scratch, *command);
      native = std::shared_ptr<void>(new typename B::Graph(scratch.end_capture()), DeleteIfSafe());
    } catch (const Error& error) {
      if (error.code() == ErrorCode::device_lost) throw;
      log({"a graph will be replayed command by command: ", error.what()});
    }
  }

  std::atomic<bool> prepared_{false};
};

/// Whether `owner` is among the last few of `owners`. It keeps a loop from making such a list grow.
inline bool is_recent(std::span<const std::shared_ptr<void>> owners, const void* owner) noexcept {
  for (std::size_t back = 1; back <= 16 && back <= owners.size(); ++back) {
    if (owners[owners.size() - back].get() == owner) return true;
  }
  return false;
}

}  // namespace gputools::detail

#endif
