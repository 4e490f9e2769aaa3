#ifndef GPUTOOLS_TESTS_CONFORMANCE_JUDGE_HPP
#define GPUTOOLS_TESTS_CONFORMANCE_JUDGE_HPP

// Builds piglit's files and gives each case its outcome.

#include <gputools/gputools.hpp>

#include "launch.hpp"
#include "piglit_file.hpp"
#include "results.hpp"

#include <regex.h>

#include <exception>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace conformance {

class Judge {
 public:
  /// With an `architecture`, such as `sm_90`, files are only compiled for CUDA, which needs no GPU.
  explicit Judge(std::string architecture) : architecture_(std::move(architecture)) {}

  /// Builds `file`. Returns the result of all its cases, if that settles them.
  std::optional<Result> build(const piglit::File& file) {
    try {
      if (const std::string lack = what_is_lacking(file); !lack.empty()) return Result{"skipped", {}, "needs " + lack};
      gputools::BuildOptions options{.flags = {file.build_options}};
      if (file.lowest_version > 12) options.flags.insert(options.flags.begin(), version_2_0);
      if (file.source_path.empty()) {
        build_text(file.source_text, options);
      } else {
        options.include_dirs = {file.source_path.parent_path()};
        build_file(file.source_path, options);
      }
    } catch (const gputools::BuildError& error) {
      return file.expect_build_failure ? Result{"pass"} : Result{"refused", {}, first_error(error.log())};
    } catch (const std::exception& error) {
      return Result{"error", {}, error.what()};
    }
    if (file.expect_build_failure) return Result{"wrong", {}, "it builds, but is not valid"};
    return architecture_.empty() ? std::nullopt : std::optional(Result{"pass"});
  }

  /// Runs a case of the file that was built last.
  Result run(const piglit::Case& test) {
    if (test.kernel.empty()) return {"pass"};
    try {
      const std::string mismatch = run_case(program_, test);
      if (mismatch.empty() != test.expect_failure) return {"pass"};
      return {"wrong", {}, test.expect_failure ? "it passes, but should not" : mismatch + sign_of_race(test)};
    } catch (const std::exception& error) {
      const auto* known = dynamic_cast<const gputools::Error*>(&error);
      spoilt_ = known != nullptr && known->code() != gputools::ErrorCode::invalid_argument;
      return {test.expect_failure ? "pass" : "error", {}, error.what()};
    }
  }

  /// Whether the device may be unfit for more work in this process.
  [[nodiscard]] bool spoilt() const { return spoilt_; }

 private:
  static constexpr const char* version_2_0 = "-cl-std=CL2.0";

  /// The first line that reports an error, less the folders in its path.
  static std::string first_error(const std::string& log) {
    const std::size_t at = log.find("error");
    if (at == std::string::npos) return log;
    const std::size_t start = log.find_last_of("/\n", at) + 1;
    return log.substr(start, log.find('\n', at) - start);
  }

  /// Some of piglit's kernels let a whole group write one local variable, and leave the group's size open.
  [[nodiscard]] std::string sign_of_race(piglit::Case test) const {
    if (test.local_size[0] != 0) return {};
    test.local_size = {1, 1, 1};
    return run_case(program_, test).empty() ? "; it passes in groups of one" : "";
  }

  void build_text(const std::string& text, const gputools::BuildOptions& options) {
    if (architecture_.empty()) {
      program_ = gputools::Program::from_source(gputools::Device::best(), text, options);
    } else {
      static_cast<void>(gputools::Cuda::compile(text, architecture_, options));
    }
  }

  void build_file(const std::filesystem::path& path, const gputools::BuildOptions& options) {
    if (architecture_.empty()) {
      program_ = gputools::Program::from_file(gputools::Device::best(), path, options);
    } else {
      static_cast<void>(gputools::Cuda::compile_file(path, architecture_, options));
    }
  }

  bool has_extension(const std::string& name) {
    const auto [known, is_new] = extensions_.try_emplace(name, true);
    try {
      if (is_new) build_text("#ifndef " + name + "\n#error lacking\n#endif\nkernel void probe(int n) {}\n", {});
    } catch (const gputools::BuildError& error) {
      if (error.log().find("lacking") == std::string::npos) {
        extensions_.erase(known);
        throw;
      }
      known->second = false;
    }
    return known->second;
  }

  /// Some drivers take the flag and lack the language, of which generic pointers are the mark.
  bool has_version_2_0() {
    try {
      build_text("kernel void probe(global int* p) { *to_global((int*)p) = 0; }", {.flags = {version_2_0}});
      return true;
    } catch (const gputools::BuildError&) {
      return false;
    }
  }

  [[nodiscard]] bool device_matches(const std::string& pattern) const {
    const std::string name = architecture_.empty() ? std::string(gputools::Device::best().name()) : architecture_;
    regex_t compiled;
    if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) return false;
    const bool matches = regexec(&compiled, name.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return matches;
  }

  std::string what_is_lacking(const piglit::File& file) {
    if (file.highest_version < 12) return "an older OpenCL C";
    if (file.lowest_version > 12 && !has_version_2_0()) return "OpenCL C 2.0";
    if (!file.device_pattern.empty() && !device_matches(file.device_pattern)) return "a device " + file.device_pattern;
    for (const std::string& name : file.extensions) {
      if (!has_extension(name)) return name;
    }
    return {};
  }

  std::string architecture_;
  std::map<std::string, bool> extensions_;
  gputools::Program program_;
  bool spoilt_ = false;
};

}  // namespace conformance

#endif
