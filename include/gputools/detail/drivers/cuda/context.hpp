#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_CONTEXT_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_CONTEXT_HPP

#include <gputools/backend/binary.hpp>
#include <gputools/detail/drivers/cuda/adapter.hpp>
#include <gputools/detail/drivers/cuda/compiler.hpp>
#include <gputools/detail/drivers/cuda/find_nvrtc.hpp>
#include <gputools/detail/drivers/cuda/handle.hpp>
#include <gputools/detail/drivers/cuda/memory.hpp>
#include <gputools/detail/drivers/cuda/module.hpp>
#include <gputools/detail/drivers/cuda/mover.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/binary/ptx.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace gputools::detail::cu {

inline int architecture_of(const Adapter& adapter) noexcept {
  return adapter.capability.major * 10 + adapter.capability.minor;
}

inline NvrtcFile nvrtc_for(const Adapter& adapter) {
  return find_nvrtc(adapter.driver_version, architecture_of(adapter));
}

/// The device's primary context, which the CUDA runtime uses too. It is kept for the life of the process.
class Context {
 public:
  explicit Context(const Adapter& adapter)
      : adapter_(adapter), driver_file_(file_identity(library_holding(reinterpret_cast<const void*>(api.init)))) {
    check(api.context_retain(&handle_, adapter.device), "opening the device");
  }

  [[nodiscard]] CUctx_st* handle() const noexcept { return handle_; }

  void bind() const { check(api.context_push(handle_), "binding the context"); }

  static void unbind() noexcept {
    CUctx_st* popped = nullptr;
    api.context_pop(&popped);
  }

  [[nodiscard]] std::string toolchain() const {
    return concat({"cuda sm_", architecture_of(adapter_), ' ', adapter_.driver_version, ' ', driver_file_, ' ',
                   toolkit_identity(nvrtc_for(adapter_).path)});
  }

  [[nodiscard]] Module build(const backend::Source& source) const {
    const NvrtcFile file = nvrtc_for(adapter_);
    const Nvrtc& nvrtc = Nvrtc::get(file);
    const Compiled compiled = compile(nvrtc, source, target_for(nvrtc, architecture_of(adapter_)));
    return load({compiled.code, true, &compiled.info});
  }

  [[nodiscard]] static checks::Checked with_checks(const backend::Source& source) {
    return checks::add_checks(source, {.extensions = cuda_extensions(source.options), .is_nvidia = true});
  }

  static bool compiles(const backend::Binary& binary) noexcept { return format_of(binary.code) == BinaryFormat::ptx; }

  [[nodiscard]] Module load(const backend::Binary& binary) const {
    backend::ModuleInfo info = binary.info != nullptr ? *binary.info : backend::ModuleInfo{};
    const BinaryFormat format = format_of(binary.code);
    if (format == BinaryFormat::ptx) {
      if (binary.info == nullptr) info.kernels = ptx_kernels(binary.code, false);
      info.target = concat({"sm_", architecture_of(adapter_)});
      return {handle_, adapter_, std::move(info), compile_ptx(handle_, binary)};
    }
    if (format != BinaryFormat::cubin && format != BinaryFormat::fatbin) {
      fail_binary({"expected what Program::binary() returns, PTX, a cubin or a fatbin, got ", binary.code.size(),
                   " bytes of something else"});
    }
    Module module(handle_, adapter_, std::move(info), std::string(binary.code));
    if (binary.info == nullptr) module.discover_kernels();
    return module;
  }

  [[nodiscard]] Memory allocate(std::size_t bytes) const {
    Memory memory{{handle_, "allocating memory", api.memory_allocate, bytes}};
    memory.pointer = memory.owned.get();
    return memory;
  }

  [[nodiscard]] std::optional<std::size_t> free_memory() const {
    const Bound bound(handle_);
    std::size_t unused = 0;
    std::size_t total = 0;
    check(api.memory_info(&unused, &total), "asking about memory");
    return unused;
  }

  /// Kernels reach pinned memory at the host's own address.
  [[nodiscard]] Memory allocate_visible(std::size_t bytes) const {
    Memory memory{.owned = {}, .pinned = allocate_host(bytes).owned};
    memory.pointer = reinterpret_cast<std::uintptr_t>(memory.host_address());
    return memory;
  }

  [[nodiscard]] HostMemory allocate_host(std::size_t bytes) const {
    return {{handle_, "pinning host memory", api.host_allocate, bytes, host_portable}};
  }

  [[nodiscard]] Image create_image(const backend::ImageShape& shape) const { return {handle_, shape}; }

  /// Null until a program has asked often enough to be worth the driver's compiling it, and for good if that fails.
  const Mover* mover() {
    constexpr std::size_t patience = 64;
    if (const Mover* ready = ready_mover_.load(std::memory_order_acquire)) return ready;
    if (mover_requests_.fetch_add(1, std::memory_order_relaxed) != patience) return nullptr;
    try {
      const bool early = architecture_of(adapter_) >= 90 && api.launch_with != nullptr;
      ready_mover_.store(&mover_.emplace(handle_, early), std::memory_order_release);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::device_lost) throw;
      log({"transfers get no copy kernel: ", error.what()});
    }
    return ready_mover_.load(std::memory_order_relaxed);
  }

 private:
  const Adapter& adapter_;
  std::string driver_file_;
  CUctx_st* handle_ = nullptr;
  std::optional<Mover> mover_;
  std::atomic<const Mover*> ready_mover_{nullptr};
  std::atomic<std::size_t> mover_requests_{0};
};

}  // namespace gputools::detail::cu

#endif
