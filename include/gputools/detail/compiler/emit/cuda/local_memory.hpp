#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_LOCAL_MEMORY_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_LOCAL_MEMORY_HPP

// CUDA's `__shared__` variables may take only 48 KiB, though a group can have several times that. So a kernel that
// declares more keeps its variables at the start of the dynamic shared memory, before its `local` parameters.

#include <gputools/detail/compiler/emit/cuda/memory.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/support/list.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace gputools::detail::emitter::cuda {

inline constexpr std::size_t max_static_shared_bytes = std::size_t{48} << 10;

struct DynamicLocals {
  List<std::pair<const Variable*, std::size_t>> offsets{};
  std::size_t size = 0;  ///< Rounded up, so that what follows keeps its alignment.
  std::size_t alignment = 0;
};

/// Where a kernel's own `local` variables lie in the dynamic shared memory. It is empty if they fit in the static.
inline DynamicLocals dynamic_locals(const Function& kernel) {
  DynamicLocals locals{.alignment = 16};
  const auto round_up = [](std::size_t size, std::size_t step) { return (size + step - 1) / step * step; };
  for (const Statement& item : kernel.body.items) {
    if (item.kind != Statement::Kind::declaration || item.variable->type.space != Space::local) continue;
    const std::size_t alignment = storage_alignment(*item.variable);
    const std::size_t offset = round_up(locals.size, alignment);
    locals.offsets.emplace_back(item.variable, offset);
    locals.size = offset + size_of(item.variable->type);
    locals.alignment = std::max(locals.alignment, alignment);
  }
  // Another kernel that calls this one has laid out the dynamic memory its own way.
  if (locals.size <= max_static_shared_bytes || kernel.is_called) return {};
  for (const Variable* parameter : kernel.parameters) {
    if (is_local_pointer(parameter->type)) {
      locals.alignment = std::max(locals.alignment, alignment_of(*parameter->type.target));
    }
  }
  locals.size = round_up(locals.size, locals.alignment);
  return locals;
}

}  // namespace gputools::detail::emitter::cuda

#endif
