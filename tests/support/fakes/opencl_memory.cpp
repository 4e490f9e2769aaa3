// The fake libOpenCL: buffers, images, samplers, copies and fills.

#include <algorithm>

#include "opencl.hpp"

// The Khronos headers declare these functions, with parameter names of their own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

using namespace fakes;
using namespace fakes::opencl;

namespace {

/// One end of a copy: host memory, or else a place in `memory`.
struct End {
  cl_mem memory = nullptr;
  std::size_t offset = 0;
  const void* host = nullptr;
};

cl_int copy(const Order& order, const End& from, const End& to, std::size_t size) {
  std::vector<Region> regions;
  for (const End& end : {from, to}) {
    if (end.host != nullptr) {
      regions.push_back(host_region(end.host, size));
      continue;
    }
    demand(get<Memory>(end.memory)->context == get<CommandQueue>(order.queue)->context, "contexts must not mix");
    if (backed(end.memory) == nullptr) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    regions.push_back(backed(end.memory)->part(end.offset, size));
  }
  return submit(order, copy_work(regions[0], regions[1]));
}

std::size_t pixel_bytes(const cl_image_format& format) {
  constexpr std::array<std::size_t, 15> channel_bytes{1, 2, 1, 2, 0, 0, 0, 1, 2, 4, 1, 2, 4, 2, 4};
  const std::map<cl_channel_order, std::size_t> channels{{CL_R, 1}, {CL_RG, 2}, {CL_RGBA, 4}};
  return channel_bytes.at(format.image_channel_data_type - CL_SNORM_INT8) * channels.at(format.image_channel_order);
}

std::size_t whole_image(cl_mem image, const size_t* origin) {
  demand(get<Memory>(image)->is_image && origin[0] + origin[1] + origin[2] == 0, "a copy must take a whole image");
  return get<Memory>(image)->size;
}

}  // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  return make<cl_mem>(__func__, status, [&](cl_mem& handle) {
    demand(size > 0 && host == nullptr, "a buffer must have a size, and memory of its own");
    const bool pinned = (flags & CL_MEM_ALLOC_HOST_PTR) != 0;
    auto memory = in_context<Memory>(context);
    memory.size = size;
    if (pinned) memory.region = new_region(size, true);
    handle = create<cl_mem>(pinned ? "pinned memory" : "memory", memory);
    return CL_SUCCESS;
  });
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags /*flags*/, cl_buffer_create_type /*type*/, const void* where,
                         cl_int* status) {
  return make<cl_mem>(__func__, status, [&](cl_mem& handle) {
    const auto& range = *static_cast<const cl_buffer_region*>(where);
    demand(get<Memory>(parent)->parent == nullptr && range.origin % buffer_alignment == 0 && range.size > 0,
           "a sub-buffer must be an aligned part of a whole buffer");
    if (backed(parent) == nullptr) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    auto memory = in_context<Memory>(get<Memory>(parent)->context);
    memory.size = range.size;
    memory.region = backed(parent)->part(range.origin, range.size);
    memory.parent = parent;
    handle = create<cl_mem>("memory", memory);
    return CL_SUCCESS;
  });
}

cl_mem clCreateImage(cl_context context, cl_mem_flags /*flags*/, const cl_image_format* format,
                     const cl_image_desc* layout, void* /*host*/, cl_int* status) {
  return make<cl_mem>(__func__, status, [&](cl_mem& handle) {
    auto image = in_context<Memory>(context);
    image.is_image = true;
    image.size = pixel_bytes(*format) * layout->image_width * layout->image_height *
                 (layout->image_type == CL_MEM_OBJECT_IMAGE3D ? layout->image_depth : 1);
    handle = create<cl_mem>("image", image);
    return CL_SUCCESS;
  });
}

/// No test borrows memory from this driver.
cl_int clGetMemObjectInfo(cl_mem /*memory*/, cl_mem_info /*name*/, size_t /*room*/, void* /*out*/, size_t* /*size*/) {
  return query(__func__, [] { return CL_INVALID_VALUE; });
}

cl_int clRetainMemObject(cl_mem memory) { return retain<Memory>(__func__, memory); }

/// Queued work keeps its buffers alive, but not the pinned memory that it takes for a host pointer.
cl_int clReleaseMemObject(cl_mem handle) {
  return counting_call(__func__, [&] {
    const auto memory = get<Memory>(handle);
    if (memory->references == 1 && memory->mapped) demand_idle(*memory->region);
    destroy<Memory>(handle);
  });
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int* status) {
  return make<cl_sampler>(__func__, status, [&](cl_sampler& handle) {
    demand(normalized <= CL_TRUE && addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT &&
               (filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR),
           "a sampler's modes must exist");
    handle = create<cl_sampler>("sampler", in_context<Sampler>(context));
    return CL_SUCCESS;
  });
}

