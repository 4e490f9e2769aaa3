// Adds two vectors on the best device that this machine has.

#include <gputools/gputools.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <string_view>
#include <vector>

constexpr auto source = R"(
kernel void add(uint n, global const uint* a, global const uint* b, global uint* sum) {
  size_t i = get_global_id(0);
  if (i < n) sum[i] = a[i] + b[i];
})";

static void add() {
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

int main(int argc, char** argv) try {
  if (argc > 1) {
    const bool asked = argv[1] == std::string_view("--help") || argv[1] == std::string_view("-h");
    if (!asked) std::cerr << "add: unexpected argument \"" << argv[1] << "\"\n";
    (asked ? std::cout : std::cerr) << "Usage: add\n\nAdds two vectors on the best device.\n";
    return asked ? 0 : 2;
  }
  add();
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
} catch (const std::exception& error) {
  std::cerr << "add: " << error.what() << '\n';
  return 1;
}
