#ifndef GPUTOOLS_BENCHMARKS_LIBRARY_DRIVER_HPP
#define GPUTOOLS_BENCHMARKS_LIBRARY_DRIVER_HPP

#include <embedded/add_fatbin.hpp>
#include "../driver_calls.hpp"
#include "add_data.hpp"

#include <array>
#include <string>

namespace bench {

/// A context, with the add kernel loaded from a cubin. They last as long as the process.
class Driver {
 public:
  enum class Context { primary, own };

  /// With no address, the first device.
  explicit Driver(const std::string& pci_address = "", Context kind = Context::primary) {
    CUdevice device = 0;
    CUmodule module = nullptr;
    DRIVER(cuInit, 0);
    if (!pci_address.empty()) DRIVER(cuDeviceGetByPCIBusId, &device, pci_address.c_str());
    if (kind == Context::primary) {
      DRIVER(cuDevicePrimaryCtxRetain, &context_, device);
    } else {
#if CUDA_VERSION >= 13000
      DRIVER(cuCtxCreate, &context_, nullptr, 0, device);
#else
      DRIVER(cuCtxCreate, &context_, 0, device);
#endif
    }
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
