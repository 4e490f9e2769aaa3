#ifndef GPUTOOLS_TESTS_ALGORITHMS_CASES_HPP
#define GPUTOOLS_TESTS_ALGORITHMS_CASES_HPP

// Devices, lengths and data for the property tests. A CPU driver takes up to a second for each kernel, so it gets a
// sample of the cases unless GPUTOOLS_TEST_WIDE is set. An NVIDIA GPU gets them all unless it is 0.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <gputools/algorithm.hpp>
#include <random>
#include <vector>

#include "support/catch.hpp"
#include "support/devices.hpp"

namespace cases {

using namespace gputools;
using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// The map from x to `scale * x + shift`. Composing such maps is associative, and does not commute.
struct Affine {
  u32 scale;
  u32 shift;
  bool operator==(const Affine&) const = default;
};
GPUTOOLS_STRUCT(Affine, scale, shift);

inline Affine compose(Affine a, Affine b) { return {a.scale * b.scale, a.shift * b.scale + b.shift}; }

inline Operator<Affine> composition() {
  return {"combine(a, b)", Affine{1, 0}, preamble(R"(Affine combine(Affine a, Affine b) {
            const Affine both = {a.scale * b.scale, a.shift * b.scale + b.shift};
            return both;
          })")};
}

/// Too large for a tile.
struct Record {
  u32 id;
  std::array<u32, 20> payload;
  bool operator==(const Record&) const = default;
};
GPUTOOLS_STRUCT(Record, id, payload);

inline bool is_wide(const Scope& gpu) {
  const char* wide = std::getenv("GPUTOOLS_TEST_WIDE");
  return wide != nullptr ? wide[0] != '0' : gpu.device().compute_capability().has_value();
}

/// Runs `test` on every device.
inline void on_each_device(const std::function<void(Scope&)>& test) {
  for (const Device& device : support::every_device()) {
    INFO(support::describe(device));
    device.run(test);
  }
}

/// The same for the devices that get all cases.
inline void on_wide_devices(const std::function<void(Scope&)>& test) {
  on_each_device([&](Scope& gpu) {
    if (is_wide(gpu)) test(gpu);
  });
}

/// One input's length and place, with seeded data for it.
class Case {
 public:
  Case(Scope& scope, std::size_t length, std::size_t offset)
      : gpu(scope), n(length), offset_(offset), random_(length) {}

  /// A number below `limit`.
  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// `count` elements of random bits.
  template <class T>
  std::vector<T> bits(std::size_t count) {
    std::vector<u64> words(count * sizeof(T) / 8 + 1);
    for (u64& word : words) word = random_();
    std::vector<T> data(count);
    if (count != 0) std::memcpy(static_cast<void*>(data.data()), words.data(), count * sizeof(T));
    return data;
  }

  /// `n` maps that can be inverted, so that a composition depends on them all.
  std::vector<Affine> maps() {
    std::vector<Affine> data = bits<Affine>(n);
    for (Affine& map : data) map.scale |= 1;
    return data;
  }

  /// `n` numbers below `limit`, of which small ones are far more frequent.
  template <class T>
  std::vector<T> skewed(u64 limit) {
    std::vector<T> data(n);
    for (T& x : data) x = static_cast<T>(random_() % limit >> below(24));
    return data;
  }

  /// A slice with `data`, in a buffer that has a guard on both sides.
  template <class T>
  Slice<T> upload(const std::vector<T>& data) {
    Slice<T> slice = output<T>(data.size());
    gpu.write_from_buffer(slice, data);
    return slice;
  }

  /// A slice of `count` elements, in a buffer that has a guard on both sides.
  template <class T>
  Slice<T> output(std::size_t count) {
    const Slice<u8> bytes = gpu.create_buffer<u8>((offset_ + count + 1) * sizeof(T), guard);
    guards_.push_back(bytes.slice(0, offset_ * sizeof(T)));
    guards_.push_back(bytes.slice((offset_ + count) * sizeof(T), sizeof(T)));
    return bytes.as<T>().slice(offset_, count);
  }

  /// Compares bit for bit, and reports the first difference.
  template <class T>
  void expect(const Slice<T>& slice, const std::vector<T>& expected) const {
    const std::vector<T> got = gpu.read_buffer(slice);
    REQUIRE(got.size() == expected.size());
    std::size_t same = 0;
    // NOLINTNEXTLINE(*-suspicious-memory-comparison): a NaN and the sign of zero must match too.
    while (same < got.size() && std::memcmp(&got[same], &expected[same], sizeof(T)) == 0) ++same;
    REQUIRE(same == expected.size());
  }

  void check_guards() const {
    for (const Slice<u8>& slice : guards_) expect(slice, std::vector<u8>(slice.size(), guard));
  }

  Scope& gpu;
  std::size_t n;

 private:
  static constexpr u8 guard = 0xA5;

  std::size_t offset_;
  std::mt19937_64 random_;
  std::vector<Slice<u8>> guards_;
};

/// Runs `test` at lengths around those of tiles and runs, on aligned and unaligned slices.
inline void for_each_case(Scope& gpu, const std::function<void(Case&)>& test) {
  std::vector<std::size_t> lengths{0, 1, 2, 33, 256, 4353};
  if (!gpu.device().is_gpu()) lengths.insert(lengths.end(), {32768, 65537});
  if (is_wide(gpu)) {
    // The tiles that tuning.hpp gives the types of these tests, and a batch of 32 tiles.
    for (const std::size_t tile : {2048U, 3072U, 4096U, 4352U, 4608U, 6144U, 8192U, 9216U, 16384U, 32768U}) {
      lengths.insert(lengths.end(), {tile - 1, tile, tile + 1, 2 * tile + 77});
    }
    lengths.insert(lengths.end(), {262'143, 524'289});
  }
  for (std::size_t k = 0; k < lengths.size(); ++k) {
    const std::size_t offset = k % 3 == 0 ? 1 + k % 5 : 0;
    INFO(lengths[k] << " elements at offset " << offset);
    Case one(gpu, lengths[k], offset);
    test(one);
    one.check_guards();
  }
}

/// Checks that `action` throws an Error of kind `code`, whose message has `words`.
inline void expect_error(ErrorCode code, const char* words, const std::function<void()>& action) {
  try {
    action();
    FAIL("nothing was thrown; expected: " << words);
  } catch (const Error& error) {
    CHECK_THAT(error.what(), ContainsSubstring(words));
    CHECK(error.code() == code);
  }
}

}  // namespace cases

#endif
