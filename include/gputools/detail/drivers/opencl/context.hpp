#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_CONTEXT_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_CONTEXT_HPP

#include <gputools/backend/binary.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/drivers/opencl/compiler.hpp>
#include <gputools/detail/drivers/opencl/memory.hpp>
#include <gputools/detail/drivers/opencl/module.hpp>
#include <gputools/detail/drivers/opencl/shared_memory.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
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

  [[nodiscard]] const Adapter& adapter() const noexcept { return adapter_; }

  [[nodiscard]] clhpp::CommandQueue create_queue(cl_command_queue_properties properties) const {
    cl_int status = CL_SUCCESS;
    clhpp::CommandQueue queue(context_, adapter_.device, properties, &status);
    check(status, "creating a queue");
    return queue;
  }

  [[nodiscard]] std::string toolchain() const { return toolchain_of(adapter_); }
  [[nodiscard]] Module build(const backend::Source& source) const { return Compiler(adapter_, context_).build(source); }
  [[nodiscard]] checks::Checked with_checks(const backend::Source& source) const {
    return checks::add_checks(source, check_target(adapter_, source.options));
  }
  [[nodiscard]] Module load(const backend::Binary& binary) const { return Compiler(adapter_, context_).load(binary); }

  [[nodiscard]] Memory allocate(std::size_t bytes) const {
    if (auto memory = shared_.allocate(context_, bytes)) return std::move(*memory);
    cl_int status = CL_SUCCESS;
    clhpp::Buffer buffer(context_, memory_flags(), bytes, nullptr, &status);
    // A GPU's driver finds the memory only at first use, too late to report a shortage.
    if (status == CL_SUCCESS && bytes >= (std::size_t{16} << 20) && !adapter_.info.shares_host_memory) {
      const cl_uint zero = 0;
      status = chores_.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof zero, &zero);
      if (status == CL_SUCCESS) status = chores_.finish();
    }
    check(as_shortage(status), "allocating memory");
    return {std::move(buffer), bytes};
  }

  /// Only AMD's driver tells.
  [[nodiscard]] std::optional<std::size_t> free_memory() const {
    constexpr cl_uint amd_free_kibibytes = 0x4039;
    std::vector<std::size_t> sizes;
    if (!adapter_.has("cl_amd_device_attribute_query") ||
        adapter_.device.getInfo(amd_free_kibibytes, &sizes) != CL_SUCCESS || sizes.empty()) {
      return std::nullopt;
    }
    return sizes[0] << 10;
  }

  [[nodiscard]] Memory allocate_visible(std::size_t bytes) const {
    auto memory = allocate_on_nvidia_host(adapter_, context_, chores_, bytes);
    return memory ? std::move(*memory) : allocate(bytes);
  }

  [[nodiscard]] HostMemory allocate_host(std::size_t bytes) const {
    cl_int status = CL_SUCCESS;
    clhpp::Buffer buffer(context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status);
    check(as_shortage(status), "pinning host memory");
    return {std::move(buffer), chores_, bytes};
  }

  [[nodiscard]] Image create_image(const backend::ImageShape& shape) const {
    // NVIDIA's driver makes such an image, but refuses any copy that goes past its first layer.
    if (shape.kind() == backend::ParameterKind::image1d_array && adapter_.info.vendor == Vendor::nvidia) {
      fail(ErrorCode::unsupported,
           {"create_image: NVIDIA's OpenCL cannot copy 1-D image arrays; use the CUDA back end"});
    }
    const cl_image_format format{std::array<cl_uint, 3>{CL_R, CL_RG, CL_RGBA}[shape.channels / 2],
                                 shape.channel_type()};
    cl_image_desc layout{};
    layout.image_type = image_type_of(shape.kind());
    layout.image_width = shape.extent[0];
    const unsigned axes = shape.dimensions - (shape.is_array ? 1 : 0);
    layout.image_height = axes >= 2 ? shape.extent[1] : 0;
    layout.image_depth = axes == 3 ? shape.extent[2] : 0;
    layout.image_array_size = shape.is_array ? shape.extent[axes] : 0;
    cl_int status = CL_SUCCESS;
    clhpp::Buffer pixels;  // The image keeps it alive.
    if (shape.is_buffer) pixels = clhpp::Buffer(context_, memory_flags(), shape.bytes(), nullptr, &status);
    check(as_shortage(status), "creating an image");
    layout.buffer = pixels();
    Image image(api.clCreateImage(context_(), shape.is_buffer ? 0 : memory_flags(), &format, &layout, nullptr, &status),
                false);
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
  /// Unless it is asked for host memory, PoCL allocates at first use, and aborts if the host is full by then.
  [[nodiscard]] cl_mem_flags memory_flags() const noexcept {
    return adapter_.info.is_gpu || !adapter_.info.shares_host_memory ? CL_MEM_READ_WRITE
                                                                     : CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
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
