#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_API_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_API_HPP

// All that the library asks of the CUDA driver, declared here so that no SDK is needed. A test compares it with cuda.h.

#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/shared_library.hpp>
#include <gputools/error.hpp>

#include <array>
#include <cstddef>
#include <string>

/// \cond
// The driver's own tags, so that these handles are the types that cuda.h and the CUDA runtime use.
struct CUarray_st;
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;
struct CUlinkState_st;
struct CUmod_st;
struct CUstream_st;
/// \endcond

namespace gputools::detail::cu {

using Result = int;
using Pointer = unsigned long long;
using Object = unsigned long long;  ///< A texture or a surface.

enum Outcome : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  deinitialized = 4,
  stub_library = 34,
  no_device = 100,
  ecc_uncorrectable = 214,
  contained = 226,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  launch_timeout = 702,
  context_is_destroyed = 709,
  assertion = 710,
  hardware_stack_error = 714,
  launch_failed = 719,
  tensor_memory_leak = 721,
  mps_client_terminated = 810,
  external_device = 911,
};

enum Attribute : int {
  max_threads_per_block = 1,
  max_block_dim_x = 2,
  max_grid_dim_x = 5,
  max_shared_memory_per_block = 8,
  warp_size = 10,
  multiprocessor_count = 16,
  integrated = 18,
  texture2d_width = 22,
  texture3d_width = 24,
  pci_bus_id = 33,
  pci_device_id = 34,
  pci_domain_id = 50,
  surface2d_width = 56,
  surface3d_width = 58,
  compute_capability_major = 75,
  compute_capability_minor = 76,
  max_shared_memory_per_block_optin = 97,
};

enum FunctionAttribute : int {
  function_max_threads = 0,
  function_shared_bytes = 1,
  function_local_bytes = 3,
  function_registers = 4,
  function_max_dynamic_shared = 8
};
enum PointerAttribute : int { pointer_range_start = 11, pointer_range_size = 12 };
enum JitOption : int { jit_max_registers = 0, jit_error_log = 5, jit_error_log_size = 6, jit_optimization_level = 7 };
enum ArrayFormat : int { format_u8 = 1, format_i8 = 8, format_f16 = 0x10, format_f32 = 0x20 };

inline constexpr int jit_input_ptx = 1;
inline constexpr int launch_early = 6;          ///< Programmatic stream serialization.
inline constexpr unsigned char port_early = 1;  ///< With the next, the same on an edge of a graph.
inline constexpr unsigned char edge_early = 1;
inline constexpr int capture_relaxed = 2;
inline constexpr int memory_host = 1;
inline constexpr int memory_device = 2;
inline constexpr int memory_array = 3;
inline constexpr int address_wrap = 0;
inline constexpr int address_clamp = 1;
inline constexpr int address_mirror = 2;
inline constexpr int address_border = 3;
inline constexpr int filter_linear = 1;
inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned event_disable_timing = 2;
inline constexpr unsigned host_portable = 1;
inline constexpr unsigned array_surface = 2;
inline constexpr unsigned read_as_integer = 1;
inline constexpr unsigned normalized_coordinates = 2;

struct ArrayDescriptor {
  std::size_t width, height, depth;
  int format;
  unsigned channels, flags;
};

struct CopyEnd {
  std::size_t x, y, z, level;
  int memory_type;
  const void* host;
  Pointer device;
  CUarray_st* array;
  void* reserved;
  std::size_t pitch, height;
};

struct Copy3d {
  CopyEnd from, to;
  std::size_t row_bytes, height, depth;
};

struct ResourceDescriptor {
  int type;  ///< 0 for an array.
  CUarray_st* array;
  std::array<int, 30> reserved;
  unsigned flags;
};

struct TextureDescriptor {
  std::array<int, 3> address_mode;
  int filter_mode;
  unsigned flags;
  std::array<int, 21> unused;
};

struct LaunchAttribute {
  int id;
  alignas(8) std::array<int, 16> value;
};

struct LaunchConfig {
  std::array<unsigned, 3> groups, group_size;
  unsigned shared_bytes;
  CUstream_st* stream;
  LaunchAttribute* attributes;
  unsigned attribute_count;
};

struct KernelNode {
  CUfunc_st* function;
  std::array<unsigned, 3> groups, group_size;
  unsigned shared_bytes;
  void** parameters;
  std::array<void*, 3> unused;
};

