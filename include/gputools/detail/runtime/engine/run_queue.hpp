#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_RUN_QUEUE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_RUN_QUEUE_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/arguments.hpp>
#include <gputools/detail/runtime/engine/boxes.hpp>
#include <gputools/detail/runtime/engine/check.hpp>
#include <gputools/detail/runtime/engine/crossing.hpp>
#include <gputools/detail/runtime/engine/geometry.hpp>
#include <gputools/detail/runtime/engine/loaded_program.hpp>
#include <gputools/detail/runtime/engine/queue_runs.hpp>
#include <gputools/detail/runtime/engine/recording.hpp>
#include <gputools/detail/runtime/memory/prefault.hpp>
#include <gputools/detail/runtime/memory/write_watcher.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail {

/// The shortest start of `pattern` that makes it by repetition, among the powers of two.
inline std::span<const std::byte> shortest_repeat(std::span<const std::byte> pattern) noexcept {
  for (std::size_t size = 1; size < pattern.size() && pattern.size() % size == 0; size *= 2) {
    if (std::equal(pattern.begin() + static_cast<std::ptrdiff_t>(size), pattern.end(), pattern.begin())) {
      return pattern.first(size);
    }
  }
  return pattern;
}

/// Checks the work that a Scope asks for, notes the blocks that it uses, and queues or records it.
template <class B>
class RunQueue final : public QueueRuns<B> {
 public:
  RunQueue(OpenDevice<B>& open, std::size_t index) : QueueRuns<B>(open, index), binder_(open.core) {}

  BlockCore* allocate(const char* call, std::size_t count, std::size_t element_size) override {
    enter(call);
    const std::size_t bytes = checked_bytes(call, count, element_size);
    Block* block = open_.reuse(bytes, *this);
    if (block == nullptr) {
      this->make_way();
      block = open_.reuse(bytes, *this);
      if (block == nullptr) block = open_.allocate(call, bytes);
    }
    created(block);
    if (is_checking()) mark_unwritten({block, 0, bytes});
    return block;
  }

  BlockCore* allocate_visible(std::size_t bytes) override {
    enter("an algorithm");
    if constexpr (requires { open_.context.allocate_visible(bytes); }) {
      return zeroed(open_.context.allocate_visible(bytes), bytes);
    } else {
      return zeroed(open_.context.allocate(bytes), bytes);
    }
  }

  void watch(const std::shared_ptr<FaultRecord>& record) override {
    (script_ != nullptr ? script_->faults : this->faults_).add(record);
  }

  void write(const char* call, Range to, const void* data) override {
    if (start_transfer(call, to, true)) transfer(to, static_cast<const std::byte*>(data));
  }

  void read(const char* call, Range from, void* out) override {
    if (!start_transfer(call, from, false)) return this->synchronize();
    transfer(from, static_cast<std::byte*>(out));
    this->all_finished();
    this->report_faults();
  }

  void write_async(Range to, const HostRange& from) override {
    if (start_async("write_async", to, from, true)) {
      trace_transfer(true, to,
                     [&] { transfers_.queue(memory(to), to.offset, std::span<const std::byte>(from.bytes)); });
    }
  }

  void read_async(Range from, const HostRange& to) override {
    if (start_async("read_async", from, to, false)) {
      trace_transfer(false, from, [&] { transfers_.queue(memory(from), from.offset, to.bytes); });
    }
  }

  void fill(Range to, std::span<const std::byte> element) override {
    enter("fill");
    check_owner("fill", *to.block->device, "buffer");
    if (to.size == 0) return;
    use(to.block, true);
    const std::span<const std::byte> pattern = shortest_repeat(element);
    const std::size_t widest = this->device->info.max_fill_pattern;
    const std::size_t piece = std::size_t{1} << std::countr_zero(address_of(to) | pattern.size() | widest);
    if (piece == pattern.size()) return issue({.kind = Command::Kind::fill, .to = to, .pattern = pattern});
    // Drivers repeat only short, aligned patterns. Set the first element piece by piece, and double it.
    for (std::size_t at = 0; at < pattern.size(); at += piece) {
      issue({.kind = Command::Kind::fill,
             .to = {to.block, to.offset + at, piece},
             .pattern = pattern.subspan(at, piece)});
    }
    for (std::size_t done = pattern.size(); done < to.size; done *= 2) {
      const std::size_t size = std::min(done, to.size - done);
      issue({Command::Kind::copy, {to.block, to.offset, size}, {to.block, to.offset + done, size}});
    }
  }

