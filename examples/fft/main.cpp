// An FFT over the scalar field of BLS12-381, as zero-knowledge provers run it.
#include <chrono>
#include <gputools/gputools.hpp>
#include <iostream>

#include "../common/arguments.hpp"
#include "transform.hpp"

namespace {

examples::Usage usage() {
  return {"fft",
          "Transforms x[0] = 3, x[j+1] = x[j]^2 + 1 over the scalar field of BLS12-381, and prints the SHA-256\n"
          "of the result, at 32 little-endian bytes for each value.",
          {{"--log-size", "L", "transform 2^L elements, for L from 1 to 30 (default: 16)"},
           {"--fatbin", "", "run the CUDA binary that was embedded at build time, which needs no NVRTC"}}};
}

gputools::Program program_from_fatbin() {
  if (fft::fatbin().empty()) {
    throw std::runtime_error("this build has no fatbin: install nvcc from the CUDA toolkit, and build again");
  }
  return gputools::Program::from_binary(gputools::Device::best().with_backend("cuda"), fft::fatbin());
}

// Making the input takes long, so a size that cannot fit is refused first.
void check_fits(const gputools::Device& device, const fft::Plan& plan) {
  const std::size_t bytes = plan.size() * sizeof(fft::Element);
  const std::size_t room = std::min(device.memory() / 2, device.limits().max_buffer_size);
  if (bytes <= room) return;
  throw std::runtime_error("2^" + std::to_string(plan.log_n) + " elements need two buffers of " +
                           std::to_string(bytes >> 20) + " MiB, and " + device.name() + " has room for two of " +
                           std::to_string(room >> 20) + " MiB");
}

void run(const examples::Arguments& arguments) {
  const fft::Plan plan(static_cast<std::uint32_t>(arguments.number("--log-size", 1, fft::max_log_size).value_or(16)));
  const gputools::Program program =
      arguments.has("--fatbin") ? program_from_fatbin() : fft::program_from_source(gputools::Device::best());
  check_fits(program.device(), plan);

  std::vector<fft::Element> x = fft::sample_input(plan.size());
  const auto start = std::chrono::steady_clock::now();
  fft::transform(program, plan, x);
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;

  std::cerr << "2^" << plan.log_n << " elements on " << program.device_name() << " (" << program.device().backend_name()
            << "): " << elapsed.count() << " ms, with transfers and first-use costs\n";
  std::cout << fft::digest(x) << '\n';
}

}  // namespace

int main(int argc, char** argv) { return examples::run_main(argc, argv, usage(), run); }
