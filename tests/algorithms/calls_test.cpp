// What holds for every call: checks, faults, graphs and lengths.

#include <future>
#include <numeric>

#include "cases.hpp"

namespace cases {
namespace {

TEST_CASE("lengths that disagree and outputs that overlap are refused at once") {
  on_each_device([](Scope& gpu) {
    const auto data = gpu.create_buffer<u32>(8, 1);
    const auto other = gpu.create_buffer<u32>(8);
    const auto refused = [](const char* words, const std::function<void()>& action) {
      expect_error(ErrorCode::invalid_argument, words, action);
    };
    refused("assign: expected the output to have 8 elements, got 7", [&] { assign(gpu, other.slice(0, 7), data); });
    refused("the offsets to have 9", [&] { segmented_reduce(gpu, data, data, other); });
    refused("the values to have 8", [&] { sort_by_key(gpu, data, other.slice(1, 7)); });
    refused("overlaps", [&] { inclusive_scan(gpu, data.slice(0, 7), data.slice(1, 7)); });
    refused("overlaps", [&] { assign(gpu, data, expression<u32>(8, "x[7 - i]", whole("x", data))); });
    refused("overlaps", [&] { copy_if(gpu, data, other, data); });
    refused("overlaps", [&] { sort_by_key(gpu, data, data); });
    refused("overlaps", [&] { sort(gpu, data, Less{"x[a] < x[b]", whole("x", data)}); });
    refused("multiple of 4", [&] { reduce(gpu, data.as<u8>().slice(1, 4).as<u32>()); });
    refused("sort: the buffer is unset", [&] { sort(gpu, Buffer<u32>()); });
    refused("sort: a scope and its kernels serve only the thread",
            [&] { std::async(std::launch::async, [&] { sort(gpu, data); }).get(); });
    refused("reduce: not allowed inside record()", [&] { (void)gpu.record([&] { reduce(gpu, data); }); });
  });
}

TEST_CASE("what does not fit touches nothing outside a buffer, and is reported by the next wait") {
  on_each_device([](Scope& gpu) {
    Case c(gpu, 40'000, 1);
    const Slice<Affine> maps = c.upload(c.maps());
    const Slice<Affine> three = c.output<Affine>(3);
    const auto numbers = [&](const std::vector<std::int32_t>& list) { return c.upload(list); };
    const auto reported = [&](const char* words) {
      expect_error(ErrorCode::out_of_range, words, [&] { gpu.wait(); });
      c.check_guards();
    };
    gather(gpu, maps, numbers({0, 40'000, 1}), three);
    reported("gather: the index 40000 is outside the 40000");
    scatter(gpu, maps.slice(0, 2), numbers({0, -1}), three);
    reported("scatter: the index -1 is outside the 3");
    segmented_reduce(gpu, maps, numbers({0, 39'000, 5, 40'000}), three, composition());
    reported("the offsets fall from 39000 to 5");
    segmented_reduce(gpu, maps, numbers({0, 1, 2, 40'001}), three, composition());
    reported("the offset 40001 is outside");
    const Slice<u32> ones = c.upload(std::vector<u32>(c.n, 1));
    const Slice<std::int16_t> keep = c.upload(std::vector<std::int16_t>(c.n, 1));
    copy_if(gpu, ones, keep, c.output<u32>(9), c.output<u64>(1));
    reported("copy_if: 40000 elements do not fit in an output of 9");
    expect_error(ErrorCode::out_of_range, "do not fit in an output of 3", [&] { unique(gpu, maps, three); });
    const Slice<u8> keys = c.upload(c.bits<u8>(c.n));
    reduce_by_key(gpu, keys, maps, c.output<u8>(3), three, composition(), c.output<u64>(1));
    reported("do not fit in an output of 3");
    if (!is_wide(gpu)) return;
    copy_if(gpu, ones, keep, c.output<u32>(c.n), c.output<std::int16_t>(1));
    reported("40000 does not fit in the output's type, which holds up to 32767");
    histogram(gpu, ones, c.output<u8>(2));
    reported("histogram: 40000 does not fit");
    upper_bound(gpu, ones, ones, c.output<u8>(c.n));
    reported("upper_bound: 40000 does not fit");
  });
}

TEST_CASE("a graph of calls can be replayed on other data, and reports its faults") {
  on_each_device([](Scope& gpu) {
    Case c(gpu, 50'000, 0);
    const Slice<std::int32_t> keys = c.output<std::int32_t>(c.n);
    const Slice<std::int32_t> indices = c.upload(std::vector<std::int32_t>{0});
    const Slice<Affine> maps = c.output<Affine>(c.n);
    const Slice<Affine> picked = c.output<Affine>(1);
    const Graph graph = gpu.record([&] {
      sort(gpu, keys);
      inclusive_scan(gpu, maps, maps, composition());
      gather(gpu, maps, indices, picked);
    });
    for (int turn = 0; turn < 3; ++turn) {
      std::vector<std::int32_t> numbers = c.bits<std::int32_t>(c.n);
      std::vector<Affine> composed = c.maps();
      gpu.write_from_buffer(keys, numbers);
      gpu.write_from_buffer(maps, composed);
      gpu.replay(graph);
      std::sort(numbers.begin(), numbers.end());
      std::inclusive_scan(composed.begin(), composed.end(), composed.begin(), compose);
      c.expect(keys, numbers);
      c.expect(maps, composed);
    }
    gpu.fill(indices, -5);
    for (int turn = 0; turn < 2; ++turn) {
      expect_error(ErrorCode::out_of_range, "the index -5",
                   [&] { gpu.device().run_async([&](Scope& other) { other.replay(graph); }).get(); });
    }
  });
}

TEST_CASE("a scan, a selection and a sort pass 2^32 elements") {
  on_wide_devices([](Scope& gpu) {
    constexpr std::size_t n = (std::size_t{1} << 32) + 12'345;
    if (gpu.device().memory() < 8 * n || gpu.device().limits().max_buffer_size < n)
      SKIP_TEST("the device is too small");
    const auto data = gpu.create_buffer<u8>(n, 1);
    const auto count = [&](const char* text, const Slice<u8>& bytes) {
      return reduce(gpu, expression<bool>(text, arg("x", bytes)));
    };
    inclusive_scan(gpu, data, data);
    CHECK(count("x == (uchar)(i + 1)", data) == n);
    {
      const auto kept = gpu.create_buffer<u8>(n - 1);
      CHECK(copy_if(gpu, data, expression<bool>(n, "i != 0"), kept) == n - 1);
      CHECK(count("x == (uchar)(i + 2)", kept) == n - 1);
    }
    assign(gpu, data, expression<u8>("x * x % 251", arg("x", data)));
    const auto counts = gpu.create_buffer<u64>(256);
    histogram(gpu, data, counts);
    inclusive_scan(gpu, counts, counts);
    sort(gpu, data);
    const auto in_place =
        expression<bool>("i < ends[x] && (x == 0 || i >= ends[x - 1])", arg("x", data), whole("ends", counts));
    CHECK(reduce(gpu, in_place) == n);
  });
}

}  // namespace
}  // namespace cases
