// What OpenCL C 2.0 adds for single items: C11's atomics, address spaces and linear ids.

#include <algorithm>
#include <bit>
#include <embedded/atomics_cl.hpp>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

using gputools::Half;
using gputools::Scope;

constexpr int items = 4 * 64;
constexpr int sum = items * (items + 1) / 2;

void on_each_device(const std::function<void(Scope&, const gputools::Program&)>& test) {
  static const std::vector<gputools::Program> programs =
      build_everywhere(std::string(embedded::atomics_cl.text), {.version = "CL3.0"});
  for (const gputools::Program& program : programs) {
    INFO(where(program));
    program.run([&](Scope& gpu) { test(gpu, program); });
  }
}

}  // namespace

TEST_CASE("C11's atomics lose no update, and order the stores before them") {
  on_each_device([](Scope& gpu, const gputools::Program&) {
    const auto cells = gpu.create_buffer<int>(11, 0);
    const auto wide = gpu.create_buffer<Bits>(1, 0);
    gpu.create_kernel("integers", 4, 64).run(cells, wide);
    std::vector<int> actual = gpu.read_buffer(cells);
    actual[6] += std::exchange(actual[7], 0);  // The number that was exchanged last.
    actual[9] = actual[9] != 0 ? 1 : 0;
    CHECK(actual == std::vector{sum, -sum, -items, items, 2 * items - 1, items, sum, 0, sum, 1, 1});
    CHECK(gpu.read_buffer(wide)[0] == Bits{sum} << 32);

    const auto total = gpu.create_buffer<int>(1, 0);
    gpu.create_kernel("last_one_sums", items, 1)
        .run(gpu.create_buffer<int>(items, 0), gpu.create_buffer<std::uint32_t>(1, 0), total);
    CHECK(gpu.read_buffer(total)[0] == sum);
  });
}

TEST_CASE("floating-point numbers are added atomically, also where the driver has no such function") {
  on_each_device([](Scope& gpu, const gputools::Program& program) {
    const auto cells = gpu.create_buffer<float>(2, 0.0F);
    const auto wide = gpu.create_buffer<double>(1, 0.0);
    gpu.create_kernel("floats", 4, 64).run(cells, wide);
    CHECK(gpu.read_buffer(cells) == std::vector{sum * 0.5F, sum * -0.25F});
    CHECK(gpu.read_buffer(wide)[0] == sum * 0x1p30 + items);
    if (!is_cuda(program)) return;

    const auto halves = gpu.create_buffer<Half>(4, Half{});
    gpu.fill(cells, 0.0F);
    gpu.create_kernel("extremes", 4, 64).run(Half(0.5F), halves, cells);
    const std::vector<Half> actual = gpu.read_buffer(halves);
    CHECK(std::vector<float>(actual.begin(), actual.end()) ==
          std::vector<float>{items / 2.0F, items / -2.0F, items, 0.5F});
    CHECK(gpu.read_buffer(cells) == std::vector{items * -0.5F, items * 0.5F});
  });
}

TEST_CASE("linear ids leave out the global offset, and a generic pointer tells its address space") {
  on_each_device([](Scope& gpu, const gputools::Program& program) {
    const auto out = gpu.create_buffer<int>(4 * 6);
    gpu.create_kernel("linear_ids", {2, 2}, {2, 3}).global_offset({5, 9}).run(out);
    std::vector<int> expected;
    for (unsigned i = 0; i < 4 * 6; ++i) {
      expected.push_back(static_cast<int>(100 * (i / 4 % 3 * 2 + i % 2)) + 30 + std::countr_zero(5 + i % 4));
    }
    CHECK(gpu.read_buffer(out) == expected);
    if (!is_cuda(program)) return;  // Intel's to_global and to_local never give null.

    gpu.create_kernel("spaces", 1, 1).run(out);
    CHECK(gpu.read_buffer(out.slice(0, 3)) == std::vector{1, 2, 4});
  });
}

}  // namespace prelude_test
