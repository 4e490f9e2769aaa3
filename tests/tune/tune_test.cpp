#include <gputools/algorithm.hpp>
#include <gputools/tune.hpp>

#include <cmath>
#include <limits>
#include <set>

#include "support/devices.hpp"
#include "support/shell.hpp"

namespace {

using namespace gputools;
using Floats = std::vector<float>;

// WAY 0 is slow, 1 is quick, 2 is quick and one integer off, and 3 does not build.
constexpr auto source = R"(
#include "unit.h"
#if WAY == 3
#error no such way
#endif
kernel void work(global uint* counts, global float* reals, float error) {
  const size_t i = get_global_id(0);
  float x = reals[i];
  for (int round = 0; round < (WAY == 0 ? 300000 : 1); ++round) x = x * 0.5f + 1;
  counts[i] += UNIT + (x != x) + (WAY == 2 && i == 5);
  reals[i] = reals[i] * 100 + error;
})";

/// A cache of its own, and the header that the source includes.
struct Folder : support::Shell {
  Folder() {
    write("unit.h", std::string_view("#define UNIT 1\n"));
    configure({.cache_dir = folder() / "cache"});
  }
  Folder(const Folder&) = delete;
  ~Folder() { configure({}); }

  [[nodiscard]] TuneOptions options() const { return {.build = {.include_dirs = {folder()}}}; }
};

struct Job {
  explicit Job(const Device& on) : device(on) {
    device.run([&](Scope& gpu) {
      counts = gpu.create_buffer<unsigned>(8, 7);
      reals = gpu.create_buffer<float>(8, 1);
    });
  }

  void launch(Scope& gpu, float error = 0) const { gpu.create_kernel("work", exactly(8)).run(counts, reals, error); }

  void check_untouched() const {
    device.run([&](Scope& gpu) {
      CHECK(gpu.read_buffer(counts) == std::vector<unsigned>(8, 7));
      CHECK(gpu.read_buffer(reals) == Floats(8, 1));
    });
  }

  Device device;
  Buffer<unsigned> counts;
  Buffer<float> reals;
};

/// Tunes with one program, so that only `closure` tells the choices of K apart. Returns each trial's reason.
std::vector<std::string> reasons(const Device& device, std::int64_t choices,
                                 const std::function<void(Scope&, std::int64_t)>& closure) {
  TuneParameter k{"K", {}};
  for (std::int64_t i = 0; i < choices; ++i) k.values.push_back(i);
  const Folder folder;
  const Tuned tuned = tune(device, "kernel void set(global float* out, float value) { out[get_global_id(0)] = value; }",
                           {k}, [&](Scope& gpu, const Choice& choice) { closure(gpu, choice["K"]); });
  std::vector<std::string> found;
  for (const Trial& trial : tuned.trials) {
    CHECK(trial.time.has_value() == trial.reason.empty());
    found.push_back(trial.reason);
  }
  return found;
}

void set(Scope& gpu, const Slice<float>& out, float value) {
  gpu.create_kernel("set", exactly(out.size())).run(out, value);
}

std::string refusal(const std::vector<TuneParameter>& parameters, const TuneOptions& options = {}) {
  try {
    static_cast<void>(tune(
        Device::best(), "", parameters, [](Scope&, const Choice&) {}, options));
  } catch (const Error& error) {
    return to_string(error.code()) + (": " + std::string(error.what()));
  }
  return {};
}

}  // namespace

