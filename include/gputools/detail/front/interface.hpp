#ifndef GPUTOOLS_DETAIL_FRONT_INTERFACE_HPP
#define GPUTOOLS_DETAIL_FRONT_INTERFACE_HPP

// The line between the typed front end and the engine, which counts bytes. AnyBackend calls across it virtually; a
// named back end calls the `final` classes that implement it, directly.

#include <gputools/backend/backend.hpp>
#include <gputools/detail/support/build_mode.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>
#include <gputools/grid.hpp>
#include <gputools/options.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace gputools::detail {

class DeviceCore;
class ProgramCore;
class QueueCore;
struct KernelCore;
struct ElementType;
struct FaultRecord;
struct Recording;

/// A base for objects that are reached by pointer, and so must stay where they are.
class Immovable {
 public:
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;
  Immovable(Immovable&&) = delete;
  Immovable& operator=(Immovable&&) = delete;

 protected:
  Immovable() = default;
  ~Immovable() = default;
};

/// The memory of a buffer or an image.
struct BlockCore : Immovable {
  std::atomic<std::size_t> references{1};
  DeviceCore* device = nullptr;
  bool is_internal = false;  ///< Whether the library keeps state there between calls, which `tune` must leave alone.
};

/// Bytes of a block.
struct Range {
  BlockCore* block = nullptr;
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// Bytes of a HostBuffer.
struct HostRange {
  std::shared_ptr<void> owner;
  std::span<std::byte> bytes;
  const DeviceCore* device = nullptr;
};

/// A kernel argument as the caller gave it.
struct Given {
  enum class Kind : std::uint8_t { number, value, null, buffer, local, image, sampler };
  Kind kind;
  backend::Scalar scalar;
  std::uint8_t components;
  std::uint32_t element_size;
  std::size_t count;  ///< The elements of a buffer or a local buffer.
  /// A number's own bytes, a sampler's fields, a buffer's offset in bytes, or where a kept value's bytes start.
  std::uint64_t word;
  const void* bytes;  ///< A value that has not been kept.
  BlockCore* block;
  const ElementType* declared;  ///< The layout of a struct declared with GPUTOOLS_STRUCT.
};

struct LaunchSettings {
  KernelCore* kernel = nullptr;
  GridShape grid{};
  std::array<std::size_t, 3> global_offset{};
  std::size_t shared_bytes = 0;
  std::shared_ptr<ProgramCore> guest{};  ///< The kernel's program, unless that is the run's own.
  bool cooperative = false;
};

struct GivenArguments {
  [[nodiscard]] std::size_t size() const noexcept { return kept.size() + direct.size(); }
  const Given& operator[](std::size_t i) const noexcept { return i < kept.size() ? kept[i] : direct[i - kept.size()]; }

  std::span<const Given> kept;
  const std::byte* kept_bytes;
  std::span<const Given> direct;
};

class ProgramCore : Immovable {
 public:
  virtual ~ProgramCore() = default;
  [[nodiscard]] virtual std::vector<std::byte> binary() const = 0;
  [[nodiscard]] virtual std::vector<std::string> kernel_names() const = 0;
  /// Throws `kernel_not_found`.
  [[nodiscard]] virtual const backend::KernelSignature& signature(std::string_view name) const = 0;
  virtual KernelInfo kernel_info(std::string_view name) = 0;
  [[nodiscard]] virtual const backend::ModuleInfo& info() const noexcept = 0;

