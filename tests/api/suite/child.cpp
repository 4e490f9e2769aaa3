// suite_child exit|fork|fault BACKEND DEVICE: what a test cannot do in its own process.

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <gputools/gputools.hpp>
#include <string_view>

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

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const std::string_view what = argv[1];
  configure({.backend = argv[2], .device = argv[3]});
  program = Program::from_source(Device::best(), "kernel void set(global int* p, long i) { p[i] = 1; }");
  host = HostBuffer<int>(program.device(), 1);
  const int first = job();
  if (what == "exit") {
    std::printf("%d\n", first);
    future = program.run_async([](Scope& gpu) { gpu.read_async(buffer, host); });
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