  void copy(Range from, Range to) override {
    enter("copy");
    if (to.block->device != this->device) check_owner("copy", *from.block->device, "source");
    if (from.block->device != to.block->device) return copy_across(from, to);
    if (from.size == 0) return;
    if (overlap(from, to)) fail(ErrorCode::invalid_argument, {"copy: the source and the destination overlap"});
    issue_copy(Command::Kind::copy, from, to);
  }

  void copy_box(Range from, Range to, backend::BoxCopy box) override {
    enter("copy_box");
    check_owner("copy_box", *from.block->device, "source");
    check_owner("copy_box", *to.block->device, "destination");
    if (box.bytes() == 0) return;
    box.from.offset += from.offset;
    box.to.offset += to.offset;
    if (overlap(from.block, to.block, box)) {
      fail(ErrorCode::invalid_argument, {"copy_box: the source and the destination overlap"});
    }
    use(from.block, false);
    use(to.block, true);
    if (is_one_call<B>(box, from.block == to.block)) {
      return issue({.kind = Command::Kind::copy_box, .from = from, .to = to, .box = box});
    }
    for_each_row(box, [&](std::size_t source, std::size_t target) {
      issue({Command::Kind::copy, {from.block, source, box.extent[0]}, {to.block, target, box.extent[0]}});
    });
  }

  void write_box(Range to, const void* data, backend::BoxCopy box) override {
    box.to.offset += to.offset;
    if (start_transfer("write_box", {to.block, 0, box.bytes()}, true))
      transfer_box(to.block, static_cast<const std::byte*>(data), box);
  }

  void read_box(Range from, void* out, backend::BoxCopy box) override {
    box.from.offset += from.offset;
    if (start_transfer("read_box", {from.block, 0, box.bytes()}, false))
      transfer_box(from.block, static_cast<std::byte*>(out), box);
    this->synchronize();
  }

  void wait() override {
    enter_now("wait");
    this->synchronize();
  }

  void prefault(void* data, std::size_t size) override {
    if (!forked()) detail::prefault(data, size);
  }

  BlockCore* create_image(const backend::ImageShape& shape) override {
    enter("create_image");
    this->make_way();
    return created(open_.create_image(shape));
  }

  void copy_image(const char* call, Range buffer, BlockCore* image, bool to_image) override {
    enter(call);
    check_owner(call, *buffer.block->device, "buffer");
    check_owner(call, *image->device, "image");
    const backend::ImageShape& shape = block_of(image).image;
    if (address_of(buffer) % (shape.channels * backend::size_of(shape.scalar)) != 0) {
      fail(ErrorCode::invalid_argument, {call, ": the slice starts at byte ", buffer.offset, ", inside a pixel"});
    }
    to_image ? issue_copy(Command::Kind::to_image, buffer, {image})
             : issue_copy(Command::Kind::from_image, {image}, buffer);
  }

