#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_RUN_QUEUE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_RUN_QUEUE_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/arguments.hpp>
#include <gputools/detail/runtime/engine/check.hpp>
#include <gputools/detail/runtime/engine/geometry.hpp>
#include <gputools/detail/runtime/engine/loaded_program.hpp>
#include <gputools/detail/runtime/engine/queue_copies.hpp>
#include <gputools/detail/runtime/engine/recording.hpp>
#include <gputools/detail/runtime/memory/write_watcher.hpp>
#include <gputools/detail/support/list.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>

namespace gputools::detail {

/// The queue behind a Scope. It adds kernels, graphs and timers to its bases, of which each has one job: QueueCopies,
/// QueueMemory, QueueRuns and QueueState.
template <class B>
class RunQueue final : public QueueCopies<B> {
 public:
  RunQueue(OpenDevice<B>& open, std::size_t index) : QueueCopies<B>(open, index), binder_(open.core) {}

  KernelCore* find_kernel(ProgramCore& program, std::string_view name) override {
    enter("create_kernel");
    check_owner("create_kernel", *program.device, "program");
    return &static_cast<BuiltProgram&>(program).kernel(name);
  }

  Range find_symbol(ProgramCore& program, std::string_view name, std::size_t element_size,
                    std::size_t alignment) override {
    enter("symbol");
    check_owner("symbol", *program.device, "program");
    const Range range = static_cast<LoadedProgram<B>&>(program).symbol(name);
    if (range.size % element_size != 0 || address_of(range) % alignment != 0) {
      fail(ErrorCode::invalid_argument, {"symbol: \"", name, "\" has ", range.size,
                                         " bytes, which are not whole, aligned elements of ", element_size});
    }
    retain(range.block);
    return range;
  }

  void launch(const Frame& frame, const LaunchSettings& settings, const GivenArguments& given) override {
    enter("run");
    binder_.bind(*settings.kernel->signature, given);
    if (settings.kernel->legend != 0) bind_checked(*settings.kernel, given);
    Command& command = next_launch_;
    command.kernel = settings.kernel;
    plan_launch(command.launch, settings, binder_.local_bytes(), this->device->info);
    const Sizes& groups = command.launch.groups;
    if (groups[0] == 0 || groups[1] == 0 || groups[2] == 0) return;
    if (settings.cooperative) check_cooperative<B>(*settings.kernel, command.launch);
    command.launch.arguments = binder_.arguments();
    if (WriteWatcher* watcher = WriteWatcher::current()) tell(*watcher, *settings.kernel->signature, given);
    for (const ArgumentBinder::Touch& touch : binder_.touches()) {
      if (!is_aligned(touch.range)) return launch_through_copies(frame, settings);
    }
    note_launch(frame, settings);
    issue(command);
  }

  void replay(const std::shared_ptr<Recording>& recording) override {
    enter("replay");
    check_owner("replay", recording->device, "graph");
    if (script_ != nullptr) return script_->add(recording->script);
    recording->template prepare<B>(open_.context);
    keep_alive(recording);
    this->faults_.add(recording->faults);
    for (const auto& block : recording->uses) use(block.key, block.value);
    for (const auto& symbols : recording->symbols) use_symbols(*symbols.key);
    if constexpr (backend::HasGraphs<B>) {
      if (recording->native != nullptr && trace_ == nullptr) {  // A trace shows each command.
        const std::lock_guard lock(recording->mutex);
        pending_ = true;
        return queue_.launch(*static_cast<typename B::Graph*>(recording->native.get()));
      }
    }
    for (const Command* command : recording->commands) issue(*command);
  }

  std::shared_ptr<void> start_timer() override {
    enter_now("time");
    this->synchronize();
    if constexpr (backend::HasTimers<B>) {
      return std::shared_ptr<void>(new typename B::Timer(queue_.start_timer()), DeleteIfSafe());
    } else {
      return std::make_shared<Clock::time_point>(Clock::now());
    }
  }

