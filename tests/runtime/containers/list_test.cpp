#include <gputools/detail/support/list.hpp>

#include "support/catch.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <random>
#include <vector>

using gputools::detail::List;

TEST_CASE("a List does what a vector does, and destroys each element once") {
  using Item = std::shared_ptr<int>;
  const std::vector<Item> items{std::make_shared<int>(), std::make_shared<int>(), std::make_shared<int>()};
  std::mt19937 random(1);
  List<Item> list;
  std::vector<Item> expected;
  for (int step = 0; step < 2000; ++step) {
    const Item& item = items[random() % items.size()];
    const auto size = static_cast<std::ptrdiff_t>(expected.size());
    const std::ptrdiff_t at = std::uniform_int_distribution<std::ptrdiff_t>(0, size)(random);
    switch (random() % 6) {
      case 0:
        list.push_back(list.empty() ? item : list.front());  // Its own element must survive the growth.
        expected.push_back(expected.empty() ? item : expected.front());
        break;
      case 1:
        list.insert(list.begin() + at, item);
        expected.insert(expected.begin() + at, item);
        break;
      case 2:
        list.append(items.data(), items.data() + items.size());
        expected.insert(expected.end(), items.begin(), items.end());
        break;
      case 3:
        list.erase(list.begin() + at / 2, list.begin() + at);
        expected.erase(expected.begin() + at / 2, expected.begin() + at);
        break;
      case 4:
        list.resize(static_cast<std::size_t>(at + 2));
        expected.resize(static_cast<std::size_t>(at + 2));
        break;
      default: list = List<Item>(list);
    }
    REQUIRE(std::ranges::equal(list, expected));
    REQUIRE(item.use_count() == 1 + 2 * std::ranges::count(expected, item));
  }
}

TEST_CASE("a List refuses a size whose bytes cannot be counted, and stays as it was") {
  List<std::uint64_t> list{1, 2};
  CHECK_THROWS_AS(list.resize(SIZE_MAX / 8 + 2), std::bad_alloc);
  CHECK(list == List<std::uint64_t>{1, 2});
}
