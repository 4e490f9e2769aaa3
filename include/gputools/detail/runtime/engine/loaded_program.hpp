#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_LOADED_PROGRAM_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_LOADED_PROGRAM_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/engine/built_program.hpp>
#include <gputools/detail/runtime/engine/geometry.hpp>
#include <gputools/detail/runtime/engine/symbols.hpp>
#include <gputools/detail/runtime/process.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail {

template <class B>
typename B::Function& function_of(const KernelCore& kernel) noexcept {
  return *static_cast<typename B::Function*>(kernel.function);
}

/// Throws unless all of the launch's groups can run at the same time.
template <class B>
[[gnu::noinline]] void check_cooperative(KernelCore& kernel, const backend::Launch& launch) {
  if constexpr (backend::HasCooperativeLaunches<B>) {
    if (!kernel.signature->opencl_c) {
      const std::size_t size = launch.group_size[0] * launch.group_size[1] * launch.group_size[2];
      const std::size_t groups = launch.groups[0] * launch.groups[1] * launch.groups[2];
      const std::size_t limit = function_of<B>(kernel).resident_groups(size, launch.local_bytes);
      if (groups <= limit) return;
      refuse_launch(kernel, {"a cooperative launch has ", groups, " groups of ", size, " work items, but the limit is ",
                             limit, " such groups at a time"});
    }
  }
  refuse_launch(kernel, {"cooperative needs a kernel in CUDA C++"}, ErrorCode::unsupported);
}

/// A module of back end `B` on a device.
template <class B>
class LoadedProgram final : public BuiltProgram {
 public:
  LoadedProgram(DeviceCore& owner, typename B::Module module) : module_(std::move(module)) {
    device = &owner;
    list_kernels(info().kernels, symbols_);
  }

  [[nodiscard]] std::string packed_for_cache() const override {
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

  Range symbol(std::string_view name) { return symbols_.find<B>(module_, *device, name); }

 private:
  using Function = typename B::Function;

  void fetch(const backend::KernelSignature& own, KernelCore& kernel) override {
    // NOLINTNEXTLINE(modernize-make-unique): a Function need not be movable.
    Function& function = *functions_.push_back(std::unique_ptr<Function>(new Function(module_.function(own))));
    kernel.limits = function.limits();
    kernel.function = &function;
  }

  typename B::Module module_;
  List<std::unique_ptr<Function>> functions_;
  Symbols symbols_;
};

}  // namespace gputools::detail

#endif
