#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_MEMORY_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_MEMORY_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/check.hpp>
#include <gputools/detail/runtime/engine/command.hpp>
#include <gputools/detail/runtime/engine/queue_runs.hpp>
#include <gputools/detail/runtime/memory/write_watcher.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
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

[[noreturn, gnu::cold]] inline void fail_foreign(const char* call, const char* what, const DeviceCore& owner,
                                                 const DeviceCore& user) {
  fail(ErrorCode::invalid_argument, {call, ": ", foreign_text(what, owner, user)});
}

/// A queue's allocations and fills, and the two steps of all its work: noting the blocks that a command uses, and
/// queueing or recording it.
template <class B>
class QueueMemory : public QueueRuns<B> {
 public:
  BlockCore* allocate(const char* call, std::size_t count, std::size_t element_size) final {
    enter(call);
    const std::size_t bytes = checked_bytes(call, count, element_size);
    Block* block = open_.reuse(bytes, *this);
    if (block == nullptr) {
      this->make_way();
      block = open_.reuse(bytes, *this);
      if (block == nullptr) block = open_.allocate(call, bytes);
    }
    created(block);
    if (HasChecks<B> && is_checking()) mark_unwritten({block, 0, bytes});
    return block;
  }

  BlockCore* allocate_visible(std::size_t bytes) final {
    enter("an algorithm");
    if constexpr (requires { open_.context.allocate_visible(bytes); }) {
      return zeroed(open_.context.allocate_visible(bytes), bytes);
    } else {
      return zeroed(open_.context.allocate(bytes), bytes);
    }
  }

  void watch(const std::shared_ptr<FaultRecord>& record) final {
    (script_ != nullptr ? script_->faults : this->faults_).add(record);
  }

  BlockCore* create_image(const backend::ImageShape& shape) final {
    enter("create_image");
    this->make_way();
    return created(open_.create_image(shape));
  }

  /// A block with one reference for memory that another library owns.
  BlockCore* borrow(typename B::Memory borrowed, std::size_t bytes) {
    enter("borrow");
    if (open_.pool.backlog(*this).blocks >= 64) this->make_way();
    Block* block = new BlockOf(*this->device, std::move(borrowed), 0);
    block->borrowed = bytes;
    return block;
  }

  void fill(Range to, std::span<const std::byte> element) final {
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

  void wait() final {
    enter_now("wait");
    this->synchronize();
  }

 protected:
  using QueueRuns<B>::QueueRuns;
  ~QueueMemory() = default;

  using QueueRuns<B>::enter;
  using QueueRuns<B>::enter_now;
  using QueueRuns<B>::open_;
  using QueueRuns<B>::pending_;
  using QueueRuns<B>::queue_;
  using QueueRuns<B>::script_;
  using QueueRuns<B>::trace_;

  static const typename B::Memory& memory(const Range& range) noexcept {
    return resource_of<typename B::Memory>(range.block);
  }

  void check_owner(const char* call, const DeviceCore& owner, const char* what) const {
    if (&owner != this->device) fail_foreign(call, what, owner, *this->device);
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

  void issue(const Command& command) {
    if (script_ != nullptr) return script_->add(command);
    pending_ = true;
    const typename QueueTrace<B>::Timing timing(trace_.get(), command);
    perform<B>(queue_, command);
  }

  void issue_copy(Command::Kind kind, Range from, Range to) {
    if (WriteWatcher* watcher = WriteWatcher::current()) watcher->before_copy(from, to);
    use(from.block, false);
    use(to.block, true);
    issue({kind, from, to});
  }

 private:
  static BlockCore* created(BlockCore* block) {
    if (WriteWatcher* watcher = WriteWatcher::current()) watcher->on_create(block);
    return block;
  }

  /// Fills a new buffer with 0xFF. That is never recorded, since a replay would then undo what has been written since.
  [[gnu::cold, gnu::noinline]] void mark_unwritten(Range range) {
    OnExit drop([&] { release<B>(range.block); });
    std::shared_ptr<Script> script = std::move(script_);
    const OnExit resume([&] { script_ = std::move(script); });
    fill(range, std::array{std::byte{0xFF}});
    drop.dismiss();
  }
};

}  // namespace gputools::detail

#endif
