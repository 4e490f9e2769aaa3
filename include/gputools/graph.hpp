#ifndef GPUTOOLS_GRAPH_HPP
#define GPUTOOLS_GRAPH_HPP

#include <gputools/detail/front/interface.hpp>

#include <memory>
#include <utility>

namespace gputools {

/// Launches, copies and fills that `Scope::record` has frozen for `Scope::replay`. It is copyable, safe to share
/// between threads, and keeps its buffers and programs alive.
class Graph {
 public:
  /// An unset handle. Using it is `invalid_argument`.
  Graph() = default;

  /// False if it is unset or has been moved from.
  explicit operator bool() const noexcept { return state_ != nullptr; }

 private:
  friend struct detail::Access;
  explicit Graph(std::shared_ptr<detail::Recording> state) noexcept : state_(std::move(state)) {}

  std::shared_ptr<detail::Recording> state_;
};

}  // namespace gputools

#endif
