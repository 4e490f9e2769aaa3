#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_TEXTURES_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_TEXTURES_HPP

#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/drivers/cuda/handle.hpp>

#include <array>
#include <cstddef>
#include <mutex>

namespace gputools::detail::cu {

/// The texture objects through which CUDA C++ reads one image: one for each sampler, made when it is first needed.
class Textures {
 public:
  Textures(CUctx_st* context, const ResourceDescriptor& resource, bool integers)
      : context_(context), resource_(resource), integers_(integers) {}

  /// `bits` are a sampler's, as abi.hpp gives them.
  Object with_sampler(std::size_t bits) {
    const std::lock_guard lock(mutex_);
    auto& texture = textures_.at(bits);
    if (texture.get() != 0) return texture.get();
    constexpr std::array modes{address_clamp, address_clamp, address_border, address_wrap, address_mirror};
    const int mode = modes.at((bits & 15) / abi::sampler_addressing_step);
    const unsigned coordinates = (bits & abi::sampler_normalized) != 0 ? normalized_coordinates : 0;
    const TextureDescriptor view{{mode, mode, mode},
                                 (bits & abi::sampler_linear) != 0 ? filter_linear : 0,
                                 coordinates | (integers_ ? read_as_integer : 0),
                                 {}};
    texture = {context_, "creating a texture object", api.texture_create, &resource_, &view, nullptr};
    return texture.get();
  }

 private:
  CUctx_st* context_;
  ResourceDescriptor resource_;
  bool integers_;
  std::mutex mutex_;
  std::array<Handle<Object, &Driver::texture_destroy>, 64> textures_;
};

}  // namespace gputools::detail::cu

#endif
