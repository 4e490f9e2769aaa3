#ifndef GPUTOOLS_MEMORY_CREW_HPP
#define GPUTOOLS_MEMORY_CREW_HPP

#include <gputools/detail/interface.hpp>
#include <gputools/detail/on_exit.hpp>
#include <gputools/detail/process.hpp>
#include <gputools/detail/shared_library.hpp>
#include <gputools/memory/cpu_count.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#ifndef _WIN32
#include <pthread.h>
#include <signal.h>  // NOLINT(*-deprecated-headers): POSIX declares `sigset_t` here.
#endif

namespace gputools::detail {

/// The threads that help with large host copies. They start on first need, and sleep when idle.
class Crew : Immovable {
 public:
  static constexpr unsigned most_threads = 12;

  static Crew& instance() {
    static auto* const crew = new Crew;  // Never destroyed: its threads are never joined.
    return *crew;
  }

  /// How many threads can share a job, the caller among them.
  [[nodiscard]] unsigned size() const noexcept { return size_; }

  /// Calls `work()` on this thread, and on up to `threads - 1` others that are free before this one is done. So `work`
  /// must take its pieces from a shared counter. Returns when all have finished, and throws the first exception.
  template <class F>
  void share(unsigned threads, F& work) {
    Job job{[](void* erased) { (*static_cast<F*>(erased))(); }, &work, std::min(threads, size_) - 1};
    run(job);
  }

 private:
  struct Job {
    void (*call)(void*);
    void* work;
    unsigned places;
    std::atomic<unsigned> helpers{0};
    std::exception_ptr error{};
  };

  /// Waking a thread costs as much as copying 512 KiB, and the transfers of one job come in quick succession.
  static constexpr std::chrono::microseconds linger{300};

  Crew() = default;

  static void pause() noexcept {
#if defined(__GNUC__) && defined(__x86_64__)
    __builtin_ia32_pause();
#else
    std::this_thread::yield();
#endif
  }

  void run(Job& job) {
    if (job.places == 0) return job.call(job.work);
    offer(job);
    perform(job);
    {
      const std::lock_guard lock(mutex_);
      std::erase(open_, &job);
      places_.fetch_sub(job.places, std::memory_order_relaxed);
    }
    for (unsigned spins = 0; job.helpers.load(std::memory_order_acquire) != 0; ++spins) {
      spins < 4096 ? pause() : std::this_thread::yield();
    }
    if (job.error) std::rethrow_exception(job.error);
  }

  void offer(Job& job) {
    std::unique_lock lock(mutex_);
    open_.push_back(&job);
    const unsigned places = places_.fetch_add(job.places, std::memory_order_relaxed) + job.places;
    while (started_ < std::min(places + busy_, size_ - 1) && start_thread()) ++started_;
    const bool too_few_awake = sleeping_ > 0 && started_ - sleeping_ - busy_ < places;
    lock.unlock();
    if (too_few_awake) wake_.notify_all();
  }

  void perform(Job& job) noexcept {
    try {
      job.call(job.work);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!job.error) job.error = std::current_exception();
    }
  }

  bool start_thread() noexcept {
#ifndef _WIN32
    // The program's signal handlers should not run on a thread that it does not know of.
    sigset_t all{};
    sigset_t before{};
    sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    const OnExit restore([&before] { ::pthread_sigmask(SIG_SETMASK, &before, nullptr); });
#endif
    try {
      if (started_ == 0) keep_loaded(&exiting);
      std::thread([this] { serve(); }).detach();
      return true;
    } catch (const std::exception&) {
      return false;  // The caller does the work itself.
    }
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      if (open_.empty() && !look_for_work(lock)) {
        ++sleeping_;
        wake_.wait(lock, [this] { return !open_.empty(); });
        --sleeping_;
      }
      Job& job = *open_.front();
      if (--job.places == 0) open_.erase(open_.begin());
      places_.fetch_sub(1, std::memory_order_relaxed);
      job.helpers.fetch_add(1, std::memory_order_relaxed);
      ++busy_;
      lock.unlock();
      perform(job);
      lock.lock();
      --busy_;
      job.helpers.fetch_sub(1, std::memory_order_release);
    }
  }

  /// Spins for a moment without the lock. Returns with it, and whether there is a job.
  bool look_for_work(std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    const auto until = std::chrono::steady_clock::now() + linger;
    while (std::chrono::steady_clock::now() < until) {
      if (places_.load(std::memory_order_relaxed) != 0 && lock.try_lock()) {
        if (!open_.empty()) return true;
        lock.unlock();
      }
      pause();
    }
    lock.lock();
    return !open_.empty();
  }

  const unsigned size_ = std::min(most_threads, usable_cpus());
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Job*> open_;
  std::atomic<unsigned> places_{0};  ///< In all open jobs.
  unsigned started_ = 0;
  unsigned sleeping_ = 0;
  unsigned busy_ = 0;
};

}  // namespace gputools::detail

#endif
