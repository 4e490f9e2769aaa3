#ifndef GPUTOOLS_EXAMPLES_TELETEXT_JOB_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_JOB_HPP

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/arguments.hpp"
#include "teletext/lines.hpp"
#include "teletext/table.hpp"

namespace teletext {

/// What the command line asks for, with the inputs opened and checked.
struct Job {
  /// The options that describe a job.
  static std::vector<examples::Option> options();

  /// Generates `default_lines` lines if the command line names none. Throws if an input is bad, or if the output would
  /// replace one.
  Job(const examples::Arguments& arguments, std::uint64_t default_lines);

  Schedule schedule;
  std::optional<std::string> output;
  Tables tables;
  std::unique_ptr<Recording> lines;
};

}  // namespace teletext

#endif
