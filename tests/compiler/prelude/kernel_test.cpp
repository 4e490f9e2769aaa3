// Vectors, work-items, atomics, group copies and printf.

#include <unistd.h>

#include <cstdio>
#include <embedded/gather_cl.hpp>
#include <embedded/group_cl.hpp>
#include <memory>
#include <numeric>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

const std::vector<gputools::Program>& programs() {
  static const std::vector<gputools::Program> built = build_everywhere(std::string(embedded::group_cl.text));
  return built;
}

// What `contend` leaves when items 1 to 64 each bring their number times `unit`. Cell 9 is added to cell 10.
template <class T>
void check_cells(std::vector<T> cells, T unit) {
  const T sum = 64 * 65 / 2 * unit;
  cells[10] += cells[9];
  cells[9] = 0;
  CHECK(cells ==
        std::vector<T>{sum, -sum, 64, -64, -64 * unit, 64 * unit, 127 * unit, 64 * unit, ~(127 * unit), 0, sum, sum});
}

std::string standard_output_of(const std::function<void()>& action) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  REQUIRE(file != nullptr);
  const auto redirect = [](int target) {
    std::fflush(stdout);
    dup2(target, STDOUT_FILENO);
  };
  {
    const int original = dup(STDOUT_FILENO);
    const std::shared_ptr<void> restore(nullptr, [&](void*) {
      redirect(original);
      close(original);
    });
    redirect(fileno(file.get()));
    action();
  }
  std::string text(256, '\0');
  std::rewind(file.get());
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  return text;
}

}  // namespace

TEST_CASE("vector functions work by components, and true ones are -1") {
  // i is (1, -2, 3, -4), f is the same in floats, and u is (0, 1, ... 15), but the compiler cannot know.
  const std::string values =
      "int4 i = (int4)(1, -2, 3, -4) * (int)x; float4 f = convert_float4(i), t; int4 k; "
      "uint16 u = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) * (uint)x; ";
  std::vector<Check> checks;
  for (const char* fact : {
           "all(isless(f, (float4)0) == (int4)(0, -1, 0, -1)) && isless(f.y, 0.0f) == 1",
           "all(signbit(convert_double2(f.lo)) == (long2)(0, -1))",
           "any(i) && !all(i) && all(i.odd) && !any(i.even) && any(i.y) == 1 && !any(i.x)",
           "all(select(f, -f, i) == fabs(f)) && all(select(f, -f, as_uint4(i)) == fabs(f))",
           "all(bitselect(f, (float4)0.0f, (float4)-0.0f) == fabs(f))",
           "all(clamp(f, -1, 2) == (float4)(1, -1, 2, -1)) && all(max(i, 2) == (int4)(2, 2, 3, 2))",
           "all(step(2.0f, f.xyz) == (float3)(0, 0, 1)) && all(mix(f, 3 * f, 0.5f) == 2 * f)",
           "all(smoothstep(0.0f, 2.0f, f) == (float4)(0.5f, 0, 1, 0))",
           "all(ldexp(f, 2) == 4 * f) && all(ldexp(f, i) == (float4)(2, -0.5f, 24, -0.25f))",
           "all(frexp(f, &k) == (float4)(0.5f, -0.5f, 0.75f, -0.5f)) && all(k == (int4)(1, 2, 2, 3))",
           "all(fract(f * 0.5f, &t) == (float4)(0.5f, 0, 0.5f, 0)) && all(t == (float4)(0, -1, 1, -2))",
           "nextafter(f.x, 2.0f) == 1 + FLT_EPSILON && all(isnan(nan(u.s01))) && isnan(nan(x))",
           "dot(f, f) == 30 && dot(f.xyz, f.xyz) == 14 && dot(f.y, f.z) == -6",
           "all(cross(f, f.wzyx) == (float4)(-5, -10, -5, 0))",
           "fabs(distance(f.zw, (float2)0) - 5) < 1e-5f && fabs(fast_length(f.zw) - 5) < 1e-2f",
           "fabs(fast_normalize(f.zw).y + 0.8f) < 1e-3f",
           "all(abs(i) == (uint4)(1, 2, 3, 4)) && all(mad24(i, i, i) == (int4)(2, 2, 12, 12))",
           "all(upsample(convert_char2(i.lo), (uchar2)(2, 255)) == (short2)(258, -257))",
           "upsample(i.y, u.s5) == -2 * 4294967296L + 5",
           "all(convert_uchar4_sat(i * 100) == (uchar4)(100, 0, 255, 0))",
           "all(convert_int3_rtn(f.xyz * 0.5f) == (int3)(0, -1, 1))",
           "as_int(convert_uchar4(u.s1234)) == 0x04030201 && all(as_int3(i) == i.xyz)",
           "all(shuffle(i, u.s76543210) == i.wzyxwzyx) && all(shuffle(u, u.sf3 + 16) == u.sf3)",
           "all(shuffle2(f, 2 * f, u.s70c1) == (float4)(-8, 1, 2, -2))",
           "all(vload3(1, (uint*)&u + 1) == u.s456)",
           "(vstore3(u.s000, 1, (uint*)&u), all(u.lo == (uint8)(0, 1, 2, 0, 0, 0, 6, 7)))",
       }) {
    checks.push_back({values + "r = " + fact + ";", [](const Row&, Bits result) { return result == 1; }});
  }
  // Intel's CPU runtime does not give a vector of zeros back.
  checks.push_back({values + "r = all(normalize(f * 0) == 0);", checks.back().holds, true});
  run_checks(checks, {{1, 0, 0}});
}

