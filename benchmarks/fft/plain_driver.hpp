#ifndef GPUTOOLS_BENCHMARKS_FFT_PLAIN_DRIVER_HPP
#define GPUTOOLS_BENCHMARKS_FFT_PLAIN_DRIVER_HPP

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "driver_calls.hpp"
#include "fft/transform.hpp"

namespace fft {

/// The same fatbin and tables, driven by plain driver calls that wait after each step.
class PlainDriver {
 public:
  explicit PlainDriver(CUdevice device) {
    CUcontext context = nullptr;
    DRIVER(cuDevicePrimaryCtxRetain, &context, device);
    DRIVER(cuCtxSetCurrent, context);
    DRIVER(cuModuleLoadData, &module_, fatbin().data());
    DRIVER(cuModuleGetFunction, &kernel_, module_, "fft_pass");
  }

  void transform(Plan& plan, std::span<Element> x) const {
    CUdeviceptr twiddles = upload(plan.twiddles);
    CUdeviceptr powers = upload(plan.powers);
    CUdeviceptr source = upload(x);
    CUdeviceptr destination = 0;
    CUdeviceptr unused = 0;
    DRIVER(cuMemAlloc, &destination, x.size_bytes());
    for (std::uint32_t done = 0; done < plan.log_n; done += plan.max_degree) {
      std::uint32_t degree = plan.degree_after(done);
      const unsigned length = 1U << degree;
      std::array<void*, 9> arguments{&source,     &destination, &twiddles, &powers,         &unused,
                                     &plan.log_n, &done,        &degree,   &plan.max_degree};
      DRIVER(cuLaunchKernel, kernel_, 1U << (plan.log_n - degree), 1, 1, length / 2, 1, 1,
             length * unsigned{sizeof(Element)}, nullptr, arguments.data(), nullptr);
      DRIVER(cuStreamSynchronize, nullptr);
      std::swap(source, destination);
    }
    DRIVER(cuMemcpyDtoH, x.data(), source, x.size_bytes());
    for (const CUdeviceptr buffer : {twiddles, powers, source, destination}) DRIVER(cuMemFree, buffer);
  }

 private:
  static CUdeviceptr upload(std::span<const Element> elements) {
    CUdeviceptr buffer = 0;
    DRIVER(cuMemAlloc, &buffer, elements.size_bytes());
    DRIVER(cuMemcpyHtoD, buffer, elements.data(), elements.size_bytes());
    return buffer;
  }

  CUmodule module_ = nullptr;
  CUfunction kernel_ = nullptr;
};

}  // namespace fft

#endif
