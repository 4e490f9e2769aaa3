#include <cmath>
#include <limits>
#include <numeric>

#include "cases.hpp"

namespace cases {
namespace {

/// Compares a reduction and the scans of `data`, accumulated as `T`, with the standard library's.
template <class T, class In, class Op, class F>
void check_folds(Case& c, const std::vector<In>& data, const Op& op, T identity, F on_host) {
  const Slice<In> in = c.upload(data);
  const Slice<T> out = c.output<T>(c.n);
  std::vector<T> expected(data.begin(), data.end());
  std::inclusive_scan(expected.begin(), expected.end(), expected.begin(), on_host);
  REQUIRE(reduce<T>(c.gpu, in, op) == (c.n == 0 ? identity : expected.back()));
  inclusive_scan(c.gpu, in, out, op);
  c.expect(out, expected);
  if (!is_wide(c.gpu)) return;
  expected.insert(expected.begin(), identity);
  expected.pop_back();
  exclusive_scan(c.gpu, in, out, op);
  c.expect(out, expected);
}

template <class T, class Op, class F>
void check_segments(Case& c, const std::vector<T>& data, const Op& op, T identity, F on_host) {
  for (const std::size_t longest : {3U, 100U, 100'000U}) {
    std::vector<std::int32_t> offsets{static_cast<std::int32_t>(c.below(std::min<std::size_t>(c.n, 5) + 1))};
    std::vector<T> expected;
    for (std::size_t end = 0; (end = std::size_t(offsets.back()) + (c.below(longest) >> c.below(4) * 4)) <= c.n;) {
      expected.push_back(std::accumulate(data.data() + offsets.back(), data.data() + end, identity, on_host));
      offsets.push_back(static_cast<std::int32_t>(end));
    }
    const Slice<T> out = c.output<T>(expected.size());
    segmented_reduce(c.gpu, c.upload(data), c.upload(offsets), out, op);
    c.expect(out, expected);
  }
}

TEST_CASE("sums and scans of narrow integers accumulate in the output's type") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) { check_folds(c, c.bits<std::int8_t>(c.n), std::plus<>{}, 0, std::plus<>{}); });
  });
}

TEST_CASE("reductions and scans keep the order of an operator that does not commute") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) { check_folds(c, c.maps(), composition(), Affine{1, 0}, compose); });
  });
}

TEST_CASE("every built-in operator agrees with the standard library's") {
  on_wide_devices([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      const auto smaller = [](auto a, auto b) { return std::min(a, b); };
      const auto larger = [](auto a, auto b) { return std::max(a, b); };
      std::vector<u64> odd = c.bits<u64>(c.n);
      for (u64& x : odd) x |= 1;
      check_folds(c, c.bits<u32>(c.n), std::plus<>{}, 0U, std::plus<>{});
      check_folds(c, odd, std::multiplies<>{}, u64{1}, std::multiplies<>{});
      check_folds(c, c.bits<u8>(c.n), std::bit_xor<>{}, u8{0}, std::bit_xor<u8>{});
      check_folds(c, c.skewed<u32>(99), std::bit_or<>{}, 0U, std::bit_or<>{});
      check_folds(c, odd, std::bit_and<>{}, ~u64{0}, std::bit_and<>{});
      check_folds(c, c.bits<std::int16_t>(c.n), Minimum{}, std::int16_t{32767}, smaller);
      check_folds(c, c.skewed<double>(1 << 30), Maximum{}, -std::numeric_limits<double>::infinity(), larger);
    });
  });
}

TEST_CASE("vectors and large structs can be reduced and scanned") {
  on_wide_devices([](Scope& gpu) {
    using Four = Vector<u32, 4>;
    const Operator<Record> latest{"b.id != 0 ? b : a", Record{}};
    for_each_case(gpu, [&](Case& c) {
      if (c.n > 10'000) return;
      check_folds(c, c.bits<Four>(c.n), std::plus<>{}, Four{}, [](Four a, Four b) {
        return Four{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
      });
      std::vector<Record> records = c.bits<Record>(c.n);
      for (Record& record : records) record = c.below(500) == 0 ? record : Record{};
      check_folds(c, records, latest, Record{}, [](const Record& a, const Record& b) { return b.id != 0 ? b : a; });
    });
  });
}

TEST_CASE("a floating-point scan is accurate, works in place, and gives the same bits every time") {
  on_each_device([](Scope& gpu) {
    const std::size_t n = is_wide(gpu) ? 20'000'003 : 100'003;
    Case c(gpu, n, 0);
    const auto source = gpu.create_buffer<float>(n);
    assign(gpu, source, random_uniform<float>(n, 7));
    const auto data = gpu.create_buffer<float>(n);
    std::vector<float> first;
    for (int turn = 0; turn < 4; ++turn) {
      gpu.copy(source, data);
      exclusive_scan(gpu, data, data);
      if (turn == 0) first = gpu.read_buffer(data);
      c.expect(data, first);
    }
    const std::vector<float> terms = gpu.read_buffer(source);
    CHECK(first[0] == 0);
    CHECK(first.back() == Approx(std::accumulate(terms.begin(), terms.end() - 1, 0.0)).epsilon(1e-5));
  });
}

TEST_CASE("minima and maxima skip NaNs, and their indices are the first") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      std::vector<float> data(c.n);
      for (float& x : data) x = c.below(3) == 0 ? NAN : static_cast<float>(c.below(1000));
      const auto first_by = [&](auto before) {
        std::size_t best = c.n;
        for (std::size_t i = 0; i < c.n; ++i) {
          if (!std::isnan(data[i]) && (best == c.n || before(data[i], data[best]))) best = i;
        }
        return best;
      };
      const Slice<float> in = c.upload(data);
      const std::size_t smallest = first_by(std::less<>{});
      REQUIRE(min_element(c.gpu, in) == smallest);
      if (!is_wide(c.gpu)) return;
      REQUIRE(max_element(c.gpu, in) == first_by(std::greater<>{}));
      REQUIRE(reduce(c.gpu, in, Minimum{}) == (smallest == c.n ? INFINITY : data[smallest]));
    });
  });
}

TEST_CASE("segments of any mix of lengths are reduced in order") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      check_segments(c, c.maps(), composition(), Affine{1, 0}, compose);
      if (is_wide(c.gpu)) check_segments(c, c.bits<u32>(c.n), std::plus<>{}, 0U, std::plus<>{});
    });
  });
}

TEST_CASE("a histogram counts each bin that it has, and no other") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      const auto check = [&c]<class Bin, class Count>(const std::vector<Bin>& bins, std::vector<Count> expected) {
        for (const Bin bin : bins) {
          if (static_cast<std::size_t>(bin) < expected.size()) ++expected[static_cast<std::size_t>(bin)];
        }
        const Slice<Count> counts = c.output<Count>(expected.size());
        histogram(c.gpu, c.upload(bins), counts);
        c.expect(counts, expected);
      };
      check(c.bits<std::int8_t>(c.n), std::vector<u32>(100));
      check(c.skewed<u32>(30'000), std::vector<u64>(20'000));
      if (!is_wide(c.gpu)) return;
      check(c.skewed<u8>(256), std::vector<std::int32_t>(256));
      check(c.bits<std::uint16_t>(c.n), std::vector<std::uint16_t>(3000));
    });
  });
}

}  // namespace
}  // namespace cases
