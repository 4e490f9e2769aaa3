#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_PREDEFINED_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TREE_PREDEFINED_HPP

// The types and constants that OpenCL C knows by name, though they are no keywords. A declaration hides them.

#include <gputools/detail/compiler/syntax/tree/type.hpp>
#include <gputools/detail/compiler/text/characters.hpp>

#include <cstddef>
#include <string_view>

namespace gputools::detail::syntax {

/// `float`, `uint4` and the like; `void` for any other name.
inline Type named_number_type(std::string_view name) {
  for (auto value = static_cast<unsigned>(Scalar::i8); value <= static_cast<unsigned>(Scalar::f64); ++value) {
    const auto scalar = static_cast<Scalar>(value);
    const std::string_view stem = backend::name_of(scalar);
    if (!name.starts_with(stem)) continue;
    const std::string_view rest = name.substr(stem.size());
    if (rest.empty()) return number_type(scalar);
    if (rest == "16") return number_type(scalar, 16);
    const auto length = static_cast<std::size_t>(rest[0] - '0');
    if (rest.size() == 1 && length <= 8 && is_vector_length(length)) return number_type(scalar, length);
  }
  return void_type;
}

/// The type that `name` stands for in OpenCL C of `version`; `void` if there is none.
inline Type predefined_type(std::string_view name, int version) {
  if (version >= 200 && name.starts_with("atomic_")) {
    const std::string_view rest = name.substr(7);
    if (!is_listed(rest, "flag int uint long ulong half float double size_t ptrdiff_t intptr_t uintptr_t"))
      return void_type;
    Type type = rest == "flag" ? int_type : predefined_type(rest, version);
    type.is_atomic = true;
    return type;
  }
  if (name == "cl_mem_fence_flags") return number_type(Scalar::u32);
  if (name == "memory_scope" || (version >= 200 && name == "memory_order")) return int_type;
  if (!name.ends_with("_t")) return named_number_type(name);
  const bool is_unsigned = name == "size_t" || name == "uintptr_t";
  if (is_unsigned || name == "ptrdiff_t" || name == "intptr_t") {
    return {.kind = Type::Kind::number, .scalar = integer_of(8, !is_unsigned), .is_pointer_sized = true};
  }
  for (auto value = static_cast<unsigned>(Shape::image1d); value <= static_cast<unsigned>(Shape::image3d); ++value) {
    const auto shape = static_cast<Shape>(value);
    if (name == keyword_of(shape)) return {.kind = Type::Kind::image, .shape = shape};
  }
  if (name == "sampler_t") return {.kind = Type::Kind::sampler};
  return name == "event_t" ? Type{.kind = Type::Kind::event} : void_type;
}

/// The value of an enumerator of `memory_scope` or `memory_order`, as in Clang; -1 for any other name.
inline int predefined_enumerator(std::string_view name, int version) {
  if (name == "memory_scope_work_item") return 0;
  if (name == "memory_scope_work_group") return 1;
  if (name == "memory_scope_device") return 2;
  if (name == "memory_scope_all_devices" || name == "memory_scope_all_svm_devices") return 3;
  if (name == "memory_scope_sub_group") return 4;
  if (version < 200) return -1;
  if (name == "memory_order_relaxed") return 0;
  if (name == "memory_order_acquire") return 2;
  if (name == "memory_order_release") return 3;
  if (name == "memory_order_acq_rel") return 4;
  return name == "memory_order_seq_cst" ? 5 : -1;
}

/// The feature of OpenCL C that `name` belongs to, if the compiler lacks it; otherwise empty.
inline std::string_view missing_feature(std::string_view name) {
  if (name == "pipe" || name == "reserve_id_t" || name == "is_valid_reserve_id" || name.starts_with("get_pipe_") ||
      name.ends_with("read_pipe") || name.ends_with("write_pipe")) {
    return "pipes";
  }
  constexpr std::string_view enqueueing =
      "queue_t ndrange_t clk_event_t kernel_enqueue_flags_t clk_profiling_info enqueue_kernel enqueue_marker "
      "get_default_queue ndrange_1D ndrange_2D ndrange_3D create_user_event set_user_event_status retain_event "
      "release_event is_valid_event capture_event_profiling_info";
  if (is_listed(name, enqueueing) || name.starts_with("get_kernel_") || name.starts_with("CLK_ENQUEUE_")) {
    return "device-side enqueue";
  }
  return name.starts_with("image2d_") && name.ends_with("_t") ? "depth and multisample images" : "";
}

}  // namespace gputools::detail::syntax

#endif
