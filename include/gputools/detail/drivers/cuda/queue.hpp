#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_QUEUE_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_QUEUE_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/drivers/cuda/context.hpp>
#include <gputools/detail/drivers/cuda/graph.hpp>
#include <gputools/detail/drivers/cuda/handle.hpp>
#include <gputools/detail/drivers/cuda/memory.hpp>
#include <gputools/detail/drivers/cuda/module.hpp>
#include <gputools/detail/support/list.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

namespace gputools::detail::cu {

class Event {
 public:
  explicit Event(const Context& context) : Event(context.handle(), event_disable_timing) {}
  Event(CUctx_st* context, unsigned flags) : event_(context, "creating an event", api.event_create, flags) {}

  [[nodiscard]] CUevent_st* handle() const noexcept { return event_.get(); }

  [[nodiscard]] bool done() const {
    const Bound bound(event_.context());
    const Result result = api.event_query(handle());
    if (result != not_ready) check(result, "running queued work");
    return result == success;
  }

  void wait() const {
    const Bound bound(event_.context());
    check(api.event_wait(handle()), "running queued work");
  }

  /// Nothing if the device has yet to reach it.
  [[nodiscard]] std::optional<float> milliseconds_since(const Event& earlier) const {
    const Bound bound(event_.context());
    float milliseconds = 0;
    // The older call also looks for errors in pending work, which takes as long as a launch.
    const auto elapsed = api.event_elapsed_only != nullptr ? api.event_elapsed_only : api.event_elapsed;
    const Result result = elapsed(&milliseconds, earlier.handle(), handle());
    if (result == not_ready) return std::nullopt;
    check(result, "reading a timer");
    return milliseconds;
  }

 private:
  Handle<CUevent_st*, &Driver::event_destroy> event_;
};

struct Timer {
  Event start;
  Event stop;
};

/// A stream. Each call binds the context, since a closure may have made another current.
class Queue : Immovable {
 public:
  static constexpr bool shared_signals = true;

  explicit Queue(Context& context)
      : context_(context),
        stream_(context.handle(), "creating a stream", api.stream_create, stream_non_blocking),
        parameters_(64),
        words_(64) {}

  [[nodiscard]] CUstream_st* handle() const noexcept { return stream_.get(); }

  /// While another library may queue work here, no kernel starts early: its wait covers only a kernel before it.
  void set_exposed(bool exposed) noexcept {
    exposed_ = exposed;
    note_kernel(false);
  }

  /// Until it is turned off, the host's end of each `write_async` and `read_async` must be a slot's pinned memory.
  bool copy_by_kernel(bool wanted) {
    mover_ = wanted ? context_.mover() : nullptr;
    return mover_ != nullptr;
  }

  /// An upload may return while the driver is still reading `data`, if that happens to be pinned. So this waits.
  void write(const Memory& memory, std::size_t offset, std::span<const std::byte> data) {
    queue("uploading", api.upload, memory.pointer + offset, data.data(), data.size());
    wait();
  }

  void read(const Memory& memory, std::size_t offset, std::span<std::byte> out) {
    queue("downloading", api.download, out.data(), memory.pointer + offset, out.size());
    wait();
  }

  [[gnu::noinline]] void write_async(const Memory& memory, std::size_t offset, std::span<const std::byte> data,
                                     Event* done) {
    if (!move(memory.pointer + offset, reinterpret_cast<std::uintptr_t>(data.data()), data.size()))
      queue("uploading", api.upload, memory.pointer + offset, data.data(), data.size());
    if (done != nullptr) record(*done);
  }

  [[gnu::noinline]] void read_async(const Memory& memory, std::size_t offset, std::span<std::byte> out, Event* done) {
    if (!move(reinterpret_cast<std::uintptr_t>(out.data()), memory.pointer + offset, out.size()))
      queue("downloading", api.download, out.data(), memory.pointer + offset, out.size());
    if (done != nullptr) record(*done);
  }

  void fill(const Memory& memory, std::size_t offset, std::size_t size, std::span<const std::byte> pattern) {
    unsigned value = 0;
    std::memcpy(&value, pattern.data(), pattern.size());
    const Pointer start = memory.pointer + offset;
    if (draft_) {
      return draft(FillNode{start, 0, value, static_cast<unsigned>(pattern.size()), size / pattern.size(), 1});
    }
    if (pattern.size() == 4) return queue("filling", api.fill_32, start, value, size / 4);
    if (pattern.size() == 2) return queue("filling", api.fill_16, start, static_cast<unsigned short>(value), size / 2);
    queue("filling", api.fill_8, start, static_cast<unsigned char>(value), size);
  }

  void copy(const Memory& from, std::size_t from_offset, const Memory& to, std::size_t to_offset, std::size_t size) {
    if (draft_) return draft(Copy3d{end_of(from, from_offset, 0, 0), end_of(to, to_offset, 0, 0), size, 1, 1});
    queue("copying", api.copy, to.pointer + to_offset, from.pointer + from_offset, size);
  }

