#ifndef GPUTOOLS_TESTS_SUPPORT_SHELL_HPP
#define GPUTOOLS_TESTS_SUPPORT_SHELL_HPP

// For tests that run a program as a user would: from a shell, in a folder of their own.

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace support {

/// `text` as one word of a shell command.
inline std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + '\'';
}

/// A temporary folder to run commands in, with the built programs first on the `PATH`.
class Shell {
 public:
  /// What a command left behind. A status of 128 or more is a signal's.
  struct Result {
    int status;
    std::string out;
    std::string err;
  };

  Shell() {
    std::string name = (std::filesystem::temp_directory_path() / "gputools-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    root_ = name;
    std::filesystem::create_directory(folder());
  }
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  /// The folder that commands run in, and that `read` and `write` start from. It is empty at first.
  [[nodiscard]] std::filesystem::path folder() const { return root_ / "work"; }

  /// Writes the bytes of a contiguous range to a file, and makes its folder if need be.
  template <typename Range>
  void write(const std::filesystem::path& name, const Range& data) const {
    std::filesystem::create_directories((folder() / name).parent_path());
    std::ofstream(folder() / name, std::ios::binary)
        .write(reinterpret_cast<const char*>(std::data(data)),
               static_cast<std::streamsize>(std::size(data) * sizeof(*std::data(data))));
  }

  /// A file's bytes. Throws if there is no such file.
  [[nodiscard]] std::string read(const std::filesystem::path& name) const {
    const std::ifstream file(folder() / name, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + name.string());
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
  }

  /// Runs `command` with `sh`, with nothing on its standard input, and waits.
  Result run(const std::string& command) const {
    const std::string script = "cd " + shell_word(folder().string()) + " && PATH=" + shell_word(GPUTOOLS_BIN_DIR) +
                               ":\"$PATH\" && (" + command + "\n) </dev/null >../out 2>../err";
    const int status = std::system(script.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("../out"), read("../err")};
  }

 private:
  std::filesystem::path root_;
};

}  // namespace support

#endif
