#ifndef GPUTOOLS_EXAMPLES_COMMON_ARGUMENTS_HPP
#define GPUTOOLS_EXAMPLES_COMMON_ARGUMENTS_HPP

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <iostream>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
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
  std::string name;
  std::string value;
  std::string help;
  bool repeats = false;

  [[nodiscard]] bool is_operand() const { return !name.starts_with('-'); }
  [[nodiscard]] std::string form() const { return value.empty() ? name : name + ' ' + value; }
};

/// A program's command line.
struct Usage {
  std::string name;
  std::string summary;
  std::vector<Option> options;

  /// The text that `--help` prints.
  [[nodiscard]] std::string help() const {
    std::string text = "Usage: " + name;
    std::size_t width = 0;
    for (const Option& option : options) {
      text += " [" + option.form() + ']';
      width = std::max(width, option.form().size());
    }
    text += "\n\n" + summary + (options.empty() ? "\n" : "\n\n");
    for (const Option& option : options) {
      text += "  " + option.form() + std::string(width + 2 - option.form().size(), ' ') + option.help + '\n';
    }
    return text;
  }
};

/// The values on a command line, by the name of their option or operand.
class Arguments {
 public:
  /// Reads `--name value`, `--name=value`, `-n value` and `-nvalue`. After `--` every word is an operand.
  /// Throws `UsageError`.
  Arguments(const Usage& usage, const std::vector<std::string>& words) {
    bool only_operands = false;
    for (std::size_t i = 0; i < words.size() && !wants_help_; ++i) {
      const std::string& word = words[i];
      if (only_operands || word.size() < 2 || word[0] != '-') {
        add_operand(usage, word);
      } else if (word == "--") {
        only_operands = true;
      } else if (word == "--help" || word == "-h") {
        wants_help_ = true;
      } else if (add_option(usage, word, i + 1 < words.size() ? words[i + 1] : "")) {
        ++i;
      }
    }
  }

  [[nodiscard]] bool wants_help() const { return wants_help_; }

  /// Whether a flag, option or operand was given.
  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }

  /// The value of an option or operand, if it was given.
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const {
    if (!has(name)) return std::nullopt;
    return values_.at(name);
  }

  /// Every value of an option that repeats, in order.
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const {
    return repeated_.contains(name) ? repeated_.at(name) : std::vector<std::string>();
  }

  /// The position of the value in `choices`, if it was given. Throws `UsageError` for any other value.
  [[nodiscard]] std::optional<std::size_t> choice(const std::string& name,
                                                  std::initializer_list<std::string_view> choices) const {
    if (!has(name)) return std::nullopt;
    std::string listed;
    std::size_t position = 0;
    for (const std::string_view candidate : choices) {
      if (candidate == values_.at(name)) return position;
      if (position++ > 0) listed += position == choices.size() ? " or " : ", ";
      listed += candidate;
    }
    throw wrong_value(name, listed);
  }

  /// The value as a whole number from `least` to `most`, if it was given. Throws `UsageError` for any other value.
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& name, std::uint64_t least,
                                                    std::uint64_t most) const {
    if (!has(name)) return std::nullopt;
    const std::string& digits = values_.at(name);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || value < least || value > most) {
      throw wrong_value(name, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return value;
  }

 private:
  [[nodiscard]] UsageError wrong_value(const std::string& name, const std::string& expected) const {
    return UsageError{name + ": expected " + expected + ", got \"" + values_.at(name) + '"'};
  }

  void add_operand(const Usage& usage, const std::string& word) {
    for (const Option& option : usage.options) {
      if (option.is_operand() && values_.emplace(option.name, word).second) return;
    }
    throw UsageError("unexpected argument \"" + word + '"');
  }

  // Returns whether `next` was taken as the value.
  bool add_option(const Usage& usage, const std::string& word, const std::string& next) {
    const bool is_long = word.starts_with("--");
    const std::string name = word.substr(0, is_long ? word.find('=') : 2);
    const bool joined = name.size() < word.size();
    const auto option = std::find_if(usage.options.begin(), usage.options.end(),
                                     [&](const Option& candidate) { return candidate.name == name; });
    if (option == usage.options.end()) throw UsageError("unknown option " + (is_long ? name : word));
    if (has(name) && !option->repeats) throw UsageError(name + " is given twice");
    if (option->value.empty()) {
      if (joined) throw UsageError(name + " takes no value");
      values_[name] = "";
      return false;
    }
    values_[name] = joined ? word.substr(name.size() + (is_long ? 1 : 0)) : next;
    if (values_[name].empty() || (!joined && next.starts_with("--"))) {
      throw UsageError(name + " needs a value: " + option->form());
    }
    if (option->repeats) repeated_[name].push_back(values_[name]);
    return !joined;
  }

  std::map<std::string, std::string> values_;
  std::map<std::string, std::vector<std::string>> repeated_;
  bool wants_help_ = false;
};

/// The whole of a `main`: answers `--help`, or calls `body(const Arguments&)`. An exception is printed on stderr.
/// Returns the exit status: 0, 1 after a failure, or 2 after a mistake on the command line.
template <typename Body>
int run_main(int argc, char** argv, const Usage& usage, const Body& body) {
  try {
    const Arguments arguments(usage, {argv + std::min(argc, 1), argv + argc});
    if (arguments.wants_help()) {
      std::cout << usage.help();
    } else {
      body(arguments);
    }
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return 0;
  } catch (const UsageError& error) {
    std::cerr << usage.name + ": " + error.what() + "\nTry '" + usage.name + " --help'.\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << usage.name + ": " + error.what() + '\n';
    return 1;
  }
}

}  // namespace examples

#endif
