#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_PROGRAM_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_PROGRAM_HPP

#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/support/list.hpp>

#include <csignal>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

/// PoCL runs a linker for each kernel and size of group, and aborts the process if it cannot wait for that.
inline void check_can_wait_for_children() {
#ifndef _WIN32
  struct sigaction action {};
  if (::sigaction(SIGCHLD, nullptr, &action) != 0) return;
  if (action.sa_handler != SIG_IGN && (action.sa_flags & SA_NOCLDWAIT) == 0) return;
  fail(ErrorCode::unsupported,
       {"PoCL cannot compile a kernel while this process ignores SIGCHLD, since it must wait for "
        "its linker. Call signal(SIGCHLD, SIG_DFL) first"});
#endif
}

/// A program after `clBuildProgram`, which may have refused it.
struct Built {
  clhpp::Program program;
  cl_int status = CL_SUCCESS;
  std::string log{};
};

inline Built build_program(const Adapter& adapter, clhpp::Program program, const std::string& flags) {
  Built built{std::move(program)};
  cl_device_id device = adapter.device();
  built.status = api.clBuildProgram(built.program(), 1, &device, flags.c_str(), nullptr, nullptr);
  if (built.program.getBuildInfo(adapter.device, CL_PROGRAM_BUILD_LOG, &built.log) != CL_SUCCESS) built.log.clear();
  built.log = trimmed(built.log);
  if (!built.log.empty()) built.log += '\n';
  return built;
}

/// Throws only if the driver fails for some other reason than the text or the flags.
inline Built compile(const Adapter& adapter, const clhpp::Context& context, const std::string& text,
                     const std::string& flags) {
  cl_int status = CL_SUCCESS;
  const char* start = text.c_str();
  const std::size_t size = text.size();
  clhpp::Program program(api.clCreateProgramWithSource(context(), 1, &start, &size, &status));
  check(status, "creating a program");
  Built built = build_program(adapter, std::move(program), flags);
  // NVIDIA's driver calls a failure of its assembler an invalid binary.
  if (built.status != CL_BUILD_PROGRAM_FAILURE && built.status != CL_INVALID_BUILD_OPTIONS &&
      built.status != CL_INVALID_BINARY) {
    check(built.status, "building a program");
  }
  return built;
}

inline Built load_code(const Adapter& adapter, cl_context context, const std::string& code, const std::string& flags) {
  cl_device_id device = adapter.device();
  const auto* bytes = reinterpret_cast<const unsigned char*>(code.data());
  const std::size_t size = code.size();
  cl_int status = CL_SUCCESS;
  clhpp::Program program(api.clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, &status));
  return status == CL_SUCCESS ? build_program(adapter, std::move(program), flags) : Built{{}, status};
}

/// A program's binary; empty if the driver gives none. Some give one for each of the platform's devices.
inline std::string code_of(const Adapter& adapter, const clhpp::Program& program) {
  if (is_pocl(adapter)) check_can_wait_for_children();
  const auto devices = query<std::vector<cl_device_id>>(program, CL_PROGRAM_DEVICES);
  const auto sizes = query<std::vector<std::size_t>>(program, CL_PROGRAM_BINARY_SIZES);
  std::vector<std::string> binaries(sizes.size());
  List<char*> places(sizes.size());
  std::size_t own = sizes.size();
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    binaries[i].resize(sizes[i]);
    places[i] = binaries[i].data();
    if (i < devices.size() && devices[i] == adapter.device() && sizes[i] != 0) own = i;
  }
  if (own == sizes.size()) return {};
  check(api.clGetProgramInfo(program(), CL_PROGRAM_BINARIES, places.size() * sizeof(char*), places.data(), nullptr),
        "fetching a program's binary");
  return std::move(binaries[own]);
}

}  // namespace gputools::detail::ocl

#endif

#endif
