// The fake libnvrtc.

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core.hpp"

namespace fakes::nvrtc {
namespace {

enum Result : int { success = 0, out_of_memory = 1, internal_error = 11 };

struct Program : Object {
  std::string source;
  std::string log{'\0'};
  std::string ptx;
  std::string cubin;
};

template <class F>
Result attempt(const char* name, F body) {
  const Call call(name);
  if (call.fails()) return machine().failure == Failure::out_of_memory ? out_of_memory : internal_error;
  body();
  return success;
}

Result size_of(const char* name, void* program, std::string Program::*text, std::size_t* size) {
  return attempt(name, [&] { *size = (*get<Program>(program).*text).size(); });
}

Result fetch(const char* name, void* program, std::string Program::*text, char* out) {
  return attempt(name, [&] { (*get<Program>(program).*text).copy(out, std::string::npos); });
}

void compile(Program& program, std::span<const char* const> options) {
  for (const std::string_view option : options) {
    if (option.starts_with("-arch=")) machine().compiled_for = option.substr(6);
  }
  const std::string& target = machine().compiled_for;
  const int architecture = std::atoi(target.c_str() + target.find('_') + 1);
  const std::vector<int>& known = machine().nvrtc_architectures;
  demand(std::count(known.begin(), known.end(), architecture) == 1, "NVRTC must know the architecture");
  note_compilation();
  const Code code = read_code(program.source);
  const bool waits = architecture >= 90 && program.source.find("{ __gt_wait();") != std::string::npos;
  program.ptx = ".version 8.0\n.target sm_" + std::to_string(architecture) + '\n' +
                write_code(code, waits ? "griddepcontrol.wait;" : "ret;") + '\0';
  if (target.starts_with("sm_")) program.cubin = fake_cubin(code, architecture);
}

}  // namespace

GPUTOOLS_FAKE_EXPORT const char* nvrtcGetErrorString(Result result) {
  return result == out_of_memory ? "NVRTC_ERROR_OUT_OF_MEMORY" : "NVRTC_ERROR_INTERNAL_ERROR";
}

GPUTOOLS_FAKE_EXPORT Result nvrtcVersion(int* major, int* minor) {
  return attempt(__func__, [&] {
    *major = 13;
    *minor = 0;
  });
}

GPUTOOLS_FAKE_EXPORT Result nvrtcGetNumSupportedArchs(int* count) {
  return attempt(__func__, [&] { *count = static_cast<int>(machine().nvrtc_architectures.size()); });
}

GPUTOOLS_FAKE_EXPORT Result nvrtcGetSupportedArchs(int* list) {
  const std::vector<int>& known = machine().nvrtc_architectures;
  return attempt(__func__, [&] { std::copy(known.begin(), known.end(), list); });
}

GPUTOOLS_FAKE_EXPORT Result nvrtcCreateProgram(void** handle, const char* source, const char* /*name*/, int /*count*/,
                                               const char* const* /*headers*/, const char* const* /*names*/) {
  return attempt(__func__, [&] {
    Program program;
    program.source = source;
    *handle = create<void*>("NVRTC program", program);
  });
}

GPUTOOLS_FAKE_EXPORT Result nvrtcDestroyProgram(void** program) {
  const Call call(__func__);
  destroy<Program>(std::exchange(*program, nullptr));
  return call.fails() ? internal_error : success;
}

GPUTOOLS_FAKE_EXPORT Result nvrtcCompileProgram(void* program, int count, const char* const* options) {
  return attempt(__func__, [&] { compile(*get<Program>(program), {options, static_cast<std::size_t>(count)}); });
}

GPUTOOLS_FAKE_EXPORT Result nvrtcGetProgramLogSize(void* program, std::size_t* size) {
  return size_of(__func__, program, &Program::log, size);
}

GPUTOOLS_FAKE_EXPORT Result nvrtcGetProgramLog(void* program, char* out) {
  return fetch(__func__, program, &Program::log, out);
}

GPUTOOLS_FAKE_EXPORT Result nvrtcGetPTXSize(void* program, std::size_t* size) {
  return size_of(__func__, program, &Program::ptx, size);
}

GPUTOOLS_FAKE_EXPORT Result nvrtcGetPTX(void* program, char* out) {
  return fetch(__func__, program, &Program::ptx, out);
}

GPUTOOLS_FAKE_EXPORT Result nvrtcGetCUBINSize(void* program, std::size_t* size) {
  return size_of(__func__, program, &Program::cubin, size);
}

GPUTOOLS_FAKE_EXPORT Result nvrtcGetCUBIN(void* program, char* out) {
  return fetch(__func__, program, &Program::cubin, out);
}

}  // namespace fakes::nvrtc
