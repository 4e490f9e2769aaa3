#ifndef GPUTOOLS_BENCHMARKS_DRIVER_CALLS_HPP
#define GPUTOOLS_BENCHMARKS_DRIVER_CALLS_HPP

// Checked calls of the CUDA Driver API, straight from cuda.h and sharing no code with gputools.

#include <cuda.h>
#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace bench {

// Found at run time only so that the benchmarks start on a machine with no driver.
inline void* driver_symbol(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  void* const symbol = library == nullptr ? nullptr : dlsym(library, name);
  if (symbol == nullptr) throw std::runtime_error(std::string("the CUDA driver has no ") + name);
  return symbol;
}

inline void check_driver(CUresult result, const char* name) {
  if (result != CUDA_SUCCESS) throw std::runtime_error(name + (" failed with error " + std::to_string(result)));
}

// Two steps, so that cuda.h turns the name into its versioned symbol before it is quoted.
#define DRIVER_SYMBOL(name, ...)                                                                   \
  do {                                                                                             \
    static const auto function = reinterpret_cast<decltype(&(name))>(bench::driver_symbol(#name)); \
    bench::check_driver(function(__VA_ARGS__), #name);                                             \
  } while (false)
#define DRIVER(name, ...) DRIVER_SYMBOL(name, __VA_ARGS__)

}  // namespace bench

#endif
