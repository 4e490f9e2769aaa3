// The logic of both back ends, against drivers that run nothing until they are waited for.

#include <gputools/cuda/backend.hpp>
#include <gputools/detail/compiler/text/abi.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

#include "support/fakes/child.hpp"

using namespace fakes;
using namespace gputools;

namespace {

using Word = std::uint32_t;
using Sizes = std::array<std::size_t, 3>;

Program program_on(const std::string& backend) {
  return Program::from_source(device_on(backend), std::string(add_source) + other_sources);
}

void on_both(const std::function<void(const Program&)>& body) {
  for (const char* backend : {"cuda", "opencl"}) {
    INFO(backend);
    with_fakes([&] { body(program_on(backend)); });
  }
}

template <class T>
T parameter(std::size_t index) {
  T value{};
  const std::string& bytes = machine().launches.back().parameters.at(index);
  REQUIRE(bytes.size() == sizeof value);
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

/// Calls the fake driver, as a user's own CUDA code would.
template <class... Arguments>
void call_cuda(const char* name, Arguments... arguments) {
  void* function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  REQUIRE(reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0);
}

void* current_context() {
  void* context = nullptr;
  call_cuda("cuCtxGetCurrent", &context);
  return context;
}

}  // namespace

TEST_CASE("the fake driver aborts a process that breaks its rules") {
  const auto status_of = [](const Body& mistake) {
    return wait_for(start_child([&] {
      install();
      REQUIRE(std::freopen("/dev/null", "w", stderr) != nullptr);
      std::signal(SIGABRT, SIG_DFL);
      program_on("cuda").run([&](Scope& /*gpu*/) { mistake(); });
    }));
  };
  unsigned long long pointer = 0;
  const auto allocate_and_free = [&] {
    call_cuda("cuMemAlloc_v2", &pointer, std::size_t{4});
    call_cuda("cuMemFree_v2", pointer);
  };
  REQUIRE(status_of(allocate_and_free) == 0);
  REQUIRE(status_of([&] { std::thread(allocate_and_free).join(); }) == 128 + SIGABRT);
  REQUIRE(status_of([&] {
            allocate_and_free();
            call_cuda("cuMemFree_v2", pointer);
          }) == 128 + SIGABRT);
}

TEST_CASE("a CUDA launch gets its grid, its converted values, its slices' addresses and its offset") {
  with_fakes([] {
    program_on("cuda").run([](Scope& gpu) {
      const auto all = gpu.create_buffer<Word>(30, 1);
      gpu.create_kernel("add", {2, 3, 4}, {8, 4, 2})
          .global_offset({5, 6, 7})
          .run(std::size_t{7}, all.slice(0, 7), all.slice(9, 7), all.slice(21, 7));
      REQUIRE(machine().launches.empty());
      REQUIRE(gpu.read_buffer(all.slice(20, 9)) == Words{1, 2, 2, 2, 2, 2, 2, 2, 1});
    });
    REQUIRE(machine().launches.back().groups == Sizes{2, 3, 4});
    REQUIRE(machine().launches.back().group_size == Sizes{8, 4, 2});
    REQUIRE(parameter<Word>(0) == 7);
    REQUIRE(parameter<std::uint64_t>(3) - parameter<std::uint64_t>(1) == 21 * sizeof(Word));
    REQUIRE(parameter<detail::abi::LaunchArgument>(4).global_offset == std::array<std::uint64_t, 3>{5, 6, 7});
    REQUIRE(parameter<detail::abi::LaunchArgument>(4).dimensions == 3);
  });
}

TEST_CASE("CUDA opts in to more than 48 KiB of shared memory once, and names the limit beyond it") {
  with_fakes([] {
    program_on("cuda").run([](Scope& gpu) {
      const auto launch = [&](std::size_t words) {
        gpu.create_kernel("scratch", 1, 32).run(LocalBuffer<std::uint8_t>(3), LocalBuffer<Word>(words));
        gpu.wait();
      };
      launch(100);
      REQUIRE(parameter<Word>(0) == 0);
      REQUIRE(parameter<Word>(1) == 16);
      REQUIRE(machine().launches.back().shared_bytes >= 416);
      REQUIRE(calls_to("cuFuncSetAttribute") == 0);
      launch(20'000);
      launch(50'000);
      REQUIRE(machine().launches.back().shared_bytes >= 200'016);
      REQUIRE(calls_to("cuFuncSetAttribute") == 1);
      REQUIRE_THAT(error_of(ErrorCode::invalid_argument, [&] { launch(60'000); }), ContainsSubstring("232448"));
    });
  });
}

TEST_CASE("a group too large for its kernel, or a CUDA grid too tall, names the limit") {
  on_both([](const Program& program) {
    program.run([](Scope& gpu) {
      const auto out = gpu.create_buffer<Word>(1);
      const auto refusal = [&](Extent groups, Extent size) {
        return error_of(ErrorCode::invalid_argument, [&] { gpu.create_kernel("heavy", groups, size).run(out); });
      };
      REQUIRE_THAT(refusal(1, 256), ContainsSubstring("128"));
      if (gpu.device().backend_name() == "cuda") {
        REQUIRE_THAT(refusal({1, 65536}, 1), ContainsSubstring("in y") && ContainsSubstring("65535"));
        REQUIRE_THAT(refusal({1, 1, 65536}, 1), ContainsSubstring("in z") && ContainsSubstring("65535"));
      }
      gpu.create_kernel("heavy", cover(1000)).run(out);
      gpu.create_kernel("add", 1, 1024).run(0, nullptr, nullptr, nullptr);
    });
    REQUIRE(machine().launches.size() == 2);
  });
}

TEST_CASE("a wrong argument never reaches the driver") {
  on_both([](const Program& program) {
    program.run([](Scope& gpu) {
      const auto words = gpu.create_buffer<Word>(1);
      auto add = gpu.create_kernel("add", 1, 1);
      const std::size_t calls = machine().call_count;
      error_of(ErrorCode::invalid_argument, [&] { add.run(1, words, words, 8L); });
      error_of(ErrorCode::invalid_argument, [&] { add.run(1.5F, words, words, words); });
      error_of(ErrorCode::invalid_argument, [&] { add.run(1, words, words); });
      REQUIRE(machine().call_count == calls);
    });
  });
}

TEST_CASE("the thread's CUDA context is left as it was found, and a thread with none can destroy everything") {
  with_fakes([] {
    machine().cuda_gpus.push_back({.uuid = 2, .bus = 2});
    Program program = program_on("cuda");
    REQUIRE(current_context() == nullptr);
    void* users = nullptr;
    call_cuda("cuDevicePrimaryCtxRetain", &users, 1);
    call_cuda("cuCtxPushCurrent_v2", users);
    auto kept = program.run([&](Scope& gpu) {
      REQUIRE(current_context() != users);
      call_cuda("cuCtxPushCurrent_v2", users);
      auto image = gpu.create_image<Word>({2, 2});
      const auto buffer = gpu.create_buffer_from_slice(pattern(4));
      Graph graph = gpu.record([&] { gpu.fill(buffer, 1); });
      REQUIRE(gpu.read_buffer(buffer) == pattern(4));
      REQUIRE(current_context() == users);
      call_cuda("cuCtxPopCurrent_v2", &users);
      return std::tuple(std::move(image), std::move(graph), HostBuffer<Word>(gpu.device(), 4));
    });
    error_of(ErrorCode::kernel_not_found,
             [&] { program.run([](Scope& gpu) { gpu.create_kernel("no", 1, 1).run(); }); });
    REQUIRE(adds(program));
    REQUIRE(current_context() == users);
    std::thread([&] {
      const Device device = program.device();
      kept = {};
      program = {};
      device.trim();
    }).join();
    for (const char* kind : {"memory", "module", "image", "graph"}) REQUIRE(live_objects()[kind] == 0);
  });
}

TEST_CASE("a kernel's fault is device_lost from then on, and destructors stay quiet") {
  on_both([](const Program& program) {
    const auto kept = program.run([](Scope& gpu) { return gpu.create_buffer<Word>(1); });
    const HostBuffer<Word> pinned(program.device(), 1);
    auto earlier = program.run_async([](Scope& gpu) { (void)gpu.create_buffer<Word>(1, 1); });
    error_of(ErrorCode::device_lost,
             [&] { program.run([&](Scope& gpu) { gpu.create_kernel("crash", 1, 1).run(kept); }); });
    REQUIRE(earlier.ready());
    error_of(ErrorCode::device_lost, [&] { earlier.get(); });
    const std::size_t calls = machine().call_count;
    REQUIRE_THAT(error_of(ErrorCode::device_lost, [&] { program.run([](Scope&) {}); }),
                 ContainsSubstring("lost earlier"));
    error_of(ErrorCode::device_lost, [&] { (void)Program::from_source(program.device(), add_source); });
    REQUIRE(machine().call_count == calls);
  });
}

TEST_CASE("a child of fork gets a clear error and makes no driver call") {
  on_both([](const Program& program) {
    auto buffer = program.run([](Scope& gpu) { return gpu.create_buffer<Word>(1); });
    in_child([&] {
      const std::size_t calls = machine().call_count;
      REQUIRE_THAT(error_of(ErrorCode::device_lost, [&] { adds(program); }), ContainsSubstring("fork"));
      error_of(ErrorCode::device_lost, [] { Device::best(); });
      buffer = {};
      REQUIRE(machine().call_count == calls);
    });
    REQUIRE(adds(program));
  });
}

TEST_CASE("host data may change once an upload returns, at sizes around each way of moving it") {
  on_both([](const Program& program) {
    program.run([](Scope& gpu) {
      for (const std::size_t bytes : {std::size_t{4}, mebibyte / 4, mebibyte / 4 + 4, 9 * mebibyte + 4, mebibyte}) {
        INFO(bytes);
        Words data = pattern(bytes / 4, 7);
        std::vector<Buffer<Word>> copies;
        while (copies.size() < (bytes < mebibyte ? 6 : 1)) copies.push_back(gpu.create_buffer_from_slice(data));
        const Words expected = std::exchange(data, {});
        for (const Buffer<Word>& copy : copies) REQUIRE((gpu.read_buffer(copy) == expected));
      }
    });
  });
}

TEST_CASE("a large transfer is staged through less than 64 MiB, and a short program pins next to nothing") {
  on_both([](const Program& program) {
    REQUIRE(adds(program, mebibyte / 4));
    REQUIRE(machine().pinned_bytes <= mebibyte);
    program.run([](Scope& gpu) {
      Words data(20 * mebibyte);
      const auto buffer = gpu.create_buffer<Word>(data.size());
      machine().pageable_bytes = 0;
      gpu.write_from_buffer(buffer, data);
      gpu.read_into_buffer(buffer, data);
    });
    REQUIRE(machine().pageable_bytes == 0);
    REQUIRE(machine().pinned_bytes < 64 * mebibyte);
  });
}

TEST_CASE("a later run waits for an asynchronous one only where one of them writes what the other uses") {
  on_both([](const Program& program) {
    const auto filled = [&](Word value) {
      return program.run([&](Scope& gpu) { return gpu.create_buffer<Word>(4, value); });
    };
    const auto read = [&](const Slice<Word>& words) {
      return program.run([&](Scope& gpu) { return gpu.read_buffer(words)[0]; });
    };
    const auto input = filled(2);
    const auto sum = filled(0);
    const auto add = [&](Scope& gpu) { gpu.create_kernel("add", 1, 4).run(4, input, input, sum); };
    auto first = program.run_async(add);
    REQUIRE(read(input) == 2);
    REQUIRE_FALSE(first.ready());
    REQUIRE(read(sum) == 4);
    REQUIRE(first.ready());
    auto second = program.run_async(add);
    program.run([&](Scope& gpu) { gpu.fill(input, 100); });
    second.get();
    REQUIRE(read(sum) == 4);
  });
}

TEST_CASE("what queued work uses is neither freed nor lent out before it has run") {
  on_both([](const Program& program) {
    const HostBuffer<Word> out(program.device(), 4);
    auto pending = program_on(program.device().backend_name()).run_async([&](Scope& gpu) {
      const HostBuffer<Word> in(gpu.device(), 4);
      std::fill(in.begin(), in.end(), 21);
      const auto buffer = gpu.create_buffer<Word>(4);
      gpu.write_async(buffer, in);
      gpu.create_kernel("add", 1, 4).run(4, buffer, buffer, buffer);
      gpu.read_async(buffer, out);
    });
    const auto other = program.run([](Scope& gpu) { return gpu.create_buffer<Word>(4, 9); });
    program.device().trim();
    REQUIRE(machine().launches.empty());
    pending.get();
    REQUIRE(out[3] == 42);
    REQUIRE(program.run([&](Scope& gpu) { return gpu.read_buffer(other); }) == Words(4, 9));
  });
}

TEST_CASE("a recording is one CUDA graph, or on an old driver its commands again") {
  const std::string driver = GENERATE("current", "old");
  in_child([&] {
    install(driver);
    program_on("cuda").run([](Scope& gpu) {
      const auto total = gpu.create_buffer<Word>(4, 0);
      const Graph graph = gpu.record([&] {
        const auto step = gpu.create_buffer<Word>(4, 5);
        for (int i = 0; i < 2; ++i) gpu.create_kernel("add", 1, 4).run(4, total, step, total);
      });
      REQUIRE(gpu.read_buffer(total) == Words(4, 0));
      gpu.device().trim();
      for (int i = 0; i < 3; ++i) gpu.replay(graph);
      REQUIRE(gpu.read_buffer(total) == Words(4, 30));
    });
    REQUIRE(calls_to("cuGraphLaunch") == (driver == "old" ? 0 : 3));
    REQUIRE(calls_to("cuLaunchKernel") == (driver == "old" ? 6 : 0));
    REQUIRE(calls_to("cuGraphAddDependencies") == (driver == "old" ? 0 : 1));
  });
}

TEST_CASE("an OpenCL kernel is given a buffer again only if it has held something else meanwhile") {
  with_fakes([] {
    program_on("opencl").run([](Scope& gpu) {
      const auto step = gpu.create_buffer<Word>(4, 5);
      const auto total = gpu.create_buffer<Word>(2048, 0);
      const auto arguments_set = [&](const Slice<Word>& sum) {
        const std::size_t before = calls_to("clSetKernelArg");
        gpu.create_kernel("add", 1, 4).run(4, sum, step, sum);
        return calls_to("clSetKernelArg") - before;
      };
      REQUIRE(arguments_set(total) == 4);
      REQUIRE(arguments_set(total) == 1);
      REQUIRE(arguments_set(total.slice(1024, 4)) == 3);
      REQUIRE(arguments_set(total) == 3);
      REQUIRE(gpu.read_buffer(total.slice(0, 4)) == Words(4, 15));
      REQUIRE(gpu.read_buffer(total.slice(1024, 4)) == Words(4, 5));
    });
  });
}

TEST_CASE("PoCL 7 gets no sub-buffer, and is told to declare the image functions") {
  const std::string release = GENERATE("6.0", "7.1", "10.0");
  with_fakes([&] {
    machine().platforms = {{.devices = {cpu}, .version = "OpenCL 3.0 PoCL " + release + "  Linux"}};
    program_on("opencl").run([](Scope& gpu) {
      const auto all = gpu.create_buffer<Word>(2048, 3);
      gpu.create_kernel("add", 1, 4).run(4, all.slice(0, 4), all.slice(0, 4), all.slice(1024, 4));
      REQUIRE(gpu.read_buffer(all.slice(1023, 6)) == Words{3, 6, 6, 6, 6, 3});
    });
    REQUIRE((calls_to("clCreateSubBuffer") == 0) == (release != "6.0"));
    REQUIRE((machine().opencl_flags.find("__opencl_c_images") != std::string::npos) == (release != "6.0"));
  });
}

TEST_CASE("a kernel starts early only straight after another, and where the driver and the GPU allow") {
  const std::string driver = GENERATE("current", "old");
  const int architecture = GENERATE(86, 90);
  in_child([&] {
    install(driver);
    machine().cuda_gpus[0].architecture = architecture;
    program_on("cuda").run([](Scope& gpu) {
      const auto total = gpu.create_buffer<Word>(4, 0);
      const auto step = gpu.create_buffer<Word>(4, 5);
      for (int i = 0; i < 3; ++i) gpu.create_kernel("add", 1, 4).run(4, total, step, total);
      gpu.fill(step, 1);
      gpu.create_kernel("add", 1, 4).run(4, total, step, total);
      REQUIRE(gpu.read_buffer(total) == Words(4, 16));
    });
    REQUIRE(calls_to("cuLaunchKernelEx") == (driver == "current" && architecture == 90 ? 2 : 0));
  });
}

TEST_CASE("no kernel starts early in a run whose stream the user has") {
  with_fakes([] {
    const Program program = program_on("cuda");
    for (const bool exposed : {true, false}) {
      program.run([&](Scope& gpu) {
        const auto total = gpu.create_buffer<Word>(4, 0);
        for (int i = 0; i < 3; ++i) {
          gpu.create_kernel("add", 1, 4).run(4, total, total, total);
          if (exposed && i == 0) static_cast<void>(Cuda::native_handle(gpu));
        }
      });
      REQUIRE(calls_to("cuLaunchKernelEx") == (exposed ? 0 : 2));
    }
  });
}

TEST_CASE("a copy between two CUDA devices is the driver's, and follows the work on both") {
  with_fakes([] {
    machine().cuda_gpus.push_back({.uuid = 2, .bus = 2});
    const std::vector<Device> all = Device::all();
    auto far_away = all[1].run([](Scope& gpu) { return gpu.create_buffer<Word>(4); });
    const auto filling = all[1].run_async([&](Scope& gpu) { gpu.fill(far_away, 3); });
    all[0].run([&](Scope& gpu) {
      const auto here = gpu.create_buffer<Word>(4, 1);
      gpu.copy(far_away.slice(0, 2), here.slice(1, 2));
      gpu.copy(here, far_away);
    });
    REQUIRE(all[1].run([&](Scope& gpu) { return gpu.read_buffer(far_away); }) == Words{1, 3, 3, 1});
    REQUIRE(calls_to("cuMemcpyPeerAsync") == 2);
    REQUIRE(all[1].free_memory() == Hardware().memory - machine().device_bytes);
  });
}

TEST_CASE("a short slice at the start of a long buffer suits a constant parameter") {
  with_fakes([] {
    Program::from_source(device_on("opencl"), look_up_source).run([](Scope& gpu) {
      const auto table = gpu.create_buffer<Word>(100'000, 7);
      const auto out = gpu.create_buffer<Word>(1);
      gpu.create_kernel("look_up", 1, 1).run(out, out);
      REQUIRE(calls_to("clCreateSubBuffer") == 0);
      gpu.create_kernel("look_up", 1, 1).run(table.slice(0, 4), out);
      REQUIRE(gpu.read_buffer(out)[0] == 7);
    });
  });
}

TEST_CASE("a lack of resources at a wait loses only NVIDIA's device") {
  const bool nvidia = GENERATE(true, false);
  with_fakes([&] {
    machine().platforms[0].devices[0].nvidia = nvidia;
    machine().failure = Failure::out_of_resources;
    const Program program = program_on("opencl");
    error_of(nvidia ? ErrorCode::device_lost : ErrorCode::out_of_memory, [&] {
      program.run([](Scope& gpu) {
        auto kept = gpu.create_buffer<Word>(4, 1);
        machine().failing_call = machine().call_count + 1;
        return kept;
      });
    });
    if (!nvidia) REQUIRE(adds(program));
  });
}

TEST_CASE("images of each kind of pixel make the round trip, and a CUDA kernel gets their shape") {
  on_both([](const Program& program) {
    program.run([](Scope& gpu) {
      const auto round_trip = [&]<class T>(T /*pixel*/, Extent size) {
        const auto image = gpu.create_image<T>(size);
        const Words words = pattern(image.size() * sizeof(T) / 4, 0x01020305);
        gpu.copy(gpu.create_buffer_from_slice(words).template as<T>(), image);
        REQUIRE(std::memcmp(gpu.read_image(image).data(), words.data(), words.size() * 4) == 0);
      };
      round_trip(std::int16_t{}, {6, 3});
      round_trip(Vector<Normalized<std::uint8_t>, 4>{}, {5, 3, 2});
      round_trip(Vector<float, 2>{}, {3, 1, 1});
      const auto image = gpu.create_image<Word>({5, 3});
      const auto out = gpu.create_buffer<Word>(1);
      gpu.write_image(image, pattern(15, 77));
      gpu.create_kernel("first_pixel", 1, 1).run(image, Sampler{.addressing = Addressing::clamp}, out);
      REQUIRE(gpu.read_buffer(out)[0] == 77);
    });
    if (program.device().backend_name() != "cuda") return;
    const auto image = parameter<detail::abi::ImageArgument>(0);
    REQUIRE(std::array{image.width, image.height, image.depth, image.channels} == std::array{5, 3, 1, 1});
    REQUIRE(parameter<Word>(1) == 2 * detail::abi::sampler_addressing_step + detail::abi::sampler_nearest);
  });
}

TEST_CASE("a buffer of 5 GiB, more than a quarter of memory, works past its 4 GiB mark") {
  on_both([](const Program& program) {
    program.run([](Scope& gpu) {
      const auto large = gpu.create_buffer<Word>(5 * gibibyte / 4);
      gpu.write_from_buffer(large, Words{1, 2});
      gpu.write_from_buffer(large, Words{10, 20}, gibibyte);
      const auto last = large.slice(large.size() - 2, 2);
      gpu.create_kernel("add", 1, 2).run(2, large.slice(0, 2), large.slice(gibibyte, 2), last);
      REQUIRE(gpu.read_buffer(last) == Words{11, 22});
    });
  });
}

TEST_CASE("a shortage of memory shows at creation, with the sizes, after the pool has given everything back") {
  on_both([](const Program& program) {
    machine().memory_used_by_others = 6 * gibibyte;
    program.run([](Scope& gpu) {
      const auto refusal = [&](std::size_t bytes) {
        return error_of(ErrorCode::out_of_memory, [&] { (void)gpu.create_buffer<std::byte>(bytes); });
      };
      REQUIRE_THAT(refusal(256 * gibibyte), ContainsSubstring("274877906944") && ContainsSubstring("8589934592"));
      REQUIRE_THAT(refusal(3 * gibibyte), ContainsSubstring("3221225472") && ContainsSubstring("8589934592"));
      gpu.fill(gpu.create_buffer<Word>(gibibyte / 4).slice(0, 1), 1);
      REQUIRE(gpu.create_buffer<std::byte>(2 * gibibyte - 4).size() == 2 * gibibyte - 4);
    });
    REQUIRE(adds(program));
  });
}

TEST_CASE("threads that launch one kernel never mix their arguments") {
  on_both([](const Program& program) {
    std::array<std::size_t, 4> right{};
    std::vector<std::thread> threads;
    for (std::size_t i = 0; i < right.size(); ++i) {
      threads.emplace_back([&, i] {
        for (int job = 0; job < 100; ++job) right[i] += adds(program, 10 + i) ? 1U : 0U;
      });
    }
    for (std::thread& thread : threads) thread.join();
    REQUIRE(right == std::array<std::size_t, 4>{100, 100, 100, 100});
  });
}
