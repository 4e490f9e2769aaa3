#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_API_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_API_HPP

// All that the library asks of OpenCL, as a table that is filled at run time.

#include <gputools/detail/drivers/opencl/headers.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/shared_library.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <cstdlib>
#include <string>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

// After a change to this list, run scripts/clhpp_macros.py.
// clang-format off
#define GPUTOOLS_OPENCL_CALLS(X) \
  X(clBuildProgram) X(clCreateBuffer) X(clCreateCommandQueue) X(clCreateContext) X(clCreateImage) X(clCreateKernel) \
  X(clCreateKernelsInProgram) X(clCreateProgramWithBinary) X(clCreateProgramWithSource) X(clCreateSampler) \
  X(clCreateSubBuffer) X(clEnqueueBarrierWithWaitList) X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferToImage) \
  X(clEnqueueCopyImageToBuffer) X(clEnqueueFillBuffer) X(clEnqueueMapBuffer) X(clEnqueueMarkerWithWaitList) \
  X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueWriteBuffer) X(clFinish) \
  X(clFlush) X(clGetContextInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetEventInfo) X(clGetEventProfilingInfo) \
  X(clGetKernelArgInfo) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) X(clGetMemObjectInfo) X(clGetPlatformIDs) \
  X(clGetPlatformInfo) X(clGetProgramBuildInfo) X(clGetProgramInfo) X(clReleaseCommandQueue) X(clReleaseContext) \
  X(clReleaseDevice) X(clReleaseEvent) X(clReleaseKernel) X(clReleaseMemObject) X(clReleaseProgram) \
  X(clReleaseSampler) X(clRetainCommandQueue) X(clRetainContext) X(clRetainDevice) X(clRetainEvent) \
  X(clRetainKernel) X(clRetainMemObject) X(clRetainProgram) X(clRetainSampler) X(clSetKernelArg) X(clWaitForEvents) \
  X(clEnqueueCopyBufferRect) X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect)
// clang-format on

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name that is declared
#define GPUTOOLS_DECLARE(name) decltype(&::name) name = nullptr;
  GPUTOOLS_OPENCL_CALLS(GPUTOOLS_DECLARE)
#undef GPUTOOLS_DECLARE

  // These may be null.
  decltype(&::clSetMemObjectDestructorCallback) on_release = nullptr;
  decltype(&::clGetExtensionFunctionAddressForPlatform) find_extension = nullptr;
  void*(CL_API_CALL* svm_allocate)(cl_context, cl_bitfield, std::size_t, cl_uint) = nullptr;
  void(CL_API_CALL* svm_free)(cl_context, void*) = nullptr;
};
#pragma GCC diagnostic pop

/// Filled by load_driver().
inline constinit Api api;

/// A real function for an entry of the table, since CLHPP takes the address of some.
template <auto entry>
struct Entry;

template <class Result, class... Parameters, Result (CL_API_CALL* Api::*entry)(Parameters...)>
struct Entry<entry> {
  static Result CL_API_CALL call(Parameters... arguments) { return (api.*entry)(arguments...); }
};

// clang-format off
#define GPUTOOLS_OPENCL_ERRORS(X) \
  X(CL_DEVICE_NOT_FOUND) X(CL_DEVICE_NOT_AVAILABLE) X(CL_COMPILER_NOT_AVAILABLE) X(CL_MEM_OBJECT_ALLOCATION_FAILURE) \
  X(CL_OUT_OF_RESOURCES) X(CL_OUT_OF_HOST_MEMORY) X(CL_PROFILING_INFO_NOT_AVAILABLE) X(CL_MEM_COPY_OVERLAP) \
  X(CL_IMAGE_FORMAT_MISMATCH) X(CL_IMAGE_FORMAT_NOT_SUPPORTED) X(CL_BUILD_PROGRAM_FAILURE) X(CL_MAP_FAILURE) \
  X(CL_MISALIGNED_SUB_BUFFER_OFFSET) X(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) X(CL_COMPILE_PROGRAM_FAILURE) \
  X(CL_LINKER_NOT_AVAILABLE) X(CL_LINK_PROGRAM_FAILURE) X(CL_DEVICE_PARTITION_FAILED) \
  X(CL_KERNEL_ARG_INFO_NOT_AVAILABLE) X(CL_INVALID_VALUE) X(CL_INVALID_DEVICE_TYPE) X(CL_INVALID_PLATFORM) \
  X(CL_INVALID_DEVICE) X(CL_INVALID_CONTEXT) X(CL_INVALID_QUEUE_PROPERTIES) X(CL_INVALID_COMMAND_QUEUE) \
  X(CL_INVALID_HOST_PTR) X(CL_INVALID_MEM_OBJECT) X(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR) X(CL_INVALID_IMAGE_SIZE) \
  X(CL_INVALID_SAMPLER) X(CL_INVALID_BINARY) X(CL_INVALID_BUILD_OPTIONS) X(CL_INVALID_PROGRAM) \
  X(CL_INVALID_PROGRAM_EXECUTABLE) X(CL_INVALID_KERNEL_NAME) X(CL_INVALID_KERNEL_DEFINITION) X(CL_INVALID_KERNEL) \
  X(CL_INVALID_ARG_INDEX) X(CL_INVALID_ARG_VALUE) X(CL_INVALID_ARG_SIZE) X(CL_INVALID_KERNEL_ARGS) \
  X(CL_INVALID_WORK_DIMENSION) X(CL_INVALID_WORK_GROUP_SIZE) X(CL_INVALID_WORK_ITEM_SIZE) \
  X(CL_INVALID_GLOBAL_OFFSET) X(CL_INVALID_EVENT_WAIT_LIST) X(CL_INVALID_EVENT) X(CL_INVALID_OPERATION) \
  X(CL_INVALID_GL_OBJECT) X(CL_INVALID_BUFFER_SIZE) X(CL_INVALID_MIP_LEVEL) X(CL_INVALID_GLOBAL_WORK_SIZE) \
  X(CL_INVALID_PROPERTY) X(CL_INVALID_IMAGE_DESCRIPTOR)
