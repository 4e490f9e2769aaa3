// A translated kernel may start while the one before it is ending, and must still see all that it wrote.

#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/gputools.hpp>

#include <numeric>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

// Each reads what other groups wrote. The step is invertible, so no stale value can fade away.
constexpr auto order_source = R"(
#define BODY { const uint i = get_global_id(0); out[i] = 2 * in[(i * 4099 + 1) & (get_global_size(0) - 1)] + in[i]; }
kernel void plain(global const uint* in, global uint* out) BODY
kernel void cached(global const uint* restrict in, global uint* restrict out) BODY
)";

using Words = std::vector<std::uint32_t>;

Words after_steps(Words in, int steps) {
  Words out(in.size());
  for (; steps > 0; --steps) {
    for (std::size_t i = 0; i < in.size(); ++i) out[i] = 2 * in[(i * 4099 + 1) & (in.size() - 1)] + in[i];
    in.swap(out);
  }
  return in;
}

std::string starting_early(const std::string& text, const char* architecture) {
  const auto binary = gputools::Cuda::compile(text, architecture);
  std::string names;
  const auto container = gputools::detail::unpack({reinterpret_cast<const char*>(binary.data()), binary.size()});
  for (const auto& kernel : container.info.kernels) names += kernel.starts_early ? kernel.name + ' ' : "";
  return names;
}

}  // namespace

TEST_CASE("each kernel of a long chain sees all that the one before it wrote, also in a replay") {
  static const std::vector<gputools::Program> programs = build_everywhere(order_source);
  Words start(GENERATE(std::size_t{1} << 10, std::size_t{1} << 17));
  std::iota(start.begin(), start.end(), 1U);
  const Words expected = after_steps(start, 120);
  for (const gputools::Program& program : programs) {
    INFO(where(program) << ", " << start.size());
    program.run([&](gputools::Scope& gpu) {
      const auto a = gpu.create_buffer_from_slice(start);
      const auto b = gpu.create_buffer<std::uint32_t>(start.size());
      const auto chain = [&] {
        for (int i = 0; i < 30; ++i) {
          gpu.create_kernel("plain", gputools::exactly(start.size())).run(a, b);
          gpu.create_kernel(i % 4 == 3 ? "cached" : "plain", gputools::exactly(start.size())).run(b, a);
        }
      };
      chain();
      gpu.replay(gpu.record(chain));
      CHECK((gpu.read_buffer(a) == expected));
    });
  }
}

TEST_CASE("only a kernel whose loads cannot pass its wait is marked to start early") {
  const std::string text = order_source + std::string(R"(
    kernel void table(constant uint* in, global uint* out) BODY
    kernel void picture(read_only image2d_t in, global float4* out) { *out = read_imagef(in, (int2)0); }
    kernel void last(global uint* out) { *out += 1; })");
  try {
    CHECK(starting_early(text, "sm_90") == "plain last ");
    CHECK(starting_early(text, "compute_90") == "plain last ");
    CHECK(starting_early(text, "compute_80").empty());
  } catch (const gputools::Error& error) {
    if (error.code() != gputools::ErrorCode::unsupported) throw;
    SKIP_WITHOUT_GPU(error.what());
  }
}

}  // namespace prelude_test
