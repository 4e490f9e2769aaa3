#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_BUILT_PROGRAM_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_BUILT_PROGRAM_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/check.hpp>
#include <gputools/detail/runtime/engine/geometry.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/list.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail {

/// What a program is on every back end: its kernels by name. Each is fetched from the driver when first asked for.
class BuiltProgram : public ProgramCore {
 public:
  [[nodiscard]] virtual std::string packed_for_cache() const = 0;

  [[nodiscard]] std::vector<std::string> kernel_names() const final {
    std::vector<std::string> names;
    for (const KernelCore& kernel : kernels_) names.push_back(kernel.signature->name);
    return names;
  }

  [[nodiscard]] const backend::KernelSignature& signature(std::string_view name) const final {
    return *sorted_[position(name)];
  }

  KernelInfo kernel_info(std::string_view name) final {
    check_not_forked("kernel_info");
    const backend::KernelLimits& limits = kernel(name).limits;
    return {limits.max_group_size, limits.local_bytes, limits.private_bytes, limits.registers};
  }

  /// Throws `kernel_not_found`.
  KernelCore& kernel(std::string_view name) {
    KernelCore& kernel = kernels_[position(name)];
    if (!kernel.loaded.load(std::memory_order_acquire)) load(kernel);
    return kernel;
  }

  /// Makes launches run the kernels of `checked`, which is this program with checks. All else stays as it is.
  void run_as(std::shared_ptr<BuiltProgram> checked, std::uint64_t legend) {
    for (KernelCore& kernel : kernels_) {
      kernel.checked = checked_signature(*kernel.signature);
      kernel.legend = legend;
    }
    from_cache = from_cache && checked->from_cache;
    checked_ = std::move(checked);
  }

 protected:
  /// Call once. Both must last as long as this does.
  void list_kernels(const std::vector<backend::KernelSignature>& signatures, const Symbols& symbols) {
    for (const backend::KernelSignature& signature : signatures)
      sorted_.insert(lower_bound(signature.name), &signature);
    kernels_ = List<KernelCore>(sorted_.size());
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
      kernels_[i].signature = sorted_[i];
      kernels_[i].symbols = &symbols;
    }
  }

  /// Sets the `function` and the `limits` of `kernel` from this program's kernel `own`.
  virtual void fetch(const backend::KernelSignature& own, KernelCore& kernel) = 0;

  mutable std::mutex mutex_;

 private:
  [[nodiscard]] const backend::KernelSignature* const* lower_bound(std::string_view name) const noexcept {
    return std::partition_point(sorted_.begin(), sorted_.end(),
                                [name](const backend::KernelSignature* kernel) { return kernel->name < name; });
  }

  [[nodiscard]] std::size_t position(std::string_view name) const {
    const auto found = lower_bound(name);
    if (found == sorted_.end() || (*found)->name != name) refuse(name);
    return static_cast<std::size_t>(found - sorted_.begin());
  }

  [[noreturn, gnu::cold]] void refuse(std::string_view name) const {
    std::string list = sorted_.empty() ? "none" : "";
    for (std::size_t i = 0; i < sorted_.size(); ++i) {
      append(list, {i == 0 ? "" : i + 1 == sorted_.size() ? " and " : ", ", '"', sorted_[i]->name, '"'});
    }
    fail(ErrorCode::kernel_not_found, {"no kernel \"", name, "\" in this program; it has ", list});
  }

  [[gnu::noinline]] void load(KernelCore& kernel) {
    const std::lock_guard lock(mutex_);
    if (kernel.loaded.load(std::memory_order_relaxed)) return;
    BuiltProgram& code = checked_ != nullptr ? *checked_ : *this;
    code.fetch(code.signature(kernel.signature->name), kernel);
    kernel.loaded.store(true, std::memory_order_release);
  }

  std::shared_ptr<BuiltProgram> checked_;
  List<const backend::KernelSignature*> sorted_;
  List<KernelCore> kernels_;  ///< In the same order.
};

}  // namespace gputools::detail

#endif