// clang-format on

inline const char* name_of_error(cl_int status) noexcept {
#define GPUTOOLS_NAME(code) \
  case code: return #code;
  switch (status) {
    GPUTOOLS_OPENCL_ERRORS(GPUTOOLS_NAME)
    default: return nullptr;
  }
#undef GPUTOOLS_NAME
}

inline std::string status_text(cl_int status) {
  const char* name = name_of_error(status);
  return name != nullptr ? name : concat({"error ", status});
}

/// NVIDIA's driver answers so once a kernel has faulted.
inline constexpr cl_int nvidia_fault = -9999;

[[noreturn, gnu::cold, gnu::noinline]] inline void raise(cl_int status, const char* doing) {
  ErrorCode code = ErrorCode::driver;
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) code = ErrorCode::out_of_memory;
  if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED) code = ErrorCode::unsupported;
  if (status == nvidia_fault || status == CL_INVALID_COMMAND_QUEUE) code = ErrorCode::device_lost;
  fail(code, {"OpenCL failed while ", doing, ": ", status_text(status),
              code == ErrorCode::device_lost ? ". This process cannot use the device again" : ""});
}

inline void check(cl_int status, const char* doing) {
  if (status != CL_SUCCESS) raise(status, doing);
}

inline constexpr const char* what_to_install =
    "Install your GPU's OpenCL driver, or PoCL to run on the CPU (the package pocl-opencl-icd on Debian and Ubuntu)";

/// Returns what is wrong with `library`, if anything.
inline std::string fill_table(SharedLibrary library) {
#define GPUTOOLS_REQUIRE(name) library.require(api.name, #name);
  GPUTOOLS_OPENCL_CALLS(GPUTOOLS_REQUIRE)
#undef GPUTOOLS_REQUIRE
  library.find(api.on_release, "clSetMemObjectDestructorCallback");
  library.find(api.find_extension, "clGetExtensionFunctionAddressForPlatform");
  library.find(api.svm_allocate, "clSVMAlloc");
  library.find(api.svm_free, "clSVMFree");
  return library.error();
}

/// Fills the table from the first library that can, and returns nothing; or returns what is wrong with the usual one.
inline std::string open_loader() {
#ifdef _WIN32
  return fill_table(SharedLibrary("OpenCL.dll"));
#else
  // An OpenCL that the program links, or that a tool such as Oclgrind preloads, comes first.
  if (fill_table(SharedLibrary::whole_program()).empty()) {
    keep_loaded(reinterpret_cast<const void*>(api.clFinish));
    return {};
  }
#ifdef __APPLE__
  return fill_table(SharedLibrary("/System/Library/Frameworks/OpenCL.framework/OpenCL"));
#else
  // Android and some vendors' packages have a loader with no version in its name.
  std::string error = fill_table(SharedLibrary("libOpenCL.so.1"));
  if (!error.empty() && fill_table(SharedLibrary("libOpenCL.so")).empty()) error.clear();
  return error;
#endif
#endif
}

/// Opens and starts the loader. Throws `no_device`.
inline void load_driver() {
  // Khronos's loader cuts this variable at its first colon, in place, so that child processes would miss drivers.
  char* const drivers = std::getenv("OCL_ICD_FILENAMES");
  const std::string whole = drivers != nullptr ? drivers : "";
  const std::string error = open_loader();
  if (!error.empty()) fail(ErrorCode::no_device, {error, ". ", what_to_install});
  if (drivers == nullptr) return;
  cl_uint platforms = 0;
  static_cast<void>(api.clGetPlatformIDs(0, nullptr, &platforms));
  if (whole != drivers) whole.copy(drivers, whole.size());
}

}  // namespace gputools::detail::ocl

#endif
#endif
