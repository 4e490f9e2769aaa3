#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_ABI_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_ABI_HPP

// How a launch passes arguments to a kernel translated from OpenCL C. Binaries of format version 1 are compiled
// against this, so it must not change.
//
//   value               its bytes, in OpenCL's layout
//   global or constant  an 8-byte pointer
//   local               a 4-byte offset into the dynamic shared memory, a multiple of the pointee's alignment and 16
//   image               an ImageArgument
//   sampler             4 bytes of sampler bits
//
// After its own parameters, every kernel takes one LaunchArgument.

#include <array>
#include <cstdint>
#include <string_view>

namespace gputools::detail::abi {

/// Put before a kernel's name where the name alone could clash with a built-in.
inline constexpr std::string_view kernel_prefix = "gputools_kernel_";

struct LaunchArgument {
  std::array<std::uint64_t, 3> global_offset;
  std::uint32_t dimensions;
  std::uint32_t unused;
};

/// The textures all take unnormalised coordinates. Those of an integer image read integers and never filter.
struct ImageArgument {
  std::uint64_t nearest_edge;
  std::uint64_t nearest_border;  ///< The border is zero in every channel.
  std::uint64_t linear_edge;
  std::uint64_t linear_border;
  std::uint64_t surface;  ///< For a buffer image, which has no textures, the address of its pixels.
  std::int32_t width;
  std::int32_t height;
  std::int32_t depth;          ///< 1 for a 2-D image.
  std::int32_t channels;       ///< 1, 2 or 4: `CLK_R`, `CLK_RG` or `CLK_RGBA`.
  std::int32_t channel_type;   ///< `CLK_SNORM_INT8` (0x10D0) to `CLK_FLOAT` (0x10DE).
  std::int32_t channel_bytes;  ///< 1, 2 or 4.
};

// Sampler bits, which are also the values of the `CLK_*` macros.
inline constexpr std::uint32_t sampler_normalized = 1;
inline constexpr std::uint32_t sampler_addressing_step = 2;  ///< Times none, edge, clamp, repeat, mirrored: 0 to 4.
inline constexpr std::uint32_t sampler_nearest = 0x10;
inline constexpr std::uint32_t sampler_linear = 0x20;

}  // namespace gputools::detail::abi

#endif
