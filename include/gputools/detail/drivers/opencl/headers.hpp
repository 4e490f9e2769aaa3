#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_HEADERS_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_HEADERS_HPP

// Khronos' C headers, where the machine has them. They serve on macOS too, whose framework has the same calls.

#if __has_include(<CL/opencl.hpp>) && __has_include(<CL/opencl.h>)
/// 1 if the Khronos headers were found, and the OpenCL back end is built; else 0.
#define GPUTOOLS_HAS_OPENCL 1
#else
#define GPUTOOLS_HAS_OPENCL 0
#endif

#if GPUTOOLS_HAS_OPENCL

// The C headers can be read only once, so unless the user has chosen a version they declare all that the user may want.
#pragma push_macro("CL_TARGET_OPENCL_VERSION")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_1_2_APIS")
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#include <CL/opencl.h>
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_1_2_APIS")
#pragma pop_macro("CL_TARGET_OPENCL_VERSION")

#ifndef CL_VERSION_1_2
#error "gputools needs the declarations of OpenCL 1.2: set CL_TARGET_OPENCL_VERSION to 120 or more"
#endif

#endif

#endif
