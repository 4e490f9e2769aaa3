// Awkward sources, paths and kernel names, through the public API on every device and back end.

#include <gputools/gputools.hpp>

#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/shell.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

using namespace std::string_literals;
using gputools::Program;

namespace {

int result_of(const Program& program, const std::string& kernel) {
  return program.run([&](gputools::Scope& gpu) {
    auto out = gpu.create_buffer<int>(1, 3);
    gpu.create_kernel(kernel, 1, 1).run(out);
    return gpu.read_buffer(out)[0];
  });
}

}  // namespace

TEST_CASE("files as editors save them build, from folders with spaces and quotes in their names") {
  const support::Shell shell;
  std::string wide = "\xFF\xFE";
  for (const char c : "#define WIDE 100\r\n"s) wide += {c, '\0'};
  shell.write("it's \"here\"/wide.h", wide);
  shell.write("my kernels/latin.h", "// caf\xE9\r#define LATIN \\\r 20"s);
  shell.write("my kernels/a.cl",
              "\xEF\xBB\xBF#include \"latin.h\"\r\n#include <wide.h>\r\n"
              "kernel void sum(global int* out) { *out = WIDE + LATIN + sizeof(TEXT); } // no newline\0"s);
  const gputools::BuildOptions options{.defines = {{"TEXT", "\"a 'b'\""}},
                                       .include_dirs = {shell.folder() / "it's \"here\""}};
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    CHECK(result_of(Program::from_file(device, shell.folder() / "my kernels/a.cl", options), "sum") == 126);
  }
}

TEST_CASE("a kernel named like a built-in is found under its own name, and can call that built-in") {
  const std::string written = R"(
    #define KERNEL __kernel
    kernel void min(global int* x) { *x = min(*x, 2); }
    KERNEL void dot(global int* x) { *x = dot((float2)(*x), (float2)(1, 2)); }
    kernel void step(global int* x) { *x = step(2.0f, (float)*x); }
    kernel void norm(global int* x) { *x = 7; })";
  const std::string made = R"(
    #define WRAP(f) kernel void f(global int* x) { *x = f(*x * 0.875f); }
    WRAP(exp) WRAP(round))";
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    const Program program = Program::from_source(device, written);
    std::vector<std::string> names = program.kernel_names();
    std::ranges::sort(names);
    CHECK(names == std::vector<std::string>{"dot", "min", "norm", "step"});
    CHECK(result_of(program, "min") == 2);
    CHECK(result_of(program, "dot") == 9);
    CHECK(result_of(program, "step") == 1);
    CHECK(result_of(program, "norm") == 7);
    const Program wrapped = Program::from_source(device, made);
    CHECK(result_of(wrapped, "exp") == 13);
    CHECK(result_of(wrapped, "round") == 3);
  }
}

TEST_CASE("an extension that OpenCL 1.2 requires has its macro") {
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    const auto* text = "kernel void has(global int* out) { *out = cl_khr_global_int32_base_atomics; }";
    CHECK(result_of(Program::from_source(device, text), "has") == 1);
  }
}

TEST_CASE("a fault is reported at its own file and line on every back end") {
  const gputools::BuildOptions options{.defines = {{"N", 1}},
                                       .headers = {{"good.h", "\n\n\n"},
                                                   {"bad.h", "#include \"good.h\"\nint f(void) { return nonsense; }"},
                                                   {"circle.h", "#include \"circle.h\""}}};
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    const auto build = [&](const std::string& text) { return Program::from_source(device, text, options); };
    CHECK_THROWS_WITH(build("#include \"bad.h\""), ContainsSubstring("bad.h:2"));
    CHECK_THROWS_WITH(build("\n#include \"none.h\""), ContainsSubstring("<source>:2") && ContainsSubstring("none.h"));
    CHECK_THROWS_WITH(build("#include \"circle.h\""), ContainsSubstring("the limit of 200"));
    CHECK_THROWS_WITH(build("\n\nkernel\0void"s), ContainsSubstring("<source>:3: error: the text holds a NUL"));
  }
}

TEST_CASE("a float or a double in defines reaches the kernel exactly, and with its type") {
  using Limits = std::numeric_limits<float>;
  const std::vector<float> values{1.0F / 3, -0.0F, -1e-9F, Limits::max(), Limits::denorm_min(), -Limits::infinity()};
  gputools::BuildOptions options{.defines = {{"TWO", 2.0}, {"NOT_A_NUMBER", Limits::quiet_NaN()}}};
  std::string body = "*out = 1 / TWO == 0.5f && isnan(NOT_A_NUMBER);";
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string name = "F" + std::to_string(i);
    options.defines.emplace_back(name, values[i]);
    body += "*out = *out * 10 + (as_uint(" + name + ") == " + std::to_string(std::bit_cast<std::uint32_t>(values[i])) +
            "u);";
  }
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    CHECK(result_of(Program::from_source(device, "kernel void k(global int* out) {" + body + '}', options), "k") ==
          1111111);
  }
  CHECK(gputools::Define("A", -0.1).value == "(-0x1.999999999999ap-4)");
}

