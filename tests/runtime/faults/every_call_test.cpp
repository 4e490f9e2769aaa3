// Fails the first, second, ... last driver call of each part of a whole job, each in a process of its own.

#include <gputools/detail/runtime/memory/stager.hpp>

#include <sched.h>

#include <algorithm>
#include <optional>

#include "support/fakes/child.hpp"
#include "support/shell.hpp"

using namespace fakes;
using namespace gputools;

namespace {

using Word = std::uint32_t;
using Bytes = std::vector<std::byte>;

const std::string source = std::string(add_source) + other_sources;

/// What the processes of one sweep tell their parent.
struct Tally {
  bool reached_the_end;
  std::size_t errors;
  std::size_t streams;
  std::size_t events;
  std::size_t pinned;
  std::size_t binary_size;
  std::array<std::byte, 8192> binary;
};

/// Returns whether its result is right.
using Job = std::function<bool(const Program&)>;

using Preparation = std::function<void(const Program&)>;

template <class F>
Job in_a_run(F body) {
  return [body](const Program& program) { return program.run(body); };
}

bool finds_the_device(const Program& /*none*/) {
  const Device best = Device::best();
  return Device::all() == std::vector{best} && best.name() == Hardware().name && best.memory() == Hardware().memory &&
         best.uuid() && best.pci_id() == PciId{0, 0x3B} && best.compute_capability() == ComputeCapability{9, 0};
}

bool builds(const Program& /*none*/) { return adds(Program::from_source(Device::best(), add_source)); }

bool loads(const Program& program) {
  if (!adds(Program::from_binary(program.device(), program.binary()))) return false;
  const std::string ptx = ".version 7.0\n.target sm_75\n.entry heavy(.param .u64 out) { ret; }";
  return program.device().backend_name() != "cuda" ||
         Program::from_binary(program.device(), ptx).kernel_names() == std::vector<std::string>{"heavy"};
}

const Words large = pattern((512 << 10) / sizeof(Word));

/// Staging starts once a process has moved enough. This stops just short, so that the job itself pins the memory.
void approach_staging(const Program& program) {
  program.run([](Scope& gpu) {
    const auto buffer = gpu.create_buffer<Word>(large.size());
    for (std::size_t left = detail::bytes_before_staging / sizeof(Word); left > large.size(); left -= large.size()) {
      gpu.write_from_buffer(buffer, large);
    }
  });
}

bool stages(Scope& gpu) { return gpu.read_buffer(gpu.create_buffer_from_slice(large)) == large; }

bool fills_and_slices(Scope& gpu) {
  const auto words = gpu.create_buffer<Word>(512, 0x01020304);
  gpu.fill(words.slice(0, 6).as<std::array<Word, 3>>(), {1, 2, 3});
  gpu.fill(words.slice(6, 1), 0x00070007);
  gpu.fill(words.slice(7, 1), 0);
  gpu.copy(words.slice(0, 8), words.slice(128, 8));
  gpu.create_kernel("add", 1, 8).run(8, words.slice(0, 8), words.slice(128, 8), words.slice(301, 8));
  gpu.create_kernel("scratch", 1, 8)
      .run(LocalBuffer<std::uint8_t>(1), LocalBuffer<Word>(gpu.device().limits().local_memory / 8));
  return gpu.read_buffer(words.slice(301, 9)) == Words{2, 4, 6, 2, 4, 6, 0x000E000E, 0, 0x01020304};
}

bool overlaps(const Program& program) {
  const HostBuffer<Word> host(program.device(), 8);
  std::fill(host.begin(), host.end(), 3);
  Buffer<Word> words;
  auto first = program.run_async([&](Scope& gpu) {
    words = gpu.create_buffer<Word>(4);
    gpu.write_async(words, host.slice(0, 4));
  });
  auto second = program.run_async([&](Scope& gpu) {
    gpu.create_kernel("add", 1, 4).run(4, words, words, words);
    gpu.read_async(words, host.slice(4, 4));
  });
  static_cast<void>(second.ready());
  second.get();
  first.get();
  return host[7] == 6;
}

bool replays(Scope& gpu) {
  const auto words = gpu.create_buffer<Word>(4, 1);
  const Graph graph = gpu.record([&] { gpu.create_kernel("add", 1, 4).run(4, words, words, words); });
  gpu.replay(graph);
  return gpu.time([&] { gpu.replay(graph); }).count() > 0 && gpu.read_buffer(words) == Words(4, 4);
}

bool samples(Scope& gpu) {
  const auto image = gpu.create_image<Word>({3, 2});
  const auto out = gpu.create_buffer<Word>(1);
  gpu.write_image(image, pattern(6, 9));
  gpu.create_kernel("first_pixel", 1, 1).run(image, Sampler{}, out);
  return gpu.read_buffer(out)[0] == 9 && gpu.read_image(image) == pattern(6, 9);
}

/// Staging makes more calls with more threads.
void use_two_cpus() {
  cpu_set_t cpus;
  REQUIRE(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
  for (std::size_t one = 0; CPU_COUNT(&cpus) > 2; ++one) CPU_CLR(one, &cpus);
  REQUIRE(sched_setaffinity(0, sizeof cpus, &cpus) == 0);
}

/// The code of the Error that `job` throws. If it throws none, its result must be right.
std::optional<ErrorCode> attempt(const Job& job, const Program& program) {
  bool right = false;
  try {
    right = job(program);
  } catch (const Error& error) {
    UNSCOPED_INFO(error.what());
    return error.code();
  }
  INFO("the call that failed: " << machine().failed_call);
  REQUIRE(right);
  return std::nullopt;
}

/// Queues, events, pinned memory, samplers and the context are kept for later runs. Nothing else may be.
void require_no_leak(Tally& tally, bool is_reference) {
  auto live = live_objects();
  for (const auto& [kind, most] : {std::pair("queue", &tally.streams), std::pair("event", &tally.events),
                                   std::pair("pinned memory", &tally.pinned)}) {
    INFO(kind);
    if (is_reference) *most = live[kind];
    REQUIRE(live[kind] <= *most);
    live.erase(kind);
  }
  for (const auto& [kind, count] : live) {
    INFO(kind);
    REQUIRE(count <= (kind == "context" || kind == "sampler" ? 1U : 0U));
  }
}

/// Runs `job` with its call number `call` failing, or none if that is 0; and then again.
void try_once(const Job& job, bool needs_program, const Preparation& prepare, std::size_t call, Tally& tally) {
  Program program;
  if (needs_program) program = Program::from_binary(Device::best(), std::span(tally.binary).first(tally.binary_size));
  if (prepare) prepare(program);
  machine().failing_call = call == 0 ? 0 : machine().call_count + call;
  tally.errors += attempt(job, program) ? 1U : 0U;
  machine().failing_call = 0;
  tally.reached_the_end = call != 0 && machine().failed_call.empty();
  INFO("the call that failed: " << machine().failed_call);
  const std::optional<ErrorCode> next = attempt(job, program);
  REQUIRE((!next || (machine().lost && next == ErrorCode::device_lost)));
  program = {};
  Device::best().trim();
  require_no_leak(tally, call == 0);
}

/// Gives the fewest blocks of pinned memory that a back end kept after the job.
std::size_t sweep(const Job& job, bool needs_program = true, const Preparation& prepare = {}) {
  std::size_t pinned = SIZE_MAX;
  for (const char* backend : {"cuda", "opencl"}) {
    const auto tally = shared<Tally>();
    with_fakes([&] {
      const Bytes binary = Program::from_source(device_on(backend), source).binary();
      tally->binary_size = binary.size();
      REQUIRE(binary.size() <= tally->binary.size());
      std::copy(binary.begin(), binary.end(), tally->binary.begin());
    });
    for (const Failure failure : {Failure::error, Failure::out_of_memory, Failure::device_lost}) {
      tally->reached_the_end = false;
      tally->errors = 0;
      for (std::size_t call = 0; !tally->reached_the_end; ++call) {
        INFO(backend << ", failure " << static_cast<int>(failure) << ", call " << call);
        with_fakes([&] {
          use_two_cpus();
          set("GPUTOOLS_BACKEND", backend);
          machine().failure = failure;
          try_once(job, needs_program, prepare, call, *tally);
        });
        REQUIRE((call != 0 || tally->errors == 0));
      }
      REQUIRE(tally->errors > 0);
    }
    pinned = std::min(pinned, tally->pinned);
  }
  return pinned;
}

}  // namespace

TEST_CASE("every driver call of finding a device can fail") { sweep(finds_the_device, false); }

TEST_CASE("every driver call of opening a device, building, caching and a small job can fail") {
  const support::Shell shell;
  sweep(builds, false, [&](const Program& /*none*/) {
    std::filesystem::remove_all(shell.folder());
    configure({.cache_dir = shell.folder(), .cache_size = 1 << 20});
    Device::best();
  });
}

TEST_CASE("every driver call of loading a binary can fail") { sweep(loads); }
TEST_CASE("every driver call of a staged transfer can fail") {
  REQUIRE(sweep(in_a_run(stages), true, approach_staging) >= 2);
}
TEST_CASE("every driver call of fills, copies, slices and local memory can fail") { sweep(in_a_run(fills_and_slices)); }
TEST_CASE("every driver call of asynchronous runs can fail") { sweep(overlaps); }
TEST_CASE("every driver call of recording, replaying and timing can fail") { sweep(in_a_run(replays)); }
TEST_CASE("every driver call of using an image can fail") { sweep(in_a_run(samples)); }