TEST_CASE("tune picks the quick choice, drops the wrong ones with their reasons, and remembers") {
  for (const Device& device : support::every_device()) {
    INFO(support::describe(device));
    const Folder folder;
    const Job job(device);
    std::size_t calls = 0;
    std::vector<std::size_t> progress;
    TuneOptions options = folder.options();
    options.progress = [&](const TuneProgress& now) { progress.push_back(now.done * 10 + now.planned); };
    const auto run = [&] {
      return tune(
          device, source, {{"WAY", {0, 2, 3, 1}}}, [&](Scope& gpu, const Choice&) { job.launch(gpu), ++calls; },
          options);
    };

    const Tuned tuned = run();
    CHECK(tuned.choice.to_string() == "WAY=1");
    CHECK(!tuned.from_cache);
    REQUIRE(tuned.trials.size() == 4);
    CHECK(tuned.trials[3].time == tuned.time);
    CHECK(tuned.trials[1].reason == "in the argument \"counts\", element 5 differs from the reference's");
    CHECK_THAT(tuned.trials[2].reason, ContainsSubstring("no such way"));
    CHECK(progress == std::vector<std::size_t>{14, 24, 34, 44});
    job.check_untouched();

    calls = 0;
    const Tuned again = run();
    CHECK((again.from_cache && calls == 0 && again.choice == tuned.choice && again.time == tuned.time));
    again.program.run([&](Scope& gpu) {
      job.launch(gpu);
      CHECK(gpu.read_buffer(job.counts) == std::vector<unsigned>(8, 8));
    });

    options.max_trials = 1;
    CHECK(run().choice["WAY"] == 0);
    CHECK(run().from_cache);
    options.key = "another size";
    CHECK(!run().from_cache);
    folder.write("unit.h", std::string_view("#define UNIT 2\n"));
    CHECK(!run().from_cache);
  }
}

TEST_CASE("floating-point results may differ by a share of the buffer's largest value") {
  for (const Device& device : support::every_device()) {
    const auto out = device.run([](Scope& gpu) { return gpu.create_buffer<float>(64, 1000); });
    const Floats values{1, 1.09F, 1.2F, std::numeric_limits<float>::quiet_NaN()};
    const auto found = reasons(device, 4, [&](Scope& gpu, std::int64_t k) {
      const auto scratch = gpu.create_buffer<float>(static_cast<std::size_t>(100 + k));  // Not compared.
      set(gpu, scratch, 1000);
      set(gpu, scratch.slice(0, 1), values[static_cast<std::size_t>(k)]);
      set(gpu, out, 1000);
      gpu.copy(scratch.slice(0, 1), out.slice(3, 1));
    });
    CHECK(found[1].empty());
    CHECK_THAT(found[2], ContainsSubstring("element 3 is 1.20000005 where the reference has 1"));
    CHECK_THAT(found[3], ContainsSubstring("element 3 is nan"));
  }
}

TEST_CASE("every way to write a buffer or an image is seen, compared and undone") {
  for (const Device& device : support::every_device()) {
    Buffer<float> used, spare;
    Image<float> image;
    Graph graph;
    device.run([&](Scope& gpu) {
      used = gpu.create_buffer<float>(4, 1);
      spare = gpu.create_buffer<float>(4, 2);
      image = gpu.create_image<float>({2, 2});
      gpu.write_image(image, Floats(4, 3));
      graph = gpu.record([&] { gpu.fill(spare, 9); });
    });
    const auto found = reasons(device, 7, [&](Scope& gpu, std::int64_t k) {
      if (k != 1) set(gpu, used, 5);
      if (k == 2) gpu.replay(graph);
      if (k == 3) gpu.write_image(image, Floats(4, 9));
      if (k == 4) device.run_async([&](Scope& other) { other.write_from_buffer(spare, Floats{9}); }).get();
      if (k == 5) gpu.create_kernel("set", 1, 1 << 20).run(used, 5);
    });
    for (std::size_t k = 1; k < 5; ++k) CHECK_THAT(found[k], ContainsSubstring("reference"));
    CHECK_THAT(found[5], ContainsSubstring("too large"));
    CHECK(found[6].empty());
    device.run([&](Scope& gpu) {
      CHECK(gpu.read_buffer(used) == Floats(4, 1));
      CHECK(gpu.read_buffer(spare) == Floats(4, 2));
      CHECK(gpu.read_image(image) == Floats(4, 3));
    });
  }
}