  DeviceCore* device = nullptr;
  bool from_cache = false;
  std::string fingerprint;  ///< Stands for all that it was built from, if it is in the cache; otherwise empty.
};

/// One call of `Program::run`. Frames are reused but never freed, so a stale handle can tell that its run has ended.
struct Frame {
  std::atomic<std::uint64_t> generation{0};  ///< Odd while the run is open.
  QueueCore* queue = nullptr;
  std::shared_ptr<ProgramCore> program;  ///< Null for `Device::run`.
  std::uint64_t recording = 0;           ///< Which of its queue's recordings it began inside, or 0.
};

/// An in-order queue, lent to one closure at a time. `call` names the user's call in messages.
class QueueCore : Immovable {
 public:
  virtual BlockCore* allocate(const char* call, std::size_t count, std::size_t element_size) = 0;
  /// Zeroed memory outside the pool, which read() gets with no copy on the device where the back end can. Queues
  /// nothing.
  virtual BlockCore* allocate_visible(std::size_t bytes) = 0;
  /// Makes the next wait throw `out_of_range` if a kernel has written `record`, and zero it. A graph remembers it.
  virtual void watch(const std::shared_ptr<FaultRecord>& record) = 0;
  virtual void write(const char* call, Range to, const void* data) = 0;
  virtual void read(const char* call, Range from, void* out) = 0;
  virtual void write_async(Range to, const HostRange& from) = 0;
  virtual void read_async(Range from, const HostRange& to) = 0;
  virtual void fill(Range to, std::span<const std::byte> pattern) = 0;
  virtual void copy(Range from, Range to) = 0;
  /// A box's offsets count from the start of each range.
  virtual void copy_box(Range from, Range to, backend::BoxCopy box) = 0;
  virtual void write_box(Range to, const void* data, backend::BoxCopy box) = 0;
  virtual void read_box(Range from, void* out, backend::BoxCopy box) = 0;
  virtual void wait() = 0;
  /// Faults in fresh host memory on several threads.
  virtual void prefault(void* data, std::size_t size) = 0;

  virtual BlockCore* create_image(const backend::ImageShape& shape) = 0;
  virtual void copy_image(const char* call, Range buffer, BlockCore* image, bool to_image) = 0;

  virtual KernelCore* find_kernel(ProgramCore& program, std::string_view name) = 0;
  /// A variable of `program`. Its block has one more reference.
  virtual Range find_symbol(ProgramCore& program, std::string_view name, std::size_t element_size,
                            std::size_t alignment) = 0;
  virtual void launch(const Frame& frame, const LaunchSettings& settings, const GivenArguments& arguments) = 0;

  /// Throws `invalid_argument` unless this thread may use the queue.
  virtual void check_thread(const char* call) const = 0;
  [[nodiscard]] virtual bool is_recording() const noexcept = 0;
  virtual void begin_recording() = 0;
  virtual std::shared_ptr<Recording> end_recording() = 0;
  virtual void cancel_recording() noexcept = 0;
  virtual void replay(const std::shared_ptr<Recording>& recording) = 0;
  virtual std::shared_ptr<void> start_timer() = 0;
  virtual double stop_timer(void* timer) = 0;

  /// Each ends the run of `frame`, also if it throws: by waiting, by waiting quietly, or by leaving the wait to join().
  virtual void finish(Frame& frame) = 0;
  virtual void abandon(Frame& frame) noexcept = 0;
  /// Returns the epoch to ask about. The queue may serve other runs once that has finished.
  virtual std::uint64_t detach(Frame& frame) = 0;
  virtual bool ready(std::uint64_t epoch) noexcept = 0;
  virtual bool ready_within(std::uint64_t epoch, double seconds) noexcept = 0;
  virtual void join(std::uint64_t epoch) = 0;

  DeviceCore* device = nullptr;
  std::shared_ptr<void> algorithms;  ///< What the algorithms keep with this queue.

 protected:
  ~QueueCore() = default;
};

/// A device on one back end. It lasts for the process, or for its plugin.
class DeviceCore : Immovable {
 public:
  virtual std::shared_ptr<ProgramCore> build(std::string_view text, const BuildOptions& options) = 0;
  virtual std::shared_ptr<ProgramCore> build_file(const std::filesystem::path& path, const BuildOptions& options) = 0;
  virtual std::shared_ptr<ProgramCore> load(backend::Binary binary, bool may_move) = 0;
  virtual Frame& begin(const std::shared_ptr<ProgramCore>& program, bool own_queue) = 0;
  virtual std::shared_ptr<void> allocate_host(std::size_t count, std::size_t element_size) = 0;
  /// Takes a block whose last reference has gone.
  virtual void recycle(BlockCore* block) noexcept = 0;
  virtual void trim() = 0;
  virtual std::optional<std::size_t> free_memory() = 0;
  [[nodiscard]] virtual bool supports(std::string_view extension) const = 0;
  /// The same device on the back end `name`. Throws `unsupported`.
  virtual DeviceCore& twin(std::string_view name) = 0;

