#include "build_time.hpp"

#include <gputools/gputools.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace corpus {
namespace {

using namespace gputools;

/// The median time of `work(run)`, after one run that loads the compiler.
template <class Work>
double median_ms(int runs, const Work& work) {
  std::vector<double> times;
  for (int run = 0; run <= runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work(run);
    if (run != 0)
      times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// `count` copies of `text`, each with its own spelling of `names`. Only the first includes the headers.
std::string copies(const std::string& text, const std::vector<std::string>& names, int count) {
  std::string out;
  for (int copy = 0; copy < count; ++copy) {
    for (const std::string& name : names)
      out += "#undef " + name + "\n#define " + name + " " + name + "_" + std::to_string(copy) + "\n";
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      if (copy == 0 || !line.starts_with("#include")) out += line + "\n";
    }
  }
  return out;
}

/// The name in a message such as "'name' is defined twice".
std::string repeated_name(const BuildError& error) {
  std::string log = error.log();
  std::erase(log, '\'');
  const std::size_t end = log.find(" is de");
  if (!log.ends_with(" twice") || end == std::string::npos) throw error;
  const std::size_t start = log.rfind(' ', end - 1) + 1;
  return log.substr(start, end - start);
}

}  // namespace

void time_cold_build() {
  // The kernel's name is new in each build, so that no cache knows it.
  const std::string stamp = std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  const auto time = [&](const char* source, Language language) {
    return median_ms(11, [&](int run) {
      static_cast<void>(Cuda::compile(
          source, "sm_90", {.language = language, .defines = {{"add", "add" + stamp + std::to_string(run)}}}));
    });
  };
  const double translated = time(R"(
    kernel void add(uint n, global const uint* a, global const uint* b, global uint* sum) {
      size_t i = get_global_id(0);
      if (i < n) sum[i] = a[i] + b[i];
    })",
                                 Language::opencl_c);
  const double plain = time(R"(
    extern "C" __global__ void add(unsigned n, const unsigned* a, const unsigned* b, unsigned* sum) {
      size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
      if (i < n) sum[i] = a[i] + b[i];
    })",
                            Language::cuda_cpp);
  std::printf("the add kernel builds cold in %.1f ms as OpenCL C and %.1f ms as CUDA C++: %.2f times\n", translated,
              plain, translated / plain);
}

void time_translation(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  const auto translate = [&](const std::string& source) {
    static_cast<void>(Cuda::translate(source, {.include_dirs = {file.parent_path()}}));
  };
  std::vector<std::string> names;
  for (bool is_valid = false; !is_valid;) {
    try {
      translate(copies(text.str(), names, 2));
      is_valid = true;
    } catch (const BuildError& error) {
      const std::string name = repeated_name(error);
      if (std::find(names.begin(), names.end(), name) != names.end()) throw;
      names.push_back(name);
    }
  }
  for (const int count : {1, 10, 30}) {
    const std::string source = copies(text.str(), names, count);
    const double time = median_ms(3, [&](int) { translate(source); });
    std::printf("%3d x %s: translated in %.1f ms, %.2f ms a copy\n", count, file.filename().string().c_str(), time,
                time / count);
  }
}

}  // namespace corpus
