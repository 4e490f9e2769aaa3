// CUDA C++ as nvcc's users write it. What only compiles needs NVRTC alone; the rest needs a GPU.

#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/gputools.hpp>

#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/shell.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

using namespace gputools;
using namespace std::string_literals;

namespace {

bool has_nvrtc() try {
  return !Cuda::compile("", "compute_80", {.language = Language::cuda_cpp}).empty();
} catch (const Error& error) {
  if (error.code() != ErrorCode::unsupported) throw;
  support::note_missing_gpu(error.what());
  return false;
}

/// Compiles `text`, and gives the types of each kernel's parameters as its binary holds them.
std::map<std::string, std::string> kernels_of(const std::string& text, BuildOptions options = {}) {
  if (options.language == Language::opencl_c) options.language = Language::cuda_cpp;
  const std::vector<std::byte> bytes = Cuda::compile(text, "compute_80", options);
  std::map<std::string, std::string> kernels;
  for (const auto& kernel : detail::unpack({reinterpret_cast<const char*>(bytes.data()), bytes.size()}).info.kernels) {
    std::string& types = kernels[kernel.name];
    for (const backend::Parameter& parameter : kernel.parameters) types += parameter.type + ';';
  }
  return kernels;
}

/// `text` built for each CUDA device.
std::vector<Program> programs_of(const char* text, const std::vector<std::string>& instances = {}) {
  std::vector<Program> programs;
  for (const Device& device : support::every_device()) {
    if (device.backend_name() != "cuda") continue;
    programs.push_back(Program::from_source(device, text, {.language = Language::cuda_cpp, .instances = instances}));
  }
  if (programs.empty()) support::note_missing_gpu("there is no CUDA device");
  return programs;
}

}  // namespace

TEST_CASE("CUDA C++ builds from headers with a byte order mark, where one name means two files") {
  if (!has_nvrtc()) return;
  const support::Shell shell;
  shell.write("a/same.h", "\xEF\xBB\xBF#pragma once\r\nconstexpr int a = 1;\r\n"s);
  shell.write("a/top.h", "#include \"same.h\"\n"s);
  shell.write("same.h", "#include \\\n \"a/same.h\"\nstatic_assert(a == EXPECTED);\n"s);
  shell.write("main.cu", "#include \"a/top.h\"\n#include \"same.h\"\n__global__ void f(int* out) { *out = a; }\n"s);
  const auto compile = [&](int expected) {
    return Cuda::compile_file(shell.folder() / "main.cu", "sm_90",
                              {.language = Language::cuda_cpp, .defines = {{"EXPECTED", expected}}});
  };
  CHECK_FALSE(compile(1).empty());
  CHECK_THROWS_WITH(compile(2), ContainsSubstring("work/same.h(3)"));
}

TEST_CASE("C's headers are there in both spellings, unless the source has its own") {
  if (!has_nvrtc()) return;
  CHECK_NOTHROW(kernels_of(R"(
    #include <cfloat>
    #include <climits>
    #include <cmath>
    #include <cstddef>
    #include <cstdint>
    #include <cstdio>
    #include <math.h>
    #include <stdint.h>
    struct Pair { char first; std::uint64_t second; };
    static_assert(offsetof(Pair, second) == 8 && sizeof(std::size_t) == sizeof(uintptr_t) && int8_t(-1) < 0);
    static_assert(UINT32_MAX == UINT_MAX && INT64_MIN == LLONG_MIN && ULONG_MAX + 1 == 0 && CHAR_BIT == 8);
    static_assert(FLT_MAX == 0x1.fffffep127f && FLT_MIN == 0x1p-126f && FLT_EPSILON == 0x1p-23f);
    static_assert(DBL_MAX == 0x1.fffffffffffffp1023 && DBL_MIN == 0x1p-1022 && DBL_EPSILON == 0x1p-52);
    static_assert(sizeof(std::sqrt(2.0f)) == 4 && THIRD == 1.0 / 3);
    __constant__ float lowest = -INFINITY;
    __global__ void k() { std::printf("%f", std::isnan(NAN) ? std::fmin(M_PI, HUGE_VAL) : lowest); })",
                           {.defines = {{"THIRD", 1.0 / 3}}}));
  const support::Shell shell;
  shell.write("stdint.h", "typedef unsigned long uint64_t;\n#define OWN 1"s);
  CHECK_NOTHROW(kernels_of("#include <stdint.h>\nstatic_assert(OWN);", {.include_dirs = {shell.folder()}}));
  CHECK_NOTHROW(kernels_of("#include <math.h>\nstatic_assert(OWN);", {.headers = {{"math.h", "#define OWN 1"}}}));
}

