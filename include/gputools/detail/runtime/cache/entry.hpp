#ifndef GPUTOOLS_DETAIL_RUNTIME_CACHE_ENTRY_HPP
#define GPUTOOLS_DETAIL_RUNTIME_CACHE_ENTRY_HPP

// A cache entry: its key, the files that the build looked for, and a container. docs/cache.md lays it out.

#include <gputools/backend/source.hpp>
#include <gputools/detail/runtime/binary/bytes.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/support/hash.hpp>
#include <gputools/detail/support/read_file.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail {

inline constexpr std::string_view entry_magic = "GPUCACHE";
inline constexpr std::uint64_t entry_version = 1;

inline std::string make_entry(std::string_view key, const std::vector<backend::Dependency>& dependencies,
                              std::string_view container) {
  ByteWriter out(entry_magic);
  out.number(entry_version);
  out.text(key);
  out.number(dependencies.size());
  for (const backend::Dependency& file : dependencies) {
    out.text(file.path);
    out.number(file.found ? 1 : 0);
    out.number(file.digest);
  }
  seal(out).swap(out.bytes());  // The container has a checksum of its own.
  return std::move(out.bytes() += container);
}

/// The container in `entry`. Throws an Error that says why, if the entry is damaged or stale.
inline Container open_entry(std::string_view key, std::string_view entry) {
  ByteReader in(entry, "entry");
  if (in.take(entry_magic.size()) != entry_magic || in.number() != entry_version || in.text() != key) {
    fail(ErrorCode::invalid_binary, {"the entry is damaged, or of another version"});
  }
  std::vector<backend::Dependency> dependencies;
  for (std::uint64_t count = in.number(); count > 0; --count) {
    dependencies.push_back({std::string(in.text()), in.number() != 0, in.number()});
  }
  in.number();
  if (!is_sealed(entry.substr(0, in.position()))) fail(ErrorCode::invalid_binary, {"the entry is damaged"});
  std::string bytes;
  for (const backend::Dependency& file : dependencies) {
    const bool found = read_file(file.path, bytes) == 0;
    if (found != file.found || (found && checksum(bytes) != file.digest)) {
      fail(ErrorCode::invalid_binary, {file.path, " has changed"});
    }
  }
  return unpack(in.take(in.left()));
}

}  // namespace gputools::detail

#endif
