#ifndef GPUTOOLS_DETAIL_FRONT_RUN_HPP
#define GPUTOOLS_DETAIL_FRONT_RUN_HPP

// `run` and `run_async`, for a Program and for a Device, whose `program` is null.

#include <gputools/detail/front/interface.hpp>
#include <gputools/future.hpp>

#include <memory>
#include <type_traits>
#include <utility>

namespace gputools {

template <Backend B>
class BasicScope;

namespace detail {

/// A run that has begun. If nothing else ends it, its destructor does, so that the closure's exception wins.
template <class B>
class OpenRun : Immovable {
 public:
  OpenRun(DeviceCore& device, const std::shared_ptr<ProgramCore>& program, bool asynchronous)
      : OpenRun(static_cast<DeviceFor<B>&>(device).begin(program, asynchronous)) {}
  ~OpenRun() {
    if (frame_ != nullptr) queue().abandon(*frame_);
  }

  void finish() {
    QueueFor<B>& own = queue();
    own.finish(*std::exchange(frame_, nullptr));
  }

  Ticket<B> detach() {
    QueueFor<B>& own = queue();
    return {&own, own.detach(*std::exchange(frame_, nullptr))};
  }

  BasicScope<B> scope;

 private:
  explicit OpenRun(Frame& frame) noexcept : scope(Access::make<BasicScope<B>>(frame)), frame_(&frame) {}

  [[nodiscard]] QueueFor<B>& queue() const noexcept { return static_cast<QueueFor<B>&>(*frame_->queue); }

  Frame* frame_;
};

template <class F, class B>
using ResultOf = std::remove_cvref_t<std::invoke_result_t<F, BasicScope<B>&>>;

template <class B, class F>
ResultOf<F, B> run(DeviceCore& device, const std::shared_ptr<ProgramCore>& program, F&& closure) {
  OpenRun<B> open(device, program, false);
  if constexpr (std::is_void_v<ResultOf<F, B>>) {
    std::forward<F>(closure)(open.scope);
    open.finish();
  } else {
    ResultOf<F, B> result = std::forward<F>(closure)(open.scope);
    open.finish();
    return result;
  }
}

template <class B, class F>
Future<ResultOf<F, B>, B> run_async(DeviceCore& device, const std::shared_ptr<ProgramCore>& program, F&& closure) {
  using Result = ResultOf<F, B>;
  OpenRun<B> open(device, program, true);
  if constexpr (std::is_void_v<Result>) {
    std::forward<F>(closure)(open.scope);
    return Access::make<Future<Result, B>>(true, open);
  } else {
    Result result = std::forward<F>(closure)(open.scope);
    return Access::make<Future<Result, B>>(std::move(result), open);
  }
}

}  // namespace detail
}  // namespace gputools

#endif
