#include <cmath>
#include <numbers>

#include "cases.hpp"

namespace physics {

// The kernels have a type called Key too.
struct Key {
  std::int16_t cell[2][3];  // NOLINT(*-avoid-c-arrays)
  bool alive;
};
GPUTOOLS_STRUCT(Key, cell, alive);

struct Particle {
  gputools::Vector<float, 3> position;
  Key key;
  alignas(32) double mass;
};
GPUTOOLS_STRUCT(Particle, position, key, mass);

}  // namespace physics

namespace cases {
namespace {

template <class T>
std::vector<T> values_of(Scope& gpu, const Sequence<T>& sequence) {
  const auto buffer = gpu.create_buffer<T>(sequence.size());
  assign(gpu, buffer, sequence);
  return gpu.read_buffer(buffer);
}

TEST_CASE("a struct's declaration has those that it needs, once each, and its layout") {
  const std::string text = declaration_of<physics::Particle>();
  CHECK_THAT(text, ContainsSubstring("typedef struct Key {\n  short cell[2][3];\n  uchar alive;\n} Key;\n"));
  CHECK_THAT(text, ContainsSubstring("  float3 position;\n  Key key;\n"));
  on_each_device([&](Scope& gpu) {
    const std::vector<physics::Particle> particles{{}, {{1, 2, 3}, {{{4, 5, 6}, {7, 8, 9}}, true}, 0.5}};
    const auto sums =
        expression<double>("WIDTH * p.position.z + p.key.cell[1][2] + p.key.alive * q.mass + identity(sizeof p)",
                           arg("p", gpu.create_buffer_from_slice(particles)), arg("q", particles[1]), arg("WIDTH", 100),
                           preamble(text), preamble("#define n 2\nint identity(int x) { return n * x / 2; }"));
    CHECK(values_of(gpu, sums) == std::vector{0.0 + sizeof(physics::Particle), 309.5 + sizeof(physics::Particle)});
  });
}

TEST_CASE("expressions nest, outlive their run, and may be assigned to what they read") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      const std::vector<u8> bytes = c.bits<u8>(c.n);
      const std::vector<u32> table = c.bits<u32>(256);
      std::vector<u32> expected = c.bits<u32>(c.n);
      const Slice<u32> out = c.upload(expected);
      const auto looked_up = c.gpu.device().run([&](Scope& other) {
        return expression<u32>("table[x]", arg("x", c.upload(bytes)),
                               whole("table", other.create_buffer_from_slice(table)));
      });
      const auto k = static_cast<u32>(c.below(1000));
      assign(c.gpu, out,
             expression<u32>("k * x + y + i  // A comment.", arg("k", k), arg("x", looked_up), arg("y", out)));
      for (std::size_t i = 0; i < c.n; ++i) expected[i] += k * table[bytes[i]] + static_cast<u32>(i);
      c.expect(out, expected);
    });
  });
}

TEST_CASE("a Half is computed with as a float") {
  on_wide_devices([](Scope& gpu) {
    const auto halves = gpu.create_buffer_from_slice(std::vector<Half>{2.5F, NAN, -0.F, -1, 0, -1});
    const auto floats = [&](const Slice<Half>& slice) {
      return values_of(gpu, expression<float>("x", arg("x", slice)));
    };
    CHECK(min_element(gpu, halves) == 3);
    CHECK(reduce(gpu, halves, Maximum{}) == 2.5F);
    sort(gpu, halves);
    const Slice<Half> numbers = halves.slice(0, 5);
    CHECK(floats(numbers) == std::vector<float>{-1, -1, 0, 0, 2.5});
    const auto out = gpu.create_buffer<Half>(5);
    CHECK(unique(gpu, numbers, out) == 3);
    inclusive_scan(
        gpu,
        expression<float>("x * k + vload_half(4, all)", arg("x", numbers), arg("k", Half(2)), whole("all", halves)),
        out);
    CHECK(floats(out) == std::vector<float>{0.5, 1, 3.5, 6, 13.5});
  });
}

