#include <iterator>

#include "cases.hpp"

namespace cases {
namespace {

/// Flags that are set rarely, half of the time, or always.
std::vector<std::int16_t> flags_for(Case& c) {
  const std::size_t one_in = std::array<std::size_t, 3>{1000, 2, 1}[c.below(3)];
  std::vector<std::int16_t> flags(c.n);
  for (std::int16_t& flag : flags) flag = c.below(one_in) == 0 ? 256 : 0;
  return flags;
}

template <class T>
void check_selection(Case& c) {
  const std::vector<T> data = c.bits<T>(c.n);
  const std::vector<std::int16_t> flags = flags_for(c);
  std::vector<T> kept;
  std::vector<T> rejected;
  for (std::size_t i = 0; i < c.n; ++i) (flags[i] != 0 ? kept : rejected).push_back(data[i]);
  const Slice<T> in = c.upload(data);
  const Slice<std::int16_t> keep = c.upload(flags);

  const Slice<T> just_enough = c.output<T>(kept.size());
  REQUIRE(copy_if(c.gpu, in, keep, just_enough) == kept.size());
  c.expect(just_enough, kept);

  const Slice<T> out = c.output<T>(c.n);
  REQUIRE(partition(c.gpu, in, keep, out) == kept.size());
  kept.insert(kept.end(), rejected.begin(), rejected.end());
  c.expect(out, kept);
}

/// `data` with each element that has no flag replaced by the one before.
template <class T>
std::vector<T> in_runs(Case& c, std::vector<T> data) {
  const std::vector<std::int16_t> flags = flags_for(c);
  for (std::size_t i = 1; i < c.n; ++i) data[i] = flags[i] != 0 ? data[i] : data[i - 1];
  return data;
}

template <class T>
void check_unique(Case& c, std::vector<T> data) {
  const Slice<T> in = c.upload(data);
  data.erase(std::unique(data.begin(), data.end()), data.end());
  const Slice<T> out = c.output<T>(data.size());
  REQUIRE(unique(c.gpu, in, out) == data.size());
  c.expect(out, data);
}

template <class K, class T, class Op, class F>
void check_by_key(Case& c, const std::vector<K>& keys, const std::vector<T>& values, const Op& op, F on_host) {
  std::vector<K> heads;
  std::vector<T> totals;
  for (std::size_t i = 0; i < c.n; ++i) {
    if (i != 0 && keys[i] == keys[i - 1]) {
      totals.back() = on_host(totals.back(), values[i]);
    } else {
      heads.push_back(keys[i]);
      totals.push_back(values[i]);
    }
  }
  const Slice<K> out_keys = c.output<K>(heads.size());
  const Slice<T> out = c.output<T>(heads.size());
  REQUIRE(reduce_by_key(c.gpu, c.upload(keys), c.upload(values), out_keys, out, op) == heads.size());
  c.expect(out_keys, heads);
  c.expect(out, totals);
}

TEST_CASE("copy_if and partition are stable") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      check_selection<u32>(c);
      if (!is_wide(c.gpu)) return;
      check_selection<u8>(c);
      check_selection<Affine>(c);
      if (c.n < 10'000) check_selection<Record>(c);
    });
  });
}

TEST_CASE("unique keeps the first of each run, and compares member by member") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      std::vector<Affine> maps = in_runs(c, c.maps());
      for (Affine& map : maps) map = {map.scale % 3, map.shift % 2};
      check_unique(c, maps);
      if (!is_wide(c.gpu)) return;
      std::vector<float> numbers = in_runs(c, c.bits<float>(c.n));
      for (float& x : numbers) x = c.below(4) == 0 ? x * 0 : x;
      check_unique(c, numbers);
    });
  });
}

TEST_CASE("reduce_by_key totals each run in order") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      check_by_key(c, in_runs(c, c.bits<u8>(c.n)), c.maps(), composition(), compose);
      if (!is_wide(c.gpu)) return;
      check_by_key(c, in_runs(c, c.bits<u32>(c.n)), c.bits<u32>(c.n), std::plus<>{}, std::plus<>{});
      check_by_key(c, in_runs(c, c.maps()), c.bits<u64>(c.n), std::plus<>{}, std::plus<>{});
    });
  });
}

TEST_CASE("gather and scatter move elements by index") {
  on_each_device([](Scope& gpu) {
    for_each_case(gpu, [](Case& c) {
      const std::vector<Affine> data = c.maps();
      std::vector<std::int32_t> order(c.n);
      std::vector<Affine> gathered(c.n);
      for (std::size_t i = 0; i < c.n; ++i) {
        order[i] = static_cast<std::int32_t>(i);
        std::swap(order[i], order[c.below(i + 1)]);
      }
      for (std::size_t i = 0; i < c.n; ++i) gathered[i] = data[static_cast<std::size_t>(order[i])];
      const Slice<std::int32_t> indices = c.upload(order);
      const Slice<Affine> there = c.output<Affine>(c.n);
      const Slice<Affine> back = c.output<Affine>(c.n);
      gather(c.gpu, c.upload(data), indices, there);
      scatter(c.gpu, there, indices, back);
      c.expect(there, gathered);
      c.expect(back, data);
    });
  });
}

}  // namespace
}  // namespace cases