TEST_CASE("work-item functions take any dimension, and see the global offset") {
  constexpr std::array<Bits, 4> groups{2, 1, 3, 1};
  constexpr std::array<Bits, 4> group_size{4, 2, 1, 1};
  constexpr std::array<Bits, 4> offset{10, 20, 30, 0};
  std::vector<Bits> expected;
  for (Bits item = 0; item < 48; ++item) {
    Bits rest = item;
    for (std::size_t d = 0; d < 4; ++d) {
      const Bits size = groups[d] * group_size[d];
      const Bits id = rest % size;
      rest /= size;
      expected.insert(expected.end(), {id + offset[d], id % group_size[d], id / group_size[d], size, group_size[d],
                                       groups[d], offset[d], 3});
    }
  }
  for (const gputools::Program& program : programs()) {
    INFO(where(program));
    std::vector<Bits> actual = program.run([&](gputools::Scope& gpu) {
      const auto out = gpu.create_buffer<Bits>(expected.size());
      gpu.create_kernel("identify", {2, 1, 3}, {4, 2, 1}).global_offset({10, 20, 30}).run(4, out);
      return gpu.read_buffer(out);
    });
    // PoCL says that a dimension past the last has size 0.
    for (std::size_t i = 0; i < actual.size() && !is_cuda(program); ++i) {
      if (i % 32 >= 24) actual[i] = expected[i];
    }
    CHECK(actual == expected);
  }
}

TEST_CASE("atomics lose no update, in global and local memory") {
  std::vector<std::int32_t> narrow(12);
  narrow[8] = -1;
  const std::vector<std::int64_t> wide(narrow.begin(), narrow.end());
  for (const gputools::Program& program : programs()) {
    INFO(where(program));
    program.run([&](gputools::Scope& gpu) {
      const auto global32 = gpu.create_buffer_from_slice(narrow);
      const auto global64 = gpu.create_buffer_from_slice(wide);
      const auto local32 = gpu.create_buffer_from_slice(narrow);
      gpu.create_kernel("contend", 1, 64).run(global32, global64, local32);
      check_cells(gpu.read_buffer(global32), 1);
      check_cells(gpu.read_buffer(global64), std::int64_t{1} << 32);
      check_cells(gpu.read_buffer(local32), 1);
    });
  }
}

TEST_CASE("a group copies more elements than it has items, with and without a stride") {
  std::vector<int> in(60);
  std::iota(in.begin(), in.end(), 0);
  std::vector<int> packed;
  std::vector<int> spread;
  for (int i = 9; i >= 0; --i) {
    packed.insert(packed.end(), {6 * i, 6 * i + 1});
    spread.insert(spread.end(), {6 * i, 6 * i + 1, -1, -1});
  }
  // PoCL 5 cannot link this kernel, and aborts the process.
  const std::vector<gputools::Program> on_gpus = build_everywhere(std::string(embedded::gather_cl.text), {.gpu = true});
  if (on_gpus.empty()) SKIP_WITHOUT_GPU("there is no GPU");
  for (const gputools::Program& program : on_gpus) {
    INFO(where(program));
    program.run([&](gputools::Scope& gpu) {
      const auto first = gpu.create_buffer<int>(packed.size(), -1);
      const auto second = gpu.create_buffer<int>(spread.size(), -1);
      gpu.create_kernel("gather", {1, 1}, {2, 2}).run(gpu.create_buffer_from_slice(in), first, second);
      CHECK(gpu.read_buffer(first) == packed);
      CHECK(gpu.read_buffer(second) == spread);
    });
  }
}

TEST_CASE("three aligned halves take the room of four, and leave the fourth alone") {
  using Halves = std::vector<std::uint16_t>;
  for (const gputools::Program& program : programs()) {
    INFO(where(program));
    program.run([&](gputools::Scope& gpu) {
      const auto in = gpu.create_buffer_from_slice(Halves{10, 11, 12, 13, 14, 15, 16, 17});
      const auto out = gpu.create_buffer<std::uint16_t>(16, 0);
      gpu.create_kernel("halves", 1, 1).run(in.as<std::byte>(), out.as<std::byte>());
      CHECK(gpu.read_buffer(out) == Halves{0, 0, 0, 14, 15, 16, 0, 0, 13, 14, 15, 0, 10, 11, 12, 13});
    });
  }
}

TEST_CASE("printf prints vectors and narrow integers, and returns 0") {
  for (const gputools::Program& program : programs()) {
    // NVIDIA's OpenCL garbles vectors, and returns the number of arguments.
    if (!is_cuda(program) && program.device().vendor() == gputools::Vendor::nvidia) continue;
    INFO(where(program));
    std::vector<int> status;
    const std::string text = standard_output_of([&] {
      status = program.run([](gputools::Scope& gpu) {
        const auto out = gpu.create_buffer<int>(1, -5);
        gpu.create_kernel("print", 1, 1).run(1, out);
        return gpu.read_buffer(out);
      });
    });
    CHECK(text == "-1| 2.50|0x1,0x2,0xfa,0xff|1.000000,-0.500000|1099511627776|-2|x|text|100%|\"\\\n");
    // Intel's CPU runtime returns a count, as C's printf does.
    if (program.device().vendor() != gputools::Vendor::intel) CHECK(status == std::vector{0});
  }
}

}  // namespace prelude_test
