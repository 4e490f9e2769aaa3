#include <cmath>
#include <numeric>

#include "cases.hpp"

namespace cases {
namespace {

const auto rising = [](auto a, auto b) { return a < b || (std::isnan(b) && !std::isnan(a)); };
const auto falling = [](auto a, auto b) { return a > b || (std::isnan(b) && !std::isnan(a)); };

template <class K, class Order, class F>
void check_sort(Case& c, std::vector<K> data, const Order& order, F before) {
  const Slice<K> keys = c.upload(data);
  sort(c.gpu, keys, order);
  std::stable_sort(data.data(), data.data() + c.n, before);
  c.expect(keys, data);
}

template <class V, class K, class Order, class F>
void check_sort_by_key(Case& c, std::vector<K> data, const Order& order, F before) {
  std::vector<V> payload = c.bits<V>(c.n);
  const Slice<K> keys = c.upload(data);
  const Slice<V> values = c.upload(payload);
  sort_by_key(c.gpu, keys, values, order);
  std::vector<std::pair<K, V>> pairs(c.n);
  for (std::size_t i = 0; i < c.n; ++i) pairs[i] = {data[i], payload[i]};
  std::stable_sort(pairs.data(), pairs.data() + c.n,
                   [&](const auto& a, const auto& b) { return before(a.first, b.first); });
  for (std::size_t i = 0; i < c.n; ++i) std::tie(data[i], payload[i]) = pairs[i];
  c.expect(keys, data);
  c.expect(values, payload);
}

/// Random bits, with many zeros of both signs, infinities and NaNs.
template <class T>
std::vector<T> awkward(Case& c) {
  const std::array<T, 6> special{0, -T{0}, INFINITY, -INFINITY, NAN, -NAN};
  std::vector<T> data = c.bits<T>(c.n);
  for (T& x : data) x = c.below(4) == 0 ? special[c.below(special.size())] : x;
  return data;
}

/// Random keys in which a random set of bytes never changes, so that any of a radix sort's passes may be left out.
template <class T>
std::vector<T> with_fixed_bytes(Case& c) {
  u64 mask = 0;
  for (std::size_t k = 0; k < sizeof(T); ++k) mask = mask << 8 | (c.below(3) == 0 ? 0 : 255);
  std::vector<T> data = c.bits<T>(c.n);
  for (T& x : data) x = static_cast<T>((static_cast<u64>(x) & mask) | (0x8182838485868788 & ~mask));
  return data;
}

TEST_CASE("a sort of floats is stable, puts NaNs last and keeps every bit") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      check_sort_by_key<u32>(c, awkward<float>(c), std::greater<>{}, falling);
      if (is_wide(c.gpu)) check_sort(c, awkward<double>(c), std::less<>{}, rising);
    });
  });
}

TEST_CASE("a sort of integers is right whichever digits they share") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      check_sort(c, with_fixed_bytes<std::int32_t>(c), std::less<>{}, std::less<>{});
      if (!is_wide(c.gpu)) return;
      check_sort_by_key<Affine>(c, with_fixed_bytes<u64>(c), std::greater<>{}, std::greater<>{});
      check_sort_by_key<u8>(c, c.skewed<std::int8_t>(256), std::less<>{}, std::less<>{});
      if (c.n < 10'000) check_sort_by_key<Record>(c, c.skewed<std::uint16_t>(9999), std::less<>{}, std::less<>{});
    });
  });
}

TEST_CASE("a radix sort sweeps a long input in portions") {
  on_wide_devices([](Scope& gpu) {
    std::size_t& portion = detail::algorithms::call_in("test", gpu).tuning().portion;
    const detail::OnExit restore([&portion, usual = portion] { portion = usual; });
    for (const std::size_t n : {50'001U, 123'457U}) {
      portion = 20'000;
      Case c(gpu, n, 0);
      check_sort_by_key<u32>(c, awkward<float>(c), std::greater<>{}, falling);
    }
  });
}

TEST_CASE("a sort by Less is stable") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      check_sort_by_key<u32>(c, c.maps(), Less{"a.shift % m < b.shift % m", arg("m", 1000U)},
                             [](Affine a, Affine b) { return a.shift % 1000 < b.shift % 1000; });
      if (!is_wide(c.gpu)) return;
      const std::vector<u32> weights = c.skewed<u32>(1 << 20);
      std::vector<u32> indices(c.n);
      std::iota(indices.begin(), indices.end(), 0U);
      check_sort(c, indices, Less{"weight[a] < weight[b]", whole("weight", c.upload(weights))},
                 [&](u32 a, u32 b) { return weights[a] < weights[b]; });
      if (c.n > 10'000) return;
      check_sort(c, c.bits<Record>(c.n), Less{"a.id % 50 < b.id % 50"},
                 [](const Record& a, const Record& b) { return a.id % 50 < b.id % 50; });
    });
  });
}

TEST_CASE("an order that contradicts itself touches nothing outside the keys") {
  on_wide_devices([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) { sort(c.gpu, c.upload(c.bits<u32>(c.n)), Less{"(a ^ b * 3) & 4"}); });
  });
}

TEST_CASE("bounds agree with the standard library's, in the order that sort gives") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      std::vector<float> sorted = awkward<float>(c);
      std::vector<float> needles(sorted.begin(), sorted.begin() + std::min<std::ptrdiff_t>(std::ssize(sorted), 500));
      needles.insert(needles.end(), {1, -1, NAN});
      std::sort(sorted.data(), sorted.data() + c.n, rising);
      std::vector<u32> lower;
      std::vector<u32> upper;
      for (const float needle : needles) {
        const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), needle, rising);
        lower.push_back(static_cast<u32>(first - sorted.begin()));
        upper.push_back(static_cast<u32>(last - sorted.begin()));
      }
      const Slice<u32> out = c.output<u32>(needles.size());
      lower_bound(c.gpu, c.upload(sorted), c.upload(needles), out);
      c.expect(out, lower);
      upper_bound(c.gpu, c.upload(sorted), c.upload(needles), out);
      c.expect(out, upper);
    });
  });
}

}  // namespace
}  // namespace cases
