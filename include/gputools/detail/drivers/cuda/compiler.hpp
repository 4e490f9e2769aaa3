#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_COMPILER_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_COMPILER_HPP

// From a source in any language to a cubin or PTX. It needs NVRTC, and no driver.

#include <gputools/backend/binary.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/compiler.hpp>
#include <gputools/detail/drivers/cuda/nvrtc.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/binary/ptx.hpp>
#include <gputools/detail/support/on_exit.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail::cu {

struct Compiled {
  backend::ModuleInfo info;
  std::string code;
};

/// CUDA C++ and its flags, as NVRTC gets them.
struct Unit {
  std::string text;
  std::vector<std::string> flags;
  backend::ModuleInfo info;
  std::vector<std::string> headers{};  ///< Names and texts, in turn.
};

/// Gives NVRTC the headers in memory, and returns the source's text. NVRTC refuses a byte order mark or UTF-16, so if
/// a file has either, every file goes to it as clean text.
inline std::string add_headers(Unit& unit, const backend::Source& source, Includes& includes) {
  for (const auto& [name, text] : source.options.headers) {
    unit.headers.push_back(name);
    unit.headers.push_back(clean_source(text, name));
  }
  const IncludeScan scan(includes);
  const std::vector<ScannedFile>& files = scan.files;
  unit.info.cacheable = scan.complete;
  bool recoded = false;
  for (const ScannedFile& scanned : files) recoded = recoded || scanned.file.recoded;
  if (!recoded) return source.text;
  for (const ScannedFile& scanned : files) {
    unit.headers.push_back(scanned_name(scanned.file));
    unit.headers.push_back(concat({"#line 1 ", string_literal(scanned.file.name), '\n', scanned.text}));
  }
  return files[0].text;
}

inline Unit make_unit(const backend::Source& source) {
  const BuildOptions& options = source.options;
  Includes includes(source);
  Unit unit;
  if (options.language == Language::opencl_c) {
    Translation translation = translate_to_cuda(source, includes);
    unit = {std::move(translation.text),
            std::move(translation.flags),
            {.kernels = std::move(translation.kernels), .log = std::move(translation.warnings)}};
  } else {
    // What nvcc's own headers give to sources written for it.
    constexpr const char* as_nvcc =
        sizeof(long) == 8 ? "#define __NVCC__ 1\ntypedef unsigned int uint;\ntypedef unsigned long ulong;\n"
                          : "#define __NVCC__ 1\ntypedef unsigned int uint;\ntypedef unsigned long long ulong;\n";
    unit.text = concat({options.language == Language::native ? as_nvcc : "", define_lines(options), "#line 1 ",
                        string_literal(source.name), '\n', add_headers(unit, source, includes)});
    unit.flags = options.flags;
    unit.flags.emplace_back("-default-device");
    for (const auto& folder : options.include_dirs) unit.flags.push_back(concat({"-I", folder.string()}));
  }
  unit.info.dependencies = includes.dependencies();
  return unit;
}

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
  unit.info.target = target;
  unit.flags.push_back(concat({"-arch=", target}));
  std::vector<const char*> flags;
  flags.reserve(unit.flags.size());
  for (const std::string& flag : unit.flags) flags.push_back(flag.c_str());
  std::vector<const char*> header_texts;
  std::vector<const char*> header_names;
  for (std::size_t i = 0; i < unit.headers.size(); i += 2) {
    header_names.push_back(unit.headers[i].c_str());
    header_texts.push_back(unit.headers[i + 1].c_str());
  }

  // NVRTC looks for includes beside the name. Text from no file gets a folder that cannot exist, not the working one.
  const std::string name = concat({source.folder.empty() ? "/dev/null" : source.folder.c_str(), '/',
                                   std::filesystem::path(source.name).filename().string()});
  NvrtcProgram program = nullptr;
  nvrtc.check(nvrtc.create(&program, unit.text.c_str(), name.c_str(), static_cast<int>(header_names.size()),
                           header_texts.data(), header_names.data()));
  const OnExit destroy([&] { nvrtc.destroy(&program); });
  const auto fetch = [&](auto size_of, auto contents_of) {
    std::size_t size = 0;
    nvrtc.check(size_of(program, &size));
    std::string bytes(size, '\0');
    if (size != 0) nvrtc.check(contents_of(program, bytes.data()));
    return bytes;
  };

  const int result = nvrtc.compile(program, static_cast<int>(flags.size()), flags.data());
  unit.info.log += without_trailing_nuls(fetch(nvrtc.log_size, nvrtc.log_text));
  if (result != 0) {
    throw BuildError(concat({"cannot build ", source.name, " for ", target}),
                     unit.info.log.empty() ? nvrtc.error_string(result) : unit.info.log);
  }
  std::string ptx(without_trailing_nuls(fetch(nvrtc.ptx_size, nvrtc.ptx_text)));
  if (translated) {
    for (backend::KernelSignature& kernel : unit.info.kernels) kernel.starts_early = waits_first(ptx, kernel.symbol);
  } else {
    unit.info.kernels = ptx_kernels(ptx, false);
  }
  std::string code = target.starts_with("compute_") ? std::move(ptx) : fetch(nvrtc.cubin_size, nvrtc.cubin_bytes);
  if (code.empty())
    throw BuildError(concat({"NVRTC made no code of ", source.name, " with these flags"}), unit.info.log);
  return {std::move(unit.info), std::move(code)};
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
