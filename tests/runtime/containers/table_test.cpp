#include <gputools/detail/support/table.hpp>

#include "support/catch.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using gputools::detail::Table;

TEST_CASE("a Table finds what a map does, in entries that keep their place and their order") {
  std::mt19937_64 random(1);
  Table<std::uint64_t, std::size_t> table;
  std::map<std::uint64_t, const std::size_t*> places;
  std::vector<std::uint64_t> order;
  for (int step = 0; step < 5000; ++step) {
    const std::uint64_t key = random() % 100 << random() % 58;
    const auto known = places.find(key);
    REQUIRE(table.find(key) == (known == places.end() ? nullptr : known->second));
    if (places.emplace(key, &table.get_or_add(key, order.size())).second) order.push_back(key);
    REQUIRE(table.size() == order.size());
  }
  std::vector<std::uint64_t> keys;
  for (const auto& entry : table) {
    REQUIRE(entry.value == keys.size());
    keys.push_back(entry.key);
  }
  CHECK(keys == order);
}

TEST_CASE("a Table compares text, and destroys each value once") {
  Table<std::string_view> words{"if", "", "for"};
  const std::string word = "for";
  CHECK_FALSE(words.insert(word));
  CHECK(words.insert("fo"));
  CHECK(words.contains(""));

  const auto shared = std::make_shared<int>();
  Table<std::string, std::shared_ptr<int>> table;
  for (int i = 0; i < 40; ++i) table[std::to_string(i % 20)] = shared;
  auto moved = std::move(table);
  CHECK(shared.use_count() == 21);
  moved = {};
  CHECK(shared.use_count() == 1);
  CHECK_FALSE(moved.contains("0"));
}
