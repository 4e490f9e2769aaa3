// The fake libcuda: streams, events and launches.

#include <gputools/detail/compiler/text/abi.hpp>

#include <cstring>

#include "cuda.hpp"

namespace fakes::cuda {
namespace {

namespace abi = gputools::detail::abi;

struct Event : InContext {
  Mark mark;
  std::shared_ptr<std::size_t> flushed = std::make_shared<std::size_t>();
  bool timed = false;
};

template <class T>
T take_parameter(Launch& launch, void** parameters) {
  T value{};
  std::memcpy(&value, parameters[launch.parameters.size()], sizeof value);
  launch.parameters.emplace_back(reinterpret_cast<const char*>(&value), sizeof value);
  return value;
}

Work bind_parameters(const Function& function, Launch launch, void** parameters) {
  std::uint32_t number = 0;
  std::vector<Region> memory;
  for (const char kind : known_kernel(function.symbol).parameters) {
    if (kind == 'r' || kind == 'w') {
      const auto pointer = take_parameter<cu::Pointer>(launch, parameters);
      memory.push_back(pointer == 0 ? Region{} : memory_from(pointer));
    } else if (kind == 'i') {
      memory.push_back(get_here<View>(take_parameter<abi::ImageArgument>(launch, parameters).surface)->array->region);
    } else {
      number = take_parameter<std::uint32_t>(launch, parameters);
    }
  }
  if (function.symbol.starts_with(abi::kernel_prefix)) take_parameter<abi::LaunchArgument>(launch, parameters);
  memory.push_back(function.code);
  return launch_work(launch, function.answer, number, std::move(memory));
}

}  // namespace

GPUTOOLS_FAKE_EXPORT cu::Result cuStreamCreate(CUstream_st** stream, unsigned /*flags*/) {
  return work(__func__, [&] { *stream = create<CUstream_st*>("queue", Stream()); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuStreamDestroy_v2(CUstream_st* stream) {
  return release_call(__func__, [&] {
    get<Stream>(stream)->queue->mark().wait();
    destroy_here<Stream>(stream);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuStreamSynchronize(CUstream_st* stream) {
  return work(__func__, [&] { get_here<Stream>(stream)->queue->mark().wait(); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuStreamQuery(CUstream_st* handle) {
  return work(__func__, [&] {
    const auto stream = get_here<Stream>(handle);
    *stream->flushed = stream->queue->mark().position;
    return stream->queue->done() == *stream->flushed ? cu::success : cu::not_ready;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuStreamWaitEvent(CUstream_st* stream, CUevent_st* event, unsigned /*flags*/) {
  return work(__func__, [&] { submit(stream, wait_work(get<Event>(event)->mark)); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuEventCreate(CUevent_st** handle, unsigned flags) {
  return work(__func__, [&] {
    Event event;
    event.timed = (flags & cu::event_disable_timing) == 0;
    *handle = create<CUevent_st*>("event", event);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuEventDestroy_v2(CUevent_st* event) {
  return release_call(__func__, [&] { destroy_here<Event>(event); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuEventRecord(CUevent_st* event, CUstream_st* stream) {
  return work(__func__, [&] {
    get_here<Event>(event)->mark = get_here<Stream>(stream)->queue->mark();
    get<Event>(event)->flushed = get<Stream>(stream)->flushed;
  });
}

/// As under Windows, polling an event never brings on work that has not been sent.
GPUTOOLS_FAKE_EXPORT cu::Result cuEventQuery(CUevent_st* handle) {
  return work(__func__, [&] {
    const auto event = get<Event>(handle);
    if (event->mark.position > *event->flushed) event->mark.polls = 0;
    return event->mark.poll() ? cu::success : cu::not_ready;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuEventSynchronize(CUevent_st* event) {
  return work(__func__, [&] { get<Event>(event)->mark.wait(); });
}

/// A millisecond for each command.
GPUTOOLS_FAKE_EXPORT cu::Result cuEventElapsedTime(float* milliseconds, CUevent_st* start, CUevent_st* stop) {
  return work(__func__, [&] {
    for (const auto& event : {get<Event>(start), get<Event>(stop)}) {
      demand(event->timed && event->mark.queue != nullptr, "both events must be timed and recorded");
      if (!event->mark.poll()) return cu::not_ready;
    }
    *milliseconds = static_cast<float>(get<Event>(stop)->mark.position - get<Event>(start)->mark.position);
    return cu::success;
  });
}

Work launch_of(const cu::LaunchConfig& config, CUfunc_st* handle, void** parameters, void** extra) {
  const Function& function = function_of(handle);
  const KnownKernel& kernel = known_kernel(function.symbol);
  const auto [x, y, z] = config.groups;
  const auto [width, height, depth] = config.group_size;
  demand(extra == nullptr, "parameters must be given in one way");
  demand(x > 0 && y - 1 < 65535 && z - 1 < 65535, "the grid must be within the limits");
  demand(width * height * depth - 1 < kernel.group_limit, "the group must be within the kernel's limit");
  demand(config.shared_bytes <= static_cast<unsigned>(function.dynamic_shared_bytes),
         "shared memory must be asked for");
  const Launch shape{std::string(kernel.name), {x, y, z}, {width, height, depth}, config.shared_bytes};
  return bind_parameters(function, shape, parameters);
}

GPUTOOLS_FAKE_EXPORT cu::Result cuLaunchKernel(CUfunc_st* handle, unsigned x, unsigned y, unsigned z, unsigned width,
                                               unsigned height, unsigned depth, unsigned shared_bytes,
                                               CUstream_st* stream, void** parameters, void** extra) {
  return work(__func__, [&] {
    submit(stream,
           launch_of({{x, y, z}, {width, height, depth}, shared_bytes, stream, nullptr, 0}, handle, parameters, extra));
  });
}

}  // namespace fakes::cuda
