#ifndef GPUTOOLS_TESTS_CONFORMANCE_RESULTS_HPP
#define GPUTOOLS_TESTS_CONFORMANCE_RESULTS_HPP

// The results of a run, one line to a case, and what two runs say when set side by side.

#include <algorithm>
#include <cstddef>
#include <istream>
#include <map>
#include <ostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

namespace conformance {

struct Result {
  /// `pass`; `wrong`; `refused` (a BuildError); `skipped` (it needs what the device lacks); `error` (another
  /// exception); `crash` or `timeout`.
  std::string outcome{};
  std::string name{};
  std::string detail{};
};

/// By file, and the case's index in it.
using Results = std::map<std::pair<std::string, std::size_t>, Result>;

inline std::string result_line(const std::string& file, std::size_t index, const Result& result) {
  const auto field = [](std::string text) {
    text.resize(std::min<std::size_t>(text.size(), 300));
    std::ranges::replace_if(
        text, [](char c) { return c == '\t' || c == '\n'; }, ' ');
    return '\t' + text;
  };
  return file + '\t' + std::to_string(index) + field(result.outcome) + field(result.name) + field(result.detail) + '\n';
}

inline Results read_results(std::istream& in) {
  Results results;
  for (std::string line; std::getline(in, line);) {
    std::istringstream fields(line);
    const auto field = [&] {
      std::string text;
      std::getline(fields, text, '\t');
      return text;
    };
    const std::string file = field();
    const std::string index = field();
    if (index.empty()) throw std::runtime_error("this is not a line of results: " + line.substr(0, 60));
    results[{file, std::stoul(index)}] = {field(), field(), field()};
  }
  return results;
}

/// Prints how many cases had each outcome. Returns whether all passed or were skipped.
inline bool summarize(const Results& results, std::ostream& out) {
  std::map<std::string, std::size_t> counts;
  for (const auto& [key, result] : results) ++counts[result.outcome];
  out << results.size() << " cases";
  for (const auto& [outcome, count] : counts) out << ", " << count << ' ' << outcome;
  out << '\n';
  return counts["pass"] + counts["skipped"] == results.size();
}

/// Lists the cases that `reference` passes and `candidate` does not, and prints the totals. Returns whether the
/// candidate passes at least 99% of them, and says no to all the rest before it runs anything.
inline bool compare(const Results& reference, const Results& candidate, std::ostream& out) {
  std::size_t passes = 0;
  std::size_t refusals = 0;
  std::size_t wrong = 0;
  std::size_t failures = 0;
  std::string last;
  for (const auto& [key, expected] : reference) {
    if (expected.outcome != "pass") continue;
    const Result result = candidate.contains(key) ? candidate.at(key) : Result{"missing"};
    if (result.outcome == "pass") {
      ++passes;
      continue;
    }
    const bool refused = result.outcome == "refused" || result.outcome == "skipped";
    ++(refused ? refusals : (result.outcome == "wrong" ? wrong : failures));
    // A file that does not build is listed once.
    const std::string line =
        result.outcome + ": " + key.first + (refused ? "" : ", " + expected.name) + ": " + result.detail;
    if (std::exchange(last, line) != line) out << line << '\n';
  }
  const std::size_t total = passes + refusals + wrong + failures;
  out << "Of the " << total << " cases that the first passes, the second passes " << passes << ", refuses " << refusals
      << ", is wrong in " << wrong << " and fails to run " << failures << ".\n";
  return total > 0 && 100 * passes >= 99 * total && wrong + failures == 0;
}

}  // namespace conformance

#endif
