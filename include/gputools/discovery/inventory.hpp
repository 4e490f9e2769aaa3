#ifndef GPUTOOLS_DISCOVERY_INVENTORY_HPP
#define GPUTOOLS_DISCOVERY_INVENTORY_HPP

#include <gputools/detail/interface.hpp>
#include <gputools/detail/process.hpp>
#include <gputools/engine/device_engine.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail {

using DeviceList = std::vector<DeviceCore*>;

/// The devices of one back end, best first.
struct Inventory {
  std::string_view backend_name;
  DeviceList devices{};
  std::string problems{};  ///< Why there are none, or why some were skipped.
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

/// Starts the back end's driver on the first call. The devices are never destroyed.
template <class B>
const Inventory& inventory_of(TwinFinder find_twin) {
  check_not_forked("listing devices");
  static const Inventory* const listed = [find_twin] {
    Inventory inventory{B::name};
    try {
      for (auto& adapter : B::adapters(inventory.problems)) {
        // Two platforms may list one GPU.
        if (find_hardware(inventory.devices, adapter.info) != nullptr) continue;
        inventory.devices.push_back(new DeviceEngine<B>(std::move(adapter), find_twin));
      }
    } catch (const Error& error) {
      inventory.problems = error.what();
    }
    if (!inventory.devices.empty()) watch_process();
    for (const DeviceCore* device : inventory.devices) log({"found ", device_text(*device)});
    if (!inventory.problems.empty()) log({B::name, ": ", inventory.problems});
    return new Inventory(std::move(inventory));
  }();
  return *listed;
}

}  // namespace gputools::detail

#endif
