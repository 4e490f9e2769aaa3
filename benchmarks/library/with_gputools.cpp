// Every row on gputools, through the default AnyBackend and with no setting changed.

#include "with_gputools.hpp"

#include <embedded/add_cl.hpp>
#include "obvious_add.hpp"

#include <algorithm>
#include <deque>

namespace bench {
namespace {

using gputools::Program;
using gputools::Scope;

struct Built {
  explicit Built(const gputools::Device& device) : program(Program::from_source(device, embedded::add_cl.text)) {}
  Program program;
};

// The pinned ends of a stream of jobs. Each job in flight has an output of its own.
struct Pinned {
  static constexpr std::size_t in_flight = 3;

  explicit Pinned(const gputools::Device& device) : a(device, data.n), b(device, data.n) {
    std::copy(data.a.begin(), data.a.end(), a.begin());
    std::copy(data.b.begin(), data.b.end(), b.begin());
    for (std::size_t i = 0; i < in_flight; ++i) sums.emplace_back(device, data.n);
  }

  const AddData& data = add_data(stream_size);
  gputools::HostBuffer<Word> a, b;
  std::vector<gputools::HostBuffer<Word>> sums;
};

void stream(State& state, const Program& program, Pinned& host) {
  const Word n = host.data.n;
  const auto run_jobs = [&](std::size_t jobs) {
    std::deque<gputools::Future<void>> running;
    for (std::size_t i = 0; i < jobs; ++i) {
      if (running.size() == Pinned::in_flight) {
        running.front().get();
        running.pop_front();
      }
      running.push_back(program.run_async([&](Scope& gpu) {
        auto x = gpu.create_buffer<Word>(n), y = gpu.create_buffer<Word>(n), z = gpu.create_buffer<Word>(n);
        gpu.write_async(x, host.a);
        gpu.write_async(y, host.b);
        gpu.create_kernel("add", gputools::cover(n)).run(n, x, y, z);
        gpu.read_async(z, host.sums[i % Pinned::in_flight]);
      }));
    }
    for (auto& job : running) job.get();
  };
  constexpr std::size_t jobs = 24;
  run_jobs(2 * Pinned::in_flight);
  for (auto& sum : host.sums) poison(sum);
  while (state.KeepRunningBatch(jobs)) run_jobs(jobs);
  for (auto& sum : host.sums) host.data.check(sum);
}

void launch(State& state, const Program& program, bool replayed) {
  const AddData& data = add_data(small_size);
  program.run([&](Scope& gpu) {
    auto total = gpu.create_buffer_from_slice(data.a);
    auto step = gpu.create_buffer_from_slice(data.b);
    const auto queue = [&] {
      for (int i = 0; i < launches; ++i)
        gpu.create_kernel("add", gputools::cover(data.n)).run(data.n, total, step, total);
    };
    std::optional<gputools::Graph> graph;
    if (replayed) graph = gpu.record(queue);
    const auto batch = [&] {
      if (graph) {
        gpu.replay(*graph);
      } else {
        queue();
      }
      gpu.wait();
    };
    time_launches(state, batch, [&] { return gpu.read_buffer(total); });
  });
}

void empty_run(State& state, const Program& program) {
  benchmark::IterationCount calls = 0;
  while (state.KeepRunning()) program.run([&](Scope&) { benchmark::DoNotOptimize(++calls); });
  require(calls == state.iterations(), "a closure was not called");
}

void create_and_free(State& state, const Program& program) {
  constexpr std::size_t n = std::size_t{1} << 20;
  program.run([&](Scope& gpu) {
    static_cast<void>(gpu.create_buffer<Word>(n, 0));
    while (state.KeepRunning()) require(gpu.create_buffer<Word>(n).size() == n, "the buffer has the wrong size");
  });
}

void read(State& state, const Program& program) {
  const auto buffer = program.run([](Scope& gpu) { return gpu.create_buffer_from_slice(add_data(read_size).a); });
  time_read(state, [&] { return program.run([&](Scope& gpu) { return gpu.read_buffer(buffer); }); });
}

}  // namespace

void add_gputools_cases(const Target& target, const gputools::Device& device) {
  const auto built = lazy<Built>(device);
  add_sized_cases(target, "gputools", [=](State& state, AddData& data) {
    const Program& program = built().program;
    time_add(state, data, data.sum, [&] { obvious_add(program, data); });
  });
  add_case(target, "launch/gputools", [=](State& state) {
    launch(state, built().program, false);
  })->Repetitions(many_repetitions);
  add_case(target, "empty_run/gputools", [=](State& state) { empty_run(state, built().program); });
  add_case(target, "buffer/gputools", [=](State& state) { create_and_free(state, built().program); });
  if (target.label != "cuda") return;

  const auto pinned = lazy<Pinned>(device);
  add_case(target, "stream/gputools", [=](State& state) { stream(state, built().program, pinned()); });
  add_case(target, "replay/gputools", [=](State& state) {
    launch(state, built().program, true);
  })->Repetitions(many_repetitions);
  add_case(target, "read/gputools", [=](State& state) { read(state, built().program); });
  add_case(target, "threads/gputools", [=](State& state) {
    const Program& program = built().program;
    time_threads(state, [&](std::size_t, AddData& data) { obvious_add(program, data); });
  });
}

}  // namespace bench
