#include "checks.hpp"

#include <gputools/gputools.hpp>

#include <cstddef>
#include <ios>

#include "support/catch.hpp"
#include "support/devices.hpp"

namespace prelude_test {

void require_cuda_build(const std::string& source, const gputools::BuildOptions& options) {
  try {
    const auto binary = gputools::Cuda::compile(source, "sm_90", options);
    CHECK(!binary.empty());
  } catch (const gputools::Error& error) {
    if (error.code() == gputools::ErrorCode::build_failed) throw;
    support::note_skip(error.what());
  }
}

bool is_cuda(const gputools::Program& program) { return program.device().backend_name() == "cuda"; }

std::string where(const gputools::Program& program) { return support::describe(program.device()); }

std::vector<gputools::Program> build_everywhere(const std::string& source, const Needs& needs) {
  gputools::BuildOptions options;
  if (!needs.version.empty()) options.flags = {"-cl-std=" + needs.version};
  const std::string guarded =
      "#ifdef " + needs.macro + "\n" + source + "\n#else\nkernel void lacking(int n) {}\n#endif";
  std::vector<gputools::Program> programs;
  bool built_for_cuda = false;
  for (const gputools::Device& device : support::every_device()) {
    if (needs.gpu && !device.is_gpu()) continue;
    const bool on_cuda = device.backend_name() == "cuda";
    auto program = gputools::Program::from_source(device, on_cuda || needs.macro.empty() ? source : guarded, options);
    built_for_cuda = built_for_cuda || on_cuda;
    if (program.kernel_names().front() == "lacking") {
      support::note_skip(where(program) + " lacks " + needs.macro);
    } else {
      programs.push_back(std::move(program));
    }
  }
  if (!built_for_cuda) require_cuda_build(source, options);
  return programs;
}

void run_checks(const std::vector<Check>& checks, const std::vector<Row>& rows, const Needs& needs) {
  std::string source = needs.macro == "cl_khr_fp16" ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable" : "";
  source += R"(
kernel void check(global const ulong* rows, global ulong* results) {
  const size_t row = get_global_id(0);
  const ulong x = rows[3 * row], y = rows[3 * row + 1], z = rows[3 * row + 2];
  ulong r;
  results += row * )" +
            std::to_string(checks.size()) + ";\n";
  for (const Check& check : checks) source += "  { " + check.code + " } *results++ = r;\n";
  source += "}\n";

  for (const gputools::Program& program : build_everywhere(source, needs)) {
    const std::vector<Bits> results = program.run([&](gputools::Scope& gpu) {
      const auto out = gpu.create_buffer<Bits>(rows.size() * checks.size());
      gpu.create_kernel("check", rows.size(), 1).run(gpu.create_buffer_from_slice(rows).as<Bits>(), out);
      return gpu.read_buffer(out);
    });
    std::size_t failed = 0;
    for (std::size_t i = 0; i < checks.size(); ++i) {
      if (checks[i].cuda_only && !is_cuda(program)) continue;
      for (std::size_t j = 0; j < rows.size(); ++j) {
        const Bits result = results[j * checks.size() + i];
        if (checks[i].holds(rows[j], result)) continue;
        FAIL_CHECK(where(program) << ": " << checks[i].code << std::hex << " gave 0x" << result << " for 0x"
                                  << rows[j][0] << ", 0x" << rows[j][1] << ", 0x" << rows[j][2]);
        ++failed;
        break;
      }
    }
    CHECK(failed == 0);
  }
}

}  // namespace prelude_test
