#ifndef GPUTOOLS_DEVICE_HPP
#define GPUTOOLS_DEVICE_HPP

#include <gputools/backend/backend.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/front/run.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/device_info.hpp>
#include <gputools/identity.hpp>

#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools {

namespace detail {

/// What stands behind the static functions of BasicDevice.
struct Finder {
  DeviceCore* (*best)();
  List<DeviceCore*> (*all)();
  std::vector<BackendStatus> (*backends)();
};

// The front end only declares these. If no file defines them, their names are the linker's message.
template <class B>
Finder to_find_devices_include_gputools_hpp_or_link_gputools_compiled();
template <class B>
Finder to_find_devices_include_gputools_backend_register_hpp();

template <class B>
Finder finder() {
  if constexpr (is_built_in<B>) {
    return to_find_devices_include_gputools_hpp_or_link_gputools_compiled<B>();
  } else {
    return to_find_devices_include_gputools_backend_register_hpp<B>();
  }
}

}  // namespace detail

/// A GPU or CPU on one back end: a cheap copyable handle, valid for the life of the process.
///
/// The static functions that find devices need `gputools.hpp` in one file that calls them, or `gputools::compiled`.
template <Backend B = AnyBackend>
class BasicDevice {
 public:
  /// An unset handle. Using it is `invalid_argument`.
  BasicDevice() = default;

  /// A Device from the device of any back end.
  template <Backend Other>
    requires(std::same_as<B, AnyBackend> && !std::same_as<Other, AnyBackend>)
  BasicDevice(const BasicDevice<Other>& other) noexcept : state_(detail::Access::state(other)) {}

  /// A CUDA device where NVRTC is found too, else an OpenCL GPU, else an OpenCL CPU; or the one that the settings name.
  /// Throws `no_device`, with each back end's reason and what to install.
  static BasicDevice best();

  /// Every device, best first. A GPU that both APIs see is listed once. Creates no context.
  static std::vector<BasicDevice> all();

  /// Whether each back end can be used, and if not, why.
  static std::vector<BackendStatus> backends();

  /// The device with this UUID, if there is one.
  static std::optional<BasicDevice> by_uuid(const Uuid& id) { return by_unique_id(id); }

  /// The best device at this PCI address, if there is one.
  static std::optional<BasicDevice> by_pci_id(const PciId& id) { return by_unique_id(id); }

  /// The device with this UUID or PCI address, if there is one.
  static std::optional<BasicDevice> by_unique_id(const UniqueId& id) {
    for (const BasicDevice& device : all()) {
      if ((id.uuid() && id.uuid() == device.uuid()) || (id.pci_id() && id.pci_id() == device.pci_id())) return device;
    }
    return std::nullopt;
  }

  /// The devices of `vendor`, best first.
  static std::vector<BasicDevice> by_vendor(Vendor vendor) {
    std::vector<BasicDevice> found;
    for (const BasicDevice& device : all()) {
      if (device.vendor() == vendor) found.push_back(device);
    }
    return found;
  }

  /// The model's name.
  [[nodiscard]] std::string name() const { return core("name").info.name; }
  /// Who made it.
  [[nodiscard]] Vendor vendor() const { return core("vendor").info.vendor; }
  /// False for a CPU or another accelerator.
  [[nodiscard]] bool is_gpu() const { return core("is_gpu").info.is_gpu; }
  /// Its memory, in bytes.
  [[nodiscard]] std::size_t memory() const { return core("memory").info.memory; }
  /// The bytes that no process holds now, if the driver tells. What the pool keeps is not free. Opens the device.
  [[nodiscard]] std::optional<std::size_t> free_memory() const { return core("free_memory").free_memory(); }
  /// Whether OpenCL C on this back end has an extension or a feature, such as `"cl_khr_fp16"`.
  [[nodiscard]] bool supports(std::string_view extension) const { return core("supports").supports(extension); }
  /// Its multiprocessors or cores.
  [[nodiscard]] std::size_t compute_units() const { return core("compute_units").info.compute_units; }
  /// Its generation, if it is NVIDIA's.
  [[nodiscard]] std::optional<ComputeCapability> compute_capability() const {
    return core("compute_capability").info.compute_capability;
  }
  /// Its UUID, if the driver tells.
  [[nodiscard]] std::optional<Uuid> uuid() const { return core("uuid").info.uuid; }
  /// Its PCI address, if the driver tells.
  [[nodiscard]] std::optional<PciId> pci_id() const { return core("pci_id").info.pci_id; }
  /// Its UUID, else its PCI address, if it has either.
  [[nodiscard]] std::optional<UniqueId> unique_id() const {
    if (const auto id = uuid()) return *id;
    if (const auto id = pci_id()) return *id;
    return std::nullopt;
  }
  /// What it allows.
  [[nodiscard]] Limits limits() const { return core("limits").info.limits; }
  /// `"cuda"`, `"opencl"`, or the name of a back end from outside the library.
  [[nodiscard]] std::string backend_name() const { return std::string(core("backend_name").backend_name); }

