#ifndef GPUTOOLS_DETAIL_DISCOVERY_CATALOG_HPP
#define GPUTOOLS_DETAIL_DISCOVERY_CATALOG_HPP

// Defines the functions of BasicDevice that find devices. It is the only file that knows both back ends.

#include <gputools/cuda/backend.hpp>
#include <gputools/detail/discovery/choose.hpp>
#include <gputools/detail/discovery/inventory.hpp>
#include <gputools/device.hpp>
#include <gputools/opencl/backend.hpp>
#include <gputools/settings.hpp>

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace gputools {
namespace detail {

#if GPUTOOLS_HAS_OPENCL
using OpenCLIfBuilt = OpenCL;
#else
using OpenCLIfBuilt = void;
#endif

/// The library's own back ends. It is a template so that a file which finds no device does not compile them.
template <class First = Cuda, class Second = OpenCLIfBuilt>
struct BuiltIn {
  /// Empty, with the reason, if the settings rule the back end out. Its driver is then not loaded.
  static Inventory inventory(std::string_view name) {
    if (const auto only = current_settings().backend; only && *only != name) {
      return {name, {}, concat({"it is turned off by GPUTOOLS_BACKEND=", *only})};
    }
    if (name == First::name) return inventory_of<First>(&find_twin);
    if constexpr (std::is_void_v<Second>) {
      return {name,
              {},
              "this program was built without OpenCL. Install the Khronos headers (the package "
              "opencl-clhpp-headers on Debian and Ubuntu), and build it again"};
    } else {
      return inventory_of<Second>(&find_twin);
    }
  }

  static DeviceCore& find_twin(const DeviceCore& device, std::string_view name) {
    if (name != "cuda" && name != "opencl") {
      fail(ErrorCode::unsupported, {R"(expected the back end "cuda" or "opencl", got ")", name, '"'});
    }
    const Inventory other = inventory(name == "cuda" ? "cuda" : "opencl");
    if (DeviceCore* twin = find_hardware(other.devices, device.info)) return *twin;
    fail(ErrorCode::unsupported, {device_text(device), " is not available through the back end \"", name, '"',
                                  other.problems.empty() ? "" : ": ", other.problems});
  }

  /// Why a CUDA device cannot build from source; empty if it can.
  static std::string compiler_problem(const DeviceCore& device) {
    return cu::nvrtc_for(static_cast<const DeviceEngine<First>&>(device).adapter()).problem;
  }

  /// With `first_only`, OpenCL is left unloaded if CUDA serves: listing its platforms takes 0.2 s.
  static DeviceList devices(bool first_only) {
    DeviceList list;
    DeviceList binaries_only;
    for (DeviceCore* device : inventory("cuda").devices) {
      const std::string problem = compiler_problem(*device);
      if (!problem.empty()) log({device_text(*device), " comes last: ", problem});
      (problem.empty() ? list : binaries_only).push_back(device);
    }
    if (first_only && !list.empty()) return list;
    for (const DeviceList& more : {inventory("opencl").devices, binaries_only}) {
      for (DeviceCore* device : more) {
        if (find_hardware(list, device->info) == nullptr) list.push_back(device);
      }
    }
    return list;
  }
};

/// A named back end's devices.
template <class B, class Library = BuiltIn<>>
Inventory own_inventory() {
  if constexpr (std::same_as<B, Cuda> || std::same_as<B, OpenCLIfBuilt>) {
    return Library::inventory(B::name);
  } else {
    return inventory_of<B>(&no_twin);
  }
}

template <class B, class Library = BuiltIn<>>
DeviceList list_devices([[maybe_unused]] bool first_only) {
  if constexpr (std::same_as<B, AnyBackend>) {
    return Library::devices(first_only);
  } else {
    return own_inventory<B>().devices;
  }
}

template <class B, class Library = BuiltIn<>>
std::vector<BackendStatus> list_backends() {
  const auto status = [](const Inventory& inventory) {
    return BackendStatus{std::string(inventory.backend_name), !inventory.devices.empty(), inventory.problems};
  };
  if constexpr (std::same_as<B, AnyBackend>) {
    Inventory cuda = Library::inventory("cuda");
    if (cuda.problems.empty() && !cuda.devices.empty())
      cuda.problems = Library::compiler_problem(*cuda.devices.front());
    return {status(cuda), status(Library::inventory("opencl"))};
  } else {
    return {status(own_inventory<B>())};
  }
}

}  // namespace detail

/// \cond
template <Backend B>
BasicDevice<B> BasicDevice<B>::best() {
  const std::string wanted = detail::current_settings().device.value_or("");
  const detail::DeviceList devices = detail::list_devices<B>(wanted.empty());
  if (devices.empty()) detail::fail_no_device(backends());
  detail::DeviceCore& chosen = wanted.empty() ? *devices.front() : detail::choose_device(devices, wanted);
  detail::log({"the best device is ", detail::device_text(chosen)});
  return BasicDevice(&chosen);
}

template <Backend B>
std::vector<BasicDevice<B>> BasicDevice<B>::all() {
  static_cast<void>(detail::current_settings());  // A senseless value is an error here, not a missing back end.
  std::vector<BasicDevice> devices;
  for (detail::DeviceCore* device : detail::list_devices<B>(false)) devices.push_back(BasicDevice(device));
  return devices;
}

template <Backend B>
std::vector<BackendStatus> BasicDevice<B>::backends() {
  return detail::list_backends<B>();
}
/// \endcond

}  // namespace gputools

#endif
