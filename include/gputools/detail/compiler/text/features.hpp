#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_FEATURES_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_FEATURES_HPP

// What a source may ask about the language. Single spaces separate the words of each list.

#include <gputools/options.hpp>

#include <string>
#include <string_view>

namespace gputools::detail {

/// The version of OpenCL C that normalised `options` ask for, as `__OPENCL_C_VERSION__` gives it: 110, 120, 200 or 300.
inline int language_version(const BuildOptions& options) {
  int version = 120;
  for (const std::string_view flag : options.flags) {
    if (flag.starts_with("-cl-std=CL") && flag.size() == 13) version = (flag[10] - '0') * 100 + (flag[12] - '0') * 10;
  }
  return version;
}

/// The extensions that work on CUDA, and so have a macro there.
inline constexpr std::string_view translated_extensions =
    "cl_khr_fp16 cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
    "cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
    "cl_khr_int64_extended_atomics cl_khr_3d_image_writes cl_nv_pragma_unroll cl_khr_integer_dot_product "
    "__opencl_c_integer_dot_product_input_4x8bit __opencl_c_integer_dot_product_input_4x8bit_packed";

/// More of them, which the library also supplies on NVIDIA's OpenCL.
inline constexpr std::string_view sub_group_extensions =
    "cl_khr_subgroups cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot "
    "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_clustered_reduce cl_khr_subgroup_shuffle "
    "cl_khr_subgroup_shuffle_relative";

/// The optional features that work on CUDA. They have a macro there from OpenCL C 2.0 on.
inline constexpr std::string_view translated_features =
    "__opencl_c_fp64 __opencl_c_int64 __opencl_c_images __opencl_c_3d_image_writes __opencl_c_read_write_images "
    "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables __opencl_c_atomic_order_acq_rel "
    "__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices "
    "__opencl_c_subgroups __opencl_c_work_group_collective_functions cl_ext_float_atomics "
    "__opencl_c_ext_fp16_global_atomic_add __opencl_c_ext_fp16_local_atomic_add "
    "__opencl_c_ext_fp16_global_atomic_min_max __opencl_c_ext_fp16_local_atomic_min_max "
    "__opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_local_atomic_add "
    "__opencl_c_ext_fp32_global_atomic_min_max __opencl_c_ext_fp32_local_atomic_min_max "
    "__opencl_c_ext_fp64_global_atomic_add __opencl_c_ext_fp64_local_atomic_add "
    "__opencl_c_ext_fp64_global_atomic_min_max __opencl_c_ext_fp64_local_atomic_min_max "
    "__opencl_c_ext_fp16_global_atomic_load_store __opencl_c_ext_fp16_local_atomic_load_store";

/// The names for which `__has_builtin` is true on CUDA. As in Clang, OpenCL C's own functions are not among them.
inline constexpr std::string_view compiler_builtins =
    "__builtin_expect __builtin_huge_val __builtin_huge_valf __builtin_inf __builtin_inff __builtin_nan "
    "__builtin_nanf __builtin_offsetof";

/// The attributes that have their effect on CUDA, for which `__has_attribute` is true there.
inline constexpr std::string_view compiler_attributes =
    "aligned always_inline noinline overloadable packed reqd_work_group_size";

}  // namespace gputools::detail

#endif
