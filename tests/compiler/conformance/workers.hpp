#ifndef GPUTOOLS_TESTS_CONFORMANCE_WORKERS_HPP
#define GPUTOOLS_TESTS_CONFORMANCE_WORKERS_HPP

// A few long-lived processes that share out files. A kernel that faults takes only its own process with it, and a new
// one goes on from the next case. The parent never loads a driver, so it can fork.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <system_error>

namespace conformance {

/// How far a worker has come. Its parent reads this once it has died.
struct Progress {
  std::size_t file = 0;
  std::size_t next_case = 0;
  bool has_file = false;
  bool built = false;
};

struct Job {
  std::size_t files = 0;
  /// Runs a file's cases from `next_case` on. Returns false to go on in a new process.
  std::function<bool(Progress&)> run;
  /// Called in the parent with a wait status. It must move `next_case` on.
  std::function<void(Progress&, int)> died;
};

/// Zeroed memory that forked processes share.
template <class T>
std::shared_ptr<T> shared_between_processes(std::size_t count) {
  void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  std::uninitialized_value_construct_n(static_cast<T*>(memory), count);
  return {static_cast<T*>(memory), [count](T* data) { munmap(data, count * sizeof(T)); }};
}

inline constexpr int finished_status = 70;
inline constexpr int restart_status = 71;

[[noreturn]] inline void work(const Job& job, std::atomic<std::size_t>& next_file, Progress& progress) noexcept {
  for (;; progress.has_file = false) {
    if (!progress.has_file) progress = {.file = next_file++};
    if (progress.file >= job.files) _exit(finished_status);
    progress.has_file = true;
    progress.built = false;
    if (!job.run(progress)) _exit(restart_status);
  }
}

inline void run_in_workers(const Job& job, std::size_t count) {
  const auto next_file = shared_between_processes<std::atomic<std::size_t>>(1);
  const auto progress = shared_between_processes<Progress>(count);
  std::map<pid_t, Progress*> workers;
  const auto start = [&](Progress* own) {
    std::fflush(nullptr);
    const pid_t pid = fork();
    if (pid < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (pid == 0) work(job, *next_file, *own);
    workers[pid] = own;
  };
  for (std::size_t i = 0; i < count; ++i) start(progress.get() + i);
  while (!workers.empty()) {
    int status = 0;
    const pid_t pid = wait(&status);
    if (pid < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category(), "wait");
    const auto worker = workers.extract(pid);
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (worker.empty() || code == finished_status) continue;
    if (code != restart_status && worker.mapped()->has_file) job.died(*worker.mapped(), status);
    start(worker.mapped());
  }
}

}  // namespace conformance

#endif
