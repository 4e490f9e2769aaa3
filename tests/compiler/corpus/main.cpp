// Holds OpenCL C on CUDA against the same GPU's OpenCL, with the kernels of darktable, ufo-filters and silx.

#include <gputools/gputools.hpp>

#include "job.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

namespace fs = std::filesystem;
using namespace gputools;

constexpr const char* usage = R"(Usage: corpus FOLDER [PART...] [KERNEL...]

FOLDER holds the unpacked packages darktable, ufo-filters-data and python3-silx; tests/compiler/conformance/run fetches them
into .corpus/. With no PART, the first two run. With no KERNEL, all of those in cases.cpp do.

  build    builds and loads every kernel file on CUDA
  run      runs kernels on CUDA and on the same GPU's OpenCL, and compares results and device times
  noise    as run, with a small picture and the best device on both sides; needs no GPU
  check    as run, with the best device on both sides and Settings::check on the first
  tiny     as check, with a picture that is small enough for a simulator
)";

std::vector<fs::path> kernel_files(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const char* package : {"darktable", "ufo-filters-data", "python3-silx"}) {
    for (const auto& entry : fs::recursive_directory_iterator(folder / package)) {
      if (entry.path().extension() == ".cl") files.push_back(entry.path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

fs::path find_file(const std::vector<fs::path>& files, std::string_view ending) {
  for (const fs::path& file : files) {
    if (file.generic_string().ends_with(ending)) return file;
  }
  throw std::runtime_error("the corpus has no " + std::string(ending));
}

/// Calls `work(i)` for each i below `count`, on every core. `work` must not throw.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::thread> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

struct Build {
  Program program;
  std::string error;
};

Build build(const Device& device, const fs::path& file) try {
  return {Program::from_file(device, file, {.include_dirs = {file.parent_path()}}), ""};
} catch (const std::exception& error) {
  return {{}, error.what()};
}

/// Some files are fragments, or need macros from their program. Only one that OpenCL builds counts as a failure.
bool build_all(const Device& cuda, const Device& opencl, const std::vector<fs::path>& files) {
  std::atomic<std::size_t> built = 0;
  std::atomic<std::size_t> kernels = 0;
  std::atomic<std::size_t> failed = 0;
  in_parallel(files.size(), [&](std::size_t i) {
    const Build result = build(cuda, files[i]);
    if (result.error.empty()) {
      kernels += result.program.kernel_names().size();
      if (!result.program.kernel_names().empty()) ++built;
    } else if (const Build other = build(opencl, files[i]); other.error.empty()) {
      std::printf("%s: %.300s\n", files[i].string().c_str(), result.error.c_str());
      ++failed;
    }
  });
  std::printf("%zu files with %zu kernels build and load on CUDA; %zu more build only on OpenCL\n", built.load(),
              kernels.load(), failed.load());
  return failed == 0;
}

/// A picture of smooth shades, hard edges and a sensor's noise, with four values from 0 to 1 for each pixel.
std::vector<float> photograph(std::size_t width, std::size_t height, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<float> values(4 * width * height);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t x = i / 4 % width;
    const std::size_t y = i / 4 / width;
    const std::size_t channel = i % 4;
    const float shade = std::abs(static_cast<float>((x * (channel + seed) + y * (4 - channel)) % 2000) / 1000 - 1);
    const float edge = (x / 97 + y / 61 + channel) % 3 == 0 ? 0.25F : 0;
    values[i] = 0.05F + 0.6F * shade + edge + static_cast<float>(random() % 1024) / 20480;
  }
  return values;
}

std::vector<float> as_lab(std::vector<float> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % 4 != 3) values[i] = i % 4 == 0 ? 100 * values[i] : 80 * (values[i] - 0.5F);
  }
  return values;
}

corpus::Pictures make_pictures(Scope& gpu, std::size_t width, std::size_t height) {
  const auto colour = [&] { return gpu.create_image<corpus::Float4>({width, height}); };
  const auto mono = [&] { return gpu.create_image<float>({width, height}); };
  const std::vector<float> rgb = photograph(width, height, 1);
  std::vector<float> grey(width * height);
  for (std::size_t i = 0; i < grey.size(); ++i) grey[i] = rgb[4 * i + 1];
  corpus::Pictures p{static_cast<int>(width),
                     static_cast<int>(height),
                     colour(),
                     colour(),
                     colour(),
                     colour(),
                     colour(),
                     mono(),
                     mono(),
                     gpu.create_buffer_from_slice(as_lab(rgb)),
                     gpu.create_buffer_from_slice(grey),
                     gpu.create_buffer<float>(rgb.size())};
  gpu.write_image(p.rgb, rgb);
  gpu.write_image(p.other_lab, as_lab(photograph(width, height, 2)));
  gpu.copy(p.lab_values, p.lab);
  gpu.copy(p.grey_values, p.grey);
  return p;
}

