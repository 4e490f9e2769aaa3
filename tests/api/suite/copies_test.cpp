#include <cstring>

#include "common/splitmix64.hpp"
#include "targets.hpp"

namespace suite {
namespace {

void copy_by_hand(const std::uint32_t* from, const BoxPlace& source, std::uint32_t* to, const BoxPlace& target,
                  Extent size) {
  const auto index = [](const BoxPlace& place, std::size_t x, std::size_t y, std::size_t z) {
    return ((place.corner[2] + z) * place.shape[1] + place.corner[1] + y) * place.shape[0] + place.corner[0] + x;
  };
  for (std::size_t i = 0; i < size[0] * size[1] * size[2]; ++i) {
    const std::size_t x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1];
    to[index(target, x, y, z)] = from[index(source, x, y, z)];
  }
}

}  // namespace

TEST_CASE("transfers of middle sizes arrive whole, at any offset, also once a kernel has taken them over") {
  ON_EVERY_PROGRAM;
  examples::SplitMix64 random(3);
  const Words words = iota(300'000);
  const std::span all(reinterpret_cast<const char*>(words.data()), 4 * words.size());
  std::vector<char> seen(all.size());
  program.run([&](Scope& gpu) {
    const auto buffer = gpu.create_buffer<char>(5 * all.size());
    for (std::size_t round = 0; round < 16; ++round) {
      // Several uploads before a wait use up the pinned memory that a queue may keep.
      const std::size_t size = (128 << 10) + random() % (all.size() - (129 << 10));
      const auto part = [&](std::size_t i) { return buffer.slice(i * all.size() + (i == 1 ? round : 0), size); };
      for (std::size_t i = 0; i < 5; ++i) gpu.write_from_buffer(part(i), all.subspan(round + i, size));
      for (std::size_t i = 0; i < 5; ++i) {
        gpu.read_into_buffer(part(i), std::span(seen).first(size));
        CAPTURE(round, i, size);
        REQUIRE(std::memcmp(seen.data(), &all[round + i], size) == 0);
      }
    }
  });
}

TEST_CASE("random boxes move between slices and the host as a loop would move them") {
  ON_EVERY_PROGRAM;
  examples::SplitMix64 random(7);
  const auto below = [&](std::size_t limit) { return static_cast<std::size_t>(random() % limit); };
  program.run([&](Scope& gpu) {
    for (int round = 0; round < 60; ++round) {
      const Extent size{1 + below(5), 1 + below(4), 1 + below(3)};
      const auto some_place = [&] {
        const Extent corner{below(3), below(3), below(2)};
        return BoxPlace{{corner[0] + size[0] + below(2), corner[1] + size[1] + below(2), corner[2] + size[2]}, corner};
      };
      const auto count = [](const BoxPlace& place) { return place.shape[0] * place.shape[1] * place.shape[2]; };
      const BoxPlace source = some_place(), target = some_place();
      // Both ends are in one buffer now and then. The last ends where its buffer does.
      const std::size_t lead = below(7), start = lead + count(source);
      const Words before = iota(start + count(target), 1000);
      const auto first = gpu.create_buffer_from_slice(before);
      const Slice<std::uint32_t> second =
          below(3) == 0 ? first.slice(0, first.size()) : gpu.create_buffer_from_slice(before);
      const auto from = first.slice(lead, count(source)), to = second.slice(start, count(target));
      Words expected = before, seen = before;
      copy_by_hand(&before[lead], source, &expected[start], target, size);
      const auto copy = [&] { gpu.copy_box(from, source, to, target, size); };
      if (round % 4 == 0) copy();
      if (round % 4 == 1) gpu.replay(gpu.record(copy));
      if (round % 4 == 2) gpu.write_box(to, target, std::span(before).subspan(lead), source, size);
      if (round % 4 == 3) gpu.read_box(from, source, std::span(seen).subspan(start), target, size);
      CAPTURE(round);
      REQUIRE((round % 4 == 3 ? seen : gpu.read_buffer(second)) == expected);
    }
  });
}

TEST_CASE("a box may move within its array, unless it overlaps itself or leaves the array") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    const auto grid = gpu.create_buffer_from_slice(iota(12));
    const auto move = [&](Extent from, Extent to, Extent size) {
      gpu.copy_box(grid, {{4, 3}, from}, grid, {{4, 3}, to}, size);
    };
    move({1, 0}, {3, 0}, {1, 3});
    move({4, 3}, {0, 0}, {0, 0});
    CHECK(gpu.read_buffer(grid) == Words{0, 1, 2, 1, 4, 5, 6, 5, 8, 9, 10, 9});
    CHECK_ERROR(move({0, 0}, {1, 1}, {2, 2}), "invalid_argument: copy_box: the source and the destination overlap");
    CHECK_ERROR(move({0, 0}, {2, 2}, {2, 2}),
                "out_of_range: copy_box: 2 elements from y = 2 do not fit in the destination's 3");
    CHECK_ERROR(gpu.write_box(grid, {{4, 3}}, Words(5), {{2, SIZE_MAX / 2 + 2}}, {1, 1}),
                "out_of_range: write_box: the source has 5 elements, too few for a shape of 2x");
  });
}

TEST_CASE("a copy to or from another device follows the work on both") {
  ON_EVERY_PROGRAM;
  for (const Program& other : programs()) {
    if (other.device() == program.device()) continue;
    const auto away = other.run([](Scope& gpu) { return gpu.create_buffer<std::uint32_t>(4, 0); });
    const auto setting =
        other.run_async([&](Scope& gpu) { gpu.create_kernel("slow_set", 1, 1).run(away, slow_rounds, 5); });
    program.run([&](Scope& gpu) {
      const auto here = gpu.create_buffer<std::uint32_t>(4, 1);
      gpu.copy(away.slice(0, 1), here.slice(2, 1));
      gpu.create_kernel("scale", cover(4)).run(4, here, 2);
      gpu.copy(here, away);
      CHECK_ERROR(gpu.record([&] { gpu.copy(here, away); }), "a copy between devices is not allowed inside record()");
    });
    CHECK(other.run([&](Scope& gpu) { return gpu.read_buffer(away); }) == Words{3, 3, 11, 3});
  }
}

TEST_CASE("a copy between devices may be larger than the host memory that it passes through") {
  const Words words = iota((4 << 20) + 3);
  const auto away = programs()[0].run([&](Scope& gpu) { return gpu.create_buffer_from_slice(words); });
  CHECK(programs().back().run([&](Scope& gpu) {
    const auto here = gpu.create_buffer<std::uint32_t>(words.size());
    gpu.copy(away, here);
    return gpu.read_buffer(here) == words;
  }));
}

}  // namespace suite
