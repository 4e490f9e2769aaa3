#ifndef GPUTOOLS_DETAIL_DISCOVERY_REGISTRY_HPP
#define GPUTOOLS_DETAIL_DISCOVERY_REGISTRY_HPP

// The back ends that `Device` chooses among, and their devices in order of merit. It knows none of them by type.

#include <gputools/detail/discovery/inventory.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/device_info.hpp>
#include <gputools/error.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail {

struct Registered {
  /// Which back end is asked first, and so lists a GPU that several see.
  enum class Rank { vendor, outside, portable };

  std::string_view name;
  Rank rank;
  Inventory (*list)();
  /// Why a device cannot build from source, or nothing. Null if all can.
  std::string (*compiler_problem)(const DeviceCore&) = nullptr;

  /// Empty, with the reason, if the settings rule the back end out. Its driver is then not loaded.
  [[nodiscard]] Inventory inventory() const {
    if (const auto only = current_settings().backend; only && *only != name) {
      return {name, {}, concat({"it is turned off by GPUTOOLS_BACKEND=", *only})};
    }
    return list();
  }

  [[nodiscard]] std::string problem_of(const DeviceCore& device) const {
    return compiler_problem == nullptr ? std::string() : compiler_problem(device);
  }
};

class Registry {
 public:
  /// Does nothing for a back end that is there already. Throws `invalid_argument` if another has its name.
  static void add(const Registered& backend) {
    const std::lock_guard lock(state().mutex);
    List<Registered>& list = state().backends;
    for (const Registered& other : list) {
      if (other.name != backend.name) continue;
      if (other.rank != Registered::Rank::outside || other.list == backend.list) return;
      fail(ErrorCode::invalid_argument, {"register_backend: another back end is called \"", backend.name, '"'});
    }
    list.insert(std::ranges::upper_bound(list, backend.rank, {}, &Registered::rank), backend);
  }

  static List<Registered> backends() {
    const std::lock_guard lock(state().mutex);
    return state().backends;
  }

 private:
  struct State {
    std::mutex mutex;
    List<Registered> backends;
  };

  static State& state() {
    static auto* const instance = lasting(new State);
    return *instance;
  }
};

inline DeviceCore& find_twin(const DeviceCore& device, std::string_view name) {
  std::string problems;
  for (const Registered& backend : Registry::backends()) {
    if (backend.name != name) continue;
    const Inventory other = backend.inventory();
    if (DeviceCore* twin = find_hardware(other.devices, device.info)) return *twin;
    problems = other.problems;
  }
  if (!is_backend_name(name)) {
    fail(ErrorCode::unsupported, {"expected the back end ", backend_names(), ", got \"", name, '"'});
  }
  fail(ErrorCode::unsupported, {device_text(device), " is not available through the back end \"", name, '"',
                                problems.empty() ? "" : ": ", problems});
}

template <class B>
Inventory list_backend() {
  return inventory_of<B>(&find_twin);
}

/// GPUs, then other devices, then those that can only load binaries. With `first_only`, it stops at a back end that has
/// a GPU, and the later ones' drivers stay unloaded: listing OpenCL's platforms takes 0.2 s.
inline DeviceList registered_devices(bool first_only) {
  DeviceList gpus;
  DeviceList others;
  DeviceList binaries_only;
  for (const Registered& backend : Registry::backends()) {
    for (DeviceCore* device : backend.inventory().devices) {
      const std::string problem = backend.problem_of(*device);
      if (!problem.empty()) log({device_text(*device), " comes last: ", problem});
      (!problem.empty() ? binaries_only : device->info.is_gpu ? gpus : others).push_back(device);
    }
    if (first_only && !gpus.empty()) break;
  }
  DeviceList list;
  for (const DeviceList* part : {&gpus, &others, &binaries_only}) {
    for (DeviceCore* device : *part) {
      if (find_hardware(list, device->info) == nullptr) list.push_back(device);
    }
  }
  return list;
}

inline std::vector<BackendStatus> registered_statuses() {
  std::vector<BackendStatus> statuses;
  for (const Registered& backend : Registry::backends()) {
    Inventory inventory = backend.inventory();
    if (inventory.problems.empty() && !inventory.devices.empty()) {
      inventory.problems = backend.problem_of(*inventory.devices.front());
    }
    statuses.push_back(inventory.status());
  }
  return statuses;
}

}  // namespace gputools::detail

#endif
