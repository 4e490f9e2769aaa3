// A library for LD_PRELOAD. It writes each source that OpenCL has built into the folder $GPUTOOLS_TEST_SOURCES, as
// NAME.cl with its flags in NAME.flags, so that another compiler can be given the kernels as a driver gets them.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* flags,
                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  const auto build = reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  const cl_int status = build(program, count, devices, flags, notify, data);
  const char* folder = std::getenv("GPUTOOLS_TEST_SOURCES");
  std::size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size);
  if (status != CL_SUCCESS || size <= 1 || folder == nullptr) return status;

  std::string source(size, '\0');
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source.data(), nullptr);
  source.pop_back();
  const std::string stem = std::string(folder) + '/' + std::to_string(std::hash<std::string>{}(source + flags));
  std::ofstream(stem + ".cl") << source;
  std::ofstream(stem + ".flags") << flags;
  return status;
}
