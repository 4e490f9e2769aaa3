// The rival that calls OpenCL by hand.

#include "raw_opencl.hpp"

#include <map>

namespace bench {
namespace {

cl_mem allocate(const RawOpenCL& api, cl_mem_flags access, const AddData& data) {
  return create(clCreateBuffer, api.context, access, data.bytes, nullptr);
}

void upload(const RawOpenCL& api, cl_mem buffer, const std::vector<Word>& from) {
  check_opencl(clEnqueueWriteBuffer(api.queue, buffer, CL_FALSE, 0, from.size() * sizeof(Word), from.data(), 0, nullptr,
                                    nullptr));
}

void download(const RawOpenCL& api, cl_mem buffer, std::vector<Word>& to) {
  check_opencl(
      clEnqueueReadBuffer(api.queue, buffer, CL_TRUE, 0, to.size() * sizeof(Word), to.data(), 0, nullptr, nullptr));
}

void launch(const RawOpenCL& api, Word n, const std::array<cl_mem, 3>& buffers) {
  const std::size_t items = n, group = group_size;
  check_opencl(clSetKernelArg(api.kernel, 0, sizeof n, &n));
  for (cl_uint i = 0; i < buffers.size(); ++i)
    check_opencl(clSetKernelArg(api.kernel, i + 1, sizeof(cl_mem), &buffers[i]));
  check_opencl(clEnqueueNDRangeKernel(api.queue, api.kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr));
}

void add(const RawOpenCL& api, AddData& data) {
  const std::array buffers{allocate(api, CL_MEM_READ_ONLY, data), allocate(api, CL_MEM_READ_ONLY, data),
                           allocate(api, CL_MEM_WRITE_ONLY, data)};
  upload(api, buffers[0], data.a);
  upload(api, buffers[1], data.b);
  launch(api, data.n, buffers);
  download(api, buffers[2], data.sum);
  for (cl_mem buffer : buffers) check_opencl(clReleaseMemObject(buffer));
}

void launch_loop(State& state, const RawOpenCL& api) {
  AddData& data = add_data(small_size);
  cl_mem total = allocate(api, CL_MEM_READ_WRITE, data), step = allocate(api, CL_MEM_READ_ONLY, data);
  upload(api, total, data.a);
  upload(api, step, data.b);
  const auto batch = [&] {
    for (int i = 0; i < launches; ++i) launch(api, data.n, {total, step, total});
    check_opencl(clFinish(api.queue));
  };
  time_launches(state, batch, [&] {
    download(api, total, data.sum);
    return data.sum;
  });
  for (cl_mem buffer : {total, step}) check_opencl(clReleaseMemObject(buffer));
}

}  // namespace

const RawOpenCL& raw_opencl(const std::string& name) {
  static std::map<std::string, RawOpenCL> made;
  return made.try_emplace(name, name).first->second;
}

void add_opencl_cases(const Target& target) {
  add_sized_cases(target, "raw", [name = target.name](State& state, AddData& data) {
    const RawOpenCL& api = raw_opencl(name);
    time_add(state, data, data.sum, [&] { add(api, data); });
  });
  add_case(target, "launch/raw", [name = target.name](State& state) {
    launch_loop(state, raw_opencl(name));
  })->Repetitions(many_repetitions);
}

}  // namespace bench
