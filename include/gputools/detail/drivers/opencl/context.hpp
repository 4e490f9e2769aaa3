#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_CONTEXT_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_CONTEXT_HPP

#include <gputools/backend/binary.hpp>
#include <gputools/detail/compiler/compiler.hpp>
#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/drivers/opencl/compiler.hpp>
#include <gputools/detail/drivers/opencl/memory.hpp>
#include <gputools/detail/drivers/opencl/module.hpp>
#include <gputools/detail/drivers/opencl/shared_memory.hpp>
#include <gputools/detail/drivers/opencl/signatures.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/runtime/binary/ptx.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// A context with one device.
class Context {
 public:
  explicit Context(const Adapter& adapter) : adapter_(adapter), shared_(adapter) {
    cl_int status = CL_SUCCESS;
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(query<cl_platform_id>(adapter.device, CL_DEVICE_PLATFORM)), 0};
    context_ = clhpp::Context(adapter.device, properties.data(), nullptr, nullptr, &status);
    check(status, "opening the device");
    chores_ = create_queue(0);
  }

  [[nodiscard]] const clhpp::Context& handle() const noexcept { return context_; }

  [[nodiscard]] clhpp::CommandQueue create_queue(cl_command_queue_properties properties) const {
    cl_int status = CL_SUCCESS;
    clhpp::CommandQueue queue(context_, adapter_.device, properties, &status);
    check(status, "creating a queue");
    return queue;
  }

  [[nodiscard]] std::string toolchain() const { return concat({"opencl ", adapter_.info.name, ' ', adapter_.driver}); }

  [[nodiscard]] Module build(const backend::Source& source) const {
    const BuildOptions& options = source.options;
    if (options.language == Language::cuda_cpp) {
      fail(ErrorCode::unsupported, {"CUDA C++ needs the CUDA back end, but \"", adapter_.info.name, "\" is on OpenCL"});
    }
    std::string flags;
    for (const std::string& flag : options.flags) append(flags, {flag, ' '});
    if (options.language == Language::opencl_c && flags.find("-cl-std=") == std::string::npos) {
      flags += "-cl-std=CL1.2 ";
    }
    // It declares the image functions only for OpenCL C 3.0.
    if (adapter_.is_pocl_7_or_later() && adapter_.info.max_image2d[0] != 0) flags += "-D__opencl_c_images=1 ";
    Includes includes(source);
    const std::string text = flatten_for_opencl(source, includes, adapter_.extensions);
    Built built = compile(adapter_, context_, text, flags + argument_info);
    // NVIDIA's driver writes bad PTX for the argument information of a kernel with no parameters.
    const bool undescribed =
        built.status != CL_SUCCESS && built.log.find("Parsing error near '}'") != std::string::npos;
    if (undescribed) built = compile(adapter_, context_, text, flags);
    built.log = restore_places(built.log, text);
    if (built.status != CL_SUCCESS) {
      throw BuildError(concat({"cannot build ", source.name, " for ", adapter_.info.name}),
                       built.log.empty() ? status_text(built.status) : built.log);
    }
    backend::ModuleInfo info{adapter_.info.name, read_kernels(adapter_, built.program), built.log,
                             includes.dependencies()};
    if (undescribed) describe_apart(text, flags, built.program, info.kernels);
    resolve_types(adapter_, context_, text, flags, info.kernels);
    return {adapter_, std::move(built.program), std::move(info), {}};
  }

  [[nodiscard]] Module load(const backend::Binary& binary) const {
    std::string code(binary.code);  // Terminated, because NVIDIA's driver reads its PTX as a C string.
    Built built = load_code(code);
    if (built.status == CL_OUT_OF_HOST_MEMORY || built.status == nvidia_fault) raise(built.status, "loading a binary");
    if (built.status != CL_SUCCESS) {
      throw BuildError(concat({"from_binary: the binary", binary.info != nullptr ? " for " : "",
                               binary.info != nullptr ? binary.info->target.c_str() : "", " does not load on \"",
                               adapter_.info.name, "\": ", status_text(built.status)}),
                       built.log, ErrorCode::invalid_binary);
    }
    if (binary.info != nullptr) return {adapter_, std::move(built.program), *binary.info, std::move(code)};
    backend::ModuleInfo info{adapter_.info.name, read_kernels(adapter_, built.program)};
    // NVIDIA's driver says nothing of a binary's parameters, and crashes on a number in a pointer's place.
    if (format_of(code) == BinaryFormat::opencl_ptx) take_parameters(info.kernels, ptx_kernels(code, true));
    return {adapter_, std::move(built.program), std::move(info), std::move(code)};
  }

  [[nodiscard]] Memory allocate(std::size_t bytes) const {
    if (auto memory = shared_.allocate(context_, bytes)) return std::move(*memory);
    cl_int status = CL_SUCCESS;
    clhpp::Buffer buffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
    // A GPU's driver finds the memory only at first use, too late to report a shortage.
    if (status == CL_SUCCESS && bytes >= (std::size_t{16} << 20) && !adapter_.info.shares_host_memory) {
      const cl_uint zero = 0;
      status = chores_.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof zero, &zero);
      if (status == CL_SUCCESS) status = chores_.finish();
    }
    check(as_shortage(status), "allocating memory");
    return Memory(std::move(buffer));
  }

  [[nodiscard]] HostMemory allocate_host(std::size_t bytes) const { return {context_, chores_, bytes}; }

  [[nodiscard]] Image create_image(const backend::ImageShape& shape) const {
    const cl_image_format format{std::array<cl_uint, 3>{CL_R, CL_RG, CL_RGBA}[shape.channels / 2],
                                 shape.channel_type()};
    cl_image_desc layout{};
    layout.image_type = shape.dimensions == 2 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
    layout.image_width = shape.extent[0];
    layout.image_height = shape.extent[1];
    layout.image_depth = shape.extent[2];
    cl_int status = CL_SUCCESS;
    Image image(api.clCreateImage(context_(), CL_MEM_READ_WRITE, &format, &layout, nullptr, &status), false);
    if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED || status == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        status == CL_INVALID_OPERATION /* PoCL */) {
      fail(ErrorCode::unsupported,
           {"create_image: \"", adapter_.info.name, "\" has no images with ", shape.channels,
            shape.normalized ? " normalized " : " ", backend::name_of(shape.scalar), " channels"});
    }
    check(as_shortage(status), "creating an image");
    return image;
  }

  /// The sampler with these `CLK_*` bits, which is kept.
  cl_sampler sampler(std::uint32_t bits) {
    const std::lock_guard lock(samplers_mutex_);
    clhpp::Sampler& kept = samplers_[bits];
    if (kept() != nullptr) return kept();
    cl_int status = CL_SUCCESS;
    kept = clhpp::Sampler(context_, bits & abi::sampler_normalized,
                          CL_ADDRESS_NONE + (bits & 15) / abi::sampler_addressing_step,
                          (bits & abi::sampler_linear) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    check(status, "creating a sampler");
    return kept();
  }

 private:
  static constexpr const char* argument_info = "-cl-kernel-arg-info";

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

  [[nodiscard]] Built load_code(const std::string& code) const {
    cl_device_id device = adapter_.device();
    const auto* bytes = reinterpret_cast<const unsigned char*>(code.data());
    const std::size_t size = code.size();
    cl_int status = CL_SUCCESS;
    clhpp::Program program(api.clCreateProgramWithBinary(context_(), 1, &device, &size, &bytes, nullptr, &status));
    return status == CL_SUCCESS ? build_program(adapter_, std::move(program), {}) : Built{{}, status};
  }

  static void take_parameters(std::vector<backend::KernelSignature>& kernels,
                              const std::vector<backend::KernelSignature>& described) {
    for (backend::KernelSignature& kernel : kernels) {
      for (const backend::KernelSignature& other : described) {
        if (other.symbol == kernel.symbol && other.parameters.size() == kernel.parameters.size()) {
          kernel.parameters = other.parameters;
        }
      }
    }
  }

  const Adapter& adapter_;
  SharedAllocator shared_;
  clhpp::Context context_;
  clhpp::CommandQueue chores_;  ///< For mapping and allocating, which must not wait for any run.
  std::mutex samplers_mutex_;
  std::array<clhpp::Sampler, 64> samplers_;
};

}  // namespace gputools::detail::ocl

#endif

#endif
