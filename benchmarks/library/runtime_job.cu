#include "runtime_job.hpp"

#include "add.cu"

#include <cstdint>
#include <stdexcept>

namespace bench {

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

RuntimeJob::RuntimeJob(const std::string& pci_address) {
  int device = 0;
  check(cudaDeviceGetByPCIBusId(&device, pci_address.c_str()));
  check(cudaSetDevice(device));
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep_all = UINT64_MAX;
  check(cudaDeviceGetDefaultMemPool(&pool, device));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  stream_ = stream;
}

RuntimeJob::~RuntimeJob() { cudaStreamDestroy(static_cast<cudaStream_t>(stream_)); }

void RuntimeJob::run(unsigned n, const unsigned* a, const unsigned* b, unsigned* sum) const {
  const auto stream = static_cast<cudaStream_t>(stream_);
  const size_t bytes = n * sizeof(unsigned);
  unsigned* buffers[3];
  for (unsigned*& buffer : buffers) check(cudaMallocAsync(&buffer, bytes, stream));
  check(cudaMemcpyAsync(buffers[0], a, bytes, cudaMemcpyHostToDevice, stream));
  check(cudaMemcpyAsync(buffers[1], b, bytes, cudaMemcpyHostToDevice, stream));
  add<<<(n + 255) / 256, 256, 0, stream>>>(n, buffers[0], buffers[1], buffers[2]);
  check(cudaGetLastError());
  check(cudaMemcpyAsync(sum, buffers[2], bytes, cudaMemcpyDeviceToHost, stream));
  for (unsigned* buffer : buffers) check(cudaFreeAsync(buffer, stream));
  check(cudaStreamSynchronize(stream));
}

}  // namespace bench
