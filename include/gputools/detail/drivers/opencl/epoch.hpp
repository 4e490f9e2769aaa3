#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_EPOCH_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_EPOCH_HPP

#include <chrono>

namespace gputools::detail::ocl {

/// When a device's clock read 0, on the host's. The host reads its own just before the driver reads the device's, and a
/// thread that is held up in between finds too early a time. So the best recent reading is kept.
class Epoch {
  using Clock = std::chrono::steady_clock;

 public:
  Clock::time_point after_reading(Clock::time_point host, std::chrono::nanoseconds device) noexcept {
    const Clock::time_point found = host - device;
    const Clock::time_point kept = best_ - (host - last_reading_) / 1000;  // The clocks drift by less than that.
    const bool was_held_up = last_reading_ != Clock::time_point() && found < kept && kept - found < longest_delay;
    last_reading_ = host;
    return best_ = was_held_up ? kept : found;
  }

 private:
  static constexpr std::chrono::milliseconds longest_delay{10};  // Beyond it, a clock is taken to have jumped.

  Clock::time_point best_{};
  Clock::time_point last_reading_{};
};

}  // namespace gputools::detail::ocl

#endif