TEST_CASE("the state that the algorithms keep between calls is neither compared nor put back") {
  for (const Device& device : support::every_device()) {
    const auto totals = device.run([](Scope& gpu) { return gpu.create_buffer<int>(60'000, 1); });
    const auto scan = [&](Scope& gpu, std::int64_t = 0) { inclusive_scan(gpu, totals, totals); };
    device.run(scan);
    CHECK(reasons(device, 2, scan) == std::vector<std::string>(2));
    device.run(scan);
    CHECK(device.run([&](Scope& gpu) { return gpu.read_buffer(totals)[59'999]; }) == 30'000 * 60'001);
  }
}

TEST_CASE("a failing reference, the user's own exception and a lost device end the tuning") {
  const Job job(Device::best());
  const auto failing = [&](std::int64_t at, const std::function<void()>& fail) {
    return reasons(job.device, 2, [&](Scope& gpu, std::int64_t k) {
      gpu.fill(job.reals, 4);
      if (k == at) fail();
    });
  };
  CHECK_THROWS_WITH(failing(0,
                            [] {
                              static_cast<void>(Choice({{"K", 0}})["TILE"]);
                            }),
                    "there is no parameter \"TILE\" in the choice K=0");
  CHECK_THROWS_AS(failing(1, [] { throw std::logic_error("mine"); }), std::logic_error);
  job.check_untouched();
  CHECK_THROWS_WITH(failing(1, [] { throw Error(ErrorCode::device_lost, "a fault"); }),
                    "tune: the choice K=1 lost the device: a fault");
}

TEST_CASE("the first allowed choice is the reference, and only it runs when the time is up") {
  const Folder folder;
  const Tuned tuned =
      tune(Device::best(), "kernel void k() {}", {{"A", {4, 2}}, {"B", {1, 2, 3}}}, [](Scope&, const Choice&) {},
           {.constraint = [](const Choice& c) { return c["A"] == c["B"] || c["B"] == 3; },
            .max_time = std::chrono::seconds(0)});
  REQUIRE(tuned.trials.size() == 1);
  CHECK(tuned.choice == Choice({{"A", 4}, {"B", 3}}));
}

TEST_CASE("a space or an option that makes no sense is refused before anything is built") {
  const std::vector<std::int64_t> eight{1, 2, 3, 4, 5, 6, 7, 8};
  CHECK(refusal({{"A", {}}}) == "invalid_argument: tune: \"A\" has no values");
  CHECK_THAT(refusal({{"A", {1, 1}}}), ContainsSubstring("has a value twice"));
  CHECK_THAT(refusal({{"A", {1}}}, {.build = {.defines = {{"A", 2}}}}), ContainsSubstring("is defined twice"));
  CHECK_THAT(
      refusal({{"A", eight}, {"B", eight}, {"C", eight}, {"D", eight}, {"E", eight}, {"F", eight}, {"G", eight}}),
      ContainsSubstring("more than 1048576 choices"));
  CHECK_THAT(refusal({{"A", eight}}, {.constraint = [](const Choice&) { return false; }}),
             ContainsSubstring("none of the 8"));
  CHECK_THAT(refusal({}, {.max_trials = 0}), ContainsSubstring("at least 1"));
  CHECK_THAT(refusal({}, {.tolerance = -1}), ContainsSubstring("at least 0, got -1"));
}

TEST_CASE("the search finds the peak of a large space with a tenth of the trials, and tries nothing twice") {
  using namespace detail::tuning;
  const std::vector<std::int64_t> values{5, 0, 1, 2, 3, 4, 6, 7};
  const std::vector<TuneParameter> parameters{{"X", values}, {"Y", values}, {"Z", values}};
  const Space space(parameters, {.constraint = [](const Choice& c) { return c["X"] != c["Y"]; }});
  Search search(space.axes, space.allowed, 45, GENERATE(0U, 1U, 2U));
  std::set<Point> tried;
  std::int64_t nearest = 100;
  for (std::vector<Point> points; !(points = search.next(8)).empty();) {
    for (const Point point : points) {
      const Choice c = space.choice_at(point);
      REQUIRE((tried.insert(point).second && c["X"] != c["Y"]));
      const std::int64_t distance = std::abs(c["X"] - 2) + std::abs(c["Y"] - 6) + std::abs(c["Z"] - c["X"] - 1);
      nearest = std::min(nearest, distance);
      search.report(point, c["Z"] == 7 ? 0 : 1 / (4 + static_cast<double>(distance)));
    }
  }
  CHECK(tried.size() == 45);
  CHECK(nearest == 0);
}