TEST_CASE("the toolkit's headers are found beside NVRTC, or the error says what to install") {
  if (!has_nvrtc()) return;
  CHECK_THROWS_WITH(kernels_of("#include <cuda_fp5.h>"), ContainsSubstring("cuda-cudart-dev"));
  CHECK_THROWS_WITH(kernels_of("#include <mine.h>"), ContainsSubstring("add the file's folder"));
  CHECK_THROWS_WITH(kernels_of("kernel void k(global int* a) {}"), ContainsSubstring("this looks like OpenCL C"));
  try {
    auto kernels = kernels_of(
        "#include <stdint.h>\n#include <cuda/std/cstdint>\n#include <cuda_fp16.h>\n"
        "__global__ void k(const half2* a, __half b, uint64_t c) {}");
    CHECK(kernels["k"] == "const half2*;half;ulong;");
  } catch (const BuildError& error) {
    REQUIRE_THAT(error.what(), ContainsSubstring("is not beside NVRTC"));
    SKIP_TEST("the CUDA toolkit's headers are not installed");
  }
}

TEST_CASE("compound literals and __shared__ on a pointer parameter build, and what only looks like them is kept") {
  if (!has_nvrtc()) return;
  const BuildOptions options{.language = Language::native, .headers = {{"pair.h", R"(
    #define LOCAL __shared__
    #define ONE (Pair){1, 0}
    #define MAKE(kind, x) (Pa##kind){x, x}
    #define DECLARE(what) what;
    struct Pair {
      ushort a, b;
      int operator()(Pair) { return 1; }
      void operator+=(Pair) {}
    };)"}}};
  const std::string text = R"(
    #include "pair.h"
    Pair swapped(Pair x) { return (struct Pair){x.b, x.a}; }
    __global__ void k(Pair* out, LOCAL uint* unused) {
      DECLARE(LOCAL int* kept)
      const bool on = out != nullptr;
      if (on) { out[0] = swapped(ONE); out[1] = MAKE(ir, 2); }
      [](Pair) {}((Pair){3, 4});
    })";
  CHECK(kernels_of(text, options)["k"] == "a pointer;uint*;");
  CHECK_THAT(Cuda::translate(text, options), ContainsSubstring("DECLARE(LOCAL int* kept)"));
}

TEST_CASE("a kernel of CUDA C++ has its parameters' types, and an instance has its own text for a name") {
  if (!has_nvrtc()) return;
  const std::string text = R"(
    #define T nonsense
    typedef float Real;
    enum class Mode : short { one };
    struct Box { int a, b; };
    extern "C" __global__ void plain(const Real* __restrict__ a, volatile float4* b, Mode c, Box d, void* e, bool f) {}
    namespace outer { namespace { __global__ void inner(double* a) {} } }
    __global__ void twice(int a) {}
    __global__ void twice(float a) {}
    template <class Element, int N> __global__ void scale(Element* a, Element by) { *a *= by * N; })";
  CHECK(kernels_of(text, {.flags = {"-w"}, .instances = {"scale<float, 4>", "scale<unsigned,1>"}}) ==
        std::map<std::string, std::string>{{"plain", "const float*;float4*;short;;a pointer;uchar;"},
                                           {"inner", "double*;"},
                                           {"_Z5twicei", ";"},
                                           {"_Z5twicef", "float;"},
                                           {"scale<float, 4>", "float*;float;"},
                                           {"scale<unsigned,1>", "uint*;uint;"}});
  CHECK_THROWS_WITH(kernels_of(text, {.instances = {"shrink<float>"}}), ContainsSubstring("shrink"));
  CHECK_THROWS_WITH(Cuda::translate("", {.instances = {"a<1>"}}), ContainsSubstring("OpenCL C has no templates"));
}

TEST_CASE("more than 48 KiB of declared local memory builds as OpenCL C, and has a hint as CUDA C++") {
  if (!has_nvrtc()) return;
  CHECK_NOTHROW(Cuda::compile(
      "kernel void k(global int* a) { local int b[100][200]; b[a[0]][1] = 1; *a = b[a[1]][1]; }", "sm_90"));
  CHECK_THROWS_WITH(Cuda::compile("__global__ void k(int* a) { __shared__ int b[20000]; b[a[0]] = 1; *a = b[a[1]]; }",
                                  "sm_90", {.language = Language::cuda_cpp}),
                    ContainsSubstring("may take 48 KiB"));
}

