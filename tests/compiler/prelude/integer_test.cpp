// The integer functions and the conversions, against exact arithmetic.

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;
using Real = long double;

struct Integer {
  const char* name;
  int bits;
  bool is_signed;

  [[nodiscard]] Wide high() const { return (Wide{1} << (is_signed ? bits - 1 : bits)) - 1; }
  [[nodiscard]] Wide low() const { return is_signed ? -high() - 1 : 0; }
  [[nodiscard]] Wide saturate(Wide value) const { return std::clamp(value, low(), high()); }
  [[nodiscard]] Bits pattern(Wide value) const { return static_cast<Bits>(value) & (~Bits{0} >> (64 - bits)); }
  [[nodiscard]] Wide wrap(Wide value) const { return low() + pattern(value - low()); }
};

constexpr std::array<Integer, 8> integer_types{{{"char", 8, true},
                                                {"uchar", 8, false},
                                                {"short", 16, true},
                                                {"ushort", 16, false},
                                                {"int", 32, true},
                                                {"uint", 32, false},
                                                {"long", 64, true},
                                                {"ulong", 64, false}}};

struct IntegerOperands {
  Integer type;
  Wide a, b, c;

  // Two unsigned longs multiply past the range of Wide.
  [[nodiscard]] Wide high_product() const {
    if (type.is_signed) return a * b >> type.bits;
    return static_cast<Wide>(static_cast<UnsignedWide>(a) * static_cast<UnsignedWide>(b) >> type.bits);
  }
  [[nodiscard]] Wide rotated() const {
    const auto count = static_cast<int>(b & (type.bits - 1));
    const UnsignedWide bits = type.pattern(a);
    return static_cast<Wide>(static_cast<Bits>(bits << count | bits >> (type.bits - count)));
  }
};

