#ifndef GPUTOOLS_BENCHMARKS_FFT_PLAIN_DRIVER_HPP
#define GPUTOOLS_BENCHMARKS_FFT_PLAIN_DRIVER_HPP

#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "fft/transform.hpp"

// cuda.h turns a name such as cuMemAlloc into that of its current version, so the name is expanded before it is quoted.
#define GPUTOOLS_QUOTED(name) #name
#define GPUTOOLS_DRIVER(name, ...)                                                             \
  do {                                                                                         \
    static const auto call = reinterpret_cast<decltype(&(name))>(find(GPUTOOLS_QUOTED(name))); \
    check(call(__VA_ARGS__), #name);                                                           \
  } while (false)

namespace fft {

/// The same fatbin and tables, driven by plain driver calls that wait after each step.
class PlainDriver {
 public:
  explicit PlainDriver(CUdevice device) {
    CUcontext context = nullptr;
    GPUTOOLS_DRIVER(cuDevicePrimaryCtxRetain, &context, device);
    GPUTOOLS_DRIVER(cuCtxSetCurrent, context);
    GPUTOOLS_DRIVER(cuModuleLoadData, &module_, fatbin().data());
    GPUTOOLS_DRIVER(cuModuleGetFunction, &kernel_, module_, "fft_pass");
  }

  void transform(Plan& plan, std::span<Element> x) const {
    CUdeviceptr twiddles = upload(plan.twiddles);
    CUdeviceptr powers = upload(plan.powers);
    CUdeviceptr source = upload(x);
    CUdeviceptr destination = 0;
    CUdeviceptr unused = 0;
    GPUTOOLS_DRIVER(cuMemAlloc, &destination, x.size_bytes());
    for (std::uint32_t done = 0; done < plan.log_n; done += plan.max_degree) {
      std::uint32_t degree = plan.degree_after(done);
      const unsigned length = 1U << degree;
      std::array<void*, 9> arguments{&source,     &destination, &twiddles, &powers,         &unused,
                                     &plan.log_n, &done,        &degree,   &plan.max_degree};
      GPUTOOLS_DRIVER(cuLaunchKernel, kernel_, 1U << (plan.log_n - degree), 1, 1, length / 2, 1, 1,
                      length * unsigned{sizeof(Element)}, nullptr, arguments.data(), nullptr);
      GPUTOOLS_DRIVER(cuStreamSynchronize, nullptr);
      std::swap(source, destination);
    }
    GPUTOOLS_DRIVER(cuMemcpyDtoH, x.data(), source, x.size_bytes());
    for (const CUdeviceptr buffer : {twiddles, powers, source, destination}) GPUTOOLS_DRIVER(cuMemFree, buffer);
  }

 private:
  static void* find(const char* name) {
    static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
    void* const symbol = library == nullptr ? nullptr : dlsym(library, name);
    if (symbol == nullptr) throw std::runtime_error(std::string("the CUDA driver has no ") + name);
    return symbol;
  }

  static void check(CUresult result, const char* name) {
    if (result != CUDA_SUCCESS) throw std::runtime_error(name + (" failed with error " + std::to_string(result)));
  }

  static CUdeviceptr upload(std::span<const Element> elements) {
    CUdeviceptr buffer = 0;
    GPUTOOLS_DRIVER(cuMemAlloc, &buffer, elements.size_bytes());
    GPUTOOLS_DRIVER(cuMemcpyHtoD, buffer, elements.data(), elements.size_bytes());
    return buffer;
  }

  CUmodule module_ = nullptr;
  CUfunction kernel_ = nullptr;
};

}  // namespace fft

#endif
