#ifndef GPUTOOLS_TESTS_SUPPORT_DEVICES_HPP
#define GPUTOOLS_TESTS_SUPPORT_DEVICES_HPP

#include <gputools/gputools.hpp>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace support {

/// Every device, once for each back end that reaches it. Finding none counts as a skip.
inline std::vector<gputools::Device> every_device() {
  std::vector<gputools::Device> devices;
  for (const gputools::Device& device : gputools::Device::all()) {
    for (const char* backend : {"cuda", "opencl"}) {
      try {
        devices.push_back(device.with_backend(backend));
      } catch (const gputools::Error& error) {
        if (error.code() != gputools::ErrorCode::unsupported) throw;
      }
    }
  }
  if (devices.empty()) note_missing_gpu("there is no device");
  return devices;
}

/// A device's name and back end, for a failure's message.
inline std::string describe(const gputools::Device& device) {
  return device.name() + " (" + device.backend_name() + ")";
}

}  // namespace support

#endif
