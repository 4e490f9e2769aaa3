#include <gputools/detail/drivers/opencl/epoch.hpp>

#include "support/catch.hpp"

#include <chrono>

TEST_CASE("a device's epoch follows its clock's drift and jumps, but not a reading that was held up") {
  using namespace std::chrono_literals;
  gputools::detail::ocl::Epoch epoch;
  // How far the epoch is from 100 s, after a reading at `host` from a device that is `ahead` of that.
  const auto after = [&](std::chrono::nanoseconds host, std::chrono::nanoseconds ahead) {
    const std::chrono::steady_clock::time_point zero(100s);
    return epoch.after_reading(zero + host, host + ahead) - zero;
  };
  CHECK(after(1ms, 300us) == -300us);
  CHECK(after(2ms, 0us) == 0us);
  CHECK(after(3ms, 160us) == -1us);
  CHECK(after(1s, 100us) == -100us);
  CHECK(after(1001ms, 5s) == -5s);
  CHECK(after(1002ms, -5s) == 5s);
}
