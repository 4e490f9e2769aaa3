#ifndef GPUTOOLS_DETAIL_RUNTIME_CACHE_KEY_HPP
#define GPUTOOLS_DETAIL_RUNTIME_CACHE_KEY_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/runtime/cache/revision.hpp>
#include <gputools/detail/support/hash.hpp>
#include <gputools/version.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail {

/// `toolchain` names the back end, the device's model, the driver and the compiler.
inline Hash start_key(std::string_view kind, std::string_view toolchain) noexcept {
  return Hash().add(kind).add(version).add(compiler_revision).add(toolchain);
}

inline std::string source_key(std::string_view toolchain, const backend::Source& source) {
  const BuildOptions& options = source.options;
  Hash key = start_key("source", toolchain);
  key.add(source.text).add(source.name).add(source.folder).add(static_cast<std::uint64_t>(options.language));
  key.add(options.defines.size());
  for (const Define& define : options.defines) key.add(define.name).add(define.value);
  key.add(options.include_dirs.size());
  for (const auto& folder : options.include_dirs) key.add(folder.string());
  key.add(options.headers.size());
  for (const auto& [name, text] : options.headers) key.add(name).add(text);
  key.add(options.flags.size());
  for (const std::string& flag : options.flags) key.add(flag);
  key.add(options.instances.size());
  for (const std::string& instance : options.instances) key.add(instance);
  return key.add(std::uint64_t{source.quick}).hex();
}

/// For a binary that the driver must still compile, as PTX is.
inline std::string binary_key(std::string_view toolchain, std::string_view bytes) {
  return start_key("binary", toolchain).add(bytes).hex();
}

}  // namespace gputools::detail

#endif
