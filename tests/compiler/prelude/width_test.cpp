// Vectors in memory: right at every address, and moved whole.

#include <gputools/gputools.hpp>

#include <numeric>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

// Copies two vectors of `n` components from `in + from` to `out + to`, by way of local memory at `by`.
constexpr auto mover = R"(
#define MOVE(N, from, to) if (n == N) vstore##N(vload##N(i, from), i, to);
#define MOVE_N(from, to) MOVE(2, from, to) MOVE(3, from, to) MOVE(4, from, to) MOVE(8, from, to) MOVE(16, from, to)
kernel void move(int n, global const T* in, int from, int by, int to, global T* out) {
  local T room[48];
  size_t i = get_local_id(0);
  MOVE_N(in + from, room + by)
  barrier(CLK_LOCAL_MEM_FENCE);
  i = 1 - i;
  MOVE_N(room + by, out + to)
})";

template <class T>
void check_every_offset(const std::string& type) {
  std::vector<T> values(48);
  std::iota(values.begin(), values.end(), T{1});
  for (const gputools::Program& program : build_everywhere("#define T " + type + mover)) {
    program.run([&](gputools::Scope& gpu) {
      const auto in = gpu.create_buffer_from_slice(values);
      for (const std::size_t components : {2U, 3U, 4U, 8U, 16U}) {
        for (std::size_t from = 0; from <= components; ++from) {
          INFO(where(program) << ": " << type << components << " from " << from);
          const std::size_t to = components - from;
          const auto out = gpu.create_buffer<T>(values.size(), T{0});
          gpu.create_kernel("move", 1, 2).run(components, in, from, from / 2, to, out);
          std::vector<T> expected(values.size());
          for (std::size_t i = 0; i < 2 * components; ++i) expected[to + i] = values[from + i];
          CHECK(gpu.read_buffer(out) == expected);
        }
      }
    });
  }
}

// Empty if there is no NVRTC.
std::string ptx_of(const std::string& parameters, const std::string& body) {
  try {
    const auto binary = gputools::Cuda::compile(
        "kernel void k(" + parameters + ") { const size_t i = get_global_id(0); " + body + " }", "compute_90");
    return {reinterpret_cast<const char*>(binary.data()), binary.size()};
  } catch (const gputools::Error& error) {
    if (error.code() == gputools::ErrorCode::build_failed) throw;
    return {};
  }
}

}  // namespace

TEST_CASE("vloadn and vstoren work at every offset that suits a scalar") {
  check_every_offset<std::uint8_t>("uchar");
  check_every_offset<float>("float");
  check_every_offset<std::int64_t>("long");
}

TEST_CASE("on CUDA, vectors move 16 bytes at a time and stay in registers") {
  const std::vector<std::pair<std::string, std::string>> kernels{
      {"global float4* a, global float4* b", "b[i] = fma(a[i].wzyx, a[i], sqrt(a[i]));"},
      {"global int16* a, global int16* b", "int16 v = a[i]; v.odd = v.lo << v.hi; b[i] = v > 0 ? v : -v;"},
      {"global half8* a, global half8* b", "b[i] = fma(a[i], a[i], a[i] * a[i].s76543210 - sqrt(a[i]));"},
      {"global uchar16* a, global uchar16* b", "b[i] = add_sat(a[i], a[i]);"},
      {"global float* a, global float* b", "vstore4(2 * vload4(i, a), i, b);"},
      {"global uchar* a, global uchar* b", "vstore16(vload16(i, a) / (uchar)3, i, b);"},
      {"global int* a, global int* b", "int t[8]; vstore8(vload8(i, a), 0, t); t[1] = 0; vstore8(vload8(0, t), i, b);"},
  };
  for (const auto& [parameters, body] : kernels) {
    INFO(body);
    const std::string ptx = ptx_of(parameters, body);
    if (ptx.empty()) SKIP_TEST("there is no NVRTC");
    CHECK_THAT(ptx, ContainsSubstring("ld.global.v4.") && ContainsSubstring("st.global.v4."));
    CHECK_THAT(ptx, !ContainsSubstring("__local_depot"));
  }
}

}  // namespace prelude_test
