// What core.cpp does, with OpenCL-CLHPP.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <vector>

std::vector<float> scale(const cl::Device& device, const char* source, const std::vector<float>& values) {
  const cl::Context context(device);
  cl::CommandQueue queue(context, device);
  const cl::Program program(context, source, true);
  const cl::Buffer buffer(queue, values.begin(), values.end(), false);
  cl::KernelFunctor<cl::Buffer, float>(program, "scale")(cl::EnqueueArgs(queue, values.size()), buffer, 2.0F);
  std::vector<float> result(values.size());
  cl::copy(queue, buffer, result.begin(), result.end());
  return result;
}
