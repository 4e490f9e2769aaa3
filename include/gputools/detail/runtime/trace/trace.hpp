#ifndef GPUTOOLS_DETAIL_RUNTIME_TRACE_TRACE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_TRACE_TRACE_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/trace/event.hpp>
#include <gputools/detail/runtime/trace/file.hpp>
#include <gputools/detail/runtime/trace/summary.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/table.hpp>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace gputools::detail::tracing {

/// A number for a new track. Those of queues sort after those of threads.
inline int new_track(bool on_device) noexcept {
  static std::atomic<int> count{0};
  return ++count + (on_device ? 1'000'000 : 0);
}

/// Holds events until the device has said when they happened.
class Backlog : Immovable {
 public:
  /// Waits for them all, and adds them to their trace.
  virtual void flush() noexcept = 0;

 protected:
  Backlog() = default;
  ~Backlog() = default;
};

/// Where the events go: into a file as they come, or into a summary. Any thread may use it.
class Trace : Immovable {
 public:
  explicit Trace(std::string target) : target_(std::move(target)), path_(target_) {
    if (target_ == "summary") return;
    file_ = open_trace_file(path_);
    if (file_ == nullptr) give_up();
  }

  /// The setting that it was made for.
  [[nodiscard]] const std::string& target() const noexcept { return target_; }

  [[nodiscard]] bool is_open() const noexcept { return open_.load(std::memory_order_relaxed); }

  /// Whether this is a child of `fork`, which must leave its parent's file alone.
  [[nodiscard]] bool is_inherited() const noexcept { return process_ != process_id(); }

  /// Throws `io`, once, if the file could not be written.
  void report_problem() {
    if (is_open()) return;
    const std::lock_guard lock(mutex_);
    if (!problem_.empty()) fail(ErrorCode::io, {std::exchange(problem_, {})});
  }

  void add_on_this_thread(const Event& event) {
    thread_local const int track = new_track(false);
    add(event, track, {});
  }

  /// `queue` names the track, and is empty for a thread's.
  void add(const Event& event, int track, std::string_view queue) {
    const std::lock_guard lock(mutex_);
    if (!is_open()) return;
    if (file_ == nullptr) return summary_.add(event, !queue.empty());
    if (named_.size() >= most_named) named_ = {};
    if (named_.insert(static_cast<std::size_t>(track))) {
      append_track_name(next_entry(), queue.empty() ? concat({"thread ", track}) : queue, process_, track);
    }
    append_json(next_entry(), event, process_, track);
    if (text_.size() >= piece_bytes) write();
  }

  /// Has `backlog` flushed before the trace is closed.
  void await(std::weak_ptr<Backlog> backlog) {
    const std::lock_guard lock(mutex_);
    backlogs_.push_back(std::move(backlog));
  }

  /// Completes the file, or prints the summary. Nobody is left to catch a problem by then, so that is printed too.
  void close() {
    if (is_inherited()) return;
    std::unique_lock lock(mutex_);
    const auto backlogs = std::move(backlogs_);
    lock.unlock();
    for (const auto& backlog : backlogs) {
      if (const auto held = backlog.lock()) held->flush();
    }
    lock.lock();
    if (file_ != nullptr) {
      text_ += "\n]}\n";
      if (is_open()) write();
      if (std::fclose(std::exchange(file_, nullptr)) != 0 && is_open()) give_up();
    } else if (is_open()) {
      static_cast<void>(std::fputs(summary_.table().c_str(), stderr));
    }
    open_ = false;
    if (!problem_.empty()) static_cast<void>(std::fputs(concat({"gputools: ", problem_, '\n'}).c_str(), stderr));
    problem_.clear();
  }

 private:
  static constexpr std::size_t piece_bytes = std::size_t{64} << 10;
  static constexpr std::size_t most_named = 4096;  // A program may start threads without end.

  std::string& next_entry() { return text_ += std::exchange(separator_, ",\n"); }

  void write() {
    if (!is_inherited() && std::fwrite(text_.data(), 1, text_.size(), file_) != text_.size()) give_up();
    text_.clear();
  }

  void give_up() {
    const std::string reason = std::generic_category().message(errno);
    problem_ = concat({"GPUTOOLS_TRACE: cannot write \"", path_, "\": ", reason, ". Nothing more is traced"});
    open_ = false;
  }

  const std::string target_;
  const int process_ = process_id();
  std::atomic<bool> open_{true};
  std::mutex mutex_;
  std::string path_;
  std::FILE* file_ = nullptr;
  std::string text_ = R"({"traceEvents":[)";
  const char* separator_ = "\n";
  Table<std::size_t> named_;
  Summary summary_;
  std::string problem_;
  List<std::weak_ptr<Backlog>> backlogs_;
};

}  // namespace gputools::detail::tracing

#endif
