#ifndef GPUTOOLS_EXAMPLES_LLVM_PTX_FILTER_HPP
#define GPUTOOLS_EXAMPLES_LLVM_PTX_FILTER_HPP

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace llvm_ptx {

/// What a program wrote, and how it ended.
struct Filtered {
  std::string output;
  std::string errors;
  int status = 0;  ///< As a shell gives it: 128 and the signal's number if it was killed.
};

/// A file that lives in memory alone. Unlike a pipe it never fills up, so nobody waits for a reader.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view text = {})
      : file_(fdopen(memfd_create("filter", MFD_CLOEXEC), "w+"), std::fclose) {
    if (!file_ || (!text.empty() && std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size())) {
      throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
    }
    std::rewind(file_.get());
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  [[nodiscard]] std::string text() const {
    std::string text(static_cast<std::size_t>(lseek(descriptor(), 0, SEEK_END)), '\0');
    if (pread(descriptor(), text.data(), text.size(), 0) != std::ssize(text)) {
      throw std::system_error(errno, std::generic_category(), "cannot read a file in memory");
    }
    return text;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Runs `command`, without a shell, on `input`, and waits. Throws `std::system_error` if it cannot be started.
inline Filtered filter(std::vector<std::string> command, std::string_view input) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);

  const MemoryFile in(input);
  const MemoryFile out;
  const MemoryFile err;
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {out.text(), err.text(), WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
}

}  // namespace llvm_ptx

#endif
