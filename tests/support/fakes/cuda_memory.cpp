// The fake libcuda: memory, arrays and their views, copies and fills.

#include "cuda.hpp"

namespace fakes::cuda {
namespace {

struct Texture : View {};
struct Surface : View {};

std::map<void*, Handle>& pinned_handles() {
  static auto* const handles = new std::map<void*, Handle>;
  return *handles;
}

template <class T>
cu::Result fill(const char* name, cu::Pointer to, T value, std::size_t count, CUstream_st* stream) {
  return work(name, [&] {
    submit(stream, fill_work(memory_from(to).part(0, count * sizeof value),
                             std::string(reinterpret_cast<const char*>(&value), sizeof value)));
  });
}

std::size_t row_bytes(const cu::ArrayDescriptor& layout) {
  const std::map<int, std::size_t> sizes{{1, 1}, {2, 2}, {3, 4}, {8, 1}, {9, 2}, {10, 4}, {0x10, 2}, {0x20, 4}};
  demand(sizes.contains(layout.format), "an array's format must be a CUarray_format");
  return layout.width * layout.channels * sizes.at(layout.format);
}

/// Takes whole arrays and packed rows alone.
Region end_of(const cu::CopyEnd& end, const cu::Copy3d& copy) {
  demand(end.x + end.y + end.z + end.level == 0 && end.reserved == nullptr, "a copy must start at the corner");
  const std::size_t bytes = copy.row_bytes * copy.height * copy.depth;
  if (end.memory_type == cu::memory_device) {
    demand(copy.height * copy.depth == 1 || (end.pitch == copy.row_bytes && end.height == copy.height),
           "rows must be packed");
    return memory_from(end.device).part(0, bytes);
  }
  const auto array = get_here<Array>(end.array);
  demand(copy.row_bytes == row_bytes(array->layout) && copy.height == array->layout.height,
         "a copy must have its array's shape");
  return array->region.part(0, bytes);
}

template <class T>
cu::Object create_view(const char* kind, const cu::ResourceDescriptor& resource) {
  T view;
  view.array = get_here<Array>(resource.array);
  ++view.array->views;
  return create<cu::Object>(kind, view);
}

template <class T>
void destroy_view(cu::Object view) {
  demand_idle(get<T>(view)->array->region);
  --get<T>(view)->array->views;
  destroy_here<T>(view);
}

template <class T, class H>
void free_memory(H handle) {
  mark_freed(get<T>(handle)->region);
  destroy_here<T>(handle);
}

}  // namespace

Work copy_of(const cu::Copy3d& copy) { return copy_work(end_of(copy.from, copy), end_of(copy.to, copy)); }

GPUTOOLS_FAKE_EXPORT cu::Result cuMemAlloc(unsigned* /*pointer*/, unsigned /*bytes*/) {
  return query(__func__, [] { demand(false, "the call with 32-bit sizes must not be used"); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemAlloc_v2(cu::Pointer* pointer, std::size_t bytes) {
  return work(__func__, [&] {
    if (!has_room(current_gpu(), bytes)) return cu::out_of_memory;
    Memory memory;
    memory.region = new_region(bytes, false);
    *pointer = create<cu::Pointer>("memory", memory);
    return cu::success;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemFree_v2(cu::Pointer pointer) {
  return release_call(__func__, [&] { free_memory<Memory>(pointer); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemGetInfo_v2(std::size_t* unused, std::size_t* total) {
  return work(__func__, [&] {
    *total = current_gpu().memory;
    *unused = *total - machine().memory_used_by_others - machine().device_bytes;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemHostAlloc(void** data, std::size_t bytes, unsigned /*flags*/) {
  return work(__func__, [&] {
    Memory memory;
    memory.region = new_region(bytes, true);
    *data = memory.region.bytes.data();
    pinned_handles()[*data] = create<Handle>("pinned memory", memory);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemFreeHost(void* data) {
  return release_call(__func__, [&] { free_memory<Memory>(pinned_handles()[data]); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuPointerGetAttribute(void* value, int attribute, cu::Pointer pointer) {
  return work(__func__, [&] {
    const cu::Pointer start = pointer - pointer % handle_step;
    const auto memory = std::dynamic_pointer_cast<Memory>(find_object(start));
    if (memory == nullptr || pointer - start >= memory->region.bytes.size()) return cu::invalid_value;
    if (attribute == cu::pointer_range_start) *static_cast<cu::Pointer*>(value) = start;
    if (attribute == cu::pointer_range_size) *static_cast<std::size_t*>(value) = memory->region.bytes.size();
    return cu::success;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemcpyHtoDAsync_v2(cu::Pointer to, const void* from, std::size_t bytes,
                                                     CUstream_st* stream) {
  return work(__func__, [&] { submit(stream, copy_work(host_region(from, bytes), memory_from(to).part(0, bytes))); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemcpyDtoHAsync_v2(void* to, cu::Pointer from, std::size_t bytes,
                                                     CUstream_st* stream) {
  return work(__func__, [&] { submit(stream, copy_work(memory_from(from).part(0, bytes), host_region(to, bytes))); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemcpyDtoDAsync_v2(cu::Pointer to, cu::Pointer from, std::size_t bytes,
                                                     CUstream_st* stream) {
  return work(__func__,
              [&] { submit(stream, copy_work(memory_from(from).part(0, bytes), memory_from(to).part(0, bytes))); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemcpyPeerAsync(cu::Pointer to, CUctx_st* to_context, cu::Pointer from,
                                                  CUctx_st* from_context, std::size_t bytes, CUstream_st* stream) {
  const auto region = [bytes](cu::Pointer pointer, CUctx_st* context) {
    const auto memory = get<Memory>(pointer - pointer % handle_step);
    demand(memory->context == context, "each end must name its own context");
    return memory->region.part(pointer % handle_step, bytes);
  };
  return work(__func__, [&] { submit(stream, copy_work(region(from, from_context), region(to, to_context))); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemcpy3DAsync_v2(const cu::Copy3d* copy, CUstream_st* stream) {
  return work(__func__, [&] { submit(stream, copy_of(*copy)); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemsetD8Async(cu::Pointer to, unsigned char value, std::size_t count,
                                                CUstream_st* stream) {
  return fill(__func__, to, value, count, stream);
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemsetD16Async(cu::Pointer to, unsigned short value, std::size_t count,
                                                 CUstream_st* stream) {
  return fill(__func__, to, value, count, stream);
}

GPUTOOLS_FAKE_EXPORT cu::Result cuMemsetD32Async(cu::Pointer to, unsigned value, std::size_t count,
                                                 CUstream_st* stream) {
  return fill(__func__, to, value, count, stream);
}

GPUTOOLS_FAKE_EXPORT cu::Result cuArray3DCreate_v2(CUarray_st** handle, const cu::ArrayDescriptor* layout) {
  return work(__func__, [&] {
    Array array;
    array.layout = *layout;
    array.region = new_region(row_bytes(*layout) * layout->height * std::max<std::size_t>(layout->depth, 1), false);
    *handle = create<CUarray_st*>("image", array);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuArrayDestroy(CUarray_st* array) {
  return release_call(__func__, [&] {
    demand(get<Array>(array)->views == 0, "an array must outlive its views");
    free_memory<Array>(array);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuTexObjectCreate(cu::Object* texture, const cu::ResourceDescriptor* resource,
                                                  const cu::TextureDescriptor* view, const void* /*other_format*/) {
  return work(__func__, [&] {
    const int format = get<Array>(resource->array)->layout.format;
    const bool integers =
        format < cu::format_f16 && (view->flags == cu::read_as_integer || format == 3 || format == 10);
    demand(!integers || view->filter_mode != cu::filter_linear, "integers must not be filtered");
    *texture = create_view<Texture>("texture", *resource);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuTexObjectDestroy(cu::Object texture) {
  return release_call(__func__, [&] { destroy_view<Texture>(texture); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuSurfObjectCreate(cu::Object* surface, const cu::ResourceDescriptor* resource) {
  return work(__func__, [&] {
    demand(get<Array>(resource->array)->layout.flags == cu::array_surface, "the array must allow surfaces");
    *surface = create_view<Surface>("surface", *resource);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuSurfObjectDestroy(cu::Object surface) {
  return release_call(__func__, [&] { destroy_view<Surface>(surface); });
}

}  // namespace fakes::cuda
