#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_ADAPTER_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_ADAPTER_HPP

#include <gputools/detail/compiler/compiler.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/device_info.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

struct Adapter {
  backend::DeviceInfo info;
  clhpp::Device device;
  std::string extensions;
  std::string driver;  ///< The platform's and the driver's names and versions.
  /// NVIDIA's driver gives a quarter of memory as its largest buffer, and 256 as every kernel's largest group.
  bool understates_limits = false;
  std::size_t most_constant_bytes = 0;  ///< In a buffer for a `constant` parameter; 0 if any will do.

  [[nodiscard]] bool is_pocl_7_or_later() const {
    constexpr std::string_view name = " PoCL ";
    const std::size_t at = driver.find(name);
    return at != std::string::npos && std::strtol(driver.c_str() + at + name.size(), nullptr, 10) >= 7;
  }

  [[nodiscard]] bool has(std::string_view extension) const {
    return concat({' ', extensions, ' '}).find(concat({' ', extension, ' '})) != std::string::npos;
  }

  /// The features that OpenCL 3.0 lists, each after a space.
  [[nodiscard]] std::string features() const {
    struct Feature {
      cl_uint version;
      std::array<char, 64> name;
    };
    constexpr cl_uint opencl_c_features = 0x106F;
    std::size_t bytes = 0;
    if (api.clGetDeviceInfo(device(), opencl_c_features, 0, nullptr, &bytes) != CL_SUCCESS) return {};
    List<Feature> list(bytes / sizeof(Feature));
    check(api.clGetDeviceInfo(device(), opencl_c_features, bytes, list.data(), nullptr), "asking for a property");
    std::string names;
    for (const Feature& feature : list) append(names, {' ', feature.name.data()});
    return names;
  }

  /// The driver's extensions, those that the library supplies, and its features.
  [[nodiscard]] bool supports(std::string_view name) const {
    return is_listed(name, extensions) ||
           is_listed(name, supplied_extensions({info.vendor == Vendor::nvidia, extensions})) ||
           (name.starts_with("__opencl_c_") && is_listed(name, features()));
  }
};

inline bool is_pocl(const Adapter& adapter) { return adapter.driver.starts_with("Portable Computing Language"); }

inline bool has_nvidia_compiler(const Adapter& adapter) {
  return adapter.info.vendor == Vendor::nvidia && !is_pocl(adapter);
}

/// A property of a CLHPP object.
template <class T, class Object>
T query(const Object& object, cl_uint name) {
  T value{};
  check(object.getInfo(name, &value), "asking for a property");
  return value;
}

/// Without the padding that some drivers add.
inline std::string trimmed(const std::string& text) {
  constexpr std::string_view padding(" \n\0", 3);
  const std::size_t start = std::min(text.find_first_not_of(padding), text.size());
  return text.substr(start, text.find_last_not_of(padding) + 1 - start);
}

template <class Object>
std::string query_text(const Object& object, cl_uint name) {
  return trimmed(query<std::string>(object, name));
}

/// By name first: PoCL gives some AMD processors Intel's number.
inline Vendor vendor_of(const clhpp::Device& device) {
  const std::string name = query_text(device, CL_DEVICE_VENDOR);
  const auto says = [&name](const char* word) { return name.find(word) != std::string::npos; };
  if (says("NVIDIA")) return Vendor::nvidia;
  if (says("AMD") || says("Advanced Micro")) return Vendor::amd;
  if (says("Intel")) return Vendor::intel;
  if (says("Apple")) return Vendor::apple;
  switch (query<cl_uint>(device, CL_DEVICE_VENDOR_ID)) {
    case 0x10DE: return Vendor::nvidia;
    case 0x1002: return Vendor::amd;
    case 0x8086: return Vendor::intel;
    default: return Vendor::other;
  }
}

