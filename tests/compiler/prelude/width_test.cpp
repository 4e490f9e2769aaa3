// Vectors in memory: right at every address, and moved whole.

#include <gputools/gputools.hpp>

#include <numeric>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

// Copies two vectors from `in + from` to `out + to`, by way of local memory at `by`.
std::string mover(const std::string& type, std::size_t components) {
  const std::string n = std::to_string(components);
  return "kernel void " + type + "_" + n + "(global const " + type + "* in, int from, int by, int to, global " + type +
         "* out) {\n  local " + type + " room[48];\n  const size_t i = get_local_id(0);\n  vstore" + n + "(vload" + n +
         "(i, in + from), i, room + by);\n  barrier(CLK_LOCAL_MEM_FENCE);\n  vstore" + n + "(vload" + n +
         "(1 - i, room + by), 1 - i, out + to);\n}\n";
}

template <class T>
void check_every_offset(const std::string& type) {
  constexpr std::array<std::size_t, 5> widths{2, 3, 4, 8, 16};
  std::string source;
  for (const std::size_t components : widths) source += mover(type, components);
  std::vector<T> values(48);
  std::iota(values.begin(), values.end(), T{1});
  for (const gputools::Program& program : build_everywhere(source)) {
    program.run([&](gputools::Scope& gpu) {
      const auto in = gpu.create_buffer_from_slice(values);
      for (const std::size_t components : widths) {
        for (std::size_t from = 0; from <= components; ++from) {
          INFO(where(program) << ": " << type << components << " from " << from);
          const std::size_t to = components - from;
          const auto out = gpu.create_buffer<T>(values.size(), T{0});
          gpu.create_kernel(type + "_" + std::to_string(components), 1, 2).run(in, from, from / 2, to, out);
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