struct FillNode {
  Pointer start;
  std::size_t pitch;
  unsigned value, value_bytes;
  std::size_t width, height;
};

struct GraphEdge {
  unsigned char from_port, to_port, type;
  std::array<unsigned char, 5> reserved;
};

using UuidBytes = std::array<unsigned char, 16>;

// Each symbol is named with its version: the plain name of many is a call with 32-bit sizes.
#define GPUTOOLS_CUDA_CALLS(REQUIRED, OPTIONAL)                                                                      \
  REQUIRED(init, cuInit, (unsigned))                                                                                 \
  REQUIRED(driver_version, cuDriverGetVersion, (int*))                                                               \
  REQUIRED(error_name, cuGetErrorName, (Result, const char**))                                                       \
  REQUIRED(error_string, cuGetErrorString, (Result, const char**))                                                   \
  REQUIRED(device_count, cuDeviceGetCount, (int*))                                                                   \
  REQUIRED(device_get, cuDeviceGet, (int*, int))                                                                     \
  REQUIRED(device_name, cuDeviceGetName, (char*, int, int))                                                          \
  REQUIRED(device_attribute, cuDeviceGetAttribute, (int*, int, int))                                                 \
  REQUIRED(device_memory, cuDeviceTotalMem_v2, (std::size_t*, int))                                                  \
  OPTIONAL(device_uuid_of_card, cuDeviceGetUuid, (UuidBytes*, int))                                                  \
  OPTIONAL(device_uuid, cuDeviceGetUuid_v2, (UuidBytes*, int))                                                       \
  REQUIRED(context_retain, cuDevicePrimaryCtxRetain, (CUctx_st**, int))                                              \
  REQUIRED(context_current, cuCtxGetCurrent, (CUctx_st**))                                                           \
  REQUIRED(context_push, cuCtxPushCurrent_v2, (CUctx_st*))                                                           \
  REQUIRED(context_pop, cuCtxPopCurrent_v2, (CUctx_st**))                                                            \
  REQUIRED(memory_allocate, cuMemAlloc_v2, (Pointer*, std::size_t))                                                  \
  REQUIRED(memory_free, cuMemFree_v2, (Pointer))                                                                     \
  REQUIRED(memory_info, cuMemGetInfo_v2, (std::size_t*, std::size_t*))                                               \
  REQUIRED(host_allocate, cuMemHostAlloc, (void**, std::size_t, unsigned))                                           \
  REQUIRED(host_free, cuMemFreeHost, (void*))                                                                        \
  REQUIRED(pointer_attribute, cuPointerGetAttribute, (void*, int, Pointer))                                          \
  REQUIRED(upload, cuMemcpyHtoDAsync_v2, (Pointer, const void*, std::size_t, CUstream_st*))                          \
  REQUIRED(download, cuMemcpyDtoHAsync_v2, (void*, Pointer, std::size_t, CUstream_st*))                              \
  REQUIRED(copy, cuMemcpyDtoDAsync_v2, (Pointer, Pointer, std::size_t, CUstream_st*))                                \
  REQUIRED(copy_peer, cuMemcpyPeerAsync, (Pointer, CUctx_st*, Pointer, CUctx_st*, std::size_t, CUstream_st*))        \
  REQUIRED(copy_3d, cuMemcpy3DAsync_v2, (const Copy3d*, CUstream_st*))                                               \
  REQUIRED(fill_8, cuMemsetD8Async, (Pointer, unsigned char, std::size_t, CUstream_st*))                             \
  REQUIRED(fill_16, cuMemsetD16Async, (Pointer, unsigned short, std::size_t, CUstream_st*))                          \
  REQUIRED(fill_32, cuMemsetD32Async, (Pointer, unsigned, std::size_t, CUstream_st*))                                \
  REQUIRED(stream_create, cuStreamCreate, (CUstream_st**, unsigned))                                                 \
  REQUIRED(stream_destroy, cuStreamDestroy_v2, (CUstream_st*))                                                       \
  REQUIRED(stream_wait, cuStreamSynchronize, (CUstream_st*))                                                         \
  REQUIRED(stream_query, cuStreamQuery, (CUstream_st*))                                                              \
  REQUIRED(stream_wait_event, cuStreamWaitEvent, (CUstream_st*, CUevent_st*, unsigned))                              \
  REQUIRED(event_create, cuEventCreate, (CUevent_st**, unsigned))                                                    \
  REQUIRED(event_destroy, cuEventDestroy_v2, (CUevent_st*))                                                          \
  REQUIRED(event_record, cuEventRecord, (CUevent_st*, CUstream_st*))                                                 \
  REQUIRED(event_query, cuEventQuery, (CUevent_st*))                                                                 \
  REQUIRED(event_wait, cuEventSynchronize, (CUevent_st*))                                                            \
  REQUIRED(event_elapsed, cuEventElapsedTime, (float*, CUevent_st*, CUevent_st*))                                    \
  OPTIONAL(event_elapsed_only, cuEventElapsedTime_v2, (float*, CUevent_st*, CUevent_st*))                            \
  REQUIRED(module_load, cuModuleLoadData, (CUmod_st**, const void*))                                                 \
  REQUIRED(module_unload, cuModuleUnload, (CUmod_st*))                                                               \
  REQUIRED(module_function, cuModuleGetFunction, (CUfunc_st**, CUmod_st*, const char*))                              \
  OPTIONAL(module_variable, cuModuleGetGlobal_v2, (Pointer*, std::size_t*, CUmod_st*, const char*))                  \
  OPTIONAL(module_function_count, cuModuleGetFunctionCount, (unsigned*, CUmod_st*))                                  \
  OPTIONAL(module_functions, cuModuleEnumerateFunctions, (CUfunc_st**, unsigned, CUmod_st*))                         \
  OPTIONAL(function_name, cuFuncGetName, (const char**, CUfunc_st*))                                                 \
  OPTIONAL(function_parameter, cuFuncGetParamInfo, (CUfunc_st*, std::size_t, std::size_t*, std::size_t*))            \
  REQUIRED(function_attribute, cuFuncGetAttribute, (int*, int, CUfunc_st*))                                          \
  REQUIRED(function_set_attribute, cuFuncSetAttribute, (CUfunc_st*, int, int))                                       \
  REQUIRED(launch, cuLaunchKernel,                                                                                   \
           (CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream_st*, void**,  \
            void**))                                                                                                 \
  OPTIONAL(launch_cooperative, cuLaunchCooperativeKernel,                                                            \
           (CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream_st*, void**)) \
  OPTIONAL(resident_groups, cuOccupancyMaxActiveBlocksPerMultiprocessor, (int*, CUfunc_st*, int, std::size_t))       \
  OPTIONAL(launch_with, cuLaunchKernelEx, (const LaunchConfig*, CUfunc_st*, void**, void**))                         \
  REQUIRED(link_create, cuLinkCreate_v2, (unsigned, int*, void**, CUlinkState_st**))                                 \
  REQUIRED(link_add, cuLinkAddData_v2,                                                                               \
           (CUlinkState_st*, int, void*, std::size_t, const char*, unsigned, int*, void**))                          \
  REQUIRED(link_complete, cuLinkComplete, (CUlinkState_st*, void**, std::size_t*))                                   \
  REQUIRED(link_destroy, cuLinkDestroy, (CUlinkState_st*))                                                           \
  REQUIRED(array_create, cuArray3DCreate_v2, (CUarray_st**, const ArrayDescriptor*))                                 \
  REQUIRED(array_destroy, cuArrayDestroy, (CUarray_st*))                                                             \
  REQUIRED(texture_create, cuTexObjectCreate,                                                                        \
           (Object*, const ResourceDescriptor*, const TextureDescriptor*, const void*))                              \
  REQUIRED(texture_destroy, cuTexObjectDestroy, (Object))                                                            \
  REQUIRED(surface_create, cuSurfObjectCreate, (Object*, const ResourceDescriptor*))                                 \
  REQUIRED(surface_destroy, cuSurfObjectDestroy, (Object))                                                           \
  OPTIONAL(swap_capture_mode, cuThreadExchangeStreamCaptureMode, (int*))                                             \
  OPTIONAL(graph_create, cuGraphCreate, (CUgraph_st**, unsigned))                                                    \
  OPTIONAL(graph_add_kernel, cuGraphAddKernelNode,                                                                   \
           (CUgraphNode_st**, CUgraph_st*, CUgraphNode_st* const*, std::size_t, const KernelNode*))                  \
  OPTIONAL(graph_add_fill, cuGraphAddMemsetNode,                                                                     \
           (CUgraphNode_st**, CUgraph_st*, CUgraphNode_st* const*, std::size_t, const FillNode*, CUctx_st*))         \
  OPTIONAL(graph_add_copy, cuGraphAddMemcpyNode,                                                                     \
           (CUgraphNode_st**, CUgraph_st*, CUgraphNode_st* const*, std::size_t, const Copy3d*, CUctx_st*))           \
  OPTIONAL(graph_add_edges, cuGraphAddDependencies_v2,                                                               \
           (CUgraph_st*, CUgraphNode_st* const*, CUgraphNode_st* const*, const GraphEdge*, std::size_t))             \
  OPTIONAL(graph_destroy, cuGraphDestroy, (CUgraph_st*))                                                             \
  OPTIONAL(graph_instantiate, cuGraphInstantiateWithFlags, (CUgraphExec_st**, CUgraph_st*, unsigned long long))      \
  OPTIONAL(graph_launch, cuGraphLaunch, (CUgraphExec_st*, CUstream_st*))                                             \
  OPTIONAL(graph_exec_destroy, cuGraphExecDestroy, (CUgraphExec_st*))

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator.
#define GPUTOOLS_DECLARE(member, symbol, parameters) Result(*member) parameters = nullptr;
  GPUTOOLS_CUDA_CALLS(GPUTOOLS_DECLARE, GPUTOOLS_DECLARE)