TEST_CASE("a reduction of bool counts") {
  on_each_device([](Scope& gpu) {
    const std::size_t count = reduce(gpu, expression<bool>(1000, "i & 0x300"));
    CHECK(count == 744);
  });
}

TEST_CASE("random numbers are made from Philox's words, and can start anywhere") {
  on_each_device([](Scope& gpu) {
    CHECK(values_of(gpu, random_bits(4, 0)) == std::vector<u32>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    const u64 seed = 0x0123456789ABCDEF;
    const u64 far_on = u64{1} << 34;
    const std::vector<u32> words = values_of(gpu, random_bits(4000, seed, far_on));
    CHECK(values_of(gpu, random_bits(3997, seed, far_on + 3)) == std::vector(words.begin() + 3, words.end()));
    CHECK(values_of(gpu, random_bits(4000, seed)) != words);
    CHECK(values_of(gpu, random_bits(4000, seed & UINT32_MAX, far_on)) != words);

    const auto check = [&]<class T>(T tolerance, auto uniform_at) {
      const u64 first = far_on * 4 / sizeof(T) + 1;
      const std::vector<T> uniform = values_of(gpu, random_uniform<T>(999, seed, first));
      const std::vector<T> normal = values_of(gpu, random_normal<T>(999, seed, first));
      for (std::size_t j = 1; j < 1000; ++j) {
        const double radius = std::sqrt(-2 * std::log(1 - uniform_at(j / 2 * 2)));
        const double angle = 2 * std::numbers::pi * uniform_at(j / 2 * 2 + 1);
        REQUIRE(uniform[j - 1] == uniform_at(j));
        REQUIRE(std::abs(normal[j - 1] - radius * (j % 2 == 0 ? std::cos(angle) : std::sin(angle))) < tolerance);
      }
    };
    check(2e-6F, [&](std::size_t j) { return (words[j] >> 8) * 0x1p-24; });
    if (!is_wide(gpu)) return;
    check(1e-14, [&](std::size_t j) { return double((u64{words[2 * j + 1]} << 32 | words[2 * j]) >> 11) * 0x1p-53; });
  });
}

TEST_CASE("in a long stream no uniform number is 1, no normal one is infinite, and few come twice") {
  on_wide_devices([](Scope& gpu) {
    constexpr std::size_t n = std::size_t{1} << 27;
    CHECK(reduce(gpu, random_uniform<float>(n, 1), Maximum{}) == 1 - 0x1p-24F);
    CHECK(reduce(gpu, random_uniform<float>(n, 1), Minimum{}) == 0);
    CHECK(reduce(gpu, expression<double>("x * x", arg("x", random_normal<float>(n, 1)))) == Approx(n).epsilon(1e-3));
    const auto numbers = gpu.create_buffer<double>(n / 16);
    assign(gpu, numbers, random_uniform<double>(n / 16, 1));
    sort(gpu, numbers);
    CHECK(unique(gpu, numbers, gpu.create_buffer<double>(n / 16)) == n / 16);
  });
}

TEST_CASE("a bad expression is a BuildError that points into its text") {
  on_each_device([](Scope& gpu) {
    expect_error(ErrorCode::build_failed, "expression:2:", [&] { reduce(gpu, expression<int>(4, "1 +\n  missing")); });
  });
}

TEST_CASE("a sequence with bad names or lengths is refused when it is made") {
  const auto three = expression<int>(3, "i");
  const auto refused = [](const char* words, const std::function<void()>& action) {
    expect_error(ErrorCode::invalid_argument, words, action);
  };
  refused("\"x\" to have 4 elements, got 3", [&] { (void)expression<int>(4, "x", arg("x", three)); });
  refused("give its length", [] { (void)expression<int>("i"); });
  refused("cannot be negative", [] { (void)random_bits(-1, 0); });
  refused("identifier, got \"x y\"", [] { (void)expression<int>(1, "1", arg("x y", 1)); });
  refused("\"i\" already", [] { (void)expression<int>(1, "i", arg("i", 1)); });
  refused("use whole()", [&] { (void)Less{"a < x", arg("x", three)}; });
  refused("sequence is unset", [] { (void)arg("x", Sequence<int>()); });
}

}  // namespace
}  // namespace cases
