#include "teletext/job.hpp"

#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <system_error>

#include "teletext/generator.hpp"

namespace teletext {
namespace {

void check_output(const std::string& output, const examples::Arguments& arguments) {
  if (output == "-" && isatty(STDOUT_FILENO) != 0) {
    throw examples::UsageError("--output -: packets are not text, so send them to a file or a pipe");
  }
  std::vector<std::filesystem::path> inputs;
  if (const auto lines = arguments.text("--lines")) inputs.emplace_back(*lines == "-" ? "/dev/stdin" : *lines);
  if (const auto folder = arguments.text("--tables")) {
    for (const auto& file : table_files(*folder)) inputs.push_back(file);
  }
  for (const auto& input : inputs) {
    std::error_code ignored;
    if (std::filesystem::equivalent(output == "-" ? "/dev/stdout" : output, input, ignored)) {
      throw examples::UsageError("--output " + output + " would overwrite the input " + input.string());
    }
  }
}

std::unique_ptr<Recording> open_lines(const examples::Arguments& arguments, std::uint64_t default_lines) {
  const auto count = arguments.number("--generate", 1, 1'000'000'000'000);
  const auto path = arguments.text("--lines");
  if (path && count) throw examples::UsageError("give either --lines or --generate, not both");
  if (path) return std::make_unique<LineFile>(*path);
  return std::make_unique<RepeatedLines>(record(generate_packets(100), 8), count.value_or(default_lines));
}

}  // namespace

std::vector<examples::Option> Job::options() {
  return {{"--tables", "DIR", "the folder with hamming.dat, parity.dat and full.dat (default: generated tables)"},
          {"--lines", "FILE", "lines of 368 one-byte samples; - is standard input (default: generated lines)"},
          {"--generate", "COUNT", "how many lines to generate, if there is no --lines"},
          {"--schedule", "plain|row", "decode every line as text, or as its row requires (default: row)"},
          {"--output", "FILE", "gets 42 bytes a line (.t42); - is standard output (default: show the first page)"}};
}

Job::Job(const examples::Arguments& arguments, std::uint64_t default_lines)
    : schedule(arguments.choice("--schedule", {"plain", "row"}) == 0 ? Schedule::plain : Schedule::row),
      output(arguments.text("--output")) {
  if (output) check_output(*output, arguments);
  const auto folder = arguments.text("--tables");
  tables = folder ? load_tables(*folder) : generate_tables();
  lines = open_lines(arguments, default_lines);
}

}  // namespace teletext
