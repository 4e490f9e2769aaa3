#ifndef GPUTOOLS_EXAMPLES_COMMON_REMOVE_ON_SIGNAL_HPP
#define GPUTOOLS_EXAMPLES_COMMON_REMOVE_ON_SIGNAL_HPP

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string>
#include <utility>

namespace examples {

/// While it lives, Ctrl-C or `kill` removes a file before it ends the process. Only the newest one counts.
class RemoveOnSignal {
 public:
  explicit RemoveOnSignal(std::string path) : path_(std::move(path)) {
    doomed() = path_.c_str();
    for (const int number : {SIGINT, SIGTERM}) {
      if (std::signal(number, remove_and_end) == SIG_IGN) std::signal(number, SIG_IGN);
    }
  }
  RemoveOnSignal(const RemoveOnSignal&) = delete;
  RemoveOnSignal& operator=(const RemoveOnSignal&) = delete;
  ~RemoveOnSignal() {
    const char* mine = path_.c_str();
    doomed().compare_exchange_strong(mine, nullptr);
  }

 private:
  static std::atomic<const char*>& doomed() {
    static constinit std::atomic<const char*> path = nullptr;
    return path;
  }

  static void remove_and_end(int number) {
    if (const char* path = doomed()) unlink(path);
    std::signal(number, SIG_DFL);
    std::raise(number);
  }

  std::string path_;
};

}  // namespace examples

#endif
