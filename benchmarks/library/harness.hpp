#ifndef GPUTOOLS_BENCHMARKS_LIBRARY_HARNESS_HPP
#define GPUTOOLS_BENCHMARKS_LIBRARY_HARNESS_HPP

// What gputools and its rivals share, so that each is timed and checked by the same code.
// A case is named DEVICE/ROW/CONTESTANT, with the size's logarithm last where there are several.

#include "add_data.hpp"

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace bench {

inline constexpr int small_size = 10;   // of the jobs that are launched, replayed and run on threads
inline constexpr int stream_size = 24;  // of the jobs that overlap
inline constexpr int read_size = 26;    // 256 MiB
inline constexpr int launches = 1000;   // queued between waits
inline constexpr std::size_t thread_count = 8;
/// For short jobs, which follow the host's changes of speed and so scatter most.
inline constexpr int many_repetitions = 21;
inline constexpr Word group_size = 256;

/// A device to measure on.
struct Target {
  std::string label;  // cuda, opencl (a GPU) or cpu (through OpenCL)
  std::string name;
  std::string pci_address;
  std::vector<int> sizes;  // of the add job, as logarithms
};

using State = benchmark::State;
using Case = decltype(benchmark::RegisterBenchmark("", std::function<void(State&)>()));

/// Registers a case. An exception fails it, and the run.
Case add_case(const Target& target, const std::string& name, std::function<void(State&)> body);

/// Registers a case for each size of the add job.
void add_sized_cases(const Target& target, const std::string& contestant,
                     const std::function<void(State&, AddData&)>& body);

bool any_case_failed();

/// The data of 2^`log_size` elements, made on first use and shared by all cases.
AddData& add_data(int log_size);

/// Times `job`, which adds `data` into `output`.
void time_add(State& state, const AddData& data, std::span<Word> output, const std::function<void()>& job);

/// Times `batch`, which queues `launches` launches and waits, and counts its heap allocations. Each launch adds `b` to
/// a buffer that began as `a`, so `read` shows whether any was lost.
void time_launches(State& state, const std::function<void()>& batch, const std::function<std::vector<Word>()>& read);

/// Times `read`, which returns `add_data(read_size).a` in a new vector.
void time_read(State& state, const std::function<std::vector<Word>()>& read);

/// Times `job(thread, data)` on `thread_count` threads at once, each with data of its own.
void time_threads(State& state, const std::function<void(std::size_t, AddData&)>& job);

/// A function that makes a `T` on its first call, so that a case that is filtered out costs nothing.
template <typename T, typename... Args>
auto lazy(Args... args) {
  return [=, made = std::make_shared<std::optional<T>>()]() -> T& { return *made ? **made : made->emplace(args...); };
}

void add_driver_cases(const Target& target);
void add_opencl_cases(const Target& target);
void add_boost_cases(const Target& target);

}  // namespace bench

#endif
