// The library declares the CUDA calls that it uses by itself. This compares them with NVIDIA's headers.

#include <gputools/detail/drivers/cuda/api.hpp>
#include <gputools/detail/drivers/cuda/nvrtc.hpp>

#include <cuda.h>
#include <nvrtc.h>

#include <cstddef>
#include <fstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "support/catch.hpp"

namespace {

namespace cu = gputools::detail::cu;

/// The library's spelling of one of NVIDIA's types.
template <class T>
struct Ours {
  using Type = std::conditional_t<std::is_enum_v<T>, int, T>;
  static_assert(!std::is_enum_v<T> || sizeof(std::conditional_t<std::is_enum_v<T>, T, int>) == sizeof(int));
};
template <class T>
using OursFor = typename Ours<T>::Type;

// clang-format off
template <class T> struct Ours<T*> { using Type = OursFor<T>*; };
template <class T> struct Ours<const T> { using Type = const OursFor<T>; };
template <class R, class... P> struct Ours<R(P...)> { using Type = OursFor<R>(OursFor<P>...); };
template <> struct Ours<CUuuid> { using Type = cu::UuidBytes; };
template <> struct Ours<CUDA_MEMCPY3D> { using Type = cu::Copy3d; };
template <> struct Ours<CUDA_ARRAY3D_DESCRIPTOR> { using Type = cu::ArrayDescriptor; };
template <> struct Ours<CUDA_RESOURCE_DESC> { using Type = cu::ResourceDescriptor; };
template <> struct Ours<CUDA_TEXTURE_DESC> { using Type = cu::TextureDescriptor; };
template <> struct Ours<CUlaunchAttribute> { using Type = cu::LaunchAttribute; };
template <> struct Ours<CUlaunchConfig> { using Type = cu::LaunchConfig; };
template <> struct Ours<CUDA_KERNEL_NODE_PARAMS> { using Type = cu::KernelNode; };
template <> struct Ours<CUDA_MEMSET_NODE_PARAMS> { using Type = cu::FillNode; };
template <> struct Ours<CUgraphEdgeData> { using Type = cu::GraphEdge; };
template <> struct Ours<CUDA_RESOURCE_VIEW_DESC> { using Type = void; };
// clang-format on

template <class Mine, class Theirs>
constexpr bool same_call = std::is_same_v<Mine, OursFor<Theirs>>;

template <class Mine, class Theirs>
constexpr bool same_layout = std::pair(sizeof(Mine), alignof(Mine)) == std::pair(sizeof(Theirs), alignof(Theirs));

template <class Mine, class Theirs>
bool same_value(Mine mine, Theirs theirs) {
  return static_cast<long long>(mine) == static_cast<long long>(theirs);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): the arguments are names, some of pointers.

TEST_CASE("each driver call has the parameters that cuda.h gives it") {
#define GPUTOOLS_COMPARE(member, symbol, parameters) CHECK(same_call<decltype(cu::Driver::member), decltype(&symbol)>);
  GPUTOOLS_CUDA_CALLS(GPUTOOLS_COMPARE, GPUTOOLS_COMPARE)
#undef GPUTOOLS_COMPARE
}

TEST_CASE("each driver call is named with the version that cuda.h chooses") {
  // These keep their first versions, which every driver has and which read the same, or the start of it.
  const auto current = [](std::string_view named, std::string_view chosen) {
    return named == chosen || named == "cuDeviceGetUuid" || named == "cuEventElapsedTime" ||
           named == "cuGraphAddKernelNode";
  };
#define GPUTOOLS_TEXT(symbol) #symbol
#define GPUTOOLS_COMPARE(member, symbol, parameters) CHECK(current(#symbol, GPUTOOLS_TEXT(symbol)));
  GPUTOOLS_CUDA_CALLS(GPUTOOLS_COMPARE, GPUTOOLS_COMPARE)
#undef GPUTOOLS_COMPARE
#undef GPUTOOLS_TEXT
}

TEST_CASE("the toolkit's stub of the driver exports every call") {
  gputools::detail::SharedLibrary stub(GPUTOOLS_CUDA_HEADERS "/../lib64/stubs/libcuda.so");
  if (!stub.error().empty()) SKIP_TEST("the toolkit has no stub");
  cu::Driver driver;
#define GPUTOOLS_FIND(member, symbol, parameters) stub.require(driver.member, #symbol);
  GPUTOOLS_CUDA_CALLS(GPUTOOLS_FIND, GPUTOOLS_FIND)
#undef GPUTOOLS_FIND
  CHECK(stub.error().empty());
}

TEST_CASE("each NVRTC call has the parameters that nvrtc.h gives it") {
#define GPUTOOLS_COMPARE(member, symbol, parameters) CHECK(same_call<decltype(cu::Nvrtc::member), decltype(&symbol)>);
  GPUTOOLS_NVRTC_CALLS(GPUTOOLS_COMPARE)
#undef GPUTOOLS_COMPARE
  CHECK(same_call<decltype(cu::Nvrtc::error_string), decltype(&nvrtcGetErrorString)>);
  CHECK(same_call<decltype(cu::Nvrtc::add_name), decltype(&nvrtcAddNameExpression)>);
  CHECK(same_call<decltype(cu::Nvrtc::lowered_name), decltype(&nvrtcGetLoweredName)>);
  CHECK(same_value(0, NVRTC_SUCCESS));
  CHECK(same_value(1, NVRTC_ERROR_OUT_OF_MEMORY));
}

TEST_CASE("each struct has the driver's layout") {
  CHECK(same_layout<cu::UuidBytes, CUuuid>);
  CHECK(same_layout<cu::ArrayDescriptor, CUDA_ARRAY3D_DESCRIPTOR>);
  CHECK(same_layout<cu::Copy3d, CUDA_MEMCPY3D>);
  CHECK(same_layout<cu::ResourceDescriptor, CUDA_RESOURCE_DESC>);
  CHECK(same_layout<cu::TextureDescriptor, CUDA_TEXTURE_DESC>);
  CHECK(same_layout<cu::LaunchAttribute, CUlaunchAttribute>);
  CHECK(same_layout<cu::LaunchConfig, CUlaunchConfig>);
  CHECK(same_layout<cu::KernelNode, CUDA_KERNEL_NODE_PARAMS>);
  CHECK(same_layout<cu::FillNode, CUDA_MEMSET_NODE_PARAMS>);
  CHECK(same_layout<cu::GraphEdge, CUgraphEdgeData>);
#define GPUTOOLS_FIELD(Theirs, mine, theirs)                          \
  CHECK(offsetof(OursFor<Theirs>, mine) == offsetof(Theirs, theirs)); \
  CHECK(sizeof(OursFor<Theirs>{}.mine) == sizeof(Theirs{}.theirs))
  GPUTOOLS_FIELD(CUDA_ARRAY3D_DESCRIPTOR, width, Width);
  GPUTOOLS_FIELD(CUDA_ARRAY3D_DESCRIPTOR, height, Height);
  GPUTOOLS_FIELD(CUDA_ARRAY3D_DESCRIPTOR, depth, Depth);
  GPUTOOLS_FIELD(CUDA_ARRAY3D_DESCRIPTOR, format, Format);
  GPUTOOLS_FIELD(CUDA_ARRAY3D_DESCRIPTOR, channels, NumChannels);
  GPUTOOLS_FIELD(CUDA_ARRAY3D_DESCRIPTOR, flags, Flags);
#define GPUTOOLS_END(end, prefix)                                     \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.x, prefix##XInBytes);             \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.y, prefix##Y);                    \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.z, prefix##Z);                    \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.level, prefix##LOD);              \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.memory_type, prefix##MemoryType); \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.host, prefix##Host);              \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.device, prefix##Device);          \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.array, prefix##Array);            \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.pitch, prefix##Pitch);            \
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, end.height, prefix##Height)
  GPUTOOLS_END(from, src);
  GPUTOOLS_END(to, dst);
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, row_bytes, WidthInBytes);
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, height, Height);
  GPUTOOLS_FIELD(CUDA_MEMCPY3D, depth, Depth);
  GPUTOOLS_FIELD(CUDA_RESOURCE_DESC, type, resType);
  GPUTOOLS_FIELD(CUDA_RESOURCE_DESC, array, res.array.hArray);
  GPUTOOLS_FIELD(CUDA_RESOURCE_DESC, flags, flags);
  GPUTOOLS_FIELD(CUDA_TEXTURE_DESC, address_mode, addressMode);
  GPUTOOLS_FIELD(CUDA_TEXTURE_DESC, filter_mode, filterMode);
  GPUTOOLS_FIELD(CUDA_TEXTURE_DESC, flags, flags);
  GPUTOOLS_FIELD(CUlaunchAttribute, id, id);
  GPUTOOLS_FIELD(CUlaunchAttribute, value, value);
  CHECK(offsetof(cu::LaunchConfig, groups) == offsetof(CUlaunchConfig, gridDimX));
  CHECK(offsetof(cu::LaunchConfig, group_size) == offsetof(CUlaunchConfig, blockDimX));
  GPUTOOLS_FIELD(CUlaunchConfig, shared_bytes, sharedMemBytes);
  GPUTOOLS_FIELD(CUlaunchConfig, stream, hStream);
  GPUTOOLS_FIELD(CUlaunchConfig, attributes, attrs);
  GPUTOOLS_FIELD(CUlaunchConfig, attribute_count, numAttrs);
  CHECK(offsetof(cu::KernelNode, group_size) == offsetof(CUDA_KERNEL_NODE_PARAMS, blockDimX));
  GPUTOOLS_FIELD(CUDA_KERNEL_NODE_PARAMS, shared_bytes, sharedMemBytes);
  GPUTOOLS_FIELD(CUDA_KERNEL_NODE_PARAMS, parameters, kernelParams);
  GPUTOOLS_FIELD(CUDA_MEMSET_NODE_PARAMS, value, value);
  GPUTOOLS_FIELD(CUDA_MEMSET_NODE_PARAMS, value_bytes, elementSize);
  GPUTOOLS_FIELD(CUDA_MEMSET_NODE_PARAMS, width, width);
  GPUTOOLS_FIELD(CUgraphEdgeData, type, type);