#undef GPUTOOLS_DECLARE
};

/// Filled by load_driver().
inline constinit Driver api;

inline std::string result_text(Result result) {
  const char* name = nullptr;
  const char* text = nullptr;
  if (api.error_name(result, &name) != success || api.error_string(result, &text) != success) {
    return concat({"CUDA error ", result});
  }
  return concat({name, " (", text, ')'});
}

/// Whether the context is unusable from now on.
constexpr bool is_fatal(Result result) noexcept {
  return result == deinitialized || result == ecc_uncorrectable || result == illegal_address ||
         result == launch_timeout || result == context_is_destroyed || result == assertion ||
         (result >= hardware_stack_error && result <= launch_failed) || result == contained ||
         result == tensor_memory_leak || result == mps_client_terminated || result == external_device;
}

[[noreturn, gnu::cold, gnu::noinline]] inline void raise(Result result, const char* doing,
                                                         ErrorCode otherwise = ErrorCode::driver) {
  if (is_fatal(result)) {
    fail(ErrorCode::device_lost,
         {"CUDA failed while ", doing, ": ", result_text(result), ". This process cannot use the device again"});
  }
  fail(result == out_of_memory ? ErrorCode::out_of_memory : otherwise,
       {"CUDA failed while ", doing, ": ", result_text(result)});
}