TEST_CASE("a typedef of a sampler or an image takes one, and nothing else") {
  using Kind = gputools::backend::ParameterKind;
  const auto* text = R"(
    typedef sampler_t How;
    typedef image2d_t Picture;
    typedef ulong Count;
    kernel void edge(Picture image, How how, global float* out, Count x) { *out = read_imagef(image, how, (int2)(x, 0)).x; })";
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    const Program program = Program::from_source(device, text);
    CHECK(program.signature("edge").parameters.at(0).kind == Kind::image2d);
    program.run([](gputools::Scope& gpu) {
      auto image = gpu.create_image<float>({2, 1});
      auto out = gpu.create_buffer<float>(1);
      gpu.write_image(image, std::vector{3.0F, 7.0F});
      const gputools::Sampler sampler{.addressing = gputools::Addressing::clamp_to_edge};
      gpu.create_kernel("edge", 1, 1).run(image, sampler, out, 5);
      CHECK(gpu.read_buffer(out)[0] == 7);
      CHECK_THROWS_WITH(gpu.create_kernel("edge", 1, 1).run(image, 0UL, out, 5), ContainsSubstring("argument 1 (how)"));
      CHECK_THROWS_WITH(gpu.create_kernel("edge", 1, 1).run(out, sampler, out, 5), ContainsSubstring("argument 0"));
    });
  }
}

TEST_CASE("a failed build says what to do about a common cause") {
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    const auto build = [&](const char* text) { return Program::from_source(device, text); };
    CHECK_THROWS_WITH(build("__global__ void k(int* a) { a[threadIdx.x] = 1; }"),
                      ContainsSubstring("Language::cuda_cpp"));
    CHECK_THROWS_WITH(build("kernel void k(global atomic_int* a) {}"), ContainsSubstring("Add -cl-std=CL2.0"));
    CHECK_THROWS_WITH(build("#include <mine.h>"), ContainsSubstring("hint: add the file's folder"));
    CHECK_THROWS_WITH(build("kernel void k() { nonsense; }"), !ContainsSubstring("hint:"));
  }
}

TEST_CASE("a kernel's own local arrays can take all of limits().local_memory that its arguments leave") {
  const auto* text = R"(
    kernel void fill(global int* out, local int* given) {
      local char flag;
      local int own[COUNT];
      flag = 1;
      for (int i = 0; i < COUNT; ++i) own[i] = *out;
      for (int i = 0; i < 16; ++i) given[i] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      int sum = flag + given[*out];
      for (int i = 0; i < COUNT; ++i) sum += own[i * *out % COUNT];
      *out = sum;
    })";
  CHECK_THAT(gputools::Cuda::translate(text, {.defines = {{"COUNT", 1000}}}), !ContainsSubstring("auto&"));
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    const std::size_t count = (device.limits().local_memory - 512) / sizeof(int);
    Program::from_source(device, text, {.defines = {{"COUNT", count}}}).run([&](gputools::Scope& gpu) {
      auto out = gpu.create_buffer<int>(1, 3);
      gpu.create_kernel("fill", 1, 1).run(out, gputools::LocalBuffer<int>(16));
      CHECK(gpu.read_buffer(out)[0] == static_cast<int>(3 * count + 1));
      if (device.backend_name() != "cuda") return;  // PoCL 5 does not say what a kernel's own arrays take.
      CHECK_THROWS_WITH(gpu.create_kernel("fill", 1, 1).run(out, gputools::LocalBuffer<int>(1000)),
                        ContainsSubstring("local memory"));
    });
  }
}

TEST_CASE("a source takes NVIDIA's branches on NVIDIA's devices alone, on either back end") {
  const auto* text = R"(
    kernel void k(global int* out) {
    #if defined(__NV_CL_C_VERSION) && defined(__NVPTX__) && defined(cl_nv_pragma_unroll) && !defined(__CUDACC__)
      asm("mov.u32 %0, %1;" : "=r"(*out) : "r"(__NV_CL_C_VERSION));
    #endif
    })";
  CHECK_THAT(gputools::Cuda::translate(text), ContainsSubstring("mov.u32"));
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    CHECK(result_of(Program::from_source(device, text), "k") ==
          (device.vendor() == gputools::Vendor::nvidia ? 120 : 3));
  }
}

TEST_CASE("-cl-std=CL3.0 reaches every back end, and a driver that lacks a version says so") {
  const auto* text = "kernel void k(global int* out) { *out = __OPENCL_C_VERSION__; }";
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    try {
      const int version = result_of(Program::from_source(device, text, {.flags = {"-cl-std=CL3.0"}}), "k");
      CHECK(version == 300);
    } catch (const gputools::BuildError& error) {
      CHECK(device.backend_name() == "opencl");
      CHECK_THAT(error.what(), ContainsSubstring("3.0"));
    }
  }
}
