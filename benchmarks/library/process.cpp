// What only a fresh process can show. Each mode runs on the best device, and prints lines of a name and a figure.

#include <gputools/gputools.hpp>

#include <embedded/add_cl.hpp>
#include "obvious_add.hpp"
#ifdef WITH_CUDA_TOOLKIT
#include "driver.hpp"
#endif

#include <unistd.h>

#include <array>
#include <chrono>
#include <ctime>
#include <fstream>
#include <iostream>
#include <string>
#include <thread>

namespace bench {
namespace {

using gputools::Device;
using gputools::Program;
using Clock = std::chrono::steady_clock;

void print(const char* name, double figure) { std::cout << name << ' ' << figure << std::endl; }

void checked_add(const Program& program, AddData& data) {
  obvious_add(program, data);
  data.check(data.sum);
}

bool is_loaded(const char* library) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find(library) != std::string::npos) return true;
  }
  return false;
}

// The first line marks the first result. The cache hit is of a second source, so that it does not pay for the context.
void start(const Device& device) {
  AddData data(10);
  checked_add(Program::from_source(device, embedded::add_cl.text), data);
  print("started", 1);

  const std::string other = "#define OTHER\n" + std::string(embedded::add_cl.text);
  const Clock::time_point before = Clock::now();
  const Program program = Program::from_source(device, other);
  const std::chrono::duration<double, std::micro> taken = Clock::now() - before;
  checked_add(program, data);
  print("from_source", taken.count());
  print("from_cache", program.from_cache() ? 1 : 0);
  print("nvrtc_loaded", is_loaded("libnvrtc") ? 1 : 0);
}

double resident_mib() {
  double total = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  require(resident > 0, "cannot read /proc/self/statm");
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

// Sizes from 4 bytes to 4 MiB, even in their logarithm, with 64 buffers alive at a time.
void churn(const Program& program, std::size_t allocations) {
  examples::SplitMix64 random(allocations);
  program.run([&](gputools::Scope& gpu) {
    std::array<gputools::Buffer<Word>, 64> alive;
    for (std::size_t i = 0; i < allocations; ++i) {
      const std::size_t least = std::size_t{1} << (random() % 20);
      alive[random() % alive.size()] = gpu.create_buffer<Word>(least + random() % least);
    }
  });
  program.device().trim();
}

#ifdef WITH_CUDA_TOOLKIT
double device_mib_in_use(const Device& device) {
  static const Driver driver(device.pci_id()->to_string());
  std::size_t free = 0, total = 0;
  DRIVER(cuMemGetInfo, &free, &total);
  return static_cast<double>(total - free) / (1 << 20);
}
#endif

void memory(const Device& device) {
  const Program program = Program::from_source(device, embedded::add_cl.text);
  AddData small(10), large(26);
  checked_add(program, small);

  // The host's vectors are resident already, so what a GPU's process gains here bounds its staging memory.
  double resident = resident_mib();
  for (int i = 0; i < 4; ++i) obvious_add(program, large);
  large.check(large.sum);
  if (device.is_gpu()) print("staging", resident_mib() - resident);

  constexpr std::chrono::duration<double> rest(0.5);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(rest);
  print("idle_cpu", 100 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / rest.count());

  churn(program, 100'000);
#ifdef WITH_CUDA_TOOLKIT
  const double in_use = device.backend_name() == "cuda" ? device_mib_in_use(device) : 0;
#endif
  resident = resident_mib();
  churn(program, 1'000'000);
  print("host_growth", resident_mib() - resident);
#ifdef WITH_CUDA_TOOLKIT
  if (device.backend_name() == "cuda") print("device_growth", device_mib_in_use(device) - in_use);
#endif
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  const std::string mode = argc > 1 ? argv[1] : "start";
  if (argc > 2 || (mode != "start" && mode != "memory")) {
    std::cerr << "Usage: bench_library_process [start|memory]\n";
    return mode == "--help" ? 0 : 2;
  }
  (mode == "start" ? bench::start : bench::memory)(gputools::Device::best());
} catch (const std::exception& error) {
  std::cerr << "bench_library_process: " << error.what() << '\n';
  return 1;
}
