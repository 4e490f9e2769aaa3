#ifndef GPUTOOLS_EXAMPLES_LLVM_PTX_FILTER_HPP
#define GPUTOOLS_EXAMPLES_LLVM_PTX_FILTER_HPP

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <future>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace llvm_ptx {

/// What a program wrote, and how it ended.
struct Filtered {
  std::string output;
  std::string errors;
  int status = 0;  ///< As a shell gives it: 128 and the signal's number if it was killed.
};

/// A pipe that no child inherits by accident.
class ChildPipe {
 public:
  ChildPipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  }
  ChildPipe(const ChildPipe&) = delete;
  ChildPipe(ChildPipe&&) = delete;
  ChildPipe& operator=(const ChildPipe&) = delete;
  ChildPipe& operator=(ChildPipe&&) = delete;
  ~ChildPipe() {
    close_reader();
    close_writer();
  }

  [[nodiscard]] int reader() const { return ends_[0]; }
  [[nodiscard]] int writer() const { return ends_[1]; }
  void close_reader() { close_end(ends_[0]); }
  void close_writer() { close_end(ends_[1]); }

  /// Reads until the other end is closed.
  [[nodiscard]] std::string read_all() const {
    std::string text;
    std::array<char, 16384> block{};
    for (;;) {
      const ssize_t size = read(reader(), block.data(), block.size());
      if (size > 0) {
        text.append(block.data(), static_cast<std::size_t>(size));
      } else if (size == 0 || errno != EINTR) {
        return text;
      }
    }
  }

  /// Writes as much of `text` as the other end takes, and closes this one. Call it on a thread of its own, since it
  /// blocks SIGPIPE there: a reader that gives up early must not kill the process.
  void write_all(std::string_view text) {
    sigset_t broken_pipe{};
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
    while (!text.empty()) {
      const ssize_t size = write(writer(), text.data(), text.size());
      if (size < 0 && errno != EINTR) break;
      if (size > 0) text.remove_prefix(static_cast<std::size_t>(size));
    }
    close_writer();
  }

 private:
  static void close_end(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
  }

  std::array<int, 2> ends_{-1, -1};
};

/// Runs `command`, without a shell, on `input`, and waits. Throws `std::system_error` if it cannot be started.
inline Filtered filter(std::vector<std::string> command, std::string_view input) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);

  ChildPipe in;
  ChildPipe out;
  ChildPipe err;
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.reader(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.writer(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.writer(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  in.close_reader();
  out.close_writer();
  err.close_writer();

  // All three pipes move at once, or a full one would stop the child for good.
  auto written = std::async(std::launch::async, [&] { in.write_all(input); });
  auto errors = std::async(std::launch::async, [&] { return err.read_all(); });
  Filtered result{.output = out.read_all(), .errors = errors.get()};
  written.get();
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

}  // namespace llvm_ptx

#endif
