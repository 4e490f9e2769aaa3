#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_QUEUE_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_QUEUE_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/drivers/opencl/context.hpp>
#include <gputools/detail/drivers/opencl/lap.hpp>
#include <gputools/detail/drivers/opencl/memory.hpp>
#include <gputools/detail/drivers/opencl/module.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/boxes.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/on_exit.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <span>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// For a call that waits. There NVIDIA's driver reports a kernel's fault as a lack of resources; others mean just that.
[[gnu::noinline]] inline void check_work(cl_int status, const Adapter& adapter) {
  if (status == CL_SUCCESS) return;
  const bool vague = status == CL_OUT_OF_RESOURCES || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  if (vague && adapter.info.vendor == Vendor::nvidia) {
    fail(ErrorCode::device_lost, {"OpenCL failed while running queued work: ", status_text(status),
                                  ", which usually means that a kernel has faulted"});
  }
  if (status == CL_OUT_OF_RESOURCES) {
    fail(ErrorCode::out_of_memory, {"OpenCL failed while running queued work: ", status_text(status)});
  }
  raise(status, "running queued work");
}

struct Event {
  explicit Event(const Context& context) : adapter(&context.adapter()) {}

  [[nodiscard]] bool done() const {
    const auto status = query<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < 0) check_work(status, *adapter);
    return status == CL_COMPLETE;
  }

  void wait() const { check_work(event.wait(), *adapter); }

  const Adapter* adapter;
  clhpp::Event event;
};

using Timer = Event;

/// Takes a queue's launches over while a lap is running.
class Launcher : Immovable {
 public:
  virtual void launch(Function& function, const backend::Launch& launch, Lap& lap) = 0;

 protected:
  Launcher() = default;
  ~Launcher() = default;
};

class Queue : Immovable {
 public:
  static constexpr bool shared_signals = true;

  explicit Queue(Context& context) : context_(context), queue_(context.create_queue(CL_QUEUE_PROFILING_ENABLE)) {}

  [[nodiscard]] cl_command_queue handle() const noexcept { return queue_(); }

  void set_exposed(bool exposed) noexcept { exposed_ = exposed; }

  void write(const Memory& memory, std::size_t offset, std::span<const std::byte> data) {
    check_work(queue_.enqueueWriteBuffer(memory.buffer, CL_TRUE, offset, data.size(), data.data(), nullptr, kept()),
               context_.adapter());
  }

  void read(const Memory& memory, std::size_t offset, std::span<std::byte> out) {
    check_work(queue_.enqueueReadBuffer(memory.buffer, CL_TRUE, offset, out.size(), out.data(), nullptr, kept()),
               context_.adapter());
  }

  [[gnu::noinline]] void write_async(const Memory& memory, std::size_t offset, std::span<const std::byte> data,
                                     Event* done) {
    check(queue_.enqueueWriteBuffer(memory.buffer, CL_FALSE, offset, data.size(), data.data(), nullptr, place_of(done)),
          "uploading");
    if (done != nullptr) submit(*done);
  }

  [[gnu::noinline]] void read_async(const Memory& memory, std::size_t offset, std::span<std::byte> out, Event* done) {
    check(queue_.enqueueReadBuffer(memory.buffer, CL_FALSE, offset, out.size(), out.data(), nullptr, place_of(done)),
          "downloading");
    if (done != nullptr) submit(*done);
  }

  void fill(const Memory& memory, std::size_t offset, std::size_t size, std::span<const std::byte> pattern) {
    // NVIDIA's driver faults on a fill that reaches past 2^31 patterns, or does part of it. Sub-buffers count from 0.
    const bool nvidia = context_.adapter().info.vendor == Vendor::nvidia;
    const std::size_t window = nvidia ? pattern.size() << 30 : offset + size;
    for (const std::size_t end = offset + size; offset < end; offset += size) {
      const std::size_t start = offset / window * window;
      size = std::min(end - offset, start + window - offset);
      const clhpp::Buffer part = start == 0 ? memory.buffer : memory.part(start, offset + size - start);
      check(api.clEnqueueFillBuffer(queue_(), part(), pattern.data(), pattern.size(), offset - start, size, 0, nullptr,
                                    kept_handle()),
            "filling");
    }
  }

  void copy(const Memory& from, std::size_t from_offset, const Memory& to, std::size_t to_offset, std::size_t size) {
    check(queue_.enqueueCopyBuffer(from.buffer, to.buffer, from_offset, to_offset, size, nullptr, kept()), "copying");
  }

  void copy_box(const Memory& from, const Memory& to, const backend::BoxCopy& box) {
    const cl_int status = api.clEnqueueCopyBufferRect(
        queue_(), from.buffer(), to.buffer(), origin(box.from).data(), origin(box.to).data(), box.extent.data(),
        box.from.row_pitch, box.from.plane_pitch, box.to.row_pitch, box.to.plane_pitch, 0, nullptr, kept_handle());
    if (!refuses_box(status)) return check(status, "copying");
    for_each_row(box, [&](std::size_t source, std::size_t target) { copy(from, source, to, target, box.extent[0]); });
  }

