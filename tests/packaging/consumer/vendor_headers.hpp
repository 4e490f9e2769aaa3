#ifndef GPUTOOLS_TESTS_PACKAGING_VENDOR_HEADERS_HPP
#define GPUTOOLS_TESTS_PACKAGING_VENDOR_HEADERS_HPP

// A user's own use of the vendors' headers, configured otherwise than gputools configures them.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#if __has_include(<cuda.h>)
#include <cuda.h>
static_assert(sizeof(CUdeviceptr) == 8);
#endif

#include <stdexcept>
#include <vector>

inline void use_vendor_headers() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  if (platforms.at(0).getInfo<CL_PLATFORM_NAME>().empty()) throw std::runtime_error("a platform has no name");
}

#endif
