#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_DEVICE_TEXT_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_DEVICE_TEXT_HPP

// How messages name a device.

#include <gputools/detail/front/interface.hpp>

#include <string>
#include <string_view>

namespace gputools::detail {

inline std::string device_text(const DeviceCore& device) {
  return concat({'"', device.info.name, "\" (", device.backend_name, ')'});
}

/// What tells a device from another of its model.
inline std::string identity_text(const DeviceCore& device) {
  if (device.info.uuid) return device.info.uuid->to_string();
  return device.info.pci_id ? device.info.pci_id->to_string() : concat({"number ", device.ordinal});
}

inline std::string foreign_text(const char* what, const DeviceCore& owner, const DeviceCore& user) {
  const bool alike = device_text(owner) == device_text(user);
  const auto text = [alike](const DeviceCore& device) {
    return alike ? concat({device_text(device), ' ', identity_text(device)}) : device_text(device);
  };
  return concat({"the ", what, " belongs to another device or back end: ", text(owner), ", not ", text(user)});
}

[[noreturn]] inline DeviceCore& no_twin(const DeviceCore& device, std::string_view name) {
  fail(ErrorCode::unsupported, {device_text(device), " is not available through the back end \"", name, '"'});
}

}  // namespace gputools::detail

#endif
