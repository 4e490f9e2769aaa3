#ifndef GPUTOOLS_DETAIL_RUNTIME_UNLOAD_HPP
#define GPUTOOLS_DETAIL_RUNTIME_UNLOAD_HPP

// Devices and threads are never destroyed at exit, since other threads and later destructors may still use them. In a
// plugin they must go at `dlclose`, or the host would lose their memory and run code that is no longer there.
//
// Both events run the same destructors, and only their order tells them apart:
//
//   exit      atexit handlers, which set `exiting`; note_unload; the globals that are left; finish_unload
//   dlclose   note_unload; atexit handlers and the plugin's globals; finish_unload

#include <gputools/detail/support/shared_library.hpp>
#include <gputools/settings.hpp>

#include <atomic>
#include <new>

namespace gputools::detail {

inline std::atomic<bool> in_forked_child{false};
inline std::atomic<bool> exiting{false};
inline std::atomic<bool> unloading{false};

struct Lasting {
  void (*destroy)(void*);
  void* object;
  Lasting* earlier;
};

inline std::atomic<Lasting*> last_lasting{nullptr};

#ifdef __ELF__

/// Each shared library has its own, while the variables above may be those of another that was loaded first.
[[gnu::visibility("hidden")]] inline char this_library = 0;

[[gnu::visibility("hidden")]] inline bool owns(const void* variable) {
  return library_holding(&this_library) == library_holding(variable);
}

[[gnu::destructor]] static void note_unload() {
  if (last_lasting.load() != nullptr && !exiting && !in_forked_child && owns(&last_lasting)) unloading = true;
}

[[gnu::destructor(101)]] static void finish_unload() {
  if (!unloading) return;
  for (Lasting* next = last_lasting.exchange(nullptr); next != nullptr;) {
    const Lasting lasting = *next;
    delete next;
    lasting.destroy(lasting.object);
    next = lasting.earlier;
  }
  if (!owns(&configured())) return;
  configured().settings = Settings();
  configured().outside_backends = {};
}

/// Call before handing this library's code to a thread or a handler. If nothing here would take it back, the library
/// stays in memory.
inline void stay_unless_unloadable() {
  if (!owns(&last_lasting)) keep_loaded(&this_library);
}

#else

inline void stay_unless_unloadable() { keep_loaded(&last_lasting); }

#endif

/// Takes an object that lasts for the process, or until its plugin is unloaded. The last one is deleted first.
template <class T>
T* lasting(T* object) noexcept {
  if (auto* entry = new (std::nothrow) Lasting{[](void* old) { delete static_cast<T*>(old); }, object, nullptr}) {
    entry->earlier = last_lasting.exchange(entry);
  }
  return object;
}

}  // namespace gputools::detail

#endif
