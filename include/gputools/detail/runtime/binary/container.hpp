#ifndef GPUTOOLS_DETAIL_RUNTIME_BINARY_CONTAINER_HPP
#define GPUTOOLS_DETAIL_RUNTIME_BINARY_CONTAINER_HPP

// The format of `Program::binary()`, which docs/cache.md lays out. Every later release must open every version.

#include <gputools/backend/binary.hpp>
#include <gputools/detail/runtime/binary/bytes.hpp>
#include <gputools/detail/support/hash.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail {

inline constexpr std::string_view container_magic = "GPUTOOLS";
inline constexpr std::uint64_t container_version = 2;
inline constexpr std::uint64_t opencl_c_flag = 1;
inline constexpr std::uint64_t starts_early_flag = 2;
inline constexpr std::uint64_t read_only_flag = 1;
inline constexpr std::uint64_t pointer_flag = 2;
inline constexpr std::uint64_t fields_flag = 4;

/// An opened container, which refers to its bytes.
struct Container {
  std::string_view backend_name;
  backend::ModuleInfo info;
  std::string_view code;  ///< A NUL follows it.

  [[nodiscard]] backend::Binary binary() const noexcept { return {code, true, &info}; }
};

/// Ends `out` with the checksum of all that it holds.
inline std::string seal(ByteWriter& out) {
  out.number(checksum(out.bytes()));
  return std::move(out.bytes());
}

inline bool is_sealed(std::string_view bytes) {
  return bytes.size() >= 8 &&
         ByteReader(bytes, "binary").seek(bytes.size() - 8).number() == checksum(bytes.substr(0, bytes.size() - 8));
}

inline void pack_fields(ByteWriter& out, const std::vector<backend::Field>& fields) {
  out.number(fields.size());
  for (const backend::Field& field : fields) {
    out.text(field.name);
    out.number(field.offset);
    out.number(static_cast<std::uint64_t>(field.scalar));
    out.number(field.count);
  }
}

inline std::string pack(std::string_view backend_name, const backend::ModuleInfo& info, std::string_view code) {
  if (code.empty()) fail(ErrorCode::unsupported, {"binary: the driver gives no binary for ", info.target});
  ByteWriter out(container_magic);
  out.number(container_version);
  out.text(backend_name);
  out.text(info.target);
  out.text(info.log);
  out.text(info.flags);
  out.number(info.kernels.size());
  for (const backend::KernelSignature& kernel : info.kernels) {
    out.text(kernel.name);
    out.text(kernel.symbol);
    for (const std::size_t size : kernel.required_group) out.number(size);
    out.number(kernel.parameters_known ? 1 : 0);
    out.number((kernel.opencl_c ? opencl_c_flag : 0) | (kernel.starts_early ? starts_early_flag : 0));
    out.number(kernel.dynamic_local);
    out.number(kernel.parameters.size());
    for (const backend::Parameter& parameter : kernel.parameters) {
      out.text(parameter.name);
      out.text(parameter.type);
      out.number(static_cast<std::uint64_t>(parameter.kind));
      out.number(static_cast<std::uint64_t>(parameter.scalar));
      out.number(parameter.lanes);
      out.number((parameter.read_only ? read_only_flag : 0) | (parameter.pointer ? pointer_flag : 0) |
                 (parameter.fields.empty() ? 0 : fields_flag));
      out.number(parameter.size);
      out.number(parameter.alignment);
      if (!parameter.fields.empty()) pack_fields(out, parameter.fields);
    }
  }
  out.text(code);
  out.bytes() += '\0';
  return seal(out);
}

inline backend::Parameter unpack_parameter(ByteReader& in) {
  backend::Parameter parameter;
  parameter.name = in.text();
  parameter.type = in.text();
  parameter.kind = static_cast<backend::ParameterKind>(in.number());
  parameter.scalar = static_cast<backend::Scalar>(in.number());
  parameter.lanes = static_cast<std::uint8_t>(in.number());
  const std::uint64_t flags = in.number();
  parameter.read_only = (flags & read_only_flag) != 0;
  parameter.pointer = (flags & pointer_flag) != 0;
  parameter.size = in.number();
  parameter.alignment = in.number();
  for (std::uint64_t left = (flags & fields_flag) != 0 ? in.number() : 0; left > 0; --left) {
    const backend::Field& field = parameter.fields.emplace_back(
        backend::Field{std::string(in.text()), in.number(), static_cast<backend::Scalar>(in.number()), in.number()});
    if (field.scalar > backend::Scalar::f64 || field.count > parameter.size) {
      fail_binary({"the member \"", field.name, "\" has a type that this release does not know"});
    }
  }
  if (parameter.kind > backend::ParameterKind::image2d_array || parameter.scalar > backend::Scalar::f64 ||
      parameter.alignment == 0) {
    fail_binary({"parameter \"", parameter.name, "\" has a type that this release does not know"});
  }
  return parameter;
}

/// Also true if the magic itself is damaged in one byte or cut short, so that such bytes never reach a driver.
inline bool is_container(std::string_view bytes) noexcept {
  std::size_t different = 0;
  for (std::size_t i = 0; i < container_magic.size() && i < bytes.size(); ++i) {
    different += bytes[i] == container_magic[i] ? 0U : 1U;
  }
  return different == 0 || (different == 1 && bytes.size() >= container_magic.size());
}

/// Throws `invalid_binary`.
inline Container unpack(std::string_view bytes) {
  if (!is_sealed(bytes)) {
    fail_binary({"the checksum of these ", bytes.size(), " bytes is wrong: they are cut short or damaged"});
  }
  ByteReader in(bytes, "binary");
  const std::uint64_t version = in.seek(container_magic.size()).number();
  if (version == 0 || version > container_version) {
    fail_binary({"expected format version 1 to ", container_version, ", got ", version, " from a later gputools"});
  }
  Container container;
  container.backend_name = in.text();
  container.info.target = in.text();
  container.info.log = in.text();
  if (version >= 2) container.info.flags = in.text();
  for (std::uint64_t kernels = in.number(); kernels > 0; --kernels) {
    backend::KernelSignature& kernel = container.info.kernels.emplace_back();
    kernel.name = in.text();
    kernel.symbol = in.text();
    for (std::size_t& size : kernel.required_group) size = in.number();
    kernel.parameters_known = in.number() != 0;
    const std::uint64_t flags = in.number();
    kernel.opencl_c = (flags & opencl_c_flag) != 0;
    kernel.starts_early = (flags & starts_early_flag) != 0;
    if (version >= 2) kernel.dynamic_local = in.number();
    for (std::uint64_t parameters = in.number(); parameters > 0; --parameters) {
      kernel.parameters.push_back(unpack_parameter(in));
    }
  }
  container.code = in.text();
  if (in.number(1) != 0) fail_binary({"the code does not end in a NUL"});
  return container;
}

inline std::vector<std::byte> to_bytes(std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

}  // namespace gputools::detail

#endif
