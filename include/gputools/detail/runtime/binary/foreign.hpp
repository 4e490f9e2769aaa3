#ifndef GPUTOOLS_DETAIL_RUNTIME_BINARY_FOREIGN_HPP
#define GPUTOOLS_DETAIL_RUNTIME_BINARY_FOREIGN_HPP

// Binaries from other tools. Drivers trust the lengths inside them, and crash on one that has been cut short.

#include <gputools/detail/runtime/binary/bytes.hpp>

#include <cstdint>
#include <string_view>

namespace gputools::detail {

enum class BinaryFormat { unknown, ptx, opencl_ptx, cubin, fatbin, elf, pocl };

inline std::string_view without_trailing_nuls(std::string_view code) noexcept {
  return code.substr(0, code.find_last_not_of('\0') + 1);
}

inline BinaryFormat format_of(std::string_view code) noexcept {
  constexpr char nvidia_machine = '\xBE';
  // Bytes that end within a magic number count too, so that they never reach a driver.
  const auto has_magic = [code](std::string_view magic) {
    return !code.empty() && magic.starts_with(code.substr(0, magic.size()));
  };
  if (has_magic("\177ELF")) {
    return code.size() > 19 && code[18] == nvidia_machine && code[19] == 0 ? BinaryFormat::cubin : BinaryFormat::elf;
  }
  if (has_magic("\x50\xED\x55\xBA")) return BinaryFormat::fatbin;
  if (has_magic("poclbin")) return BinaryFormat::pocl;
  const std::string_view text = without_trailing_nuls(code);
  if (text.find('\0') != std::string_view::npos || text.find(".version") == std::string_view::npos) {
    return BinaryFormat::unknown;
  }
  // NVIDIA's OpenCL binaries are PTX too, with parameters that CUDA cannot fill.
  return text.find("texmode_independent") == std::string_view::npos ? BinaryFormat::ptx : BinaryFormat::opencl_ptx;
}

/// The back end that takes `format`; empty if that cannot be told.
constexpr std::string_view backend_for(BinaryFormat format) noexcept {
  if (format == BinaryFormat::unknown || format == BinaryFormat::elf) return {};
  return format == BinaryFormat::opencl_ptx || format == BinaryFormat::pocl ? "opencl" : "cuda";
}

inline void check_elf_lengths(std::string_view code) {
  ByteReader in(code, "ELF file");
  const std::size_t word = in.seek(4).number(1) == 1 ? 4 : 8;
  const std::uint64_t segments = in.seek(24 + word).number(word);
  const std::uint64_t sections = in.number(word);
  in.take(6);
  const std::uint64_t segment_size = in.number(2);
  const std::uint64_t segment_count = in.number(2);
  const std::uint64_t section_size = in.number(2);
  const std::uint64_t section_count = in.number(2);
  if (in.number(2) >= section_count) fail_binary({"the ELF file is damaged: it has no table of section names"});
  in.seek(segments).take(segment_size * segment_count);
  in.seek(sections).take(section_size * section_count);
  for (std::uint64_t i = 0; i < section_count; ++i) {
    // Sections without contents: SHT_NOBITS, and NVIDIA's own for global, local and shared variables.
    const std::uint64_t type = in.seek(sections + i * section_size + 4).number(4);
    if (type == 8 || type == 0x70000007 || type == 0x70000009 || type == 0x7000000A) continue;
    in.take(2 * word);
    const std::uint64_t offset = in.number(word);
    const std::uint64_t size = in.number(word);
    in.seek(offset).take(size);
  }
}

inline void check_fatbin_lengths(std::string_view code) {
  ByteReader in(code, "fatbin");
  const std::uint64_t header = in.seek(6).number(2);
  const std::uint64_t size = in.number();
  ByteReader entries(in.seek(header).take(size), "fatbin");
  while (entries.left() > 0) {
    const std::size_t start = entries.position();
    const std::uint64_t entry_header = entries.seek(start + 4).number(4);
    const std::uint64_t payload = entries.number();
    if (entry_header < 16) fail_binary({"the fatbin is damaged: an entry's header has ", entry_header, " bytes"});
    entries.seek(start + entry_header).take(payload);
  }
}

/// Walks the layouts of PoCL 3 to 7, whose binaries say version 9 to 11.
inline void check_pocl_lengths(std::string_view code) {
  ByteReader in(code, "PoCL binary");
  const std::uint64_t layout = in.seek(16).number(4);
  if (layout < 9 || layout > 11) return;
  const std::uint64_t kernels = in.number(4);
  const std::uint64_t root_files = in.seek(32).number(4);
  in.take(layout == 9 ? 41 : 49);  // A hash, and later the size of the program's variables.
  for (std::uint64_t i = 0; i < root_files; ++i) in.take(in.number());
  for (std::uint64_t i = 0; i < kernels; ++i) in.take(in.number() - 8);
}

/// Throws `invalid_binary` if `code` is shorter than its own headers say.
inline void check_lengths(BinaryFormat format, std::string_view code) {
  if (format == BinaryFormat::cubin || format == BinaryFormat::elf) check_elf_lengths(code);
  if (format == BinaryFormat::fatbin) check_fatbin_lengths(code);
  if (format == BinaryFormat::pocl) check_pocl_lengths(code);
}

}  // namespace gputools::detail

#endif
