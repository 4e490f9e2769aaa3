#ifndef GPUTOOLS_TESTS_CONFORMANCE_OPTIONS_HPP
#define GPUTOOLS_TESTS_CONFORMANCE_OPTIONS_HPP

// The runner's command line. It is read by getopt, so that the runner builds on a GPU machine with nothing installed.

#include <getopt.h>

#include <array>
#include <charconv>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace conformance {

inline constexpr const char* usage = R"(Usage: conformance PATH [OPTIONS]

Runs piglit's OpenCL program tests on the device that GPUTOOLS_BACKEND and GPUTOOLS_DEVICE choose.
A .cl file with no piglit header is only built.

  PATH               a folder of .cl and .program_test files; with --compare, a file of results
  --list FILE        run the files named in FILE, one to a line, from PATH
  --only TEXT        run the files whose path holds TEXT
  --every N          run every Nth file
  --jobs N           how many processes to use; the default is one for each processor
  --timeout SECONDS  the limit for one build or one case; the default is 120
  --compile ARCH     only compile, for a CUDA architecture such as sm_90, with no GPU
  --output FILE      write every case's result to FILE; otherwise any that fails is printed, and is an error
  --compare FILE     say how the results in PATH fare on the cases that pass in FILE
)";

struct Options {
  std::string path, only, compile;
  std::optional<std::string> list, output, compare;
  unsigned every = 1;
  unsigned timeout = 120;
  std::optional<unsigned> jobs;
};

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline unsigned count_of(std::string_view digits) {
  unsigned count = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (error == std::errc() && end == digits.data() + digits.size() && count > 0) return count;
  throw UsageError("expected a whole number above 0, got \"" + std::string(digits) + '"');
}

/// Returns nothing after it has answered `--help`. Throws `UsageError`.
inline std::optional<Options> read_options(int argc, char** argv) {
  const auto valued = [](const char* name, char letter) { return option{name, required_argument, nullptr, letter}; };
  const std::array known{valued("list", 'l'),
                         valued("only", 'n'),
                         valued("every", 'e'),
                         valued("jobs", 'j'),
                         valued("timeout", 't'),
                         valued("compile", 'c'),
                         valued("output", 'o'),
                         valued("compare", 'r'),
                         option{"help", no_argument, nullptr, 'h'},
                         option{}};
  Options options;
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", known.data(), nullptr)) != -1;) {
    switch (letter) {
      case 'l': options.list = optarg; break;
      case 'n': options.only = optarg; break;
      case 'e': options.every = count_of(optarg); break;
      case 'j': options.jobs = count_of(optarg); break;
      case 't': options.timeout = count_of(optarg); break;
      case 'c': options.compile = optarg; break;
      case 'o': options.output = optarg; break;
      case 'r': options.compare = optarg; break;
      case 'h': std::cout << usage; return std::nullopt;
      default: throw UsageError("a bad option");
    }
  }
  if (optind + 1 != argc) throw UsageError("expected a folder of test files");
  options.path = argv[optind];
  return options;
}

}  // namespace conformance

#endif
