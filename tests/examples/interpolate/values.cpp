#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <numeric>
#include <string>
#include <vector>

#include "interpolate/interpolator.hpp"
#include "interpolate/nifti.hpp"
#include "reference.hpp"
#include "support/devices.hpp"

namespace {

using namespace interpolate;
using Floats = std::vector<float>;

constexpr std::array boundaries{Boundary::mirror, Boundary::reflect, Boundary::periodic};
constexpr std::array methods{Method::nearest, Method::linear,   Method::quadratic,
                             Method::cubic,   Method::lanczos3, Method::lanczos4};

// Compiling is most of these tests' time, so the first call fills the cache on all processors at once.
std::vector<gputools::Device> ready_devices() {
  std::vector<gputools::Device> devices = support::every_device();
  static std::once_flag compiled;
  std::call_once(compiled, [&] {
    examples::parallel_for(devices.size() * methods.size(), [&](std::size_t i) {
      const Interpolator unused(devices[i / methods.size()], Floats(1), {1}, methods.at(i % methods.size()),
                                Boundary::mirror);
    });
  });
  return devices;
}

// The values at a point, by boundary and then by method.
struct Answer {
  Floats point;
  std::array<std::vector<double>, 3> values;
};

// Orders 0 to 3.
std::vector<Answer> spline_answers() {
  return {{{90.25, 108.5, 60.75},
           {{{109, 109.625, 109.50809, 109.510033},
             {109, 109.625, 109.50809, 109.510033},
             {109, 109.625, 109.50809, 109.510033}}}},
          {{80, 120, 100}, {{{97, 97, 97, 97}, {97, 97, 97, 97}, {97, 97, 97, 97}}}},
          {{0.25, 100.75, 90.25},
           {{{104, 95.0625, 97.352502, 96.92272},
             {104, 95.0625, 96.83107, 96.471344},
             {104, 95.0625, 106.169818, 106.026795}}}},
          {{-0.25, 90.25, 70.75},
           {{{50, 48.359375, 49.421745, 49.420377},
             {50, 49.4375, 50.697182, 50.955531},
             {50, 37.078125, 40.601122, 39.844381}}}},
          {{-3.75, 110.75, 80.25},
           {{{66, 70.671875, 69.816483, 70.082814}, {74, 77.3125, 78.70211, 78.977394}, {0, 0, -0.071446, -0.278557}}}},
          {{180.75, 105.25, 95.75},
           {{{0, 0, 0.000398, 0.003097}, {0, 0, -0.000099, -0.001512}, {106, 78.65625, 84.097063, 82.0283}}}},
          {{20.75, 110.25, 0.25},
           {{{0, 1.90625, 0.295231, 0.27681}, {0, 1.90625, 0.610632, 0.494323}, {0, 1.90625, 0.579062, 0.502358}}}},
          {{400.25, 330.75, -100.25},
           {{{100, 100.375, 100.837145, 100.94878},
             {100, 99.15625, 99.411871, 99.31338},
             {66, 70.984375, 71.81652, 72.034135}}}}};
}

// Windows of 3 and 4.
std::vector<Answer> lanczos_answers() {
  return {{{90.25, 108.5, 60.75}, {{{109.446293, 109.483017}, {109.446293, 109.483017}, {109.446293, 109.483017}}}},
          {{0.25, 100.75, 90.25}, {{{97.549316, 96.424497}, {96.984721, 95.972091}, {107.325547, 106.910052}}}},
          {{-0.25, 90.25, 70.75}, {{{49.498600, 49.508162}, {51.027803, 51.231519}, {40.150404, 39.892082}}}},
          {{400.25, 330.75, -100.25}, {{{100.989828, 101.054192}, {99.349213, 99.288477}, {71.993020, 72.282841}}}}};
}

// The MRI, or an empty volume after a note that it is missing.
const Volume& mri() {
  const char* const named = std::getenv("GPUTOOLS_TEST_MRI");
  static const Volume volume = named != nullptr                        ? read_nifti(named)
                               : std::filesystem::exists(packaged_mri) ? read_nifti(packaged_mri)
                                                                       : Volume();
  if (volume.samples.empty()) support::note_skip("install mricron-data, or set GPUTOOLS_TEST_MRI to its ch2.nii.gz");
  return volume;
}

void check_on_mri(const std::vector<Answer>& answers, std::span<const Method> columns) {
  const Volume& volume = mri();
  if (volume.samples.empty()) return;
  for (const gputools::Device& device : ready_devices()) {
    for (std::size_t b = 0; b < boundaries.size(); ++b) {
      for (std::size_t m = 0; m < columns.size(); ++m) {
        const Interpolator interpolator(device, volume.samples, volume.shape, columns[m], boundaries.at(b));
        for (const Answer& answer : answers) {
          CAPTURE(support::describe(device), boundaries.at(b), columns[m], answer.point);
          CHECK(interpolator.evaluate(answer.point).at(0) == Approx(answer.values.at(b)[m]).epsilon(0).margin(1e-3));
        }
      }
    }
  }
}

// Random points in and around the array, then whole and half coordinates, their neighbours, and far-away ones.
Floats awkward_points(const Shape& shape) {
  const auto longest = static_cast<double>(*std::ranges::max_element(shape));
  Floats points = random_floats(7, 60 * shape.size(), -2 * longest, 3 * longest);
  Floats special{1e-10F, -1e-10F, -0.0F, 8388607.5F, -8388607.5F, 3e9F, -5e9F, 1e20F, -3.4e38F};
  for (int halves = -7; halves <= 7; ++halves) {
    const float x = static_cast<float>(halves) / 2;
    special.insert(special.end(), {x, std::nextafter(x, -9.0F), std::nextafter(x, 9.0F)});
  }
  for (std::size_t i = 0; i < special.size(); ++i) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) points.push_back(special[(i + 11 * axis) % special.size()]);
  }
  return points;
}

