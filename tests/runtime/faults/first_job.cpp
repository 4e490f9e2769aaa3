// Builds a kernel on the best device. The tests of loading run it, since the loader reads its path once, at the start.

#include <gputools/core.hpp>

#include <cstdio>

#include "support/fakes/kernels.hpp"
#include "support/fakes/machine.hpp"

int main() {
  fakes::machine().cuda_gpus = {{}};
  fakes::machine().platforms = {{.devices = {{}}}};
  try {
    for (const gputools::BackendStatus& backend : gputools::Device::backends()) {
      std::fprintf(stderr, "%s: %s\n", backend.name.c_str(), backend.reason.c_str());
    }
    const auto program = gputools::Program::from_source(gputools::Device::best(), fakes::add_source);
    std::printf("built on %s", program.device().backend_name().c_str());
  } catch (const gputools::Error& error) {
    std::printf("%s: %s", to_string(error.code()), error.what());
  }
}
