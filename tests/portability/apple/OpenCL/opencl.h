/* Stands for the header of Apple's framework, which declares OpenCL 1.2 under the same include guard as Khronos'. */
#ifndef __OPENCL_H
#define __OPENCL_H
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#undef CL_TARGET_OPENCL_VERSION
#endif
