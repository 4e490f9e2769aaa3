// Interpolation with the data already where the work is done, on the best device and on all the host's processors.
// against_cupy.py runs this program, then CuPy on the same data, and prints the ratios.
#include <benchmark/benchmark.h>

#include <gputools/gputools.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "../../tests/examples/interpolate/reference.hpp"
#include "interpolate/interpolator.hpp"

namespace {

using namespace interpolate;
using Floats = std::vector<float>;

struct Job {
  Shape shape;
  Floats samples;
  Floats points;
  Method method;
  Boundary boundary;
  Floats expected = CpuInterpolator<double>(samples, shape, method, boundary).evaluate(points);
};

template <Method Chosen>
const Job& volume() {
  static const Job job{{256, 256, 256},
                       random_floats(1, 1U << 24, 0, 1),
                       random_floats(2, 3 * 4'000'000, 0, 255),
                       Chosen,
                       Boundary::mirror};
  return job;
}

const Job& line() {
  static const Job job = [] {
    Floats points(1'000'000);
    for (std::size_t j = 0; j < points.size(); ++j)
      points[j] = static_cast<float>(9 * static_cast<double>(j) / 999'999);
    return Job{{10}, {3, 1, 4, 1, 5, 9, 2, 6, 5, 3}, points, Method::quadratic, Boundary::reflect};
  }();
  return job;
}

enum class Prefilter { before, timed };

void check(benchmark::State& state, const Job& job, const Floats& values, double tolerance) {
  const double error = largest_difference(values, job.expected);
  state.counters["error"] = error;
  if (error > tolerance) throw std::runtime_error("values are off by " + std::to_string(error));
}

// Each iteration is a whole call, with its launches and its wait.
template <typename AnyInterpolator, typename Prepare>
void time_calls(benchmark::State& state, const Job& job, const AnyInterpolator& interpolator, double tolerance,
                const Prepare& prepare) {
  const gputools::Program& program = interpolator.program();
  const auto points = program.run([&](gputools::Scope& gpu) { return gpu.create_buffer_from_slice(job.points); });
  const auto values = program.run([&](gputools::Scope& gpu) { return gpu.create_buffer<float>(job.expected.size()); });
  interpolator.evaluate(points, values);
  program.run([&](gputools::Scope& gpu) { gpu.fill(values, NAN); });
  for ([[maybe_unused]] auto iteration : state) {
    prepare();
    interpolator.evaluate(points, values);
  }
  check(state, job, program.run([&](gputools::Scope& gpu) { return gpu.read_buffer(values); }), tolerance);
  state.SetLabel(program.device_name() + " (" + program.device().backend_name() + ")");
}

void device(benchmark::State& state, const Job& (*make)(), Prefilter prefilter) {
  const Job& job = make();
  Interpolator interpolator(gputools::Device::best(), job.samples, job.shape, job.method, job.boundary);
  const auto samples =
      interpolator.program().run([&](gputools::Scope& gpu) { return gpu.create_buffer_from_slice(job.samples); });
  time_calls(state, job, interpolator, 1e-4, [&] {
    if (prefilter == Prefilter::timed) interpolator.load(samples);
  });
}

void texture(benchmark::State& state, const Job& (*make)()) {
  const Job& job = make();
  const TextureInterpolator interpolator(gputools::Device::best(), job.samples, job.shape, job.boundary);
  time_calls(state, job, interpolator, 3.0 / 256, [] {});
}

void threads(benchmark::State& state, const Job& (*make)(), Prefilter prefilter) {
  const Job& job = make();
  CpuInterpolator<float> interpolator(job.samples, job.shape, job.method, job.boundary);
  Floats values(job.expected.size());
  for ([[maybe_unused]] auto iteration : state) {
    if (prefilter == Prefilter::timed) interpolator.load(job.samples);
    interpolator.evaluate(job.points, values);
  }
  check(state, job, values, 1e-4);
  state.SetLabel(std::to_string(examples::thread_count()) + " threads");
}

void wall_clock(benchmark::internal::Benchmark* row) { row->UseRealTime()->Unit(benchmark::kMicrosecond); }

}  // namespace

BENCHMARK_CAPTURE(device, cubic, volume<Method::cubic>, Prefilter::before)->Apply(wall_clock);
BENCHMARK_CAPTURE(threads, cubic, volume<Method::cubic>, Prefilter::before)->Apply(wall_clock);
BENCHMARK_CAPTURE(device, cubic_with_prefilter, volume<Method::cubic>, Prefilter::timed)->Apply(wall_clock);
BENCHMARK_CAPTURE(threads, cubic_with_prefilter, volume<Method::cubic>, Prefilter::timed)->Apply(wall_clock);
BENCHMARK_CAPTURE(device, line, line, Prefilter::before)->Apply(wall_clock);
BENCHMARK_CAPTURE(threads, line, line, Prefilter::before)->Apply(wall_clock);
BENCHMARK_CAPTURE(device, linear, volume<Method::linear>, Prefilter::before)->Apply(wall_clock);
BENCHMARK_CAPTURE(texture, linear, volume<Method::linear>)->Apply(wall_clock);
