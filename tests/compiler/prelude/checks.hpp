#ifndef GPUTOOLS_TESTS_PRELUDE_CHECKS_HPP
#define GPUTOOLS_TESTS_PRELUDE_CHECKS_HPP

// Runs many small pieces of OpenCL C in one kernel, on every device, and judges each result on the host.

#include <gputools/core.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace prelude_test {

using Bits = std::uint64_t;
using Row = std::array<Bits, 3>;

struct Check {
  std::string code;  ///< Statements that set `ulong r` from the row's `ulong x, y, z`.
  std::function<bool(const Row&, Bits result)> holds;
  bool cuda_only = false;  ///< For where an OpenCL driver is known to depart from the specification.
};

/// Builds `source` for CUDA without a device. Counts a skip if there is no NVRTC.
void require_cuda_build(const std::string& source, const gputools::BuildOptions& options = {});

/// What a source needs of a device. Those that lack it are left out, which counts as a skip; CUDA may lack nothing.
struct Needs {
  std::string macro{};    ///< An extension's or a feature's.
  std::string version{};  ///< For `-cl-std`.
  bool gpu = false;
};

/// `source` built on every device and back end that has its `needs`, and in any case for CUDA.
std::vector<gputools::Program> build_everywhere(const std::string& source, const Needs& needs = {});

bool is_cuda(const gputools::Program& program);

/// Names the program's device, for a failure's message.
std::string where(const gputools::Program& program);

/// Runs every check on every row, and fails once for each check that does not hold.
void run_checks(const std::vector<Check>& checks, const std::vector<Row>& rows, const Needs& needs = {});

}  // namespace prelude_test

#endif
