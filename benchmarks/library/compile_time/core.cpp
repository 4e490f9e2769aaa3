// A file that is handed a device and runs a kernel, with gputools. It is compiled to be timed, and never linked.

#include <gputools/core.hpp>

#include <vector>

std::vector<float> scale(const gputools::Device& device, const char* source, const std::vector<float>& values) {
  return gputools::Program::from_source(device, source).run([&](gputools::Scope& gpu) {
    auto buffer = gpu.create_buffer_from_slice(values);
    gpu.create_kernel("scale", gputools::exactly(values.size())).run(buffer, 2.0F);
    return gpu.read_buffer(buffer);
  });
}
