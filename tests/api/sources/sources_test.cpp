// Awkward sources, paths and kernel names, through the public API on every device and back end.

#include <gputools/gputools.hpp>

#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/shell.hpp"

#include <algorithm>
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

TEST_CASE("CUDA C++ builds from headers with a byte order mark, where one name means two files") {
  const support::Shell shell;
  shell.write("a/same.h", "\xEF\xBB\xBF#pragma once\r\nconstexpr int a = 1;\r\n"s);
  shell.write("a/top.h", "#include \"same.h\"\n"s);
  shell.write("same.h", "#include \\\n \"a/same.h\"\nstatic_assert(a == EXPECTED);\n"s);
  shell.write("main.cu", "#include \"a/top.h\"\n#include \"same.h\"\n__global__ void f(int* out) { *out = a; }\n"s);
  const auto compile = [&](int expected) {
    return gputools::Cuda::compile_file(
        shell.folder() / "main.cu", "sm_90",
        {.language = gputools::Language::cuda_cpp, .defines = {{"EXPECTED", expected}}});
  };
  try {
    CHECK_FALSE(compile(1).empty());
  } catch (const gputools::Error& error) {
    if (error.code() != gputools::ErrorCode::unsupported) throw;
    SKIP_WITHOUT_GPU(error.what());
  }
  CHECK_THROWS_WITH(compile(2), ContainsSubstring("work/same.h(3)"));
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