#undef GPUTOOLS_END
#undef GPUTOOLS_FIELD
}

// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

TEST_CASE("each status has the driver's value") {
  CHECK(same_value(cu::success, CUDA_SUCCESS));
  CHECK(same_value(cu::invalid_value, CUDA_ERROR_INVALID_VALUE));
  CHECK(same_value(cu::out_of_memory, CUDA_ERROR_OUT_OF_MEMORY));
  CHECK(same_value(cu::deinitialized, CUDA_ERROR_DEINITIALIZED));
  CHECK(same_value(cu::stub_library, CUDA_ERROR_STUB_LIBRARY));
  CHECK(same_value(cu::no_device, CUDA_ERROR_NO_DEVICE));
  CHECK(same_value(cu::ecc_uncorrectable, CUDA_ERROR_ECC_UNCORRECTABLE));
  CHECK(same_value(cu::not_ready, CUDA_ERROR_NOT_READY));
  CHECK(same_value(cu::illegal_address, CUDA_ERROR_ILLEGAL_ADDRESS));
  CHECK(same_value(cu::launch_timeout, CUDA_ERROR_LAUNCH_TIMEOUT));
  CHECK(same_value(cu::context_is_destroyed, CUDA_ERROR_CONTEXT_IS_DESTROYED));
  CHECK(same_value(cu::assertion, CUDA_ERROR_ASSERT));
  CHECK(same_value(cu::hardware_stack_error, CUDA_ERROR_HARDWARE_STACK_ERROR));
  CHECK(same_value(cu::launch_failed, CUDA_ERROR_LAUNCH_FAILED));
}

