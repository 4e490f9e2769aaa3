#ifndef GPUTOOLS_TRACE_HPP
#define GPUTOOLS_TRACE_HPP

#include <gputools/detail/support/hide_macros.hpp>

#include <gputools/detail/runtime/trace/current.hpp>

#include <string_view>

namespace gputools {

/// Marks its own lifetime on this thread's track of the timeline that `GPUTOOLS_TRACE` asks for. Ranges may nest.
/// With no trace it does nothing.
class TraceRange {
 public:
  /// Starts a range called `name`. Throws `io`, once, if the trace's file cannot be written.
  [[nodiscard]] explicit TraceRange(std::string_view name) : span_(detail::tracing::Current::get(), "range", name) {}

 private:
  detail::tracing::HostSpan span_;
};

}  // namespace gputools

#include <gputools/detail/support/restore_macros.hpp>

#endif