/// The largest difference, as a share of the largest value. Results that are all zero, or not finite, prove nothing.
double difference(const std::vector<float>& got, const std::vector<float>& expected, bool is_green_only) {
  float worst = 0;
  float largest = 0;
  for (std::size_t i = is_green_only ? 1 : 0; i < expected.size(); i += is_green_only ? 4 : 1) {
    if (!std::isfinite(got[i]) || !std::isfinite(expected[i])) return HUGE_VAL;
    worst = std::max(worst, std::abs(got[i] - expected[i]));
    largest = std::max(largest, std::abs(expected[i]));
  }
  return largest == 0 ? HUGE_VAL : static_cast<double>(worst / largest);
}

bool run_all(const std::array<Device, 2>& devices, const std::vector<corpus::Case>& cases,
             const std::vector<fs::path>& files, std::size_t width, std::size_t height, bool checks = false) {
  std::vector<fs::path> paths;
  for (const corpus::Case& each : cases) {
    const fs::path path = find_file(files, each.file);
    if (std::find(paths.begin(), paths.end(), path) == paths.end()) paths.push_back(path);
  }
  std::vector<Build> builds(2 * paths.size());
  for (std::size_t side = 0; side < 2; ++side) {
    if (checks) configure({.check = side == 0});
    in_parallel(paths.size(), [&](std::size_t i) { builds[2 * i + side] = build(devices[side], paths[i]); });
  }
  for (const Build& each : builds) {
    if (!each.error.empty()) throw std::runtime_error(each.error);
  }
  std::array<corpus::Pictures, 2> pictures;
  for (std::size_t side = 0; side < 2; ++side) {
    pictures[side] = builds[side].program.run([&](Scope& gpu) { return make_pictures(gpu, width, height); });
  }

  std::printf("%s, %zu x %zu pixels\n%-28s %10s %7s us %7s us  ratio\n", devices[0].name().c_str(), width, height,
              "kernel", "difference", checks ? "checked" : std::string(devices[0].backend_name()).c_str(),
              std::string(devices[1].backend_name()).c_str());
  std::size_t agreeing = 0;
  double log_sum = 0;
  double worst = 0;
  std::array<corpus::Outcome, 2> outcomes;
  for (const corpus::Case& each : cases) {
    const auto file =
        static_cast<std::size_t>(std::find(paths.begin(), paths.end(), find_file(files, each.file)) - paths.begin());
    for (std::size_t side = 0; side < 2; ++side) {
      outcomes[side].values.clear();
      builds[2 * file + side].program.run([&](Scope& gpu) {
        corpus::Job job(gpu, pictures[side], each.kernel, outcomes[side]);
        each.launch(job);
      });
    }
    const double gap = difference(outcomes[0].values, outcomes[1].values, each.is_green_only);
    const double ratio = outcomes[0].seconds / outcomes[1].seconds;
    std::printf("%-28s %10.1e %10.1f %10.1f %6.2f%s\n", each.kernel, gap, 1e6 * outcomes[0].seconds,
                1e6 * outcomes[1].seconds, ratio, gap <= each.tolerance ? "" : "  DIFFERS");
    std::fflush(stdout);
    if (gap <= each.tolerance) ++agreeing;
    log_sum += std::log(ratio);
    worst = std::max(worst, ratio);
  }
  std::printf("%zu of %zu agree; the ratios' geometric mean is %.3f, and the largest %.2f\n", agreeing, cases.size(),
              std::exp(log_sum / static_cast<double>(cases.size())), worst);
  return agreeing == cases.size();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2 || std::string_view(argv[1]) == "--help") {
    std::fputs(usage, argc < 2 ? stderr : stdout);
    return argc < 2 ? 2 : 0;
  }
  const std::vector<fs::path> files = kernel_files(argv[1]);
  std::vector<std::string_view> parts(argv + 2, argv + argc);
  std::vector<corpus::Case> cases;
  for (const corpus::Case& each : corpus::cases()) {
    if (std::erase(parts, each.kernel) != 0) cases.push_back(each);
  }
  if (cases.empty()) cases = corpus::cases();
  if (parts.empty()) parts = {"build", "run"};
  const auto on = [](const char* backend) { return Device::best().with_backend(backend); };
  bool holds = true;
  for (const std::string_view part : parts) {
    if (part == "build") {
      holds &= build_all(on("cuda"), on("opencl"), files);
    } else if (part == "run") {
      holds &= run_all({on("cuda"), on("opencl")}, cases, files, 3072, 2048);
    } else if (part == "noise") {
      holds &= run_all({Device::best(), Device::best()}, cases, files, 256, 128);
    } else if (part == "check") {
      holds &= run_all({Device::best(), Device::best()}, cases, files, 3072, 2048, true);
    } else if (part == "tiny") {
      holds &= run_all({Device::best(), Device::best()}, cases, files, 256, 32, true);
    } else {
      throw std::runtime_error("there is no part or kernel \"" + std::string(part) + "\"; see --help");
    }
  }
  return holds ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "corpus: %s\n", error.what());
  return 2;
}
