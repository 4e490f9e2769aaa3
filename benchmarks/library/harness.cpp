#include "harness.hpp"

#include "common/parallel.hpp"

#include <cstdlib>
#include <exception>
#include <map>
#include <new>
#include <utility>

namespace {

thread_local std::size_t allocations = 0;
bool failed = false;

}  // namespace

// Replaced to count. The other forms of `new` call this one, but for those of over-aligned types.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size == 0 ? 1 : size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace bench {

Case add_case(const Target& target, const std::string& name, std::function<void(State&)> body) {
  const auto guarded = [body = std::move(body)](State& state) {
    try {
      body(state);
    } catch (const std::exception& error) {
      failed = true;
      state.SkipWithError(error.what());
    }
  };
  return benchmark::RegisterBenchmark((target.label + '/' + name).c_str(), guarded)
      ->UseRealTime()
      ->MinTime(0.02)
      ->Unit(benchmark::kMicrosecond);
}

void add_sized_cases(const Target& target, const std::string& contestant,
                     const std::function<void(State&, AddData&)>& body) {
  for (const int size : target.sizes) {
    auto* added = add_case(target, "add/" + contestant + '/' + std::to_string(size),
                           [=](State& state) { body(state, add_data(size)); });
    if (size <= 20) added->Repetitions(many_repetitions);
  }
}

bool any_case_failed() { return failed; }

AddData& add_data(int log_size) {
  static std::map<int, AddData> made;
  return made.try_emplace(log_size, log_size).first->second;
}

void time_add(State& state, const AddData& data, std::span<Word> output, const std::function<void()>& job) {
  job();
  poison(output);
  while (state.KeepRunning()) job();
  data.check(output);
}

void time_launches(State& state, const std::function<void()>& batch, const std::function<std::vector<Word>()>& read) {
  constexpr int warm_ups = 10;
  for (int i = 0; i < warm_ups; ++i) batch();
  std::size_t counted = 0;
  while (state.KeepRunningBatch(launches)) {
    const std::size_t before = allocations;
    batch();
    counted += allocations - before;
  }
  state.counters["allocations"] = {static_cast<double>(counted), benchmark::Counter::kAvgIterations};
  add_data(small_size).check(read(), state.iterations() + benchmark::IterationCount{warm_ups} * launches);
}

void time_read(State& state, const std::function<std::vector<Word>()>& read) {
  const std::vector<Word>& expected = add_data(read_size).a;
  while (state.KeepRunning()) {
    std::vector<Word> result = read();
    state.PauseTiming();
    require(std::exchange(result, {}) == expected, "the result is wrong");
    state.ResumeTiming();
  }
}

void time_threads(State& state, const std::function<void(std::size_t, AddData&)>& job) {
  constexpr std::size_t jobs_each = 200;
  std::vector<AddData> data(thread_count, add_data(small_size));
  const auto on_all_threads = [&](std::size_t jobs) {
    const auto work = [&](std::size_t thread, std::size_t) {
      for (std::size_t i = 0; i < jobs; ++i) job(thread, data[thread]);
    };
    examples::parallel_ranges(thread_count, work, thread_count);
  };
  on_all_threads(20);
  for (AddData& each : data) poison(each.sum);
  while (state.KeepRunningBatch(thread_count * jobs_each)) on_all_threads(jobs_each);
  for (const AddData& each : data) each.check(each.sum);
}

}  // namespace bench