  backend::DeviceInfo info;
  std::string_view backend_name;
  std::size_t ordinal = 0;           ///< How many devices its back end had found before it.
  std::shared_ptr<void> algorithms;  ///< What the algorithms keep with this device.
  std::mutex algorithms_mutex;

 protected:
  ~DeviceCore() = default;
};

template <class B>
class DeviceEngine;
template <class B>
class RunQueue;

/// Whether this file reaches back end `B` through the base classes.
template <class B>
constexpr bool is_virtual = std::is_same_v<B, AnyBackend> || (is_built_in<B> && !header_only);

template <class B>
using DeviceFor = std::conditional_t<is_virtual<B>, DeviceCore, DeviceEngine<B>>;
template <class B>
using QueueFor = std::conditional_t<is_virtual<B>, QueueCore, RunQueue<B>>;

[[noreturn, gnu::cold]] inline void fail_ended(const char* call, const char* what) {
  fail(ErrorCode::invalid_argument, {call, ": the Program::run that this ", what, " belongs to has ended"});
}

[[noreturn, gnu::cold]] inline void fail_unset(const char* call, const char* what) {
  fail(ErrorCode::invalid_argument, {call, ": the ", what, " is unset or has been moved from"});
}

[[noreturn, gnu::cold]] inline void fail_host_memory(const char* call, std::size_t bytes) {
  fail(ErrorCode::out_of_memory, {call, ": cannot allocate ", bytes, " bytes on the host"});
}

inline void retain(BlockCore* block) noexcept {
  if (block != nullptr) block->references.fetch_add(1, std::memory_order_relaxed);
}

template <class B>
void release(BlockCore* block) noexcept {
  if (block != nullptr && block->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    static_cast<DeviceFor<B>*>(block->device)->recycle(block);
  }
}

/// A counted reference to a block.
template <class B>
class BlockRef {
 public:
  BlockRef() = default;
  /// Takes over one reference.
  explicit BlockRef(BlockCore* block) noexcept : block_(block) {}
  BlockRef(const BlockRef& other) noexcept : block_(other.block_) { retain(block_); }
  BlockRef(BlockRef&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  BlockRef& operator=(BlockRef other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~BlockRef() { release<B>(block_); }

  [[nodiscard]] BlockCore* get() const noexcept { return block_; }
  [[nodiscard]] BlockCore* require(const char* call, const char* what) const {
    if (block_ == nullptr) fail_unset(call, what);
    return block_;
  }

 private:
  BlockCore* block_ = nullptr;
};

/// Where kernels note a fault: some words, of which the first is not zero once one has.
struct FaultRecord {
  using Words = std::array<std::uint64_t, 12>;
  BlockRef<AnyBackend> block;  ///< From `allocate_visible`.
  std::string (*describe)(const Words&) = nullptr;
};

/// The work that `run_async` has left running.
template <class B>
struct Ticket {
  QueueFor<B>* queue = nullptr;
  std::uint64_t epoch = 0;
};

/// A reference to a run that knows when the run has ended.
template <class B>
class RunRef {
 public:
  RunRef() = default;
  explicit RunRef(Frame& frame) noexcept
      : frame_(&frame), generation_(frame.generation.load(std::memory_order_relaxed)) {}

  [[nodiscard]] Frame& frame(const char* call, const char* what) const {
    if (frame_ == nullptr) fail_unset(call, what);
    if (frame_->generation.load(std::memory_order_relaxed) != generation_) fail_ended(call, what);
    return *frame_;
  }

  [[nodiscard]] QueueFor<B>& queue(const char* call, const char* what) const {
    return static_cast<QueueFor<B>&>(*frame(call, what).queue);
  }

 private:
  Frame* frame_ = nullptr;
  std::uint64_t generation_ = 0;
};

/// The one friend of the public classes, through which the library reaches their private parts.
struct Access {
  template <class T, class... Args>
  static T make(Args&&... args) {
    return T(std::forward<Args>(args)...);
  }
  template <class Kernel>
  static void launch(Kernel& kernel, std::span<const Given> arguments) {
    kernel.launch(arguments);
  }
  static const GridShape& shape(const Grid& grid) noexcept { return grid.shape_; }
  template <class T>
  static const auto& state(const T& handle) noexcept {
    return handle.state_;
  }
};

}  // namespace gputools::detail

#endif
