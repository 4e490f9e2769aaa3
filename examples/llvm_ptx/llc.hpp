#ifndef GPUTOOLS_EXAMPLES_LLVM_PTX_LLC_HPP
#define GPUTOOLS_EXAMPLES_LLVM_PTX_LLC_HPP

#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "filter.hpp"

namespace llvm_ptx {

/// There is no `llc` to run.
class LlcMissing : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// LLVM's code generator, run as a child process.
struct Llc {
  std::string program = "llc";

  /// Both LLVM 14 and CUDA 13 know this one, and the driver compiles its PTX for any later GPU.
  std::string architecture = "sm_75";

  /// The PTX for `ir`, which is text or bitcode. Throws `LlcMissing`, or `std::runtime_error` with llc's messages.
  [[nodiscard]] std::string compile(std::string_view ir) const {
    Filtered result;
    try {
      result = filter({program, "-march=nvptx64", "-mcpu=" + architecture, "-o", "-"}, ir);
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::no_such_file_or_directory) throw;
      throw LlcMissing("cannot find " + program + "; install the package llvm");
    }
    // For an architecture that it does not know, llc only warns, and writes PTX that no driver takes.
    if (result.errors.find("is not a recognized processor") != std::string::npos) {
      throw std::runtime_error(program + " does not know the architecture " + architecture + "; try sm_75");
    }
    if (result.status != 0) {
      result.errors.erase(result.errors.find_last_not_of('\n') + 1);
      throw std::runtime_error(program + " failed with status " + std::to_string(result.status) + ":\n" +
                               result.errors);
    }
    return std::move(result.output);
  }
};

}  // namespace llvm_ptx

#endif
