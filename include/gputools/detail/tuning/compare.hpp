#ifndef GPUTOOLS_DETAIL_TUNING_COMPARE_HPP
#define GPUTOOLS_DETAIL_TUNING_COMPARE_HPP

// Decides whether a candidate left the same contents in a buffer as the reference did.

#include <gputools/backend/signature.hpp>
#include <gputools/detail/front/element_type.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/half.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace gputools::detail::tuning {

/// Bytes that hold elements of one known type.
struct Region {
  struct Number {
    std::size_t offset;  ///< In its element.
    Scalar scalar;
    friend bool operator==(const Number&, const Number&) = default;
  };

  Region(std::size_t bytes, const ElementType& type) : size(bytes), stride(type.size) { add(type, 0); }

  std::size_t size;
  std::size_t stride;
  std::vector<Number> numbers;  ///< What lies between them is padding.

 private:
  void add(const ElementType& type, std::size_t offset) {
    for (const Member& member : type.members) add(*member.type, offset + member.offset);
    for (std::size_t at = 0; type.item != nullptr && at < type.size; at += type.item->size)
      add(*type.item, offset + at);
    for (std::size_t i = 0; type.scalar != Scalar::none && i < type.components; ++i) {
      numbers.push_back({offset + i * backend::size_of(type.scalar), type.scalar});
    }
  }
};

/// By their offsets. They do not overlap.
using Regions = std::map<std::size_t, Region>;

/// The region whose elements include all `size` bytes from `offset` on; null if there is none.
inline const Region* region_around(const Regions& regions, std::size_t offset, std::size_t size) {
  const auto after = regions.upper_bound(offset);
  if (after == regions.begin()) return nullptr;
  const auto& [start, region] = *std::prev(after);
  const bool is_whole = (offset - start) % region.stride == 0 && size % region.stride == 0;
  return is_whole && offset - start + size <= region.size ? &region : nullptr;
}

/// Puts `region` in the place of those that it overlaps, unless one of them says the same.
inline void add_region(Regions& regions, std::size_t offset, Region region) {
  const Region* known = region_around(regions, offset, region.size);
  if (known != nullptr && known->stride == region.stride && known->numbers == region.numbers) return;
  auto first = regions.lower_bound(offset);
  if (first != regions.begin() && std::prev(first)->first + std::prev(first)->second.size > offset) --first;
  regions.erase(first, regions.lower_bound(offset + region.size));
  if (!region.numbers.empty()) regions.emplace(offset, std::move(region));
}

inline double real_at(const std::byte* bytes, Scalar scalar) {
  const auto load = [bytes](auto number) {
    std::memcpy(static_cast<void*>(&number), bytes, sizeof number);
    return static_cast<double>(number);
  };
  return scalar == Scalar::f64 ? load(0.0) : scalar == Scalar::f32 ? load(0.0F) : load(Half{});
}

inline std::string real_text(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::general, 9).ptr};
}

/// The largest finite floating-point value, without its sign.
inline double largest_in(const Regions& regions, const std::byte* bytes) {
  double largest = 0;
  for (const auto& [start, region] : regions) {
    for (const auto& [offset, scalar] : region.numbers) {
      for (std::size_t at = offset; backend::is_floating(scalar) && at < region.size; at += region.stride) {
        const double value = std::abs(real_at(bytes + start + at, scalar));
        if (std::isfinite(value) && value > largest) largest = value;
      }
    }
  }
  return largest;
}

/// How the first wrong number of a region differs; empty if there is none. Floating point may be off by `slack`.
inline std::string difference(const Region& region, const std::byte* expected, const std::byte* actual, double slack) {
  const std::size_t count = region.size / region.stride;
  for (std::size_t i = 0; i < count; ++i) {
    for (const auto& [offset, scalar] : region.numbers) {
      const std::size_t at = i * region.stride + offset;
      if (std::memcmp(expected + at, actual + at, backend::size_of(scalar)) == 0) continue;
      if (!backend::is_floating(scalar)) return concat({"element ", i, " differs from the reference's"});
      const double wanted = real_at(expected + at, scalar);
      const double got = real_at(actual + at, scalar);
      if ((std::isnan(wanted) && std::isnan(got)) || std::abs(got - wanted) <= slack) continue;
      return concat({"element ", i, " is ", real_text(got), " where the reference has ", real_text(wanted)});
    }
  }
  return {};
}

/// The same for a whole buffer, whose bytes outside `regions` must be equal.
inline std::string difference(const Regions& regions, std::span<const std::byte> expected,
                              std::vector<std::byte> actual, double tolerance) {
  if (std::memcmp(expected.data(), actual.data(), actual.size()) == 0) return {};
  const double slack = tolerance * largest_in(regions, expected.data());
  for (const auto& [offset, region] : regions) {
    std::string found = difference(region, &expected[offset], &actual[offset], slack);
    if (!found.empty()) return offset == 0 ? found : concat({found, ", in the slice from byte ", offset});
    std::memcpy(&actual[offset], &expected[offset], region.size);
  }
  const auto first = std::mismatch(actual.begin(), actual.end(), expected.begin()).first;
  return first == actual.end() ? "" : concat({"byte ", first - actual.begin(), " differs from the reference's"});
}

}  // namespace gputools::detail::tuning

#endif