std::vector<Shape> small_shapes() {
  return {{1}, {2}, {3}, {5}, {33}, {1000}, {1, 7}, {2, 1}, {35, 66}, {1, 1, 1}, {4, 1, 3}, {2, 3, 5}, {34, 9, 17}};
}

}  // namespace

TEST_CASE("The MRI has its known shape and sum") {
  const Volume& volume = mri();
  if (volume.samples.empty()) return;
  CHECK(volume.shape == Shape{181, 217, 181});
  CHECK(std::accumulate(volume.samples.begin(), volume.samples.end(), 0.0) == 317'151'210);
}

TEST_CASE("B-splines give the known values in the MRI") { check_on_mri(spline_answers(), std::span(methods).first(4)); }

TEST_CASE("Lanczos gives the known values in the MRI") { check_on_mri(lanczos_answers(), std::span(methods).last(2)); }

TEST_CASE("B-splines give the known values in a slice of the MRI") {
  const Volume& volume = mri();
  if (volume.samples.empty()) return;
  const auto slice = std::span(volume.samples).subspan(90 * 217 * 181, 217 * 181);
  constexpr std::array expected{109.0, 109.625, 109.540288, 109.501739};
  for (const gputools::Device& device : ready_devices()) {
    for (std::size_t order = 0; order < expected.size(); ++order) {
      CAPTURE(support::describe(device), order);
      const Interpolator interpolator(device, slice, {217, 181}, methods.at(order), Boundary::mirror);
      CHECK(interpolator.evaluate(Floats{108.5, 60.75}).at(0) == Approx(expected.at(order)).epsilon(0).margin(1e-3));
    }
  }
}