struct IntegerFunction {
  const char* expression;
  Wide (*reference)(const IntegerOperands&);
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFERENCE(value) [](const IntegerOperands& v) -> Wide { return value; }

constexpr std::array functions{
    IntegerFunction{"abs(a)", REFERENCE(std::max(v.a, -v.a))},
    IntegerFunction{"abs_diff(a, b)", REFERENCE(std::max(v.a - v.b, v.b - v.a))},
    IntegerFunction{"add_sat(a, b)", REFERENCE(v.type.saturate(v.a + v.b))},
    IntegerFunction{"sub_sat(a, b)", REFERENCE(v.type.saturate(v.a - v.b))},
    IntegerFunction{"hadd(a, b)", REFERENCE((v.a + v.b) >> 1)},
    IntegerFunction{"rhadd(a, b)", REFERENCE((v.a + v.b + 1) >> 1)},
    IntegerFunction{"clamp(a, min(b, c), max(b, c))",
                    REFERENCE(std::clamp(v.a, std::min(v.b, v.c), std::max(v.b, v.c)))},
    IntegerFunction{"clz(a)", REFERENCE(std::countl_zero(v.type.pattern(v.a)) - 64 + v.type.bits)},
    IntegerFunction{"popcount(a)", REFERENCE(std::popcount(v.type.pattern(v.a)))},
    IntegerFunction{"mul_hi(a, b)", REFERENCE(v.high_product())},
    IntegerFunction{"mad_hi(a, b, c)", REFERENCE(v.high_product() + v.c)},
    IntegerFunction{
        "mad_sat(a, b, c)",
        REFERENCE(!v.type.is_signed && v.high_product() != 0 ? v.type.high() : v.type.saturate(v.a * v.b + v.c))},
    IntegerFunction{"rotate(a, b)", REFERENCE(v.rotated())},
    IntegerFunction{"bitselect(a, b, c)", REFERENCE((v.a & ~v.c) | (v.b & v.c))},
    IntegerFunction{"select(a, b, c)", REFERENCE(v.c != 0 ? v.b : v.a)},
};
#undef REFERENCE

// Numbers around each type's limits, and random ones of every length.
std::vector<Row> integer_rows() {
  std::vector<Bits> edges;
  for (const int bit : {0, 7, 8, 15, 16, 24, 31, 32, 53, 63}) {
    const Bits power = Bits{1} << bit;
    edges.insert(edges.end(), {power - 1, power, power + 1, 0 - power, ~power});
  }
  std::mt19937_64 random(5);
  std::vector<Row> rows;
  for (const Bits x : edges) {
    for (const Bits y : edges) rows.push_back({x, y, edges[random() % edges.size()]});
  }
  const auto number = [&] {
    const auto bits = static_cast<std::int64_t>(random());
    return static_cast<Bits>(bits >> random() % 64);
  };
  for (int i = 0; i < 1000; ++i) rows.push_back({number(), number(), number()});
  return rows;
}

struct Mode {
  const char* suffix;
  Real (*round)(Real);
};

constexpr std::array<Mode, 4> modes{{{"_rte", [](Real x) { return std::nearbyint(x); }},
                                     {"_rtz", [](Real x) { return std::trunc(x); }},
                                     {"_rtp", [](Real x) { return std::ceil(x); }},
                                     {"_rtn", [](Real x) { return std::floor(x); }}}};

struct Format {
  int digits;
  int lowest_exponent;  // Of the smallest normal number.
};

constexpr Format half_format{11, -14};
constexpr Format float_format{24, -126};
constexpr Format double_format{53, -1022};

Real round_to(Format format, const Mode& mode, Real value) {
  if (!std::isnormal(value)) return value;
  const Real step = std::ldexp(1.0L, std::max(std::ilogb(value), format.lowest_exponent) + 1 - format.digits);
  const Real largest = std::ldexp(2 - std::ldexp(1.0L, 1 - format.digits), 1 - format.lowest_exponent);
  const Real rounded = mode.round(value / step) * step;
  if (std::abs(rounded) <= largest) return rounded;
  return std::copysign(mode.round(std::copysign(0.75L, value)) == 0 ? largest : HUGE_VALL, value);
}

Real float_in(Bits bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

Real double_in(Bits bits) { return std::bit_cast<double>(bits); }

Real half_in(Bits bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<Real>(bits & 1023);
  Real size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VALL : std::nanl("");
  return (bits & 0x8000) != 0 ? -size : size;
}

bool is_same(Real one, Real other) {
  return std::isnan(one) ? std::isnan(other) : one == other && std::signbit(one) == std::signbit(other);
}

// A floating-point operand: y holds a float and z a double.
struct Operand {
  const char* code;
  Real (*value)(const Row&);
};

constexpr std::array<Operand, 2> operands{{{"(as_float((uint)y))", [](const Row& row) { return float_in(row[1]); }},
                                           {"(as_double(z))", [](const Row& row) { return double_in(row[2]); }}}};

std::vector<Row> conversion_rows() {
  std::vector<double> values{0,    0.5,     1.5,   2.5,    65504, 65519.9,  65520,
                             1e-8, 0x1p-25, 1e-42, 1e-300, 1e300, HUGE_VAL, NAN};
  for (const int bits : {7, 8, 11, 15, 16, 31, 32, 63, 64, 128}) {
    const double limit = std::ldexp(1.0, bits);
    values.insert(values.end(), {limit - 1, limit - 0.5, limit, limit + 1, std::nextafter(limit + 1, HUGE_VAL)});
  }
  std::vector<Row> rows = integer_rows();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto random = static_cast<double>(static_cast<std::int64_t>(rows[i][2]));
    const double size = i / 2 < values.size() ? values[i / 2] : std::ldexp(random, -static_cast<int>(i % 48));
    const double value = i % 2 == 0 ? size : -size;
    rows[i][1] = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    rows[i][2] = std::bit_cast<Bits>(value);
  }
  return rows;
}

void add_conversions_to(const Integer& to, std::vector<Check>& checks) {
  const std::string convert = std::string("r = convert_") + to.name;
  for (const Integer& from : integer_types) {
    checks.push_back({convert + "_sat((" + from.name + ")x);",
                      [=](const Row& row, Bits r) { return r == static_cast<Bits>(to.saturate(from.wrap(row[0]))); }});
  }
  checks.push_back({convert + "(x);", [=](const Row& row, Bits r) { return r == static_cast<Bits>(to.wrap(row[0])); }});
  for (const Operand& from : operands) {
    const auto fit = [to](Real value) {
      const Real inside = std::clamp(value, static_cast<Real>(to.low()), static_cast<Real>(to.high()));
      return std::isnan(value) ? 0 : static_cast<Wide>(inside);
    };
    checks.push_back({convert + from.code + ";", [=](const Row& row, Bits r) {
                        const Real whole = std::trunc(from.value(row));
                        return static_cast<Real>(fit(whole)) != whole || r == static_cast<Bits>(fit(whole));
                      }});
    for (const Mode& mode : modes) {
      // NVIDIA's OpenCL does not turn a NaN into 0.
      checks.push_back(
          {convert + "_sat" + mode.suffix + from.code + ";",
           [=](const Row& row, Bits r) { return r == static_cast<Bits>(fit(mode.round(from.value(row)))); }, true});
    }
  }
}

void add_roundings(const Mode& mode, std::vector<Check>& checks) {
  const std::string to_float = std::string("r = as_uint(convert_float") + mode.suffix;
  const std::string to_double = std::string("r = as_ulong(convert_double") + mode.suffix;
  for (const Integer& from : integer_types) {
    if (from.bits < 32) continue;
    const std::string argument = std::string("((") + from.name + ")x));";
    const auto rounded = [=](Format format, const Row& row) {
      return round_to(format, mode, static_cast<Real>(from.wrap(row[0])));
    };
    checks.push_back(
        {to_float + argument, [=](const Row& row, Bits r) { return float_in(r) == rounded(float_format, row); }});
    checks.push_back(
        {to_double + argument, [=](const Row& row, Bits r) { return double_in(r) == rounded(double_format, row); }});
  }
  checks.push_back({to_float + "(as_double(z)));", [=](const Row& row, Bits r) {
                      return is_same(float_in(r), round_to(float_format, mode, double_in(row[2])));
                    }});
  for (const Operand& from : operands) {
    checks.push_back(
        {std::string("ushort h; vstore_half") + mode.suffix + "(" + from.code + ", 0, (half*)&h); r = h;",
         [=](const Row& row, Bits r) { return is_same(half_in(r), round_to(half_format, mode, from.value(row))); }});
  }
}

}  // namespace

