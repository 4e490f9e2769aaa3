#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_CLHPP_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_CLHPP_HPP

// A private copy of OpenCL-CLHPP at version 1.2, in `gputools::detail::clhpp`, that calls through our table. A plain
// include would make users link OpenCL, and would clash with their own use of CLHPP, which macros configure.

#include <gputools/detail/drivers/opencl/api.hpp>

#if GPUTOOLS_HAS_OPENCL

// What CLHPP includes must be read before `cl` is a macro.
#include <array>
#include <cstring>
#include <exception>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

// NOLINTBEGIN
// Its guard and the user's settings, then the macros that it leaves behind.
#pragma push_macro("CL_HPP_")
#pragma push_macro("CL_HPP_TARGET_OPENCL_VERSION")
#pragma push_macro("CL_HPP_MINIMUM_OPENCL_VERSION")
#pragma push_macro("CL_TARGET_OPENCL_VERSION")
#pragma push_macro("CL_HPP_ENABLE_EXCEPTIONS")
#pragma push_macro("__CL_ENABLE_EXCEPTIONS")
#pragma push_macro("CL_HPP_CL_1_2_DEFAULT_BUILD")
#pragma push_macro("CL_HPP_ENABLE_SIZE_T_COMPATIBILITY")
#pragma push_macro("CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY")
#pragma push_macro("CL_HPP_NO_STD_ARRAY")
#pragma push_macro("CL_HPP_NO_STD_STRING")
#pragma push_macro("CL_HPP_NO_STD_UNIQUE_PTR")
#pragma push_macro("CL_HPP_NO_STD_VECTOR")
#pragma push_macro("CL_HPP_USE_CL_DEVICE_FISSION")
#pragma push_macro("CL_HPP_USE_CL_SUB_GROUPS_KHR")
#pragma push_macro("CL_HPP_USE_IL_KHR")
#pragma push_macro("CL_HPP_USE_CL_IMAGE2D_FROM_BUFFER_KHR")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_1_0_APIS")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_1_1_APIS")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_1_2_APIS")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_2_0_APIS")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_2_1_APIS")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_2_2_APIS")
#pragma push_macro("CL_HPP_DECLARE_PARAM_TRAITS_")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTENDED_VERSIONING_CL3_SHARED_")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTENDED_VERSIONING_KHRONLY_")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_KHR_SEMAPHORE_")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_MEMORY_")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_")
#pragma push_macro("CL_HPP_PARAM_NAME_DEVICE_FISSION_")
#pragma push_macro("CL_HPP_PARAM_NAME_DEVICE_FISSION_EXT_")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_DX_FENCE_EXT")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_OPAQUE_FD_EXT")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_SYNC_FD_EXT")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_WIN32_EXT")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_IMAGE_REQUIREMENTS_EXT")
#pragma push_macro("CL_HPP_PARAM_NAME_CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_1_0_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_1_0_DEPRECATED_IN_2_0_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_1_1_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_1_1_DEPRECATED_IN_2_0_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_1_2_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_1_2_DEPRECATED_IN_2_0_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_2_0_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_2_1_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_2_2_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_3_0_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_IL_KHR_")
#pragma push_macro("CL_HPP_PARAM_NAME_INFO_SUBGROUP_KHR_")
#pragma push_macro("__SET_DEFAULT_DEVICE_COMMAND_QUEUE_ERR")
#pragma push_macro("__SET_PROGRAM_RELEASE_CALLBACK_ERR")
#pragma push_macro("__SET_PROGRAM_SPECIALIZATION_CONSTANT_ERR")
#pragma push_macro("cl")
#undef CL_HPP_
#undef CL_HPP_TARGET_OPENCL_VERSION
#undef CL_HPP_MINIMUM_OPENCL_VERSION
#undef CL_TARGET_OPENCL_VERSION
#undef CL_HPP_ENABLE_EXCEPTIONS
#undef __CL_ENABLE_EXCEPTIONS
#undef CL_HPP_CL_1_2_DEFAULT_BUILD
#undef CL_HPP_ENABLE_SIZE_T_COMPATIBILITY
#undef CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY
#undef CL_HPP_NO_STD_ARRAY
#undef CL_HPP_NO_STD_STRING
#undef CL_HPP_NO_STD_UNIQUE_PTR
#undef CL_HPP_NO_STD_VECTOR
#undef CL_HPP_USE_CL_DEVICE_FISSION
#undef CL_HPP_USE_CL_SUB_GROUPS_KHR
#undef CL_HPP_USE_IL_KHR
#undef CL_HPP_USE_CL_IMAGE2D_FROM_BUFFER_KHR
#undef CL_USE_DEPRECATED_OPENCL_1_0_APIS
#undef CL_USE_DEPRECATED_OPENCL_1_1_APIS
#undef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#undef CL_USE_DEPRECATED_OPENCL_2_0_APIS
#undef CL_USE_DEPRECATED_OPENCL_2_1_APIS
#undef CL_USE_DEPRECATED_OPENCL_2_2_APIS
#undef CL_HPP_DECLARE_PARAM_TRAITS_
#undef CL_HPP_PARAM_NAME_CL_KHR_EXTENDED_VERSIONING_CL3_SHARED_
#undef CL_HPP_PARAM_NAME_CL_KHR_EXTENDED_VERSIONING_KHRONLY_
#undef CL_HPP_PARAM_NAME_CL_KHR_SEMAPHORE_
#undef CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_MEMORY_
#undef CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_
#undef CL_HPP_PARAM_NAME_DEVICE_FISSION_
#undef CL_HPP_PARAM_NAME_DEVICE_FISSION_EXT_
#undef CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_DX_FENCE_EXT
#undef CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_OPAQUE_FD_EXT
#undef CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_SYNC_FD_EXT
#undef CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_WIN32_EXT
#undef CL_HPP_PARAM_NAME_CL_IMAGE_REQUIREMENTS_EXT
#undef CL_HPP_PARAM_NAME_CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT
#undef CL_HPP_PARAM_NAME_INFO_1_0_
#undef CL_HPP_PARAM_NAME_INFO_1_0_DEPRECATED_IN_2_0_
#undef CL_HPP_PARAM_NAME_INFO_1_1_
#undef CL_HPP_PARAM_NAME_INFO_1_1_DEPRECATED_IN_2_0_
#undef CL_HPP_PARAM_NAME_INFO_1_2_
#undef CL_HPP_PARAM_NAME_INFO_1_2_DEPRECATED_IN_2_0_
#undef CL_HPP_PARAM_NAME_INFO_2_0_
#undef CL_HPP_PARAM_NAME_INFO_2_1_
#undef CL_HPP_PARAM_NAME_INFO_2_2_
#undef CL_HPP_PARAM_NAME_INFO_3_0_
#undef CL_HPP_PARAM_NAME_INFO_IL_KHR_
#undef CL_HPP_PARAM_NAME_INFO_SUBGROUP_KHR_
#undef __SET_DEFAULT_DEVICE_COMMAND_QUEUE_ERR
#undef __SET_PROGRAM_RELEASE_CALLBACK_ERR
#undef __SET_PROGRAM_SPECIALIZATION_CONSTANT_ERR
#undef cl

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define cl gputools::detail::clhpp
#define GPUTOOLS_ENTRY(name) gputools::detail::ocl::Entry<&gputools::detail::ocl::Api::name>::call
#define clBuildProgram GPUTOOLS_ENTRY(clBuildProgram)
#define clCreateBuffer GPUTOOLS_ENTRY(clCreateBuffer)
#define clCreateCommandQueue GPUTOOLS_ENTRY(clCreateCommandQueue)
#define clCreateContext GPUTOOLS_ENTRY(clCreateContext)
#define clCreateImage GPUTOOLS_ENTRY(clCreateImage)
#define clCreateKernel GPUTOOLS_ENTRY(clCreateKernel)
#define clCreateKernelsInProgram GPUTOOLS_ENTRY(clCreateKernelsInProgram)
#define clCreateProgramWithBinary GPUTOOLS_ENTRY(clCreateProgramWithBinary)
#define clCreateProgramWithSource GPUTOOLS_ENTRY(clCreateProgramWithSource)
#define clCreateSampler GPUTOOLS_ENTRY(clCreateSampler)
#define clCreateSubBuffer GPUTOOLS_ENTRY(clCreateSubBuffer)
#define clEnqueueBarrierWithWaitList GPUTOOLS_ENTRY(clEnqueueBarrierWithWaitList)
#define clEnqueueCopyBuffer GPUTOOLS_ENTRY(clEnqueueCopyBuffer)
#define clEnqueueCopyBufferToImage GPUTOOLS_ENTRY(clEnqueueCopyBufferToImage)
#define clEnqueueCopyImageToBuffer GPUTOOLS_ENTRY(clEnqueueCopyImageToBuffer)
#define clEnqueueFillBuffer GPUTOOLS_ENTRY(clEnqueueFillBuffer)
#define clEnqueueMapBuffer GPUTOOLS_ENTRY(clEnqueueMapBuffer)
#define clEnqueueMarkerWithWaitList GPUTOOLS_ENTRY(clEnqueueMarkerWithWaitList)
#define clEnqueueNDRangeKernel GPUTOOLS_ENTRY(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer GPUTOOLS_ENTRY(clEnqueueReadBuffer)
#define clEnqueueUnmapMemObject GPUTOOLS_ENTRY(clEnqueueUnmapMemObject)
#define clEnqueueWriteBuffer GPUTOOLS_ENTRY(clEnqueueWriteBuffer)
#define clFinish GPUTOOLS_ENTRY(clFinish)
#define clFlush GPUTOOLS_ENTRY(clFlush)
#define clGetContextInfo GPUTOOLS_ENTRY(clGetContextInfo)
#define clGetDeviceIDs GPUTOOLS_ENTRY(clGetDeviceIDs)
#define clGetDeviceInfo GPUTOOLS_ENTRY(clGetDeviceInfo)
#define clGetEventInfo GPUTOOLS_ENTRY(clGetEventInfo)
#define clGetEventProfilingInfo GPUTOOLS_ENTRY(clGetEventProfilingInfo)
#define clGetKernelArgInfo GPUTOOLS_ENTRY(clGetKernelArgInfo)
#define clGetKernelInfo GPUTOOLS_ENTRY(clGetKernelInfo)
#define clGetKernelWorkGroupInfo GPUTOOLS_ENTRY(clGetKernelWorkGroupInfo)
#define clGetMemObjectInfo GPUTOOLS_ENTRY(clGetMemObjectInfo)
#define clGetPlatformIDs GPUTOOLS_ENTRY(clGetPlatformIDs)
#define clGetPlatformInfo GPUTOOLS_ENTRY(clGetPlatformInfo)
#define clGetProgramBuildInfo GPUTOOLS_ENTRY(clGetProgramBuildInfo)
#define clGetProgramInfo GPUTOOLS_ENTRY(clGetProgramInfo)
#define clReleaseCommandQueue GPUTOOLS_ENTRY(clReleaseCommandQueue)
#define clReleaseContext GPUTOOLS_ENTRY(clReleaseContext)
#define clReleaseDevice GPUTOOLS_ENTRY(clReleaseDevice)
#define clReleaseEvent GPUTOOLS_ENTRY(clReleaseEvent)
#define clReleaseKernel GPUTOOLS_ENTRY(clReleaseKernel)
#define clReleaseMemObject GPUTOOLS_ENTRY(clReleaseMemObject)
#define clReleaseProgram GPUTOOLS_ENTRY(clReleaseProgram)
#define clReleaseSampler GPUTOOLS_ENTRY(clReleaseSampler)
#define clRetainCommandQueue GPUTOOLS_ENTRY(clRetainCommandQueue)
#define clRetainContext GPUTOOLS_ENTRY(clRetainContext)
#define clRetainDevice GPUTOOLS_ENTRY(clRetainDevice)
#define clRetainEvent GPUTOOLS_ENTRY(clRetainEvent)
#define clRetainKernel GPUTOOLS_ENTRY(clRetainKernel)
#define clRetainMemObject GPUTOOLS_ENTRY(clRetainMemObject)
#define clRetainProgram GPUTOOLS_ENTRY(clRetainProgram)
#define clRetainSampler GPUTOOLS_ENTRY(clRetainSampler)
#define clSetKernelArg GPUTOOLS_ENTRY(clSetKernelArg)
#define clWaitForEvents GPUTOOLS_ENTRY(clWaitForEvents)

