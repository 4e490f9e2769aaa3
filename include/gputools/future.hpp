#ifndef GPUTOOLS_FUTURE_HPP
#define GPUTOOLS_FUTURE_HPP

#include <gputools/detail/front/interface.hpp>

#include <filesystem>  // For std::chrono::duration; <chrono> is slow to compile.
#include <optional>
#include <type_traits>
#include <utility>

namespace gputools {

/// The result of `Program::run_async`, whose device work may still be running. It may move to another thread.
template <class R, Backend B = AnyBackend>
class [[nodiscard]] Future {
 public:
  /// An unset handle. Using it is `invalid_argument`.
  Future() = default;

  /// Takes the work of `other`, which becomes unset.
  Future(Future&& other) noexcept(std::is_nothrow_move_constructible_v<Result>)
      : result_(std::move(other.result_)), work_(std::exchange(other.work_, {})) {}

  /// Waits quietly for its own work, and takes that of `other`, which becomes unset.
  Future& operator=(Future&& other) noexcept(std::is_nothrow_move_constructible_v<Result>) {
    if (this != &other) {
      join_quietly();
      result_.reset();
      if (other.result_) result_.emplace(std::move(*other.result_));
      work_ = std::exchange(other.work_, {});
    }
    return *this;
  }

  Future(const Future&) = delete;
  Future& operator=(const Future&) = delete;

  /// Waits for the work, and reports nothing.
  ~Future() { join_quietly(); }

  /// False if it is unset, has been moved from, or get() has been called.
  explicit operator bool() const noexcept { return work_.queue != nullptr; }

  /// Whether get() would return or throw at once. Does not wait.
  [[nodiscard]] bool ready() const {
    if (work_.queue == nullptr) fail_empty("ready");
    return work_.queue->ready(work_.epoch);
  }

  /// Waits for at most `time`, and returns whether it is ready by then.
  // NOLINTNEXTLINE(*-use-nodiscard): waiting is a use too.
  bool wait_for(std::chrono::duration<double> time) const {
    if (work_.queue == nullptr) fail_empty("wait_for");
    return work_.queue->ready_within(work_.epoch, time.count());
  }

  /// Waits for the work, throws any device error, and returns the closure's result. It can be called once.
  R get() {
    if (work_.queue == nullptr || !result_) fail_empty("get");
    std::exchange(work_.queue, nullptr)->join(work_.epoch);
    if constexpr (!std::is_void_v<R>) return std::move(*result_);
  }

 private:
  friend struct detail::Access;
  using Result = std::conditional_t<std::is_void_v<R>, bool, R>;

  template <class Run>
  Future(Result&& result, Run& run) : result_(std::in_place, std::move(result)), work_(run.detach()) {}

  [[noreturn]] static void fail_empty(const char* call) {
    detail::fail(ErrorCode::invalid_argument,
                 {call, ": the future is unset, has been moved from, or has already given its result"});
  }

  void join_quietly() noexcept {
    try {
      if (work_.queue != nullptr) std::exchange(work_.queue, nullptr)->join(work_.epoch);
    } catch (...) {  // Whoever wants the error calls get().
    }
  }

  std::optional<Result> result_;
  detail::Ticket<B> work_;
};

}  // namespace gputools

#endif
