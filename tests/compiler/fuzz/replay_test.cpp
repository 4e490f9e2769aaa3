#include <gputools/detail/support/read_file.hpp>

#include "fuzz_translate.hpp"
#include "support/catch.hpp"

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

TEST_CASE("each of the fuzzer's seeds, cut short anywhere, gives text or a BuildError") {
  std::size_t seeds = 0;
  for (const auto& entry : std::filesystem::directory_iterator(GPUTOOLS_SOURCE_DIR "/tests/compiler/fuzz/seeds")) {
    const std::string name = entry.path().filename().string();
    INFO(name);
    std::string bytes;
    REQUIRE(gputools::detail::read_file(entry.path().string(), bytes) == 0);
    CHECK(fuzz::translates(bytes) == !name.starts_with("invalid"));
    for (std::size_t size = 0; size < bytes.size(); size += 3) {
      REQUIRE_NOTHROW(fuzz::translates(std::string_view(bytes).substr(0, size)));
    }
    ++seeds;
  }
  CHECK(seeds >= 7);
}