TEST_CASE("CUDA C++ converts numbers, refuses a buffer of another floating-point type, and takes raw storage") {
  const auto* text = R"(
    template <class T> __global__ void store(T* out, T value) { *out = value; }
    extern "C" __global__ void store_at(unsigned long long address, float value) { *(float*)address = value; })";
  for (const Program& program : programs_of(text, {"store<float>", "store<unsigned>"})) {
    program.run([](Scope& gpu) {
      const auto launch = [&](const char* name, const auto&... arguments) {
        gpu.create_kernel(name, 1, 1).run(arguments...);
      };
      const auto real = gpu.create_buffer<float>(1);
      const auto bits = gpu.create_buffer<std::uint32_t>(1);
      launch("store<float>", real, 3);
      CHECK(gpu.read_buffer(real)[0] == 3);
      launch("store<float>", Cuda::native_handle(real), 0.5);
      CHECK(gpu.read_buffer(real)[0] == 0.5F);
      launch("store_at", real, 7U);
      CHECK(gpu.read_buffer(real)[0] == 7);
      launch("store<float>", bits, 1.0F);
      CHECK(gpu.read_buffer(bits)[0] == 0x3F800000);
      launch("store<unsigned>", bits, -1);
      CHECK(gpu.read_buffer(bits)[0] == 0xFFFFFFFF);
      CHECK_THROWS_WITH(launch("store<float>", gpu.create_buffer<double>(1), 1),
                        ContainsSubstring("expected float*, got Buffer<double>"));
      CHECK_THROWS_WITH(launch("store<unsigned>", bits, 1.5F), ContainsSubstring("not an integer type"));
      CHECK_THROWS_WITH(launch("store<unsigned>", bits, 1LL << 40), ContainsSubstring("does not fit"));
    });
  }
}

TEST_CASE("a symbol is a slice that is ordered with its program's launches, and outlives the program") {
  const auto* text = R"(
    namespace filter { __constant__ int weights[3]; }
    static __constant__ int bias;
    __device__ long long total = 5;
    __device__ int unused;
    __global__ void add() {
      for (const long long start = clock64(); clock64() - start < 20000000;) {}
      total += filter::weights[0] + filter::weights[2] + bias;
    })";
  for (Program& built : programs_of(text)) {
    const Device device = built.device();
    Program program = Program::from_binary(device, built.binary());
    const Graph earlier =
        program.run([](Scope& gpu) { return gpu.record([&] { gpu.create_kernel("add", 1, 1).run(); }); });
    const Slice<long long> total = program.run([](Scope& gpu) {
      gpu.write_from_buffer(gpu.symbol<int>("filter::weights"), std::vector{1, 2, 3});
      gpu.fill(gpu.symbol<int>("bias"), 100);
      CHECK(gpu.symbol<char>("unused").size() == 4);
      CHECK_THROWS_WITH(gpu.symbol<int>("weights"), ContainsSubstring("qualified name"));
      CHECK_THROWS_WITH(gpu.symbol<int>("add"), ContainsSubstring("no __constant__ or __device__ variable"));
      CHECK_THROWS_WITH(gpu.symbol<double>("filter::weights"), ContainsSubstring("has 12 bytes"));
      return gpu.symbol<long long>("total");
    });
    const auto read = [&] { return device.run([&](Scope& gpu) { return gpu.read_buffer(total)[0]; }); };
    const auto launched = program.run_async([](Scope& gpu) { gpu.create_kernel("add", 1, 1).run(); });
    CHECK(read() == 109);
    const auto replayed = program.run_async([&](Scope& gpu) { gpu.replay(earlier); });
    CHECK(read() == 213);
    const auto kept = device.run([&](Scope& gpu) { return gpu.symbol<long long>(built, "total"); });
    built = {};
    CHECK(device.run([&](Scope& gpu) { return gpu.read_buffer(kept)[0]; }) == 5);
  }
}

