#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_STAMPS_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_STAMPS_HPP

#include <gputools/detail/drivers/opencl/program.hpp>
#include <gputools/detail/drivers/opencl/queue.hpp>

#include <chrono>
#include <cstddef>
#include <cstring>
#include <optional>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// Notes when a queue on NVIDIA's driver reaches a point, by a kernel that reads the GPU's clock. That takes a third as
/// long as asking for a command's event and reading its times. Stamps are numbered, and must be read in order.
class Stamps : Immovable {
 public:
  Stamps(const Context& context, Queue& queue)
      : queue_(queue), ring_(context.allocate(bytes)), copy_(context.allocate_host(bytes)), copied_(context) {
    cl_int status = CL_SUCCESS;
    kernel_ = clhpp::Kernel(compile(context.adapter(), context.handle(), source, "").program, "stamp", &status);
    check(status, doing);
    check(kernel_.setArg(0, sizeof(cl_mem), &ring_.buffer()), doing);
  }

  ~Stamps() {
    if (copied_.event() != nullptr) copied_.event.wait();
  }

  [[nodiscard]] bool has_room() const noexcept { return added_ - read_ < slots; }

  /// Queues a stamp, and returns its number.
  std::size_t add(cl_event* event) {
    const std::size_t one = 1;
    const auto slot = static_cast<cl_uint>(added_ % slots);
    check(kernel_.setArg(1, sizeof slot, &slot), doing);
    check(api.clEnqueueNDRangeKernel(queue_.handle(), kernel_(), 1, nullptr, &one, &one, 0, nullptr, event), doing);
    return added_++;
  }

  /// On the GPU's clock. If the last copy of the ring lacks the stamp, this queues another, now or at a later call.
  std::optional<std::chrono::nanoseconds> read(std::size_t number, bool wait) {
    while (number >= landed_) {
      if (copied_.event() == nullptr) {
        if (!wait && ++polls_ % polls_for_a_copy != 0) return std::nullopt;
        queue_.read_async(ring_, 0, {copy_.data(), bytes}, nullptr);
        queue_.signal(copied_);
        asked_ = added_;
      }
      if (!wait && !copied_.done()) return std::nullopt;
      copied_.wait();
      copied_.event = {};
      landed_ = asked_;
    }
    read_ = number + 1;
    cl_ulong time = 0;
    std::memcpy(&time, copy_.data() + number % slots * sizeof time, sizeof time);
    return std::chrono::nanoseconds(time);
  }

 private:
  static constexpr std::size_t slots = 2048;
  static constexpr std::size_t bytes = slots * sizeof(cl_ulong);
  static constexpr unsigned polls_for_a_copy = 8;  // A copy takes as long as ten stamps.
  static constexpr const char* doing = "timing a launch";
  static constexpr const char* source = R"(
    kernel void stamp(global ulong* ring, uint slot) {
      ulong now;
      asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
      ring[slot] = now;
    })";

  Queue& queue_;
  Memory ring_;
  HostMemory copy_;
  Event copied_;  ///< Null unless a copy is under way.
  clhpp::Kernel kernel_;
  unsigned polls_ = 0;
  // How many stamps have been added, are in the latest copy, are in the latest finished copy, and have been read.
  std::size_t added_ = 0, asked_ = 0, landed_ = 0, read_ = 0;
};

}  // namespace gputools::detail::ocl

#endif

#endif
