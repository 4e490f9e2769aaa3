// Times the first call of each algorithm in a process, on the best device. Run it with an empty GPUTOOLS_CACHE_DIR
// for the cost of building, and then again for that of loading from the cache.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <gputools/algorithm.hpp>
#include <gputools/gputools.hpp>

using namespace gputools;

int main() try {
  Device::best().run([](Scope& gpu) {
    constexpr std::size_t n = 1 << 16;
    const auto a = gpu.create_buffer<std::uint32_t>(n, 1);
    const auto b = gpu.create_buffer<std::uint32_t>(n, 1);
    const auto c = gpu.create_buffer<std::uint32_t>(n);
    const auto d = gpu.create_buffer<std::uint32_t>(n);
    const auto time = [&](const char* name, const auto& call) {
      gpu.wait();
      const auto start = std::chrono::steady_clock::now();
      call();
      gpu.wait();
      const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
      std::printf("%-18s %8.2f ms\n", name, taken.count());
      std::fflush(stdout);
    };
    time("reduce", [&] { reduce(gpu, a); });
    time("inclusive_scan", [&] { inclusive_scan(gpu, a, c); });
    time("copy_if", [&] { copy_if(gpu, a, b, c); });
    time("histogram", [&] { histogram(gpu, a, c.slice(0, 256)); });
    time("reduce_by_key", [&] { reduce_by_key(gpu, a, b, c, d); });
    time("segmented_reduce", [&] { segmented_reduce(gpu, a, b, c.slice(0, n - 1)); });
    time("sort", [&] { sort(gpu, a); });
    time("sort_by_key", [&] { sort_by_key(gpu, a, b); });
    time("sort by Less", [&] { sort(gpu, a, Less{"a > b"}); });
    time("random_normal", [&] { reduce(gpu, random_normal<float>(n, 1)); });
    time("scan of those", [&] { inclusive_scan(gpu, random_normal<float>(n, 1), c.as<float>()); });
  });
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
