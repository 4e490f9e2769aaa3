// The bounds on scratch memory that docs/algorithms.md states.

#include <gputools/detail/runtime/memory/block.hpp>
#include <gputools/detail/runtime/memory/write_watcher.hpp>

#include "cases.hpp"

namespace cases {
namespace {

/// Adds up what this thread allocates while it watches.
struct Tally final : detail::WriteWatcher {
  void on_create(detail::BlockCore* block) override { bytes += detail::block_of(block).extent(); }
  void before_write(detail::BlockCore*) override {}
  void before_kernel_writes(detail::Range, const detail::ElementType&, std::string_view) override {}
  void before_copy(detail::Range, detail::Range) override {}

  std::size_t bytes = 0;
};

/// What `call` allocates. It is only recorded, so a large one takes no time.
std::size_t scratch_of(Scope& gpu, const std::function<void()>& call) {
  Tally tally;
  const Tally::Watching watching(&tally);
  (void)gpu.record(call);
  return tally.bytes;
}

TEST_CASE("a sort's scratch is at most 1.1 times its data, and a scan's or a sum's a hundredth") {
  constexpr std::size_t spare = 1 << 20;
  configure({.pool_size = 0});  // Nothing is rounded up.
  on_each_device([](Scope& gpu) {
    const std::size_t n = std::size_t{1} << (is_wide(gpu) ? 28 : 22);
    const auto bytes = gpu.create_buffer<u8>(n);
    const auto keys = gpu.create_buffer<u32>(n);
    const auto values = gpu.create_buffer<u32>(n);
    const auto check_sort = [&](std::size_t data, const std::function<void()>& call) {
      const std::size_t scratch = scratch_of(gpu, call);
      CHECK(scratch >= data);
      CHECK(scratch <= data + data / 10 + spare);
    };
    check_sort(n, [&] { sort(gpu, bytes); });
    check_sort(4 * n, [&] { sort(gpu, keys); });
    check_sort(4 * n, [&] { sort(gpu, keys, Less{"a < b"}); });
    check_sort(8 * n, [&] { sort_by_key(gpu, keys, values); });
    CHECK(scratch_of(gpu, [&] { inclusive_scan(gpu, bytes, bytes); }) <= n / 100 + spare);
    CHECK(scratch_of(gpu, [&] { inclusive_scan(gpu, keys, values); }) <= 4 * n / 100 + spare);
    CHECK(scratch_of(gpu, [&] { reduce_into(gpu, keys, values.slice(0, 1)); }) <= 4 * n / 100 + spare);
  });
  configure({});
}

}  // namespace
}  // namespace cases
