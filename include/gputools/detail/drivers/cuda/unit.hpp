#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_UNIT_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_UNIT_HPP

// What NVRTC is given for a source in any language.

#include <gputools/backend/binary.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/compiler.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail::cu {

/// CUDA C++ and its flags, as NVRTC gets them.
struct Unit {
  struct Header {
    std::string name;
    std::string text;
  };

  std::string text;
  std::vector<std::string> flags;
  backend::ModuleInfo info;
  List<Header> headers{};
};

/// Adds C's headers, but for those that the source has its own of.
inline void add_standard_headers(Unit& unit, Includes& includes, const List<ScannedFile>& files) {
  for (const StandardHeader& header : standard_headers) {
    for (const std::string_view name : {header.c_name, header.cpp_name}) {
      const auto has_name = [name](const ScannedFile& scanned) {
        return scanned.file.name.ends_with(concat({'/', name}));
      };
      if (includes.find({name}, includes.root()).found || std::any_of(files.begin() + 1, files.end(), has_name))
        continue;
      const std::string guard = concat({"GPUTOOLS_", header.cpp_name});
      unit.headers.push_back({std::string(name), concat({"#ifndef ", guard, "\n#define ", guard, '\n',
                                                         standard_header_start, header.text, "#endif\n"})});
    }
  }
}

/// Gives NVRTC the headers in memory, and returns the source's text. If NVRTC would refuse an included file as it is on
/// disk, for a byte order mark, UTF-16 or nvcc's dialect, every file goes to it from memory.
inline std::string add_headers(Unit& unit, const backend::Source& source, Includes& includes) {
  for (const auto& [name, text] : source.options.headers) unit.headers.push_back({name, clean_source(text, name)});
  const IncludeScan scan(includes);
  unit.info.cacheable = scan.complete;
  add_standard_headers(unit, includes, scan.files);
  const NvccDialect dialect(scan.files);
  std::vector<std::string> texts;
  bool changed = false;
  for (const ScannedFile& scanned : scan.files) {
    texts.push_back(dialect.adapt(scanned));
    changed = changed || scanned.file.recoded || (texts.size() > 1 && texts.back() != scanned.file.text);
  }
  if (!changed) return texts[0];
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const SourceFile& file = scan.files[i].file;
    texts[i] = with_scanned_names(scan.files[i], texts[i]);
    unit.headers.push_back({scanned_name(file), concat({"#line 1 ", string_literal(file.name), '\n', texts[i]})});
  }
  return texts[0];
}

inline Unit untranslated_unit(const backend::Source& source, Includes& includes) {
  const BuildOptions& options = source.options;
  // What nvcc's own headers give to sources written for it.
  const std::string as_nvcc =
      concat({"#define __NVCC__ 1\ntypedef unsigned short ushort;\ntypedef unsigned int uint;\n",
              "typedef unsigned long", sizeof(long) == 8 ? "" : " long", " ulong;\n"});
  Unit unit{{}, options.flags, {}};
  unit.text = concat({options.language == Language::native ? as_nvcc : "", define_lines(options), "#line 1 ",
                      string_literal(source.name), '\n', add_headers(unit, source, includes)});
  const auto is_standard = [](const std::string& flag) {
    return flag.starts_with("-std") || flag.starts_with("--std");
  };
  if (std::none_of(unit.flags.begin(), unit.flags.end(), is_standard)) unit.flags.push_back("--std=c++17");
  unit.flags.push_back("-default-device");
  for (const auto& folder : options.include_dirs) unit.flags.push_back(concat({"-I", folder.string()}));
  return unit;
}

inline Unit translated_unit(const backend::Source& source, Includes& includes) {
  Translation translation = translate_to_cuda(source, includes);
  return {std::move(translation.text),
          std::move(translation.flags),
          {.kernels = std::move(translation.kernels), .log = std::move(translation.warnings)}};
}

inline Unit make_unit(const backend::Source& source) try {
  Includes includes(source);
  const bool translated = source.options.language == Language::opencl_c;
  Unit unit = translated ? translated_unit(source, includes) : untranslated_unit(source, includes);
  unit.info.dependencies = includes.dependencies();
  return unit;
} catch (const BuildError& error) {
  throw_with_hint(error, source, source.options.language != Language::opencl_c);
}

}  // namespace gputools::detail::cu

#endif
