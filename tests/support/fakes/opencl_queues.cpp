// The fake libOpenCL: queues, events and launches.

#include "opencl.hpp"

// The Khronos headers declare these functions, with parameter names of their own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

using namespace fakes;
using namespace fakes::opencl;

namespace {

void flush(const CommandQueue& queue) { *queue.flushed = queue.queue->mark().position; }

void finish(const CommandQueue& queue) {
  flush(queue);
  queue.queue->mark().wait();
}

void demand_flushed(const Event& event) {
  demand(event.mark.position <= *event.flushed, "an event must be flushed before it is polled or waited for elsewhere");
}

cl_int launch(const Order& order, const Kernel& kernel, Launch shape) {
  std::uint32_t number = 0;
  std::vector<Region> memory;
  const std::string_view kinds = known_kernel(kernel.symbol).parameters;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    const Kernel::Argument& argument = kernel.arguments[i];
    demand(argument.set, "every argument must be set");
    number += argument.number;
    shape.shared_bytes += argument.local_bytes;
    if (std::string_view("rwci").find(kinds[i]) == std::string_view::npos) continue;
    const Region none;
    const Region* region = argument.memory == nullptr ? &none : backed(argument.memory);
    if (region == nullptr) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    demand(kinds[i] != 'c' || region->bytes.size() <= most_constant_bytes, "a constant buffer must be small");
    memory.push_back(*region);
  }
  return submit(order, launch_work(shape, kernel.answer, number, std::move(memory)));
}

}  // namespace

cl_int fakes::opencl::submit(const Order& order, Work work) {
  const auto queue = get<CommandQueue>(order.queue);
  for (cl_event earlier : std::span(order.wait_list, order.wait_count)) {
    if (get<Event>(earlier)->mark.queue != queue->queue) demand_flushed(*get<Event>(earlier));
    queue->queue->push(wait_work(get<Event>(earlier)->mark));
  }
  queue->queue->push(std::move(work));
  if (order.event != nullptr) {
    Event event;
    event.mark = queue->queue->mark();
    event.flushed = queue->flushed;
    event.profiled = queue->profiled;
    *order.event = create<cl_event>("event", event);
  }
  if (order.blocking != CL_FALSE) finish(*queue);
  return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int* status) {
  return make<cl_command_queue>(__func__, status, [&](cl_command_queue& handle) {
    demand(get<Context>(context)->device == device, "the device must be the context's");
    auto queue = in_context<CommandQueue>(context);
    queue.profiled = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
    handle = create<cl_command_queue>("queue", queue);
    return CL_SUCCESS;
  });
}

cl_int clRetainCommandQueue(cl_command_queue queue) { return retain<CommandQueue>(__func__, queue); }

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  return counting_call(__func__, [&] {
    if (get<CommandQueue>(queue)->references == 1) finish(*get<CommandQueue>(queue));
    destroy<CommandQueue>(queue);
  });
}

cl_int clFlush(cl_command_queue queue) {
  return work(__func__, [&] {
    flush(*get<CommandQueue>(queue));
    return CL_SUCCESS;
  });
}

cl_int clFinish(cl_command_queue queue) {
  return work(__func__, [&] {
    finish(*get<CommandQueue>(queue));
    return CL_SUCCESS;
  });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* list, cl_event* event) {
  return work(__func__, [&] { return submit({queue, count, list, event}, wait_work({})); });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* list, cl_event* event) {
  return work(__func__, [&] { return submit({queue, count, list, event}, wait_work({})); });
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  return work(__func__, [&] {
    for (cl_event event : std::span(events, count)) get<Event>(event)->mark.wait();
    return CL_SUCCESS;
  });
}

cl_int clGetEventInfo(cl_event handle, cl_event_info name, size_t room, void* out, size_t* size) {
  return query(__func__, [&] {
    const auto event = get<Event>(handle);
    demand(name == CL_EVENT_COMMAND_EXECUTION_STATUS, "only the status is known");
    const bool done = event->mark.poll();
    if (!done && !machine().lost) demand_flushed(*event);
    return Reply{room, out, size}.one<cl_int>(machine().lost ? kernel_fault : done ? CL_COMPLETE : CL_SUBMITTED);
  });
}

/// A millisecond for each command.
cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info /*name*/, size_t room, void* out, size_t* size) {
  return work(__func__, [&] {
    const auto event = get<Event>(handle);
    demand(event->profiled && event->mark.poll(), "the event must be profiled and done");
    return Reply{room, out, size}.one<cl_ulong>(event->mark.position * 1'000'000);
  });
}

cl_int clRetainEvent(cl_event event) { return retain<Event>(__func__, event); }
cl_int clReleaseEvent(cl_event event) { return let_go<Event>(__func__, event); }

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions, const size_t* /*offset*/,
                              const size_t* items, const size_t* group, cl_uint count, const cl_event* list,
                              cl_event* event) {
  return work(__func__, [&] {
    const auto kernel = get<Kernel>(handle);
    const KnownKernel& known = known_kernel(kernel->symbol);
    demand(kernel->context == get<CommandQueue>(queue)->context, "contexts must not mix");
    Launch shape{std::string(known.name), {1, 1, 1}, {1, 1, 1}};
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      shape.group_size.at(axis) = group != nullptr ? group[axis] : 1;
      demand(items[axis] > 0 && items[axis] % shape.group_size[axis] == 0, "groups must divide the grid");
      shape.groups[axis] = items[axis] / shape.group_size[axis];
    }
    if (shape.group_size[0] * shape.group_size[1] * shape.group_size[2] > known.group_limit) return CL_OUT_OF_RESOURCES;
    return launch({queue, count, list, event}, *kernel, shape);
  });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
