// As core.cpp, but it finds the device too, and so compiles both back ends and the translator.

#include <gputools/gputools.hpp>

#include <vector>

std::vector<float> scale(const char* source, const std::vector<float>& values) {
  return gputools::Program::from_source(gputools::Device::best(), source).run([&](gputools::Scope& gpu) {
    auto buffer = gpu.create_buffer_from_slice(values);
    gpu.create_kernel("scale", gputools::exactly(values.size())).run(buffer, 2.0F);
    return gpu.read_buffer(buffer);
  });
}
