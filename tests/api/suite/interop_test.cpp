// Memory and queues shared with other libraries, with no copy.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <gputools/gputools.hpp>
#include <thread>
#include <vector>

#if GPUTOOLS_TEST_CUBLAS
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#endif

#include "support/devices.hpp"
#include "targets.hpp"

namespace suite {
namespace {

constexpr const char* source = "kernel void bump(global float* x) { x[get_global_id(0)] += 1; }";

}  // namespace

TEST_CASE("OpenCL calls work on a run's queue and buffers, and a kernel on borrowed memory") {
  for (const Device& device : support::every_device()) {
    if (device.backend_name() != "opencl") continue;
    INFO(device.name());
    Program::from_source(device, source).run([&](Scope& gpu) {
      cl_command_queue queue = OpenCL::native_handle(gpu);
      cl_context context = nullptr;
      cl_device_id id = nullptr;
      clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
      clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, nullptr);
      CHECK(id == OpenCL::native_handle(device));

      const auto ours = gpu.create_buffer<float>(4, 2);
      cl_mem theirs = clCreateBuffer(context, CL_MEM_READ_WRITE, 16, nullptr, nullptr);
      REQUIRE(clEnqueueCopyBuffer(queue, OpenCL::native_handle(ours), theirs, 0, 0, 16, 0, nullptr, nullptr) == 0);
      const Slice<float> borrowed = OpenCL::borrow<float>(gpu, theirs, 4);
      CHECK(OpenCL::native_handle(borrowed) == theirs);
      CHECK_ERROR(OpenCL::borrow<float>(gpu, theirs, 5), "out_of_range");
      CHECK_ERROR(gpu.copy(borrowed, OpenCL::borrow<float>(gpu, theirs, 4)), "overlap");
      clReleaseMemObject(theirs);
      gpu.create_kernel("bump", exactly(2)).run(borrowed.slice(1, 2));
      CHECK(gpu.read_buffer(borrowed) == std::vector<float>{2, 3, 3, 2});
      CHECK_ERROR(OpenCL::native_handle(ours.slice(1, 1)), "invalid_argument");
      CHECK_ERROR(Cuda::native_handle(ours), "unsupported");
    });
  }
}

TEST_CASE("a cl_mem that the user retains outlives its buffer") {
  for (const Device& device : support::every_device()) {
    if (device.backend_name() != "opencl") continue;
    INFO(device.name());
    const auto program = Program::from_source(device, source);
    const std::vector<float> values(1 << 20, 7);
    cl_mem kept = program.run([&](Scope& gpu) {
      const auto buffer = gpu.create_buffer_from_slice(values);
      REQUIRE(clRetainMemObject(OpenCL::native_handle(buffer)) == CL_SUCCESS);
      return OpenCL::native_handle(buffer);
    });
    device.trim();
    CHECK(program.run([&](Scope& gpu) { return gpu.read_buffer(OpenCL::borrow<float>(gpu, kept, values.size())); }) ==
          values);
    clReleaseMemObject(kept);
  }
}

TEST_CASE("the CUDA runtime and cuBLAS work on a run's stream and buffers, and a kernel on borrowed memory") {
#if GPUTOOLS_TEST_CUBLAS
  if (BasicDevice<Cuda>::all().empty()) SKIP_WITHOUT_GPU("no CUDA device");
  const Device device = BasicDevice<Cuda>::best();
  REQUIRE(cudaSetDevice(Cuda::native_handle(device)) == cudaSuccess);
  void* theirs = nullptr;
  REQUIRE(cudaMalloc(&theirs, 16) == cudaSuccess);
  cublasHandle_t blas = nullptr;
  REQUIRE(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);
  const HostBuffer<float> out(device, 4);
  Program::from_source(device, source).run([&](Scope& gpu) {
    cudaStream_t stream = Cuda::native_handle(gpu);
    const auto x = gpu.create_buffer_from_slice(std::array{0.F, 1.F, 2.F, 3.F, 4.F});
    const Slice<float> y = Cuda::borrow<float>(gpu, theirs, 4);
    CHECK(reinterpret_cast<void*>(Cuda::native_handle(y)) == theirs);
    CHECK(cudaMemsetAsync(theirs, 0, 16, stream) == cudaSuccess);
    gpu.create_kernel("bump", exactly(4)).run(y);
    const float factor = 10;
    CHECK(cublasSetStream(blas, stream) == CUBLAS_STATUS_SUCCESS);
    CHECK(cublasSaxpy(blas, 4, &factor, reinterpret_cast<const float*>(Cuda::native_handle(x.slice(1, 4))), 1,
                      static_cast<float*>(theirs), 1) == CUBLAS_STATUS_SUCCESS);
    gpu.create_kernel("bump", exactly(4)).run(y);
    gpu.wait();
    CHECK(cudaMemcpyAsync(out.data(), theirs, 16, cudaMemcpyDeviceToHost, stream) == cudaSuccess);
    CHECK_ERROR(Cuda::borrow<float>(gpu, theirs, 1 << 30), "out_of_range");
    CHECK_ERROR(Cuda::borrow<float>(gpu, &factor, 1), "invalid_argument");
  });
  CHECK(std::vector(out.begin(), out.end()) == std::vector<float>{12, 22, 32, 42});
  CHECK(cublasDestroy(blas) == CUBLAS_STATUS_SUCCESS);
  CHECK(cudaFree(theirs) == cudaSuccess);
#else
  SKIP_WITHOUT_GPU("the CUDA toolkit was not found");
#endif
}

TEST_CASE("recording neither suffers from another thread's waits nor breaks another library's capture") {
#if GPUTOOLS_TEST_CUBLAS
  if (BasicDevice<Cuda>::all().empty()) SKIP_WITHOUT_GPU("no CUDA device");
  Program::from_source(BasicDevice<Cuda>::best(), source).run([](Scope& gpu) {
    const auto x = gpu.create_buffer<float>(1, 0);
    const auto record = [&] {
      return gpu.record([&] {
        for (int i = 0; i < 20; ++i) gpu.create_kernel("bump", exactly(1)).run(x);
      });
    };
    {
      const std::jthread waiter([](const std::stop_token& stop) {
        while (!stop.stop_requested()) CHECK(cudaDeviceSynchronize() == cudaSuccess);
      });
      for (int i = 0; i < 20; ++i) gpu.replay(record());
    }
    cudaStream_t theirs = nullptr;
    cudaGraph_t captured = nullptr;
    REQUIRE(cudaStreamCreateWithFlags(&theirs, cudaStreamNonBlocking) == cudaSuccess);
    REQUIRE(cudaStreamBeginCapture(theirs, cudaStreamCaptureModeGlobal) == cudaSuccess);
    const Graph ours = record();
    CHECK(cudaStreamEndCapture(theirs, &captured) == cudaSuccess);
    gpu.replay(ours);
    CHECK(gpu.read_buffer(x)[0] == 420);
    cudaGraphDestroy(captured);
    cudaStreamDestroy(theirs);
  });
#else
  SKIP_WITHOUT_GPU("the CUDA toolkit was not found");
#endif
}

}  // namespace suite
