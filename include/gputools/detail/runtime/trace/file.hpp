#ifndef GPUTOOLS_DETAIL_RUNTIME_TRACE_FILE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_TRACE_FILE_HPP

#include <gputools/detail/support/message.hpp>

#include <cerrno>
#include <cstdio>
#include <string>

#ifdef _WIN32
#include <process.h>
#include <share.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

namespace gputools::detail::tracing {

#ifdef _WIN32

inline int process_id() { return ::_getpid(); }

inline std::FILE* open_alone(const std::string& path, bool& is_held) {
  std::FILE* file = ::_fsopen(path.c_str(), "wbN", _SH_DENYWR);
  is_held = file == nullptr && errno == EACCES;
  return file;
}

#else

inline int process_id() { return ::getpid(); }

/// Opens `path` empty, and keeps other processes from doing the same until it is closed. Null, with `errno`, if it
/// cannot.
inline std::FILE* open_alone(const std::string& path, bool& is_held) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) return nullptr;
  is_held = ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  // A pipe or a terminal cannot be emptied, and need not be.
  std::FILE* file =
      is_held || (::ftruncate(descriptor, 0) != 0 && errno != EINVAL) ? nullptr : ::fdopen(descriptor, "wb");
  if (file == nullptr) ::close(descriptor);
  return file;
}

#endif

/// Opens `path`, or adds `.PID` to it if another process holds it. The file has no buffer, which a child of `fork`
/// would write a second time. Null, with `errno`, if it cannot.
inline std::FILE* open_trace_file(std::string& path) {
  bool is_held = false;
  std::FILE* file = open_alone(path, is_held);
  if (is_held) file = open_alone(path += concat({'.', process_id()}), is_held);
  if (file != nullptr) static_cast<void>(std::setvbuf(file, nullptr, _IONBF, 0));
  return file;
}

}  // namespace gputools::detail::tracing

#endif