  void copy_between(const Context& from_context, const Memory& from, std::size_t from_offset, const Context& to_context,
                    const Memory& to, std::size_t to_offset, std::size_t size) {
    queue("copying between devices", api.copy_peer, to.pointer + to_offset, to_context.handle(),
          from.pointer + from_offset, from_context.handle(), size);
  }

  void copy_box(const Memory& from, const Memory& to, const backend::BoxCopy& box) {
    copy_3d(end_of(from, box.from), end_of(to, box.to), box.extent);
  }

  void write_box(const std::byte* from, const Memory& to, const backend::BoxCopy& box) {
    copy_3d(end_of(from, box.from), end_of(to, box.to), box.extent);
    wait();
  }

  void read_box(const Memory& from, std::byte* to,
                const backend::BoxCopy& box) {  // NOLINT(*-non-const-parameter): the driver writes it.
    copy_3d(end_of(from, box.from), end_of(to, box.to), box.extent);
    wait();
  }

  void copy_to_image(const Memory& memory, std::size_t offset, const Image& image, const backend::ImageShape& shape) {
    if (shape.is_buffer) return copy(memory, offset, image.buffer(), 0, shape.bytes());
    copy_pixels(end_of(memory, offset, shape.row_bytes(), shape.extent[1]), end_of(image), shape);
  }

  void copy_from_image(const Memory& memory, std::size_t offset, const Image& image, const backend::ImageShape& shape) {
    if (shape.is_buffer) return copy(image.buffer(), 0, memory, offset, shape.bytes());
    copy_pixels(end_of(image), end_of(memory, offset, shape.row_bytes(), shape.extent[1]), shape);
  }

  void launch(Function& function, const backend::Launch& launch) {
    abi::LaunchArgument hidden{
        {launch.global_offset[0], launch.global_offset[1], launch.global_offset[2]}, launch.dimensions, 0};
    set_parameters(launch.arguments);
    parameters_[launch.arguments.size()] = &hidden;  // Only translated kernels read it.
    if (!function.signature.parameters_known) pad_parameters(launch.arguments.size());
    const auto [x, y, z] = narrow(launch.groups);
    const auto [width, height, depth] = narrow(launch.group_size);
    const auto shared_bytes = static_cast<unsigned>(launch.local_bytes + function.signature.dynamic_local);
    const Bound bound(stream_.context());
    function.allow_shared(shared_bytes);
    // Starting while the kernel before is ending saves time on both the host and the device.
    const bool early = function.starts_early && last_.load(std::memory_order_relaxed) == Last::kernel;
    if (launch.cooperative) {
      if (draft_) fail(ErrorCode::unsupported, {"it has a cooperative launch"});
      check(api.launch_cooperative(function.handle, x, y, z, width, height, depth, shared_bytes, handle(),
                                   parameters_.data()),
            "launching a cooperative kernel");
    } else if (draft_) {
      draft_->add({function.handle, {x, y, z}, {width, height, depth}, shared_bytes, parameters_.data(), {}}, early);
    } else if (early) {
      const LaunchConfig config{{x, y, z}, {width, height, depth}, shared_bytes, handle(), &early_, 1};
      check(api.launch_with(&config, function.handle, parameters_.data(), nullptr), "launching a kernel");
    } else {
      check(api.launch(function.handle, x, y, z, width, height, depth, shared_bytes, handle(), parameters_.data(),
                       nullptr),
            "launching a kernel");
    }
    note_kernel(!exposed_);
  }

  /// Windows' driver holds work back until it has a batch, and polling an event does not send it. Polling a stream
  /// does.
  void signal(Event& event) {
    record(event);
    const Bound bound(stream_.context());
    if (const Result result = api.stream_query(handle()); result != not_ready && !is_fatal(result))
      check(result, "submitting work");
  }

  void wait_for(const Event& event) {
    note_kernel(false);
    const Bound bound(stream_.context());
    check(api.stream_wait_event(handle(), event.handle(), 0), "ordering two runs");
  }

  void wait() {
    note_kernel(false);
    const Bound bound(stream_.context(), std::nothrow);
    const Result result = api.stream_wait(handle());
    // The caller takes the queue to be empty either way, so make sure if the device still works.
    if (result != success && !is_fatal(result)) api.stream_wait(handle());
    check(result, "running queued work");
  }

  Timer start_timer() {
    Timer timer{{stream_.context(), 0}, {stream_.context(), 0}};
    record(timer.start);
    return timer;
  }

  double stop_timer(Timer& timer) {
    record(timer.stop);
    timer.stop.wait();
    return static_cast<double>(timer.stop.milliseconds_since(timer.start).value_or(0)) / 1000;
  }

  void begin_capture() { draft_.emplace(stream_.context()); }

  Graph end_capture() { return std::exchange(draft_, std::nullopt).value().finish(); }

