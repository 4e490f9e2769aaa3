#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_LOADED_PROGRAM_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_LOADED_PROGRAM_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/engine/check.hpp>
#include <gputools/detail/runtime/engine/geometry.hpp>
#include <gputools/detail/runtime/engine/symbols.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/list.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail {

/// A program's kernels, sorted by name.
class KernelIndex {
 public:
  explicit KernelIndex(const std::vector<backend::KernelSignature>& kernels) {
    for (const backend::KernelSignature& kernel : kernels) sorted_.insert(lower_bound(kernel.name), &kernel);
  }

  [[nodiscard]] const List<const backend::KernelSignature*>& sorted() const noexcept { return sorted_; }

  /// Throws `kernel_not_found`.
  [[nodiscard]] std::size_t position(std::string_view name) const {
    const auto found = lower_bound(name);
    if (found == sorted_.end() || (*found)->name != name) refuse(name);
    return static_cast<std::size_t>(found - sorted_.begin());
  }

 private:
  [[nodiscard]] const backend::KernelSignature* const* lower_bound(std::string_view name) const noexcept {
    return std::partition_point(sorted_.begin(), sorted_.end(),
                                [name](const backend::KernelSignature* kernel) { return kernel->name < name; });
  }

  [[noreturn, gnu::cold]] void refuse(std::string_view name) const {
    std::string list = sorted_.empty() ? "none" : "";
    for (std::size_t i = 0; i < sorted_.size(); ++i) {
      if (i > 0) list += i + 1 == sorted_.size() ? " and " : ", ";
      append(list, {'"', sorted_[i]->name, '"'});
    }
    fail(ErrorCode::kernel_not_found, {"no kernel \"", name, "\" in this program; it has ", list});
  }

  List<const backend::KernelSignature*> sorted_;
};

template <class B>
struct KernelOf : KernelCore {
  std::unique_ptr<typename B::Function> function;
};

/// Throws unless all of the launch's groups can run at the same time.
template <class B>
[[gnu::noinline]] void check_cooperative(KernelCore& kernel, const backend::Launch& launch) {
  if constexpr (backend::HasCooperativeLaunches<B>) {
    if (!kernel.signature->opencl_c) {
      const std::size_t size = launch.group_size[0] * launch.group_size[1] * launch.group_size[2];
      const std::size_t groups = launch.groups[0] * launch.groups[1] * launch.groups[2];
      const std::size_t limit = static_cast<KernelOf<B>&>(kernel).function->resident_groups(size, launch.local_bytes);
      if (groups <= limit) return;
      refuse_launch(kernel, {"a cooperative launch has ", groups, " groups of ", size, " work items, but the limit is ",
                             limit, " such groups at a time"});
    }
  }
  refuse_launch(kernel, {"cooperative needs a kernel in CUDA C++"}, ErrorCode::unsupported);
}

/// A module on a device. Each kernel is fetched from the driver when it is first asked for.
template <class B>
class LoadedProgram final : public ProgramCore {
 public:
  LoadedProgram(DeviceCore& owner, typename B::Module module, bool cached)
      : module_(std::move(module)), index_(module_.info().kernels), kernels_(index_.sorted().size()) {
    device = &owner;
    from_cache = cached;
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
      kernels_[i].signature = index_.sorted()[i];
      kernels_[i].symbols = &symbols_;
    }
  }

  [[nodiscard]] std::string packed_for_cache() const {
    const std::lock_guard lock(mutex_);
    if constexpr (backend::HasCacheForm<B>) {
      return pack(B::name, info(), module_.code_to_cache());
    } else {
      return pack(B::name, info(), module_.code());
    }
  }

  [[nodiscard]] std::vector<std::byte> binary() const override {
    check_not_forked("binary");
    const std::lock_guard lock(mutex_);
    return to_bytes(pack(B::name, info(), module_.code()));
  }

  [[nodiscard]] const backend::ModuleInfo& info() const noexcept override { return module_.info(); }

  [[nodiscard]] std::vector<std::string> kernel_names() const override {
    std::vector<std::string> names;
    for (const backend::KernelSignature* kernel : index_.sorted()) names.push_back(kernel->name);
    return names;
  }

  [[nodiscard]] const backend::KernelSignature& signature(std::string_view name) const override {
    return *index_.sorted()[index_.position(name)];
  }

  KernelInfo kernel_info(std::string_view name) override {
    check_not_forked("kernel_info");
    const KernelOf<B>& found = kernel(name);
    const backend::KernelLimits& limits = found.limits;
    return {limits.max_group_size, limits.local_bytes, limits.private_bytes, limits.registers};
  }

  /// Makes launches run the kernels of `checked`, which is this program with checks. All else stays as it is.
  void run_as(std::shared_ptr<LoadedProgram> checked, std::uint64_t legend) {
    for (KernelOf<B>& kernel : kernels_) {
      kernel.checked = checked_signature(*kernel.signature);
      kernel.legend = legend;
    }
    from_cache = from_cache && checked->from_cache;
    checked_ = std::move(checked);
  }

  KernelOf<B>& kernel(std::string_view name) {
    KernelOf<B>& kernel = kernels_[index_.position(name)];
    if (!kernel.loaded.load(std::memory_order_acquire)) load(kernel);
    return kernel;
  }

  Range symbol(std::string_view name) { return symbols_.find<B>(module_, *device, name); }

 private:
  [[gnu::noinline]] void load(KernelOf<B>& kernel) {
    const std::lock_guard lock(mutex_);
    if (kernel.loaded.load(std::memory_order_relaxed)) return;
    LoadedProgram& code = checked_ != nullptr ? *checked_ : *this;
    // NOLINTNEXTLINE(modernize-make-unique): a Function need not be movable.
    kernel.function.reset(new typename B::Function(code.module_.function(code.signature(kernel.signature->name))));
    kernel.limits = kernel.function->limits();
    kernel.loaded.store(true, std::memory_order_release);
  }

  typename B::Module module_;
  std::shared_ptr<LoadedProgram> checked_;
  KernelIndex index_;
  mutable std::mutex mutex_;
  List<KernelOf<B>> kernels_;
  Symbols symbols_;
};

}  // namespace gputools::detail

#endif
