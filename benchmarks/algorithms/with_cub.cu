// CUB has its scratch beforehand and sorts out of place. Sums and counts are read back through pinned memory.

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cstdint>
#include <cub/cub.cuh>
#include <memory>
#include <stdexcept>

#include "tasks.hpp"

namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

struct IsOdd {
  __device__ bool operator()(u32 x) const { return (x & 1) != 0; }
};

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
std::shared_ptr<T> allocate(std::size_t bytes, bool pinned = false) {
  void* memory = nullptr;
  check(pinned ? cudaMallocHost(&memory, bytes) : cudaMalloc(&memory, bytes));
  return {static_cast<T*>(memory), pinned ? cudaFreeHost : cudaFree};
}

/// `call(scratch, bytes, result, stream)` is one of CUB's.
template <class F>
Contender prepared(bool has_result, F call) {
  cudaStream_t raw = nullptr;
  check(cudaStreamCreateWithFlags(&raw, cudaStreamNonBlocking));
  const std::shared_ptr<CUstream_st> stream(raw, cudaStreamDestroy);
  const auto result = allocate<u32>(sizeof(u32));
  const auto seen = allocate<u32>(sizeof(u32), true);
  std::size_t bytes = 0;
  check(call(nullptr, bytes, result.get(), raw));
  const auto scratch = allocate<void>(bytes + 1);
  return [=]() mutable {
    check(call(scratch.get(), bytes, result.get(), stream.get()));
    if (has_result) check(cudaMemcpyAsync(seen.get(), result.get(), sizeof(u32), cudaMemcpyDeviceToHost, stream.get()));
    check(cudaStreamSynchronize(stream.get()));
    return has_result ? *seen : 0.0;
  };
}

template <class Key>
Contender radix_sort(const Memory& m, bool pairs) {
  return prepared(false, [=](void* scratch, std::size_t& bytes, u32*, cudaStream_t stream) {
    const auto* in = static_cast<const Key*>(m.in);
    auto* out = static_cast<Key*>(m.out);
    const auto n = static_cast<int>(m.n);
    constexpr int bits = 8 * sizeof(Key);
    return pairs ? cub::DeviceRadixSort::SortPairs(scratch, bytes, in, out, static_cast<const u32*>(m.extra),
                                                   static_cast<u32*>(m.extra_out), n, 0, bits, stream)
                 : cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n, 0, bits, stream);
  });
}

}  // namespace

Contender with_cub(Task task, const Memory& m) {
  const auto* in = static_cast<const u32*>(m.in);
  const auto* extra = static_cast<const u32*>(m.extra);
  auto* out = static_cast<u32*>(m.out);
  const auto n = static_cast<int>(m.n);
  switch (task) {
    case Task::sum:
      return prepared(true, [=](void* scratch, std::size_t& bytes, u32* sum, cudaStream_t stream) {
        return cub::DeviceReduce::Sum(scratch, bytes, in, sum, n, stream);
      });
    case Task::scan:
      return prepared(false, [=](void* scratch, std::size_t& bytes, u32*, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n, stream);
      });
    case Task::float_scan:
      return prepared(false, [=](void* scratch, std::size_t& bytes, u32*, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, static_cast<const float*>(m.in),
                                             static_cast<float*>(m.out), n, stream);
      });
    case Task::copy_if:
      return prepared(true, [=](void* scratch, std::size_t& bytes, u32* count, cudaStream_t stream) {
        return cub::DeviceSelect::If(scratch, bytes, in, out, count, n, IsOdd{}, stream);
      });
    case Task::histogram:
      return prepared(false, [=](void* scratch, std::size_t& bytes, u32*, cudaStream_t stream) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, static_cast<const std::uint8_t*>(m.in), out, 257, 0,
                                                   256, n, stream);
      });
    case Task::sort_32:
    case Task::sort_small_keys:
    case Task::sort_pairs_32: return radix_sort<u32>(m, task == Task::sort_pairs_32);
    case Task::sort_64:
    case Task::sort_pairs_64: return radix_sort<u64>(m, task == Task::sort_pairs_64);
    case Task::merge_sort:
      return prepared(false, [=](void* scratch, std::size_t& bytes, u32*, cudaStream_t stream) {
        return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, out, n, cuda::std::less<u32>{}, stream);
      });
    case Task::reduce_by_key:
      return prepared(true, [=](void* scratch, std::size_t& bytes, u32* count, cudaStream_t stream) {
        return cub::DeviceReduce::ReduceByKey(scratch, bytes, in, out, extra, static_cast<u32*>(m.extra_out), count,
                                              cuda::std::plus<u32>{}, n, stream);
      });
    case Task::segmented_reduce:
      return prepared(false, [=](void* scratch, std::size_t& bytes, u32*, cudaStream_t stream) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, static_cast<int>(m.segments), extra, extra + 1,
                                               stream);
      });
    default: return {};
  }
}

Contender with_thrust(Task task, const Memory& m) {
  const auto* in = static_cast<const u32*>(m.in);
  auto* out = static_cast<u32*>(m.out);
  const auto* x = static_cast<const float*>(m.in);
  const auto* y = static_cast<const float*>(m.extra);
  const std::size_t n = m.n;
  switch (task) {
    case Task::sum: return [=] { return thrust::reduce(thrust::device, in, in + n); };
    case Task::scan: return [=] { return thrust::inclusive_scan(thrust::device, in, in + n, out), 0; };
    case Task::copy_if: return [=] { return thrust::copy_if(thrust::device, in, in + n, out, IsOdd{}) - out; };
    case Task::sort_32: return [=] { return thrust::sort(thrust::device, out, out + n), 0; };
    case Task::dot: return [=] { return thrust::inner_product(thrust::device, x, x + n, y, 0.F); };
    default: return {};
  }
}
