#ifndef GPUTOOLS_DETAIL_DISCOVERY_INVENTORY_HPP
#define GPUTOOLS_DETAIL_DISCOVERY_INVENTORY_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/device_engine.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/settings.hpp>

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
  for (DeviceCore* device : devices) {
    if (same_hardware(device->info, info)) return device;
  }
  return nullptr;
}

/// Removes from `known` the device that `info` describes, and returns it; null if it is new.
inline DeviceCore* take_known(DeviceList& known, const backend::DeviceInfo& info) noexcept {
  for (DeviceCore*& place : known) {
    DeviceCore* const device = place;
    const backend::DeviceInfo& other = device->info;
    const bool has_id = info.uuid || info.pci_id || other.uuid || other.pci_id;
    if (has_id ? !same_hardware(other, info) : other.name != info.name) continue;
    known.erase(&place);
    return device;
  }
  return nullptr;
}

/// Adds to `inventory` what the driver lists. A device of `known` moves there, since users hold handles to it.
template <class B>
void ask_driver(Inventory& inventory, DeviceList& known, TwinFinder find_twin) {
  for (auto& adapter : B::adapters(inventory.problems)) {
    // Two platforms may list one GPU.
    if (find_hardware(inventory.devices, adapter.info) != nullptr) continue;
    DeviceCore* device = take_known(known, adapter.info);
    inventory.devices.push_back(device != nullptr ? device
                                                  : lasting(new DeviceEngine<B>(std::move(adapter), find_twin)));
  }
}

/// The last inventory of one back end. One with problems is made again by the next call, in case they were passing.
class KeptInventory {
 public:
  using Ask = void(Inventory&, DeviceList& known, TwinFinder);

  explicit KeptInventory(std::string_view backend_name) : last_{backend_name, {}, "it has not been asked"} {}

  Inventory get(Ask& ask, TwinFinder find_twin) {
    const std::lock_guard lock(mutex_);
    if (last_.problems.empty() || (!last_.devices.empty() && !may_release())) return last_;
    Inventory fresh{last_.backend_name};
    DeviceList known = last_.devices;
    try {
      ask(fresh, known, find_twin);
    } catch (const Error& error) {
      fresh.problems = error.what();
    }
    fresh.devices.append(known.begin(), known.end());
    const Inventory earlier = std::exchange(last_, fresh);
    if (fresh.devices.size() != earlier.devices.size()) {
      watch_process();
      for (const DeviceCore* device : fresh.devices) log({"found ", device_text(*device)});
    }
    if (!fresh.problems.empty() && fresh.problems != earlier.problems) log({fresh.backend_name, ": ", fresh.problems});
    return fresh;
  }

 private:
  std::mutex mutex_;
  Inventory last_;
};

/// Starts the back end's driver on the first call. The devices last for the process.
template <class B>
Inventory inventory_of(TwinFinder find_twin) {
  check_not_forked("listing devices");
  static auto* const kept = lasting(new KeptInventory(B::name));
  return kept->get(ask_driver<B>, find_twin);
}

}  // namespace gputools::detail

#endif
