#include <array>
#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "targets.hpp"

namespace suite {
namespace {

template <class T>
concept Passable = requires(Kernel kernel, T argument) { kernel.run(argument); };

static_assert(Passable<int> && Passable<std::nullptr_t> && Passable<std::array<float, 4>> && Passable<Sampler>);
static_assert(!Passable<int*> && !Passable<const char*> && !Passable<std::span<int>> && !Passable<std::string_view>);
static_assert(!Passable<std::vector<int>> && !Passable<std::vector<int>::iterator> && !Passable<HostSlice<int>>);
static_assert(!Passable<std::reference_wrapper<int>> && !Passable<std::initializer_list<int>>);
static_assert(std::is_same_v<decltype(std::declval<Kernel&>().arg(1)), Kernel&>);
static_assert(std::is_same_v<decltype(Kernel().arg(1)), Kernel>);

constexpr const char* typed_source = R"(
typedef float real;
typedef struct { int count; double weight; } Item;
kernel void numbers(char c, ushort u, long l, real r, double d, global double* out) {
  out[0] = c; out[1] = u; out[2] = l; out[3] = r; out[4] = d;
}
kernel void values(Item item, float3 v, global const float4* in, global real* out, global void* any) {
  out[0] = item.count + item.weight + v.z + in[0].w + (any == 0);
}
kernel void where(global ulong* out) {
  if (get_global_id(0) != get_global_offset(0) || get_global_id(1) != get_global_offset(1) ||
      get_global_id(2) != get_global_offset(2)) return;
  for (int i = 0; i < 3; ++i) {
    out[i] = get_global_size(i); out[3 + i] = get_local_size(i); out[6 + i] = get_global_id(i);
  }
  out[9] = get_work_dim();
}
__attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed(global uint* out) { *out = get_local_size(0); }
kernel void reverse(local uchar* tags, local uint* scratch, uint n, global uint* data) {
  size_t i = get_local_id(0);
  tags[i] = i; scratch[n - 1 - i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = scratch[n - get_local_size(0) + i] + 100 * tags[0];
}
kernel void sample(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
  write_imagef(out, (int2)(0, 0), read_imagef(in, sampler, (float2)(1.25f, 0.5f)));
}
kernel void none(void) {}
kernel void min(global int* out) { *out = 1; }
kernel void dot(global int* out) { *out = 2; }
kernel void exp(global int* out) { *out = 3; }
)";

const Program& typed_program(const Device& device) {
  static std::map<std::string, Program> built;
  Program& program = built[device.name() + device.backend_name()];
  if (!program) program = Program::from_source(device, typed_source);
  return program;
}

struct Item {
  int count;
  double weight;
};

}  // namespace

TEST_CASE("a kernel adds, whichever way its grid and arguments are given") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    const auto a = gpu.create_buffer_from_slice(iota(512));
    const auto sum = gpu.create_buffer<std::uint32_t>(512, 0);
    gpu.create_kernel("add", 2, 256).run(a.size(), a, sum, sum);
    gpu.create_kernel("add", exactly(512)).arg(512).arg(a).run(sum, sum);
    Kernel kernel = gpu.create_kernel("add", cover(300).in_groups_of(256));
    kernel.arg(512).arg(gpu.create_buffer<std::uint32_t>(512, 5));
    Kernel twin = kernel;
    kernel.run(sum, sum);
    twin.run(sum, sum);
    gpu.create_kernel("add", cover(0)).run(512, a, sum, sum);
    Words expected = iota(512);
    for (std::uint32_t& value : expected) value = 2 * value + 10;
    CHECK(gpu.read_buffer(sum) == expected);
  });
}

