#ifndef GPUTOOLS_BACKEND_COMMAND_HPP
#define GPUTOOLS_BACKEND_COMMAND_HPP

#include <gputools/backend/signature.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace gputools::backend {

/// A checked argument, already in its parameter's type.
struct Argument {
  ParameterKind kind = ParameterKind::value;  ///< Never `opaque`.
  /// The bytes of a value or of a sampler's `CLK_*` bits, the back end's `Memory` (null for a null pointer) or its
  /// `Image`.
  const void* data = nullptr;
  std::size_t size = 0;  ///< The bytes in a value, a buffer's range or a local buffer.
  /// Where a range starts in its `Memory`, or a local buffer in the group's local memory. For an image that is to be a
  /// texture object of CUDA C++, the bits of its sampler, which are never 0.
  std::size_t offset = 0;
};

/// A checked launch with at least one work item.
struct Launch {
  std::array<std::size_t, 3> groups{1, 1, 1};      ///< Groups on each axis.
  std::array<std::size_t, 3> group_size{1, 1, 1};  ///< Work items of a group on each axis.
  std::array<std::size_t, 3> global_offset{};      ///< The first global id.
  unsigned dimensions = 1;                         ///< How many axes the caller gave.
  std::size_t local_bytes = 0;                     ///< Local memory beyond the kernel's own variables.
  std::span<const Argument> arguments{};           ///< Valid during the call alone.
  bool cooperative = false;                        ///< Whether all groups must run at the same time.
};

/// What one compiled kernel allows.
struct KernelLimits {
  std::size_t max_group_size = 0;          ///< Work items in a group.
  std::size_t local_bytes = 0;             ///< Local memory that its own variables take.
  std::size_t private_bytes = 0;           ///< Private memory of a work item, beyond its registers.
  std::optional<std::size_t> registers{};  ///< Of a work item, if the driver tells.
};

/// A variable of a program, in a back end's `Memory`, which keeps it valid for as long as that lives.
template <class Memory>
struct Variable {
  Memory memory;         ///< Where it lies.
  std::size_t size = 0;  ///< In bytes.
};

/// Where memory lies. Ranges can overlap only within one space.
struct Location {
  std::uintptr_t space = 0;   ///< Any value that is unique to an address space.
  std::uint64_t address = 0;  ///< In bytes.
};

/// Where a box lies in some memory, in bytes.
struct BoxEnd {
  std::size_t offset = 0;       ///< Its first byte.
  std::size_t row_pitch = 0;    ///< From one row to the next.
  std::size_t plane_pitch = 0;  ///< From one plane to the next: a whole number of rows.

  /// The first byte of a row.
  [[nodiscard]] constexpr std::size_t at(std::size_t row, std::size_t plane) const noexcept {
    return offset + row * row_pitch + plane * plane_pitch;
  }
};

/// A checked copy between two boxes that are not empty and share no byte.
struct BoxCopy {
  BoxEnd from{};                        ///< The source.
  BoxEnd to{};                          ///< The destination.
  std::array<std::size_t, 3> extent{};  ///< Bytes in a row, rows in a plane, and planes.

  /// The bytes in the box.
  [[nodiscard]] constexpr std::size_t bytes() const noexcept { return extent[0] * extent[1] * extent[2]; }
};

/// The size and pixel type of an image.
struct ImageShape {
  std::array<std::size_t, 3> extent{1, 1, 1};  ///< Pixels on each axis.
  unsigned dimensions = 2;                     ///< 1, 2 or 3.
  Scalar scalar = Scalar::f32;                 ///< How a channel is stored.
  unsigned channels = 1;                       ///< 1, 2 or 4.
  bool normalized = false;                     ///< Whether kernels see the integers as floats.
  bool is_array = false;                       ///< Whether the last axis counts layers.
  bool is_buffer = false;                      ///< Whether it is an `image1d_buffer_t`.

  /// The kind of parameter that takes it.
  [[nodiscard]] constexpr ParameterKind kind() const noexcept {
    if (dimensions == 1) return is_buffer ? ParameterKind::image1d_buffer : ParameterKind::image1d;
    if (dimensions == 2) return is_array ? ParameterKind::image1d_array : ParameterKind::image2d;
    return is_array ? ParameterKind::image2d_array : ParameterKind::image3d;
  }

  /// The bytes in a row of pixels.
  [[nodiscard]] constexpr std::size_t row_bytes() const noexcept { return extent[0] * channels * size_of(scalar); }

  /// The bytes in all pixels.
  [[nodiscard]] constexpr std::size_t bytes() const noexcept { return row_bytes() * extent[1] * extent[2]; }

  /// OpenCL's code for the channel type, from `CL_SNORM_INT8` to `CL_FLOAT`.
  [[nodiscard]] constexpr std::uint32_t channel_type() const noexcept {
    if (is_floating(scalar)) return scalar == Scalar::f16 ? 0x10DD : 0x10DE;
    const auto width = static_cast<std::uint32_t>(size_of(scalar) / 2);
    if (normalized) return (is_signed(scalar) ? 0x10D0 : 0x10D2) + width;
    return (is_signed(scalar) ? 0x10D7 : 0x10DA) + width;
  }
};

/// When a device did some work, on the host's clock.
struct Interval {
  std::chrono::steady_clock::time_point start{};  ///< Left at zero if it is where the work before it ended.
  std::chrono::steady_clock::time_point end{};    ///< Left at zero if the device did nothing.
};

}  // namespace gputools::backend

#endif
