// A plugin that leaves all that it can behind: pooled and pinned memory, queues, copy threads, globals, settings,
// a trace and the names that checks report.

#include <gputools/gputools.hpp>

#include <cstdint>
#include <vector>

namespace {

gputools::Program program;
gputools::Buffer<std::uint32_t> kept;

}  // namespace

/// Returns whether its sum is right.
extern "C" bool plugin_adds(const char* backend, const char* device, const char* source, bool is_checked) {
  gputools::configure({.backend = backend, .device = device, .check = is_checked, .trace = "/dev/null"});
  program = gputools::Program::from_source(gputools::Device::best(), source);
  const std::vector<std::uint32_t> ones(std::size_t{4} << 20, 1);
  return program.run([&](gputools::Scope& gpu) {
    const auto scratch = gpu.create_buffer_from_slice(ones);
    kept = gpu.create_buffer_from_slice(ones);
    gpu.create_kernel("add", gputools::cover(4)).run(4, scratch, kept, kept);
    return gpu.read_buffer(kept.slice(3, 2)) == std::vector<std::uint32_t>{2, 1};
  });
}
