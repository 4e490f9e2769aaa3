// GPUTOOLS_TEST_SEEDS=N tries N kernels in place of the few that the suite does.

#include <gputools/gputools.hpp>

#include "common/parallel.hpp"
#include "generator.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

#include <cstdlib>
#include <exception>
#include <sstream>
#include <string>
#include <vector>

namespace {

using differential::Sample;

constexpr std::size_t checks_per_kernel = 25;

/// Calls `try_sample` on each seed's kernel, in parallel. It returns what is wrong, or nothing.
template <class Try>
void check_every_seed(bool with_half, const Try& try_sample) {
  const char* seeds = std::getenv("GPUTOOLS_TEST_SEEDS");
  std::vector<std::string> faults(seeds == nullptr ? 2 : std::stoul(seeds));
  examples::parallel_for(faults.size(), [&](std::size_t seed) {
    try {
      faults[seed] = try_sample(differential::Generator(seed, with_half).sample(checks_per_kernel));
    } catch (const std::exception& error) {
      faults[seed] = error.what();
    }
  });
  for (std::size_t seed = 0; seed < faults.size(); ++seed) {
    INFO("seed " << seed << ": " << faults[seed]);
    CHECK(faults[seed].empty());
  }
}

std::string first_wrong_component(const gputools::Device& device, const Sample& sample) {
  const std::vector<std::byte> output =
      gputools::Program::from_source(device, sample.source, {.flags = {"-w"}}).run([&](gputools::Scope& gpu) {
        auto out = gpu.create_buffer(sample.checks.size() * differential::slot_bytes, std::byte{0xCD});
        gpu.create_kernel("expressions", 1, 1).run(gpu.create_buffer_from_slice(sample.input), out);
        return gpu.read_buffer(out);
      });
  for (std::size_t i = 0; i < sample.checks.size(); ++i) {
    const differential::Check& check = sample.checks[i];
    for (std::size_t component = 0; component < check.expected.size(); ++component) {
      const auto got =
          differential::load(*check.type, &output[i * differential::slot_bytes + component * check.type->size()]);
      if (got == check.expected[component]) continue;
      std::ostringstream fault;
      fault.precision(20);
      fault << "component " << component << " should be " << check.expected[component] << ", and is " << got << ", in\n"
            << check.code;
      return fault.str();
    }
  }
  return {};
}

/// Checks the best device that has this back end. Returns false if none does.
bool check_backend(const char* backend) {
  for (const gputools::Device& device : support::every_device()) {
    if (device.backend_name() != std::string(backend)) continue;
    INFO(support::describe(device));
    check_every_seed(device.supports("cl_khr_fp16"),
                     [&](const Sample& sample) { return first_wrong_component(device, sample); });
    return true;
  }
  return false;
}

}  // namespace

// Each back end is held to the generator's answers: then they agree, and a failure says which of them is wrong.

TEST_CASE("generated vector expressions have their specified values on OpenCL") {
  if (!check_backend("opencl")) SKIP_TEST("no OpenCL device");
}

TEST_CASE("generated vector expressions have their specified values on CUDA") {
  if (!check_backend("cuda")) SKIP_WITHOUT_GPU("no CUDA device");
}

TEST_CASE("generated vector expressions compile for CUDA with no GPU") {
  try {
    static_cast<void>(gputools::Cuda::compile("kernel void nothing(void) {}", "sm_90"));
  } catch (const gputools::Error& error) {
    if (error.code() == gputools::ErrorCode::build_failed) throw;
    SKIP_WITHOUT_GPU(error.what());
  }
  check_every_seed(true, [](const Sample& sample) {
    return gputools::Cuda::compile(sample.source, "sm_90").empty() ? "no binary" : "";
  });
}
