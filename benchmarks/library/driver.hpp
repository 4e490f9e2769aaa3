#ifndef GPUTOOLS_BENCHMARKS_LIBRARY_DRIVER_HPP
#define GPUTOOLS_BENCHMARKS_LIBRARY_DRIVER_HPP

// The CUDA Driver API, straight from cuda.h and sharing no code with gputools.

#include <embedded/add_fatbin.hpp>
#include "add_data.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <stdexcept>
#include <string>

namespace bench {

// Found at run time only so that the benchmarks start on a machine with no driver.
inline void* driver_symbol(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  void* const symbol = library == nullptr ? nullptr : dlsym(library, name);
  if (symbol == nullptr) throw std::runtime_error(std::string("the CUDA driver has no ") + name);
  return symbol;
}

inline void check_driver(CUresult result, const char* name) {
  if (result != CUDA_SUCCESS) throw std::runtime_error(name + (" failed with error " + std::to_string(result)));
}

// Two steps, so that cuda.h turns the name into its versioned symbol before it is quoted.
#define DRIVER_SYMBOL(name, ...)                                                            \
  do {                                                                                      \
    static const auto function = reinterpret_cast<decltype(&(name))>(driver_symbol(#name)); \
    check_driver(function(__VA_ARGS__), #name);                                             \
  } while (false)
#define DRIVER(name, ...) DRIVER_SYMBOL(name, __VA_ARGS__)

/// A device's primary context, with the add kernel loaded from a cubin. They last as long as the process.
class Driver {
 public:
  /// With no address, the first device.
  explicit Driver(const std::string& pci_address = "") {
    CUdevice device = 0;
    CUmodule module = nullptr;
    DRIVER(cuInit, 0);
    if (!pci_address.empty()) DRIVER(cuDeviceGetByPCIBusId, &device, pci_address.c_str());
    DRIVER(cuDevicePrimaryCtxRetain, &context_, device);
    bind();
    DRIVER(cuModuleLoadData, &module, embedded::add_fatbin.text.data());
    DRIVER(cuModuleGetFunction, &add_, module, "add");
  }

  void bind() const { DRIVER(cuCtxSetCurrent, context_); }

  void launch(CUstream stream, Word n, CUdeviceptr a, CUdeviceptr b, CUdeviceptr sum) const {
    std::array<void*, 4> arguments{&n, &a, &b, &sum};
    DRIVER(cuLaunchKernel, add_, (n + 255) / 256, 1, 1, 256, 1, 1, 0, stream, arguments.data(), nullptr);
  }

  /// The add job as a first driver program has it.
  void plain_add(AddData& data) const {
    std::array<CUdeviceptr, 3> buffers{};
    for (CUdeviceptr& buffer : buffers) DRIVER(cuMemAlloc, &buffer, data.bytes);
    DRIVER(cuMemcpyHtoD, buffers[0], data.a.data(), data.bytes);
    DRIVER(cuMemcpyHtoD, buffers[1], data.b.data(), data.bytes);
    launch(nullptr, data.n, buffers[0], buffers[1], buffers[2]);
    DRIVER(cuMemcpyDtoH, data.sum.data(), buffers[2], data.bytes);
    for (const CUdeviceptr buffer : buffers) DRIVER(cuMemFree, buffer);
  }

 private:
  CUcontext context_ = nullptr;
  CUfunction add_ = nullptr;
};

}  // namespace bench

#endif
