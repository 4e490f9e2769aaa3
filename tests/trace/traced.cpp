// traced SCENARIO [ARGUMENT]: the programs whose timelines trace_test.py reads.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <gputools/detail/drivers/opencl/api.hpp>
#include <gputools/gputools.hpp>
#include <gputools/trace.hpp>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace gputools;

Program build() {
  return Program::from_source(Device::best(), R"(
kernel void spin(global uint* p, uint rounds) {
  uint x = p[get_global_id(0)];
  for (uint i = 0; i < rounds; ++i) x = x * x + i;
  p[get_global_id(0)] = x;
}
kernel void spin_in_one(global uint* p, uint group, uint rounds) {
  if (get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)) != group) return;
  for (uint i = 0; i < rounds; ++i) *p = *p * *p + i;
})");
}

void spin(Scope& gpu, const Slice<unsigned>& buffer, unsigned rounds) {
  gpu.create_kernel("spin", 2, 4).run(buffer, rounds);
}

void pipeline() {
  build();
  const Program program = build();
  program.run([](Scope& gpu) {
    const auto buffer = gpu.create_buffer_from_slice(std::vector<unsigned>(1000));
    spin(gpu, buffer, 1);
    gpu.wait();
    {
      const TraceRange range("long kernel");
      spin(gpu, buffer, 20'000'000);
      gpu.wait();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    const Graph graph = gpu.record([&] {
      gpu.fill(buffer, 1U);
      spin(gpu, buffer, 1);
    });
    gpu.replay(graph);
    static_cast<void>(gpu.read_buffer(buffer.slice(0, 10)));
  });
  std::thread([&] {
    const auto future = program.run_async([](Scope& gpu) {
      spin(gpu, gpu.create_buffer<unsigned>(8), 1);
      gpu.device().run_async([](Scope& other) { static_cast<void>(other.create_buffer<unsigned>(8, 0)); }).get();
    });
  }).join();
}

/// More launches in a row than a back end keeps times for, of which every thousandth is long.
void burst() {
  build().run([](Scope& gpu) {
    const auto buffer = gpu.create_buffer<unsigned>(8);
    spin(gpu, buffer, 1);
    gpu.wait();
    const TraceRange range("burst");
    for (int i = 1; i <= 10'000; ++i) spin(gpu, buffer, i % 1000 == 500 ? 10'000'000 : 1);
    gpu.wait();
  });
}

// A back end may time a launch in another way once it has seen many like it. So these repeat themselves.
constexpr int repeats = 200;

/// A short run, and then one that fills the device for long.
void overlap() {
  const Program program = build();
  const auto start = [&](std::size_t groups, unsigned rounds) {
    return program.run_async([&](Scope& gpu) {
      gpu.create_kernel("spin", groups, 256).run(gpu.create_buffer<unsigned>(groups * 256), rounds);
    });
  };
  for (int i = 0; i < repeats; ++i) {
    const unsigned rounds = program.device().is_gpu() ? 20'000 : 30;
    const auto narrow = start(1, rounds);
    const auto wide = start(program.device().compute_units() * 64, rounds);
  }
}

/// Short launches, and then some in which only the first, a middle or the last group takes long.
void uneven() {
  build().run([](Scope& gpu) {
    const auto buffer = gpu.create_buffer<unsigned>(1, 3);
    const auto launch = [&](unsigned group, unsigned rounds) {
      gpu.create_kernel("spin_in_one", 1600, 1).run(buffer, group, rounds);
      gpu.create_kernel("spin_in_one", {1, 40, 40}, {1, 1, 1}).run(buffer, group, rounds);
    };
    for (int i = 0; i < repeats; ++i) launch(0, 1);
    for (const unsigned group : {0U, 1234U, 1599U}) launch(group, 5'000'000);
  });
}

/// Pairs of kernels in two queues, of which the second must wait for the first. Prints what they make.
void chain() {
  const Program program = build();
  const auto buffer = program.run([](Scope& gpu) { return gpu.create_buffer<unsigned>(8, 3); });
  for (int i = 0; i < repeats; ++i) {
    const auto first = program.run_async([&](Scope& gpu) { spin(gpu, buffer, 200'000); });
    const auto second = program.run_async([&](Scope& gpu) { spin(gpu, buffer, 200'001); });
  }
  std::printf("%u\n", program.run([&](Scope& gpu) { return gpu.read_buffer(buffer)[0]; }));
}

/// Pairs of equal kernels in a row, with a pause after each pair. On a busy CPU their times are only equal if each
/// needs one core, and a pair fits in a thread's turn.
void paced() {
  build().run([](Scope& gpu) {
    const auto buffer = gpu.create_buffer<unsigned>(8, 3);
    for (int i = 0; i < 15; ++i) {
      for (int j = 0; j < 2; ++j) gpu.create_kernel("spin", 1, 1).run(buffer, 100'000U);
      gpu.wait();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  });
}

/// Pairs of kernels in two OpenCL queues, of which the user's own calls make the second wait for the first.
void native_chain() {
  const Program program = build();
  const auto& driver = detail::ocl::api;
  for (int i = 0; i < 15; ++i) {
    cl_event done = nullptr;
    const auto first = program.run_async([&](Scope& gpu) {
      spin(gpu, gpu.create_buffer<unsigned>(8), 500'000);
      driver.clEnqueueMarkerWithWaitList(OpenCL::native_handle(gpu), 0, nullptr, &done);
    });
    program.run([&](Scope& gpu) {
      driver.clEnqueueBarrierWithWaitList(OpenCL::native_handle(gpu), 1, &done, nullptr);
      spin(gpu, gpu.create_buffer<unsigned>(8), 500'000);
    });
    driver.clReleaseEvent(done);
  }
}

/// Prints what the second half of a long run adds to the peak memory, in KiB.
void long_run(int launches) {
  const auto peak = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;  // NOLINT(*-union-access)
  };
  build().run([&](Scope& gpu) {
    const auto buffer = gpu.create_buffer<unsigned>(8);
    long before = 0;
    for (int i = 0; i < launches; ++i) {
      const TraceRange range("step " + std::to_string(i) + std::string(1000, '.'));
      spin(gpu, buffer, 1);
      if (i % 100 == 0) gpu.wait();
      if (i == launches / 2) before = peak();
    }
    std::printf("%ld\n", peak() - before);
  });
}

void ranges(int count) {
  for (int i = 0; i < count; ++i) {
    try {
      const TraceRange range("range");
    } catch (const Error& error) {
      std::printf("%s: %s\n", to_string(error.code()), error.what());
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string scenario = argc > 1 ? argv[1] : "";
  const std::string argument = argc > 2 ? argv[2] : "";
  if (scenario == "backends") {
    for (const BackendStatus& backend : Device::backends()) {
      if (backend.available) std::puts(backend.name.c_str());
    }
  } else if (scenario == "pipeline") {
    pipeline();
  } else if (scenario == "burst") {
    burst();
  } else if (scenario == "overlap") {
    overlap();
  } else if (scenario == "uneven") {
    uneven();
  } else if (scenario == "chain") {
    chain();
  } else if (scenario == "native chain") {
    native_chain();
  } else if (scenario == "paced") {
    paced();
  } else if (scenario == "long") {
    long_run(std::stoi(argument));
  } else if (scenario == "ranges") {
    ranges(std::stoi(argument));
  } else if (scenario == "name") {
    const TraceRange range(argument);
  } else if (scenario == "hold") {
    const TraceRange range("holder");
    std::puts("holding");
    std::fflush(stdout);
    std::getchar();
  } else if (scenario == "fork") {
    ranges(1);
    if (fork() == 0) return ranges(10'000), 0;
    wait(nullptr);
  } else if (scenario == "configure") {
    for (const char* file : {"first.json", "second.json"}) {
      configure({.trace = file});
      build().run([](Scope& gpu) { spin(gpu, gpu.create_buffer<unsigned>(8), 1); });
    }
  } else {
    return 2;
  }
}
