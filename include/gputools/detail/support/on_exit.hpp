#ifndef GPUTOOLS_DETAIL_SUPPORT_ON_EXIT_HPP
#define GPUTOOLS_DETAIL_SUPPORT_ON_EXIT_HPP

#include <utility>

namespace gputools::detail {

/// Calls a function when the scope is left, unless it has been dismissed.
template <class F>
class OnExit {
 public:
  explicit OnExit(F action) noexcept : action_(std::move(action)) {}
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;
  OnExit(OnExit&&) = delete;
  OnExit& operator=(OnExit&&) = delete;
  ~OnExit() {
    if (armed_) action_();
  }

  void dismiss() noexcept { armed_ = false; }

 private:
  F action_;
  bool armed_ = true;
};

}  // namespace gputools::detail

#endif
