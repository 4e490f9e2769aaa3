find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  gputools_skip("the benchmarks" libbenchmark-dev)
  return()
endif()

gputools_add_folders()