inline void check(Result result, const char* doing) {
  if (result != success) raise(result, doing);
}

/// Opens and starts the driver. Call it once. Throws `no_device`.
inline void load_driver() {
#ifdef _WIN32
  SharedLibrary library("nvcuda.dll");
#else
  SharedLibrary library("libcuda.so.1");  // libcuda.so may be the toolkit's stub.
#endif
#define GPUTOOLS_REQUIRE(member, symbol, parameters) library.require(api.member, #symbol);
#define GPUTOOLS_FIND(member, symbol, parameters) library.find(api.member, #symbol);
  GPUTOOLS_CUDA_CALLS(GPUTOOLS_REQUIRE, GPUTOOLS_FIND)
#undef GPUTOOLS_REQUIRE
#undef GPUTOOLS_FIND
  if (!library.error().empty()) {
    fail(ErrorCode::no_device, {library.error(), ". For an NVIDIA GPU, install NVIDIA's driver"});
  }
  const Result result = api.init(0);
  if (result == stub_library) {
    fail(ErrorCode::no_device, {library_holding(reinterpret_cast<const void*>(api.init)),
                                " is the CUDA toolkit's stub. Take its folder off the loader's path, and install "
                                "NVIDIA's driver"});
  }
  if (result != success) fail(ErrorCode::no_device, {"NVIDIA's driver does not start: ", result_text(result)});
}

}  // namespace gputools::detail::cu

#endif
