// Runs piglit's OpenCL program tests on Device::best(), or compares two such runs.

#include "common/output_file.hpp"
#include "common/parallel.hpp"
#include "judge.hpp"
#include "options.hpp"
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
using conformance::Options;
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

std::vector<std::string> choose_files(const fs::path& root, const Options& options) {
  std::vector<std::string> files;
  if (const auto& list = options.list) {
    std::istringstream in(piglit::read_text(*list));
    for (std::string line; std::getline(in, line);) {
      if (!piglit::trim(line).empty()) files.push_back(piglit::trim(line));
    }
  } else {
    files = find_files(root);
  }
  std::size_t seen = 0;
  std::erase_if(files, [&](const std::string& file) {
    return file.find(options.only) == std::string::npos || seen++ % options.every != 0;
  });
  if (files.empty()) throw std::runtime_error("there are no such test files in " + root.string());
  return files;
}

/// One run over a list of files. Every process appends its results to one nameless file.
class Run {
 public:
  Run(const fs::path& root, const Options& options)
      : root_(fs::absolute(root)),
        files_(choose_files(root, options)),
        seconds_(options.timeout),
        judge_(options.compile) {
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

void run(const Options& options) {
  if (const auto& reference = options.compare) {
    if (conformance::compare(read_results(piglit::read_text(*reference)), read_results(piglit::read_text(options.path)),
                             std::cout))
      return;
    throw std::runtime_error("the second run falls short of the first");
  }

  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  examples::OutputFile output(options.output.value_or("-"));
  const auto results = read_results(Run(options.path, options)(options.jobs.value_or(examples::thread_count())));
  for (const auto& [key, result] : results) {
    if (options.output || result.outcome != "pass")
      output.write(conformance::result_line(key.first, key.second, result));
  }
  output.commit();
  if (!conformance::summarize(results, std::cout) && !options.output)
    throw std::runtime_error("some cases did not pass");
}

}  // namespace

int main(int argc, char** argv) try {
  if (const auto options = conformance::read_options(argc, argv)) run(*options);
} catch (const conformance::UsageError& error) {
  std::cerr << "conformance: " << error.what() << "\nTry 'conformance --help'.\n";
  return 2;
} catch (const std::exception& error) {
  std::cerr << "conformance: " << error.what() << '\n';
  return 1;
}
