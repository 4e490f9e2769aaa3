// The fake libOpenCL: programs and kernels.

#include <algorithm>

#include "opencl.hpp"

// The Khronos headers declare these functions, with parameter names of their own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

using namespace fakes;
using namespace fakes::opencl;

namespace {

struct Program : InContext {
  std::string text;
  bool from_source = false;
  bool has_names = false;
  std::optional<Code> code;
};

std::string binary_start(cl_device_id device) { return "binary for " + hardware_of(device).name + '\n'; }

const Code& code_of(cl_program program) {
  demand(get<Program>(program)->code.has_value(), "the program must be built");
  return *get<Program>(program)->code;
}

std::vector<cl_device_id> devices_of(cl_program program) {
  cl_device_id own = get<Context>(get<Program>(program)->context)->device;
  if (machine().binaries != Binaries::one_for_each_device) return {own};
  std::vector<cl_device_id> all;
  while (all.size() < platform_of(own).devices.size()) {
    all.push_back(reinterpret_cast<cl_device_id>(number_of(own) / 256 * 256 + all.size() + 1));
  }
  return all;
}

cl_int program_info(cl_program program, cl_program_info name, const Reply& reply) {
  std::vector<std::string> binaries;
  std::vector<std::size_t> sizes;
  for (cl_device_id device : devices_of(program)) {
    binaries.push_back(machine().binaries == Binaries::none ? "" : binary_start(device) + write_code(code_of(program)));
    sizes.push_back(binaries.back().size());
  }
  if (name == CL_PROGRAM_NUM_KERNELS) return reply.one(code_of(program).symbols.size());
  if (name == CL_PROGRAM_CONTEXT) return reply.one(get<Program>(program)->context);
  if (name == CL_PROGRAM_DEVICES) return reply.list(devices_of(program));
  if (name == CL_PROGRAM_BINARY_SIZES) return reply.list(sizes);
  demand(name == CL_PROGRAM_BINARIES && reply.room >= sizes.size() * sizeof(char*), "each device must have a place");
  for (std::size_t i = 0; i < sizes.size(); ++i) binaries[i].copy(static_cast<char**>(reply.out)[i], sizes[i]);
  return CL_SUCCESS;
}

cl_kernel create_kernel(cl_program program, const std::string& symbol) {
  auto kernel = in_context<Kernel>(get<Program>(program)->context);
  kernel.symbol = symbol;
  kernel.answer = code_of(program).answer;
  kernel.has_names = get<Program>(program)->has_names;
  kernel.arguments.resize(known_kernel(symbol).parameters.size());
  return create<cl_kernel>("kernel", kernel);
}

cl_int parameter_info(char kind, cl_kernel_arg_info name, const Reply& reply) {
  const std::map<char, std::pair<const char*, cl_uint>> types{
      {'n', {"uint", CL_KERNEL_ARG_ADDRESS_PRIVATE}},     {'r', {"uint*", CL_KERNEL_ARG_ADDRESS_GLOBAL}},
      {'w', {"uint*", CL_KERNEL_ARG_ADDRESS_GLOBAL}},     {'l', {"void*", CL_KERNEL_ARG_ADDRESS_LOCAL}},
      {'i', {"image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL}}, {'s', {"sampler_t", CL_KERNEL_ARG_ADDRESS_PRIVATE}},
      {'c', {"uint*", CL_KERNEL_ARG_ADDRESS_CONSTANT}}};
  switch (name) {
    case CL_KERNEL_ARG_NAME: return reply.text({kind});
    case CL_KERNEL_ARG_TYPE_NAME: return reply.text(types.at(kind).first);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return reply.one(types.at(kind).second);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return reply.one<cl_bitfield>(kind == 'r' ? CL_KERNEL_ARG_TYPE_CONST : 0);
    default: return reply.one<cl_uint>(kind == 'i' ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_NONE);
  }
}

Kernel::Argument argument_of(char kind, std::size_t size, const void* value) {
  if (kind == 'l') {
    demand(size > 0 && value == nullptr, "local memory must have a size and no value");
    return {.set = true, .local_bytes = size};
  }
  demand(size == (kind == 'n' ? sizeof(cl_uint) : sizeof(void*)), "an argument must have its parameter's size");
  if (kind == 'n') return {.set = true, .number = *static_cast<const cl_uint*>(value)};
  if (kind == 's') {
    get<Sampler>(*static_cast<const cl_sampler*>(value));
    return {.set = true};
  }
  cl_mem memory = *static_cast<const cl_mem*>(value);
  demand((memory != nullptr && get<Memory>(memory)->is_image) == (kind == 'i'), "images and buffers must not mix");
  return {.set = true, .memory = memory};
}

}  // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                                     cl_int* status) {
  return make<cl_program>(__func__, status, [&](cl_program& handle) {
    auto program = in_context<Program>(context);
    program.from_source = true;
    for (cl_uint i = 0; i < count; ++i) program.text.append(texts[i], sizes[i]);
    handle = create<cl_program>("module", program);
    return CL_SUCCESS;
  });
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint /*count*/, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries, cl_int* /*each*/,
                                     cl_int* status) {
  return make<cl_program>(__func__, status, [&](cl_program& handle) {
    auto program = in_context<Program>(context);
    program.text.assign(reinterpret_cast<const char*>(binaries[0]), sizes[0]);
    if (!program.text.starts_with(binary_start(devices[0]))) return CL_INVALID_BINARY;
    handle = create<cl_program>("module", program);
    return CL_SUCCESS;
  });
}

cl_int clBuildProgram(cl_program handle, cl_uint /*count*/, const cl_device_id* /*devices*/, const char* flags,
                      void(CL_CALLBACK* /*notify*/)(cl_program, void*), void* /*user*/) {
  return work(__func__, [&] {
    const auto program = get<Program>(handle);
    if (program->from_source) note_compilation();
    machine().opencl_flags = flags;
    program->has_names = program->from_source && std::strstr(flags, "-cl-kernel-arg-info") != nullptr;
    program->code = read_code(program->text);
    return CL_SUCCESS;
  });
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id /*device*/, cl_program_build_info name, size_t room,
                             void* out, size_t* size) {
  return query(__func__, [&] {
    get<Program>(program);
    return name == CL_PROGRAM_BUILD_LOG ? Reply{room, out, size}.text("\n") : CL_INVALID_VALUE;
  });
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void* out, size_t* size) {
  return query(__func__, [&] { return program_info(program, name, {room, out, size}); });
}

cl_int clRetainProgram(cl_program program) { return retain<Program>(__func__, program); }
cl_int clReleaseProgram(cl_program program) { return let_go<Program>(__func__, program); }

cl_kernel clCreateKernel(cl_program program, const char* symbol, cl_int* status) {
  return make<cl_kernel>(__func__, status, [&](cl_kernel& handle) {
    const std::vector<std::string>& symbols = code_of(program).symbols;
    if (std::count(symbols.begin(), symbols.end(), symbol) == 0) return CL_INVALID_KERNEL_NAME;
    handle = create_kernel(program, symbol);
    return CL_SUCCESS;
  });
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* out, cl_uint* found) {
  return work(__func__, [&] {
    const std::vector<std::string>& symbols = code_of(program).symbols;
    demand(out == nullptr || room >= symbols.size(), "every kernel must have a place");
    for (std::size_t i = 0; out != nullptr && i < symbols.size(); ++i) out[i] = create_kernel(program, symbols[i]);
    if (found != nullptr) *found = static_cast<cl_uint>(symbols.size());
    return CL_SUCCESS;
  });
}

cl_int clGetKernelInfo(cl_kernel handle, cl_kernel_info name, size_t room, void* out, size_t* size) {
  return query(__func__, [&] {
    const auto kernel = get<Kernel>(handle);
    const Reply reply{room, out, size};
    if (name == CL_KERNEL_FUNCTION_NAME) return reply.text(kernel->symbol);
    return name == CL_KERNEL_NUM_ARGS ? reply.one(static_cast<cl_uint>(kernel->arguments.size())) : CL_INVALID_VALUE;
  });
}

cl_int clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t room, void* out,
                          size_t* size) {
  return query(__func__, [&] {
    const auto kernel = get<Kernel>(handle);
    if (!kernel->has_names) return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return parameter_info(known_kernel(kernel->symbol).parameters.at(index), name, {room, out, size});
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                                void* out, size_t* size) {
  return query(__func__, [&] {
    const Reply reply{room, out, size};
    const std::size_t limit = known_kernel(get<Kernel>(kernel)->symbol).group_limit;
    if (name == CL_KERNEL_LOCAL_MEM_SIZE || name == CL_KERNEL_PRIVATE_MEM_SIZE) return reply.one<cl_ulong>(0);
    if (name == CL_KERNEL_COMPILE_WORK_GROUP_SIZE) return reply.list(std::vector<std::size_t>(3));
    return reply.one(hardware_of(device).nvidia ? std::min<std::size_t>(limit, 256) : limit);
  });
}

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  return query(__func__, [&] {
    const auto kernel = get<Kernel>(handle);
    kernel->arguments.at(index) = argument_of(known_kernel(kernel->symbol).parameters.at(index), size, value);
    return CL_SUCCESS;
  });
}

cl_int clRetainKernel(cl_kernel kernel) { return retain<Kernel>(__func__, kernel); }
cl_int clReleaseKernel(cl_kernel kernel) { return let_go<Kernel>(__func__, kernel); }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
