#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_COMPILER_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_COMPILER_HPP

// From a source in any language to a cubin or PTX. It needs NVRTC, and no driver.

#include <gputools/backend/binary.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/compiler.hpp>
#include <gputools/detail/drivers/cuda/find_nvrtc.hpp>
#include <gputools/detail/drivers/cuda/nvrtc.hpp>
#include <gputools/detail/drivers/cuda/program.hpp>
#include <gputools/detail/drivers/cuda/signatures.hpp>
#include <gputools/detail/drivers/cuda/unit.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/binary/ptx.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail::cu {

struct Compiled {
  backend::ModuleInfo info;
  std::string code;
};

inline std::string architecture_list(const Nvrtc& nvrtc) {
  std::string list = concat({"NVRTC ", nvrtc.major, '.', nvrtc.minor, " knows "});
  for (const int known : nvrtc.architectures) append(list, {known == nvrtc.architectures[0] ? "" : ", ", "sm_", known});
  return list;
}

/// A cubin if NVRTC knows the GPU, since a driver refuses PTX from a newer NVRTC; else PTX for the nearest before it.
inline std::string target_for(const Nvrtc& nvrtc, int architecture) {
  const auto later = std::upper_bound(nvrtc.architectures.begin(), nvrtc.architectures.end(), architecture);
  if (later == nvrtc.architectures.begin()) {
    fail(ErrorCode::unsupported, {"the GPU is sm_", architecture, ", but ", architecture_list(nvrtc)});
  }
  return concat({later[-1] == architecture ? "sm_" : "compute_", later[-1]});
}

inline void check_target(const Nvrtc& nvrtc, std::string_view target) {
  const std::string_view plain =
      target.substr(0, target.size() - (target.ends_with('a') || target.ends_with('f') ? 1 : 0));
  for (const int known : nvrtc.architectures) {
    if (plain == concat({"sm_", known}) || plain == concat({"compute_", known})) return;
  }
  fail(ErrorCode::invalid_argument, {"unknown architecture \"", target, "\": ", architecture_list(nvrtc)});
}

/// Whether a translated kernel waits before it touches memory. The compiler may move a load through the read-only
/// cache above the wait, also out of a function that it inlines late.
inline bool waits_first(std::string_view ptx, std::string_view symbol) {
  const std::size_t start = ptx.find(concat({".entry ", symbol, '('}));
  if (start == std::string_view::npos) return false;
  const std::string_view body = ptx.substr(start, ptx.find(".entry ", start + 1) - start);
  const auto has = [body](std::string_view word) { return body.find(word) != std::string_view::npos; };
  return has("griddepcontrol.wait") && !has(".nc") && !has("ldu.") && !has("\tcall");
}

inline Compiled compile(const Nvrtc& nvrtc, const backend::Source& source, std::string_view target) {
  Unit unit = make_unit(source);
  const bool translated = source.options.language == Language::opencl_c;
  if (!translated) {
    for (const std::string& folder : toolkit_include_dirs(nvrtc.path)) unit.flags.push_back(concat({"-I", folder}));
  }
  if (source.quick && nvrtc.major * 100 + nvrtc.minor >= 1209) unit.flags.push_back("-Ofc=min");
  unit.flags.push_back(concat({"-arch=", target}));

  backend::ModuleInfo info = std::move(unit.info);
  info.target = target;
  for (const std::string& flag : unit.flags) {
    if (!flag.starts_with("-I")) append(info.flags, {flag, ' '});
  }
  Compilation built(nvrtc, unit, source);
  for (const std::string& instance : source.options.instances) built.instantiate(instance);
  const int result = built.run();
  info.log += built.log();
  if (result != 0) {
    throw_with_hint({concat({"cannot build ", source.name, " for ", target}),
                     info.log.empty() ? nvrtc.error_string(result) : info.log},
                    source, !translated);
  }
  std::string ptx = built.ptx();
  if (translated) {
    for (backend::KernelSignature& kernel : info.kernels) kernel.starts_early = waits_first(ptx, kernel.symbol);
  } else {
    info.kernels = ptx_kernels(ptx, false);
    name_instances(built, source.options.instances, info.kernels);
    resolve_types(nvrtc, unit, source, info.kernels);
  }
  std::string code = target.starts_with("compute_") ? std::move(ptx) : built.cubin();
  if (code.empty()) throw BuildError(concat({"NVRTC made no code of ", source.name, " with these flags"}), info.log);
  return {std::move(info), std::move(code)};
}

/// What `Program::binary()` would return on a GPU of architecture `target`.
inline std::vector<std::byte> compile_offline(const backend::Source& source, std::string_view target) {
  const NvrtcFile file = find_nvrtc();
  const Nvrtc& nvrtc = Nvrtc::get(file);
  check_target(nvrtc, target);
  const Compiled compiled = compile(nvrtc, source, target);
  return to_bytes(pack("cuda", compiled.info, compiled.code));
}

}  // namespace gputools::detail::cu

#endif
