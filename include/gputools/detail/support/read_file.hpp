#ifndef GPUTOOLS_DETAIL_SUPPORT_READ_FILE_HPP
#define GPUTOOLS_DETAIL_SUPPORT_READ_FILE_HPP

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <string>

namespace gputools::detail {

/// The most that a source or an included file may hold.
inline constexpr std::size_t max_source_bytes = std::size_t{64} << 20;

/// Reads the rest of `file` into `bytes` and closes it. Returns 0 or an `errno` value, `EFBIG` past `limit`.
[[gnu::noinline]] inline int read_and_close(std::FILE* file, std::string& bytes, std::size_t limit) {
  constexpr std::size_t step = std::size_t{64} << 10;
  bytes.clear();
  int error = 0;
  for (std::size_t got = step; got == step && error == 0;) {
    const std::size_t had = bytes.size();
    bytes.resize(had + step);
    got = std::fread(bytes.data() + had, 1, step, file);
    if (std::ferror(file) != 0) error = errno != 0 ? errno : EIO;
    bytes.resize(had + got);
    if (bytes.size() > limit) error = EFBIG;
  }
  static_cast<void>(std::fclose(file));
  return error;
}

/// Reads a whole file into `bytes`. Returns 0 or an `errno` value, `EFBIG` past `limit`.
inline int read_file(const std::string& path, std::string& bytes, std::size_t limit = max_source_bytes) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  return file == nullptr ? errno : read_and_close(file, bytes, limit);
}

}  // namespace gputools::detail

#endif
