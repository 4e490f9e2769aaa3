#ifndef GPUTOOLS_BACKEND_SIGNATURE_HPP
#define GPUTOOLS_BACKEND_SIGNATURE_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

/// What the library and a back end say to each other.
namespace gputools::backend {

/// The type of a number, or of a vector's lanes. The values are stored by `Program::binary()`.
enum class Scalar : std::uint8_t {
  none,  ///< Not a number: a struct, a union or `void`.
  i8,    ///< `char`
  u8,    ///< `uchar`
  i16,   ///< `short`
  u16,   ///< `ushort`
  i32,   ///< `int`
  u32,   ///< `uint`
  i64,   ///< `long`
  u64,   ///< `ulong`
  f16,   ///< `half`
  f32,   ///< `float`
  f64,   ///< `double`
};

/// Whether `scalar` is a floating-point type.
constexpr bool is_floating(Scalar scalar) noexcept { return scalar >= Scalar::f16; }

/// Whether `scalar` is a signed integer type.
constexpr bool is_signed(Scalar scalar) noexcept {
  return scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 || scalar == Scalar::i64;
}

/// The size of `scalar` in bytes; 0 for `none`.
constexpr std::size_t size_of(Scalar scalar) noexcept {
  return static_cast<std::size_t>("\0\1\1\2\2\4\4\10\10\2\4\10"[static_cast<std::size_t>(scalar)]);
}

/// OpenCL C's name for `scalar`; empty for `none`.
constexpr const char* name_of(Scalar scalar) noexcept {
  constexpr std::array<const char*, 12> names{"",     "char", "uchar", "short", "ushort", "int",
                                              "uint", "long", "ulong", "half",  "float",  "double"};
  return names[static_cast<std::size_t>(scalar)];
}

/// What a kernel parameter takes. The values are stored by `Program::binary()`.
enum class ParameterKind : std::uint8_t {
  opaque,          ///< Anything of the right size, as in CUDA C++. `scalar` and `pointer` may tell more.
  value,           ///< A number, a vector or a struct.
  buffer,          ///< A `global` or `constant` pointer.
  local,           ///< A `local` pointer.
  image2d,         ///< An `image2d_t`.
  image3d,         ///< An `image3d_t`.
  sampler,         ///< A `sampler_t`.
  image1d,         ///< An `image1d_t`.
  image1d_buffer,  ///< An `image1d_buffer_t`.
  image1d_array,   ///< An `image1d_array_t`.
  image2d_array,   ///< An `image2d_array_t`.
};

/// Whether `kind` is one of the images.
constexpr bool is_image(ParameterKind kind) noexcept {
  return kind >= ParameterKind::image2d && kind != ParameterKind::sampler;
}

/// A number, a vector or an array of numbers in a struct.
struct Field {
  std::string name{};            ///< Such as `corners[1].x`.
  std::size_t offset = 0;        ///< In bytes, from the start of the outermost struct.
  Scalar scalar = Scalar::none;  ///< The type of its numbers.
  std::size_t count = 1;         ///< How many they are.
};

/// One parameter of a kernel. For a pointer, `scalar`, `lanes`, `size` and `alignment` describe what it points to.
struct Parameter {
  std::string name{};                          ///< Its name, if known.
  std::string type{};                          ///< Its type for messages, such as `global const uint*`.
  ParameterKind kind = ParameterKind::opaque;  ///< What it takes.
  Scalar scalar = Scalar::none;                ///< The number type, with typedefs resolved.
  std::uint8_t lanes = 1;                      ///< A vector's length; otherwise 1.
  bool read_only = false;                      ///< `const`, `constant` or `read_only`.
  std::size_t size = 0;                        ///< In bytes; 0 if unknown.
  std::size_t alignment = 1;                   ///< In bytes.
  bool pointer = false;  ///< Whether an `opaque` one is known to be a pointer. Its `size` is then the pointer's own.
  std::vector<Field> fields{};  ///< A struct's first numbers, if they are known. Those in a union are left out.
};

/// What a kernel is called and what it takes.
struct KernelSignature {
  std::string name{};                           ///< The name in the source.
  std::string symbol{};                         ///< The name in the binary.
  std::vector<Parameter> parameters{};          ///< In order.
  std::array<std::size_t, 3> required_group{};  ///< `reqd_work_group_size`, or zeros.
  bool parameters_known = true;                 ///< False if the driver cannot even count them.
  bool opencl_c = true;                         ///< Whether it sees a global offset.
  bool starts_early = false;                    ///< Whether its code waits for the kernel queued before it.
  std::size_t dynamic_local = 0;  ///< The bytes of its own `local` variables that each launch must ask for.
};

}  // namespace gputools::backend

#endif
