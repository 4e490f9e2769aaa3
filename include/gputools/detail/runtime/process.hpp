#ifndef GPUTOOLS_DETAIL_RUNTIME_PROCESS_HPP
#define GPUTOOLS_DETAIL_RUNTIME_PROCESS_HPP

// Drivers survive neither `fork` nor their own exit handlers. These flags tell the rest of the library to keep off.

#include <gputools/detail/runtime/unload.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <atomic>
#include <cstdlib>
#include <new>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace gputools::detail {

/// Call after a driver has started, so that our exit handler runs before those that it registered.
inline void watch_process() {
  stay_unless_unloadable();
  static_cast<void>(std::atexit([] { exiting = !unloading; }));
#ifndef _WIN32
  static_cast<void>(::pthread_atfork(nullptr, nullptr, [] { in_forked_child.store(true, std::memory_order_relaxed); }));
#endif
}

inline bool forked() noexcept { return in_forked_child.load(std::memory_order_relaxed); }

/// If not, a destructor leaves what it owns to the operating system.
inline bool may_release() noexcept { return !forked() && !exiting.load(std::memory_order_relaxed); }

[[noreturn, gnu::cold]] inline void fail_forked(const char* call) {
  fail(ErrorCode::device_lost, {call,
                                ": a child of fork() cannot use the GPU drivers that its parent started; "
                                "fork before the first use of gputools, or call exec"});
}

inline void check_not_forked(const char* call) {
  if (forked()) fail_forked(call);
}

/// A deleter for what holds a driver's objects.
struct DeleteIfSafe {
  template <class T>
  void operator()(T* object) const noexcept {
    if (may_release()) {
      delete object;
    } else {
      keep(object);
    }
  }

  /// Keeps `object` reachable, or a leak checker would report it at exit.
  static void keep(const void* object) noexcept {
    struct Kept {
      const void* object;
      const Kept* next;
    };
    static std::atomic<const Kept*> head{nullptr};
    if (auto* kept = new (std::nothrow) Kept{object, nullptr}) kept->next = head.exchange(kept);
  }
};

}  // namespace gputools::detail

#endif
