// Adds two vectors on the best device that this machine has.

#include <gputools/gputools.hpp>

#include "common/arguments.hpp"

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

constexpr auto source = R"(
kernel void add(uint n, global const uint* a, global const uint* b, global uint* sum) {
  size_t i = get_global_id(0);
  if (i < n) sum[i] = a[i] + b[i];
})";

static void add(const examples::Arguments&) {
  std::vector<std::uint32_t> a{1, 2, 3, 4}, b{5, 6, 7, 8};
  auto program = gputools::Program::from_source(gputools::Device::best(), source);
  std::vector sum = program.run([&](gputools::Scope& gpu) {
    auto x = gpu.create_buffer_from_slice(a);
    auto y = gpu.create_buffer_from_slice(b);
    auto z = gpu.create_buffer<std::uint32_t>(a.size());
    gpu.create_kernel("add", gputools::cover(a.size())).run(a.size(), x, y, z);
    return gpu.read_buffer(z);
  });

  std::cout << "On " << program.device_name() << " (" << program.device().backend_name() << "):\n";
  for (std::size_t i = 0; i < sum.size(); ++i) std::cout << a[i] << " + " << b[i] << " = " << sum[i] << '\n';
}

int main(int argc, char** argv) {
  return examples::run_main(argc, argv, {"add", "Adds two vectors on the best device.", {}}, add);
}
