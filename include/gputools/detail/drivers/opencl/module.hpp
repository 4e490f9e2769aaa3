#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_MODULE_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_MODULE_HPP

#include <gputools/backend/binary.hpp>
#include <gputools/backend/command.hpp>
#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/drivers/opencl/memory.hpp>
#include <gputools/detail/drivers/opencl/program.hpp>
#include <gputools/detail/drivers/opencl/stamped_program.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

class Function {
 public:
  Function(const Adapter& adapter, const clhpp::Program& program, const backend::KernelSignature& signature,
           StampedProgram* stamped)
      : name(signature.name),
        parameters(signature.parameters),
        runs_linker(is_pocl(adapter)),
        signature_(signature),
        stamped_program_(stamped) {
    constexpr const char* doing = "loading a kernel";
    cl_int status = CL_SUCCESS;
    cl_ulong local_bytes = 0;
    cl_ulong private_bytes = 0;
    kernel = clhpp::Kernel(program, signature.symbol.c_str(), &status);
    check(status, doing);
    check(kernel.getWorkGroupInfo(adapter.device, CL_KERNEL_WORK_GROUP_SIZE, &safe_group_size), doing);
    check(kernel.getWorkGroupInfo(adapter.device, CL_KERNEL_LOCAL_MEM_SIZE, &local_bytes), doing);
    check(kernel.getWorkGroupInfo(adapter.device, CL_KERNEL_PRIVATE_MEM_SIZE, &private_bytes), doing);
    const bool understated = adapter.understates_limits && safe_group_size == 256;
    limits_ = {understated ? adapter.info.limits.max_group_size : safe_group_size,
               static_cast<std::size_t>(local_bytes), static_cast<std::size_t>(private_bytes)};
  }

  [[nodiscard]] backend::KernelLimits limits() const noexcept { return limits_; }

  /// The same kernel of the StampedProgram; null if there is none.
  Function* stamped(const Adapter& adapter) {
    const std::lock_guard lock(mutex);
    if (StampedProgram* program = std::exchange(stamped_program_, nullptr);
        program != nullptr && program->get()() != nullptr) {
      stamped_ = std::make_unique<Function>(adapter, program->get(), signature_, nullptr);
    }
    return stamped_.get();
  }

  const std::string& name;
  const std::vector<backend::Parameter>& parameters;
  const bool runs_linker;  ///< Whether a launch may start a child process.
  const std::uint64_t serial = next_serial();
  std::size_t safe_group_size = 0;
  std::mutex mutex;  ///< A kernel holds its arguments, so it is locked from the first of them to the launch.
  clhpp::Kernel kernel;
  std::array<std::uint64_t, 32> held{};  ///< For its first arguments, the serial of the whole buffer that is set, or 0.

 private:
  const backend::KernelSignature& signature_;
  backend::KernelLimits limits_;
  StampedProgram* stamped_program_;  ///< Null once it has been asked.
  std::unique_ptr<Function> stamped_;
};

class Module {
 public:
  /// `code` is empty for a program built from source. `cache_form` is what the cache keeps instead, if anything.
  Module(const Adapter& adapter, clhpp::Program program, backend::ModuleInfo info, std::string code,
         std::string cache_form = {})
      : adapter_(&adapter),
        program_(std::move(program)),
        info_(std::move(info)),
        code_(std::move(code)),
        cache_form_(std::move(cache_form)) {
    if (has_nvidia_compiler(adapter)) stamped_ = std::make_unique<StampedProgram>(adapter, program_, info_.flags);
  }

  [[nodiscard]] const backend::ModuleInfo& info() const noexcept { return info_; }

  [[nodiscard]] std::string code() const { return code_.empty() ? code_of(*adapter_, program_) : code_; }

  [[nodiscard]] std::string code_to_cache() const { return cache_form_.empty() ? code() : cache_form_; }

  [[nodiscard]] Function function(const backend::KernelSignature& kernel) const {
    return {*adapter_, program_, kernel, stamped_.get()};
  }

 private:
  const Adapter* adapter_;
  clhpp::Program program_;
  backend::ModuleInfo info_;
  std::string code_;
  std::string cache_form_;
  std::unique_ptr<StampedProgram> stamped_;
};

}  // namespace gputools::detail::ocl

#endif

#endif
