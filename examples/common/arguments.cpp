#include "common/arguments.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <iostream>

namespace examples {
namespace {

bool is_flag(const Option& option) { return option.name.starts_with('-') && option.value.empty(); }

// CLI11 takes `--quiet=no` for a flag, and whatever follows `--output` or `--output=` for a value.
void check(const Option& option, const std::vector<std::string>& values, const std::vector<std::string>& words) {
  const auto is_missing = [&](const std::string& value) {
    return value.empty() ||
           (value.starts_with("--") && option.use != Option::passed_on && std::ranges::count(words, value) > 0);
  };
  if (option.use == Option::once && values.size() > 1) throw UsageError(option.name + " is given twice");
  if (is_flag(option)) {
    const auto has_value = [&](const std::string& word) { return word.starts_with(option.name + '='); };
    if (!values.empty() && std::ranges::any_of(words, has_value)) throw UsageError(option.name + " takes no value");
  } else if (!option.value.empty() &&
             (std::ranges::any_of(values, is_missing) || std::ranges::count(words, option.name + '=') > 0)) {
    throw UsageError(option.name + " needs a value: " + option.name + ' ' + option.value);
  }
}

}  // namespace

Arguments::Arguments(const Usage& usage, int argc, char** argv) {
  CLI::App app(usage.summary, usage.name);
  app.allow_extras();
  for (const Option& option : usage.options) {
    CLI::Option* const added = is_flag(option) ? app.add_flag(option.name) : app.add_option(option.name);
    added->description(option.help)->type_name(option.value)->take_all();
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    help_ = app.help();
    return;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (const Option& option : usage.options) {
    values_[option.name] = app.get_option(option.name)->results();
    check(option, values_[option.name], {argv + 1, argv + argc});
  }
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    throw UsageError(word.starts_with('-') ? "unknown option " + word : "unexpected argument \"" + word + '"');
  }
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  return has(name) ? std::optional(all(name).front()) : std::nullopt;
}

std::optional<std::size_t> Arguments::choice(const std::string& name, const std::vector<std::string>& choices) const {
  if (!has(name)) return std::nullopt;
  std::string listed;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (choices[i] == all(name).front()) return i;
    listed += (i == 0 ? "" : i + 1 == choices.size() ? " or " : ", ") + choices[i];
  }
  throw UsageError(name + ": expected " + listed + ", got \"" + all(name).front() + '"');
}

std::optional<std::uint64_t> Arguments::number(const std::string& name, std::uint64_t least, std::uint64_t most) const {
  if (!has(name)) return std::nullopt;
  const std::string& digits = all(name).front();
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc() && end == digits.data() + digits.size() && value >= least && value <= most) return value;
  throw UsageError(name + ": expected a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
                   ", got \"" + digits + '"');
}

int run_main(int argc, char** argv, const Usage& usage, const std::function<void(const Arguments&)>& body) {
  try {
    const Arguments arguments(usage, argc, argv);
    if (const auto& help = arguments.help()) {
      std::cout << *help;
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