  void launch(Graph& graph) { queue("replaying a graph", api.graph_launch, graph.get()); }

 private:
  friend class Stopwatch;

  enum class Last : unsigned char { other, kernel, end_of_lap };

  void note_kernel(bool was_last) noexcept {
    last_.store(was_last ? Last::kernel : Last::other, std::memory_order_relaxed);
  }

  /// Returns whether the copy kernel has taken it.
  bool move(Pointer to, Pointer from, std::size_t bytes) {
    if (mover_ == nullptr || !Mover::takes(to, from)) return false;
    const Bound bound(stream_.context());
    check(mover_->launch(to, from, static_cast<unsigned>(bytes), handle(),
                         last_.load(std::memory_order_relaxed) == Last::kernel),
          "copying");
    note_kernel(!exposed_);
    return true;
  }

  void record(Event& event) { queue("recording an event", api.event_record, event.handle()); }

  template <class Node>
  void draft(const Node& node) {
    note_kernel(false);
    draft_.value().add(node);
  }

  template <class Call, class... Arguments>
  void queue(const char* doing, Call call, Arguments... arguments) {
    note_kernel(false);
    const Bound bound(stream_.context());
    check(call(arguments..., handle()), doing);
  }

  static std::array<unsigned, 3> narrow(const std::array<std::size_t, 3>& sizes) noexcept {
    return {static_cast<unsigned>(sizes[0]), static_cast<unsigned>(sizes[1]), static_cast<unsigned>(sizes[2])};
  }

  void set_parameters(std::span<const backend::Argument> arguments) {
    using Kind = backend::ParameterKind;
    if (arguments.size() >= words_.size()) {
      words_.resize(arguments.size() + 1);
      parameters_.resize(std::max(parameters_.size(), words_.size()));
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const backend::Argument& argument = arguments[i];
      const void* bytes = argument.data;
      if (argument.kind == Kind::buffer || argument.kind == Kind::local) {
        words_[i] = argument.offset + (bytes != nullptr ? static_cast<const Memory*>(bytes)->pointer : 0);
        bytes = &words_[i];
      } else if (backend::is_image(argument.kind)) {
        const auto* image = static_cast<const Image*>(bytes);
        if (argument.offset != 0) words_[i] = image->texture(argument.offset);
        bytes = argument.offset != 0 ? static_cast<const void*>(&words_[i]) : &image->argument();
      }
      parameters_[i] = const_cast<void*>(bytes);
    }
  }

  /// The driver reads past a short list, and an old one cannot say how long the list should be.
  void pad_parameters(std::size_t given) {
    constexpr std::size_t most_parameter_bytes = 4096;
    static constexpr std::array<std::byte, most_parameter_bytes> zeros{};
    parameters_.resize(std::max(parameters_.size(), most_parameter_bytes));
    std::fill(parameters_.begin() + static_cast<std::ptrdiff_t>(given), parameters_.end(),
              const_cast<std::byte*>(zeros.data()));
  }

  static CopyEnd end_of(const Memory& memory, std::size_t offset, std::size_t pitch, std::size_t height) noexcept {
    return {0, 0, 0, 0, memory_device, nullptr, memory.pointer + offset, nullptr, nullptr, pitch, height};
  }

  static CopyEnd end_of(const Memory& memory, const backend::BoxEnd& end) noexcept {
    return end_of(memory, end.offset, end.row_pitch, end.plane_pitch / end.row_pitch);
  }

  static CopyEnd end_of(const std::byte* host, const backend::BoxEnd& end) noexcept {
    return {0,
            0,
            0,
            0,
            memory_host,
            host + end.offset,
            0,
            nullptr,
            nullptr,
            end.row_pitch,
            end.plane_pitch / end.row_pitch};
  }

  static CopyEnd end_of(const Image& image) noexcept {
    return {0, 0, 0, 0, memory_array, nullptr, 0, image.array(), nullptr, 0, 0};
  }

  void copy_pixels(const CopyEnd& from, const CopyEnd& to, const backend::ImageShape& shape) {
    copy_3d(from, to, {shape.row_bytes(), shape.extent[1], shape.extent[2]});
  }

  void copy_3d(const CopyEnd& from, const CopyEnd& to, const std::array<std::size_t, 3>& extent) {
    const Copy3d copy{from, to, extent[0], extent[1], extent[2]};
    draft_ ? draft(copy) : queue("copying", api.copy_3d, &copy);
  }

  Context& context_;
  const Mover* mover_ = nullptr;
  Handle<CUstream_st*, &Driver::stream_destroy> stream_;
  List<void*> parameters_;
  List<std::uint64_t> words_;
  LaunchAttribute early_{launch_early, {1}};
  std::atomic<Last> last_{Last::other};  ///< What was queued last. Any thread may wait or signal.
  bool exposed_ = false;
  std::optional<GraphDraft> draft_;  ///< Where commands go instead of the stream.
};

}  // namespace gputools::detail::cu

#endif