  KernelCore* find_kernel(ProgramCore& program, std::string_view name) override {
    enter("create_kernel");
    check_owner("create_kernel", *program.device, "program");
    return &static_cast<LoadedProgram<B>&>(program).kernel(name);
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
    for (const auto& [block, writes] : recording->uses) use(block, writes);
    for (const Symbols* symbols : recording->symbols) use_symbols(*symbols);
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

  /// A block with one reference for memory that another library owns.
  BlockCore* borrow(typename B::Memory borrowed, std::size_t bytes) {
    enter("borrow");
    if (open_.pool.backlog(*this).blocks >= 64) this->make_way();
    Block* block = new BlockOf(*this->device, std::move(borrowed), 0);
    block->borrowed = bytes;
    return block;
  }

 private:
  using Clock = std::chrono::steady_clock;
  using QueueRuns<B>::enter;
  using QueueRuns<B>::enter_now;
  using QueueRuns<B>::keep_alive;
  using QueueRuns<B>::open_;
  using QueueRuns<B>::pending_;
  using QueueRuns<B>::queue_;
  using QueueRuns<B>::script_;
  using QueueRuns<B>::trace_;
  using QueueRuns<B>::transfers_;

  static const typename B::Memory& memory(const Range& range) noexcept {
    return resource_of<typename B::Memory>(range.block);
  }

  void check_owner(const char* call, const DeviceCore& owner, const char* what) const {
    if (&owner != this->device)
      fail(ErrorCode::invalid_argument, {call, ": ", foreign_text(what, owner, *this->device)});
  }

  static BlockCore* created(BlockCore* block) {
    if (WriteWatcher* watcher = WriteWatcher::current()) watcher->on_create(block);
    return block;
  }

  void use(BlockCore* block, bool writes) {
    if (WriteWatcher* watcher = WriteWatcher::current(); watcher != nullptr && writes) watcher->before_write(block);
    script_ != nullptr ? script_->use(block, writes) : block_of(block).history.add(*this, writes);
  }

  /// A block outside the pool for `bytes` of `fresh` memory. Clearing it queues nothing.
  BlockCore* zeroed(typename B::Memory fresh, std::size_t bytes) {
    std::unique_ptr<Block> block(new BlockOf(*this->device, std::move(fresh), 0));
    if (std::byte* shared = host_address_of<B>(memory({block.get()}))) {
      std::memset(shared, 0, bytes);
    } else {
      typename B::Queue apart(open_.context);  // This one may be busy for long.
      apart.write(memory({block.get()}), 0, std::vector<std::byte>(bytes));
      apart.wait();
    }
    block->is_internal = true;
    return block.release();
  }

  /// Fills a new buffer with 0xFF. That is never recorded, since a replay would then undo what has been written since.
  [[gnu::cold, gnu::noinline]] void mark_unwritten(Range range) {
    OnExit drop([&] { release<B>(range.block); });
    std::shared_ptr<Script> script = std::move(script_);
    const OnExit resume([&] { script_ = std::move(script); });
    fill(range, std::array{std::byte{0xFF}});
    drop.dismiss();
  }

  /// Binds the arguments again, with those that checks add. A graph has its own record, since any queue may replay it.
  [[gnu::cold, gnu::noinline]] void bind_checked(const KernelCore& kernel, const GivenArguments& given) {
    std::shared_ptr<FaultRecord>& record = script_ != nullptr ? script_->check_record : this->check_record_;
    if (record == nullptr) {
      constexpr std::size_t bytes = sizeof(FaultRecord::Words);  // On the device, where atomics are fast.
      record = std::make_shared<FaultRecord>(
          FaultRecord{BlockRef<AnyBackend>(zeroed(open_.context.allocate(bytes), bytes)), Legends::describe});
    }
    watch(record);
    const std::vector<Given> direct = checked_arguments(given, record->block.get(), kernel.legend);
    binder_.bind(kernel.checked, {given.kept, given.kept_bytes, direct});
  }

  void issue(const Command& command) {
    if (script_ != nullptr) return script_->add(command);
    pending_ = true;
    trace_ == nullptr ? perform<B>(queue_, command) : trace_->perform(queue_, command);
  }

  template <class F>
  void trace_transfer(bool upload, const Range& range, F queue_it) {
    trace_ == nullptr ? queue_it() : trace_->time({"transfer", upload ? "upload" : "download", range.size}, queue_it);
  }

  void issue_copy(Command::Kind kind, Range from, Range to) {
    if (WriteWatcher* watcher = WriteWatcher::current()) watcher->before_copy(from, to);
    use(from.block, false);
    use(to.block, true);
    issue({kind, from, to});
  }

  /// One end is on this device. No queue can wait for one of another device, so the host does.
  [[gnu::noinline]] void copy_across(Range from, Range to) {
    if (script_ != nullptr) {
      fail(ErrorCode::invalid_argument, {"copy: a copy between devices is not allowed inside record()"});
    }
    if (from.size == 0) return;
    const bool inbound = to.block->device == this->device;
    const Range& away = inbound ? from : to;
    visit_device(*away.block->device, [&](QueueCore& other) {
      if constexpr (backend::HasPeerCopies<B>) {
        if (other.device->backend_name == B::name) {
          auto& peer = static_cast<RunQueue&>(other);
          peer.start_transfer("copy", away, !inbound);
          peer.synchronize();
          use((inbound ? to : from).block, inbound);
          pending_ = true;
          const auto copy = [&] {
            queue_.copy_between((inbound ? peer : *this).open_.context, memory(from), from.offset,
                                (inbound ? *this : peer).open_.context, memory(to), to.offset, from.size);
          };
          trace_ == nullptr ? copy() : trace_->time({"memory", "copy", from.size}, copy);
          return this->synchronize();
        }
      }
      inbound ? copy_through_host(other, from, *this, to) : copy_through_host(*this, from, other, to);
    });
  }

  /// Returns whether there is anything to move.
  bool start_transfer(const char* call, const Range& range, bool writes) {
    enter_now(call);
    check_owner(call, *range.block->device, "buffer");
    if (range.size == 0) return false;
    use(range.block, writes);
    return true;
  }

  template <class Byte>
  void transfer(const Range& range, Byte* data) {
    const std::span host(data, range.size);
    constexpr bool upload = std::is_const_v<Byte>;
    const auto span = this->on_host("transfer", upload ? "upload" : "download", range.size);
    if (move_in_place<B>(queue_, pending_ || this->exposed_, memory(range), range.offset, host)) return;
    pending_ = true;
    trace_transfer(upload, range, [&] { transfers_.move(memory(range), range.offset, host); });
  }

  template <class Byte>
  void transfer_box(BlockCore* block, Byte* host, const backend::BoxCopy& box) {
    constexpr bool upload = std::is_const_v<Byte>;
    if (!is_one_call<B>(box, false)) {
      for_each_row(box, [&](std::size_t from, std::size_t to) {
        transfer({block, upload ? to : from, box.extent[0]}, host + (upload ? from : to));
      });
    } else if constexpr (backend::HasBoxCopies<B>) {
      pending_ = true;
      trace_transfer(upload, {block, 0, box.bytes()}, [&] {
        if constexpr (upload) {
          queue_.write_box(host, memory({block}), box);
        } else {
          queue_.read_box(memory({block}), host, box);
        }
      });
    }
  }

  bool start_async(const char* call, const Range& range, const HostRange& host, bool writes) {
    enter_now(call);
    check_owner(call, *host.device, "host buffer");
    keep_alive(host.owner);
    if (!start_transfer(call, range, writes)) return false;
    return pending_ = true;
  }

  [[nodiscard]] bool is_aligned(const Range& range) const noexcept {
    return (range.offset & (this->device->info.argument_alignment - 1)) == 0;
  }

  /// The elements are of the buffer's own type, or else of the parameter's.
  [[gnu::noinline]] void tell(WriteWatcher& watcher, const backend::KernelSignature& kernel,
                              const GivenArguments& given) {
    for (const auto& [range, index, writes] : binder_.touches()) {
      if (index >= given.kept.size() + given.direct.size()) continue;  // The record of a checked kernel.
      const Given& argument = index < given.kept.size() ? given.kept[index] : given.direct[index - given.kept.size()];
      const backend::Parameter parameter = kernel.parameters_known ? kernel.parameters[index] : backend::Parameter{};
      ElementType type{argument.element_size, 1, argument.scalar, argument.components};
      if (type.scalar == Scalar::none) type = {backend::size_of(parameter.scalar), 1, parameter.scalar};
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
    std::vector<StandIn> copies;
    for (const ArgumentBinder::Touch& touch : binder_.touches()) {
      if (is_aligned(touch.range)) continue;
      auto found = std::find_if(copies.begin(), copies.end(),
                                [&](const StandIn& other) { return same_bytes(other.original, touch.range); });
      if (found == copies.end()) {
        found = copies.insert(found, {BlockRef<B>(allocate("run", touch.range.size, 1)), touch.range, false});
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
