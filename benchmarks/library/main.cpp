// gputools beside its rivals, in one process. benchmarks/run turns the times into ratios.

#include <gputools/gputools.hpp>

#include "with_gputools.hpp"

#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace {

// The best device of each kind, by its label.
std::map<std::string, gputools::Device> choose_devices() {
  std::map<std::string, gputools::Device> chosen;
  for (const gputools::Device& device : gputools::Device::all()) {
    if (!device.is_gpu()) {
      chosen.emplace("cpu", device);
      continue;
    }
    for (const char* backend : {"cuda", "opencl"}) {
      try {
        chosen.emplace(backend, device.with_backend(backend));
      } catch (const gputools::Error& error) {
        if (error.code() != gputools::ErrorCode::unsupported) throw;
      }
    }
  }
  return chosen;
}

void add_cases(const std::string& label, const gputools::Device& device) {
  const bench::Target target{
      label, device.name(), device.pci_id() ? device.pci_id()->to_string() : "", {10, 16, 18, 20, 23, 26}};
  benchmark::AddCustomContext("device_" + label, target.name);
  bench::add_gputools_cases(target, device);
#ifdef WITH_CUDA_TOOLKIT
  if (label == "cuda") bench::add_driver_cases(target);
#endif
  if (label != "cuda") bench::add_opencl_cases(target);
#ifdef WITH_BOOST_COMPUTE
  if (label != "cuda") bench::add_boost_cases(target);
#endif
}

}  // namespace

int main(int argc, char** argv) {
  // Interleaving spreads a machine's drift over all contestants. The user's own flags come later, and so win.
  std::string interleave = "--benchmark_enable_random_interleaving=true", repeat = "--benchmark_repetitions=5";
  std::vector<char*> words{argv[0], interleave.data(), repeat.data()};
  words.insert(words.end(), argv + 1, argv + argc);
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  if (benchmark::ReportUnrecognizedArguments(count, words.data())) return 2;

  try {
    const auto devices = choose_devices();
    if (devices.empty()) static_cast<void>(gputools::Device::best());  // throws, and says what to install
    for (const auto& [label, device] : devices) add_cases(label, device);
  } catch (const gputools::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  benchmark::Shutdown();
  return bench::any_case_failed() ? 1 : 0;
}