TEST_CASE("a wrong argument is named with what was expected and what was received, and is then forgotten") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    const auto words = gpu.create_buffer<std::uint32_t>(4, 1);
    Kernel add = gpu.create_kernel("add", cover(4));
    CHECK_ERROR(add.arg(4).run(words, gpu.create_buffer<float>(4), words),
                R"(invalid_argument: kernel "add", argument 2 (b): expected global const uint*, got Buffer<float>)");
    CHECK_ERROR(add.run(4, words), R"(kernel "add": expected 4 arguments (uint n, global const uint* a)");
    CHECK_ERROR(add.run(4, 1L, words, words), "argument 1 (a): expected global const uint*, got int64_t 1");
    CHECK_ERROR(add.run(words, words, words, words), "argument 0 (n): expected uint, got Buffer<uint32_t>");
    CHECK_ERROR(add.run(-1, words, words, words), "got int32_t -1, which does not fit");
    CHECK_ERROR(add.run(1L << 32, words, words, words), "4294967296, which does not fit");
    CHECK_ERROR(add.run(4.0, words, words, words), "got double 4, which is not an integer type");
    CHECK_ERROR(add.run(4, LocalBuffer<std::uint32_t>(4), words, words), "got LocalBuffer<uint32_t>");
    CHECK_ERROR(add.run(4, words.as<std::uint16_t>(), words, words), "got Buffer<uint16_t>");
    CHECK_ERROR(add.run(1, words.as<std::byte>().slice(1, 4), words, words), "misaligned");
    CHECK_ERROR(add.run(2, words.slice(0, 2), words.slice(0, 2), words.slice(1, 2)),
                "argument 3 (sum): it overlaps argument 1 (a)");
    CHECK_ERROR(gpu.create_kernel("ad", cover(1)),
                R"(kernel_not_found: no kernel "ad" in this program; it has "add", "scale" and "slow_set")");
    add.run(true, words.as<std::int32_t>().slice(0, 3), words.as<std::byte>().slice(4, 8), words.slice(3, 1));
    CHECK(gpu.read_buffer(words) == Words{1, 1, 1, 2});
  });
}

TEST_CASE("a slice is an argument at any element") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    for (const std::size_t start : {1U, 31U, 32U, 1024U}) {
      const auto buffer = gpu.create_buffer<std::uint32_t>(1100, 1);
      const auto part = buffer.slice(start, 5);
      gpu.create_kernel("add", cover(1)).run(1, buffer.slice(0, 1), part, part);
      gpu.create_kernel("scale", cover(5)).run(5, part, 10);
      Words expected(1100, 1);
      for (std::size_t i = 0; i < 5; ++i) expected[start + i] = i == 0 ? 21 : 11;
      CHECK(gpu.read_buffer(buffer) == expected);
    }
  });
}

TEST_CASE("a grid that cannot run is refused with its limit") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    const auto run = [&](auto... grid) { gpu.create_kernel("scale", grid...).run(0, nullptr, 1); };
    CHECK_ERROR(run(1, 1 << 20), "invalid_argument: kernel \"scale\": a group of 1048576 work items is too large");
    CHECK_ERROR(run(1, Extent{4, 0}), "at least one work item");
    CHECK_ERROR(run(cover(-1)), "invalid_argument: an extent cannot be negative, got -1");
    CHECK_ERROR(run(exactly(10).in_groups_of(4)), "groups of 4 do not divide exactly 10 work items in x");
    CHECK_ERROR(run(SIZE_MAX, 2), "groups in x are too many");
    if (gpu.device().backend_name() == "cuda") CHECK_ERROR(run(Extent{1, 65536}, 1), "the limit is 65535");
  });
}

