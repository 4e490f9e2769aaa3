// Times the algorithms beside CUB, Thrust, Boost.Compute and std::sort, on every device, and checks that they agree.
// It prints a Markdown table for each device: medians of wall time with the wait, and time over each rival's.
//
//     bench_algorithms [LARGEST_LOG_SIZE]

#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "problem.hpp"

namespace {

using namespace gputools;

struct Row {
  const char* name;
  Task task;
  bool on_opencl = false;
  std::size_t length = 16;
};

const std::vector<Row> rows{{"Sum", Task::sum, true},
                            {"Scan", Task::scan, true},
                            {"copy_if", Task::copy_if, true},
                            {"Histogram of bytes", Task::histogram},
                            {"Sort", Task::sort_32, true},
                            {"Sort, 64 bits", Task::sort_64},
                            {"sort_by_key", Task::sort_pairs_32},
                            {"sort_by_key, 64 bits", Task::sort_pairs_64},
                            {"Sort, keys below 2^16", Task::sort_small_keys},
                            {"Sort by Less", Task::merge_sort},
                            {"reduce_by_key, runs of 16", Task::reduce_by_key},
                            {"segmented_reduce, 16 each", Task::segmented_reduce},
                            {"segmented_reduce, 4096 each", Task::segmented_reduce, false, 4096},
                            {"Scan of floats", Task::float_scan},
                            {"Dot product", Task::dot}};

struct Rival {
  const char* name;
  Contender run;
};

std::vector<Rival> rivals_for(const Scope& gpu, Task task, const Problem& problem) {
  std::vector<Rival> rivals;
  if (gpu.device().backend_name() == "cuda") {
#ifdef WITH_CUB
    const Memory memory =
        problem.memory([](auto& buffer) { return reinterpret_cast<void*>(Cuda::native_handle(buffer)); });
    rivals = {{"CUB", with_cub(task, memory)}, {"Thrust", with_thrust(task, memory)}};
#endif
  } else {
    const Memory memory = problem.memory([](auto& buffer) -> void* { return OpenCL::native_handle(buffer); });
    rivals = {{"Boost.Compute", with_boost(task, memory, OpenCL::native_handle(gpu))}};
  }
  std::erase_if(rivals, [](const Rival& rival) { return !rival.run; });
  return rivals;
}

template <class F>
double microseconds(const F& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

/// Repeats it for 10 ms and at least 5 times, but stops after a second.
double median_time(const Problem& problem, const Contender& contender) {
  std::vector<double> times;
  for (double total = 0; total < 1e4 || (times.size() < 5 && total < 1e6); total += times.back()) {
    problem.reset();
    times.push_back(microseconds(contender));
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

double time_of_std_sort(const Scope& gpu, std::size_t n) {
  const auto buffer = gpu.create_buffer<std::uint32_t>(n);
  assign(gpu, buffer, random_bits(n, 1));
  std::vector<std::uint32_t> keys = gpu.read_buffer(buffer);
  return microseconds([&] { std::sort(keys.begin(), keys.end()); });
}

void print_row(const Scope& gpu, const Row& row, const std::vector<int>& log_sizes) {
  std::vector<double> own;
  std::vector<std::pair<const char*, std::vector<double>>> others;
  for (const int log_size : log_sizes) {
    const std::size_t n = std::size_t{1} << log_size;
    const Problem problem(gpu, row.task, n, row.length);
    const double outcome = problem.outcome(std::cref(problem));
    own.push_back(median_time(problem, std::cref(problem)));
    std::size_t k = 0;
    const auto note = [&](const char* name, double time) {
      if (k == others.size()) others.push_back({name, {}});
      others[k++].second.push_back(time);
    };
    for (const Rival& rival : rivals_for(gpu, row.task, problem)) {
      if (std::abs(problem.outcome(rival.run) - outcome) > (problem.is_rounded() ? 1e-4 * outcome : 0)) {
        throw std::runtime_error(std::string(row.name) + ": the result differs from that of " + rival.name);
      }
      note(rival.name, median_time(problem, rival.run));
    }
    if (row.task == Task::sort_32 && !gpu.device().is_gpu()) note("std::sort", time_of_std_sort(gpu, n));
  }
  std::printf("| %s | µs |", row.name);
  for (const double time : own) std::printf(" %.1f |", time);
  std::printf(" |\n");
  for (const auto& [name, times] : others) {
    std::printf("| | over %s |", name);
    double product = 1;
    for (std::size_t k = 0; k < times.size(); ++k) {
      std::printf(" %.3f |", own[k] / times[k]);
      product *= own[k] / times[k];
    }
    std::printf(" %.3f |\n", std::pow(product, 1.0 / static_cast<double>(times.size())));
  }
  std::fflush(stdout);
}

void print_table(const Device& device, int largest) {
  const bool cuda = device.backend_name() == "cuda";
  std::vector<int> log_sizes{10, 16, 20, 24, 28};
  std::erase_if(log_sizes, [&](int size) { return size > std::min(largest, cuda ? 28 : 24); });
  std::printf("\n### %s (%s)\n\n| | |", device.name().c_str(), device.backend_name().c_str());
  std::string rule = "|---|---|---|";
  for (const int size : log_sizes) {
    std::printf(" 2^%d |", size);
    rule += "---|";
  }
  std::printf(" Geometric mean |\n%s\n", rule.c_str());
  for (const Row& row : rows) {
    if (cuda || row.on_opencl) device.run([&](Scope& gpu) { print_row(gpu, row, log_sizes); });
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const int largest = argc > 1 ? std::max(std::stoi(argv[1]), 10) : 28;
  for (const Device& device : Device::all()) {
    print_table(device, largest);
    if (device.backend_name() != "cuda") continue;
    try {
      print_table(device.with_backend("opencl"), largest);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::unsupported) throw;
    }
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