TEST_CASE("integer functions are exact for every type") {
  std::vector<Check> checks;
  for (const Integer& type : integer_types) {
    for (const IntegerFunction& function : functions) {
      // NVIDIA's OpenCL misses an overflow of mad_sat on longs.
      const bool cuda_only = type.bits == 64 && std::string_view(function.expression).starts_with("mad_sat");
      checks.push_back({std::string(type.name) + " a = x, b = y, c = z; r = " + function.expression + ";",
                        [=](const Row& row, Bits r) {
                          const IntegerOperands values{type, type.wrap(row[0]), type.wrap(row[1]), type.wrap(row[2])};
                          return type.pattern(r) == type.pattern(function.reference(values));
                        },
                        cuda_only});
    }
  }
  run_checks(checks, integer_rows());
}

TEST_CASE("conversions round and saturate as their names say") {
  if (std::numeric_limits<Real>::digits < 64) SKIP_TEST("long double cannot hold every long");
  std::vector<Check> checks;
  for (const Integer& to : integer_types) add_conversions_to(to, checks);
  for (const Mode& mode : modes) add_roundings(mode, checks);
  checks.push_back({"ushort h = x; r = as_uint(vload_half(0, (half*)&h));",
                    [](const Row& row, Bits r) { return is_same(float_in(r), half_in(row[0])); }});
  run_checks(checks, conversion_rows());
}

TEST_CASE("conversions to and from half round as their names say") {
  std::vector<Check> checks;
  const auto add = [&](const Mode& mode, const std::string& argument, const std::function<Real(const Row&)>& value) {
    checks.push_back(
        {std::string("r = as_ushort(convert_half") + mode.suffix + argument + ");",
         [=](const Row& row, Bits r) { return is_same(half_in(r), round_to(half_format, mode, value(row))); }});
  };
  for (const Mode& mode : modes) {
    for (const Operand& from : operands) add(mode, from.code, from.value);
    for (const Integer& from : integer_types) {
      add(mode, std::string("((") + from.name + ")x)",
          [=](const Row& row) { return static_cast<Real>(from.wrap(row[0])); });
    }
    checks.push_back(
        {std::string("r = convert_short_sat") + mode.suffix + "(as_half((ushort)x));", [=](const Row& row, Bits r) {
           const Real whole = std::clamp<Real>(mode.round(half_in(row[0])), -32768, 32767);
           return static_cast<std::int64_t>(r) == (std::isnan(whole) ? 0 : whole);
         }});
  }
  run_checks(checks, conversion_rows(), {.macro = "cl_khr_fp16"});
}

TEST_CASE("dot products of bytes are exact, and their sums saturate") {
  std::vector<Check> checks;
  for (const std::string signs : {"uu", "ss", "us", "su"}) {
    const Integer& p = integer_types[signs[0] == 's' ? 0 : 1];
    const Integer& q = integer_types[signs[1] == 's' ? 0 : 1];
    const Integer& sum = integer_types[signs == "uu" ? 5 : 4];
    const auto add = [&](const std::string& call, bool accumulates) {
      checks.push_back({"r = " + call + (accumulates ? ", z);" : ");"), [=](const Row& row, Bits r) {
                          Wide total = accumulates ? sum.wrap(row[2]) : 0;
                          for (int bit = 0; bit < 32; bit += 8) total += p.wrap(row[0] >> bit) * q.wrap(row[1] >> bit);
                          return r == static_cast<Bits>(sum.saturate(total));
                        }});
    };
    const std::string vectors = std::string("(as_") + p.name + "4((uint)x), as_" + q.name + "4((uint)y)";
    const std::string packed = "_4x8packed_" + signs + "_" + sum.name + "(x, y";
    for (const std::string& arguments : {vectors, packed}) {
      add("dot" + arguments, false);
      add("dot_acc_sat" + arguments, true);
    }
  }
  run_checks(checks, integer_rows(), {.macro = "cl_khr_integer_dot_product", .version = "CL3.0"});
}

}  // namespace prelude_test
