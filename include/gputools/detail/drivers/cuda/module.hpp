#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_MODULE_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_MODULE_HPP

#include <gputools/backend/binary.hpp>
#include <gputools/backend/command.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/drivers/cuda/adapter.hpp>
#include <gputools/detail/drivers/cuda/handle.hpp>
#include <gputools/detail/drivers/cuda/memory.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/binary/ptx.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/on_exit.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail::cu {

inline CUfunc_st* find_function(CUmod_st* module, const std::string& symbol) {
  CUfunc_st* function = nullptr;
  check(api.module_function(&function, module, symbol.c_str()), "loading a kernel");
  return function;
}

class Function {
 public:
  Function(CUctx_st* context, CUmod_st* module, const backend::KernelSignature& kernel, const Adapter& adapter)
      : handle(find_function(module, kernel.symbol)),
        signature(kernel),
        starts_early(kernel.starts_early && api.launch_with != nullptr && adapter.driver_version >= 12030),
        context_(context),
        compute_units_(adapter.info.compute_units),
        limits_{attribute(function_max_threads), attribute(function_shared_bytes) + kernel.dynamic_local,
                attribute(function_local_bytes), attribute(function_registers)},
        most_dynamic_(std::max(adapter.info.limits.local_memory, limits_.local_bytes) - limits_.local_bytes +
                      kernel.dynamic_local),
        allowed_dynamic_(attribute(function_max_dynamic_shared)) {}

  [[nodiscard]] backend::KernelLimits limits() const noexcept { return limits_; }

  /// More than 48 KiB of shared memory must be asked for.
  void allow_shared(std::size_t bytes) {
    if (bytes <= allowed_dynamic_.load(std::memory_order_acquire)) return;
    check(api.function_set_attribute(handle, function_max_dynamic_shared, static_cast<int>(most_dynamic_)),
          "raising a kernel's shared memory");
    allowed_dynamic_.store(most_dynamic_, std::memory_order_release);
  }

  /// How many groups of this size, with this much dynamic shared memory, the device can run at the same time.
  [[nodiscard]] std::size_t resident_groups(std::size_t group_size, std::size_t shared_bytes) {
    if (api.launch_cooperative == nullptr || api.resident_groups == nullptr) {
      fail(ErrorCode::unsupported, {"cooperative: this driver has no cooperative launches"});
    }
    const Bound bound(context_);
    allow_shared(shared_bytes);
    int groups = 0;
    check(api.resident_groups(&groups, handle, static_cast<int>(group_size), shared_bytes), "asking about a kernel");
    return static_cast<std::size_t>(groups) * compute_units_;
  }

  CUfunc_st* const handle;
  const backend::KernelSignature& signature;
  const bool starts_early;  ///< Not before CUDA 12.3, whose graphs are the first that can hold such a launch.

 private:
  [[nodiscard]] std::size_t attribute(FunctionAttribute which) const {
    int value = 0;
    check(api.function_attribute(&value, which, handle), "asking about a kernel");
    return static_cast<std::size_t>(value);
  }

  CUctx_st* context_;
  std::size_t compute_units_;
  backend::KernelLimits limits_;
  std::size_t most_dynamic_;
  std::atomic<std::size_t> allowed_dynamic_;
};

/// The last number in `flags` that follows `name`, with or without a `=` or a space between.
inline std::optional<std::size_t> number_after(std::string_view name, std::string_view flags) {
  std::optional<std::size_t> number;
  for (std::size_t at = flags.find(name); at != std::string_view::npos; at = flags.find(name, at + 1)) {
    std::string_view rest = flags.substr(at + name.size());
    if (rest.starts_with('=') || rest.starts_with(' ')) rest.remove_prefix(1);
    if (!rest.empty() && is_decimal_digit(rest[0])) number = leading_number(rest);
  }
  return number;
}

/// The cubin that the driver makes of PTX. PTX holds neither a limit on registers nor the assembler's level of
/// optimisation, so those come from the stored flags. Terminated PTX reaches it at the caller's own address.
inline std::string compile_ptx(CUctx_st* context, const backend::Binary& binary) {
  std::string_view ptx = without_trailing_nuls(binary.code);
  std::string terminated;
  if (!binary.terminated && ptx.size() == binary.code.size()) ptx = terminated = ptx;
  std::string log(std::size_t{16} << 10, '\0');
  List<int> options{jit_error_log};
  List<void*> values{log.data()};
  const auto add_number = [&](JitOption option, std::size_t number) {
    options.push_back(option);
    values.push_back(reinterpret_cast<void*>(number));  // NOLINT(performance-no-int-to-ptr): as the driver takes it.
  };
  add_number(jit_error_log_size, log.size() - 1);
  const std::string_view flags = binary.info != nullptr ? std::string_view(binary.info->flags) : "";
  if (const auto registers = number_after("maxrregcount", flags)) add_number(jit_max_registers, *registers);
  if (const auto level = number_after("-O", flags)) add_number(jit_optimization_level, *level);
  const Bound bound(context);
  CUlinkState_st* link = nullptr;
  check(api.link_create(static_cast<unsigned>(options.size()), options.data(), values.data(), &link),
        "starting its PTX compiler");
  const OnExit destroy([link] { api.link_destroy(link); });
  void* cubin = nullptr;
  std::size_t size = 0;
  Result result =
      api.link_add(link, jit_input_ptx, const_cast<char*>(ptx.data()), ptx.size() + 1, "PTX", 0, nullptr, nullptr);
  if (result == success) result = api.link_complete(link, &cubin, &size);
  if (is_fatal(result) || result == out_of_memory) raise(result, "compiling PTX");
  if (result != success) {
    throw BuildError(concat({"from_binary: the driver refuses the PTX with ", result_text(result)}),
                     log.substr(0, log.find('\0')), ErrorCode::invalid_binary);
  }
  return {static_cast<const char*>(cubin), size};
}

