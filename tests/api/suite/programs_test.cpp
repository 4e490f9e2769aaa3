#include <algorithm>
#include <string_view>

#include "support/shell.hpp"
#include "targets.hpp"

namespace suite {
namespace {

/// What the kernel `answer` stores.
int answer_of(const Program& program) {
  return program.run([](Scope& gpu) {
    const auto out = gpu.create_buffer<int>(1);
    gpu.create_kernel("answer", exactly(1)).run(out);
    return gpu.read_buffer(out)[0];
  });
}

// Valid as OpenCL C and as CUDA C++, in the manner of sources written for rust-gpu-tools.
constexpr const char* native_source = R"(
#ifdef __NVCC__
#define KERNEL extern "C" __global__
#define GLOBAL
#define LOCAL
extern __shared__ uint shared[];
#else
#define KERNEL __kernel
#define GLOBAL __global
#define LOCAL __local
#endif
KERNEL void twice(GLOBAL uint* out, LOCAL uint* scratch, ulong value) {
#ifdef __NVCC__
  scratch = shared;
#endif
  scratch[999] = value;
  *out = 2 * scratch[999];
})";

constexpr std::string_view ptx = R"(// .entry in a comment
.version 6.3
.target sm_75
.address_size 64
.visible .entry answer(.param .u64 out) {
  .reg .b64 %p;
  ld.param.u64 %p, [out];
  st.u32 [%p], 42;
  ret;
})";

std::vector<Device> cuda_devices() {
  std::vector<Device> found = devices();
  std::erase_if(found, [](const Device& device) { return device.backend_name() != "cuda"; });
  return found;
}

}  // namespace

