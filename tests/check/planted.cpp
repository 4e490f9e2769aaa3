// Makes random kernels that each touch exactly all of an array, and runs each as it is and with one off-by-one.
// benchmarks/check/run sets what the checks find beside what Oclgrind finds.

#include <gputools/gputools.hpp>

#include <array>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace {

using namespace gputools;

constexpr const char* usage = R"(Usage: planted COUNT [--unchecked]

Runs COUNT pairs of kernels on the best device, and prints each fault. It fails unless the wrong kernels have one and
the right ones have none. --unchecked is for running under a simulator, and judges nothing.
)";

constexpr int items = 4;

/// Where the array `a` of N elements lives. Those in global and constant memory are arguments.
struct Home {
  std::string_view space;
  std::string_view declaration;
};

constexpr std::array<Home, 6> homes{{
    {"global", "global int* a = buffer;"},
    {"constant", "constant int* a = table;"},
    {"constant", "constant int a[N] = {1};"},
    {"local", "local int* a = shared;"},
    {"local", "local int a[N];"},
    {"private", "int a[N] = {0};"},
}};

/// Ways to make `p` point at element `i` of `a`.
constexpr std::array<std::string_view, 7> routes{
    "SPACE int* p = a + i;",
    "SPACE int* p = &a[N] - (N - i);",
    "SPACE int* p = a; for (int k = -1; k < i; ++k) ++p; p--;",
    "SPACE int* p = (SPACE int*)((SPACE char*)a + 4 * i);",
    "SPACE int* p = id % 2 ? a + i : &a[i];",
    "SPACE int* p = STEP(a, i);",
    "struct { SPACE int* start; } view = {a}; SPACE int* p = view.start + i;",
};

/// A use of `width` elements from `p` on.
struct Use {
  std::string_view text;
  int width;
  std::string_view spaces;
};

constexpr std::string_view anywhere = "global constant local private";
constexpr std::string_view writable = "global local private";
constexpr std::array<Use, 11> uses{{
    {"sum += *p;", 1, anywhere},
    {"sum += a[i];", 1, anywhere},
    {"sum += p[0] * p[1];", 2, anywhere},
    {"sum += ((SPACE Pair*)p)->first + ((SPACE Pair*)p)->second;", 2, anywhere},
    {"int4 v = vload4(0, p); sum += v.x + v.y + v.z + v.w;", 4, anywhere},
    {"a[i] = id;", 1, writable},
    {"*p += id + 1;", 1, writable},
    {"vstore2((int2)id, 0, p);", 2, writable},
    {"sum += frexp(id + 1.0f, p);", 1, writable},
    {"atomic_add(p, id);", 1, "global local"},
    {"sum += atomic_max(p, id);", 1, "global local"},
}};

struct Plan {
  int length;
  bool may_hide;  ///< An untraced pointer may run from a local array straight into the LocalBuffer, unseen.
  std::string right;
  std::string wrong;
};

Plan make_plan(std::minstd_rand& random, int number) {
  const auto pick = [&](const auto& list) { return list[random() % list.size()]; };
  const Home home = pick(homes);
  Use use = pick(uses);
  while (use.spaces.find(home.space) == std::string_view::npos) use = pick(uses);
  const std::string_view route = pick(routes);
  const int length = 8 + static_cast<int>(random() % 40);
  const auto kernel = [&](const char* kind, std::string_view loop) {
    const std::string name = kind + std::to_string(number);
    std::string text = "#define N " + std::to_string(length) + "\n#define SPACE " + std::string(home.space) +
                       "\n#define WIDTH " + std::to_string(use.width) + "\n#define STEP step_" + name + R"(
SPACE int* STEP(SPACE int* from, int by) { return from + by; }
kernel void )" + name + R"((global int* buffer, constant int* table, local int* shared, global int* sums, int n) {
  )" + std::string(home.declaration) +
                       R"(
  int id = get_global_id(0), sum = 0;
  for ()" + std::string(loop) +
                       "; ++i) { " + std::string(route) + ' ' + std::string(use.text) + R"( }
  sums[id] = sum + a[id];
}
)";
    return text + "#undef N\n#undef SPACE\n#undef WIDTH\n#undef STEP\n";
  };
  const char* slip = pick(std::array{"int i = 0; i + WIDTH <= n + 1", "int i = -1; i + WIDTH <= n"});
  const bool may_hide = route == routes.back() && home.declaration == "local int a[N];";
  return {length, may_hide, kernel("right", "int i = 0; i + WIDTH <= n"), kernel("wrong", slip)};
}

/// Prints the kernel's fault, and says whether it has one.
bool faults(const Program& program, const std::string& name, int length) try {
  program.run([&](Scope& gpu) {
    const auto count = static_cast<std::size_t>(length);
    gpu.create_kernel(name, exactly(items))
        .run(gpu.create_buffer<int>(count), gpu.create_buffer<int>(count), LocalBuffer<int>(count),
             gpu.create_buffer<int>(items), length);
  });
  return false;
} catch (const Error& error) {
  if (error.code() != ErrorCode::out_of_range) throw;
  std::puts(error.what());
  return true;
}

}  // namespace

int main(int argc, char** argv) try {
  const bool checks = argc == 2;
  if (argc < 2 || argv[1][0] == '-' || (!checks && std::string_view(argv[2]) != "--unchecked")) {
    std::fputs(usage, stderr);
    return 2;
  }
  configure({.pool_size = 0, .check = checks});  // A simulator must see each buffer's own size.
  std::minstd_rand random(14);                   // NOLINT(cert-msc*): the same kernels each time.
  const int count = std::stoi(argv[1]);
  std::string source = "typedef struct { int first, second; } Pair;\n";
  std::vector<Plan> plans;
  for (int i = 0; i < count; ++i) {
    const Plan& plan = plans.emplace_back(make_plan(random, i));
    source += plan.right + plan.wrong;
  }
  const Program program = Program::from_source(Device::best(), source);
  int found = 0;
  int false_reports = 0;
  int excused = 0;
  int number = 0;
  for (const Plan& plan : plans) {
    false_reports += faults(program, "right" + std::to_string(number), plan.length) ? 1 : 0;
    if (faults(program, "wrong" + std::to_string(number++), plan.length)) {
      ++found;
    } else if (plan.may_hide) {
      ++excused;
    }
  }
  if (!checks) return 0;
  std::printf("found %d of %d, with %d false reports\n", found, count, false_reports);
  return found + excused == count && false_reports == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "planted: %s\n", error.what());
  return 2;
}
