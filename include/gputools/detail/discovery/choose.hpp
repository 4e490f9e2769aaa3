#ifndef GPUTOOLS_DETAIL_DISCOVERY_CHOOSE_HPP
#define GPUTOOLS_DETAIL_DISCOVERY_CHOOSE_HPP

#include <gputools/detail/discovery/inventory.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/binary/ptx.hpp>
#include <gputools/device.hpp>
#include <gputools/device_info.hpp>
#include <gputools/identity.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail {

[[noreturn]] inline void fail_no_device(const std::vector<BackendStatus>& backends) {
  std::string reasons;
  for (const BackendStatus& backend : backends) append(reasons, {"\n  ", backend.name, ": ", backend.reason});
  fail(ErrorCode::no_device, {"no device was found:", reasons});
}

inline bool contains_ignoring_case(std::string_view text, std::string_view part) noexcept {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::search(text.begin(), text.end(), part.begin(), part.end(),
                     [lower](char a, char b) { return lower(a) == lower(b); }) != text.end();
}

/// The device that `wanted` names. One or two digits are an index; more, as in 4090, are part of a name.
inline DeviceCore& choose_device(const DeviceList& devices, std::string_view wanted) {
  const bool is_index = wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string_view::npos;
  const auto id = UniqueId::try_parse(wanted);
  std::string list;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const backend::DeviceInfo& info = devices[i]->info;
    const bool has_id = id && ((info.uuid && *id == *info.uuid) || (info.pci_id && *id == *info.pci_id));
    if (is_index ? i == leading_number(wanted) : has_id || contains_ignoring_case(info.name, wanted))
      return *devices[i];
    append(list, {"\n  ", i, ": ", device_text(*devices[i]), info.uuid ? " " + info.uuid->to_string() : "",
                  info.pci_id ? " " + info.pci_id->to_string() : ""});
  }
  fail(ErrorCode::no_device, {"GPUTOOLS_DEVICE: expected an index, a UUID, a PCI address or part of a name, got \"",
                              wanted, "\". The devices are:", list});
}

/// The calls that find devices, given how to list them and how to say why there are none.
template <DeviceList (*devices)(bool first_only), std::vector<BackendStatus> (*statuses)()>
Finder finder_over() {
  const auto best = [] {
    const std::string wanted = current_settings().device.value_or("");
    const DeviceList list = devices(wanted.empty());
    if (list.empty()) fail_no_device(statuses());
    DeviceCore* chosen = wanted.empty() ? list.front() : &choose_device(list, wanted);
    log({"the best device is ", device_text(*chosen)});
    return chosen;
  };
  const auto all = [] {
    static_cast<void>(current_settings());  // A senseless value is an error here, not a missing back end.
    return devices(false);
  };
  return {best, all, statuses};
}

template <Inventory (*inventory)()>
struct OneBackend {
  static DeviceList devices(bool /*first_only*/) { return inventory().devices; }
  static std::vector<BackendStatus> statuses() { return {inventory().status()}; }
};

/// The same for one back end alone.
template <Inventory (*inventory)()>
Finder finder_over() {
  return finder_over<&OneBackend<inventory>::devices, &OneBackend<inventory>::statuses>();
}

}  // namespace gputools::detail

#endif
