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

inline std::string foreign_text(const char* what, const DeviceCore& owner, const DeviceCore& user) {
  return concat(
      {"the ", what, " belongs to another device or back end: ", device_text(owner), ", not ", device_text(user)});
}

[[noreturn]] inline DeviceCore& no_twin(const DeviceCore& device, std::string_view name) {
  fail(ErrorCode::unsupported, {device_text(device), " is not available through the back end \"", name, '"'});
}

}  // namespace gputools::detail

#endif
