// How long from_binary takes for PTX in a first process, where the driver compiles it, and in a second, which finds the
// result in the cache. The example does the timing, and leaves out the driver's start and the creation of the context.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/arguments.hpp"
#include "llvm_ptx/filter.hpp"

namespace {

// The milliseconds that a new process reports, or nothing if it found no CUDA device.
std::optional<double> load_time(const std::vector<std::string>& command, const std::string& origin) {
  const llvm_ptx::Filtered result = llvm_ptx::filter(command, "");
  if (result.status != 0) throw std::runtime_error(result.errors);
  if (result.output.starts_with("Not run")) return std::nullopt;
  if (result.output.find(origin + "\nsquares: 0 1 4 9\n") == std::string::npos) {
    throw std::runtime_error("expected squares, " + origin + ", got:\n" + result.output);
  }
  const std::string label = "Loaded in ";
  return std::stod(result.output.substr(result.output.find(label) + label.size()));
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void compare(const examples::Arguments& arguments) {
  const auto cache = std::filesystem::temp_directory_path() / ("bench_llvm_ptx." + std::to_string(getpid()));
  std::vector<std::string> command{
      "env",     "CUDA_CACHE_DISABLE=1", "GPUTOOLS_CACHE_DIR=" + cache.string(), GPUTOOLS_LLVM_PTX,
      "--quiet", "--threads=4"};
  if (const auto ptx = arguments.text("--ptx")) {
    command.push_back("--ptx=" + *ptx);
  } else if (llvm_ptx::filter({"env", "llc", "--version"}, "").status != 0) {
    std::cout << "llvm_ptx is skipped: install llvm, or give --ptx\n";
    return;
  }

  std::vector<double> first;
  std::vector<double> second;
  while (first.size() < arguments.number("--pairs", 1, 100).value_or(5)) {
    const auto cold = load_time(command, "compiled by the driver");
    const auto warm = load_time(command, "from the cache");
    std::filesystem::remove_all(cache);
    if (!cold || !warm) {
      std::cout << "llvm_ptx is skipped: there is no CUDA device\n";
      return;
    }
    first.push_back(*cold);
    second.push_back(*warm);
  }
  std::cout << "Loading PTX with the driver's own cache off; medians, without the driver's start and the context\n"
            << "  first process   " << median(first) << " ms\n  second process  " << median(second) << " ms, "
            << median(first) / median(second) << " times faster\n";
}

}  // namespace

int main(int argc, char** argv) {
  const examples::Usage usage{"bench_llvm_ptx",
                              "Times the loading of PTX in a first and a second process.",
                              {{"--ptx", "FILE", "Ready PTX of squares.ll, in place of llc"},
                               {"--pairs", "N", "How many pairs of processes to start (default 5)"}}};
  // This takes out the options that benchmarks/run hands to every program. It would also answer --help itself.
  if (argc < 2 || std::string(argv[1]) != "--help") benchmark::Initialize(&argc, argv);
  return examples::run_main(argc, argv, usage, compare);
}
