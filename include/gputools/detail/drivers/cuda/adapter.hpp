#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_ADAPTER_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_ADAPTER_HPP

#include <gputools/detail/compiler/compiler.hpp>
#include <gputools/detail/drivers/cuda/api.hpp>
#include <gputools/device_info.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail::cu {

struct Adapter {
  backend::DeviceInfo info;
  int device = 0;
  int driver_version = 0;  ///< 1000 times the major version, plus 10 times the minor.
  ComputeCapability capability;

  static bool supports(std::string_view name) noexcept {
    return is_listed(name, translated_extensions) || is_listed(name, sub_group_extensions) ||
           is_listed(name, translated_features);
  }
};

inline Adapter describe(int ordinal) {
  constexpr const char* doing = "asking about a device";
  Adapter adapter;
  backend::DeviceInfo& info = adapter.info;
  check(api.driver_version(&adapter.driver_version), doing);
  check(api.device_get(&adapter.device, ordinal), doing);
  const auto attribute = [&](Attribute first, std::size_t axis = 0) {
    int value = 0;
    check(api.device_attribute(&value, first + static_cast<int>(axis), adapter.device), doing);
    return static_cast<std::size_t>(static_cast<unsigned>(value));
  };
  std::array<char, 256> name{};
  check(api.device_name(name.data(), static_cast<int>(name.size()) - 1, adapter.device), doing);
  check(api.device_memory(&info.memory, adapter.device), doing);
  info.name = name.data();
  info.vendor = Vendor::nvidia;
  info.is_gpu = true;
  info.compute_units = attribute(multiprocessor_count);
  adapter.capability = {static_cast<int>(attribute(compute_capability_major)),
                        static_cast<int>(attribute(compute_capability_minor))};
  info.compute_capability = adapter.capability;
  // Only the newer call tells the MIG slices of one card apart.
  const auto get_uuid = api.device_uuid != nullptr ? api.device_uuid : api.device_uuid_of_card;
  if (get_uuid != nullptr) check(get_uuid(&info.uuid.emplace().bytes, adapter.device), doing);
  info.pci_id = {static_cast<std::uint32_t>(attribute(pci_domain_id)), static_cast<std::uint8_t>(attribute(pci_bus_id)),
                 static_cast<std::uint8_t>(attribute(pci_device_id))};
  info.limits = {attribute(max_threads_per_block),
                 std::max(attribute(max_shared_memory_per_block), attribute(max_shared_memory_per_block_optin)),
                 info.memory, attribute(warp_size)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    info.max_group_extent[axis] = attribute(max_block_dim_x, axis);
    info.max_groups[axis] = attribute(max_grid_dim_x, axis);
    info.max_image3d[axis] = std::min(attribute(texture3d_width, axis), attribute(surface3d_width, axis));
    if (axis < 2) info.max_image2d[axis] = std::min(attribute(texture2d_width, axis), attribute(surface2d_width, axis));
  }
  info.max_image_array = info.max_image3d;             // Layers are stored as rows or planes.
  info.max_buffer_image = (std::size_t{1} << 31) - 1;  // A kernel's coordinate is an int.
  info.max_fill_pattern = 4;
  info.inline_upload = std::size_t{64} << 10;  // It travels inside the command, and needs no copy engine.
  info.shares_host_memory = attribute(integrated) != 0;
  return adapter;
}

/// In the driver's order, which puts the fastest first.
inline std::vector<Adapter> list_adapters(std::string& problems) {
  [[maybe_unused]] static const bool loaded = (load_driver(), true);  // Tried again if it throws.
  int count = 0;
  check(api.device_count(&count), "counting the devices");
  std::vector<Adapter> adapters;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      adapters.push_back(describe(ordinal));
    } catch (const Error& error) {
      append(problems, {problems.empty() ? "" : "; ", "device ", ordinal, " was skipped: ", error.what()});
    }
  }
  if (count == 0) problems = "NVIDIA's driver sees no GPU";
  return adapters;
}

}  // namespace gputools::detail::cu

#endif
