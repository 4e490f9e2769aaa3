#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_BACKOFF_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_BACKOFF_HPP

#include <chrono>
#include <thread>

namespace gputools::detail {

/// Waiting for another thread. Waking from sleep costs as much as copying 512 KiB, so a short wait spins.
class Backoff {
 public:
  /// Spins for an instant. Returns false once that has gone on for as long as it is worth.
  bool spin() noexcept {
#if defined(__GNUC__) && defined(__x86_64__)
    __builtin_ia32_pause();
#else
    std::this_thread::yield();
#endif
    if (++spins_ % 32 != 0) return true;
    const auto now = std::chrono::steady_clock::now();
    if (spins_ == 32) until_ = now + std::chrono::microseconds(300);
    return now < until_;
  }

  /// Spins at first, and naps after that.
  [[gnu::noinline]] void wait() noexcept {
    napping_ = napping_ || !spin();
    if (napping_) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }

 private:
  unsigned spins_ = 0;
  bool napping_ = false;
  std::chrono::steady_clock::time_point until_;
};

}  // namespace gputools::detail

#endif