TEST_CASE("A quadratic spline through ten samples gives the known values at a million points") {
  const Floats samples{3, 1, 4, 1, 5, 9, 2, 6, 5, 3};
  Floats points(1'000'000);
  for (std::size_t j = 0; j < points.size(); ++j) points[j] = static_cast<float>(9 * static_cast<double>(j) / 999'999);
  for (const gputools::Device& device : ready_devices()) {
    INFO(support::describe(device));
    const Floats values = Interpolator(device, samples, {10}, Method::quadratic, Boundary::reflect).evaluate(points);
    const Floats picked{values[0], values[250'000], values[500'000], values[750'000], values[999'999]};
    CHECK(largest_difference(picked, Floats{3, 3.615583067F, 8.056799228F, 5.013335074F, 3}) < 2e-5);
    CHECK(std::accumulate(values.begin(), values.end(), 0.0) / 1e6 == Approx(3.993987107).epsilon(1e-6));
  }
}

TEST_CASE("Short axes and far-away points follow the formulas, for every method and boundary") {
  const std::vector<gputools::Device> devices = ready_devices();
  for (const Shape& shape : small_shapes()) {
    const Floats samples = random_floats(5, sample_count(shape), 0, 1);
    const Floats points = awkward_points(shape);
    for (const Method method : methods) {
      for (const Boundary boundary : boundaries) {
        const Floats expected = CpuInterpolator<double>(samples, shape, method, boundary).evaluate(points);
        for (const gputools::Device& device : devices) {
          CAPTURE(support::describe(device), shape, method, boundary);
          const Floats values = Interpolator(device, samples, shape, method, boundary).evaluate(points);
          CHECK(largest_difference(values, expected) <= (method == Method::nearest ? 0 : 1e-5));
        }
      }
    }
  }
}

TEST_CASE("Points sorted into tiles get their own values, also when they crowd one tile or lie outside") {
  const Shape shape{65, 66, 81};
  const Floats samples = random_floats(8, sample_count(shape), 0, 1);
  Floats points = random_floats(9, 3 * 9000, -4, 85);
  for (const Floats& more : {random_floats(10, 3 * 9000, 17, 20), awkward_points(shape), Floats{1, NAN, 1}}) {
    points.insert(points.end(), more.begin(), more.end());
  }
  const std::vector<gputools::Device> devices = ready_devices();
  const std::array<std::pair<Method, Boundary>, 3> cases{{{Method::quadratic, Boundary::periodic},
                                                          {Method::cubic, Boundary::mirror},
                                                          {Method::lanczos3, Boundary::reflect}}};
  for (const auto& [method, boundary] : cases) {
    const Floats expected = CpuInterpolator<double>(samples, shape, method, boundary).evaluate(points);
    for (const gputools::Device& device : devices) {
      CAPTURE(support::describe(device), method, boundary);
      const Interpolator interpolator(device, samples, shape, method, boundary);
      CHECK((interpolator.sorts(expected.size()) || method == Method::lanczos3));  // Its tile needs over 32 KiB.
      CHECK(largest_difference(interpolator.evaluate(points), expected) < 1e-5);
    }
  }
}

TEST_CASE("The texture path is within 1/256 of a step on each axis") {
  const std::vector<gputools::Device> devices = ready_devices();
  for (const Shape& shape : small_shapes()) {
    const Floats samples = random_floats(5, sample_count(shape), 0, 1);
    const Floats points = awkward_points(shape);
    for (const Boundary boundary : boundaries) {
      const Floats expected = CpuInterpolator<double>(samples, shape, Method::linear, boundary).evaluate(points);
      for (const gputools::Device& device : devices) {
        CAPTURE(support::describe(device), shape, boundary);
        const Floats values = TextureInterpolator(device, samples, shape, boundary).evaluate(points);
        CHECK(largest_difference(values, expected) <= static_cast<double>(shape.size()) / 256);
      }
    }
  }
}

TEST_CASE("A point that is not finite gives NaN, and leaves its neighbours alone") {
  const Floats samples(6, 2);
  const Floats points{NAN, 0, 1, 1, 0, INFINITY, -INFINITY, 1};
  const Floats expected{NAN, 2, NAN, NAN};
  for (const gputools::Device& device : ready_devices()) {
    INFO(support::describe(device));
    for (const Method method : methods) {
      const Interpolator interpolator(device, samples, {2, 3}, method, Boundary::mirror);
      CHECK(largest_difference(interpolator.evaluate(points), expected) < 1e-5);
    }
    const TextureInterpolator texture(device, samples, {2, 3}, Boundary::mirror);
    CHECK(largest_difference(texture.evaluate(points), expected) < 1e-5);
  }
}

TEST_CASE("New samples that are on the device replace the old, and are left as they were") {
  const Floats samples{1, 5, 2, 8, 3, 4};
  for (const gputools::Device& device : ready_devices()) {
    INFO(support::describe(device));
    Interpolator interpolator(device, Floats(6), {2, 3}, Method::cubic, Boundary::reflect);
    interpolator.program().run([&](gputools::Scope& gpu) {
      const auto resident = gpu.create_buffer_from_slice(samples);
      interpolator.load(resident);
      CHECK(gpu.read_buffer(resident) == samples);
    });
    CHECK(largest_difference(interpolator.evaluate(Floats{0, 1, 1, 0}), Floats{5, 8}) < 1e-5);
  }
}

TEST_CASE("Sizes that do not match are refused, and no points give no values") {
  CHECK_THROWS_WITH(sample_count({}), "expected 1 to 3 dimensions, got 0");
  CHECK_THROWS_WITH(sample_count({1, 1, 1, 1}), "expected 1 to 3 dimensions, got 4");
  CHECK_THROWS_WITH(sample_count({4, 0}), "expected an axis of 1 to 2^23 samples, got 0");
  CHECK_THROWS_WITH(sample_count({max_length, max_length, max_length}), "more than the limit of 2^30 samples");
  for (const gputools::Device& device : ready_devices()) {
    CHECK_THROWS_WITH(Interpolator(device, Floats(5), {2, 3}, Method::cubic, Boundary::mirror),
                      "expected 6 samples, got 5");
    const Interpolator interpolator(device, Floats(6), {2, 3}, Method::cubic, Boundary::mirror);
    CHECK_THROWS_WITH(interpolator.evaluate(Floats(5)), "expected 4 coordinates for 2 values, got 5");
    CHECK(interpolator.evaluate(Floats()).empty());
  }
}
