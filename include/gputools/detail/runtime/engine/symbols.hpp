#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_SYMBOLS_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_SYMBOLS_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/memory/block.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/error.hpp>

#include <atomic>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail {

/// The variables of one program that `Scope::symbol` has given out. Each has one block for the life of the program, so
/// that its uses are ordered as a buffer's are.
class Symbols {
 public:
  /// Throws `invalid_argument` if `module` has no such variable.
  template <class B>
  Range find(const typename B::Module& module, DeviceCore& device, std::string_view name) {
    if (name.starts_with("::")) name.remove_prefix(2);
    const std::lock_guard lock(mutex_);
    for (const Symbol& symbol : symbols_) {
      if (symbol.name == name) return {symbol.block.get(), 0, symbol.size};
    }
    if constexpr (backend::HasVariables<B>) {
      auto variable = module.variable(std::string(name));
      if (!variable) {
        fail(ErrorCode::invalid_argument, {"symbol: the program has no __constant__ or __device__ variable \"", name,
                                           "\". One in a namespace needs its qualified name"});
      }
      BlockRef<AnyBackend> block(new BlockOf(device, std::move(variable->memory), 0));
      symbols_.push_back({std::string(name), block, variable->size});
      any_.store(true, std::memory_order_release);
      return {block.get(), 0, variable->size};
    } else {
      fail(ErrorCode::unsupported, {"symbol: the back end \"", B::name, "\" cannot reach a program's variables"});
    }
  }

  [[nodiscard]] bool any() const noexcept { return any_.load(std::memory_order_acquire); }

  [[nodiscard]] List<BlockCore*> blocks() const {
    const std::lock_guard lock(mutex_);
    List<BlockCore*> all;
    all.reserve(symbols_.size());
    for (const Symbol& symbol : symbols_) all.push_back(symbol.block.get());
    return all;
  }

 private:
  struct Symbol {
    std::string name;
    BlockRef<AnyBackend> block;
    std::size_t size;
  };

  mutable std::mutex mutex_;
  List<Symbol> symbols_;
  std::atomic<bool> any_{false};
};

}  // namespace gputools::detail

#endif