TEST_CASE("numbers are converted to their parameters' types, with typedefs resolved, after a reload too") {
  ON_EVERY_DEVICE;
  enum class Mode : std::uint8_t { third = 3 };
  Program::from_binary(device, typed_program(device).binary()).run([](Scope& gpu) {
    const auto out = gpu.create_buffer<double>(5);
    Kernel numbers = gpu.create_kernel("numbers", exactly(1));
    numbers.run(-128L, Mode::third, std::int8_t{-5}, 0.1, 7, out);
    CHECK(gpu.read_buffer(out) == std::vector<double>{-128, 3, -5, 0.1F, 7});
    CHECK_ERROR(numbers.run(128, 0, 0, 0, 0, out), "argument 0 (c): expected char");
    CHECK_ERROR(numbers.run(0, 65536, 0, 0, 0, out), "does not fit");
    CHECK_ERROR(numbers.run(0, 0, UINT64_MAX, 0, 0, out), "does not fit");
    CHECK_ERROR(numbers.run(0, 0, 0, 1e39, 0, out), "argument 3 (r)");

    const auto in = gpu.create_buffer_from_slice(std::array{0.F, 0.F, 0.F, 1000.F, 0.F});
    const auto result = gpu.create_buffer<float>(1);
    const Vector<float, 3> v{0, 0, 100};
    Kernel values = gpu.create_kernel("values", exactly(1));
    values.arg(Item{10, 0.5}).run(v, in, result, gpu.create_buffer<short>(0));
    CHECK(gpu.read_buffer(result)[0] == 1111.5F);
    CHECK_ERROR(values.run(1, v, in, result, nullptr), "(16 bytes), got int32_t 1");
    CHECK_ERROR(values.run(Item{}, std::array<float, 3>{}, in, result, nullptr), "got a 12-byte value");
    CHECK_ERROR((values.run(Item{}, Vector<int, 4>{}, in, result, nullptr)), "got Vector<int32_t, 4>");
    CHECK_ERROR(values.run(Item{}, v, in.slice(1, 4), result, nullptr), "needs a multiple of 16");
    CHECK_ERROR(values.run(Item{}, v, in, result.as<int>(), nullptr), "argument 3 (out)");
  });
}

TEST_CASE("a kernel sees the grid that it was given") {
  ON_EVERY_DEVICE;
  using Seen = std::vector<std::uint64_t>;
  typed_program(device).run([](Scope& gpu) {
    const auto out = gpu.create_buffer<std::uint64_t>(10);
    const auto seen = [&](Kernel kernel) {
      kernel.run(out);
      return gpu.read_buffer(out);
    };
    CHECK(seen(gpu.create_kernel("where", {2, 3U, 4L}, {5, 1, 2}).global_offset({7, 8, 9})) ==
          Seen{10, 3, 8, 5, 1, 2, 7, 8, 9, 3});
    CHECK(seen(gpu.create_kernel("where", cover({100, 9}))) == Seen{128, 16, 1, 32, 8, 1, 0, 0, 0, 2});
    CHECK(seen(gpu.create_kernel("where", exactly(1001))) == Seen{1001, 1, 1, 143, 1, 1, 0, 0, 0, 1});

    const auto size = gpu.create_buffer<std::uint32_t>(1);
    gpu.create_kernel("fixed", cover({3, 1})).run(size);
    CHECK(gpu.read_buffer(size) == Words{4});
    CHECK_ERROR(gpu.create_kernel("fixed", 1, 8).run(size), "it requires groups of {4, 2, 1}, got 8");
    CHECK_ERROR(gpu.create_kernel("where", 3, 4).global_offset(SIZE_MAX - 8).run(out), "too many: the limit is 2");
  });
}

TEST_CASE("local buffers are apart, and may take nearly all of the device's local memory") {
  ON_EVERY_DEVICE;
  typed_program(device).run([&](Scope& gpu) {
    const auto data = gpu.create_buffer_from_slice(iota(3));
    const std::size_t most = std::min<std::size_t>(device.limits().local_memory, 1 << 18) / 4 - 64;
    Kernel reverse = gpu.create_kernel("reverse", 1, 3);
    reverse.run(LocalBuffer<std::uint8_t>(3), LocalBuffer<std::uint32_t>(most), most, data);
    CHECK(gpu.read_buffer(data) == Words{2, 1, 0});
    CHECK_ERROR(reverse.run(LocalBuffer<std::uint8_t>(3), LocalBuffer<std::uint32_t>(SIZE_MAX), 3, data),
                "local memory");
    CHECK_ERROR(reverse.run(LocalBuffer<std::uint8_t>(device.limits().local_memory), LocalBuffer<int>(3), 3, data),
                "bytes of local memory, but the device's limit is");
    CHECK_ERROR(reverse.run(data, LocalBuffer<std::uint32_t>(3), 3, data), "expected local uchar*");
  });
}

