#ifndef GPUTOOLS_EXAMPLES_NODE_RADIX_SORT_HPP
#define GPUTOOLS_EXAMPLES_NODE_RADIX_SORT_HPP

#include <gputools/core.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <embedded/sort_cl.hpp>
#include <string>
#include <utility>

namespace addon {

/// Sorts 32-bit numbers on a device, in place, with a temporary buffer of the same size. The calls only queue work.
class RadixSort {
 public:
  /// The most numbers that one call sorts.
  static constexpr std::size_t max_size = std::size_t{1} << 31;

  /// How a work-group goes through its share of the keys.
  enum class Method {
    serial,  ///< With one work-item, which suits a CPU.
    tiled,   ///< In tiles that it sorts in local memory, which suits a GPU.
  };

  /// Builds the kernels that suit `device`.
  explicit RadixSort(const gputools::Device& device)
      : RadixSort(device,
                  device.is_gpu() && device.limits().max_group_size >= group_size ? Method::tiled : Method::serial) {}

  RadixSort(const gputools::Device& device, Method method)
      : program_(gputools::Program::from_source(device, embedded::sort_cl.text,
                                                {.defines = {{"GROUP", group_size}, {"ITEMS", items}}})),
        tiled_(method == Method::tiled),
        max_spans_(std::max<std::size_t>(device.compute_units(), 1) * spans_per_unit) {}

  /// The program in whose `run` the sorts must be called.
  [[nodiscard]] const gputools::Program& program() const { return program_; }

  void sort(gputools::Scope& gpu, const gputools::Slice<std::uint32_t>& keys) const {
    const std::size_t n = checked_size(keys);
    if (n < 2) return;
    const std::size_t span = divide_up(divide_up(n, tile), max_spans_) * tile;
    const std::size_t spans = divide_up(n, span);
    const std::size_t workers = tiled_ ? group_size : 1;
    const auto counts = gpu.create_buffer<std::uint32_t>(spans * digits);
    const auto spare = gpu.create_buffer<std::uint32_t>(n);
    auto count = gpu.create_kernel(tiled_ ? "count_tiled" : "count_serial", spans, workers);
    auto place = gpu.create_kernel("place_spans", 1, workers);
    auto scatter = gpu.create_kernel(tiled_ ? "scatter_tiled" : "scatter_serial", spans, workers);

    // The number of passes is even, so the keys end where they began.
    gputools::Slice<std::uint32_t> from = keys;
    gputools::Slice<std::uint32_t> to = spare.slice(0, n);
    for (unsigned shift = 0; shift < 32; shift += 8) {
      count.run(from, n, span, shift, counts);
      place.run(counts, spans);
      scatter.run(from, n, span, shift, counts, to);
      std::swap(from, to);
    }
  }

  void sort(gputools::Scope& gpu, const gputools::Slice<std::int32_t>& numbers) const {
    sort_as_keys(gpu, numbers.as<std::uint32_t>(), "flip_sign", "flip_sign");
  }

  /// Puts -0 before +0, and NaNs last.
  void sort(gputools::Scope& gpu, const gputools::Slice<float>& numbers) const {
    sort_as_keys(gpu, numbers.as<std::uint32_t>(), "floats_to_keys", "keys_to_floats");
  }

 private:
  static constexpr std::size_t digits = 256;
  static constexpr std::size_t group_size = 256;
  static constexpr std::size_t items = 15;  // Odd, so that work-items read their shares from different banks.
  static constexpr std::size_t tile = group_size * items;
  static constexpr std::size_t spans_per_unit = 4;

  static std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

  static std::size_t checked_size(const gputools::Slice<std::uint32_t>& keys) {
    if (keys.size() <= max_size) return keys.size();
    throw gputools::Error(gputools::ErrorCode::out_of_range, "sort: expected at most " + std::to_string(max_size) +
                                                                 " elements, got " + std::to_string(keys.size()));
  }

  void sort_as_keys(gputools::Scope& gpu, const gputools::Slice<std::uint32_t>& bits, const char* to_keys,
                    const char* from_keys) const {
    const std::size_t n = checked_size(bits);
    const auto convert = [&](const char* kernel) { gpu.create_kernel(kernel, gputools::cover(n)).run(bits, n); };
    convert(to_keys);
    try {
      sort(gpu, bits);
    } catch (const gputools::Error&) {
      convert(from_keys);  // Running out of memory must not leave the numbers scrambled.
      throw;
    }
    convert(from_keys);
  }

  gputools::Program program_;
  bool tiled_;
  std::size_t max_spans_;
};

}  // namespace addon

#endif
