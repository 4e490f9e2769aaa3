#ifndef GPUTOOLS_DETAIL_COMPILER_HINTS_HPP
#define GPUTOOLS_DETAIL_COMPILER_HINTS_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/features.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>
#include <gputools/options.hpp>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace gputools::detail {

/// Whether `text` holds a word that starts with one of `starts`.
inline bool mentions(std::string_view text, std::initializer_list<std::string_view> starts) {
  for (const std::string_view start : starts) {
    for (std::size_t at = text.find(start); at != std::string_view::npos; at = text.find(start, at + 1)) {
      if (at == 0 || !is_name_character(text[at - 1])) return true;
    }
  }
  return false;
}

/// What to do about the failed build whose messages are `log`, if its cause is a common one; or empty.
/// `as_cuda` says whether it was compiled as CUDA C++.
inline std::string_view hint_for(const backend::Source& source, bool as_cuda, std::string_view log) {
  const bool looks_cuda = mentions(source.text, {"__global__"});
  const bool looks_opencl = mentions(source.text, {"__kernel ", "kernel void", "get_global_id"});
  if (!as_cuda && looks_cuda && (!looks_opencl || mentions(log, {"__global__"}))) {
    return "this looks like CUDA C++. Set BuildOptions::language to Language::cuda_cpp";
  }
  if (as_cuda && looks_opencl && !looks_cuda) {
    return "this looks like OpenCL C. Set BuildOptions::language to Language::opencl_c, which is the default";
  }
  if (const std::size_t at = log.find("open source file \"");
      at != std::string_view::npos &&
      mentions(log.substr(at, log.find('\n', at) - at),
               {"cuda", "cub/", "thrust/", "cooperative_groups", "mma.h", "curand", "crt/", "nv/", "vector_types.h"})) {
    return "this header is part of the CUDA toolkit, and is not beside NVRTC. Install the toolkit, or its packages "
           "cuda-cudart-dev, cuda-crt and cuda-cccl (pip: nvidia-cuda-runtime, nvidia-cuda-crt and nvidia-cuda-cccl), "
           "or add its folder to BuildOptions::include_dirs";
  }
  if (mentions(log, {"cannot find the included file", "open source file"})) {
    return "add the file's folder to BuildOptions::include_dirs, or its text to BuildOptions::headers";
  }
  if (mentions(log, {"uses too much shared data"})) {
    return "the variables that this kernel declares in shared memory may take 48 KiB. For more, up to "
           "limits().local_memory, use a LocalBuffer in OpenCL C, or extern __shared__ and shared_memory() in CUDA C++";
  }
  if (!as_cuda && language_version(source.options) < 200 &&
      mentions(log, {"atomic_int",
                     "atomic_uint",
                     "atomic_long",
                     "atomic_ulong",
                     "atomic_float",
                     "atomic_double",
                     "atomic_flag",
                     "atomic_fetch_",
                     "atomic_load",
                     "atomic_store",
                     "atomic_work_item_fence",
                     "memory_order",
                     "memory_scope",
                     "work_group_barrier",
                     "work_group_reduce",
                     "work_group_scan",
                     "work_group_broadcast",
                     "work_group_all",
                     "work_group_any",
                     "get_enqueued_local_size",
                     "get_global_linear_id",
                     "get_local_linear_id",
                     "to_global",
                     "to_local",
                     "to_private",
                     "__generic",
                     "program scope variable",
                     "read_write"})) {
    return "this needs OpenCL C 2.0 or 3.0, and the default is 1.2. Add -cl-std=CL2.0 or -cl-std=CL3.0 to "
           "BuildOptions::flags";
  }
  return {};
}

/// Throws `error`, with a last line in its log that says what to do if that is known.
[[noreturn]] inline void throw_with_hint(const BuildError& error, const backend::Source& source, bool as_cuda) {
  const std::string log = error.log();
  const std::string_view hint = hint_for(source, as_cuda, log);
  const std::string_view whole = error.what();
  if (hint.empty() || log.empty()) throw error;  // NOLINT(*-throw-by-value-catch-by-reference,cert-err*): a copy.
  throw BuildError(std::string(whole.substr(0, whole.size() - log.size() - 2)),
                   concat({log, log.ends_with('\n') ? "" : "\n", "hint: ", hint, '\n'}), error.code());
}

}  // namespace gputools::detail

#endif