TEST_CASE("every status after which cuda.h asks for a new process loses the device") {
  std::ifstream header(GPUTOOLS_CUDA_HEADERS "/cuda.h");
  std::string comment;
  int found = 0;
  for (std::string line; std::getline(header, line);) {
    const std::size_t equals = line.find('=');
    if (line.find("/**") != std::string::npos) comment.clear();
    comment += line;
    if (!line.starts_with("    CUDA_ERROR_") || equals == std::string::npos) continue;
    if (comment.find("relaunched") == std::string::npos) continue;
    INFO(line);
    CHECK(cu::is_fatal(std::stoi(line.substr(equals + 1))));
    ++found;
  }
  CHECK(found >= 7);
  CHECK_FALSE(cu::is_fatal(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES));
  CHECK_FALSE(cu::is_fatal(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE));
}

TEST_CASE("each device attribute has the driver's value, and its axes follow one another") {
  CHECK(same_value(cu::max_threads_per_block, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
  CHECK(same_value(cu::max_block_dim_x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X));
  CHECK(same_value(cu::max_block_dim_x + 2, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z));
  CHECK(same_value(cu::max_grid_dim_x, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X));
  CHECK(same_value(cu::max_grid_dim_x + 2, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z));
  CHECK(same_value(cu::max_shared_memory_per_block, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK));
  CHECK(same_value(cu::max_shared_memory_per_block_optin, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
  CHECK(same_value(cu::multiprocessor_count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
  CHECK(same_value(cu::warp_size, CU_DEVICE_ATTRIBUTE_WARP_SIZE));
  CHECK(same_value(cu::integrated, CU_DEVICE_ATTRIBUTE_INTEGRATED));
  CHECK(same_value(cu::texture2d_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH));
  CHECK(same_value(cu::texture2d_width + 1, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT));
  CHECK(same_value(cu::texture3d_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH));
  CHECK(same_value(cu::texture3d_width + 2, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH));
  CHECK(same_value(cu::surface2d_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH));
  CHECK(same_value(cu::surface2d_width + 1, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT));
  CHECK(same_value(cu::surface3d_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH));
  CHECK(same_value(cu::surface3d_width + 2, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH));
  CHECK(same_value(cu::pci_bus_id, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID));
  CHECK(same_value(cu::pci_device_id, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID));
  CHECK(same_value(cu::pci_domain_id, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID));
  CHECK(same_value(cu::compute_capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
  CHECK(same_value(cu::compute_capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
}

TEST_CASE("each other constant has the driver's value") {
  CHECK(same_value(cu::function_max_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
  CHECK(same_value(cu::function_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
  CHECK(same_value(cu::function_local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES));
  CHECK(same_value(cu::function_registers, CU_FUNC_ATTRIBUTE_NUM_REGS));
  CHECK(same_value(cu::function_max_dynamic_shared, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
  CHECK(same_value(cu::pointer_range_start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR));
  CHECK(same_value(cu::pointer_range_size, CU_POINTER_ATTRIBUTE_RANGE_SIZE));
  CHECK(same_value(cu::jit_error_log, CU_JIT_ERROR_LOG_BUFFER));
  CHECK(same_value(cu::jit_error_log_size, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES));
  CHECK(same_value(cu::jit_max_registers, CU_JIT_MAX_REGISTERS));
  CHECK(same_value(cu::jit_optimization_level, CU_JIT_OPTIMIZATION_LEVEL));
  CHECK(same_value(cu::not_found, CUDA_ERROR_NOT_FOUND));
  CHECK(same_value(cu::address_wrap, CU_TR_ADDRESS_MODE_WRAP));
  CHECK(same_value(cu::address_mirror, CU_TR_ADDRESS_MODE_MIRROR));
  CHECK(same_value(cu::normalized_coordinates, CU_TRSF_NORMALIZED_COORDINATES));
  CHECK(same_value(cu::jit_input_ptx, CU_JIT_INPUT_PTX));
  CHECK(same_value(cu::format_u8, CU_AD_FORMAT_UNSIGNED_INT8));
  CHECK(same_value(cu::format_u8 + 1, CU_AD_FORMAT_UNSIGNED_INT16));
  CHECK(same_value(cu::format_u8 + 2, CU_AD_FORMAT_UNSIGNED_INT32));
  CHECK(same_value(cu::format_i8, CU_AD_FORMAT_SIGNED_INT8));
  CHECK(same_value(cu::format_i8 + 1, CU_AD_FORMAT_SIGNED_INT16));
  CHECK(same_value(cu::format_i8 + 2, CU_AD_FORMAT_SIGNED_INT32));
  CHECK(same_value(cu::format_f16, CU_AD_FORMAT_HALF));
  CHECK(same_value(cu::format_f32, CU_AD_FORMAT_FLOAT));
  CHECK(same_value(cu::launch_early, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION));
  CHECK(same_value(cu::port_early, CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC));
  CHECK(same_value(cu::edge_early, CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC));
  CHECK(same_value(cu::capture_relaxed, CU_STREAM_CAPTURE_MODE_RELAXED));
  CHECK(same_value(cu::memory_host, CU_MEMORYTYPE_HOST));
  CHECK(same_value(cu::memory_device, CU_MEMORYTYPE_DEVICE));
  CHECK(same_value(cu::memory_array, CU_MEMORYTYPE_ARRAY));
  CHECK(same_value(cu::address_clamp, CU_TR_ADDRESS_MODE_CLAMP));
  CHECK(same_value(cu::address_border, CU_TR_ADDRESS_MODE_BORDER));
  CHECK(same_value(0, CU_TR_FILTER_MODE_POINT));
  CHECK(same_value(cu::filter_linear, CU_TR_FILTER_MODE_LINEAR));
  CHECK(same_value(0, CU_RESOURCE_TYPE_ARRAY));
  CHECK(same_value(cu::stream_non_blocking, CU_STREAM_NON_BLOCKING));
  CHECK(same_value(cu::event_disable_timing, CU_EVENT_DISABLE_TIMING));
  CHECK(same_value(cu::host_portable, CU_MEMHOSTALLOC_PORTABLE));
  CHECK(same_value(cu::array_surface, CUDA_ARRAY3D_SURFACE_LDST));
  CHECK(same_value(cu::read_as_integer, CU_TRSF_READ_AS_INTEGER));
}
