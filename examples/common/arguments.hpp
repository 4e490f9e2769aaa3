#ifndef GPUTOOLS_EXAMPLES_COMMON_ARGUMENTS_HPP
#define GPUTOOLS_EXAMPLES_COMMON_ARGUMENTS_HPP

// The examples' command lines. CLI11 parses them, behind this header because it takes seconds to compile.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace examples {

/// A mistake on the command line.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// `{"--output", "FILE", "..."}` takes a value, `{"--quiet", "", "..."}` is a flag, and `{"VOLUME", "", "..."}` is an
/// operand. Operands are filled in order, and all of them are optional.
struct Option {
  enum Use {
    once,
    repeated,
    passed_on,  ///< Repeated, with values that are another program's options and may start with `--`.
  };

  std::string name;
  std::string value;
  std::string help;
  Use use = once;
};

/// A program's command line.
struct Usage {
  std::string name;
  std::string summary;
  std::vector<Option> options;
};

/// The values on a command line, by the name of their option or operand.
class Arguments {
 public:
  /// Throws `UsageError`.
  Arguments(const Usage& usage, int argc, char** argv);

  /// The text to print, if `--help` was given.
  [[nodiscard]] const std::optional<std::string>& help() const { return help_; }

  /// Whether a flag, option or operand was given.
  [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }

  /// Every value of an option, in order.
  [[nodiscard]] const std::vector<std::string>& all(const std::string& name) const { return values_.at(name); }

  /// The value of an option or operand, if it was given.
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;

  /// The position of the value in `choices`, if it was given. Throws `UsageError` for any other value.
  [[nodiscard]] std::optional<std::size_t> choice(const std::string& name,
                                                  const std::vector<std::string>& choices) const;

  /// The value as a whole number from `least` to `most`, if it was given. Throws `UsageError` for any other value.
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& name, std::uint64_t least,
                                                    std::uint64_t most) const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
  std::optional<std::string> help_;
};

/// The whole of a `main`: answers `--help`, or calls `body`. An exception is printed on stderr.
/// Returns the exit status: 0, 1 after a failure, or 2 after a mistake on the command line.
int run_main(int argc, char** argv, const Usage& usage, const std::function<void(const Arguments&)>& body);

}  // namespace examples

#endif
