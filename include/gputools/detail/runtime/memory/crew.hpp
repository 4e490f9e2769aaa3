#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_CREW_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_CREW_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/memory/backoff.hpp>
#include <gputools/detail/runtime/memory/cpu_count.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/on_exit.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>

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

  /// Calls `lead()` on this thread, and `help(place)` on up to `helpers` others that are free before that returns. So
  /// the two must claim their work from shared state. Returns once all have. Places count from 1, and a lone caller
  /// finds the same thread in each place every time, with its cache.
  template <class Lead, class Help>
  void share(unsigned helpers, Lead&& lead, Help& help) {
    static_assert(noexcept(help(1U)));
    Post* post = helpers != 0 && size_ > 1 ? take_post() : nullptr;
    if (post == nullptr) return lead();
    post->call = [](void* erased, unsigned place) noexcept { (*static_cast<Help*>(erased))(place); };
    post->work = &help;
    offer(*post, std::min(helpers, size_ - 1));
    const OnExit end([post] { withdraw(*post); });
    lead();
  }

 private:
  /// Where one job is offered. Threads that are awake join it with no lock, which would cost microseconds each.
  struct alignas(64) Post {
    /// A bit for each thread that is invited, and above those the number that have come and not yet left.
    std::atomic<std::uint32_t> state{0};
    std::atomic<bool> taken{false};
    void (*call)(void*, unsigned) noexcept = nullptr;
    void* work = nullptr;
    unsigned first = 0;  ///< The thread in place 1.
  };

  static constexpr std::uint32_t one_present = 1U << most_threads;

  Crew() = default;

  Post* take_post() noexcept {
    for (Post& post : posts_) {
      if (!post.taken.load(std::memory_order_relaxed) && !post.taken.exchange(true, std::memory_order_acquire))
        return &post;
    }
    return nullptr;
  }

  /// Each post starts at another thread, so that small jobs at the same time spread out.
  void offer(Post& post, unsigned helpers) noexcept {
    post.first = static_cast<unsigned>(&post - posts_.data()) * 3 % (size_ - 1);
    std::uint32_t invited = 0;
    for (unsigned i = 0; i < helpers; ++i) invited |= 1U << (post.first + i) % (size_ - 1);
    post.state.store(invited);
    if ((invited & ~awake_.load()) == 0) return;
    {
      const std::lock_guard lock(mutex_);
      while ((invited >> threads_.size()) != 0 && start_thread()) continue;
    }
    wake_.notify_all();
  }

  static void withdraw(Post& post) noexcept {
    post.state.fetch_and(~(one_present - 1), std::memory_order_relaxed);
    for (Backoff backoff; post.state.load(std::memory_order_acquire) != 0;) backoff.wait();
    post.taken.store(false, std::memory_order_release);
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
      if (threads_.empty()) stay_unless_unloadable();
      threads_.reserve(threads_.size() + 1);  // Failing once the thread runs would end the process.
      threads_.emplace_back([this, number = static_cast<unsigned>(threads_.size())] { serve(number); });
      return true;
    } catch (const std::exception&) {
      return false;  // The caller does the work itself.
    }
  }

  /// Spins for a moment after each job, and then sleeps.
  void serve(unsigned number) {
    const std::uint32_t own = 1U << number;
    const auto is_invited = [own](const Post& post) { return (post.state.load() & own) != 0; };
    for (;;) {
      awake_.fetch_or(own);
      for (Backoff backoff; backoff.spin();) {
        for (Post& post : posts_) {
          if (is_invited(post) && join(post, number)) backoff = {};
        }
      }
      std::unique_lock lock(mutex_);
      awake_.fetch_and(~own);
      wake_.wait(lock, [&] { return dismissed_ || std::any_of(posts_.begin(), posts_.end(), is_invited); });
      if (dismissed_) return;
    }
  }

  /// Returns false if the invitation has been withdrawn.
  bool join(Post& post, unsigned number) const noexcept {
    const std::uint32_t own = 1U << number;
    std::uint32_t state = post.state.load(std::memory_order_relaxed);
    do {
      if ((state & own) == 0) return false;
    } while (!post.state.compare_exchange_weak(state, state - own + one_present, std::memory_order_acquire,
                                               std::memory_order_relaxed));
    post.call(post.work, (number + size_ - 1 - post.first) % (size_ - 1) + 1);
    post.state.fetch_sub(one_present, std::memory_order_release);
    return true;
  }

  const unsigned size_ = std::min(most_threads, usable_cpus());
  std::array<Post, 8> posts_{};
  std::atomic<std::uint32_t> awake_{0};  ///< A bit for each thread.
  std::mutex mutex_;
  std::condition_variable wake_;
  bool dismissed_ = false;
  List<std::thread> threads_;
};

}  // namespace gputools::detail

#endif
