#ifndef GPUTOOLS_DETAIL_COMPILER_CHECK_SUPPORT_HPP
#define GPUTOOLS_DETAIL_COMPILER_CHECK_SUPPORT_HPP

#include <string_view>

namespace gputools::detail::checks {

/// What checked code calls. The program defines `__gt_known` and `__gt_null_label` before it.
///
/// A work item keeps its faults in registers until it ends. So a test has no effect on memory, and a compiler can still
/// start many loads at once.
inline constexpr std::string_view support = R"cl(
#define __gt_inline static inline __attribute__((always_inline))

// The buffer, slice or variable that a pointer came from.
typedef struct { ulong start, size; uint label; } __gt_origin;

typedef struct {
  ulong offset, size;
  uint count, site, label;
  __gt_origin known[__gt_known + 1];  // Where an untraced pointer may lead. The labels are address spaces.
} __gt_state;

__gt_inline __gt_origin __gt_from(ulong start, ulong size, uint label) {
  __gt_origin origin = {start, size, label};
  return origin;
}

__gt_inline void __gt_know(private __gt_state* state, uint index, ulong start, ulong size, uint space) {
  state->known[index] = __gt_from(start, size, space);
}

__gt_inline bool __gt_note(private __gt_state* state, bool is_good, uint site, uint label, ulong offset, ulong size) {
  if (!is_good && state->count++ == 0) {
    state->site = site;
    state->label = label;
    state->offset = offset;
    state->size = size;
  }
  return is_good;
}

__gt_inline bool __gt_index(private __gt_state* state, uint site, ulong index, ulong count, uint label) {
  return __gt_note(state, index < count, site, label, index, count);
}

__gt_inline bool __gt_fits(ulong offset, ulong bytes, ulong size) {
  return (bytes <= size) & (offset <= size - bytes);
}

__gt_inline bool __gt_inside(private __gt_state* state, uint site, ulong address, ulong bytes, __gt_origin origin) {
  const ulong offset = address - origin.start;
  bool is_good = __gt_fits(offset, bytes, origin.size);
#if __gt_known
  if (origin.label < __gt_null_label) {
#pragma unroll
    for (int i = 0; i < __gt_known; ++i) {
      const __gt_origin each = state->known[i];
      is_good |= (each.label == origin.label) & __gt_fits(offset - each.start, bytes, each.size);
    }
  }
#endif
  return __gt_note(state, is_good, site, origin.label, offset, origin.size);
}

// `fault` is a Fault of fault.hpp. Its count is added in halves, since 64-bit atomics are optional.
__gt_inline void __gt_report(private __gt_state* state, global ulong* fault, ulong legend, uint name) {
  if (state->count == 0) return;
  const uint before = atomic_add((global uint*)fault, state->count);
  if (before + state->count < before) atomic_inc((global uint*)fault + 1);
  if (before != 0) return;
  fault[1] = legend;
  fault[2] = name;
  fault[3] = state->site;
  fault[4] = state->label;
  fault[5] = state->offset;
  fault[6] = state->size;
  fault[7] = get_work_dim();
  fault[8] = get_global_id(0);
  fault[9] = get_global_id(1);
  fault[10] = get_global_id(2);
}
)cl";

}  // namespace gputools::detail::checks

#endif
