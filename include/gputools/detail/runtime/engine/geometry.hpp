#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_GEOMETRY_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_GEOMETRY_HPP

// Turns a grid into groups, and checks them against the limits of the kernel and the device.

#include <gputools/backend/command.hpp>
#include <gputools/backend/signature.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/device_info.hpp>
#include <gputools/grid.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <string>

namespace gputools::detail {

/// A kernel of a loaded program.
class Symbols;

struct KernelCore {
  const Symbols* symbols = nullptr;  ///< Those of its program.
  const backend::KernelSignature* signature = nullptr;
  backend::KernelLimits limits{};  ///< Valid once `loaded`.
  void* function = nullptr;        ///< Likewise: the back end's `Function`.
  std::atomic<bool> loaded{false};
  std::uint64_t legend = 0;            ///< If it runs with checks, the number of its program among the Legends.
  backend::KernelSignature checked{};  ///< Then also what it takes in all.
};

using Sizes = std::array<std::size_t, 3>;

inline constexpr std::size_t preferred_group_size = 256;

/// The largest divisor of `items` up to `most`; a whole number of warps if there is one.
inline std::size_t dividing_group(std::size_t items, std::size_t most) noexcept {
  if (items <= most) return std::max<std::size_t>(items, 1);
  for (std::size_t size = most / 32 * 32; size >= 32; size -= 32) {
    if (items % size == 0) return size;
  }
  while (items % most != 0) --most;
  return most;
}

/// Rows of 32 keep memory accesses together; what the other axes cannot use goes back to the first.
inline Sizes choose_group(const GridShape& grid, std::size_t kernel_limit, const Sizes& device_limit) noexcept {
  const std::size_t budget = std::bit_floor(std::min(preferred_group_size, kernel_limit));
  const auto fit = [&](std::size_t axis, std::size_t most) {
    most = std::clamp<std::size_t>(most, 1, device_limit[axis]);
    if (grid.rule == GridShape::Rule::exactly) return dividing_group(grid.extent[axis], most);
    // PoCL compiles a kernel again for each group size, so a short 1-D grid does not get a smaller one.
    return grid.extent.dimensions() == 1 ? most : std::min(most, std::bit_ceil(std::min(grid.extent[axis], most)));
  };
  if (grid.extent.dimensions() == 1) return {fit(0, budget), 1, 1};
  const std::size_t row = fit(0, std::min<std::size_t>(32, budget));
  const std::size_t y = fit(1, budget / row / fit(2, 2));
  const std::size_t z = fit(2, budget / row / y);
  return {fit(0, budget / y / z), y, z};
}

inline std::string sizes_text(const Sizes& sizes) {
  return sizes[1] == 1 && sizes[2] == 1 ? concat({sizes[0]})
                                        : concat({'{', sizes[0], ", ", sizes[1], ", ", sizes[2], '}'});
}

[[noreturn, gnu::cold]] inline void refuse_launch(const KernelCore& kernel, Pieces reason,
                                                  ErrorCode code = ErrorCode::invalid_argument) {
  fail(code, {"kernel \"", kernel.signature->name, "\": ", concat(reason)});
}

inline Sizes checked_group(const GridShape& grid, const KernelCore& kernel, const backend::DeviceInfo& device) {
  const Sizes& required = kernel.signature->required_group;
  const std::size_t limit = kernel.limits.max_group_size;
  if (!grid.has_group_size && required[0] == 0) return choose_group(grid, limit, device.max_group_extent);
  const Sizes group =
      grid.has_group_size ? Sizes{grid.group_size[0], grid.group_size[1], grid.group_size[2]} : required;
  if (required[0] != 0 && group != required) {
    refuse_launch(kernel, {"it requires groups of ", sizes_text(required), ", got ", sizes_text(group)});
  }
  if (std::find(group.begin(), group.end(), 0) != group.end()) {
    refuse_launch(kernel, {"a group needs at least one work item on each axis, got ", sizes_text(group)});
  }
  if (*std::max_element(group.begin(), group.end()) > limit || group[0] * group[1] * group[2] > limit) {
    refuse_launch(kernel, {"a group of ", sizes_text(group), " work items is too large: its limit is ", limit});
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (group[axis] > device.max_group_extent[axis]) {
      refuse_launch(kernel, {"a group of ", sizes_text(group), " work items is too large: the device's limit in ",
                             "xyz"[axis], " is ", device.max_group_extent[axis]});
    }
  }
  return group;
}

/// Sets all of `launch` but its arguments. Some axis has no groups if there is nothing to launch.
inline void plan_launch(backend::Launch& launch, const LaunchSettings& settings, std::size_t local_bytes,
                        const backend::DeviceInfo& device) {
  const KernelCore& kernel = *settings.kernel;
  const GridShape& grid = settings.grid;
  launch.groups = {1, 1, 1};
  launch.group_size = checked_group(grid, kernel, device);
  launch.global_offset = settings.global_offset;
  launch.cooperative = settings.cooperative;
  launch.dimensions = std::max(grid.extent.dimensions(), grid.group_size.dimensions());
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::size_t extent = grid.extent[axis];
    const std::size_t group = launch.group_size[axis];
    if (extent == 1 && group == 1 && launch.global_offset[axis] == 0) continue;
    std::size_t& groups = launch.groups[axis];
    groups = grid.rule == GridShape::Rule::groups ? extent : extent / group + (extent % group != 0 ? 1 : 0);
    if (grid.rule == GridShape::Rule::exactly && extent % group != 0) {
      refuse_launch(kernel, {"groups of ", group, " do not divide exactly ", extent, " work items in ", "xyz"[axis]});
    }
    std::size_t most = device.max_groups[axis];
    // Small numbers cannot overflow the last id, and are spared a slow division.
    if ((groups | group | launch.global_offset[axis]) >> (4 * sizeof(std::size_t) - 1) != 0 || groups > most) {
      most = std::min(most, (backend::unlimited - launch.global_offset[axis]) / group);
    }
    if (groups > most) {
      refuse_launch(kernel, {groups, " groups in ", "xyz"[axis], " are too many: the limit is ", most});
    }
    if (group > 1 || launch.global_offset[axis] != 0) launch.dimensions = std::max(launch.dimensions, axis + 1);
  }
  if (!kernel.signature->opencl_c && launch.global_offset != Sizes{}) {
    refuse_launch(kernel, {"global_offset needs a kernel in OpenCL C"}, ErrorCode::unsupported);
  }
  const std::size_t shared = kernel.signature->opencl_c ? 0 : settings.shared_bytes;
  const std::size_t room = device.limits.local_memory;
  if (shared > room || kernel.limits.local_bytes + local_bytes + shared > room) {
    refuse_launch(kernel, {"it needs ", std::max(shared, kernel.limits.local_bytes + local_bytes + shared),
                           " bytes of local memory, but the device's limit is ", room});
  }
  launch.local_bytes = local_bytes + shared;
}

}  // namespace gputools::detail

#endif
