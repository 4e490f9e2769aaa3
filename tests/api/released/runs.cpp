// Programs and runs, for which core.hpp is enough.

#include "released.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <numeric>
#include <vector>

namespace released {
namespace {

using namespace gputools;
using Ints = std::vector<int>;

constexpr auto kernels = R"(
typedef struct { int base; float unused; } Start;
kernel void scale(uint n, global int* x, int factor) { if (get_global_id(0) < n) x[get_global_id(0)] *= factor; }
kernel void number(global int* x, Start start, int2 step, global int* absent) {
  x[get_global_id(0)] = start.base + step.y * (int)get_global_id(0) + (absent != 0);
}
kernel void reverse(global int* x, local int* tile) {
  tile[get_local_id(0)] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
kernel void sample(read_only image2d_t image, sampler_t sampler, global float* out) {
  out[0] = read_imagef(image, sampler, (float2)(1.0f, 0.5f)).x;
})";

void use_buffers(Scope& gpu) {
  Buffer<int> buffer = gpu.create_buffer_from_slice(Ints{1, 2, 3, 4});
  EXPECT(buffer.size() == 4 && !buffer.empty() && buffer.device() == gpu.device());
  gpu.write_from_buffer(buffer, std::array{7}, 3);
  gpu.fill(buffer.slice(0, 1), 9);
  EXPECT(gpu.read_buffer(buffer) == Ints{9, 2, 3, 7});

  const Slice<int> other = gpu.create_buffer<int>(4, -1);
  gpu.copy(buffer.slice(2, 2), other.slice(0, 2));
  Ints two(2);
  gpu.read_into_buffer(other, two, 1);
  EXPECT(two == Ints{7, -1} && gpu.read_buffer(other.as<std::uint8_t>()).at(15) == 0xFF);

  const auto moved = std::move(buffer);
  gpu.write_from_buffer(moved, two);
  gpu.read_into_buffer(moved, two);
  EXPECT(two == Ints{7, -1} && gpu.create_buffer<double>(0).empty());
  EXPECT_ERROR(out_of_range, moved.slice(3, 2));
  EXPECT_ERROR(out_of_memory, gpu.create_buffer<char>(std::size_t{1} << 50));
}

void use_kernels(Scope& gpu) {
  struct Start {
    int base;
    float unused;
  };
  const auto x = gpu.create_buffer<int>(4, 0);
  gpu.create_kernel("number", exactly(3)).global_offset(1).run(x, Start{10, 0}, Vector<int, 2>{0, 2}, nullptr);
  EXPECT(gpu.read_buffer(x) == Ints{0, 12, 14, 16});
  gpu.create_kernel("reverse", 2, 2).arg(x).arg(LocalBuffer<int>(2)).run();
  EXPECT(gpu.read_buffer(x) == Ints{12, 0, 16, 14});

  Kernel scale = gpu.create_kernel("scale", cover(4).in_groups_of(2));
  scale.global_offset({0}).shared_memory(0).arg(x.size());
  Kernel copy = scale;
  scale.run(x, 2);
  copy.run(x, true);
  gpu.create_kernel("scale", {1, 1, 1}, {4, 1, 1}).run(1, x, -1);
  gpu.wait();
  EXPECT(gpu.read_buffer(x) == Ints{-24, 0, 32, 28});
  EXPECT_ERROR(invalid_argument, scale.run(4, x, 1.5));
  EXPECT_ERROR(kernel_not_found, gpu.create_kernel("absent", cover(4)));

  const Graph twice = gpu.record([&] { gpu.create_kernel("scale", cover(4)).run(4, x, 2); });
  const std::chrono::duration<double> took = gpu.time([&] { gpu.replay(twice); });
  EXPECT(twice && took.count() >= 0 && gpu.read_buffer(x) == Ints{-48, 0, 64, 56});
}

void use_images(Scope& gpu) {
  const Image<float> image = gpu.create_image<float>({2, 1}), second = gpu.create_image<float>({2, 1});
  EXPECT(image && image.width() == 2 && image.height() == 1 && image.depth() == 1 && image.size() == 2);
  gpu.write_image(image, std::array{2.0F, 4.0F});
  gpu.copy(image, second);
  const auto out = gpu.create_buffer<float>(2);
  gpu.copy(second, out);
  gpu.create_kernel("sample", exactly(1)).run(second, Sampler{.filter = Filter::linear}, out);
  gpu.copy(out, image);
  EXPECT(gpu.read_image(image) == std::vector{3.0F, 4.0F});

  const auto volume = gpu.create_image<Vector<Normalized<std::uint8_t>, 4>>({1, 1, 2});
  gpu.write_image(volume, std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6, 7, 8});
  EXPECT(gpu.read_image(volume).at(1)[2].value == 7);
}

void use_overlap(const Program& program) {
  const HostBuffer<int> host(program.device(), 4);
  std::iota(host.begin(), host.end(), 1);
  const HostSlice<int> half = host.slice(2, 2);
  EXPECT(host.size() == 4 && !half.empty() && half.data() == &host[2]);
  Future<void> done = program.run_async([&](Scope& gpu) {
    const auto x = gpu.create_buffer<int>(2);
    gpu.write_async(x, half);
    gpu.create_kernel("scale", cover(2)).run(2, x, 10);
    gpu.read_async(x, half);
  });
  [[maybe_unused]] const bool ready = done.ready();
  done.get();
  EXPECT(!done && Ints(host.begin(), host.end()) == Ints{1, 2, 30, 40});
  Future<int, AnyBackend> answer = program.run_async([](Scope&) { return 42; });
  EXPECT(answer.get() == 42);
}

int answer_of(const Program& program) {
  return program.run([](Scope& gpu) {
    const auto out = gpu.create_buffer<int>(1);
    gpu.create_kernel("answer", exactly(1)).run(out);
    return gpu.read_buffer(out).at(0);
  });
}

}  // namespace

void use_programs(const Device& device, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder / "include");
  std::ofstream(folder / "include/far.h") << "#define FAR 300\n";
  std::ofstream(folder / "answer.cl") << "#include <far.h>\n#include \"held.h\"\n"
                                         "kernel void answer(global int* out) { *out = FAR + HELD + GIVEN; }\n";
  const BuildOptions options{.language = Language::opencl_c,
                             .defines = {{"GIVEN", 1}},
                             .include_dirs = {folder / "include"},
                             .headers = {{"held.h", "#define HELD 20\n"}},
                             .flags = {"-cl-mad-enable"}};
  const Program program = Program::from_file(device, folder / "answer.cl", options);
  EXPECT(program && program.device() == device && program.device_name() == device.name());
  EXPECT(program.kernel_names() == std::vector<std::string>{"answer"} && answer_of(program) == 321);
  [[maybe_unused]] const std::string log = program.build_log();
  [[maybe_unused]] const bool cached = program.from_cache();

  const backend::KernelSignature& signature = program.signature("answer");
  EXPECT(signature.name == "answer" && signature.parameters.at(0).name == "out");
  const std::vector<std::byte> stored = program.binary();
  EXPECT(answer_of(Program::from_binary(device, stored)) == 321);

  EXPECT_ERROR(build_failed, Program::from_source(device, "kernel void broken("));
  EXPECT_ERROR(io, Program::from_file(device, folder / "absent.cl"));
  EXPECT_ERROR(invalid_binary, Program::from_binary(device, std::span(stored).first(stored.size() / 2)));
}

void use_runs(const Device& device) {
  const Program program = Program::from_source(device, kernels);
  program.run(use_buffers);
  program.run(use_kernels);
  program.run(use_images);
  use_overlap(program);
}

}  // namespace released
