// The fake libOpenCL: platforms, devices and contexts.

#include "opencl.hpp"

// The Khronos headers declare these functions, with parameter names of their own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

using namespace fakes;
using namespace fakes::opencl;

namespace {

template <class H>
cl_int list_handles(Handle first, Handle step, std::size_t count, cl_uint room, H* out, cl_uint* found) {
  for (std::size_t i = 0; i < count && i < room; ++i) out[i] = reinterpret_cast<H>(first + i * step);
  if (found != nullptr) *found = static_cast<cl_uint>(count);
  return CL_SUCCESS;
}

std::string extensions_of(const Hardware& device) {
  return std::string("cl_khr_fp64") + (device.uuid != 0 ? " cl_khr_device_uuid" : "") +
         (device.nvidia         ? " cl_nv_device_attribute_query"
          : device.amd_topology ? " cl_amd_device_attribute_query"
          : device.bus != 0     ? " cl_khr_pci_bus_info"
                                : "");
}

cl_int extension_info(const Hardware& device, cl_device_info name, const Reply& reply) {
  switch (name) {
    case 0x106A: return reply.list(std::vector<std::uint8_t>(16, device.uuid));
    case 0x410F: return reply.list(std::vector<cl_uint>{device.domain, device.bus, 0, 0});
    case 0x4000: return reply.one(device.architecture / 10);
    case 0x4001: return reply.one(device.architecture % 10);
    case 0x4003: return reply.one(cl_uint{32});
    case 0x4008: return reply.one(device.bus);
    case 0x4009: return reply.one(cl_uint{0});
    case 0x400A: return reply.one(device.domain);
    case 0x4037: {
      std::vector<std::uint8_t> topology(24);
      topology[0] = 1;
      topology[21] = static_cast<std::uint8_t>(device.bus);
      return reply.list(topology);
    }
    default: return CL_INVALID_VALUE;
  }
}

cl_int device_info(cl_device_id handle, cl_device_info name, const Reply& reply) {
  const Hardware& device = hardware_of(handle);
  if (device.broken) return CL_INVALID_DEVICE;
  switch (name) {
    case CL_DEVICE_PLATFORM: return reply.one(number_of(handle) / 256 * 256);
    case CL_DEVICE_NAME: return reply.text(device.name);
    case CL_DEVICE_VENDOR: return reply.text(device.nvidia ? "NVIDIA Corporation" : "Intel(R) Corporation");
    case CL_DEVICE_VERSION: return reply.text(device.opencl_version);
    case CL_DRIVER_VERSION: return reply.text(machine().opencl_driver_version);
    case CL_DEVICE_EXTENSIONS: return reply.text(extensions_of(device));
    case CL_DEVICE_TYPE: return reply.one<cl_device_type>(device.gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_IMAGE_SUPPORT: return reply.one<cl_bool>(CL_TRUE);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return reply.one<cl_bool>(device.shares_host_memory ? CL_TRUE : CL_FALSE);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return reply.one<cl_ulong>(device.memory);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply.one<cl_ulong>(device.memory / 4);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return reply.one<cl_ulong>(most_constant_bytes);
    case CL_DEVICE_LOCAL_MEM_SIZE: return reply.one<cl_ulong>(48 << 10);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return reply.one<cl_uint>(132);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return reply.one<cl_uint>(8 * buffer_alignment);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply.one<std::size_t>(1024);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply.list(std::vector<std::size_t>{1024, 1024, 64});
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return reply.one<std::size_t>(16384);
    default: return extension_info(device, name, reply);
  }
}

}  // namespace

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* out, cl_uint* found) {
  return query(__func__, [&] {
    constexpr cl_int no_platform = -1001;
    list_handles(256, 256, machine().platforms.size(), room, out, found);
    return machine().platforms.empty() ? no_platform : CL_SUCCESS;
  });
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void* out, size_t* size) {
  return query(__func__, [&] {
    const Platform& asked = platform_of(platform);
    return Reply{room, out, size}.text(name == CL_PLATFORM_NAME ? asked.name : asked.version);
  });
}

cl_int clGetDeviceIDs(cl_platform_id handle, cl_device_type /*type*/, cl_uint room, cl_device_id* out, cl_uint* found) {
  return query(__func__, [&] {
    const Platform& platform = platform_of(handle);
    if (platform.broken) return CL_OUT_OF_HOST_MEMORY;
    list_handles(number_of(handle) + 1, 1, platform.devices.size(), room, out, found);
    return platform.devices.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
  });
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* out, size_t* size) {
  return query(__func__, [&] { return device_info(device, name, {room, out, size}); });
}

cl_int clRetainDevice(cl_device_id device) {
  return counting_call(__func__, [&] { hardware_of(device); });
}

cl_int clReleaseDevice(cl_device_id device) {
  return counting_call(__func__, [&] { hardware_of(device); });
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           void(CL_CALLBACK* /*notify*/)(const char*, const void*, size_t, void*), void* /*user*/,
                           cl_int* status) {
  return make<cl_context>(__func__, status, [&](cl_context& handle) {
    demand(count == 1 && properties != nullptr && properties[0] == CL_CONTEXT_PLATFORM &&
               number_of(properties[1]) == number_of(devices[0]) / 256 * 256,
           "a context must name its device's platform");
    Context context;
    context.device = devices[0];
    handle = create<cl_context>("context", context);
    return CL_SUCCESS;
  });
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t room, void* out, size_t* size) {
  return query(__func__, [&] {
    return name == CL_CONTEXT_DEVICES ? Reply{room, out, size}.one(get<Context>(context)->device) : CL_INVALID_VALUE;
  });
}

cl_int clRetainContext(cl_context context) { return retain<Context>(__func__, context); }
cl_int clReleaseContext(cl_context context) { return let_go<Context>(__func__, context); }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
