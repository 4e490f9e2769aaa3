#ifndef GPUTOOLS_EXAMPLES_TELETEXT_JOB_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_JOB_HPP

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

  /// Throws if an input is bad, or if the output would replace one.
  explicit Job(const examples::Arguments& arguments);

  Schedule schedule;
  std::optional<std::string> output;
  Tables tables;
  std::unique_ptr<Recording> lines;
};

}  // namespace teletext

#endif