/// Reads what the extensions tell. Their codes are written out, since older headers lack them.
inline void identify(Adapter& adapter) {
  constexpr cl_uint khr_uuid = 0x106A;
  constexpr cl_uint khr_pci = 0x410F;
  constexpr cl_uint nv_major = 0x4000;
  constexpr cl_uint nv_minor = 0x4001;
  constexpr cl_uint nv_bus = 0x4008;
  constexpr cl_uint nv_slot = 0x4009;
  constexpr cl_uint nv_domain = 0x400A;
  constexpr cl_uint amd_topology = 0x4037;
  const auto ask = [&adapter](cl_uint name, auto& value) {
    const cl_int status = api.clGetDeviceInfo(adapter.device(), name, sizeof value, &value, nullptr);
    // Only a name that the driver does not know is passed over: the device would keep a wrong identity for good.
    if (status != CL_INVALID_VALUE) check(status, "asking for a device's identity");
    return status == CL_SUCCESS;
  };
  const auto address = [](cl_uint domain, cl_uint bus, cl_uint device, cl_uint function) {
    return PciId{domain, static_cast<std::uint8_t>(bus), static_cast<std::uint8_t>(device),
                 static_cast<std::uint8_t>(function)};
  };
  backend::DeviceInfo& info = adapter.info;
  if (Uuid id; adapter.has("cl_khr_device_uuid") && ask(khr_uuid, id.bytes) && id != Uuid{}) info.uuid = id;
  adapter.understates_limits = adapter.has("cl_nv_device_attribute_query");
  std::array<cl_uint, 4> words{};
  std::array<unsigned char, 24> topology{};
  if (adapter.has("cl_khr_pci_bus_info") && ask(khr_pci, words)) {
    info.pci_id = address(words[0], words[1], words[2], words[3]);
  } else if (adapter.understates_limits && ask(nv_bus, words[1]) && ask(nv_slot, words[2])) {
    info.pci_id = address(ask(nv_domain, words[0]) ? words[0] : 0, words[1], words[2] >> 3, words[2] & 7);
  } else if (adapter.has("cl_amd_device_attribute_query") && ask(amd_topology, topology) && topology[0] == 1) {
    info.pci_id = address(0, topology[21], topology[22], topology[23]);
  }
  if (ComputeCapability level; adapter.understates_limits && ask(nv_major, level.major) && ask(nv_minor, level.minor)) {
    info.compute_capability = level;
  }
}

/// Only NVIDIA's and AMD's GPUs have one size for every kernel.
inline std::size_t sub_group_size_of(const Adapter& adapter) {
  constexpr cl_uint nv_warp_size = 0x4003;
  constexpr cl_uint amd_wavefront_width = 0x4043;
  const bool amd = adapter.info.is_gpu && adapter.has("cl_amd_device_attribute_query");
  if (!adapter.understates_limits && !amd) return 1;
  cl_uint size = 1;
  const cl_int status = adapter.device.getInfo(amd ? amd_wavefront_width : nv_warp_size, &size);
  if (status != CL_INVALID_VALUE) check(status, "asking for a property");
  return size;
}