  void write_box(const std::byte* from, const Memory& to, const backend::BoxCopy& box) {
    const cl_int status =
        api.clEnqueueWriteBufferRect(queue_(), to.buffer(), CL_TRUE, origin(box.to).data(), corner.data(),
                                     box.extent.data(), box.to.row_pitch, box.to.plane_pitch, box.from.row_pitch,
                                     box.from.plane_pitch, from + box.from.offset, 0, nullptr, kept_handle());
    if (!refuses_box(status)) return check_work(status, context_.adapter());
    for_each_row(box, [&](std::size_t source, std::size_t target) {
      write(to, target, {from + source, box.extent[0]});
    });
  }

  void read_box(const Memory& from, std::byte* to, const backend::BoxCopy& box) {
    const cl_int status = api.clEnqueueReadBufferRect(
        queue_(), from.buffer(), CL_TRUE, origin(box.from).data(), corner.data(), box.extent.data(), box.from.row_pitch,
        box.from.plane_pitch, box.to.row_pitch, box.to.plane_pitch, to + box.to.offset, 0, nullptr, kept_handle());
    if (!refuses_box(status)) return check_work(status, context_.adapter());
    for_each_row(box, [&](std::size_t source, std::size_t target) {
      read(from, source, {to + target, box.extent[0]});
    });
  }

  void copy_to_image(const Memory& memory, std::size_t offset, const Image& image, const backend::ImageShape& shape) {
    check(api.clEnqueueCopyBufferToImage(queue_(), memory.buffer(), image(), offset, corner.data(), shape.extent.data(),
                                         0, nullptr, kept_handle()),
          "copying an image");
  }

  void copy_from_image(const Memory& memory, std::size_t offset, const Image& image, const backend::ImageShape& shape) {
    check(api.clEnqueueCopyImageToBuffer(queue_(), image(), memory.buffer(), corner.data(), shape.extent.data(), offset,
                                         0, nullptr, kept_handle()),
          "copying an image");
  }

  void launch(Function& function, const backend::Launch& launch) {
    launcher_ != nullptr ? launcher_->launch(function, launch, *lap_) : enqueue(function, launch, kept_handle());
  }

  /// A barrier does as a marker in an in-order queue. On NVIDIA's driver it is 7 µs quicker, but its times are wrong.
  void signal(Event& event) {
    check(queue_.enqueueBarrierWithWaitList(nullptr, &event.event), "recording an event");
    flush();
  }

  void wait_for(const Event& event) {
    has_waited_ = true;
    check(api.clEnqueueBarrierWithWaitList(queue_(), 1, &event.event(), nullptr), "ordering two runs");
  }

  void wait() {
    const cl_int status = queue_.finish();
    // The caller takes the queue to be empty either way, so make sure if the device still works.
    if (status != CL_SUCCESS) queue_.finish();
    check_work(status, context_.adapter());
  }

  Timer start_timer() {
    Timer start(context_);
    check(queue_.enqueueMarkerWithWaitList(nullptr, &start.event), "recording an event");
    flush();
    return start;
  }

  double stop_timer(Timer& start) {
    const Timer stop = start_timer();
    stop.wait();
    const auto time =
        device_time(stop.event, CL_PROFILING_COMMAND_END) - device_time(start.event, CL_PROFILING_COMMAND_END);
    return std::max(std::chrono::duration<double>(time).count(), 0.0);
  }

 private:
  friend class LaunchTimer;
  friend class Stopwatch;

  static constexpr std::array<std::size_t, 3> corner{};

