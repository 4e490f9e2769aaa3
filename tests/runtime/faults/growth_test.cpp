// Cost grows with the work and no faster, counted in driver calls and live objects.

#include <deque>

#include "api/suite/plugin.hpp"
#include "support/fakes/child.hpp"

using namespace fakes;
using namespace gputools;

namespace {

using Word = std::uint32_t;

void adding_on_both(const std::function<void(const Program&)>& body) {
  for (const char* backend : {"cuda", "opencl"}) {
    INFO(backend);
    with_fakes([&] { body(Program::from_source(device_on(backend), add_source)); });
  }
}

void add(Scope& gpu, const Slice<Word>& step, const Slice<Word>& total) {
  gpu.create_kernel("add", 1, 1).run(1, step, total, total);
}

std::size_t waits() { return calls_to("cuStreamSynchronize") + calls_to("clFinish"); }

}  // namespace

TEST_CASE("each future of a chain waits for the one before it alone") {
  adding_on_both([](const Program& program) {
    const auto [step, total] =
        program.run([](Scope& gpu) { return std::pair(gpu.create_buffer<Word>(1, 1), gpu.create_buffer<Word>(1, 0)); });
    const auto bump = [&, &one = step, &sum = total](Scope& gpu) { add(gpu, one, sum); };
    std::deque<Future<void>> futures;
    while (futures.size() < 100) futures.push_back(program.run_async(bump));
    // OpenCL's signals are barriers too, and each future has one.
    const bool is_cuda = program.device().backend_name() == "cuda";
    REQUIRE((is_cuda ? calls_to("cuStreamWaitEvent") : calls_to("clEnqueueBarrier") - futures.size()) == 99);
    REQUIRE(program.run([&sum = total](Scope& gpu) { return gpu.read_buffer(sum)[0]; }) == 100);
  });
}

TEST_CASE("a future that has finished keeps neither its queue nor its memory, whether or not it is asked") {
  const bool asked = GENERATE(true, false);
  adding_on_both([&](const Program& program) {
    const auto total = program.run([](Scope& gpu) { return gpu.create_buffer<Word>(1, 0); });
    std::deque<Future<void>> futures;
    while (futures.size() < 30) {
      futures.push_back(program.run_async([&](Scope& gpu) {
        const auto scratch = gpu.create_buffer<Word>(mebibyte / 4);
        gpu.fill(scratch.slice(0, 1), 1);
        add(gpu, scratch, total);
      }));
      if (asked) {
        while (!futures.back().ready()) continue;
      } else {
        program.run([&](Scope& gpu) { return gpu.read_buffer(total); });
      }
    }
    REQUIRE(machine().device_bytes < 3 * mebibyte);
    REQUIRE(live_objects()["queue"] <= 4);
    for (Future<void>& future : futures) future.get();
  });
}

TEST_CASE("run_async waits for nothing in a burst or after it") {
  adding_on_both([](const Program& program) {
    const auto start = [&] {
      return program.run_async([](Scope& gpu) {
        const auto data = gpu.create_buffer<Word>(20'000, 1);
        add(gpu, data, data);
        gpu.write_from_buffer(data, Words(20'000));
      });
    };
    std::deque<Future<void>> futures;
    while (futures.size() < 40) futures.push_back(start());
    REQUIRE(machine().launches.empty());
    for (Future<void>& future : futures) future.get();
    machine().pageable_bytes = 0;
    const auto later = start();
    REQUIRE(machine().launches.size() == 40);
    REQUIRE(machine().pageable_bytes == 0);
  });
}

TEST_CASE("a run that is far ahead of its device waits rather than pile up temporaries") {
  adding_on_both([](const Program& program) {
    configure({.pool_size = 0});
    program.run([](Scope& gpu) {
      const std::size_t before = waits();
      for (int round = 0; round < 100; ++round) {
        gpu.fill(gpu.create_buffer<char>(mebibyte).slice(0, 1), 1);
        REQUIRE(machine().device_bytes < 33 * mebibyte);
      }
      REQUIRE(waits() - before == 3);
    });
  });
}

TEST_CASE("a graph of graphs is handed to the driver once, and a long chain of them can be freed") {
  with_fakes([] {
    Program::from_source(device_on("cuda"), add_source).run([](Scope& gpu) {
      const auto step = gpu.create_buffer<Word>(1, 1);
      const auto total = gpu.create_buffer<Word>(1, 0);
      Graph graph = gpu.record([] {});
      const auto extend = [&](const Body& more) { graph = gpu.record([&] { gpu.replay(graph), more(); }); };
      for (int i = 0; i < 200; ++i) extend([&] { add(gpu, step, total); });
      for (int i = 0; i < 50'000; ++i) extend([] {});
      gpu.replay(graph);
      gpu.replay(graph);
      REQUIRE(gpu.read_buffer(total)[0] == 400);
      REQUIRE(calls_to("cuGraphAddKernelNode") == 201);
    });
    REQUIRE(live_objects()["graph"] == 0);
  });
}

TEST_CASE("a plugin that is unloaded leaves nothing with the driver, nor on the heap for a leak checker to find") {
  const std::string backend = GENERATE("cuda", "opencl");
  // The fake OpenCL driver does not know the further parameters of a checked kernel.
  const bool is_checked = backend == "cuda" && GENERATE(false, true);
  with_fakes([&] {
    REQUIRE(
        suite::use_plugin(GPUTOOLS_BIN_DIR "/suite_plugin.so", backend.c_str(), "0", add_source, is_checked).empty());
    auto live = live_objects();
    // CUDA's primary context belongs to the process.
    if (backend == "cuda") live.erase("context");
    REQUIRE(live.empty());
  });
}