cl_int clRetainSampler(cl_sampler sampler) { return retain<Sampler>(__func__, sampler); }
cl_int clReleaseSampler(cl_sampler sampler) { return let_go<Sampler>(__func__, sampler); }

/// A blocking write need not have reached the device when it returns.
cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem to, cl_bool blocking, size_t offset, size_t size,
                            const void* data, cl_uint count, const cl_event* list, cl_event* event) {
  return work(__func__, [&] {
    const Order order{queue, count, list, event};
    if (blocking == CL_FALSE) return copy(order, {.host = data}, {to, offset}, size);
    if (backed(to) == nullptr) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    // It does wait for earlier work, which may still be writing `data`.
    get<CommandQueue>(queue)->queue->mark().wait();
    const std::string bytes(reinterpret_cast<const char*>(host_region(data, size).bytes.data()), size);
    return submit(order, {{backed(to)->part(offset, size)}, [bytes](const std::vector<Region>& regions) {
                            std::memcpy(regions[0].bytes.data(), bytes.data(), bytes.size());
                          }});
  });
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem from, cl_bool blocking, size_t offset, size_t size, void* out,
                           cl_uint count, const cl_event* list, cl_event* event) {
  return work(__func__, [&] {
    return copy({queue, count, list, event, blocking}, {from, offset}, {.host = out}, size);
  });
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                           size_t size, cl_uint count, const cl_event* list, cl_event* event) {
  return work(__func__, [&] { return copy({queue, count, list, event}, {from, from_offset}, {to, to_offset}, size); });
}

// Boxes are tested on real drivers alone, but a driver must have these.
#define GPUTOOLS_FAKE_UNUSED(name, ...)                                                     \
  cl_int name(cl_command_queue, cl_mem, __VA_ARGS__, cl_uint, const cl_event*, cl_event*) { \
    return CL_INVALID_OPERATION;                                                            \
  }
#define GPUTOOLS_FAKE_BOX const size_t*, const size_t*, const size_t*, size_t, size_t, size_t, size_t
// NOLINTBEGIN(*-named-parameter)
GPUTOOLS_FAKE_UNUSED(clEnqueueCopyBufferRect, cl_mem, GPUTOOLS_FAKE_BOX)
GPUTOOLS_FAKE_UNUSED(clEnqueueReadBufferRect, cl_bool, GPUTOOLS_FAKE_BOX, void*)
GPUTOOLS_FAKE_UNUSED(clEnqueueWriteBufferRect, cl_bool, GPUTOOLS_FAKE_BOX, const void*)
// NOLINTEND(*-named-parameter)

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset, const size_t* origin,
                                  const size_t* /*extent*/, cl_uint count, const cl_event* list, cl_event* event) {
  return work(__func__, [&] {
    return copy({queue, count, list, event}, {from, offset}, {to}, whole_image(to, origin));
  });
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* origin,
                                  const size_t* /*extent*/, size_t offset, cl_uint count, const cl_event* list,
                                  cl_event* event) {
  return work(__func__, [&] {
    return copy({queue, count, list, event}, {from}, {to, offset}, whole_image(from, origin));
  });
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem to, const void* pattern, size_t pattern_size, size_t offset,
                           size_t size, cl_uint count, const cl_event* list, cl_event* event) {
  return work(__func__, [&] {
    demand(pattern_size <= 128 && (pattern_size & (pattern_size - 1)) == 0, "a pattern's size must be a power of two");
    if (backed(to) == nullptr) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return submit({queue, count, list, event},
                  fill_work(backed(to)->part(offset, size), {static_cast<const char*>(pattern), pattern_size}));
  });
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem handle, cl_bool blocking, cl_map_flags /*flags*/, size_t offset,
                         size_t size, cl_uint count, const cl_event* list, cl_event* event, cl_int* status) {
  return make<void*>(__func__, status, [&](void*& data) {
    const auto memory = get<Memory>(handle);
    demand(memory->region.has_value(), "only pinned memory may be mapped");
    memory->mapped = true;
    data = memory->region->part(offset, size).bytes.data();
    return submit({queue, count, list, event, blocking}, wait_work({}));
  });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void* /*data*/, cl_uint count,
                               const cl_event* list, cl_event* event) {
  return work(__func__, [&] {
    demand(std::exchange(get<Memory>(handle)->mapped, false), "the buffer must be mapped");
    demand_idle(*backed(handle));
    return submit({queue, count, list, event}, wait_work({}));
  });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
