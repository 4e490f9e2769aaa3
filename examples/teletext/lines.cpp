#include "teletext/lines.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace teletext {
namespace {

// How long a line from a live capture may wait for others to fill its batch.
constexpr std::chrono::milliseconds patience{50};

}  // namespace

void LineFile::Closer::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

LineFile::LineFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path), file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb")) {
  struct stat status {};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) fail(errno);
  if (S_ISDIR(status.st_mode)) fail(EISDIR);
  if (!S_ISREG(status.st_mode)) return;
  origin_ = static_cast<std::uint64_t>(std::clamp<off_t>(ftello(file_.get()), 0, status.st_size));
  const std::uint64_t bytes = static_cast<std::uint64_t>(status.st_size) - origin_;
  check_length(bytes);
  size_ = bytes / line_samples;
}

std::size_t LineFile::read(std::span<std::uint8_t> room) { return size_ ? read_file(room) : read_pipe(room); }

void LineFile::seek(std::uint64_t line) {
  position_ = std::min(line, size_.value()) * line_samples;
  if (lseek(fileno(file_.get()), static_cast<off_t>(origin_ + position_), SEEK_SET) < 0) fail(errno);
}

bool LineFile::stalled() { return !size_ && !ended_ && !wait_for_input({}); }

std::size_t LineFile::read_file(std::span<std::uint8_t> room) {
  const std::size_t count = std::min<std::uint64_t>(room.size() / line_samples, *size_ - position_ / line_samples);
  for (room = room.first(count * line_samples); !room.empty();) {
    room = room.subspan(read_some(room));
    if (ended_) throw std::runtime_error(name_ + ": was cut short while it was being read");
  }
  return count;
}

std::size_t LineFile::read_pipe(std::span<std::uint8_t> room) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + patience;
  std::copy(unfinished_.begin(), unfinished_.end(), room.begin());
  std::size_t filled = unfinished_.size();
  while (!ended_ && filled < room.size()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (filled >= line_samples && (left.count() <= 0 || !wait_for_input(left))) break;
    filled += read_some(room.subspan(filled));
  }
  const std::size_t count = filled / line_samples;
  unfinished_.assign(room.data() + count * line_samples, room.data() + filled);
  if (count == 0) check_length(position_);
  return count;
}

std::size_t LineFile::read_some(std::span<std::uint8_t> room) {
  ssize_t count = 0;
  while ((count = ::read(fileno(file_.get()), room.data(), room.size())) < 0) {
    // The process at the other end may have made the pipe non-blocking.
    if (errno == EAGAIN) {
      static_cast<void>(wait_for_input(patience));
    } else if (errno != EINTR) {
      fail(errno);
    }
  }
  ended_ = count == 0;
  position_ += static_cast<std::uint64_t>(count);
  return static_cast<std::size_t>(count);
}

bool LineFile::wait_for_input(std::chrono::milliseconds limit) const {
  pollfd request{.fd = fileno(file_.get()), .events = POLLIN, .revents = 0};
  return poll(&request, 1, static_cast<int>(limit.count())) > 0;
}

void LineFile::check_length(std::uint64_t bytes) const {
  if (bytes == 0) throw std::runtime_error(name_ + ": is empty, and a line takes 368 bytes");
  if (bytes % line_samples == 0) return;
  throw std::runtime_error(name_ + ": line " + std::to_string(bytes / line_samples + 1) +
                           " is short: expected 368 bytes, got " + std::to_string(bytes % line_samples));
}

void LineFile::fail(int cause) const {
  throw std::system_error(cause, std::generic_category(), "cannot read " + name_);
}

RepeatedLines::RepeatedLines(Bytes lines, std::uint64_t size) : lines_(std::move(lines)), size_(size) {}

std::size_t RepeatedLines::read(std::span<std::uint8_t> room) {
  std::size_t count = 0;
  for (; count < room.size() / line_samples && next_ < size_; ++count, ++next_) {
    std::copy_n(&lines_[next_ * line_samples % lines_.size()], line_samples, &room[count * line_samples]);
  }
  return count;
}

}  // namespace teletext
