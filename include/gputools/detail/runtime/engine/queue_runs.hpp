#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_RUNS_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_RUNS_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/queue_state.hpp>
#include <gputools/detail/runtime/engine/recording.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/on_exit.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <thread>
#include <utility>

namespace gputools::detail {

[[noreturn, gnu::cold]] inline void fail_other_thread(const char* call) {
  fail(ErrorCode::invalid_argument,
       {call, ": a scope and its kernels serve only the thread of their closure; call Program::run on this one"});
}

/// How runs and recordings begin and end on a queue. The runs of one thread share it. They usually nest, but those of
/// two fibers may end in any order.
template <class B>
class QueueRuns : public QueueState<B> {
 public:
  /// Call once the Roster has seated the run.
  Frame& begin(const std::shared_ptr<ProgramCore>& program) {
    OnExit give_back([this] { open_.roster.leave(self()); });
    Frame& frame = free_frame();
    this->follow_trace();
    if constexpr (backend::HasBinding<B>) open_.context.bind();
    give_back.dismiss();
    advance(frame);
    frame.program = program;
    frame.recording = recording_number();
    return frame;
  }

  void finish(Frame& frame) final {
    if (!seat.is_mine()) return finish_elsewhere(frame);
    const OnExit end([&] { end_run(frame); });
    check_not_forked("run");
    const bool crossed = frame.recording != recording_number();
    spoiled_ = spoiled_ || crossed;
    if (script_ == nullptr || crossed) this->synchronize();
    if (crossed) fail_crossed("run");
  }

  void abandon(Frame& frame) noexcept final {
    try {
      finish(frame);
    } catch (...) {  // The closure's own exception wins.
    }
  }

  std::uint64_t detach(Frame& frame) final {
    // Another fiber's run may still need the queue.
    if (!seat.is_mine() || seat.runs != 1 || !(pending_ || exposed_ || !this->faults_.empty())) return finish(frame), 0;
    OnExit end([&] { abandon(frame); });
    check_not_forked("run_async");
    if (frame.program != nullptr) this->keep_alive(frame.program);
    return this->leave_running([&] {
      end.dismiss();
      end_run(frame, true);
    });
  }

  bool ready(std::uint64_t epoch) noexcept final {
    return this->finished(epoch) || forked() || this->poll() != QueueState<B>::Progress::running ||
           this->finished(epoch);
  }

  /// Drivers have no timed wait. It sleeps for an eighth of the time so far, so it is never much later than the work.
  bool ready_within(std::uint64_t epoch, double seconds) noexcept final {
    using Seconds = std::chrono::duration<double>;
    const auto start = std::chrono::steady_clock::now();
    while (!ready(epoch)) {
      const double spent = Seconds(std::chrono::steady_clock::now() - start).count();
      if (!(spent < seconds)) return false;
      if (spent > 300e-6) std::this_thread::sleep_for(Seconds(std::min({spent / 8, seconds - spent, 2e-3})));
    }
    return true;
  }

  void join(std::uint64_t epoch) final {
    check_not_forked("get");
    this->wait_for_epoch(epoch);
  }

  void check_thread(const char* call) const final { enter(call); }
  [[nodiscard]] bool is_recording() const noexcept final { return script_ != nullptr; }

  void begin_recording() final {
    enter_now("record");
    script_ = std::make_shared<Script>();
    ++recordings_;
    runs_outside_ = seat.runs;
    spoiled_ = false;
  }

  std::shared_ptr<Recording> end_recording() final {
    enter("record");
    if (spoiled_ || seat.runs != runs_outside_) fail_crossed("record");
    auto recording = std::make_shared<Recording>(*this->device, std::move(script_));
    // A graph of graphs waits for its first replay, since it may be just one step of building a larger one.
    if (recording->script->inner.empty()) recording->template prepare<B>(open_.context);
    return recording;
  }

  void cancel_recording() noexcept final { script_.reset(); }

  /// The queue, for the user to put work on. The run will wait for it.
  typename B::Queue& expose() {
    enter_now("native_handle");
    set_exposed(true);
    return queue_;
  }

  /// Work that the user put on the native queue may be using any block that the closure lets go of.
  void note_foreign_use(Block& block) noexcept {
    try {
      if (exposed_) block.history.add(*this, true);
    } catch (...) {
      this->drain();
    }
  }

  using QueueState<B>::seat;

 protected:
  using QueueState<B>::QueueState;
  ~QueueRuns() = default;

  using QueueState<B>::exposed_;
  using QueueState<B>::open_;
  using QueueState<B>::pending_;
  using QueueState<B>::queue_;
  using QueueState<B>::script_;
  using QueueState<B>::self;

  void enter(const char* call) const {
    check_not_forked(call);
    if (!seat.is_mine()) fail_other_thread(call);
  }

  /// For what cannot be recorded.
  void enter_now(const char* call) const {
    enter(call);
    if (script_ != nullptr) {
      fail(ErrorCode::invalid_argument,
           {call, ": not allowed inside record(), which takes launches, copies and fills"});
    }
  }

 private:
  [[noreturn]] static void fail_crossed(const char* call) {
    fail(ErrorCode::invalid_argument,
         {call, ": a run and a record() on this thread overlap without nesting; do not switch fibers inside record()"});
  }

  [[nodiscard]] std::uint64_t recording_number() const noexcept { return script_ != nullptr ? recordings_ : 0; }

  static void advance(Frame& frame) noexcept {
    frame.generation.store(frame.generation.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  Frame& free_frame() {
    for (const auto& frame : frames_) {
      if (frame->generation.load(std::memory_order_acquire) % 2 == 0) return *frame;
    }
    Frame& frame = *frames_.emplace_back(std::make_unique<Frame>());
    frame.queue = this;
    return frame;
  }

  void set_exposed(bool exposed) noexcept {
    if (std::exchange(exposed_, exposed) == exposed) return;
    exposed ? ++open_.exposed_queues : --open_.exposed_queues;
    if constexpr (requires { queue_.set_exposed(exposed); }) queue_.set_exposed(exposed);
  }

  void end_run(Frame& frame, bool left_running = false) noexcept {
    if constexpr (backend::HasBinding<B>) {
      if (!forked()) open_.context.unbind();
    }
    leave(frame, left_running);
  }

  void leave(Frame& frame, bool left_running) noexcept {
    frame.program.reset();
    advance(frame);
    if (forked()) return;
    if (seat.runs == 1 && seat.is_mine()) {
      set_exposed(false);
      if (!left_running) this->transfers_.rest();
    }
    open_.roster.leave(self(), left_running);
  }

  /// The run's fiber has moved to this thread, while others of the first thread may still use the queue.
  [[gnu::noinline]] void finish_elsewhere(Frame& frame) {
    const OnExit end([&] { leave(frame, false); });
    check_not_forked("run");
    open_.roster.take_over(self()) ? this->synchronize() : void(queue_.wait());
  }

  List<std::unique_ptr<Frame>> frames_;
  std::uint64_t recordings_ = 0;
  std::size_t runs_outside_ = 0;  ///< How many runs were open when the recording began.
  bool spoiled_ = false;          ///< Whether one of them has ended since.
};

}  // namespace gputools::detail

#endif
