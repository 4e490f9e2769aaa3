// Does each kind of work at one size and at ten times that, on the best device, and prints the ratio of the costs.
// A time that grows with the work has a ratio near 10, and memory that does not grow has one near 1.

#include <gputools/gputools.hpp>

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using namespace gputools;

constexpr const char* source = "kernel void bump(global const int* step, global int* total) { *total += *step; }";
constexpr std::size_t scratch_floats = std::size_t{1} << 20;

double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// What the process holds of the host's memory, which on a CPU device includes its buffers.
double resident_mebibytes() {
  malloc_trim(0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

/// A counter that launches add one to, and that is checked at the end.
class Counter {
 public:
  explicit Counter(Scope& gpu) : step_(gpu.create_buffer<int>(1, 1)), total_(gpu.create_buffer<int>(1, 0)) {
    gpu.wait();
  }

  void bump(Scope& gpu) const { gpu.create_kernel("bump", exactly(1)).run(step_, total_); }

  void require(Scope& gpu, int count) const {
    if (gpu.read_buffer(total_)[0] != count) throw std::runtime_error("the count is wrong");
  }

 private:
  Buffer<int> step_;
  Buffer<int> total_;
};

double chained_futures(const Program& program, int count) {
  return program.run([&](Scope& gpu) {
    const Counter counter(gpu);
    return milliseconds([&] {
      std::vector<Future<void>> futures(static_cast<std::size_t>(count));
      for (Future<void>& future : futures) future = program.run_async([&](Scope& own) { counter.bump(own); });
      for (Future<void>& future : futures) future.get();
      counter.require(gpu, count);
    });
  });
}

double frees(const Program& program, int count) {
  configure({.pool_size = 256 << 10});
  return milliseconds([&] {
    program.run([&](Scope& gpu) {
      std::vector<Buffer<char>> buffers(static_cast<std::size_t>(count));
      for (Buffer<char>& buffer : buffers) buffer = gpu.create_buffer<char>(4096, 1);
    });
  });
}

double graph_of_graphs(const Program& program, int count) {
  return program.run([&](Scope& gpu) {
    const Counter counter(gpu);
    return milliseconds([&] {
      Graph graph = gpu.record([] {});
      for (int i = 0; i < count; ++i) {
        graph = gpu.record([&] {
          gpu.replay(graph);
          counter.bump(gpu);
        });
      }
      gpu.replay(graph);
      counter.require(gpu, count);
    });
  });
}

/// The sources differ only in a comment, so that a driver's own cache can spare most of the compiling.
double cache_stores(const Program& program, int count) {
  const auto folder = std::filesystem::temp_directory_path() / ("gputools-growth-" + std::to_string(getpid()));
  configure({.cache_dir = folder});
  const double taken = milliseconds([&] {
    for (int i = 0; i < count; ++i) {
      static_cast<void>(Program::from_source(program.device(), std::string(source) + "//" + std::to_string(i)));
    }
  });
  std::filesystem::remove_all(folder);
  return taken;
}

double memory_with(const Device& device) {
  const std::size_t used = device.is_gpu() ? device.memory() - device.free_memory().value_or(device.memory()) : 0;
  return resident_mebibytes() + static_cast<double>(used >> 20);
}

double temporaries(const Program& program, int count) {
  configure({.pool_size = 0});
  return program.run([&](Scope& gpu) {
    for (int i = 0; i < count; ++i) static_cast<void>(gpu.create_buffer<float>(scratch_floats, 1));
    return memory_with(gpu.device());
  });
}

double finished_futures(const Program& program, int count) {
  std::vector<Future<void>> futures;
  for (int i = 0; i < count; ++i) {
    futures.push_back(
        program.run_async([](Scope& gpu) { static_cast<void>(gpu.create_buffer<float>(scratch_floats, 1)); }));
    while (!futures.back().ready()) continue;
  }
  return memory_with(program.device());
}

}  // namespace

int main() try {
  const Program program = Program::from_source(Device::best(), source);
  std::printf("%s on %s\n%-28s %6s %10s %10s %6s\n", program.device_name().c_str(),
              program.device().backend_name().c_str(), "", "n", "at n", "at 10 n", "ratio");
  const auto row = [&](const char* name, double (*cost)(const Program&, int), int count, int rounds) {
    const auto least = [&](int size) {
      double best = cost(program, size);
      for (int round = 1; round < rounds; ++round) best = std::min(best, cost(program, size));
      configure({});
      program.device().trim();
      return best;
    };
    const double few = least(count);
    const double many = least(10 * count);
    std::printf("%-28s %6d %10.1f %10.1f %6.1f\n", name, count, few, many, many / few);
  };
  row("Chained futures, ms", chained_futures, 200, 3);
  row("Frees past the bound, ms", frees, 1000, 3);
  row("A graph of graphs, ms", graph_of_graphs, 200, 3);
  row("Cache stores, ms", cache_stores, 10, 1);
  row("Temporaries of a run, MiB", temporaries, 30, 1);
  row("Finished futures, MiB", finished_futures, 30, 1);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_growth: %s\n", error.what());
  return 1;
}
