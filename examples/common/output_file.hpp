#ifndef GPUTOOLS_EXAMPLES_COMMON_OUTPUT_FILE_HPP
#define GPUTOOLS_EXAMPLES_COMMON_OUTPUT_FILE_HPP

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <iterator>
#include <optional>
#include <random>
#include <string>
#include <system_error>
#include <utility>

#include "common/remove_on_signal.hpp"

namespace examples {

/// A file that appears whole or not at all: it is written under a temporary name, and `commit` renames it, so a failed
/// run leaves an older file as it was. `-` is standard output; it, devices and pipes are written directly.
/// Failures throw `std::system_error` with the file's name.
class OutputFile {
 public:
  explicit OutputFile(std::string path) : name_(std::move(path)) {
    namespace fs = std::filesystem;
    if (name_ == "-" || name_ == "/dev/stdout") {
      name_ = "standard output";
      file_ = stdout;
      return;
    }
    std::error_code ignored;
    const fs::file_status old = fs::status(name_, ignored);
    if (fs::exists(old)) {
      // Appending changes nothing, and refuses a folder or a read-only file, which a rename would not.
      open(name_, "ab");
      if (!fs::is_regular_file(old)) return;
      close();
    }
    // Renaming onto a symbolic link would replace the link, and not the file that it names.
    target_ = fs::is_symlink(name_, ignored) ? fs::weakly_canonical(name_) : fs::path(name_);
    temporary_ = target_.parent_path() / (".partial-" + std::to_string(std::random_device()()));
    cleanup_.emplace(temporary_.string());
    open(temporary_.string(), "wbx");
    if (fs::exists(old)) fs::permissions(temporary_, old.permissions(), ignored);
  }

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() {
    close();
    std::error_code ignored;
    if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
  }

  /// Appends the bytes of any contiguous range.
  template <typename Range>
  void write(const Range& data) {
    if (std::size(data) == 0) return;
    if (std::fwrite(std::data(data), sizeof(*std::data(data)), std::size(data), file_) != std::size(data)) fail();
  }

  /// Passes on what has been written, for a reader at the other end of a pipe.
  void flush() {
    if (std::fflush(file_) != 0) fail();
  }

  /// Finishes the file and gives it its name. Call it once, after the last `write`.
  void commit() {
    flush();
    if (!close()) fail();
    if (temporary_.empty()) return;
    std::error_code error;
    std::filesystem::rename(temporary_, target_, error);
    if (error) throw std::system_error(error, "cannot write " + name_);
    temporary_.clear();
  }

 private:
  void open(const std::string& path, const char* mode) {
    file_ = std::fopen(path.c_str(), mode);
    if (file_ == nullptr) fail();
  }

  bool close() {
    std::FILE* const file = std::exchange(file_, nullptr);
    return file == nullptr || file == stdout || std::fclose(file) == 0;
  }

  [[noreturn]] void fail() const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + name_);
  }

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::optional<RemoveOnSignal> cleanup_;
  std::FILE* file_ = nullptr;
};

}  // namespace examples

#endif
