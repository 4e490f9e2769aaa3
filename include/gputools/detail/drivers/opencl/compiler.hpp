#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_COMPILER_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_COMPILER_HPP

// From a source or a binary to a module, through the driver's own compiler.

#include <gputools/backend/binary.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/compiler.hpp>
#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/drivers/opencl/module.hpp>
#include <gputools/detail/drivers/opencl/program.hpp>
#include <gputools/detail/drivers/opencl/signatures.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/binary/ptx.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/settings.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// All that the driver's code depends on, apart from the source and its options.
inline std::string toolchain_of(const Adapter& adapter) {
  std::string text = concat({"opencl ", adapter.info.name, ' ', adapter.driver});
  for (const char* variable : {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"}) {
    append(text, {'\n', environment(variable).value_or("")});
  }
  return text;
}

inline checks::Target check_target(const Adapter& adapter, const BuildOptions& options) {
  const OpenClDriver driver{has_nvidia_compiler(adapter), adapter.extensions, language_version(options)};
  const std::string version = query_text(adapter.device, CL_DEVICE_VERSION);  // Such as "OpenCL 3.0 CUDA".
  return {
      concat({adapter.extensions, ' ', supplied_extensions(driver), driver.version >= 300 ? adapter.features() : ""}),
      version.size() < 10 ? 0 : (version[7] - '0') * 100 + (version[9] - '0') * 10, driver.is_nvidia};
}

/// Makes modules for one device.
class Compiler {
 public:
  Compiler(const Adapter& adapter, const clhpp::Context& context) : adapter_(adapter), context_(context) {}

  [[nodiscard]] Module build(const backend::Source& source) const {
    if (source.options.language == Language::cuda_cpp) {
      fail(ErrorCode::unsupported, {"CUDA C++ needs the CUDA back end, but \"", adapter_.info.name, "\" is on OpenCL"});
    }
    Includes includes(source);
    std::string text = flatten_for_opencl(source, includes, adapter_.extensions, has_nvidia_compiler(adapter_));
    backend::ModuleInfo info{
        .target = adapter_.info.name, .dependencies = includes.dependencies(), .flags = flags_for(source, text)};
    clhpp::Program program = build_text(source, text, info);
    const List<TypeAlias> handles = resolve_types(adapter_, context_, text, info.flags, info.kernels);
    if (!handles.empty()) {
      // PoCL knows a sampler or an image by the name of its type, and crashes on one under any other.
      text = without_aliases(text, handles);
      program = build_text(source, text, info);
      resolve_types(adapter_, context_, text, info.flags, info.kernels);
    }
    if (source.options.language == Language::opencl_c) add_fields(source, adapter_.extensions, info.kernels);
    return {adapter_, std::move(program), std::move(info), {}, caches_text() ? text_marker + text : ""};
  }

  [[nodiscard]] Module load(const backend::Binary& binary) const {
    std::string code(binary.code);  // Terminated, because NVIDIA's driver reads its PTX as a C string.
    const backend::ModuleInfo* stored = binary.info;
    const std::string flags = stored != nullptr ? stored->flags : "";
    const bool is_text = stored != nullptr && code.starts_with(text_marker);
    Built built =
        is_text ? compile(adapter_, context_, code.substr(std::string_view(text_marker).size()), flags + argument_info)
                : load_code(adapter_, context_(), code, flags);
    if (built.status == CL_OUT_OF_HOST_MEMORY || built.status == nvidia_fault) raise(built.status, "loading a binary");
    if (built.status != CL_SUCCESS) {
      throw BuildError(concat({"from_binary: the binary", stored != nullptr ? " for " + stored->target : "",
                               " does not load on \"", adapter_.info.name, "\": ", status_text(built.status)}),
                       built.log, ErrorCode::invalid_binary);
    }
    if (stored != nullptr) return {adapter_, std::move(built.program), *stored, is_text ? "" : std::move(code)};
    backend::ModuleInfo info{adapter_.info.name, read_kernels(adapter_, built.program)};
    // NVIDIA's driver says nothing of a binary's parameters, and crashes on a number in a pointer's place.
    if (format_of(code) == BinaryFormat::opencl_ptx) take_parameters(info.kernels, ptx_kernels(code, true));
    return {adapter_, std::move(built.program), std::move(info), std::move(code)};
  }

 private:
  static constexpr const char* argument_info = "-cl-kernel-arg-info";
  static constexpr const char* text_marker = "gputools text\n";

  /// Asked for a binary, PoCL compiles every kernel, which can take many times as long as the build. So the cache keeps
  /// the text instead, whose code PoCL then finds in its own cache, unless that is off.
  [[nodiscard]] bool caches_text() const { return is_pocl(adapter_) && environment("POCL_KERNEL_CACHE") != "0"; }

  /// Each flag has a space after it.
  [[nodiscard]] std::string flags_for(const backend::Source& source, std::string_view text) const {
    std::string flags;
    for (const std::string& flag : source.options.flags) append(flags, {flag, ' '});
    if (source.options.language == Language::opencl_c && flags.find("-cl-std=") == std::string::npos) {
      flags += "-cl-std=CL1.2 ";
    }
    // Inline PTX may pass its carry flag from one small function to the next, which works only if they are inlined.
    if (source.quick && text.find(".cc.") == std::string_view::npos) flags += "-cl-opt-disable ";
    // It declares the image functions only for OpenCL C 3.0.
    if (adapter_.is_pocl_7_or_later() && adapter_.info.max_image2d[0] != 0) flags += "-D__opencl_c_images=1 ";
    return flags;
  }

  /// Builds with `info.flags`, and fills `info.log` and `info.kernels`. Throws BuildError.
  clhpp::Program build_text(const backend::Source& source, const std::string& text, backend::ModuleInfo& info) const {
    Built built = compile(adapter_, context_, text, info.flags + argument_info);
    // NVIDIA's driver writes bad PTX for the argument information of a kernel with no parameters.
    const bool undescribed =
        built.status != CL_SUCCESS && built.log.find("Parsing error near '}'") != std::string::npos;
    if (undescribed) built = compile(adapter_, context_, text, info.flags);
    info.log = restore_places(built.log, text);
    if (built.status != CL_SUCCESS) {
      throw_with_hint(
          {concat({"cannot build ", source.name, " for ", adapter_.info.name}),
           info.log.empty() ? concat({status_text(built.status), " with the flags ", info.flags}) : info.log},
          source, false);
    }
    info.kernels = read_kernels(adapter_, built.program);
    if (undescribed) describe_apart(text, info.flags, built.program, info.kernels);
    return std::move(built.program);
  }

  /// Takes the parameters from a build in which every kernel has some, or failing that from the PTX.
  void describe_apart(const std::string& text, const std::string& flags, const clhpp::Program& program,
                      std::vector<backend::KernelSignature>& kernels) const {
    std::string padding;  // Not variadic macros, which that driver refuses.
    for (const backend::KernelSignature& kernel : kernels) {
      if (kernel.parameters.empty())
        append(padding, {"#define ", kernel.symbol, "(gputools_void) ", kernel.symbol, "(int gputools_unused)\n"});
    }
    Built padded = compile(adapter_, context_, padding + text, flags + argument_info);
    if (padded.status != CL_SUCCESS) return take_parameters(kernels, ptx_kernels(code_of(adapter_, program), true));
    take_parameters(kernels, read_kernels(adapter_, padded.program));
  }

  static void take_parameters(std::vector<backend::KernelSignature>& kernels,
                              std::vector<backend::KernelSignature> described) {
    for (backend::KernelSignature& kernel : kernels) {
      for (backend::KernelSignature& other : described) {
        if (other.symbol == kernel.symbol && other.parameters.size() == kernel.parameters.size()) {
          kernel.parameters.swap(other.parameters);
        }
      }
    }
  }

  const Adapter& adapter_;
  const clhpp::Context& context_;
};

}  // namespace gputools::detail::ocl

#endif

#endif
