// Runs piglit's OpenCL program tests on Device::best(), or compares two such runs.

#include "common/arguments.hpp"
#include "common/output_file.hpp"
#include "common/parallel.hpp"
#include "judge.hpp"
#include "results.hpp"
#include "workers.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;
using conformance::Progress;
using conformance::Result;

conformance::Results read_results(const std::string& text) {
  std::istringstream in(text);
  return conformance::read_results(in);
}

/// The test files under `root`, as paths from there, in order.
std::vector<std::string> find_files(const fs::path& root) {
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    const fs::path extension = entry.path().extension();
    if (extension == ".cl" || extension == ".program_test") {
      files.push_back(entry.path().lexically_relative(root).string());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> choose_files(const fs::path& root, const examples::Arguments& arguments) {
  std::vector<std::string> files;
  if (const auto list = arguments.text("--list")) {
    std::istringstream in(piglit::read_text(*list));
    for (std::string line; std::getline(in, line);) {
      if (!piglit::trim(line).empty()) files.push_back(piglit::trim(line));
    }
  } else {
    files = find_files(root);
  }
  const std::string only = arguments.text("--only").value_or("");
  const std::size_t every = arguments.number("--every", 1, 1'000'000).value_or(1);
  std::size_t seen = 0;
  std::erase_if(files,
                [&](const std::string& file) { return file.find(only) == std::string::npos || seen++ % every != 0; });
  if (files.empty()) throw std::runtime_error("there are no such test files in " + root.string());
  return files;
}

/// One run over a list of files. Every process appends its results to one nameless file.
class Run {
 public:
  Run(const fs::path& root, const examples::Arguments& arguments)
      : root_(fs::absolute(root)),
        files_(choose_files(root, arguments)),
        seconds_(static_cast<unsigned>(arguments.number("--timeout", 1, 86'400).value_or(120))),
        judge_(arguments.text("--compile").value_or("")) {
    if (!log_ || fcntl(fileno(log_.get()), F_SETFL, O_APPEND) != 0)
      throw std::runtime_error("cannot make a temporary file");
  }

  /// Returns the lines of results.
  std::string operator()(std::size_t workers) {
    conformance::run_in_workers({files_.size(), [this](Progress& progress) { return run_file(progress); },
                                 [this](Progress& progress, int status) { note_death(progress, status); }},
                                std::min(workers, files_.size()));
    std::rewind(log_.get());
    std::string text;
    for (int c = std::fgetc(log_.get()); c != EOF; c = std::fgetc(log_.get())) text += static_cast<char>(c);
    return text;
  }

 private:
  void record(Progress& progress, const std::string& name, Result result) {
    result.name = name;
    const std::string line = conformance::result_line(files_[progress.file], progress.next_case++, result);
    if (write(fileno(log_.get()), line.data(), line.size()) != std::ssize(line)) std::perror("cannot record a result");
  }

  void record_rest(Progress& progress, const piglit::File& file, const Result& result) {
    while (progress.next_case < file.cases.size()) record(progress, file.cases[progress.next_case].name, result);
    progress.has_file = false;
  }

  bool run_file(Progress& progress) {
    piglit::File file;
    try {
      file = piglit::read_file(root_ / files_[progress.file]);
    } catch (const std::exception& error) {
      record(progress, "read", {"error", {}, error.what()});
      return true;
    }
    alarm(seconds_);
    if (const auto settled = judge_.build(file)) record_rest(progress, file, *settled);
    progress.built = true;
    while (progress.next_case < file.cases.size() && !judge_.spoilt()) {
      alarm(seconds_);
      const piglit::Case& test = file.cases[progress.next_case];
      record(progress, test.name, judge_.run(test));
    }
    alarm(0);
    return !judge_.spoilt();
  }

  void note_death(Progress& progress, int status) {
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const Result result{
        signal == SIGALRM ? "timeout" : "crash", {}, signal == 0 ? "the process exited" : strsignal(signal)};
    const piglit::File file = piglit::read_file(root_ / files_[progress.file]);
    if (progress.built && progress.next_case < file.cases.size()) {
      record(progress, file.cases[progress.next_case].name, result);
    } else {
      record_rest(progress, file, result);
    }
  }

  fs::path root_;
  std::vector<std::string> files_;
  unsigned seconds_;
  conformance::Judge judge_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> log_{std::tmpfile(),
                                                       [](std::FILE* file) { return std::fclose(file); }};
};

void run(const examples::Arguments& arguments) {
  const auto path = arguments.text("PATH");
  if (!path) throw examples::UsageError("expected a folder of test files");
  if (const auto reference = arguments.text("--compare")) {
    if (conformance::compare(read_results(piglit::read_text(*reference)), read_results(piglit::read_text(*path)),
                             std::cout))
      return;
    throw std::runtime_error("the second run falls short of the first");
  }

  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  examples::OutputFile output(arguments.text("--output").value_or("-"));
  const auto results =
      read_results(Run(*path, arguments)(arguments.number("--jobs", 1, 1024).value_or(examples::thread_count())));
  for (const auto& [key, result] : results) {
    if (arguments.has("--output") || result.outcome != "pass")
      output.write(conformance::result_line(key.first, key.second, result));
  }
  output.commit();
  if (!conformance::summarize(results, std::cout) && !arguments.has("--output"))
    throw std::runtime_error("some cases did not pass");
}

}  // namespace

int main(int argc, char** argv) {
  const examples::Usage usage{
      "conformance",
      "Runs piglit's OpenCL program tests on the device that GPUTOOLS_BACKEND and GPUTOOLS_DEVICE choose.\n"
      "A .cl file with no piglit header is only built.",
      {{"PATH", "", "a folder of .cl and .program_test files; with --compare, a file of results"},
       {"--list", "FILE", "run the files named in FILE, one to a line, from PATH"},
       {"--only", "TEXT", "run the files whose path holds TEXT"},
       {"--every", "N", "run every Nth file"},
       {"--jobs", "N", "how many processes to use; the default is one for each processor"},
       {"--timeout", "SECONDS", "the limit for one build or one case; the default is 120"},
       {"--compile", "ARCH", "only compile, for a CUDA architecture such as sm_90, with no GPU"},
       {"--output", "FILE", "write every case's result to FILE; otherwise any that fails is printed, and is an error"},
       {"--compare", "FILE", "say how the results in PATH fare on the cases that pass in FILE"}}};
  return examples::run_main(argc, argv, usage, run);
}