TEST_CASE("defines, headers, include folders and flags reach the compiler, spaces and quotes and all") {
  ON_EVERY_DEVICE;
  const Language language = GENERATE(Language::opencl_c, Language::native);
  const support::Shell files;
  files.write("my \"lib\", it's/far.h", std::string_view("#define FAR 1000\n#include \"near.h\"\n"));
  files.write("my \"lib\", it's/near.h", std::string_view("#define NEAR 20000"));
  files.write("src/beside.h", std::string_view("\xEF\xBB\xBF#define BESIDE 300000\r\n"));
  files.write("src/main.cl", std::string_view(R"(#include "beside.h"
#include <far.h>
#include "memory.h"
#ifdef __NVCC__
__global__ void answer(int* out)
#else
kernel void answer(global int* out)
#endif
{ *out = BESIDE + NEAR + FAR + MEMORY + NUMBER + FLAG + sizeof(TEXT); })"));
  const BuildOptions options{.language = language,
                             .defines = {{"NUMBER", 50}, {"TEXT", "\"a 'b'\""}},
                             .include_dirs = {files.folder() / "my \"lib\", it's"},
                             .headers = {{"memory.h", "#define MEMORY 400"}},
                             .flags = {"-D FLAG=7000000"}};
  CHECK(answer_of(Program::from_file(device, files.folder() / "src/main.cl", options)) == 7321456);
}

TEST_CASE("a build that fails names the file and line, and a missing file is io") {
  ON_EVERY_DEVICE;
  const support::Shell files;
  files.write("bad.cl", std::string_view("kernel void f() {\n\n  nonsense;\n}\n"));
  try {
    static_cast<void>(Program::from_file(device, files.folder() / "bad.cl"));
    FAIL("it built");
  } catch (const BuildError& error) {
    CHECK(error.code() == ErrorCode::build_failed);
    CHECK_THAT(error.log(), ContainsSubstring("bad.cl:3") && ContainsSubstring("nonsense"));
    CHECK_THAT(error.what(), ContainsSubstring(error.log()));
  }
  CHECK_ERROR(Program::from_file(device, files.folder() / "none.cl"), "io: cannot read");
  CHECK_ERROR(Program::from_file(device, files.folder()), "io: cannot read");
  CHECK(Program::from_source(device, "typedef int nothing;").kernel_names().empty());
}

TEST_CASE("a program's binary loads from any range of bytes, and other bytes are refused") {
  ON_EVERY_PROGRAM;
  const std::vector<std::byte> bytes = program.binary();
  const std::string text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const Program loaded = Program::from_binary(program.device(), text);
  CHECK(loaded.kernel_names() == std::vector<std::string>{"add", "scale", "slow_set"});
  CHECK(loaded.device() == program.device());
  CHECK(loaded.binary() == bytes);
  CHECK(!loaded.from_cache());
  CHECK_ERROR(Program::from_binary(program.device(), std::string()), "invalid_binary");
  CHECK_ERROR(Program::from_binary(program.device(), std::span(bytes).first(bytes.size() - 1)), "invalid_binary");
  if (!program.device().backend_name().ends_with("host")) {
    CHECK_ERROR(Program::from_binary(program.device(), std::string("not a program at all")), "invalid_binary");
    CHECK_ERROR(Program::from_binary(program.device(), host_program().binary()), "invalid_binary");
  }
}

TEST_CASE("a native source runs untranslated on either back end") {
  ON_EVERY_DEVICE;
  Program::from_source(device, native_source, {.language = Language::native}).run([](Scope& gpu) {
    const auto out = gpu.create_buffer<std::uint32_t>(1);
    gpu.create_kernel("twice", 1, 1).run(out, LocalBuffer<std::uint32_t>(1000), std::uint64_t{21});
    CHECK(gpu.read_buffer(out) == Words{42});
  });
}

TEST_CASE("CUDA C++ runs on CUDA alone, under plain names and with sizes checked") {
  ON_EVERY_DEVICE;
  const auto build = [&] {
    return Program::from_source(device, R"(
      template <class T> __device__ T square(T x) { return x * x; }
      struct Pair { short a, b, c; };
      namespace lib { __global__ void squares(float* out, float x, Pair pair) {
        extern __shared__ float room[];
        room[20000] = square(x);
        *out = room[20000] + pair.c;
      } })",
                                {.language = Language::cuda_cpp});
  };
  if (device.backend_name() != "cuda") {
    CHECK_ERROR(build(), "unsupported: CUDA C++ needs the CUDA back end");
    return;
  }
  build().run([](Scope& gpu) {
    const auto out = gpu.create_buffer<float>(1);
    const std::array<short, 3> pair{0, 0, 1};
    Kernel squares = gpu.create_kernel("squares", 1, 1).shared_memory(80004);
    squares.run(out, 3.F, pair);
    CHECK(gpu.read_buffer(out)[0] == 10);
    CHECK_ERROR(squares.run(out, 3.F, 1.0), "argument 2: expected 6 bytes, got double 1");
    CHECK_ERROR(squares.run(out), "expected 3 arguments");
    CHECK_ERROR(squares.global_offset(1).run(out, 3.F, pair), "unsupported");
  });
}

TEST_CASE("PTX loads with or without its NUL, and what the driver refuses comes with its log") {
  if (cuda_devices().empty()) SKIP_WITHOUT_GPU("no CUDA device");
  const Device cuda = cuda_devices().front();
  CHECK(answer_of(Program::from_binary(cuda, std::string(ptx))) == 42);
  const std::string followed = std::string(ptx) + "junk";
  const Program program = Program::from_binary(cuda, std::string_view(followed).substr(0, ptx.size()));
  CHECK(program.kernel_names() == std::vector<std::string>{"answer"});
  CHECK(answer_of(Program::from_binary(cuda, program.binary())) == 42);
  CHECK_ERROR(Program::from_binary(cuda, std::string(ptx) + " .entry x() { bogus; }"), "bogus");
}

TEST_CASE("bytes move a program to the back end that they need") {
  const auto on_opencl = [](const Device& device) {
    return device.backend_name() == "opencl" && device.uuid() == cuda_devices().front().uuid();
  };
  if (cuda_devices().empty() || std::ranges::none_of(devices(), on_opencl))
    SKIP_WITHOUT_GPU("no GPU on both back ends");
  const Device cuda = cuda_devices().front();
  const Device opencl = cuda.with_backend("opencl");
  CHECK(Program::from_binary(opencl, ptx).device() == cuda);
  const Program built = Program::from_source(opencl, "kernel void answer(global int* out) { *out = 7; }");
  const Program moved = Program::from_binary(cuda, built.binary());
  CHECK(moved.device() == opencl);
  CHECK(answer_of(moved) == 7);
}

}  // namespace suite
