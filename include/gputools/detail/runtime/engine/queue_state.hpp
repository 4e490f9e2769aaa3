#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_STATE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_STATE_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/open_device.hpp>
#include <gputools/detail/runtime/engine/recording.hpp>
#include <gputools/detail/runtime/memory/block.hpp>
#include <gputools/detail/runtime/memory/transfers.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/on_exit.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace gputools::detail {

/// The life of a queue: lent to a run and to those nested in it, then waited for or left to a Future, then idle again.
/// RunQueue adds the work that a Scope can queue.
template <class B>
class QueueState : public QueueCore, public Timeline {
 public:
  /// The innermost queue that this thread holds on `device`, or null.
  static RunQueue<B>* current(const DeviceCore& device) noexcept {
    QueueState* queue = innermost();
    while (queue != nullptr && queue->device != &device) queue = queue->outer_;
    return queue != nullptr ? &queue->self() : nullptr;
  }

  Frame& begin(const std::shared_ptr<ProgramCore>& program) {
    OnExit give_back([this] {
      if (depth_ == 0) open_.put_queue(self());
    });
    if (depth_ == frames_.size()) frames_.push_back(std::make_unique<Frame>());
    if constexpr (backend::HasBinding<B>) open_.context.bind();
    give_back.dismiss();
    if (depth_ == 0) {
      holder_.store(std::this_thread::get_id(), std::memory_order_relaxed);
      outer_ = std::exchange(innermost(), this);
    }
    Frame& frame = *frames_[depth_++];
    frame.queue = this;
    frame.program = program;
    return frame;
  }

  void finish(Frame& /*frame*/) final {
    const OnExit end([this] { end_run(); });
    check_not_forked("run");
    if (recording_ == nullptr) synchronize();
  }

  void abandon(Frame& frame) noexcept final {
    try {
      finish(frame);
    } catch (...) {  // The closure's own exception wins.
    }
  }

  void detach(Frame& frame) final {
    check_not_forked("run_async");
    keep_alive(owners_, frame.program);
    pending_ = pending_ || std::exchange(exposed_, false);
    if (pending_) {
      const std::lock_guard lock(end_mutex_);
      queue_.signal(end_);
      detached_ = true;
    }
    pop_frame();
  }

  bool ready() noexcept final {
    try {
      if (!pending_ || forked()) return true;
      const std::lock_guard lock(end_mutex_);
      return end_.done();
    } catch (...) {
      return true;  // join() will report it.
    }
  }

  void join() final {
    check_not_forked("get");
    const OnExit give_back([this] { open_.put_queue(self()); });
    synchronize();
  }

  void order_after(Timeline& other, std::uint64_t epoch) final {
    auto& earlier = static_cast<QueueState&>(other);
    const std::lock_guard lock(earlier.end_mutex_);
    if (!earlier.detached_ || earlier.finished(epoch)) return;
    pending_ = true;
    queue_.wait_for(earlier.end_);
  }

  /// Work that the user put on the native queue may be using any block that the closure lets go of.
  void note_foreign_use(Block& block) noexcept {
    try {
      if (exposed_) block.use(*this, true);
    } catch (...) {
      drain();
    }
  }

  void drain() noexcept final { wait_quietly(queue_); }

 protected:
  QueueState(OpenDevice<B>& open, std::size_t index)
      : Timeline(index), open_(open), queue_(open.context), transfers_(open.transfers, queue_), end_(open.context) {
    device = &open.core;
  }
  ~QueueState() = default;

  void enter(const char* call) const {
    check_not_forked(call);
    if (holder_.load(std::memory_order_relaxed) != std::this_thread::get_id()) {
      fail(ErrorCode::invalid_argument,
           {call, ": a scope and its kernels serve only the thread of their closure; call Program::run on this one"});
    }
  }

  /// Waits if anything may be running, and throws any device error.
  void synchronize() {
    const OnExit done([this] { all_finished(); });
    try {
      if (pending_ || exposed_) queue_.wait();
    } catch (const Error& error) {
      open_.note(error);
      throw;
    }
  }

  /// Call when the queue is known to be empty.
  void all_finished() noexcept {
    pending_ = false;
    transfers_.restart();
    std::unique_lock lock(end_mutex_, std::defer_lock);
    if (detached_) {
      lock.lock();
      detached_ = false;
    }
    end_epoch();
    if (lock) lock.unlock();
    owners_.clear();
    if (may_release()) open_.pool.collect();
  }

  OpenDevice<B>& open_;
  typename B::Queue queue_;
  Transfers<B> transfers_;
  std::shared_ptr<Recording> recording_;       ///< Where commands go instead of the queue.
  std::vector<std::shared_ptr<void>> owners_;  ///< What queued work needs, apart from blocks.
  bool pending_ = false;                       ///< Whether anything has been queued since the last wait.
  bool exposed_ = false;                       ///< Whether the user has the native queue, and may have used it.

 private:
  static QueueState*& innermost() noexcept {
    static thread_local QueueState* queue = nullptr;
    return queue;
  }

  RunQueue<B>& self() noexcept { return static_cast<RunQueue<B>&>(*this); }

  void pop_frame() noexcept {
    Frame& frame = *frames_[--depth_];
    frame.generation.store(frame.generation.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    frame.program.reset();
    if constexpr (backend::HasBinding<B>) {
      if (!forked()) open_.context.unbind();
    }
    if (depth_ == 0) {
      innermost() = outer_;
      exposed_ = false;
    }
  }

  void end_run() noexcept {
    pop_frame();
    if (depth_ == 0 && !forked()) open_.put_queue(self());
  }

  std::atomic<std::thread::id> holder_{};
  QueueState* outer_ = nullptr;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::size_t depth_ = 0;

  std::mutex end_mutex_;
  typename B::Event end_;  ///< Follows the work of an asynchronous run, while `detached_`.
  bool detached_ = false;
};

}  // namespace gputools::detail

#endif
