#ifndef GPUTOOLS_EXAMPLES_LLVM_PTX_CUDA_DEVICE_HPP
#define GPUTOOLS_EXAMPLES_LLVM_PTX_CUDA_DEVICE_HPP

#include <gputools/gputools.hpp>

namespace llvm_ptx {

/// The best device on CUDA, also where NVRTC is missing: PTX needs the driver alone. Throws `no_device` with the
/// reason, or `unsupported` if the best device is one that CUDA does not see.
inline gputools::Device cuda_device() {
  for (const gputools::BackendStatus& backend : gputools::Device::backends()) {
    if (backend.name == "cuda" && !backend.available) {
      throw gputools::Error(gputools::ErrorCode::no_device, backend.reason);
    }
  }
  return gputools::Device::best().with_backend("cuda");
}

}  // namespace llvm_ptx

#endif