  double stop_timer(void* timer) override {
    enter_now("time");
    if constexpr (backend::HasTimers<B>) {
      const double seconds = queue_.stop_timer(*static_cast<typename B::Timer*>(timer));
      this->synchronize();
      return seconds;
    } else {
      this->synchronize();
      return std::chrono::duration<double>(Clock::now() - *static_cast<Clock::time_point*>(timer)).count();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  using QueueCopies<B>::check_owner;
  using QueueCopies<B>::enter;
  using QueueCopies<B>::enter_now;
  using QueueCopies<B>::issue;
  using QueueCopies<B>::issue_copy;
  using QueueCopies<B>::keep_alive;
  using QueueCopies<B>::open_;
  using QueueCopies<B>::pending_;
  using QueueCopies<B>::queue_;
  using QueueCopies<B>::script_;
  using QueueCopies<B>::trace_;
  using QueueCopies<B>::use;
  using QueueCopies<B>::zeroed;

  /// Binds the arguments again, with those that checks add. A graph has its own record, since any queue may replay it.
  [[gnu::cold, gnu::noinline]] void bind_checked(const KernelCore& kernel, const GivenArguments& given) {
    std::shared_ptr<FaultRecord>& record = script_ != nullptr ? script_->check_record : this->check_record_;
    if (record == nullptr) {
      constexpr std::size_t bytes = sizeof(FaultRecord::Words);  // On the device, where atomics are fast.
      record = std::make_shared<FaultRecord>(
          FaultRecord{BlockRef<AnyBackend>(zeroed(open_.context.allocate(bytes), bytes)), Legends::describe});
    }
    this->watch(record);
    const List<Given> direct = checked_arguments(given, record->block.get(), kernel.legend);
    binder_.bind(kernel.checked, {given.kept, given.kept_bytes, direct});
  }

  [[nodiscard]] bool is_aligned(const Range& range) const noexcept {
    return (range.offset & (this->device->info.argument_alignment - 1)) == 0;
  }

  /// The elements are of the buffer's own type, or else of the parameter's.
  [[gnu::noinline]] void tell(WriteWatcher& watcher, const backend::KernelSignature& kernel,
                              const GivenArguments& given) {
    for (const auto& [range, index, writes] : binder_.touches()) {
      if (index >= given.size()) continue;  // The record of a checked kernel.
      const Given& argument = given[index];
      const backend::Parameter parameter = kernel.parameters_known ? kernel.parameters[index] : backend::Parameter{};
      ElementType type{argument.element_size, 1, argument.scalar, argument.components};
      if (type.scalar == Scalar::none) type = {backend::size_of(parameter.scalar), 1, parameter.scalar};
      if (argument.declared != nullptr) type = *argument.declared;
      if (writes) watcher.before_kernel_writes(range, type, parameter.name);
    }
  }

  void note_launch(const Frame& frame, const LaunchSettings& settings) {
    if (settings.guest != nullptr) {
      keep_alive(settings.guest);
    } else if (script_ != nullptr) {
      keep_alive(frame.program);
    }
    for (const ArgumentBinder::Touch& touch : binder_.touches()) use(touch.range.block, touch.writes);
    use_symbols(*settings.kernel->symbols);
  }

  /// Nothing tells which of its program's variables a kernel touches, so it counts as writing them all.
  void use_symbols(const Symbols& symbols) {
    if (!symbols.any()) return;
    for (BlockCore* block : symbols.blocks()) use(block, true);
  }

  /// Launches with an aligned copy in the place of each slice that the driver cannot take as it is.
  [[gnu::noinline]] void launch_through_copies(const Frame& frame, const LaunchSettings& settings) {
    struct StandIn {
      BlockRef<B> block;
      Range original;
      bool written;
    };
    List<StandIn> copies;
    for (const ArgumentBinder::Touch& touch : binder_.touches()) {
      if (is_aligned(touch.range)) continue;
      auto found = std::find_if(copies.begin(), copies.end(),
                                [&](const StandIn& other) { return same_bytes(other.original, touch.range); });
      if (found == copies.end()) {
        found = &copies.push_back({BlockRef<B>(this->allocate("run", touch.range.size, 1)), touch.range, false});
      }
      found->written = found->written || touch.writes;
      binder_.arguments()[touch.index].data = block_of(found->block.get()).handle;
      binder_.arguments()[touch.index].offset = 0;
    }
    note_launch(frame, settings);
    for (const StandIn& stand_in : copies) {
      issue_copy(Command::Kind::copy, stand_in.original, {stand_in.block.get(), 0, stand_in.original.size});
    }
    issue(next_launch_);
    for (const StandIn& stand_in : copies) {
      if (stand_in.written) {
        issue_copy(Command::Kind::copy, {stand_in.block.get(), 0, stand_in.original.size}, stand_in.original);
      }
    }
  }

  ArgumentBinder binder_;
  Command next_launch_{Command::Kind::launch};  ///< Kept, since clearing one for each launch takes measurable time.
};

}  // namespace gputools::detail

#endif
