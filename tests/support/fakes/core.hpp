#ifndef GPUTOOLS_TESTS_FAKES_CORE_HPP
#define GPUTOOLS_TESTS_FAKES_CORE_HPP

// What the fake drivers share: counted calls, checked handles, memory, and queues that run only when waited for.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "machine.hpp"

#define GPUTOOLS_FAKE_EXPORT extern "C" [[gnu::visibility("default")]]

#pragma GCC visibility push(default)
namespace fakes {

/// Aborts with the name of the call in hand unless `kept`.
void demand(bool kept, const char* rule);

/// Counts one driver call, and holds the lock that all calls share.
class Call {
 public:
  explicit Call(const char* name);

  /// Whether the test wants this call to fail.
  [[nodiscard]] bool fails() const { return fails_; }

 private:
  std::unique_lock<std::mutex> lock_;
  bool fails_ = false;
};

struct Object {
  virtual ~Object();
  const char* kind = "";
  std::size_t references = 1;
};

using Handle = std::uintptr_t;

/// Handles are never used twice, so a stale one is always caught. They are far enough apart to be addresses too.
inline constexpr Handle handle_step = Handle{1} << 40;

Handle add_object(const char* kind, std::shared_ptr<Object> object);
std::shared_ptr<Object> find_object(Handle handle);
void release(Handle handle);

template <class H>
Handle number_of(H handle) {
  return (Handle)handle;  // Handles are pointers or integers.
}

template <class H, class T>
H create(const char* kind, T object) {
  return (H)add_object(kind, std::make_shared<T>(std::move(object)));
}

template <class T, class H>
std::shared_ptr<T> get(H handle) {
  auto object = std::dynamic_pointer_cast<T>(find_object(number_of(handle)));
  demand(object != nullptr, "a handle must be alive, and of the right kind");
  return object;
}

template <class T, class H>
void destroy(H handle) {
  get<T>(handle);
  release(number_of(handle));
}

/// Bytes of device or pinned memory. Large ones cost nothing until they are touched.
class Storage {
 public:
  Storage(std::size_t size, bool pinned);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  [[nodiscard]] std::span<std::byte> all() const { return bytes_; }

  std::size_t queued_uses = 0;
  bool freed = false;

 private:
  std::span<std::byte> bytes_;
  bool pinned_;
};

/// Bytes that queued work will touch. Those of ordinary host memory have no storage.
struct Region {
  std::shared_ptr<Storage> storage;
  std::span<std::byte> bytes;

  [[nodiscard]] Region part(std::size_t offset, std::size_t size) const;
};

Region new_region(std::size_t size, bool pinned);
Region host_region(const void* data, std::size_t size);
void demand_idle(const Region& region);
void mark_freed(const Region& region);
bool has_room(const Hardware& device, std::size_t bytes);

class Queue;

struct Work {
  std::vector<Region> regions{};
  std::function<void(const std::vector<Region>&)> action{};
};

/// A point in a queue.
struct Mark {
  std::shared_ptr<Queue> queue;
  std::size_t position = 0;
  std::size_t polls = 0;

  void wait() const;

  /// False for a long time, so that nobody can rely on work having run without a wait.
  bool poll();
};

class Queue : public std::enable_shared_from_this<Queue> {
 public:
  void push(Work work);
  Mark mark() { return {shared_from_this(), done_ + waiting_.size()}; }
  void run_until(std::size_t position);
  [[nodiscard]] std::size_t done() const { return done_; }

 private:
  std::deque<Work> waiting_;
  std::size_t done_ = 0;
};

Work copy_work(const Region& from, const Region& to);
Work fill_work(const Region& to, std::string pattern);
Work wait_work(const Mark& mark);

/// A kernel of kernels.hpp. Its parameters are letters: `n` a uint, `r` and `w` buffers to read and to write, `c` a
/// `constant` one, `l` local memory, `i` an image and `s` a sampler.
struct KnownKernel {
  std::string_view name;
  std::string_view parameters;
  std::size_t group_limit = 1024;
};

const KnownKernel& known_kernel(std::string_view symbol);

/// What a fake compiler makes of a text.
struct Code {
  std::vector<std::string> symbols;
  std::uint32_t answer = 0;
};

/// Finds the known kernels and the answer in a source or in a binary.
Code read_code(std::string_view text);

/// Text that read_code() reads back.
std::string write_code(const Code& code, std::string_view body = "ret;");

/// An ELF file with no more than the library and the fake driver read.
std::string fake_cubin(const Code& code, int architecture);

void note_compilation();

/// `memory` has a region for each buffer and image.
Work launch_work(const Launch& launch, std::uint32_t answer, std::uint32_t number, std::vector<Region> memory);

}  // namespace fakes
#pragma GCC visibility pop

#endif
