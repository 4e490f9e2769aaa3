#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_RUN_QUEUE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_RUN_QUEUE_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/arguments.hpp>
#include <gputools/detail/runtime/engine/geometry.hpp>
#include <gputools/detail/runtime/engine/loaded_program.hpp>
#include <gputools/detail/runtime/engine/queue_state.hpp>
#include <gputools/detail/runtime/engine/recording.hpp>
#include <gputools/detail/runtime/memory/prefault.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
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

template <class B>
struct TimerFor {
  using Type = std::chrono::steady_clock::time_point;
};

template <backend::HasTimers B>
struct TimerFor<B> {
  using Type = typename B::Timer;
};

/// Checks the work that a Scope asks for, notes the blocks that it uses, and queues or records it.
template <class B>
class RunQueue final : public QueueState<B> {
 public:
  RunQueue(OpenDevice<B>& open, std::size_t index) : QueueState<B>(open, index), binder_(open.core) {}

  BlockCore* allocate(const char* call, std::size_t count, std::size_t element_size) override {
    enter(call);
    const std::size_t bytes = checked_bytes(call, count, element_size);
    Block* block = open_.allocate(call, bytes, *this);
    // The block may be fresh from this queue's earlier work, or be handed to another library that queues here.
    if (bytes != 0) block->use(*this, true);
    return block;
  }

  void write(const char* call, Range to, const void* data) override {
    if (start_transfer(call, to, true)) transfer(to, static_cast<const std::byte*>(data));
  }

  void read(const char* call, Range from, void* out) override {
    if (!start_transfer(call, from, false)) return this->synchronize();
    transfer(from, static_cast<std::byte*>(out));
    this->all_finished();
  }

  void write_async(Range to, const HostRange& from) override {
    if (start_async("write_async", to, from, true)) {
      transfers_.queue(memory(to), to.offset, std::span<const std::byte>(from.bytes));
    }
  }

  void read_async(Range from, const HostRange& to) override {
    if (start_async("read_async", from, to, false)) transfers_.queue(memory(from), from.offset, to.bytes);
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
    check_owner("copy", *from.block->device, "source");
    check_owner("copy", *to.block->device, "destination");
    if (from.size == 0) return;
    if (overlap(from, to)) fail(ErrorCode::invalid_argument, {"copy: the source and the destination overlap"});
    issue_copy(Command::Kind::copy, from, to);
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
    return open_.create_image(shape);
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

  void launch(const Frame& frame, const LaunchSettings& settings, const GivenArguments& given) override {
    enter("run");
    binder_.bind(*settings.kernel->signature, given);
    Command& command = next_launch_;
    command.kernel = settings.kernel;
    plan_launch(command.launch, settings, binder_.local_bytes(), this->device->info);
    const Sizes& groups = command.launch.groups;
    if (groups[0] == 0 || groups[1] == 0 || groups[2] == 0) return;
    command.launch.arguments = binder_.arguments();
    if (recording_ != nullptr) {
      keep_alive(recording_->owners, settings.guest != nullptr ? settings.guest : frame.program);
    } else if (settings.guest != nullptr) {
      keep_alive(owners_, settings.guest);
    }
    bool aligned = true;
    for (const ArgumentBinder::Touch& touch : binder_.touches()) {
      use(touch.range.block, touch.writes);
      aligned = aligned && is_aligned(touch.range);
    }
    if (!aligned) return launch_through_copies(command);
    issue(command);
  }

  void begin_recording() override {
    enter_now("record");
    recording_ = std::make_shared<Recording>(*this->device);
  }

  std::shared_ptr<Recording> end_recording() override {
    std::shared_ptr<Recording> recording = std::move(recording_);
    if constexpr (backend::HasGraphs<B>) {
      if (!recording->commands.empty()) capture(*recording);
    }
    return recording;
  }

  void cancel_recording() noexcept override { recording_.reset(); }

  void replay(const std::shared_ptr<Recording>& recording) override {
    enter("replay");
    check_owner("replay", recording->device, "graph");
    keep_alive(recording_ != nullptr ? recording_->owners : owners_, recording);
    for (const auto& [block, writes] : recording->uses) use(block, writes);
    if constexpr (backend::HasGraphs<B>) {
      if (recording->native != nullptr && recording_ == nullptr) {
        const std::lock_guard lock(recording->native_mutex);
        pending_ = true;
        return queue_.launch(*static_cast<typename B::Graph*>(recording->native.get()));
      }
    }
    for (const Command& command : recording->commands) issue(command);
  }

  void start_timer() override {
    enter_now("time");
    this->synchronize();
    if constexpr (backend::HasTimers<B>) {
      timers_.push_back(queue_.start_timer());
    } else {
      timers_.push_back(std::chrono::steady_clock::now());
    }
  }

  double stop_timer() override {
    const OnExit pop([this] { cancel_timer(); });
    check_not_forked("time");
    if constexpr (backend::HasTimers<B>) {
      const double seconds = queue_.stop_timer(timers_.back());
      this->synchronize();
      return seconds;
    } else {
      this->synchronize();
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - timers_.back()).count();
    }
  }

