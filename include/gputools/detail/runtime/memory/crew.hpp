#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_CREW_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_CREW_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/memory/backoff.hpp>
#include <gputools/detail/runtime/memory/cpu_count.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/on_exit.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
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
    static auto* const crew = lasting(new Crew);
    return *crew;
  }

  ~Crew() {
    {
      const std::lock_guard lock(mutex_);
      dismissed_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  /// How many threads can share a job, the caller among them.
  [[nodiscard]] unsigned size() const noexcept { return size_; }

  /// Calls `lead()` on this thread, and `help()` on up to `helpers` others that are free before that returns. So the
  /// two must take their work from a shared counter. Returns once all have.
  template <class Lead, class Help>
  void share(unsigned helpers, Lead&& lead, Help& help) {
    static_assert(noexcept(help()));
    Job job{[](void* erased) noexcept { (*static_cast<Help*>(erased))(); }, &help, std::min(helpers, size_ - 1)};
    if (job.places == 0) return lead();
    offer(job);
    const OnExit end([&] { withdraw(job); });
    lead();
  }

 private:
  struct Job {
    void (*call)(void*) noexcept;
    void* work;
    unsigned places;
    std::atomic<unsigned> helpers{0};
  };

  Crew() = default;

  void offer(Job& job) {
    std::unique_lock lock = lock_eagerly();
    open_.push_back(&job);
    const unsigned places = places_.fetch_add(job.places, std::memory_order_relaxed) + job.places;
    while (started_ < std::min(places + busy_, size_ - 1) && start_thread()) ++started_;
    const unsigned lacking = std::min(places - std::min(places, started_ - sleeping_ - busy_), sleeping_);
    lock.unlock();
    if (lacking > 2) return wake_.notify_all();
    for (unsigned i = 0; i < lacking; ++i) wake_.notify_one();
  }

  void withdraw(Job& job) noexcept {
    {
      const std::unique_lock lock = lock_eagerly();
      std::erase(open_, &job);
      places_.fetch_sub(job.places, std::memory_order_relaxed);
    }
    for (Backoff backoff; job.helpers.load(std::memory_order_acquire) != 0;) backoff.wait();
  }

  /// The lock is held for nanoseconds, and sleeping on it would cost tens of microseconds.
  std::unique_lock<std::mutex> lock_eagerly() noexcept {
    for (Backoff backoff; backoff.spin();) {
      if (mutex_.try_lock()) return {mutex_, std::adopt_lock};
    }
    return std::unique_lock(mutex_);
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
      if (started_ == 0) stay_unless_unloadable();
      threads_.emplace_back([this] { serve(); });
      return true;
    } catch (const std::exception&) {
      return false;  // The caller does the work itself.
    }
  }

  void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      if (open_.empty() && !look_for_work(lock)) {
        ++sleeping_;
        wake_.wait(lock, [this] { return !open_.empty() || dismissed_; });
        --sleeping_;
        if (dismissed_) return;
      }
      Job& job = *open_.front();
      if (--job.places == 0) open_.erase(open_.begin());
      places_.fetch_sub(1, std::memory_order_relaxed);
      job.helpers.fetch_add(1, std::memory_order_relaxed);
      ++busy_;
      lock.unlock();
      job.call(job.work);
      lock = lock_eagerly();
      --busy_;
      job.helpers.fetch_sub(1, std::memory_order_release);
    }
  }

  /// Spins for a moment without the lock. Returns with it, and whether there is a job.
  bool look_for_work(std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    for (Backoff backoff; backoff.spin();) {
      if (places_.load(std::memory_order_relaxed) != 0 && lock.try_lock()) {
        if (!open_.empty()) return true;
        lock.unlock();
      }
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
  bool dismissed_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace gputools::detail

#endif
