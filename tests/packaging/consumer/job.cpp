#ifdef VENDOR_HEADERS_FIRST
#include "vendor_headers.hpp"
#endif

#include <gputools/gputools.hpp>

#ifdef VENDOR_HEADERS_LAST
#include "vendor_headers.hpp"
#endif

#include <embedded/add_cl.hpp>

#include <cstdint>
#include <string>
#include <vector>

extern "C" void consumer_add(std::string& text) {
#if defined(VENDOR_HEADERS_FIRST) || defined(VENDOR_HEADERS_LAST)
  use_vendor_headers();
#endif
  static const auto program = gputools::Program::from_source(gputools::Device::best(), embedded::add_cl.text,
                                                             {.headers = embedded::add_cl.headers()});
  const std::vector<std::uint32_t> a{1, 2, 3, 4}, b{5, 6, 7, 8};
  const std::vector sums = program.run([&](gputools::Scope& gpu) {
    auto sum = gpu.create_buffer<std::uint32_t>(a.size());
    gpu.create_kernel("add", gputools::exactly(a.size()))
        .run(gpu.create_buffer_from_slice(a), gpu.create_buffer_from_slice(b), sum);
    return gpu.read_buffer(sum);
  });
  for (const std::uint32_t sum : sums) text += (text.empty() ? "" : " ") + std::to_string(sum);
}
