#ifndef GPUTOOLS_DETAIL_DISCOVERY_INVENTORY_HPP
#define GPUTOOLS_DETAIL_DISCOVERY_INVENTORY_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/device_engine.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail {

using DeviceList = List<DeviceCore*>;

/// The devices of one back end, best first.
struct Inventory {
  std::string_view backend_name;
  DeviceList devices{};
  std::string problems{};  ///< Why there are none, or why some were skipped.

  [[nodiscard]] BackendStatus status() const { return {std::string(backend_name), !devices.empty(), problems}; }
};

/// By UUID first: the MIG slices of a card share its PCI address.
inline bool same_hardware(const backend::DeviceInfo& a, const backend::DeviceInfo& b) noexcept {
  return a.uuid && b.uuid ? a.uuid == b.uuid : a.pci_id && a.pci_id == b.pci_id;
}

inline DeviceCore* find_hardware(const DeviceList& devices, const backend::DeviceInfo& info) noexcept {
  const auto found = std::find_if(devices.begin(), devices.end(),
                                  [&info](const DeviceCore* device) { return same_hardware(device->info, info); });
  return found == devices.end() ? nullptr : *found;
}

/// Removes from `known` the device that `info` describes, and returns it; null if it is new.
inline DeviceCore* take_known(DeviceList& known, const backend::DeviceInfo& info) noexcept {
  const auto found = std::find_if(known.begin(), known.end(), [&info](const DeviceCore* device) {
    const backend::DeviceInfo& other = device->info;
    return info.uuid || info.pci_id ? same_hardware(other, info)
                                    : !other.uuid && !other.pci_id && other.name == info.name;
  });
  if (found == known.end()) return nullptr;
  DeviceCore* device = *found;
  known.erase(found);
  return device;
}

/// Asks the driver. Each device of `known` stays in the list as the same object, since users hold handles to it.
template <class B>
Inventory take_inventory(DeviceList known, TwinFinder find_twin) {
  Inventory inventory{B::name};
  try {
    for (auto& adapter : B::adapters(inventory.problems)) {
      // Two platforms may list one GPU.
      if (find_hardware(inventory.devices, adapter.info) != nullptr) continue;
      DeviceCore* device = take_known(known, adapter.info);
      inventory.devices.push_back(device != nullptr ? device
                                                    : lasting(new DeviceEngine<B>(std::move(adapter), find_twin)));
    }
  } catch (const Error& error) {
    inventory.problems = error.what();
  }
  inventory.devices.append(known.begin(), known.end());
  return inventory;
}

/// Starts the back end's driver on the first call. A listing with problems is made again by the next call, in case
/// they were passing ones. The devices last for the process.
template <class B>
Inventory inventory_of(TwinFinder find_twin) {
  struct Kept {
    std::mutex mutex;
    Inventory inventory{B::name, {}, "it has not been asked"};
  };
  check_not_forked("listing devices");
  static auto* const kept = lasting(new Kept);
  const std::lock_guard lock(kept->mutex);
  Inventory& last = kept->inventory;
  if (last.problems.empty() || (!last.devices.empty() && !may_release())) return last;
  const Inventory earlier = std::exchange(last, take_inventory<B>(last.devices, find_twin));
  if (last.devices.size() != earlier.devices.size()) {
    watch_process();
    for (const DeviceCore* device : last.devices) log({"found ", device_text(*device)});
  }
  if (!last.problems.empty() && last.problems != earlier.problems) log({B::name, ": ", last.problems});
  return last;
}

}  // namespace gputools::detail

#endif
