// The least that a CUDA program can do before its first result: the rival of `bench_library_process start`.

#include "driver.hpp"

#include <exception>
#include <iostream>

int main() {
  try {
    bench::AddData data(10);
    bench::Driver().plain_add(data);
    data.check(data.sum);
    std::cout << "started 1" << std::endl;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
