#ifndef GPUTOOLS_BENCHMARKS_LIBRARY_RAW_OPENCL_HPP
#define GPUTOOLS_BENCHMARKS_LIBRARY_RAW_OPENCL_HPP

// The OpenCL C API, linked in the usual way and sharing no code with gputools.

#include <embedded/add_cl.hpp>
#include "harness.hpp"

#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace bench {

inline void check_opencl(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

/// Calls one of the functions that return an object and report through their last argument.
template <typename Function, typename... Args>
auto create(Function function, Args... args) {
  cl_int status = CL_SUCCESS;
  const auto object = function(args..., &status);
  check_opencl(status);
  return object;
}

/// A context, a queue and the add kernel on the device of this name. They last as long as the process.
struct RawOpenCL {
  explicit RawOpenCL(const std::string& name) {
    cl_device_id device = find(name);
    const char* source = embedded::add_cl.text.data();
    context = create(clCreateContext, nullptr, 1U, &device, nullptr, nullptr);
    queue = create(clCreateCommandQueue, context, device, 0U);
    cl_program program = create(clCreateProgramWithSource, context, 1U, &source, nullptr);
    check_opencl(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    kernel = create(clCreateKernel, program, "add");
  }

  static cl_device_id find(const std::string& name) {
    std::array<cl_platform_id, 16> platforms{};
    check_opencl(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr));
    for (cl_platform_id platform : platforms) {
      std::array<cl_device_id, 16> devices{};
      if (platform != nullptr) clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
      for (cl_device_id device : devices) {
        std::array<char, 1024> text{};
        if (device != nullptr) clGetDeviceInfo(device, CL_DEVICE_NAME, text.size() - 1, text.data(), nullptr);
        if (std::string_view(text.data()).find(name) != std::string_view::npos) return device;
      }
    }
    throw std::runtime_error("OpenCL has no device named " + name);
  }

  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_kernel kernel = nullptr;
};

/// One for each device, shared by the raw calls and Boost.Compute.
const RawOpenCL& raw_opencl(const std::string& name);

}  // namespace bench

#endif
