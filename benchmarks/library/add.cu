extern "C" __global__ void add(unsigned n, const unsigned* a, const unsigned* b, unsigned* sum) {
  size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}
