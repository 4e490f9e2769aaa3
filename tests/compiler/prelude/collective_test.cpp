// Generated calls of the sub-group and work-group functions, against their definitions worked out on the host. The
// kernel says how the device has divided its items, so any size of sub-group can be judged.

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <random>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

using Number = long double;

struct Type {
  std::string name;
  int bits;
  bool is_signed;
  bool is_floating = false;

  [[nodiscard]] Number highest() const { return is_floating ? HUGE_VALL : std::ldexp(1.0L, bits - is_signed) - 1; }
  [[nodiscard]] Number lowest() const { return is_signed ? -highest() - 1 : 0; }
  [[nodiscard]] Number wrap(Number value) const {
    const Number period = std::ldexp(1.0L, bits);
    return is_floating ? value : value - period * std::floor((value - lowest()) / period);
  }
};

const std::array<Type, 11> types{{{"char", 8, true},
                                  {"uchar", 8, false},
                                  {"short", 16, true},
                                  {"ushort", 16, false},
                                  {"int", 32, true},
                                  {"uint", 32, false},
                                  {"long", 64, true},
                                  {"ulong", 64, false},
                                  {"float", 32, true, true},
                                  {"double", 64, true, true},
                                  {"half", 16, true, true}}};
const Type& int_type = types[4];

Bits pattern_of(Number value) { return value < 0 ? 0 - static_cast<Bits>(-value) : static_cast<Bits>(value); }

/// An item that takes part in a call.
struct Peer {
  unsigned lane;  // In a work-group function, its linear id.
  Number x;
};
using Peers = std::vector<Peer>;
using Answer = std::optional<Number>;  // Empty where the specification allows anything.

struct Call {
  std::string expression;  // Of T x and uint lane.
  const Type* type;
  bool diverges;  // Whether only some items make it.
  std::function<Answer(const Peers&, const Peer& self)> reference;
};

Number fold(const Type& type, const std::string& operation, const Peers& peers, unsigned first, unsigned end) {
  Number r = operation == "min" ? type.highest() : operation == "max" ? type.lowest() : 0;
  if (operation == "mul" || operation == "logical_and") r = 1;
  if (operation == "and") r = type.wrap(-1);
  for (const auto& [lane, x] : peers) {
    if (lane < first || lane >= end) continue;
    const Bits a = operation == "min" || operation == "max" ? 0 : pattern_of(r);
    const Bits b = operation.starts_with("logical") ? x != 0 : pattern_of(x);
    if (operation == "min") r = std::min(r, x);
    if (operation == "max") r = std::max(r, x);
    if (operation == "add") r = type.is_floating ? r + x : type.wrap(static_cast<Number>(a + b));
    if (operation == "mul") r = type.is_floating ? r * x : type.wrap(static_cast<Number>(a * b));
    if (operation.ends_with("and")) r = type.wrap(static_cast<Number>(a & b));
    if (operation.ends_with("or")) r = type.wrap(static_cast<Number>(operation.ends_with("xor") ? a ^ b : a | b));
  }
  return r;
}

Answer value_in(const Peers& peers, unsigned lane) {
  const auto found = std::ranges::find(peers, lane, &Peer::lane);
  return found == peers.end() ? Answer() : found->x;
}

/// `prefix`_reduce_`operation`, and the two scans.
void add_folds(std::vector<Call>& calls, const std::string& prefix, const std::string& operation, const Type& type) {
  for (const std::string form : {"reduce", "scan_inclusive", "scan_exclusive"}) {
    calls.push_back({prefix + "_" + form + "_" + operation + "(x)", &type, prefix.ends_with("non_uniform"),
                     [=](const Peers& peers, const Peer& self) {
                       const unsigned end = form == "reduce" ? ~0U : self.lane + (form == "scan_inclusive" ? 1 : 0);
                       return fold(type, operation, peers, 0, end);
                     }});
  }
}