TEST_CASE("an image and a sampler fill a texture object") {
  const auto* text =
      "__global__ void at(cudaTextureObject_t t, float x, float* out) { *out = tex2D<float>(t, x, 0.5f); }";
  for (const Program& program : programs_of(text)) {
    program.run([](Scope& gpu) {
      auto image = gpu.create_image<float>({2, 1});
      gpu.write_image(image, std::vector{2.0F, 6.0F});
      const auto out = gpu.create_buffer<float>(1);
      auto kernel = gpu.create_kernel("at", 1, 1);
      const auto at = [&](Sampler sampler, float x) {
        kernel.arg(image).run(sampler, x, out);
        return gpu.read_buffer(out)[0];
      };
      CHECK(at({.addressing = Addressing::clamp_to_edge}, 9) == 6);
      CHECK(at({.addressing = Addressing::clamp}, 9) == 0);
      CHECK(at({.addressing = Addressing::clamp_to_edge, .filter = Filter::linear}, 1) == 4);
      CHECK(at({.normalized = true, .addressing = Addressing::repeat}, 1.25F) == 2);
      CHECK(at({.normalized = true, .addressing = Addressing::mirrored_repeat}, 1.25F) == 6);
      CHECK_THROWS_WITH(kernel.run(image, 0, out), ContainsSubstring("needs a Sampler after it"));
      CHECK_THROWS_WITH(kernel.run(0, 0, image, Sampler{}), ContainsSubstring("expected float*"));
      CHECK_THROWS_WITH(kernel.run(gpu.create_image<int>({1, 1}), Sampler{.filter = Filter::linear}, 0, out),
                        ContainsSubstring("linear filter"));
    });
  }
}

TEST_CASE("kernels with CUB, wmma, __half2 and grid.sync() run") {
  const auto* text = R"(
    #include <cooperative_groups.h>
    #include <cstdint>
    #include <cub/block/block_reduce.cuh>
    #include <cuda_fp16.h>
    #include <mma.h>
    template <int N> __global__ void count(std::uint32_t* partial, std::uint32_t* out) {
      __shared__ typename cub::BlockReduce<std::uint32_t, N>::TempStorage room;
      const std::uint32_t sum = cub::BlockReduce<std::uint32_t, N>(room).Sum(1U);
      if (threadIdx.x == 0) partial[blockIdx.x] = sum;
      cooperative_groups::this_grid().sync();
      if (blockIdx.x == 0 && threadIdx.x < gridDim.x) atomicAdd(out, partial[threadIdx.x]);
    }
    extern "C" __global__ void square(__half2* a, __half scale, float* c) {
      using namespace nvcuda::wmma;
      for (int i = threadIdx.x; i < 128; i += 32) a[i] = __hmul2(a[i], __half2half2(scale));
      __syncwarp();
      fragment<matrix_a, 16, 16, 16, half, row_major> left;
      fragment<matrix_b, 16, 16, 16, half, row_major> right;
      fragment<accumulator, 16, 16, 16, float> sum;
      fill_fragment(sum, 0);
      load_matrix_sync(left, (half*)a, 16);
      load_matrix_sync(right, (half*)a, 16);
      mma_sync(sum, left, right, sum);
      store_matrix_sync(c, sum, 16, mem_row_major);
    })";
  for (const Program& program : programs_of(text, {"count<64>"})) {
    program.run([](Scope& gpu) {
      const auto partial = gpu.create_buffer<std::uint32_t>(8);
      const auto out = gpu.create_buffer<std::uint32_t>(1, 0U);
      const auto count = [&](std::size_t groups) {
        gpu.create_kernel("count<64>", groups, 64).cooperative().run(partial, out);
      };
      count(8);
      gpu.replay(gpu.record([&] { count(4); }));
      CHECK(gpu.read_buffer(out)[0] == 12 * 64);
      CHECK_THROWS_WITH(count(1'000'000), ContainsSubstring("1000000 groups of 64 work items, but the limit is"));

      const auto product = gpu.create_buffer<float>(256);
      gpu.create_kernel("square", 1, 32).run(gpu.create_buffer<Half>(256, Half(1.5F)), 2, product);
      CHECK(gpu.read_buffer(product) == std::vector<float>(256, 16 * 3 * 3));
    });
  }
}

TEST_CASE("OpenCL C has no cooperative launch and no symbols") {
  for (const Device& device : support::every_device()) {
    Program::from_source(device, "kernel void k(int a) {}").run([](Scope& gpu) {
      CHECK_THROWS_WITH(gpu.create_kernel("k", 1, 1).cooperative().run(0),
                        ContainsSubstring("needs a kernel in CUDA C++"));
      CHECK_THROWS_WITH(gpu.symbol<int>("a"), ContainsSubstring("symbol: "));
    });
  }
}