inline Adapter describe(const clhpp::Platform& platform, const clhpp::Device& device) {
  const auto large = [&device](cl_uint name) { return static_cast<std::size_t>(query<cl_ulong>(device, name)); };
  const auto size = [&device](cl_uint name) { return query<std::size_t>(device, name); };
  const auto number = [&device](cl_uint name) { return query<cl_uint>(device, name); };
  const std::string version = query_text(device, CL_DEVICE_VERSION);
  Adapter adapter{{.name = query_text(device, CL_DEVICE_NAME)},
                  device,
                  query_text(device, CL_DEVICE_EXTENSIONS),
                  concat({query_text(platform, CL_PLATFORM_NAME), ' ', query_text(platform, CL_PLATFORM_VERSION), ' ',
                          version, ' ', query_text(device, CL_DRIVER_VERSION)})};
  backend::DeviceInfo& info = adapter.info;
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
    fail(ErrorCode::no_device, {'"', info.name, "\" has ", version, ", and 1.2 is needed"});
  }
  if (number(CL_DEVICE_AVAILABLE) == 0) fail(ErrorCode::no_device, {'"', info.name, "\" is not available"});
  identify(adapter);
  info.vendor = vendor_of(device);
  info.is_gpu = (query<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  info.memory = large(CL_DEVICE_GLOBAL_MEM_SIZE);
  info.compute_units = number(CL_DEVICE_MAX_COMPUTE_UNITS);
  info.limits = {size(CL_DEVICE_MAX_WORK_GROUP_SIZE), large(CL_DEVICE_LOCAL_MEM_SIZE),
                 adapter.understates_limits ? info.memory : large(CL_DEVICE_MAX_MEM_ALLOC_SIZE)};
  info.limits.sub_group_size = sub_group_size_of(adapter);
  const auto extent = query<std::vector<std::size_t>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (std::size_t axis = 0; axis < 3; ++axis) info.max_group_extent[axis] = axis < extent.size() ? extent[axis] : 1;
  if (number(CL_DEVICE_IMAGE_SUPPORT) != 0) {
    info.max_image2d = {size(CL_DEVICE_IMAGE2D_MAX_WIDTH), size(CL_DEVICE_IMAGE2D_MAX_HEIGHT)};
    info.max_image3d = {size(CL_DEVICE_IMAGE3D_MAX_WIDTH), size(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                        size(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
    info.max_image_array = {info.max_image2d[0], info.max_image2d[1], size(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)};
    // PoCL crashes in a kernel that writes a buffer image, and cannot link one that reads floats from it.
    if (!is_pocl(adapter)) info.max_buffer_image = size(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
  }
  info.argument_alignment = std::max<std::size_t>(number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1);
  // Its tracking of sub-buffers aborts the process now and then, so no offset will do, and slices go through copies.
  if (adapter.is_pocl_7_or_later()) {
    info.argument_alignment = backend::unlimited / 2 + 1;
  } else {
    adapter.most_constant_bytes = large(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  }
  info.max_fill_pattern = 128;
  info.shares_host_memory = number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  return adapter;
}

/// AMD's own extension tells no PCI domain. Two devices of one platform are never the same hardware, so an address that
/// they share, with no UUID to part them, is incomplete and names neither.
inline void drop_shared_addresses(std::span<Adapter> platform) {
  for (Adapter& one : platform) {
    const std::optional<PciId> address = one.info.pci_id;
    const auto shares = [&](const Adapter& other) { return !other.info.uuid && other.info.pci_id == address; };
    if (!address || std::count_if(platform.begin(), platform.end(), shares) < 2) continue;
    for (Adapter& other : platform) {
      if (shares(other)) other.info.pci_id.reset();
    }
  }
}

inline void note_problem(std::string& problems, Pieces problem) {
  if (!problems.empty()) problems += "; ";
  append(problems, problem);
}

inline void add_adapters(const clhpp::Platform& platform, std::vector<Adapter>& adapters, std::string& problems) {
  std::string name = "with no name";
  static_cast<void>(platform.getInfo(CL_PLATFORM_NAME, &name));
  name = trimmed(name);
  std::vector<clhpp::Device> devices;
  const cl_int status = platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND) {
    note_problem(problems, {"the platform ", name, " fails with ", status_text(status)});
  } else if (devices.empty()) {
    note_problem(problems, {"the platform ", name, " has no device"});
  }
  const std::size_t first = adapters.size();
  for (const clhpp::Device& device : devices) {
    try {
      adapters.push_back(describe(platform, device));
    } catch (const Error& error) {
      note_problem(problems, {"a device of the platform ", name, " was skipped: ", error.what()});
    }
  }
  drop_shared_addresses(std::span(adapters).subspan(first));
}

/// GPUs with memory of their own, then other GPUs, then the rest. A broken platform or device hides no other.
inline std::vector<Adapter> list_adapters(std::string& problems) {
  [[maybe_unused]] static const bool loaded = (load_driver(), true);  // Tried again if it throws.
  std::vector<clhpp::Platform> platforms;
  if (clhpp::Platform::get(&platforms) != CL_SUCCESS || platforms.empty()) {
    note_problem(problems, {"there is no OpenCL platform"});
  }
  std::vector<Adapter> found;
  for (const clhpp::Platform& platform : platforms) add_adapters(platform, found, problems);
  std::vector<Adapter> adapters;
  for (int rank = 0; rank < 3; ++rank) {
    for (Adapter& one : found) {
      if ((one.info.is_gpu ? int{one.info.shares_host_memory} : 2) == rank) adapters.push_back(std::move(one));
    }
  }
  if (adapters.empty()) append(problems, {". ", what_to_install});
  return adapters;
}

}  // namespace gputools::detail::ocl

#endif

#endif
