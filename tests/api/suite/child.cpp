// suite_child exit|fork|fault|full|fibers|PLUGIN BACKEND DEVICE: what a test cannot do in its own process.

#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <gputools/gputools.hpp>
#include <iterator>
#include <string_view>
#include <vector>

#include "plugin.hpp"

namespace {

using namespace gputools;

// Constructed before any driver is loaded, and so destroyed after the drivers' own globals.
Program program;
Buffer<int> buffer;
HostBuffer<int> host;
Graph graph;
Future<void> future;

int job(std::int64_t index = 0) {
  return program.run([&](Scope& gpu) {
    buffer = gpu.create_buffer<int>(1, 0);
    graph = gpu.record([&] { gpu.create_kernel("set", exactly(1)).run(buffer, index); });
    gpu.replay(graph);
    return gpu.read_buffer(buffer)[0];
  });
}

void report(const char* when, std::int64_t index) {
  try {
    std::printf("%s %d\n", when, job(index));
  } catch (const Error& error) {
    std::printf("%s %s: %s\n", when, to_string(error.code()), error.what());
  }
}

/// Makes buffers, images and a vector until a limit on the address space refuses each.
void fill_the_host() {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE)) + (256 << 20), RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
  program.run([](Scope& gpu) {
    const auto until_refused = [](const auto& make) {
      try {
        for (std::vector<decltype(make())> kept; kept.size() < 16;) kept.push_back(make());
      } catch (const Error& error) {
        std::printf("%s ", to_string(error.code()));
      }
    };
    const auto large = gpu.create_buffer<float>(16 << 20);
    until_refused([&] { return gpu.read_buffer(large); });
    until_refused([&] { return gpu.create_image<float>({4096, 4096}); });
    until_refused([&] {
      auto made = gpu.create_buffer<float>(16 << 20);
      gpu.fill(made.slice(0, 1), 1);
      return made;
    });
  });
}

ucontext_t scheduler;
std::array<ucontext_t, 2> fibers;
std::array<std::function<void()>, 2> tasks;
std::size_t current = 0;

void give_way() { swapcontext(&fibers.at(current), &scheduler); }

void run_task() {
  try {
    tasks.at(current)();
  } catch (const Error& error) {
    std::printf("%s ", to_string(error.code()));
  }
}

/// Runs two tasks that each give way once, so that the first to begin is the first to end.
void interleave(const std::function<void()>& first, const std::function<void()>& second) {
  tasks = {first, second};
  std::vector<std::vector<char>> stacks(2, std::vector<char>(8 << 20));
  for (std::size_t i = 0; i < 2; ++i) {
    getcontext(&fibers.at(i));
    fibers.at(i).uc_stack.ss_sp = stacks[i].data();
    fibers.at(i).uc_stack.ss_size = stacks[i].size();
    fibers.at(i).uc_link = &scheduler;
    makecontext(&fibers.at(i), run_task, 0);
  }
  for (const std::size_t next : {0U, 1U, 0U, 1U}) swapcontext(&scheduler, &fibers.at(current = next));
}

void switch_fibers() {
  const auto set = [](Scope& gpu) {
    auto data = gpu.create_buffer<int>(2, 5);
    give_way();
    gpu.create_kernel("set", exactly(1)).run(data, 0);
    return data;
  };
  const auto show = [](const Buffer<int>& data) {
    const auto values = program.run([&](Scope& gpu) { return gpu.read_buffer(data); });
    std::printf("%d%d ", values[0], values[1]);
  };
  const auto in_run = [&] { show(program.run(set)); };
  const auto in_future = [&] { show(program.run_async(set).get()); };
  const auto in_record = [&] { program.run([&](Scope& gpu) { return gpu.record([&] { set(gpu); }); }); };
  interleave(in_run, in_run);
  interleave(in_future, in_run);
  interleave(in_run, in_future);
  interleave(in_record, in_run);
}

/// Says how many threads and mebibytes three more uses of a plugin leave behind.
void reload(const char* path, const char* backend, const char* device) {
  const auto use = [&] {
    const char* source = "kernel void add(uint n, global uint* a, global uint* b, global uint* c) { c[3] = 2; }";
    std::printf("%s", suite::use_plugin(path, backend, device, source).c_str());
    malloc_trim(0);
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return std::pair(std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}),
                     pages * sysconf(_SC_PAGESIZE) >> 20);
  };
  use();
  const auto before = use();
  use();
  use();
  const auto after = use();
  std::printf("%td %ld", after.first - before.first, after.second - before.second);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const std::string_view what = argv[1];
  if (what.ends_with(".so")) return reload(argv[1], argv[2], argv[3]), 0;
  configure({.backend = argv[2], .device = argv[3], .check = false});  // The checks would prevent the fault.
  program = Program::from_source(Device::best(), "kernel void set(global int* p, long i) { p[i] = 1; }");
  host = HostBuffer<int>(program.device(), 1);
  const int first = job();
  if (what == "exit") {
    std::printf("%d\n", first);
    future = program.run_async([](Scope& gpu) { gpu.read_async(buffer, host); });
  } else if (what == "full") {
    fill_the_host();
    report("then", 0);
  } else if (what == "fibers") {
    switch_fibers();
    report("then", 0);
  } else if (what == "fault") {
    report("first", std::int64_t{1} << 44);
    report("then", 0);
  } else if (const pid_t child = fork(); child == 0) {
    report("child", 0);
    program = {};
    buffer = {};
    host = {};
    graph = {};
    std::fflush(stdout);
    _exit(0);
  } else {
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) return 1;
    report("parent", 0);
  }
}
