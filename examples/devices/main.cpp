// Lists this machine's devices, and says why any back end cannot be used.

#include <gputools/gputools.hpp>

#include "common/arguments.hpp"
#include "common/table.hpp"

#include <cstddef>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

namespace {

// A GPU that two APIs see is listed once, so each other back end is asked for it.
std::string backends_of(const gputools::Device& device) {
  std::string names = device.backend_name();
  for (const auto& backend : gputools::Device::backends()) {
    if (!backend.available || backend.name == device.backend_name()) continue;
    try {
      names += ", " + device.with_backend(backend.name).backend_name();
    } catch (const gputools::Error& error) {
      if (error.code() != gputools::ErrorCode::unsupported) throw;
    }
  }
  return names;
}

template <typename Id>
std::string text_of(const std::optional<Id>& id) {
  return id ? id->to_string() : "-";
}

void list_devices(const examples::Arguments&) {
  const std::vector<gputools::Device> devices = gputools::Device::all();
  examples::Table table{{"#", "Name", "Kind", "Back ends", "Memory", "Units", "PCI address", "UUID"}};
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const gputools::Device& device = devices[i];
    table.push_back({std::to_string(i), device.name(), device.is_gpu() ? "GPU" : "CPU", backends_of(device),
                     std::to_string(device.memory() >> 20) + " MiB", std::to_string(device.compute_units()),
                     text_of(device.pci_id()), text_of(device.uuid())});
  }
  std::cout << (devices.empty() ? "No device was found.\n" : examples::aligned(table)) << '\n';

  for (const auto& backend : gputools::Device::backends()) {
    std::cout << backend.name << (backend.available ? " is available" : " is unavailable");
    if (!backend.reason.empty()) std::cout << ": " << backend.reason;
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  const examples::Usage usage{"devices", "Lists the devices, best first, and why any back end is unavailable.", {}};
  return examples::run_main(argc, argv, usage, list_devices);
}
