#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_WRITE_WATCHER_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_WRITE_WATCHER_HPP

#include <gputools/detail/front/element_type.hpp>
#include <gputools/detail/front/interface.hpp>

#include <atomic>
#include <string_view>
#include <utility>

namespace gputools::detail {

/// Hears what one thread's runs are about to write. That is how `tune` learns which buffers to save and compare.
class WriteWatcher : Immovable {
 public:
  /// Makes `watcher`, which may be null, this thread's until the end of the scope.
  class Watching : Immovable {
   public:
    explicit Watching(WriteWatcher* watcher) noexcept : outer_(std::exchange(of_thread(), watcher)) { ++scopes; }
    ~Watching() {
      of_thread() = outer_;
      --scopes;
    }

   private:
    WriteWatcher* outer_;
  };

  /// This thread's, or null.
  static WriteWatcher* current() noexcept {
    return scopes.load(std::memory_order_relaxed) != 0 ? of_thread() : nullptr;
  }

  virtual void on_create(BlockCore* block) = 0;
  virtual void before_write(BlockCore* block) = 0;
  // These two come before that, and say more.
  virtual void before_kernel_writes(Range range, const ElementType& type, std::string_view parameter) = 0;
  virtual void before_copy(Range from, Range to) = 0;

 protected:
  WriteWatcher() = default;
  ~WriteWatcher() = default;

 private:
  static WriteWatcher*& of_thread() noexcept {
    thread_local WriteWatcher* watcher = nullptr;
    return watcher;
  }

  static inline std::atomic<int> scopes{0};  // Spares a launch the thread-local lookup.
};

}  // namespace gputools::detail

#endif
