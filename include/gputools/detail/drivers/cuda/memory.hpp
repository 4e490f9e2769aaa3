#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_MEMORY_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_MEMORY_HPP

#include <gputools/backend/command.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/drivers/cuda/handle.hpp>
#include <gputools/detail/drivers/cuda/textures.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace gputools::detail::cu {

struct Memory {
  Handle<Pointer, &Driver::memory_free> owned;  ///< Empty if it is borrowed.
  Pointer pointer = 0;
  std::shared_ptr<const void> module{};        ///< What holds it, if it is a program's variable.
  Handle<void*, &Driver::host_free> pinned{};  ///< Instead of `owned`, for host memory that kernels use in place.

  [[nodiscard]] std::byte* host_address() const noexcept { return static_cast<std::byte*>(pinned.get()); }
  [[nodiscard]] backend::Location location() const noexcept { return {0, pointer}; }
};

/// Checks that the driver knows all of `bytes` at `pointer`.
inline Memory borrow_memory(CUctx_st* context, Pointer pointer, std::size_t bytes) {
  const Bound bound(context);
  Pointer start = 0;
  std::size_t size = 0;
  Result result = api.pointer_attribute(&start, pointer_range_start, pointer);
  if (result == success) result = api.pointer_attribute(&size, pointer_range_size, pointer);
  if (result == invalid_value) {
    fail(ErrorCode::invalid_argument,
         {"borrow: expected a pointer to CUDA memory, got one that the driver does not know"});
  }
  check(result, "asking about a pointer");
  if (bytes > size - (pointer - start)) {
    fail(ErrorCode::out_of_range,
         {"borrow: ", bytes, " bytes at offset ", pointer - start, " do not fit in an allocation of ", size});
  }
  return {{}, pointer};
}

struct HostMemory {
  Handle<void*, &Driver::host_free> owned;

  [[nodiscard]] std::byte* data() const noexcept { return static_cast<std::byte*>(owned.get()); }
};

/// An array with the views that translated kernels use, or the plain memory of a buffer image.
class Image {
 public:
  Image(CUctx_st* context, const backend::ImageShape& shape) {
    if (shape.is_buffer) {
      buffer_.owned = {context, doing, api.memory_allocate, shape.bytes()};
      buffer_.pointer = buffer_.owned.get();
    } else {
      create_array(context, shape);
    }
    const auto narrow = [](std::size_t value) { return static_cast<std::int32_t>(value); };
    argument_ = {textures_[0].get(),
                 textures_[1].get(),
                 textures_[2].get(),
                 textures_[3].get(),
                 shape.is_buffer ? buffer_.pointer : surface_.get(),
                 narrow(shape.extent[0]),
                 narrow(shape.extent[1]),
                 narrow(shape.extent[2]),
                 narrow(shape.channels),
                 narrow(shape.channel_type()),
                 narrow(backend::size_of(shape.scalar))};
  }

  [[nodiscard]] CUarray_st* array() const noexcept { return array_.get(); }
  [[nodiscard]] const Memory& buffer() const noexcept { return buffer_; }
  [[nodiscard]] const abi::ImageArgument& argument() const noexcept { return argument_; }
  [[nodiscard]] Object texture(std::size_t sampler_bits) const { return sampled_->with_sampler(sampler_bits); }

 private:
  static constexpr const char* doing = "creating an image";

  /// A 1-D image is stored as one row, and the layers of an array as rows or planes.
  void create_array(CUctx_st* context, const backend::ImageShape& shape) {
    const ArrayDescriptor layout{shape.extent[0],         shape.extent[1], shape.dimensions == 3 ? shape.extent[2] : 0,
                                 format_of(shape.scalar), shape.channels,  array_surface};
    array_ = {context, doing, api.array_create, &layout};
    const ResourceDescriptor resource{0, array_.get(), {}, 0};
    surface_ = {context, doing, api.surface_create, &resource};
    const bool integers = !shape.normalized && !backend::is_floating(shape.scalar);
    sampled_ = std::make_unique<Textures>(context, resource, integers);
    for (std::size_t i = 0; i < textures_.size(); ++i) {
      const int mode = i % 2 == 0 ? address_clamp : address_border;
      const TextureDescriptor view{
          {mode, mode, mode}, i >= 2 && !integers ? filter_linear : 0, integers ? read_as_integer : 0, {}};
      textures_[i] = {context, doing, api.texture_create, &resource, &view, nullptr};
    }
  }

  static int format_of(backend::Scalar scalar) noexcept {
    if (backend::is_floating(scalar)) return scalar == backend::Scalar::f16 ? format_f16 : format_f32;
    return (backend::is_signed(scalar) ? format_i8 : format_u8) + static_cast<int>(backend::size_of(scalar) / 2);
  }

  Memory buffer_;
  Handle<CUarray_st*, &Driver::array_destroy> array_;
  Handle<Object, &Driver::surface_destroy> surface_;
  std::array<Handle<Object, &Driver::texture_destroy>, 4> textures_;
  std::unique_ptr<Textures> sampled_;
  abi::ImageArgument argument_{};
};

}  // namespace gputools::detail::cu

#endif