/// Drivers before CUDA 12.4 cannot list a module's kernels, but a cubin has a section named after each.
inline std::vector<backend::KernelSignature> kernels_by_section(CUmod_st* module, std::string_view code) {
  constexpr std::string_view prefix = ".nv.info.";
  std::vector<backend::KernelSignature> kernels;
  for (std::size_t at = code.find(prefix); at != std::string_view::npos; at = code.find(prefix, at)) {
    at += prefix.size();
    const std::string symbol(code.substr(at, code.find('\0', at) - at));
    CUfunc_st* function = nullptr;
    if (std::none_of(kernels.begin(), kernels.end(), [&](const auto& kernel) { return kernel.symbol == symbol; }) &&
        api.module_function(&function, module, symbol.c_str()) == success) {
      kernels.push_back({.symbol = symbol, .parameters_known = false, .opencl_c = false});
    }
  }
  if (kernels.empty()) {
    fail(ErrorCode::unsupported, {"from_binary: this driver cannot list the kernels of a compressed fatbin. Install "
                                  "one for CUDA 12.4 or later, or build the fatbin with --no-compress"});
  }
  return kernels;
}

inline std::vector<backend::KernelSignature> kernels_by_driver(CUmod_st* module) {
  constexpr const char* doing = "listing a binary's kernels";
  unsigned count = 0;
  check(api.module_function_count(&count, module), doing);
  List<CUfunc_st*> functions(count);
  if (count != 0) check(api.module_functions(functions.data(), count, module), doing);
  std::vector<backend::KernelSignature> kernels;
  for (CUfunc_st* listed : functions) {
    const char* symbol = nullptr;
    check(api.function_name(&symbol, listed), doing);
    backend::KernelSignature kernel{.symbol = symbol, .opencl_c = false};
    CUfunc_st* function = find_function(module, kernel.symbol);
    for (;;) {
      std::size_t offset = 0;
      std::size_t size = 0;
      const Result result = api.function_parameter(function, kernel.parameters.size(), &offset, &size);
      if (result == invalid_value) break;  // There is no other way to count them.
      check(result, doing);
      kernel.parameters.push_back({.size = size});
    }
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

class Module {
 public:
  /// Loads a cubin or a fatbin.
  Module(CUctx_st* context, const Adapter& adapter, backend::ModuleInfo info, std::string code)
      : info_(std::move(info)), code_(std::move(code)), adapter_(&adapter) {
    *module_ = {context, "loading a binary", [&](CUmod_st** module) {
                  const Result result = api.module_load(module, code_.data());
                  if (result == success || result == out_of_memory || is_fatal(result)) return result;
                  fail_binary({"the binary", info_.target.empty() ? "" : " for ", info_.target, " does not load on \"",
                               adapter.info.name, "\" (sm_", adapter.capability.major, adapter.capability.minor,
                               "): ", result_text(result)});
                }};
  }

  /// For a binary that came without signatures.
  void discover_kernels() {
    const Bound bound(module_->context());
    const bool can_list = api.module_function_count != nullptr && api.module_functions != nullptr &&
                          api.function_name != nullptr && api.function_parameter != nullptr;
    info_.kernels = can_list ? kernels_by_driver(module_->get()) : kernels_by_section(module_->get(), code_);
    name_by_symbol(info_.kernels);
  }

  [[nodiscard]] const backend::ModuleInfo& info() const noexcept { return info_; }
  [[nodiscard]] const std::string& code() const noexcept { return code_; }

  [[nodiscard]] Function function(const backend::KernelSignature& kernel) const {
    const Bound bound(module_->context());
    return {module_->context(), module_->get(), kernel, *adapter_};
  }

  /// The variable with this qualified name, if there is one. Its symbol is sought among the strings in the code.
  [[nodiscard]] std::optional<backend::Variable<Memory>> variable(const std::string& name) const {
    if (api.module_variable == nullptr) fail(ErrorCode::unsupported, {"symbol: this driver cannot find variables"});
    const Bound bound(module_->context());
    std::string symbol = name;
    for (std::size_t at = 0; at != std::string::npos;) {
      backend::Variable<Memory> found{{{}, 0, module_}};
      if (qualified_name(symbol) == name) {
        const Result result = api.module_variable(&found.memory.pointer, &found.size, module_->get(), symbol.c_str());
        if (result == success) return found;
        // The second is what it says of a kernel's name.
        if (result != not_found && result != invalid_value) check(result, "finding a variable");
      }
      at = code_.find(std::string_view("\0_Z", 3), at);
      if (at != std::string::npos) symbol = &code_[++at];
    }
    return std::nullopt;
  }

 private:
  using Loaded = Handle<CUmod_st*, &Driver::module_unload>;

  backend::ModuleInfo info_;
  std::string code_;
  const Adapter* adapter_;
  std::shared_ptr<Loaded> module_ = std::make_shared<Loaded>();  // Shared with the memory of its variables.
};

}  // namespace gputools::detail::cu

#endif
