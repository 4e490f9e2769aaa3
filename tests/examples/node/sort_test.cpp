#include <gputools/gputools.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "common/splitmix64.hpp"
#include "node/src/radix_sort.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

using addon::RadixSort;

TEST_CASE("both methods of the radix sort agree with std::sort, at sizes around a tile and with many equal keys") {
  for (const gputools::Device& device : support::every_device()) {
    for (const auto method : {RadixSort::Method::serial, RadixSort::Method::tiled}) {
      const RadixSort radix(device, method);
      examples::SplitMix64 random(1);
      for (const std::size_t n : {2U, 255U, 3839U, 3840U, 3841U, 70'001U}) {
        // The bits that vary, and those that are always set. The largest key is also what fills a short tile.
        for (const auto& [varying, set] :
             {std::pair{~0U, 0U}, {0x01010101U, 0U}, {0x80000001U, 0x7ffffffeU}, {0U, 7U}}) {
          CAPTURE(support::describe(device), method, n, varying);
          std::vector<std::uint32_t> keys(n);
          for (std::uint32_t& key : keys) key = (static_cast<std::uint32_t>(random()) & varying) | set;
          const auto sorted = radix.program().run([&](gputools::Scope& gpu) {
            const auto buffer = gpu.create_buffer_from_slice(keys);
            radix.sort(gpu, buffer);
            return gpu.read_buffer(buffer);
          });
          std::sort(keys.begin(), keys.end());
          CHECK(std::equal(keys.begin(), keys.end(), sorted.begin(), sorted.end()));
        }
      }
    }
  }
}
