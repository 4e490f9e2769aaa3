#ifndef GPUTOOLS_DETAIL_DISCOVERY_CATALOG_HPP
#define GPUTOOLS_DETAIL_DISCOVERY_CATALOG_HPP

// Registers the library's own back ends. It is the only file that knows both. All of it is templates, so that a file
// which finds no device does not compile them.

#include <gputools/cuda/backend.hpp>
#include <gputools/detail/discovery/choose.hpp>
#include <gputools/detail/discovery/registry.hpp>
#include <gputools/device.hpp>
#include <gputools/opencl/backend.hpp>

#include <concepts>
#include <string>
#include <type_traits>

namespace gputools::detail {

template <class B>
std::string nvrtc_problem(const DeviceCore& device) {
  return cu::nvrtc_for(static_cast<const DeviceEngine<B>&>(device).adapter()).problem;
}

#if GPUTOOLS_HAS_OPENCL
using OpenCLIfBuilt = OpenCL;
#else
using OpenCLIfBuilt = void;
#endif

inline Inventory without_opencl() {
  return {"opencl",
          {},
          "this program was built without OpenCL. Install the Khronos headers (the package opencl-clhpp-headers on "
          "Debian and Ubuntu), and build it again"};
}

template <class B>
constexpr Registered entry_of() {
  if constexpr (std::same_as<B, Cuda>) {
    return {B::name, Registered::Rank::vendor, &list_backend<B>, &nvrtc_problem<B>};
  } else if constexpr (std::is_void_v<B>) {
    return {"opencl", Registered::Rank::portable, &without_opencl};
  } else {
    return {B::name, Registered::Rank::portable, &list_backend<B>};
  }
}

template <class B>
Inventory allowed_inventory() {
  return entry_of<B>().inventory();
}

/// `Wanted` only delays the instantiation.
template <class Wanted, class... Backends>
void register_built_in() {
  (Registry::add(entry_of<Backends>()), ...);
}

template <class B>
Finder to_find_devices_include_gputools_hpp_or_link_gputools_compiled() {
  // This keeps a copy for the files that include core.hpp alone, even where every call here is inlined.
  [[gnu::used]] static constexpr auto kept = &to_find_devices_include_gputools_hpp_or_link_gputools_compiled<B>;
  register_built_in<B, Cuda, OpenCLIfBuilt>();
  if constexpr (std::same_as<B, AnyBackend>) {
    return finder_over<&registered_devices, &registered_statuses>();
  } else {
    return finder_over<&allowed_inventory<B>>();
  }
}

#ifdef GPUTOOLS_IMPLEMENTATION
template Finder to_find_devices_include_gputools_hpp_or_link_gputools_compiled<AnyBackend>();
template Finder to_find_devices_include_gputools_hpp_or_link_gputools_compiled<Cuda>();
#if GPUTOOLS_HAS_OPENCL
template Finder to_find_devices_include_gputools_hpp_or_link_gputools_compiled<OpenCL>();
#endif
#endif

}  // namespace gputools::detail

#endif
