#ifndef GPUTOOLS_DETAIL_RUNTIME_CACHE_PRIVATE_FILES_HPP
#define GPUTOOLS_DETAIL_RUNTIME_CACHE_PRIVATE_FILES_HPP

// The cache holds code that will be run, so its files are the user's alone. None of these calls throws for a fault of
// the file system.

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/support/read_file.hpp>

#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace gputools::detail {

#ifdef _WIN32

// A folder under %LOCALAPPDATA% is private already. Processes there do not share a compilation.
inline void make_private_folder(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::create_directories(path, ignored);
}
inline std::FILE* open_trusted(const std::string& path) { return std::fopen(path.c_str(), "rb"); }
inline std::FILE* create_private(const std::string& path, std::size_t /*size*/) {
  return std::fopen(path.c_str(), "wb");
}

class FileLock : Immovable {
 public:
  void acquire(const std::string& /*path*/, std::chrono::seconds /*patience*/) {}
};

#else

inline void make_private_folder(const std::filesystem::path& path) {
  if (::mkdir(path.c_str(), 0700) == 0 || errno != ENOENT || path.parent_path() == path) return;
  make_private_folder(path.parent_path());
  static_cast<void>(::mkdir(path.c_str(), 0700));
}

inline std::FILE* stream_or_close(int descriptor, const char* mode) {
  std::FILE* file = descriptor < 0 ? nullptr : ::fdopen(descriptor, mode);
  if (file == nullptr && descriptor >= 0) ::close(descriptor);
  return file;
}

/// Opens a plain file that only this user or root can have written.
inline std::FILE* open_trusted(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return nullptr;
  struct stat status {};
  if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & 022) == 0 &&
      (status.st_uid == ::geteuid() || status.st_uid == 0)) {
    return stream_or_close(descriptor, "rb");
  }
  ::close(descriptor);
  return nullptr;
}

/// Refuses a `size` past the process's limit for files, since writing it would raise SIGXFSZ.
inline std::FILE* create_private(const std::string& path, std::size_t size) {
  if (rlimit limit{}; ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur) return nullptr;
  return stream_or_close(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), "wb");
}

/// A lock between processes and threads, which the system drops when its holder dies.
class FileLock : Immovable {
 public:
  FileLock() = default;
  ~FileLock() {
    if (descriptor_ < 0) return;
    ::unlink(path_.c_str());
    let_go();
  }

  /// Goes on without the lock if it cannot be had, or not within `patience`. It also does once a holder has finished,
  /// or all who waited would take turns to load what it stored, or to compile what it could not store.
  void acquire(const std::string& path, std::chrono::seconds patience) {
    path_ = path;
    descriptor_ = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (descriptor_ >= 0 && ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      if ((errno != EWOULDBLOCK && errno != EINTR) || std::chrono::steady_clock::now() > deadline) {
        ::close(std::exchange(descriptor_, -1));
      } else {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
    }
    struct stat status {};
    if (descriptor_ >= 0 && ::fstat(descriptor_, &status) == 0 && status.st_nlink == 0) let_go();
  }

 private:
  void let_go() noexcept {
    ::flock(descriptor_, LOCK_UN);  // Closing is not enough if a child of fork() holds a copy.
    ::close(std::exchange(descriptor_, -1));
  }

  std::string path_;
  int descriptor_ = -1;
};

#endif

/// Writes `bytes` under the name `temporary`, and renames that to `path`. Returns whether it worked.
inline bool replace_file(const std::string& path, const std::string& temporary, std::string_view bytes) {
  std::FILE* file = create_private(temporary, bytes.size());
  if (file == nullptr) return false;
  bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  written = std::fclose(file) == 0 && written;
  std::error_code error;
  if (written) std::filesystem::rename(temporary, path, error);
  if (written && !error) return true;
  static_cast<void>(std::remove(temporary.c_str()));
  return false;
}

}  // namespace gputools::detail

#endif
