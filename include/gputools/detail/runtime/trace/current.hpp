#ifndef GPUTOOLS_DETAIL_RUNTIME_TRACE_CURRENT_HPP
#define GPUTOOLS_DETAIL_RUNTIME_TRACE_CURRENT_HPP

// The process's trace, which follows the settings, and events on the host.

#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/runtime/trace/trace.hpp>
#include <gputools/settings.hpp>

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail::tracing {

class Current {
 public:
  /// Null if nothing is traced, which takes two loads to tell. Throws `io`, once, if the file cannot be written.
  static std::shared_ptr<Trace> get() {
    const unsigned revision = settings_revision.load(std::memory_order_acquire);
    return revision == off_at.load(std::memory_order_relaxed) ? nullptr : look_up(revision);
  }

  /// Call again after a driver has started, since a backlog needs the driver, and later handlers run first.
  static void close_at_exit() {
    stay_unless_unloadable();
    static_cast<void>(std::atexit([] {
      if (forked()) return;
      const std::lock_guard lock(state().mutex);
      if (state().trace != nullptr) state().trace->close();
    }));
  }

 private:
  struct State {
    std::mutex mutex;
    unsigned revision = ~0U;
    std::shared_ptr<Trace> trace;
  };

  static State& state() {
    static State* const instance = lasting(new State);
    return *instance;
  }

  [[gnu::noinline]] static std::shared_ptr<Trace> look_up(unsigned revision) {
    if (forked()) return nullptr;
    const std::lock_guard lock(state().mutex);
    std::shared_ptr<Trace>& trace = state().trace;
    const bool is_inherited = trace != nullptr && trace->is_inherited();
    if (state().revision != revision || is_inherited) {
      const std::string target = current_settings().trace.value_or("").string();
      state().revision = revision;
      if (trace != nullptr && (trace->target() != target || is_inherited)) std::exchange(trace, nullptr)->close();
      if (trace == nullptr && !target.empty()) {
        trace = std::make_shared<Trace>(target);
        close_at_exit();
      }
    }
    if (trace != nullptr && trace->is_open()) return trace;
    off_at = revision;
    if (trace != nullptr) trace->report_problem();
    return nullptr;
  }

  static inline std::atomic<unsigned> off_at{~0U};  // The settings under which nothing is traced.
};

/// An event on this thread that lasts as long as this object. Without a trace it does nothing.
class HostSpan : Immovable {
 public:
  HostSpan(std::shared_ptr<Trace> trace, const char* category, std::string_view name, std::size_t bytes = 0) {
    if (trace != nullptr) open_ = open(std::move(trace), category, name, bytes);
  }

  ~HostSpan() {
    if (open_ != nullptr) finish();
  }

  void set_category(const char* category) noexcept {
    if (open_ != nullptr) open_->event.category = category;
  }

 private:
  struct Open {
    std::shared_ptr<Trace> trace;
    Event event;
  };

  [[gnu::noinline]] static std::unique_ptr<Open> open(std::shared_ptr<Trace> trace, const char* category,
                                                      std::string_view name, std::size_t bytes) {
    return std::make_unique<Open>(Open{std::move(trace), {category, std::string(name), bytes, {}, {}, Clock::now()}});
  }

  [[gnu::noinline]] void finish() noexcept {
    try {
      open_->event.end = Clock::now();
      open_->trace->add_on_this_thread(open_->event);
    } catch (...) {  // Out of memory. The event is lost, and the work goes on.
    }
  }

  std::unique_ptr<Open> open_;
};

}  // namespace gputools::detail::tracing

#endif