  void enqueue(Function& function, const backend::Launch& launch, cl_event* event) {
    if (function.runs_linker) check_can_wait_for_children();
    const auto& group = launch.group_size;
    const std::array items{launch.groups[0] * group[0], launch.groups[1] * group[1], launch.groups[2] * group[2]};
    const OnExit release_parts([this] { parts_.clear(); });
    const std::lock_guard lock(function.mutex);
    bool has_parts = false;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
      has_parts = has_parts || needs_part(function, index, launch.arguments[index]);
    }
    for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
      const bool tracked = index < function.held.size();
      const Memory* memory = memory_of(launch.arguments[index]);
      const bool whole = memory != nullptr && !(has_parts && has_part(function, memory, launch.arguments));
      const std::uint64_t serial = whole ? memory->serial : 0;
      if (tracked && whole && function.held[index] == serial) continue;
      if (tracked) function.held[index] = 0;
      const cl_int status = set_argument(function.kernel, index, launch.arguments[index], whole);
      if (status != CL_SUCCESS) refuse_argument(function, index, status);
      if (tracked) function.held[index] = serial;
    }
    const cl_int status =
        api.clEnqueueNDRangeKernel(queue_(), function.kernel(), launch.dimensions,
                                   launch.global_offset != corner ? launch.global_offset.data() : nullptr, items.data(),
                                   group.data(), 0, nullptr, event);
    if (status != CL_SUCCESS) refuse_launch(function, group[0] * group[1] * group[2], status);
  }

  /// Where the next command is to put its event; null unless a lap is running.
  clhpp::Event* kept() { return lap_ == nullptr ? nullptr : lap_->next(); }

  cl_event* kept_handle() { return lap_ == nullptr ? nullptr : &(*lap_->next())(); }

  clhpp::Event* place_of(Event* done) {
    clhpp::Event* const for_lap = kept();
    return done != nullptr ? &done->event : for_lap;
  }

  void submit(const Event& done) {
    if (lap_ != nullptr) lap_->last = done.event;
    flush();
  }

  /// NVIDIA's driver refuses some boxes that the standard allows.
  static bool refuses_box(cl_int status) {
    if (status != CL_INVALID_VALUE && status != CL_MEM_COPY_OVERLAP) return false;
    log({"a box is copied row by row: the driver refuses it with ", status_text(status)});
    return true;
  }

  static std::array<std::size_t, 3> origin(const backend::BoxEnd& end) noexcept {
    return {end.offset % end.row_pitch, end.offset % end.plane_pitch / end.row_pitch, end.offset / end.plane_pitch};
  }

  /// An event of work that has not been submitted may never complete for whoever polls it or waits on another queue.
  void flush() { check(queue_.flush(), "submitting work"); }

  cl_int set_argument(clhpp::Kernel& kernel, cl_uint index, const backend::Argument& argument, bool whole) {
    using Kind = backend::ParameterKind;
    if (argument.kind == Kind::value || argument.kind == Kind::local) {
      return kernel.setArg(index, argument.size, argument.data);
    }
    if (argument.kind == Kind::sampler) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, argument.data, sizeof bits);
      cl_sampler sampler = context_.sampler(bits);
      return kernel.setArg(index, sizeof(cl_sampler), &sampler);
    }
    cl_mem memory =
        argument.kind == Kind::buffer ? buffer_for(argument, whole) : static_cast<const Image*>(argument.data)->get();
    return kernel.setArg(index, sizeof(cl_mem), &memory);
  }

  static const Memory* memory_of(const backend::Argument& argument) noexcept {
    return argument.kind == backend::ParameterKind::buffer ? static_cast<const Memory*>(argument.data) : nullptr;
  }

  /// A range from the first byte is passed as its whole buffer, unless that is more than a `constant` pointer may have.
  [[nodiscard]] bool needs_part(const Function& function, std::size_t index, const backend::Argument& argument) const {
    const Memory* memory = memory_of(argument);
    const std::size_t most = context_.adapter().most_constant_bytes;
    return memory != nullptr && (argument.offset != 0 || (argument.size <= most && memory->bytes > most &&
                                                          function.parameters[index].type.starts_with("constant ")));
  }

  /// A whole buffer must not be written in the same launch as a sub-buffer of it. So if one argument is a part of
  /// `memory`, all of them are.
  [[nodiscard]] bool has_part(const Function& function, const Memory* memory,
                              std::span<const backend::Argument> all) const {
    for (std::size_t index = 0; index < all.size(); ++index) {
      if (all[index].data == memory && needs_part(function, index, all[index])) return true;
    }
    return false;
  }

  cl_mem buffer_for(const backend::Argument& argument, bool whole) {
    const Memory* memory = memory_of(argument);
    if (memory == nullptr) return nullptr;
    if (whole) return memory->buffer();
    for (const Part& part : parts_) {
      if (part.of->data == memory && part.of->offset == argument.offset && part.of->size == argument.size) {
        return part.buffer();
      }
    }
    return parts_.emplace_back(Part{&argument, memory->part(argument.offset, argument.size)}).buffer();
  }

  [[noreturn, gnu::cold]] static void refuse_argument(const Function& function, cl_uint index, cl_int status) {
    if (status != CL_INVALID_ARG_SIZE && status != CL_INVALID_ARG_VALUE && status != CL_INVALID_MEM_OBJECT &&
        status != CL_INVALID_SAMPLER) {
      raise(status, "setting an argument");
    }
    fail(ErrorCode::invalid_argument,
         {"kernel \"", function.name, "\", argument ", index, ": the driver refuses it with ", status_text(status)});
  }

  [[noreturn, gnu::cold]] static void refuse_launch(const Function& function, std::size_t group, cl_int status) {
    if (group <= function.safe_group_size || (status != CL_OUT_OF_RESOURCES && status != CL_INVALID_WORK_GROUP_SIZE)) {
      raise(status, "launching a kernel");
    }
    fail(ErrorCode::invalid_argument,
         {"kernel \"", function.name, "\": a group of ", group,
          " work items is too large: the limit that the driver gives is ", function.safe_group_size});
  }

  struct Part {
    const backend::Argument* of;
    clhpp::Buffer buffer;
  };

  Context& context_;
  clhpp::CommandQueue queue_;
  Lap* lap_ = nullptr;
  Launcher* launcher_ = nullptr;
  bool exposed_ = false;     ///< Whether another library may queue work here.
  bool has_waited_ = false;  ///< For another queue, since a LaunchTimer last looked.
  List<Part> parts_;         ///< The sub-buffers of the launch in hand.
};

}  // namespace gputools::detail::ocl

#endif

#endif
