#include "gputools.hpp"

#include <vector>

std::vector<int> squares(const gputools::Device& device, const std::vector<int>& values) {
  constexpr auto source = "kernel void square(global int* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";
  return gputools::Program::from_source(device, source).run([&](gputools::Scope& gpu) {
    auto buffer = gpu.create_buffer_from_slice(values);
    gpu.create_kernel("square", gputools::exactly(values.size())).run(buffer);
    return gpu.read_buffer(buffer);
  });
}