  /// The same device through the back end `backend`. Throws `unsupported` if that does not see it.
  [[nodiscard]] BasicDevice<AnyBackend> with_backend(std::string_view backend) const {
    return detail::Access::make<BasicDevice<AnyBackend>>(&core("with_backend").twin(backend));
  }

  /// The same device as a `BasicDevice<Other>`, which leads to types with no virtual calls. Throws `unsupported` if
  /// that back end does not see it.
  template <Backend Other>
  [[nodiscard]] BasicDevice<Other> as() const {
    detail::DeviceCore* found = &core("as");
    if constexpr (!std::same_as<Other, AnyBackend>) found = &found->twin(Other::name);
    return detail::Access::make<BasicDevice<Other>>(found);
  }

  /// As `Program::run`, with no program of its own: for transfers, algorithms, and kernels that name their program.
  template <std::invocable<BasicScope<B>&> F>
  detail::ResultOf<F, B> run(F&& closure) const {
    return detail::run<B>(core("run"), nullptr, std::forward<F>(closure));
  }

  /// As `Program::run_async`, with no program of its own.
  template <std::invocable<BasicScope<B>&> F>
  Future<detail::ResultOf<F, B>, B> run_async(F&& closure) const {
    return detail::run_async<B>(core("run_async"), nullptr, std::forward<F>(closure));
  }

  /// Gives the pool's idle memory back to the driver, except what queued work still uses. Does not wait.
  void trim() const { core("trim").trim(); }

  /// Whether both are the same device on the same back end.
  friend bool operator==(const BasicDevice&, const BasicDevice&) = default;

  /// Writes its name and back end, as in `NVIDIA H200 (cuda)`.
  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const BasicDevice& device) {
    if (device.state_ == nullptr) return out << std::string("no device");
    return out << detail::concat({device.state_->info.name, " (", device.state_->backend_name, ')'});
  }

 private:
  friend struct detail::Access;
  explicit BasicDevice(detail::DeviceCore* state) noexcept : state_(state) {}

  [[nodiscard]] detail::DeviceCore& core(const char* call) const {
    if (state_ == nullptr) detail::fail_unset(call, "device");
    return *state_;
  }

  detail::DeviceCore* state_ = nullptr;
};

/// A device of whichever back end the machine has.
using Device = BasicDevice<AnyBackend>;

// These three are not inline, so that `extern template` keeps a file from compiling the back ends.
/// \cond
template <Backend B>
BasicDevice<B> BasicDevice<B>::best() {
  return BasicDevice(detail::finder<B>().best());
}

template <Backend B>
std::vector<BasicDevice<B>> BasicDevice<B>::all() {
  std::vector<BasicDevice> devices;
  for (detail::DeviceCore* device : detail::finder<B>().all()) devices.push_back(BasicDevice(device));
  return devices;
}

template <Backend B>
std::vector<BackendStatus> BasicDevice<B>::backends() {
  return detail::finder<B>().backends();
}
/// \endcond

namespace detail {

template <class B>
DeviceFor<B>& engine_of(const BasicDevice<B>& device, const char* call) {
  if (Access::state(device) == nullptr) fail_unset(call, "device");
  return static_cast<DeviceFor<B>&>(*Access::state(device));
}

}  // namespace detail
}  // namespace gputools

/// \cond
template <gputools::Backend B>
struct std::hash<gputools::BasicDevice<B>> {
  std::size_t operator()(const gputools::BasicDevice<B>& device) const noexcept {
    return std::hash<const void*>()(gputools::detail::Access::state(device));
  }
};
/// \endcond

#endif