void add_arithmetic(std::vector<Call>& calls, const std::string& operation, const Type& type) {
  add_folds(calls, "sub_group_non_uniform", operation, type);
  for (const unsigned size : {1U, 4U, 8U}) {
    calls.push_back({"sub_group_clustered_reduce_" + operation + "(x, " + std::to_string(size) + ")", &type, true,
                     [=](const Peers& peers, const Peer& self) {
                       return fold(type, operation, peers, self.lane / size * size, self.lane / size * size + size);
                     }});
  }
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REFERENCE(value) \
  []([[maybe_unused]] const Peers& peers, [[maybe_unused]] const Peer& self) -> Answer { return value; }

/// How many of the lanes before `end` have a positive x.
Number positive(const Peers& peers, unsigned end = ~0U) {
  return std::ranges::count_if(peers, [=](const Peer& peer) { return peer.x > 0 && peer.lane < end; });
}

/// The first lane with a positive x, counted from either end.
Answer positive_lane(Peers peers, bool from_end) {
  std::erase_if(peers, [](const Peer& peer) { return peer.x <= 0; });
  return peers.empty() ? Answer() : (from_end ? peers.back() : peers.front()).lane;
}

/// Every call that has a type to vary.
std::vector<Call> typed_sub_group_calls(const Type& type) {
  std::vector<Call> calls{{"sub_group_broadcast(x, get_sub_group_size() - 1)", &type, false, REFERENCE(peers.back().x)},
                          {"sub_group_broadcast((T3)(0, 0, x), 0).z", &type, false, REFERENCE(peers.front().x)},
                          {"sub_group_non_uniform_broadcast(x, 0)", &type, true, REFERENCE(value_in(peers, 0))},
                          {"sub_group_broadcast_first(x)", &type, true, REFERENCE(peers.front().x)},
                          {"sub_group_shuffle(x, lane / 3)", &type, true, REFERENCE(value_in(peers, self.lane / 3))},
                          {"sub_group_shuffle_xor(x, 5)", &type, true, REFERENCE(value_in(peers, self.lane ^ 5U))},
                          {"sub_group_shuffle_up(x, 2)", &type, true, REFERENCE(value_in(peers, self.lane - 2))},
                          {"sub_group_shuffle_down(x, 3)", &type, true, REFERENCE(value_in(peers, self.lane + 3))},
                          {"!sub_group_non_uniform_all_equal(x)", &type, true,
                           REFERENCE(std::ranges::count(peers, self.x, &Peer::x) != std::ssize(peers))}};
  for (const char* operation : {"add", "min", "max"}) add_folds(calls, "sub_group", operation, type);
  for (const char* operation : {"add", "mul", "min", "max"}) add_arithmetic(calls, operation, type);
  for (const char* operation : {"and", "or", "xor"}) {
    if (!type.is_floating) add_arithmetic(calls, operation, type);
  }
  return calls;
}

std::vector<Call> vote_calls() {
  const Type* type = &int_type;
  std::vector<Call> calls{
      {"!sub_group_any(x > 0)", type, false, REFERENCE(positive(peers) == 0)},
      {"!sub_group_all(x > 0)", type, false, REFERENCE(positive(peers) != std::ssize(peers))},
      {"!sub_group_non_uniform_any(x > 0)", type, true, REFERENCE(positive(peers) == 0)},
      {"!sub_group_non_uniform_all(x > 0)", type, true, REFERENCE(positive(peers) != std::ssize(peers))},
      {"sub_group_shuffle_xor(after_detour(x, lane), 1)", type, true, REFERENCE(value_in(peers, self.lane ^ 1U))},
      {"!sub_group_elect()", type, true, REFERENCE(self.lane != peers.front().lane)},
      {"sub_group_ballot_bit_count(sub_group_ballot(x > 0))", type, true, REFERENCE(positive(peers))},
      {"sub_group_ballot_inclusive_scan(sub_group_ballot(x > 0))", type, true,
       REFERENCE(positive(peers, self.lane + 1))},
      {"sub_group_ballot_exclusive_scan(sub_group_ballot(x > 0))", type, true, REFERENCE(positive(peers, self.lane))},
      {"sub_group_ballot_find_lsb(sub_group_ballot(x > 0))", type, true, REFERENCE(positive_lane(peers, false))},
      {"sub_group_ballot_find_msb(sub_group_ballot(x > 0))", type, true, REFERENCE(positive_lane(peers, true))},
      {"!sub_group_inverse_ballot(sub_group_ballot(x > 0))", type, true, REFERENCE(self.x <= 0)},
      {"!sub_group_ballot_bit_extract(sub_group_ballot(x > 0), lane)", type, true, REFERENCE(self.x <= 0)},
      {"sub_group_ballot_find_lsb(get_sub_group_eq_mask())", type, false, REFERENCE(self.lane)},
      {"sub_group_ballot_bit_count(get_sub_group_lt_mask())", type, false, REFERENCE(self.lane)},
      {"sub_group_ballot_bit_count(get_sub_group_le_mask())", type, false, REFERENCE(self.lane + 1)},
      {"sub_group_ballot_find_lsb(get_sub_group_ge_mask() ^ get_sub_group_gt_mask())", type, false,
       REFERENCE(self.lane)},
      {"(sub_group_barrier(CLK_LOCAL_MEM_FENCE), get_sub_group_size())", type, false, REFERENCE(peers.size())}};
  for (const char* operation : {"logical_and", "logical_or", "logical_xor"}) add_arithmetic(calls, operation, int_type);
  for (Call& call : calls) {
    if (call.expression.find("logical") != std::string::npos) call.expression = "!!" + call.expression;
  }
  return calls;
}

std::vector<Call> work_group_calls(const Type& type) {
  std::vector<Call> calls{{"work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1)", &type, false,
                           REFERENCE(peers.back().x)},
                          {"!work_group_any(x > 0)", &type, false, REFERENCE(positive(peers) == 0)},
                          {"!work_group_all(x > 0)", &type, false, REFERENCE(positive(peers) != std::ssize(peers))}};
#undef REFERENCE
  for (const char* operation : {"add", "min", "max"}) add_folds(calls, "work_group", operation, type);
  return calls;
}

/// Small enough that every sum and product is exact. A 64-bit integer's fills both of its words.
std::int64_t operand_for(const Call& call, std::mt19937& random) {
  if (call.expression.find("_mul") != std::string::npos) return random() % 16 == 0 ? 2 : random() % 2 == 0 ? 1 : -1;
  const auto small = static_cast<std::int64_t>(random() % 5) - (call.type->is_signed ? 1 : 0);
  return call.type->bits == 64 ? small * 0x100000001 : small;
}

/// A call that diverges is made by the items whose operand is not `absent`.
constexpr std::int64_t absent = -77;

std::string kernel_for(const std::vector<Call>& calls, bool whole_group) {
  std::string source = R"(
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define HALF half
#define HALF3 half3
#else
#define HALF float
#define HALF3 float3
#endif
// Gives x, by a way whose length differs from item to item.
int after_detour(int x, uint lane) {
  volatile int steps = 0;
  for (uint n = lane + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
    if (++steps > 20) return x;
  }
  return steps < 0 ? 0 : x;
}
kernel void together(global const long* in, global double* out) {
  const size_t item = get_local_id(1) * get_local_size(0) + get_local_id(0);
  const size_t size = get_local_size(0) * get_local_size(1);
)";
  source += whole_group ? "  const uint lane = get_local_linear_id();\n  out[item] = 0;\n"
                        : "  const uint lane = get_sub_group_local_id();\n  out[item] = get_sub_group_id();\n";
  source += "  out[size + item] = lane;\n  in += item;\n  out += 2 * size + item;\n";
  for (const Call& call : calls) {
    const std::string type = call.type->name == "half" ? "HALF" : call.type->name;
    source += (call.diverges ? "  if (*in != " + std::to_string(absent) + ") " : "  ") + "{ typedef " + type +
              " T; typedef " + type + "3 T3; const T x = *in; *out = " + call.expression +
              "; }\n  in += size, out += size;\n";
  }
  return source + "}\n";
}

void check_calls(const gputools::Program& program, const std::vector<Call>& calls, std::size_t width,
                 std::size_t height) {
  INFO(where(program) << ", in a group of " << width << " by " << height);
  const std::size_t size = width * height;
  std::mt19937 random(static_cast<unsigned>(size));
  std::vector<std::int64_t> in;
  for (const Call& call : calls) {
    const auto absent_in_eight = call.diverges ? std::array{0U, 1U, 4U, 7U}[random() % 4] : 0U;
    for (std::size_t i = 0; i < size; ++i)
      in.push_back(random() % 8 < absent_in_eight ? absent : operand_for(call, random));
  }
  const std::vector<double> out = program.run([&](gputools::Scope& gpu) {
    const auto results = gpu.create_buffer<double>(in.size() + 2 * size);
    gpu.create_kernel("together", {1, 1}, {width, height}).run(gpu.create_buffer_from_slice(in), results);
    return gpu.read_buffer(results);
  });
  std::string faults;
  for (std::size_t c = 0; c < calls.size(); ++c) {
    // Intel's CPU runtime can give true for an even number of true values.
    if (!program.device().is_gpu() && calls[c].expression.find("logical_xor") != std::string::npos) continue;
    const auto peer = [&](std::size_t item) {
      return Peer{static_cast<unsigned>(out[size + item]), calls[c].type->wrap(in[c * size + item])};
    };
    for (std::size_t item = 0; item < size; ++item) {
      if (in[c * size + item] == absent) continue;
      Peers peers;
      for (std::size_t other = 0; other < size; ++other) {
        if (out[other] == out[item] && in[c * size + other] != absent) peers.push_back(peer(other));
      }
      const Answer expected = calls[c].reference(peers, peer(item));
      const double actual = out[(2 + c) * size + item];
      if (!expected || static_cast<double>(*expected) == actual) continue;
      faults += calls[c].type->name + " " + calls[c].expression + " in item " + std::to_string(item) + ": expected " +
                std::to_string(*expected) + ", got " + std::to_string(actual) + "\n";
      break;
    }
  }
  CHECK(faults == "");  // NOLINT(readability-container-size-empty): a failure shows the text.
}

/// Each call of `calls_for` for some types: GPUTOOLS_TEST_SEEDS of them, and all from 11 on.
void check_generated(std::vector<Call> calls, std::vector<Call> (*calls_for)(const Type&), std::size_t first_type,
                     const Needs& needs) {
  const char* seeds = std::getenv("GPUTOOLS_TEST_SEEDS");
  const std::size_t count = types.size() - first_type;
  for (std::size_t t = 0; t < count; ++t) {
    std::size_t index = 0;
    for (const Call& call : calls_for(types[first_type + t])) {
      if ((t + index++) % count < (seeds == nullptr ? 1 : std::stoul(seeds))) calls.push_back(call);
    }
  }
  for (const gputools::Program& program : build_everywhere(kernel_for(calls, calls_for == work_group_calls), needs)) {
    check_calls(program, calls, 15, 5);  // Two whole warps and a part.
    if (!program.device().is_gpu()) continue;
    for (const std::size_t width : {1U, 3U, 32U}) check_calls(program, calls, width, 2);
  }
}

}  // namespace

TEST_CASE(
    "sub-group functions are right in whole, partial and divergent sub-groups, also where the library supplies them") {
  check_generated(vote_calls(), typed_sub_group_calls, 0, {});
}

TEST_CASE("work-group functions are right for any size of group") {
  check_generated({}, work_group_calls, 4, {.macro = "__opencl_c_work_group_collective_functions", .version = "CL3.0"});
}

}  // namespace prelude_test
