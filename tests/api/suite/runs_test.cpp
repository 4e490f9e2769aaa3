#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "support/shell.hpp"
#include "targets.hpp"

namespace suite {
namespace {

void slow_set(Scope& gpu, const Slice<std::uint32_t>& pair, std::uint32_t value) {
  gpu.create_kernel("slow_set", exactly(1)).run(pair, slow_rounds, value);
}

Buffer<std::uint32_t> zeros(const Program& program, std::size_t count) {
  return program.run([&](Scope& gpu) { return gpu.create_buffer<std::uint32_t>(count, 0); });
}

Words contents(const Program& program, const Slice<std::uint32_t>& buffer) {
  return program.run([&](Scope& gpu) { return gpu.read_buffer(buffer); });
}

/// The output of suite_child.
std::string child(const Device& device, const std::string& what) {
  const auto result = support::Shell().run("suite_child " + what + ' ' + device.backend_name() + ' ' +
                                           support::shell_word(device.name()));
  INFO(result.err);
  CHECK(result.status == 0);
  return result.out;
}

// A sanitizer has its own ideas of stacks, address space and what freed memory costs.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#elif defined(__has_feature)
constexpr bool sanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool sanitized = false;
#endif

}  // namespace

TEST_CASE("run returns its closure's result by value, and the closure's exception after its work is done") {
  ON_EVERY_PROGRAM;
  CHECK(*program.run([](Scope&) { return std::make_unique<int>(3); }) == 3);
  CHECK(*program.run_async([](Scope&) { return std::make_unique<int>(4); }).get() == 4);
  const auto pair = zeros(program, 2);
  const HostBuffer<std::uint32_t> seen(program.device(), 2);
  const auto throwing = [&](Scope& gpu) {
    slow_set(gpu, pair, seen[0] + 1);
    gpu.read_async(pair, seen);
    throw std::logic_error("mine");
  };
  seen[0] = 0;
  CHECK_THROWS_AS(program.run(throwing), std::logic_error);
  CHECK(seen[0] == 1);
  CHECK_THROWS_AS(program.run_async(throwing), std::logic_error);
  CHECK(seen[0] == 2);
}

TEST_CASE("a scope and its kernels serve one thread until their own run ends") {
  ON_EVERY_PROGRAM;
  Kernel kept;
  Scope copy;
  const auto keep = [&](Scope& gpu) {
    kept = gpu.create_kernel("scale", cover(1));
    copy = gpu;
  };
  program.run(keep);
  CHECK_ERROR(kept.run(0, nullptr, 0), "invalid_argument: run: the Program::run that this kernel belongs to has ended");
  program.run([&](Scope& gpu) {
    CHECK_ERROR(copy.wait(), "has ended");
    program.run(keep);
    CHECK_ERROR(kept.run(0, nullptr, 0), "has ended");
    std::string elsewhere;
    std::thread([&] { elsewhere = error_of([&] { gpu.wait(); }); }).join();
    CHECK_THAT(elsewhere, ContainsSubstring("invalid_argument: wait: a scope and its kernels serve only the thread"));
  });
}

TEST_CASE("a nested run shares the outer queue, and one on another device leaves the outer scope usable") {
  ON_EVERY_PROGRAM;
  program.run([&](Scope& gpu) {
    const auto pair = gpu.create_buffer<std::uint32_t>(2, 0);
    slow_set(gpu, pair, 5);
    CHECK(contents(program, pair)[0] == 5);
    for (const Program& other : programs()) {
      other.run([&](Scope& inner) {
        gpu.create_kernel("scale", cover(1)).run(1, pair, 1);
        CHECK(inner.read_buffer(inner.create_buffer<int>(1, 8))[0] == 8);
      });
    }
    CHECK(gpu.read_buffer(pair)[0] == 5 + programs().size());
  });
}

TEST_CASE("a device runs kernels of any of its programs on one queue, and keeps them alive") {
  ON_EVERY_PROGRAM;
  const auto another = [&] { return Program::from_binary(program.device(), program.binary()); };
  auto future = program.device().run_async([&](Scope& gpu) {
    auto pair = gpu.create_buffer<std::uint32_t>(2, 0);
    Kernel kept = gpu.create_kernel(another(), "slow_set", 1, 1);
    gpu.wait();
    kept.run(pair, slow_rounds, 3);
    gpu.replay(gpu.record([&] { gpu.create_kernel(another(), "scale", cover(1)).run(1, pair, 2); }));
    CHECK_ERROR(gpu.create_kernel("scale", cover(1)), "invalid_argument: create_kernel: a Device::run has no program");
    CHECK_ERROR(gpu.create_kernel(Program(), "scale", cover(1)), "the program is unset");
    CHECK_ERROR(gpu.create_kernel(programs()[program.device() == programs()[0].device()], "scale", cover(1)),
                "the program belongs to another device");
    return pair;
  });
  CHECK(program.device().run([&](Scope& gpu) { return gpu.read_buffer(future.get())[0]; }) == 7);
}

TEST_CASE("a later run is ordered after an asynchronous one that it conflicts with") {
  ON_EVERY_PROGRAM;
  const auto pair = zeros(program, 2);
  const auto copy = zeros(program, 2);
  auto writer = program.run_async([&](Scope& gpu) { slow_set(gpu, pair, 9); });
  auto reader = program.run_async([&](Scope& gpu) {
    slow_set(gpu, copy, 0);
    gpu.copy(pair, copy);
  });
  program.run([&](Scope& gpu) { gpu.fill(pair, 1); });
  CHECK(contents(program, copy)[0] == 9);
  CHECK(contents(program, pair) == Words{1, 1});
  while (!writer.ready()) std::this_thread::yield();
  writer.get();
  CHECK_ERROR(writer.get(), "invalid_argument");
}

TEST_CASE("wait_for says whether a future is ready by then") {
  ON_EVERY_PROGRAM;
  const auto pair = zeros(program, 2);
  auto future = program.run_async([&](Scope& gpu) { slow_set(gpu, pair, 1); });
  // Only the host back ends are sure not to have got that far.
  if (program.device_name().ends_with("host")) CHECK(!future.wait_for(std::chrono::seconds(0)));
  CHECK(future.wait_for(std::chrono::hours::max()));
  CHECK(future.ready());
  future.get();
  CHECK_ERROR(future.wait_for(std::chrono::seconds(1)), "invalid_argument: wait_for");
}

TEST_CASE("runs that only read a buffer do not wait for each other") {
  const Program& program = host_program();
  const auto shared = zeros(program, 2);
  const auto sum_into = [&](Scope& gpu) {
    const auto sum = gpu.create_buffer<std::uint32_t>(2);
    for (int i = 0; i < 4; ++i) gpu.create_kernel("add", cover(2)).run(2, shared, shared, sum);
  };
  const auto first = program.run_async(sum_into);
  program.run(sum_into);
  CHECK(!first.ready());
}

TEST_CASE("an asynchronous run keeps its program, buffers and host memory alive") {
  ON_EVERY_PROGRAM;
  const HostBuffer<std::uint32_t> out(program.device(), 100'002);
  auto future = Program::from_binary(program.device(), program.binary()).run_async([&](Scope& gpu) {
    const HostBuffer<std::uint32_t> in(gpu.device(), 100'000);
    std::iota(in.begin(), in.end(), 0);
    const auto data = gpu.create_buffer<std::uint32_t>(in.size());
    slow_set(gpu, data, 0);
    gpu.write_async(data, in);
    gpu.create_kernel("scale", cover(data.size())).run(data.size(), data, 1);
    gpu.read_async(data, out.slice(2, data.size()));
    CHECK_ERROR(gpu.read_async(data, out), "the buffer has 100000 elements and the host buffer 100002");
  });
  std::thread([&] { future.get(); }).join();
  CHECK(Words(out.begin() + 2, out.end()) == iota(100'000, 1));
  CHECK(program.run([&](Scope& gpu) { return gpu.read_buffer(gpu.create_buffer_from_slice(out))[5]; }) == 4);
}

TEST_CASE("a graph runs nothing when recorded, freezes its values, and replays in any run") {
  ON_EVERY_PROGRAM;
  const auto data = zeros(program, 3);
  Graph graph = Program::from_binary(program.device(), program.binary()).run([&](Scope& gpu) {
    std::uint32_t factor = 2;
    const Graph inner = gpu.record([&] { gpu.create_kernel("scale", cover(2)).run(2, data.slice(1, 2), factor); });
    factor = 100;
    return gpu.record([&] {
      gpu.replay(inner);
      const auto temporary = gpu.create_buffer<std::uint32_t>(1, 7);
      gpu.copy(temporary, data.slice(0, 1));
      CHECK_ERROR(gpu.wait(), "invalid_argument: wait: not allowed inside record()");
      CHECK_ERROR(gpu.read_buffer(data), "not allowed inside record()");
      CHECK_ERROR(gpu.write_from_buffer(data, Words{1}), "not allowed inside record()");
      CHECK_ERROR(gpu.record([] {}), "not allowed inside record()");
    });
  });
  CHECK(contents(program, data) == Words{0, 0, 0});
  const auto first = program.run_async([&](Scope& gpu) { gpu.replay(graph); });
  program.run([&](Scope& gpu) {
    CHECK_THROWS_AS(gpu.record([] { throw std::logic_error("mine"); }), std::logic_error);
    gpu.replay(gpu.record([] {}));
    gpu.replay(graph);
    gpu.replay(std::exchange(graph, {}));
    CHECK(gpu.read_buffer(data) == Words{7, 7, 7});
  });
}

TEST_CASE("time waits for its closure's work, and counts it") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    const auto pair = gpu.create_buffer<std::uint32_t>(2, 0);
    const HostBuffer<std::uint32_t> seen(gpu.device(), 2);
    std::chrono::duration<double> inner{};
    const auto outer = gpu.time([&] {
      inner = gpu.time([&] { slow_set(gpu, pair, 6); });
      gpu.read_async(pair, seen);
    });
    CHECK(seen[0] == 6);
    CHECK(inner.count() > 0);
    CHECK(outer >= inner);
  });
}

TEST_CASE("sixteen threads share programs, build, allocate, transfer and pass buffers to one another") {
  ON_EVERY_PROGRAM;
  const auto ones = program.run([](Scope& gpu) { return gpu.create_buffer<std::uint32_t>(400'000, 1); });
  const std::vector<std::byte> binary = program.binary();
  std::mutex mutex;
  std::vector<std::pair<Buffer<std::uint32_t>, std::uint32_t>> passed;
  std::atomic<int> right = 0;
  std::vector<std::jthread> threads;
  for (std::uint32_t id = 0; id < 16; ++id) {
    threads.emplace_back([&, id] {
      Program own = program;
      if (id % 4 == 0) own = Program::from_binary(program.device(), binary);
      if (id % 8 == 1) own = Program::from_source(program.device(), suite_source());
      for (std::uint32_t round = 0; round < 6; ++round) {
        const std::size_t count = round % 3 == 0 ? 300'000 + id : 100 * id + round;
        const auto make = [&](Scope& gpu) {
          auto buffer = gpu.create_buffer_from_slice(iota(count, id));
          gpu.create_kernel("add", cover(count)).run(count, ones, buffer, buffer);
          return buffer;
        };
        auto made = round % 2 == 0 ? own.run(make) : own.run_async(make).get();
        std::unique_lock lock(mutex);
        passed.emplace_back(std::move(made), id + 1);
        if (passed.size() < 4) continue;
        const auto [taken, first] = std::move(passed.front());
        passed.erase(passed.begin());
        lock.unlock();
        right += contents(own, taken) == iota(taken.size(), first);
        if (id == 5) program.device().trim();
      }
    });
  }
  threads.clear();
  CHECK(right == 16 * 6 - 3);
}

TEST_CASE("a fork, a global program at exit and a faulting kernel each work or give a clear error") {
  ON_EVERY_DEVICE;
  CHECK(child(device, "exit") == "1\n");
  CHECK_THAT(child(device, "fork"),
             ContainsSubstring("device_lost: run: a child of fork()") && ContainsSubstring("parent 1"));
  if (device.backend_name() == "cuda") {
    CHECK_THAT(child(device, "fault"), ContainsSubstring("first device_lost") && ContainsSubstring("then device_lost"));
  }
}

TEST_CASE("runs on two fibers of one thread may end in any order, but may not cross a recording") {
  ON_EVERY_DEVICE;
  if (sanitized) return;
  CHECK(child(device, "fibers") == "15 15 15 15 15 15 invalid_argument invalid_argument then 1\n");
}

TEST_CASE("a full host is out_of_memory, and the device stays usable") {
  ON_EVERY_DEVICE;
  if (sanitized || device.is_gpu()) return;
  CHECK(child(device, "full") == "out_of_memory out_of_memory out_of_memory then 1\n");
}

TEST_CASE("a plugin can be unloaded again and again, and leaves no threads and no pool") {
  ON_EVERY_DEVICE;
  if (sanitized) return;
  const std::string growth = child(device, GPUTOOLS_BIN_DIR "/suite_plugin.so");
  REQUIRE_THAT(growth, Catch::Matchers::StartsWith("0 "));
  CHECK(std::stoi(growth.substr(2)) < 32);  // Each use has two buffers of 16 MiB.
}

TEST_CASE("a value too large for any stack is refused") {
  ON_EVERY_DEVICE;
  struct Table {
    std::array<int, 4 << 20> values;
  };
  const auto table = std::make_unique<Table>();
  const std::string error = error_of([&] {
    const char* source = R"(typedef struct { int values[4 << 20]; } Table;
                            kernel void look_up(Table table, global int* out) { *out = table.values[5]; })";
    Program::from_source(device, source).run([&](Scope& gpu) {
      gpu.create_kernel("look_up", exactly(1)).run(*table, gpu.create_buffer<int>(1));
    });
    return 0;
  });
  CHECK_THAT(error, ContainsSubstring("build_failed") || ContainsSubstring("may have at most 1048576 bytes"));
}

}  // namespace suite
