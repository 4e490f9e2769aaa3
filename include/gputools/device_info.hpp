#ifndef GPUTOOLS_DEVICE_INFO_HPP
#define GPUTOOLS_DEVICE_INFO_HPP

#include <gputools/identity.hpp>

#include <array>
#include <compare>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>

namespace gputools {

/// What a device allows.
struct Limits {
  std::size_t max_group_size = 0;   ///< Work items in a group. A kernel may allow fewer.
  std::size_t local_memory = 0;     ///< Bytes of local memory for a group.
  std::size_t max_buffer_size = 0;  ///< Bytes in one buffer.
  std::size_t sub_group_size = 1;   ///< Work items in a sub-group, such as 32 on NVIDIA; 1 if the device fixes none.
};

/// What one compiled kernel needs and allows.
struct KernelInfo {
  std::size_t max_group_size = 0;          ///< Work items in a group.
  std::size_t local_memory = 0;            ///< Bytes that its own `local` variables take in each group.
  std::size_t private_memory = 0;          ///< Bytes that each work item keeps outside its registers.
  std::optional<std::size_t> registers{};  ///< Of each work item, if the driver tells.
};

/// The generation of an NVIDIA GPU, such as 9.0.
struct ComputeCapability {
  int major = 0;  ///< Before the point.
  int minor = 0;  ///< After the point.

  /// Older is less.
  auto operator<=>(const ComputeCapability&) const = default;
  /// Compares both numbers.
  bool operator==(const ComputeCapability&) const = default;
};

/// Whether a back end can be used on this machine.
struct BackendStatus {
  std::string name;        ///< `"cuda"` or `"opencl"`.
  bool available = false;  ///< Whether it has a device.
  std::string reason;      ///< What is missing or broken, and what to install. Empty if all is well.
};

namespace backend {

/// Stands for a limit that a device does not have.
inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// What a back end knows of a device before opening it.
struct DeviceInfo {
  std::string name{};                                     ///< The model.
  Vendor vendor = Vendor::other;                          ///< Who made it.
  bool is_gpu = false;                                    ///< False for a CPU or another accelerator.
  std::size_t memory = 0;                                 ///< In bytes.
  std::size_t compute_units = 0;                          ///< Multiprocessors or cores.
  std::optional<ComputeCapability> compute_capability{};  ///< NVIDIA only.
  std::optional<Uuid> uuid{};                             ///< If the driver tells.
  std::optional<PciId> pci_id{};                          ///< If the driver tells.
  Limits limits{};                                        ///< As users see them.

  std::array<std::size_t, 3> max_group_extent{unlimited, unlimited, unlimited};  ///< A group's size on each axis.
  std::array<std::size_t, 3> max_groups{unlimited, unlimited, unlimited};        ///< Groups on each axis.
  std::array<std::size_t, 2> max_image2d{};  ///< Pixels on each axis; zeros without images.
  std::array<std::size_t, 3> max_image3d{};  ///< Pixels on each axis; zeros without images.
  std::size_t argument_alignment = 1;        ///< A buffer argument's offset must be a multiple of this many bytes.
  std::size_t max_fill_pattern = 1;          ///< The longest pattern that `fill` takes, a power of two.
  bool shares_host_memory = false;           ///< If so, transfers are not staged.
  std::size_t inline_upload =
      0;  ///< Up to this size, the driver queues an upload sooner from memory that is not pinned.
  std::array<std::size_t, 3> max_image_array{};  ///< Width, height and layers; zeros without 1-D images and arrays.
  std::size_t max_buffer_image = 0;              ///< Pixels; 0 without buffer images.
};

}  // namespace backend
}  // namespace gputools

#endif