#include <CL/opencl.hpp>

#undef clBuildProgram
#undef clCreateBuffer
#undef clCreateCommandQueue
#undef clCreateContext
#undef clCreateImage
#undef clCreateKernel
#undef clCreateKernelsInProgram
#undef clCreateProgramWithBinary
#undef clCreateProgramWithSource
#undef clCreateSampler
#undef clCreateSubBuffer
#undef clEnqueueBarrierWithWaitList
#undef clEnqueueCopyBuffer
#undef clEnqueueCopyBufferToImage
#undef clEnqueueCopyImageToBuffer
#undef clEnqueueFillBuffer
#undef clEnqueueMapBuffer
#undef clEnqueueMarkerWithWaitList
#undef clEnqueueNDRangeKernel
#undef clEnqueueReadBuffer
#undef clEnqueueUnmapMemObject
#undef clEnqueueWriteBuffer
#undef clFinish
#undef clFlush
#undef clGetContextInfo
#undef clGetDeviceIDs
#undef clGetDeviceInfo
#undef clGetEventInfo
#undef clGetEventProfilingInfo
#undef clGetKernelArgInfo
#undef clGetKernelInfo
#undef clGetKernelWorkGroupInfo
#undef clGetMemObjectInfo
#undef clGetPlatformIDs
#undef clGetPlatformInfo
#undef clGetProgramBuildInfo
#undef clGetProgramInfo
#undef clReleaseCommandQueue
#undef clReleaseContext
#undef clReleaseDevice
#undef clReleaseEvent
#undef clReleaseKernel
#undef clReleaseMemObject
#undef clReleaseProgram
#undef clReleaseSampler
#undef clRetainCommandQueue
#undef clRetainContext
#undef clRetainDevice
#undef clRetainEvent
#undef clRetainKernel
#undef clRetainMemObject
#undef clRetainProgram
#undef clRetainSampler
#undef clSetKernelArg
#undef clWaitForEvents
#undef GPUTOOLS_ENTRY
#pragma pop_macro("CL_HPP_")
#pragma pop_macro("CL_HPP_TARGET_OPENCL_VERSION")
#pragma pop_macro("CL_HPP_MINIMUM_OPENCL_VERSION")
#pragma pop_macro("CL_TARGET_OPENCL_VERSION")
#pragma pop_macro("CL_HPP_ENABLE_EXCEPTIONS")
#pragma pop_macro("__CL_ENABLE_EXCEPTIONS")
#pragma pop_macro("CL_HPP_CL_1_2_DEFAULT_BUILD")
#pragma pop_macro("CL_HPP_ENABLE_SIZE_T_COMPATIBILITY")
#pragma pop_macro("CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY")
#pragma pop_macro("CL_HPP_NO_STD_ARRAY")
#pragma pop_macro("CL_HPP_NO_STD_STRING")
#pragma pop_macro("CL_HPP_NO_STD_UNIQUE_PTR")
#pragma pop_macro("CL_HPP_NO_STD_VECTOR")
#pragma pop_macro("CL_HPP_USE_CL_DEVICE_FISSION")
#pragma pop_macro("CL_HPP_USE_CL_SUB_GROUPS_KHR")
#pragma pop_macro("CL_HPP_USE_IL_KHR")
#pragma pop_macro("CL_HPP_USE_CL_IMAGE2D_FROM_BUFFER_KHR")
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_1_0_APIS")
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_1_1_APIS")
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_1_2_APIS")
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_2_0_APIS")
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_2_1_APIS")
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_2_2_APIS")
#pragma pop_macro("CL_HPP_DECLARE_PARAM_TRAITS_")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTENDED_VERSIONING_CL3_SHARED_")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTENDED_VERSIONING_KHRONLY_")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_KHR_SEMAPHORE_")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_MEMORY_")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_")
#pragma pop_macro("CL_HPP_PARAM_NAME_DEVICE_FISSION_")
#pragma pop_macro("CL_HPP_PARAM_NAME_DEVICE_FISSION_EXT_")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_DX_FENCE_EXT")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_OPAQUE_FD_EXT")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_SYNC_FD_EXT")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_KHR_EXTERNAL_SEMAPHORE_WIN32_EXT")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_IMAGE_REQUIREMENTS_EXT")
#pragma pop_macro("CL_HPP_PARAM_NAME_CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_1_0_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_1_0_DEPRECATED_IN_2_0_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_1_1_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_1_1_DEPRECATED_IN_2_0_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_1_2_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_1_2_DEPRECATED_IN_2_0_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_2_0_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_2_1_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_2_2_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_3_0_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_IL_KHR_")
#pragma pop_macro("CL_HPP_PARAM_NAME_INFO_SUBGROUP_KHR_")
#pragma pop_macro("__SET_DEFAULT_DEVICE_COMMAND_QUEUE_ERR")
#pragma pop_macro("__SET_PROGRAM_RELEASE_CALLBACK_ERR")
#pragma pop_macro("__SET_PROGRAM_SPECIALIZATION_CONSTANT_ERR")
#pragma pop_macro("cl")
// NOLINTEND

#endif
#endif