  void cancel_timer() noexcept override { timers_.pop_back(); }

  /// The queue, for the user to put work on. The run will wait for it.
  typename B::Queue& expose() {
    enter_now("native_handle");
    this->exposed_ = true;
    return queue_;
  }

  /// A block with one reference for memory that another library owns.
  BlockCore* borrow(typename B::Memory borrowed) {
    enter("borrow");
    return new BlockOf(*this->device, std::move(borrowed), 0);
  }

 private:
  using QueueState<B>::enter;
  using QueueState<B>::open_;
  using QueueState<B>::owners_;
  using QueueState<B>::pending_;
  using QueueState<B>::queue_;
  using QueueState<B>::recording_;
  using QueueState<B>::transfers_;

  static const typename B::Memory& memory(const Range& range) noexcept {
    return resource_of<typename B::Memory>(range.block);
  }

  /// For what cannot be recorded.
  void enter_now(const char* call) const {
    enter(call);
    if (recording_ != nullptr) {
      fail(ErrorCode::invalid_argument,
           {call, ": not allowed inside record(), which takes launches, copies and fills"});
    }
  }

  void check_owner(const char* call, const DeviceCore& owner, const char* what) const {
    if (&owner != this->device)
      fail(ErrorCode::invalid_argument, {call, ": ", foreign_text(what, owner, *this->device)});
  }

  void use(BlockCore* block, bool writes) {
    recording_ != nullptr ? recording_->use(block, writes) : block_of(block).use(*this, writes);
  }

  void issue(const Command& command) {
    if (recording_ != nullptr) return recording_->add(command);
    pending_ = true;
    perform<B>(queue_, command);
  }

  void issue_copy(Command::Kind kind, Range from, Range to) {
    use(from.block, false);
    use(to.block, true);
    issue({kind, from, to});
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
    if (move_in_place<B>(queue_, pending_ || this->exposed_, memory(range), range.offset, host)) return;
    pending_ = true;
    transfers_.move(memory(range), range.offset, host);
  }

  bool start_async(const char* call, const Range& range, const HostRange& host, bool writes) {
    check_owner(call, *host.device, "host buffer");
    if (!start_transfer(call, range, writes)) return false;
    keep_alive(owners_, host.owner);
    return pending_ = true;
  }

  [[nodiscard]] bool is_aligned(const Range& range) const noexcept {
    return (range.offset & (this->device->info.argument_alignment - 1)) == 0;
  }

  /// Launches with an aligned copy in the place of each slice that the driver cannot take as it is.
  [[gnu::noinline]] void launch_through_copies(const Command& command) {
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
        issue_copy(Command::Kind::copy, touch.range, {found->block.get(), 0, touch.range.size});
      }
      found->written = found->written || touch.writes;
      binder_.arguments()[touch.index].data = block_of(found->block.get()).handle;
      binder_.arguments()[touch.index].offset = 0;
    }
    issue(command);
    for (const StandIn& stand_in : copies) {
      if (stand_in.written) {
        issue_copy(Command::Kind::copy, {stand_in.block.get(), 0, stand_in.original.size}, stand_in.original);
      }
    }
  }

  /// Captures on a queue of its own, since another thread may wait for this one at any time.
  void capture(Recording& recording) {
    try {
      typename B::Queue scratch(open_.context);
      scratch.begin_capture();
      for (const Command& command : recording.commands) perform<B>(scratch, command);
      recording.native = std::shared_ptr<void>(new typename B::Graph(scratch.end_capture()), DeleteIfSafe());
    } catch (const Error& error) {
      if (error.code() == ErrorCode::device_lost) throw;
      log({"a graph will be replayed command by command: ", error.what()});
    }
  }

  ArgumentBinder binder_;
  Command next_launch_{Command::Kind::launch};  ///< Kept, since clearing one for each launch takes measurable time.
  std::vector<typename TimerFor<B>::Type> timers_;
};

}  // namespace gputools::detail

#endif
