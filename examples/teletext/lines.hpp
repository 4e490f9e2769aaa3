#ifndef GPUTOOLS_EXAMPLES_TELETEXT_LINES_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_LINES_HPP

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "teletext/format.hpp"

namespace teletext {

/// Where lines come from.
class LineSource {
 public:
  LineSource() = default;
  LineSource(const LineSource&) = delete;
  LineSource& operator=(const LineSource&) = delete;
  virtual ~LineSource() = default;

  /// Puts the next lines at the start of `room`, and returns how many: at least one, or 0 after the last.
  virtual std::size_t read(std::span<std::uint8_t> room) = 0;

  /// How many lines there are in all, if that is known. A pipe cannot tell.
  [[nodiscard]] virtual std::optional<std::uint64_t> size() const { return std::nullopt; }

  /// Whether `read` would have to wait for whoever writes the lines.
  [[nodiscard]] virtual bool stalled() { return false; }
};

/// A whole input. Where its size is known, `read` fills its room until the end, and it can be read in any order.
class Recording : public LineSource {
 public:
  /// Makes `line` the next to be read.
  virtual void seek(std::uint64_t line) = 0;
};

/// A file or pipe of lines; `-` is standard input. Throws `std::runtime_error`, with the name, if it cannot be read,
/// is empty or ends within a line: at once for a file, and after the last whole line for a pipe.
class LineFile final : public Recording {
 public:
  explicit LineFile(const std::string& path);

  std::size_t read(std::span<std::uint8_t> room) override;
  void seek(std::uint64_t line) override;
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return size_; }
  [[nodiscard]] bool stalled() override;

 private:
  struct Closer {
    void operator()(std::FILE* file) const;
  };

  std::size_t read_file(std::span<std::uint8_t> room);
  std::size_t read_pipe(std::span<std::uint8_t> room);
  std::size_t read_some(std::span<std::uint8_t> room);
  [[nodiscard]] bool wait_for_input(std::chrono::milliseconds limit) const;
  void check_length(std::uint64_t bytes) const;
  [[noreturn]] void fail(int cause) const;

  std::string name_;
  std::unique_ptr<std::FILE, Closer> file_;
  std::optional<std::uint64_t> size_;
  std::uint64_t origin_ = 0;    // where a file's first line is: standard input may have been read from
  std::uint64_t position_ = 0;  // in bytes from there
  Bytes unfinished_;            // the start of a line that a pipe has yet to finish
  bool ended_ = false;
};

/// `size` lines that repeat those in `lines`.
class RepeatedLines final : public Recording {
 public:
  RepeatedLines(Bytes lines, std::uint64_t size);

  std::size_t read(std::span<std::uint8_t> room) override;
  void seek(std::uint64_t line) override { next_ = line; }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return size_; }

 private:
  Bytes lines_;
  std::uint64_t size_;
  std::uint64_t next_ = 0;
};

}  // namespace teletext

#endif
