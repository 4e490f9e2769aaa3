// The fake libcuda: modules, and the compiler of PTX. It takes real cubins too, if their kernels are known.

#include <elf.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "cuda.hpp"

namespace fakes::cuda {
namespace {

struct Link : InContext {
  char* log = nullptr;
  std::size_t log_size = 0;
  std::string cubin;
};

/// Like the real driver, this trusts the file's own lengths.
std::string_view elf_at(const void* image, Elf64_Ehdr& header) {
  std::memcpy(&header, image, sizeof header);
  demand(std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0, "a module must be a cubin");
  return {static_cast<const char*>(image), header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize};
}

int architecture_of(const Elf64_Ehdr& header) {
  constexpr int moved_in_version = 8;
  return static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= moved_in_version ? 8 : 0) & 0xFF);
}

/// Why the compiler refuses `ptx`; null if it does not.
const char* fault_in(std::string_view ptx) {
  const std::size_t target = ptx.find(".target sm_");
  if (target == std::string_view::npos) return "ptxas fatal : Missing .target directive";
  if (std::atoi(ptx.data() + target + 11) > current_gpu().architecture) return "ptxas fatal : SM version is too high";
  const bool balanced = std::count(ptx.begin(), ptx.end(), '{') == std::count(ptx.begin(), ptx.end(), '}');
  return balanced ? nullptr : "ptxas fatal : Parsing error near the end";
}

}  // namespace

GPUTOOLS_FAKE_EXPORT cu::Result cuModuleLoadData(CUmod_st** handle, const void* image) {
  return work(__func__, [&]() -> cu::Result {
    Elf64_Ehdr header{};
    const Code code = read_code(elf_at(image, header));
    if (architecture_of(header) != current_gpu().architecture) return no_binary_for_gpu;
    Module module;
    for (const std::string& symbol : code.symbols) {
      module.functions.push_back({.symbol = symbol, .answer = code.answer, .code = module.code});
    }
    *handle = create<CUmod_st*>("module", module);
    return cu::success;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuModuleUnload(CUmod_st* module) {
  return release_call(__func__, [&] {
    mark_freed(get<Module>(module)->code);
    destroy_here<Module>(module);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuModuleGetFunction(CUfunc_st** function, CUmod_st* module, const char* symbol) {
  return work(__func__, [&]() -> cu::Result {
    const std::vector<Function>& functions = get_here<Module>(module)->functions;
    for (std::size_t i = 0; i < functions.size(); ++i) {
      if (functions[i].symbol != symbol) continue;
      *function = function_handle(module, i);
      return cu::success;
    }
    return not_found;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuFuncGetAttribute(int* value, int attribute, CUfunc_st* handle) {
  return work(__func__, [&] {
    const Function& function = function_of(handle);
    *value = 0;
    if (attribute == cu::function_max_threads) *value = static_cast<int>(known_kernel(function.symbol).group_limit);
    if (attribute == cu::function_max_dynamic_shared) *value = function.dynamic_shared_bytes;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuFuncSetAttribute(CUfunc_st* function, int attribute, int value) {
  return work(__func__, [&] {
    demand(attribute == cu::function_max_dynamic_shared && value <= most_shared_bytes, "the device must have as much");
    function_of(function).dynamic_shared_bytes = value;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuLinkCreate_v2(unsigned count, int* options, void** values, CUlinkState_st** handle) {
  return work(__func__, [&] {
    Link link;
    for (unsigned i = 0; i < count; ++i) {
      machine().jit_options[options[i]] = number_of(values[i]);
      if (options[i] == cu::jit_error_log) link.log = static_cast<char*>(values[i]);
      if (options[i] == cu::jit_error_log_size) link.log_size = number_of(values[i]);
    }
    *handle = create<CUlinkState_st*>("link", link);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuLinkAddData_v2(CUlinkState_st* handle, int type, void* data, std::size_t size,
                                                 const char* /*name*/, unsigned /*count*/, int* /*options*/,
                                                 void** /*values*/) {
  return work(__func__, [&]() -> cu::Result {
    const auto link = get_here<Link>(handle);
    const std::string_view ptx(static_cast<const char*>(data), size);
    demand(type == cu::jit_input_ptx && ptx.ends_with('\0'), "PTX must end in a NUL");
    machine().ptx_address = data;
    note_compilation();
    if (const char* fault = fault_in(ptx)) {
      std::snprintf(link->log, link->log_size, "%s", fault);
      return invalid_ptx;
    }
    link->cubin = fake_cubin(read_code(ptx), current_gpu().architecture);
    return cu::success;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuLinkComplete(CUlinkState_st* link, void** cubin, std::size_t* size) {
  return work(__func__, [&] {
    *cubin = get_here<Link>(link)->cubin.data();
    *size = get<Link>(link)->cubin.size();
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuLinkDestroy(CUlinkState_st* link) {
  return release_call(__func__, [&] { destroy_here<Link>(link); });
}

}  // namespace fakes::cuda