TEST_CASE("images and samplers are arguments") {
  ON_EVERY_DEVICE;
  using Pixel = Vector<float, 4>;
  typed_program(device).run([](Scope& gpu) {
    const auto in = gpu.create_image<Pixel>({2, 1});
    const auto out = gpu.create_image<Pixel>({1, 1});
    gpu.write_image(in, std::array{Pixel{0, 0, 0, 0}, Pixel{4, 8, 12, 16}});
    Kernel sample = gpu.create_kernel("sample", exactly(1));
    sample.run(in, Sampler{.filter = Filter::linear}, out);
    CHECK(gpu.read_image(out)[0] == Pixel{3, 6, 9, 12});
    sample.run(in, Sampler{true, Addressing::repeat, Filter::nearest}, out);
    CHECK(gpu.read_image(out)[0] == Pixel{0, 0, 0, 0});
    CHECK_ERROR(sample.run(in, Sampler{.addressing = Addressing::repeat}, out), "needs normalized coordinates");
    CHECK_ERROR(sample.run(in, 1, out), "expected sampler_t");
    CHECK_ERROR(sample.run(in, Sampler{}, in), "it overlaps");
    CHECK_ERROR((sample.run(gpu.create_image<Pixel>({2, 2, 2}), Sampler{}, out)), "got a 3-D Image<Vector<float, 4>>");
  });
}

TEST_CASE("a kernel named like a built-in is found under its own name") {
  ON_EVERY_DEVICE;
  CHECK(typed_program(device).kernel_names() == std::vector<std::string>{"dot", "exp", "fixed", "min", "none",
                                                                         "numbers", "reverse", "sample", "values",
                                                                         "where"});
  typed_program(device).run([](Scope& gpu) {
    const auto out = gpu.create_buffer<int>(1);
    gpu.create_kernel("none", exactly(1)).run();
    gpu.create_kernel("dot", exactly(1)).run(out);
    CHECK(gpu.read_buffer(out)[0] == 2);
  });
}

namespace {

struct Body {
  std::array<float, 4> place;
  std::uint8_t kind;
  std::uint8_t age;
  std::int32_t cell;
  std::array<Vector<float, 2>, 1> spin;
};
GPUTOOLS_STRUCT(Body, place, kind, age, cell, spin);

}  // namespace

TEST_CASE("a declared struct must have the size and the offsets of the kernel's, after a reload too") {
  ON_EVERY_DEVICE;
  const auto built = Program::from_source(device, declaration_of<Body>() + R"(
    #define TAKES(name, members) typedef struct { members } name##_t; kernel void name(global name##_t* p) {}
    kernel void same(Body body, global Body* out, local Body* held) { out->cell = body.cell; }
    kernel void as_words(global uint* words) {}
    TAKES(regrouped, float3 place; char bytes[2]; uint cell; float x; float y;)
    TAKES(padded, float4 place; char bytes[4]; uint cell; float2 spin;)
    TAKES(larger, float4 place; uchar kind; uchar age; int cell; float4 spin[2];)
    TAKES(moved, float4 place; uchar kind; ushort age; int cell; float2 spin;)
    TAKES(swapped, float4 place; int cell; uchar kind; uchar age; float2 spin;)
    TAKES(retyped, float4 place; uchar kind; uchar age; float cell; float2 spin;))");
  Program::from_binary(device, built.binary()).run([](Scope& gpu) {
    const auto bodies = gpu.create_buffer<Body>(4);
    const auto launch = [&](const char* name) { gpu.create_kernel(name, exactly(1)).run(bodies); };
    gpu.create_kernel("same", exactly(1)).run(Body{{}, 1, 2, 3, {}}, bodies, LocalBuffer<Body>(1));
    CHECK(gpu.read_buffer(bodies)[0].cell == 3);
    CHECK_NOTHROW(launch("as_words"));
    CHECK_NOTHROW(launch("padded"));
    CHECK_NOTHROW(launch("regrouped"));
    CHECK_ERROR(launch("larger"), "got Buffer<Body>, which has 32 bytes where the kernel's struct has 64");
    CHECK_ERROR(launch("moved"), R"(which does not match the kernel's member "age", 1 ushort at byte 18)");
    CHECK_ERROR(launch("swapped"), R"(member "cell", 1 int at byte 16)");
    CHECK_ERROR(launch("retyped"), R"(member "cell", 1 float at byte 20)");
  });
}

}  // namespace suite
