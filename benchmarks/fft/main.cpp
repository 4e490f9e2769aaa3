// An FFT of 2^22 elements, in place in a std::vector. Each rival's `ratio` is its time over that of gputools.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <gputools/gputools.hpp>
#include <vector>

#include "../../tests/examples/fft/reference.hpp"
#include "fft/transform.hpp"

#ifdef HAS_CUDA_HEADERS
#include "plain_driver.hpp"
#endif

namespace {

constexpr std::uint32_t log_n = 22;

struct Job {
  Job() { on_cpu(expected); }

  fft::Plan plan{log_n};
  fft::CpuTransform on_cpu{log_n};
  std::vector<fft::Element> input = fft::sample_input(plan.size());
  std::vector<fft::Element> expected = input;
  std::vector<fft::Element> x = input;
  double gputools_seconds = 0;
  bool all_right = true;
};

Job& job() {
  static Job shared;
  return shared;
}

// Checks one transform, which also warms up, then times transforms of its result. Returns their mean in seconds.
template <typename Transform>
double measure(benchmark::State& state, const Transform& transform) {
  job().x = job().input;
  transform(job().x);
  if (job().x != job().expected) {
    job().all_right = false;
    state.SkipWithError("wrong result");
  }
  const auto start = std::chrono::steady_clock::now();
  for ([[maybe_unused]] auto iteration : state) transform(job().x);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return elapsed.count() / static_cast<double>(std::max<benchmark::IterationCount>(state.iterations(), 1));
}

template <typename Transform>
void measure_rival(benchmark::State& state, const Transform& transform) {
  const double seconds = measure(state, transform);
  if (job().gputools_seconds > 0) state.counters["ratio"] = seconds / job().gputools_seconds;
}

bool runs_fatbin(const gputools::Device& device) { return device.backend_name() == "cuda" && !fft::fatbin().empty(); }

void with_gputools(benchmark::State& state) {
  const gputools::Device device = gputools::Device::best();
  const gputools::Program program =
      runs_fatbin(device) ? gputools::Program::from_binary(device, fft::fatbin()) : fft::program_from_source(device);
  job().gputools_seconds = measure(state, [&](auto& x) { fft::transform(program, job().plan, x); });
  state.SetLabel(device.name() + " (" + device.backend_name() + ")");
}

#ifdef HAS_CUDA_HEADERS
void with_plain_driver(benchmark::State& state) {
  static const fft::PlainDriver driver(gputools::Cuda::native_handle(gputools::Device::best()));
  measure_rival(state, [](auto& x) { driver.transform(job().plan, x); });
}
#endif

void with_threads(benchmark::State& state) {
  measure_rival(state, job().on_cpu);
  state.SetLabel(std::to_string(examples::thread_count()) + " threads");
}

void add(const char* name, void (*row)(benchmark::State&)) {
  benchmark::RegisterBenchmark(name, row)->UseRealTime()->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  add("fft/gputools", with_gputools);
#ifdef HAS_CUDA_HEADERS
  if (runs_fatbin(gputools::Device::best())) add("fft/plain_driver", with_plain_driver);
#endif
  add("fft/threads", with_threads);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return job().all_right ? 0 : 1;
}
