#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_STAMPS_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_STAMPS_HPP

#include <gputools/detail/drivers/opencl/queue.hpp>
#include <gputools/detail/drivers/opencl/stamp_code.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <optional>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// The table in which a queue's kernels time themselves. Launches are numbered, and must be read in order.
class Stamps : Immovable {
 public:
  struct Times {
    std::chrono::nanoseconds start, end;  // On the GPU's clock.
  };

  Stamps(const Context& context, Queue& queue)
      : queue_(queue), table_(context.allocate(bytes)), copy_(context.allocate_host(bytes)), copied_(context) {
    queue.fill(table_, 0, bytes, std::array<std::byte, 4>{});
  }

  ~Stamps() {
    if (copied_.event() != nullptr) copied_.event.wait();
  }

  [[nodiscard]] const Memory& table() const noexcept { return table_; }
  [[nodiscard]] bool has_room() const noexcept { return added_ - read_ < stamp_slots; }
  [[nodiscard]] cl_uint next_slot() const noexcept { return static_cast<cl_uint>(added_ % stamp_slots); }

  /// Returns the number of the launch that has taken that slot.
  std::size_t add() noexcept { return added_++; }

  /// Call for each command of the queue, stamped or not.
  void count_command() noexcept { ++commands_; }

  /// If the last copy of the table lacks the launch, this queues another, now or at a later call.
  std::optional<Times> read(std::size_t number, bool wait) {
    while (number >= landed_) {
      if (copied_.event() == nullptr) {
        if (!wait && commands_ < commands_for_a_copy) return std::nullopt;
        commands_ = 0;
        queue_.read_async(table_, 0, {copy_.data(), bytes}, nullptr);
        queue_.signal(copied_);
        asked_ = added_;
      }
      if (!wait && !copied_.done()) return std::nullopt;
      copied_.wait();
      copied_.event = {};
      landed_ = asked_;
    }
    read_ = number + 1;
    // A row that the launch did not write holds an earlier time.
    Times times{time_at(0, number), {}};
    for (std::size_t row = 1; row < stamp_rows; ++row) times.end = std::max(times.end, time_at(row, number));
    return times;
  }

 private:
  static constexpr std::size_t bytes = stamp_rows * stamp_slots * sizeof(cl_ulong);
  static constexpr std::size_t commands_for_a_copy = 512;  // A copy takes as long as several launches.

  [[nodiscard]] std::chrono::nanoseconds time_at(std::size_t row, std::size_t number) const {
    cl_ulong time = 0;
    std::memcpy(&time, copy_.data() + (row * stamp_slots + number % stamp_slots) * sizeof time, sizeof time);
    return std::chrono::nanoseconds(time);
  }

  Queue& queue_;
  Memory table_;
  HostMemory copy_;
  Event copied_;              ///< Null unless a copy is under way.
  std::size_t commands_ = 0;  ///< Since the latest copy was queued.
  // How many launches have been added, are in the latest copy, are in the latest finished copy, and have been read.
  std::size_t added_ = 0, asked_ = 0, landed_ = 0, read_ = 0;
};

}  // namespace gputools::detail::ocl

#endif

#endif
